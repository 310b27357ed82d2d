/* The values are dealt into even buckets. Each is then near its place, and comparing it with its
 * neighbours settles that without a branch. Only crowded buckets are sorted. */
#include "stats/ranks.h"

#include <math.h>

#include "core/order.h"

enum {
    CROWDED = 24,
    MARGIN = 32 /* past that, and a whole number of cache lines */
};

static grn_status rank_crowd(grn_context *ctx, const double *dealt, int64_t start, int64_t end,
                             int64_t count, const grn_ranks *ranks)
{
    GRN_SCRATCH(pool, ctx);
    const int64_t size = end - start;
    grn_entry *entries;
    GRN_NEW(&pool, entries, size);
    for (int64_t i = 0; i < size; i++)
        entries[i] = (grn_entry){dealt[start + i], start + i};
    GRN_TRY(grn_sort_descending(ctx, entries, size));
    for (int64_t first = 0, last; first < size; first = last) {
        last = grn_tie_end(entries, first, size);
        for (int64_t i = first; i < last; i++) {
            ranks->below[entries[i].index] = end - last;
            ranks->above[entries[i].index] = count - end + first;
        }
    }
    return GRN_OK;
}

grn_status grn_rank(grn_pool *pool, const double *values, int64_t count, grn_range range,
                    grn_ranks *ranks)
{
    const int64_t padded = grn_blocks(count, MARGIN) * MARGIN;
    int64_t *room = NULL, capacity = 0;
    GRN_GROW(pool, room, capacity, 5 * padded + (int64_t)2 * MARGIN);
    double *dealt = (double *)(void *)room + MARGIN;
    ranks->below = room + padded + (int64_t)2 * MARGIN;
    ranks->above = ranks->below + padded;
    ranks->indexes = (int32_t *)(void *)(ranks->above + padded);
    int32_t *homes = ranks->indexes + padded, *ends = homes + padded;

    const double scale = (double)(count - 1) / (range.high - range.low);
    for (int64_t i = 0; i < count; i++)
        homes[i] = (int32_t)((values[i] - range.low) * scale);
    GRN_ZERO(ends, count);
    for (int64_t i = 0; i < count; i++)
        ends[homes[i]]++;
    int32_t widest = 0, widest_quiet = 0;
    for (int64_t bucket = 0; bucket < count; bucket++) {
        widest = GRN_MAX(widest, ends[bucket]);
        widest_quiet = GRN_MAX(widest_quiet, ends[bucket] <= CROWDED ? ends[bucket] : 0);
    }
    for (int32_t bucket = 0, first = 0; bucket < count; bucket++) {
        const int32_t size = ends[bucket];
        ends[bucket] = first;
        first += size;
    }
    for (int32_t i = 0; i < count; i++) {
        const int32_t place = ends[homes[i]]++;
        dealt[place] = values[i];
        ranks->indexes[place] = i;
    }
    for (int64_t i = 0; i < MARGIN; i++)
        dealt[i - MARGIN] = -HUGE_VAL;
    for (int64_t i = count; i < padded + MARGIN; i++)
        dealt[i] = HUGE_VAL;

    pool->ctx->settings.kernels->count_neighbours(dealt, count, widest_quiet - 1, ranks->below,
                                                  ranks->above);
    for (int64_t bucket = 0, start = 0; widest > CROWDED && bucket < count; start = ends[bucket++])
        if (ends[bucket] - start > CROWDED)
            GRN_TRY(rank_crowd(pool->ctx, dealt, start, ends[bucket], count, ranks));
    return GRN_OK;
}
