/* Which of the pairs that a sparse network does not store score 0. The others were not scored.
 * Networks over different genes combine into one that scores a union of blocks of pairs. */
#ifndef GRN_DATA_COVERAGE_H
#define GRN_DATA_COVERAGE_H

#include "core/pool.h"

/* Every pair of a marked regulator and a marked target. */
typedef struct grn_pair_block {
    bool *regulators, *targets;
} grn_pair_block;

/* Starts as zeros, which covers every pair. */
typedef struct grn_coverage {
    bool partial; /* then only the blocks are covered */
    grn_pair_block *blocks;
    int64_t count, capacity;
} grn_coverage;

static inline bool grn_covers(const grn_coverage *coverage, int64_t regulator, int64_t target)
{
    bool covered = !coverage->partial;
    for (int64_t i = 0; !covered && i < coverage->count; i++)
        covered = coverage->blocks[i].regulators[regulator] && coverage->blocks[i].targets[target];
    return covered;
}

#endif
