#include "math/order.h"

#include <math.h>

#include "core/executor.h"
#include "core/random.h"

enum {
    FEW = 24,
    MAX_RADIX_BITS = 11
};

/* An integer that grows as the value falls. */
static uint64_t key_of(double value)
{
    const uint64_t bits = grn_bits_of(value + 0.0); /* -0 becomes 0 */
    return bits >> 63 ? bits : ~bits & (UINT64_MAX >> 1);
}

static void insertion_sort(grn_entry *entries, int64_t count)
{
    for (int64_t i = 1; i < count; i++) {
        const grn_entry entry = entries[i];
        int64_t place = i;
        for (; place > 0 && entries[place - 1].value < entry.value; place--)
            entries[place] = entries[place - 1];
        entries[place] = entry;
    }
}

/* Splits on the highest bits in which the keys differ, and leaves groups of a few unsorted.
 * `ends` has room for the buckets of this level and of every level below. */
static grn_status split(grn_context *ctx, grn_entry *entries, grn_entry *spare, int64_t count,
                        int64_t *ends)
{
    if (count > GRN_POLL_INTERVAL)
        GRN_TRY(grn_poll(ctx));
    uint64_t low = UINT64_MAX, high = 0;
    for (int64_t i = 0; i < count; i++) {
        const uint64_t key = key_of(entries[i].value);
        low = GRN_MIN(low, key);
        high = GRN_MAX(high, key);
    }
    if (low == high)
        return GRN_OK;
    const int bits = GRN_MIN(64 - __builtin_clzll((uint64_t)count), MAX_RADIX_BITS);
    const int shift = GRN_MAX(64 - __builtin_clzll(high - low) - bits, 0);
    const int64_t buckets = (int64_t)((high - low) >> shift) + 1;

    GRN_ZERO(ends, buckets + 1);
    for (int64_t i = 0; i < count; i++)
        ends[((key_of(entries[i].value) - low) >> shift) + 1]++;
    for (int64_t bucket = 1; bucket < buckets; bucket++)
        ends[bucket] += ends[bucket - 1];
    for (int64_t i = 0; i < count; i++)
        spare[ends[(key_of(entries[i].value) - low) >> shift]++] = entries[i];
    GRN_COPY(entries, spare, count);

    for (int64_t bucket = 0, start = 0; bucket < buckets; start = ends[bucket++])
        if (ends[bucket] - start > FEW)
            GRN_TRY(split(ctx, entries + start, spare, ends[bucket] - start, ends + buckets));
    return GRN_OK;
}

grn_status grn_sort_descending(grn_context *ctx, grn_entry *entries, int64_t count)
{
    if (count > FEW) {
        GRN_SCRATCH(pool, ctx);
        grn_entry *spare = NULL;
        int64_t *ends = NULL, capacities[2] = {0};
        GRN_GROW(&pool, spare, capacities[0], count);
        /* A level uses up as many key bits as it has bucket bits. */
        GRN_GROW(&pool, ends, capacities[1], (int64_t)(64 / MAX_RADIX_BITS + 2) << MAX_RADIX_BITS);
        GRN_TRY(split(ctx, entries, spare, count, ends));
    }
    insertion_sort(entries, count);
    return GRN_OK;
}

/* Moves the values below `limit` to the front, without a branch that depends on them. */
static int64_t partition(double *values, int64_t count, double limit)
{
    int64_t below = 0;
    for (int64_t i = 0; i < count; i++) {
        const double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < limit;
    }
    return below;
}

double grn_select(double *values, int64_t count, int64_t rank)
{
    grn_random pivots = {0};
    while (count > 1) {
        const double pivot = values[grn_random_below(&pivots, count)];
        int64_t below = partition(values, count, pivot);
        if (below == 0) {
            below = partition(values, count, nextafter(pivot, INFINITY));
            if (rank < below || below == 0)
                return pivot;
        }
        if (rank < below) {
            count = below;
        } else {
            values += below;
            count -= below;
            rank -= below;
        }
    }
    return values[0];
}

double grn_quantile(double *values, int64_t count, double share)
{
    const double position = share * (double)(count - 1);
    const int64_t rank = (int64_t)position;
    grn_select(values, count, rank);
    if (position == (double)rank)
        return values[rank];
    double next = values[rank + 1];
    for (int64_t i = rank + 2; i < count; i++)
        next = GRN_MIN(next, values[i]);
    return values[rank] + (next - values[rank]) * (position - (double)rank);
}
