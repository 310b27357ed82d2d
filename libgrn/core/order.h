/* Sorting, ranks and order statistics. No value may be NaN. */
#ifndef GRN_CORE_ORDER_H
#define GRN_CORE_ORDER_H

#include "core/pool.h"

/* Those of values that are not negative are in the order of the values, and NaN comes last. */
static inline uint64_t grn_bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double grn_value_of_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

typedef struct grn_entry {
    double value;
    int64_t index;
} grn_entry;

/* What a sort takes beside a copy of its items. */
#define GRN_SORT_TABLE_BYTES 120000

/* Largest first; equal values keep their order. Linear time. */
GRN_MUST_CHECK grn_status grn_sort_descending(grn_context *ctx, grn_entry *entries, int64_t count);
GRN_MUST_CHECK grn_status grn_sort_values_descending(grn_context *ctx, double *values,
                                                     int64_t count);

/* In sorted entries, the first one after `start` that differs from it. */
static inline int64_t grn_tie_end(const grn_entry *entries, int64_t start, int64_t count)
{
    int64_t end = start + 1;
    while (end < count && entries[end].value == entries[start].value)
        end++;
    return end;
}

/* The value that `rank` others do not exceed. Reorders `values`, with none smaller after it. */
double grn_select(double *values, int64_t count, int64_t rank);

/* The value at a position that lies between the whole ranks of `before` and `after`. */
static inline double grn_between(double before, double after, double position)
{
    return before + (after - before) * (position - (double)(int64_t)position);
}

/* Interpolates between order statistics, as R and NumPy do by default. Reorders `values`. */
double grn_quantile(double *values, int64_t count, double share);

static inline double grn_median(double *values, int64_t count)
{
    return grn_quantile(values, count, 0.5);
}

/* The median of those above 0, or 0 if there are none. `room` holds as many as there are values. */
double grn_median_above_zero(const double *values, int64_t count, double *room);

#endif
