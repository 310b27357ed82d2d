/* The stored values of one row of a dense or sparse matrix. */
#include <math.h>
#include <stdlib.h>

#include "core/order.h"
#include "core/poll.h"
#include "data/dataset.h"

int64_t grn_first_fault(const double *values, int64_t count)
{
    uint64_t faults = 0; /* the top bit, from a loop that has no branch */
    for (int64_t i = 0; i < count; i++)
        faults |= grn_bits_of(GRN_MAX_VALUE) - grn_bits_of(fabs(values[i]));
    for (int64_t i = 0; faults >> 63 && i < count; i++)
        if (!(fabs(values[i]) <= GRN_MAX_VALUE))
            return i;
    return -1;
}

static int compare_indexes(const void *first, const void *second)
{
    return *(const int32_t *)first - *(const int32_t *)second;
}

double grn_entries_at(grn_entries entries, int64_t column)
{
    if (!entries.indexes)
        return entries.values[column];
    const int32_t wanted = (int32_t)column;
    const int32_t *found =
        bsearch(&wanted, entries.indexes, (size_t)entries.count, sizeof wanted, compare_indexes);
    return found ? entries.values[found - entries.indexes] : 0;
}

/* `sums` is all 0, before and after. Returns how many entries are left. */
static int64_t tidy_row(int32_t *indexes, double *values, int64_t count, double *sums)
{
    int disorder = 0;
    for (int64_t i = 1; i < count; i++)
        disorder |= indexes[i] <= indexes[i - 1];
    if (!disorder)
        return count;
    for (int64_t i = 0; i < count; i++)
        sums[indexes[i]] += values[i];
    qsort(indexes, (size_t)count, sizeof *indexes, compare_indexes);
    int64_t left = 0;
    for (int64_t i = 0; i < count; i++) {
        const int32_t index = indexes[i];
        if (left > 0 && indexes[left - 1] == index)
            continue;
        indexes[left] = index;
        values[left++] = sums[index];
        sums[index] = 0;
    }
    return left;
}

grn_status grn_sparse_tidy(grn_context *ctx, int64_t rows, int64_t columns, int64_t *offsets,
                           int32_t *indexes, double *values)
{
    GRN_SCRATCH(pool, ctx);
    double *sums;
    GRN_NEW(&pool, sums, columns);
    for (int64_t row = 0, start = 0; row < rows; row++) {
        GRN_TRY(grn_poll(ctx));
        const int64_t end = offsets[row + 1], place = offsets[row];
        const int64_t left = tidy_row(indexes + start, values + start, end - start, sums);
        if (place < start) {
            memmove(indexes + place, indexes + start, (size_t)left * sizeof *indexes);
            memmove(values + place, values + start, (size_t)left * sizeof *values);
        }
        offsets[row + 1] = place + left;
        start = end;
    }
    return GRN_OK;
}
