/* rank-replace (Greenfield et al. 2010): puts B on A's scale by rank, then takes sqrt(A^2 + B'^2).
 */
#include <math.h>

#include "combine/combiner.h"
#include "exec/executor.h"

static const double NEARLY_EQUAL = 1e-9;

/* A's scored values, largest first. Those past its edges are 0. */
static double rung(const grn_ranking *ladder, int64_t rank)
{
    return rank < ladder->count ? ladder->edges[rank].value : 0;
}

/* When A scores few pairs, each of its values stands for many of B's, and a tie in A would erase
 * their order. So let tied values fall evenly towards the next. */
static void spread_ties(grn_ranking *ladder)
{
    for (int64_t start = 0, end; start < ladder->count; start = end) {
        const double top = rung(ladder, start);
        end = start + 1;
        while (rung(ladder, end) > top * (1 - NEARLY_EQUAL))
            end++;
        const double fall = (top - rung(ladder, end)) / (double)(end - start);
        for (int64_t rank = start; rank < end; rank++)
            ladder->edges[rank].value = top - fall * (double)(rank - start);
    }
}

/* When A is partly unscored, B's ranks fall between A's, and the first few above A's first. If
 * those were all given A's largest value, the best pair of any one knock-out would outrank them. */
static double value_at(const grn_ranking *ladder, double position)
{
    if (position < 0)
        return rung(ladder, 0) * (1 - position);
    const int64_t rank = (int64_t)position;
    return rung(ladder, rank) +
           (rung(ladder, rank + 1) - rung(ladder, rank)) * (position - (double)rank);
}

static grn_status replace_by_rank(grn_pool *pool, grn_ranking *ladder, const grn_network *b,
                                  double *replaced)
{
    grn_ranking order;
    GRN_TRY(grn_ranking_of(pool, b, &order));
    const double stretch = (double)ladder->scored / (double)ladder->pairs;
    if (stretch < 1)
        spread_ties(ladder);
    for (int64_t start = 0, end; start < order.count; start = end) {
        end = grn_tie_end(order.edges, start, order.count);
        double mean = 0;
        for (int64_t rank = start; rank < end; rank++)
            mean += value_at(ladder, ((double)rank + 0.5) * stretch - 0.5);
        mean /= (double)(end - start);
        for (int64_t rank = start; rank < end; rank++) {
            GRN_TRY(grn_poll_at(pool->ctx, rank));
            replaced[order.edges[rank].index] = mean;
        }
    }
    return GRN_OK;
}

/* hypot is exact at any size, and several times slower. */
static double length(double x, double y)
{
    const double squares = x * x + y * y;
    return (squares > 1e-300 && squares < 1e300) || x + y == 0 ? sqrt(squares) : hypot(x, y);
}

static grn_status score(const grn_combination *combination)
{
    const grn_network *a = combination->inputs[0], *b = combination->inputs[1];
    double *scores = combination->out->scores;
    grn_ranking ladder;
    GRN_TRY(grn_ranking_of(combination->scratch, a, &ladder));
    if (ladder.count == 0) { /* A has no scale to offer */
        for (int64_t cell = 0; cell < a->cells; cell++)
            scores[cell] = isnan(b->scores[cell]) ? a->scores[cell] : b->scores[cell];
        return GRN_OK;
    }
    GRN_TRY(replace_by_rank(combination->scratch, &ladder, b, scores));
    for (int64_t cell = 0; cell < a->cells; cell++) {
        GRN_TRY(grn_poll_at(combination->scratch->ctx, cell));
        /* Each stands in for the other where it is missing. */
        const double replaced = isnan(b->scores[cell]) ? a->scores[cell] : scores[cell];
        scores[cell] = length(isnan(a->scores[cell]) ? replaced : a->scores[cell], replaced);
    }
    return GRN_OK;
}

const grn_rule grn_rule_rank_replace = {
    .name = "rank-replace",
    .summary = "Gives B the values of A by rank, then takes sqrt(A^2 + B^2).",
    .pairwise = true,
    .score = score,
};
