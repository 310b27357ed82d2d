/* Prints the ten best edges of a table or folder. Usage: infer INPUT */
#include <grn/grn.h>
#include <stdio.h>

enum {
    TOP = 10
};

int main(int argc, char **argv)
{
    grn_context *ctx = NULL;
    grn_dataset *data = NULL;
    grn_ranker *ranker = NULL;
    grn_result *result = NULL;
    int64_t regulators[TOP], targets[TOP];
    double scores[TOP];
    if (argc != 2 || grn_context_new(&ctx) != GRN_OK)
        return 2;

    /* GRN_OK is 0, so the first failure stops the chain. */
    const bool failed =
        grn_dataset_read(ctx, argv[1], &data) ||
        grn_ranker_new(ctx, "tlclr-inferelator", &ranker) ||
        grn_ranker_set_int(ranker, "tlclr.bins", 8) || grn_ranker_run(ranker, data, &result) ||
        grn_network_copy_edges(grn_result_network(result), TOP, regulators, targets, scores, NULL);
    if (failed)
        (void)fprintf(stderr, "%s\n", grn_context_error(ctx));
    for (int i = 0; !failed && i < TOP; i++)
        printf("%s\t%s\t%g\n",
               grn_network_regulator_name(grn_result_network(result), regulators[i]),
               grn_network_target_name(grn_result_network(result), targets[i]), scores[i]);

    grn_result_free(result);
    grn_ranker_free(ranker);
    grn_dataset_free(data);
    grn_context_free(ctx);
    return failed;
}
