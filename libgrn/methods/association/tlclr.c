/* Time-lagged, mixed context likelihood of relatedness (Greenfield et al. 2010). */
#include "methods/association/information.h"

enum {
    BINS = GRN_DESIGN_OPTION_COUNT,
    ORDER
};
static const grn_option_spec OPTIONS[] = {
    GRN_DESIGN_OPTIONS,
    [BINS] = {"bins", GRN_OPTION_INT, "10", "3 to 64", "B-spline bins for each variable"},
    [ORDER] = {"order", GRN_OPTION_INT, "3", "1 to 3",
               "the order of the splines; 1 is plain binning"},
    {0},
};

static grn_status run_tlclr(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    const grn_estimator estimator = {.measure = GRN_MEASURE_SPLINE,
                                     .scaling.bins = grn_option_int(options, BINS),
                                     .order = grn_option_int(options, ORDER)};
    grn_design design;
    grn_associations information;
    GRN_TRY(grn_run_design(run, options, run->pool, &design));
    const grn_association_request request = {.name = options->owner,
                                             .design = &design,
                                             .estimator = estimator,
                                             .partners = GRN_WITH_ALL_GENES,
                                             .resident = run->retention.resident};
    GRN_TRY(grn_associate(run->pool, &request, &information));
    return grn_score_in_context(run, &information, true, false, &outcome->network);
}

static grn_status plan_tlclr(const grn_run *run, const grn_options *options, grn_footprint *need)
{
    return grn_plan_associations(run, options, GRN_MEASURE_SPLINE, GRN_WITH_ALL_GENES, need);
}

const grn_method grn_method_tlclr = {
    .name = "tlclr",
    .summary = "Time-lagged mutual information, corrected for each gene's background.",
    .options = OPTIONS,
    .plan = plan_tlclr,
    .run = run_tlclr,
    .without_blas = true,
};
