/* The ranks of one variable, mostly without sorting it. */
#ifndef GRN_STATS_RANKS_H
#define GRN_STATS_RANKS_H

#include "core/pool.h"
#include "core/summary.h"

/* In no set order: a value's index, and how many values are below it and above it. */
typedef struct grn_ranks {
    int32_t *indexes;
    int64_t *below, *above;
} grn_ranks;

/* `range` is that of the values, which must vary. */
GRN_MUST_CHECK grn_status grn_rank(grn_pool *pool, const double *values, int64_t count,
                                   grn_range range, grn_ranks *ranks);

#endif
