#include "combine/rule.h"
#include "data/order_statistics.h"

enum {
    QUANTILE
};
static const grn_option_spec OPTIONS[] = {
    [QUANTILE] = {"quantile", GRN_OPTION_REAL, "0.5", "0 to 1",
                  "the quantile of B's scores that a pair must reach"},
    {0},
};

/* The state is the quantile, which interpolates as grn_quantile() does. */
static grn_status prepare(grn_combination *combination)
{
    const grn_operand *b = &combination->inputs[1];
    grn_pair_counts pairs;
    double *cut, neighbours[2] = {0};
    GRN_NEW(combination->scratch, cut, 1);
    combination->state = cut;
    GRN_TRY(grn_count_pairs(combination, b, &pairs));
    if (pairs.edges == 0)
        return GRN_OK;
    const double position =
        grn_option_real(combination->options, QUANTILE) * (double)(pairs.scored - 1);
    /* Among the edges, which come after the pairs that score 0. */
    const int64_t rank =
        GRN_MIN((int64_t)position, pairs.scored - 1) - (pairs.scored - pairs.edges);
    if (rank < -1)
        return GRN_OK;
    GRN_TRY(grn_select_scores(combination->scratch->ctx, b->network, pairs.edges, GRN_MAX(rank, 0),
                              neighbours));
    *cut = rank < 0 ? grn_between(0, neighbours[0], position)
                    : grn_between(neighbours[0], neighbours[1], position);
    return GRN_OK;
}

static void score(const void *state, const grn_batch *batch)
{
    const double cut = *(const double *)state, *a = batch->scores[0], *b = batch->scores[1];
    double *restrict out = batch->out;
    for (int64_t i = 0; i < batch->count; i++)
        out[i] = a[i] * (b[i] < cut ? 0.0 : 1.0);
}

static double bytes(double inputs, double pairs, bool spilled)
{
    (void)inputs;
    (void)spilled;
    return grn_bytes_of_selecting_scores(pairs);
}

const grn_rule grn_rule_mask = {
    .name = "mask",
    .summary = "Keeps A where B reaches a quantile or is not scored.",
    .options = OPTIONS,
    .pairwise = true,
    .first_decides_scored = true,
    .prepare = prepare,
    .score = score,
    .bytes = bytes,
};
