/* Composes a pipeline of its own, runs it on a simulated experiment, and prints its AUPR. */
#include <grn/grn.h>
#include <stdio.h>

/* The mean rank of mcz and of a lasso on tlclr's candidates, over 20 resamples. */
static bool compose_fails(grn_ranker *pipeline)
{
    return grn_ranker_set_part(pipeline, "knockouts", "mcz") ||
           grn_ranker_set_part(pipeline, "dynamics", "inferelator") ||
           grn_ranker_set_int(pipeline, "dynamics.candidates", 10) ||
           grn_ranker_set_part(pipeline, "both", "mean-rank") ||
           grn_ranker_set_text(pipeline, "both.weights", "3,1") ||
           grn_ranker_set_int(pipeline, "resamples", 20);
}

int main(void)
{
    grn_context *ctx = NULL;
    grn_simulator *simulator = NULL;
    grn_dataset *data = NULL;
    grn_network *truth = NULL;
    grn_ranker *pipeline = NULL;
    grn_result *result = NULL;
    grn_scorer *scorer = NULL;
    if (grn_context_new(&ctx) != GRN_OK)
        return 1;

    const bool failed = grn_simulator_new(ctx, "kinetic", &simulator) ||
                        grn_options_set_int(grn_simulator_options(simulator), "genes", 30) ||
                        grn_simulator_run(simulator, NULL, &data, &truth) ||
                        grn_ranker_new(ctx, "pipeline", &pipeline) || compose_fails(pipeline) ||
                        grn_ranker_run(pipeline, data, &result) || grn_scorer_new(ctx, &scorer) ||
                        grn_scorer_run(scorer, grn_result_network(result), truth);
    if (failed)
        (void)fprintf(stderr, "%s\n", grn_context_error(ctx));
    else
        printf("aupr\t%.3f\n", grn_scorer_measure(scorer, "aupr"));

    grn_scorer_free(scorer);
    grn_result_free(result);
    grn_ranker_free(pipeline);
    grn_network_free(truth);
    grn_dataset_free(data);
    grn_simulator_free(simulator);
    grn_context_free(ctx);
    return failed;
}
