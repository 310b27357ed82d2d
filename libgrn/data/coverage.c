#include "data/coverage.h"

#include "core/poll.h"
#include "data/classes.h"

static grn_status map_flags(grn_pool *pool, const bool *flags, grn_axis_map map, bool **mapped)
{
    GRN_NEW(pool, *mapped, map.count);
    for (int64_t i = 0; i < map.count; i++)
        (*mapped)[i] = grn_flag_at(flags, map.places, i);
    return GRN_OK;
}

/* NULL `inner` marks every gene. */
static bool includes(const bool *outer, const bool *inner, int64_t count)
{
    int64_t i = 0;
    while (i < count && (outer[i] || !grn_flag_at(inner, NULL, i)))
        i++;
    return i == count;
}

/* A block of NULLs is every pair. */
static grn_status add_block(grn_pool *pool, grn_coverage *coverage, grn_pair_block other,
                            grn_axis_map regulators, grn_axis_map targets)
{
    grn_pair_block block;
    GRN_TRY(map_flags(pool, other.regulators, regulators, &block.regulators));
    GRN_TRY(map_flags(pool, other.targets, targets, &block.targets));
    if (includes(block.regulators, NULL, regulators.count) &&
        includes(block.targets, NULL, targets.count)) {
        coverage->partial = false;
        coverage->count = 0;
    }
    bool needed = coverage->partial;
    for (int64_t i = 0; needed && i < coverage->count; i++)
        needed = !includes(coverage->blocks[i].regulators, block.regulators, regulators.count) ||
                 !includes(coverage->blocks[i].targets, block.targets, targets.count);
    if (!needed) {
        grn_pool_drop(pool, block.regulators);
        grn_pool_drop(pool, block.targets);
        return GRN_OK;
    }
    GRN_GROW(pool, coverage->blocks, coverage->capacity, coverage->count + 1);
    coverage->blocks[coverage->count++] = block;
    return GRN_OK;
}

grn_status grn_coverage_add(grn_pool *pool, grn_coverage *coverage, const grn_coverage *other,
                            grn_axis_map regulators, grn_axis_map targets)
{
    if (!other->partial)
        return add_block(pool, coverage, (grn_pair_block){0}, regulators, targets);
    for (int64_t i = 0; i < other->count; i++)
        GRN_TRY(add_block(pool, coverage, other->blocks[i], regulators, targets));
    return GRN_OK;
}

grn_status grn_coverage_transposed(grn_pool *pool, const grn_coverage *coverage,
                                   grn_coverage *transposed)
{
    *transposed = (grn_coverage){coverage->partial, NULL, coverage->count, coverage->count};
    GRN_NEW(pool, transposed->blocks, coverage->count);
    for (int64_t i = 0; i < coverage->count; i++)
        transposed->blocks[i] =
            (grn_pair_block){coverage->blocks[i].targets, coverage->blocks[i].regulators};
    return GRN_OK;
}

grn_status grn_count_uncovered(grn_pool *pool, const grn_coverage *coverage, int64_t regulators,
                               int64_t targets, const int64_t *self, int64_t **counts)
{
    GRN_NEW(pool, *counts, regulators);
    if (!coverage->partial)
        return GRN_OK;
    GRN_SCRATCH(scratch, pool->ctx);
    grn_classes from, to;
    int64_t *by_class;
    GRN_TRY(grn_classes_init(&scratch, regulators, &from));
    GRN_TRY(grn_classes_init(&scratch, targets, &to));
    for (int64_t i = 0; i < coverage->count; i++) {
        grn_classes_split(&from, coverage->blocks[i].regulators, NULL);
        grn_classes_split(&to, coverage->blocks[i].targets, NULL);
    }
    GRN_NEW(&scratch, by_class, from.count);
    for (int64_t a = 0; a < from.count; a++) {
        GRN_TRY(grn_poll(pool->ctx));
        for (int64_t b = 0; b < to.count; b++)
            by_class[a] += grn_covers(coverage, from.examples[a], to.examples[b]) ? 0 : to.sizes[b];
    }
    for (int64_t r = 0; r < regulators; r++)
        (*counts)[r] = by_class[from.class_of[r]];
    for (int64_t t = 0; t < targets; t++)
        if (self[t] >= 0 && !grn_covers(coverage, self[t], t))
            (*counts)[self[t]]--;
    return GRN_OK;
}
