#include "core/order.h"

#include <math.h>

#include "core/poll.h"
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

/* The sort moves items of `size` bytes that start with a double: entries, or bare values. Its
 * loops are compiled for each size. */
#define FOR_EACH_SIZE static inline __attribute__((always_inline))

FOR_EACH_SIZE double value_at(const char *items, int64_t size, int64_t index)
{
    double value;
    memcpy(&value, items + index * size, sizeof value);
    return value;
}

FOR_EACH_SIZE grn_status insertion_sort(grn_context *ctx, char *items, int64_t size, int64_t count)
{
    for (int64_t i = 1; i < count; i++) {
        grn_entry held;
        GRN_TRY(grn_poll_at(ctx, i));
        memcpy(&held, items + i * size, (size_t)size);
        int64_t place = i;
        for (; place > 0 && value_at(items, size, place - 1) < held.value; place--)
            memcpy(items + place * size, items + (place - 1) * size, (size_t)size);
        memcpy(items + place * size, &held, (size_t)size);
    }
    return GRN_OK;
}

/* Deals into buckets by the highest bits in which the keys differ, and says how many. */
FOR_EACH_SIZE grn_status deal(grn_context *ctx, char *items, char *spare, int64_t size,
                              int64_t count, int64_t *ends, int64_t *dealt)
{
    uint64_t low = UINT64_MAX, high = 0;
    for (int64_t i = 0; i < count; i++) {
        const uint64_t key = key_of(value_at(items, size, i));
        low = GRN_MIN(low, key);
        high = GRN_MAX(high, key);
    }
    if (low == high)
        return GRN_OK;
    const int bits = GRN_MIN(64 - __builtin_clzll((uint64_t)count), MAX_RADIX_BITS);
    const int shift = GRN_MAX(64 - __builtin_clzll(high - low) - bits, 0);
    const int64_t buckets = (int64_t)((high - low) >> shift) + 1;

    GRN_ZERO(ends, buckets + 1);
    for (int64_t i = 0; i < count; i++) {
        GRN_TRY(grn_poll_at(ctx, i));
        ends[((key_of(value_at(items, size, i)) - low) >> shift) + 1]++;
    }
    for (int64_t bucket = 1; bucket < buckets; bucket++)
        ends[bucket] += ends[bucket - 1];
    for (int64_t i = 0; i < count; i++) {
        GRN_TRY(grn_poll_at(ctx, i));
        memcpy(spare + size * ends[(key_of(value_at(items, size, i)) - low) >> shift]++,
               items + i * size, (size_t)size);
    }
    GRN_COPY(items, spare, count * size);
    *dealt = buckets;
    return GRN_OK;
}

/* Leaves groups of a few unsorted. `ends` has room for the buckets of this level and of every
 * level below. */
static grn_status split(grn_context *ctx, char *items, char *spare, int64_t size, int64_t count,
                        int64_t *ends)
{
    int64_t buckets = 0;
    GRN_TRY(size == sizeof(double)
                ? deal(ctx, items, spare, sizeof(double), count, ends, &buckets)
                : deal(ctx, items, spare, sizeof(grn_entry), count, ends, &buckets));
    for (int64_t bucket = 0, start = 0; bucket < buckets; start = ends[bucket++])
        if (ends[bucket] - start > FEW)
            GRN_TRY(split(ctx, items + start * size, spare, size, ends[bucket] - start,
                          ends + buckets));
    return GRN_OK;
}

FOR_EACH_SIZE grn_status sort(grn_context *ctx, void *items, int64_t size, int64_t count)
{
    if (count > FEW) {
        GRN_SCRATCH(pool, ctx);
        char *spare = NULL;
        int64_t *ends = NULL, capacities[2] = {0};
        GRN_GROW(&pool, spare, capacities[0], count * size);
        /* A level uses up as many key bits as it has bucket bits. */
        GRN_GROW(&pool, ends, capacities[1], (int64_t)(64 / MAX_RADIX_BITS + 2) << MAX_RADIX_BITS);
        GRN_TRY(split(ctx, items, spare, size, count, ends));
    }
    return insertion_sort(ctx, items, size, count);
}

grn_status grn_sort_descending(grn_context *ctx, grn_entry *entries, int64_t count)
{
    return sort(ctx, entries, sizeof *entries, count);
}

grn_status grn_sort_values_descending(grn_context *ctx, double *values, int64_t count)
{
    return sort(ctx, values, sizeof *values, count);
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
    return grn_between(values[rank], next, position);
}

double grn_median_above_zero(const double *values, int64_t count, double *room)
{
    int64_t found = 0;
    for (int64_t i = 0; i < count; i++)
        if (values[i] > 0)
            room[found++] = values[i];
    return found ? grn_median(room, found) : 0;
}
