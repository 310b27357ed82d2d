/* Finds the regulators that a treatment changes in simulated cells, and prints the first three. */
#include <grn/grn.h>
#include <stdio.h>

int main(void)
{
    grn_context *ctx = NULL;
    grn_simulator *simulator = NULL;
    grn_dataset *cells = NULL;
    grn_network *truth = NULL;
    grn_ranker *ranker = NULL;
    grn_result *result = NULL;
    grn_regulon_rule *rule = NULL;
    grn_regulons *regulons = NULL;
    grn_estimator *estimator = NULL;
    grn_activity *activity = NULL;
    grn_contrast *contrast = NULL;
    grn_differences *differences = NULL;
    if (grn_context_new(&ctx) != GRN_OK)
        return 1;

    const bool failed = grn_simulator_new(ctx, "cells", &simulator) ||
                        grn_simulator_run(simulator, NULL, &cells, &truth) ||
                        grn_ranker_new(ctx, "auto", &ranker) ||
                        grn_ranker_run(ranker, cells, &result) ||
                        grn_regulon_rule_new(ctx, "stable", &rule) ||
                        grn_regulon_rule_run(rule, grn_result_network(result), cells, &regulons) ||
                        grn_estimator_new(ctx, "ulm", &estimator) ||
                        grn_estimator_run(estimator, regulons, cells, &activity) ||
                        grn_contrast_new(ctx, &contrast) ||
                        grn_options_set_text(grn_contrast_options(contrast), "by", "condition") ||
                        grn_options_set_text(grn_contrast_options(contrast), "unit", "donor") ||
                        grn_contrast_regulators(contrast, activity, &differences);
    if (failed)
        (void)fprintf(stderr, "%s\n", grn_context_error(ctx));
    for (int64_t row = 0; row < 3 && row < grn_differences_count(differences); row++)
        printf("%s\teffect %.2f\tfdr %.2g\n",
               grn_differences_label(differences, row, GRN_DIFFERENCE_REGULATOR),
               grn_differences_value(differences, row, GRN_DIFFERENCE_EFFECT),
               grn_differences_value(differences, row, GRN_DIFFERENCE_FDR));

    grn_differences_free(differences);
    grn_contrast_free(contrast);
    grn_activity_free(activity);
    grn_estimator_free(estimator);
    grn_regulons_free(regulons);
    grn_regulon_rule_free(rule);
    grn_result_free(result);
    grn_ranker_free(ranker);
    grn_network_free(truth);
    grn_dataset_free(cells);
    grn_simulator_free(simulator);
    grn_context_free(ctx);
    return failed;
}
