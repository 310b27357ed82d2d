/* The ranks of values that are mostly tied, as a cell's are: only the distinct ones are sorted. */
#ifndef GRN_REGULONS_ACTIVITY_TIES_H
#define GRN_REGULONS_ACTIVITY_TIES_H

#include "core/order.h"

/* A tie is the set of all the values that equal one of them. */
typedef struct grn_tie {
    int32_t size, above; /* how many values it has, and how many are higher */
} grn_tie;

typedef struct grn_ties {
    int64_t count;
    grn_tie *items;  /* the first is that of the zeros, and may be empty */
    int32_t *tie_of; /* by value */

    grn_entry *distinct;
    int32_t *slots, *homes; /* a hash table of ties, and each one's place in it */
} grn_ties;

/* Makes room for up to `most` values. */
GRN_MUST_CHECK grn_status grn_ties_init(grn_pool *pool, int64_t most, grn_ties *ties);

/* Ranks the values together with so many `zeros` that are not among them. */
GRN_MUST_CHECK grn_status grn_find_ties(grn_context *ctx, const double *values, int64_t count,
                                        int64_t zeros, grn_ties *ties);

/* Twice the distance of a tie's mean rank above the middle of all `total` ranks. */
static inline int64_t grn_tie_offset(grn_tie tie, int64_t total)
{
    return total - 2 * (int64_t)tie.above - tie.size;
}

/* The largest size of an offset, which is 0 if all the values are the same. */
int64_t grn_widest_offset(const grn_ties *ties, int64_t total);

#endif
