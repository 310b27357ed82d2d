/* Keeps the best of the edges that it is offered, in memory that follows the edges that it keeps.
 */
#ifndef GRN_DATA_SHORTLIST_H
#define GRN_DATA_SHORTLIST_H

#include "core/best.h"
#include "data/network.h"

/* How many edges to keep; 0 sets no limit. An edge is kept if it is among the best of its target or
 * of its regulator, and then only if it is among the best of those overall. Ties go by regulator
 * name and then target name, so the order in which edges come does not matter. */
typedef struct grn_limits {
    int64_t overall, per_target, per_regulator;
} grn_limits;

static inline bool grn_limits_any(grn_limits limits)
{
    return limits.overall || limits.per_target || limits.per_regulator;
}

typedef struct grn_shortlist {
    grn_pool *pool;
    const grn_names *regulators, *targets, *columns;
    int64_t *self;
    int64_t overall;

    /* A selection for each target and then for each regulator. An axis without a limit has only
     * one, which its mask of 0 picks: that of the targets serves an overall limit alone. */
    struct grn_selection {
        grn_best best;
        int64_t room;
    } * of_targets, *of_regulators;
    int64_t target_mask, regulator_mask, selection_count;

    /* The genes in order of name, and each gene's place in that order. */
    int64_t *regulator_order, *target_order, *regulator_ranks, *target_ranks;
    bool *had_unscored;
} grn_shortlist;

/* There must be a limit. `columns` may be NULL. */
GRN_MUST_CHECK grn_status grn_shortlist_init(grn_pool *pool, const grn_names *regulators,
                                             const grn_names *targets, const grn_names *columns,
                                             grn_limits limits, grn_shortlist *list);

/* Takes at once all the memory that offers could need. */
GRN_MUST_CHECK grn_status grn_shortlist_reserve(grn_shortlist *list);

/* Whether a pair need not be offered. That is false for NaN. */
static inline bool grn_shortlist_rejects(const grn_shortlist *list, int64_t regulator,
                                         int64_t target, double score)
{
    return score < list->of_targets[target & list->target_mask].best.floor &&
           (!list->regulator_mask || score < list->of_regulators[regulator].best.floor);
}

GRN_MUST_CHECK grn_status grn_shortlist_offer(grn_shortlist *list, int64_t regulator,
                                              int64_t target, double score, int8_t sign,
                                              const double *columns);

/* Gives a sparse network that belongs to `pool`, and uses up the list. */
GRN_MUST_CHECK grn_status grn_shortlist_finish(grn_pool *pool, grn_shortlist *list,
                                               grn_network **network);

/* The most edges that it gives, and about the memory that it takes at its peak, with its network.
 */
double grn_shortlist_length(double regulators, double targets, grn_limits limits);
double grn_bytes_of_shortlist(double regulators, double targets, double columns, grn_limits limits);

#endif
