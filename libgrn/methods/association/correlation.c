#include "methods/association/information.h"

enum {
    ESTIMATOR
};
static const grn_option_spec OPTIONS[] = {
    [ESTIMATOR] = {"estimator", GRN_OPTION_CHOICE, "pearson", "pearson|spearman",
                   "correlate the values, or their ranks"},
    {0},
};

static grn_status run_correlation(const grn_run *run, const grn_options *options,
                                  grn_outcome *outcome)
{
    const grn_estimator estimator = {.measure = GRN_MEASURE_CORRELATION,
                                     .scaling.kind = grn_option_int(options, ESTIMATOR)
                                                         ? GRN_SCALE_CENTRED_RANKS
                                                         : GRN_SCALE_Z_SCORES};
    return grn_score_by_association(run, options, estimator, true, &outcome->network);
}

static grn_status plan_correlation(const grn_run *run, const grn_options *options,
                                   grn_footprint *need)
{
    return grn_plan_associations(run, options, GRN_MEASURE_CORRELATION, GRN_WITH_TARGETS, need);
}

const grn_method grn_method_correlation = {
    .name = "correlation",
    .summary = "The size of the correlation over all samples, with its sign.",
    .options = OPTIONS,
    .plan = plan_correlation,
    .run = run_correlation,
};
