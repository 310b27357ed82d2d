/* The univariate linear model of Badia-i-Mompel et al. 2022. */
#include <float.h>

#include "regulons/activity/linear.h"

static grn_status set_up(grn_pool *pool, grn_scoring *run)
{
    grn_weight_sums *weights;
    run->freedom = (double)run->levels.gene_count - 2;
    if (run->freedom < 1)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA, "ulm needs 3 genes that are not 0 throughout");
    GRN_NEW(pool, weights, 1);
    run->plan = weights;
    return grn_sum_weights(pool, run, weights);
}

static grn_status score(const grn_scoring *run, grn_block_reader *block, void *room, double *scores)
{
    (void)room;
    const double freedom = run->freedom;
    const int64_t count = run->members.names->count * block->count;
    GRN_TRY(grn_correlate_block(run, run->plan, block, scores));
    /* A perfect fit has a large score that is still finite. */
    for (int64_t i = 0; i < count; i++) {
        const double r = scores[i], unexplained = (1 - r) * (1 + r);
        scores[i] = r * sqrt(freedom / GRN_MAX(unexplained, 2 * DBL_EPSILON));
    }
    return GRN_OK;
}

const grn_estimator_kind grn_estimator_ulm = {
    .name = "ulm",
    .summary = "The t-value of a sample's regression on one regulon's weights, as in decoupler.",
    .has_p_values = true,
    .set_up = set_up,
    .score = score,
};
