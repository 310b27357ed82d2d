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

/* The regulators or the targets of one network, as places among those of another, or -1. NULL
 * `places` are the same places. */
typedef struct grn_axis_map {
    const int64_t *places;
    int64_t count;
} grn_axis_map;

/* Also covers the pairs that the maps take to a pair that `other` covers. */
GRN_MUST_CHECK grn_status grn_coverage_add(grn_pool *pool, grn_coverage *coverage,
                                           const grn_coverage *other, grn_axis_map regulators,
                                           grn_axis_map targets);

/* With the regulators and the targets exchanged. It borrows the marks of `coverage`. */
GRN_MUST_CHECK grn_status grn_coverage_transposed(grn_pool *pool, const grn_coverage *coverage,
                                                  grn_coverage *transposed);

/* By regulator, how many pairs are not covered. `self` gives each target's place among the
 * regulators, or -1, and such a pair does not count. */
GRN_MUST_CHECK grn_status grn_count_uncovered(grn_pool *pool, const grn_coverage *coverage,
                                              int64_t regulators, int64_t targets,
                                              const int64_t *self, int64_t **counts);

#endif
