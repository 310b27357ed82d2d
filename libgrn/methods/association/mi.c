/* Mutual information, by itself. */
#include "methods/association/information.h"

static const grn_option_spec OPTIONS[] = {GRN_INFORMATION_OPTIONS, {0}};

static grn_status run_mi(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    grn_estimator estimator;
    GRN_TRY(grn_information_estimator(run, options, &estimator));
    return grn_score_by_association(run, options, estimator, grn_information_has_signs(options),
                                    &outcome->network);
}

static grn_status plan_mi(const grn_run *run, const grn_options *options, grn_footprint *need)
{
    return grn_plan_information(run, options, GRN_WITH_TARGETS, need);
}

const grn_method grn_method_mi = {
    .name = "mi",
    .summary = "Mutual information over all samples, in nats.",
    .options = OPTIONS,
    .plan = plan_mi,
    .run = run_mi,
};
