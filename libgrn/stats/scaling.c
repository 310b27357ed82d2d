#include "stats/scaling.h"

#include <math.h>

#include "core/order.h"
#include "stats/ranks.h"

/* Each value becomes the number below it less the number above. */
static grn_status rank_all(grn_pool *pool, grn_range range, double *values, int64_t count)
{
    grn_ranks ranks;
    GRN_TRY(grn_rank(pool, values, count, range, &ranks));
    for (int64_t i = 0; i < count; i++)
        values[ranks.indexes[i]] = (double)(ranks.below[i] - ranks.above[i]);
    return GRN_OK;
}

/* The same when most are 0 and none is less, as in single cells. */
static grn_status rank_positive(grn_pool *pool, double *values, int64_t count, int64_t positive)
{
    double *ranks;
    int32_t *places;
    GRN_NEW(pool, ranks, positive + 1);
    GRN_NEW(pool, places, positive + 1);
    for (int32_t i = 0, found = 0; i < count; i++) {
        ranks[found] = values[i];
        places[found] = i;
        found += values[i] != 0;
        values[i] = (double)-positive;
    }
    GRN_TRY(rank_all(pool, (grn_range){0, grn_range_of(ranks, positive).high}, ranks, positive));
    for (int64_t i = 0; i < positive; i++)
        values[places[i]] = ranks[i] + (double)(count - positive);
    return GRN_OK;
}

static grn_status centre_ranks(grn_pool *pool, grn_range range, bool unit, double *values,
                               int64_t count)
{
    const int64_t positive = range.low == 0 ? grn_count_nonzero(values, count) : count;
    GRN_TRY(2 * positive < count ? rank_positive(pool, values, count, positive)
                                 : rank_all(pool, range, values, count));
    if (!unit)
        return GRN_OK;
    range = grn_range_of(values, count);
    const double furthest = fmax(range.high, -range.low);
    for (int64_t i = 0; i < count; i++)
        values[i] /= furthest;
    return GRN_OK;
}

/* Cut k is the value at position k floor(count / bins) from 1, or one further if k <= count mod
 * bins, as in R's infotheo. A value goes in the first bin whose cut is not below it. */
static grn_status bin_by_frequency(grn_pool *pool, grn_range range, int64_t bins, double *values,
                                   int64_t count)
{
    grn_ranks ranks;
    int32_t *bin_of; /* by the number of values below */
    GRN_TRY(grn_rank(pool, values, count, range, &ranks));
    GRN_NEW(pool, bin_of, count);
    bins = GRN_MIN(bins, count);
    const int64_t size = count / bins, spare = count % bins;
    for (int32_t below = 0, k = 1; below < count; below++) {
        while (k < bins && k * size + (k <= spare) <= below)
            k++;
        bin_of[below] = k - 1;
    }
    for (int64_t i = 0; i < count; i++)
        values[ranks.indexes[i]] = bin_of[ranks.below[i]];
    return GRN_OK;
}

static grn_status split_at_median(grn_pool *pool, grn_range range, double *values, int64_t count)
{
    double *copy;
    GRN_NEW(pool, copy, count);
    GRN_COPY(copy, values, count);
    const double median = grn_median(copy, count);
    for (int64_t i = 0; i < count; i++)
        values[i] = values[i] > median || values[i] == range.high ? 1 : -1;
    return GRN_OK;
}

grn_status grn_scale(grn_context *ctx, grn_scaling scaling, double *values, int64_t count)
{
    GRN_SCRATCH(pool, ctx);
    const grn_range range = grn_range_of(values, count);
    const double width = range.high - range.low, bins = (double)scaling.bins;
    if (!grn_range_varies(range)) {
        GRN_ZERO(values, count);
        return GRN_OK;
    }
    switch (scaling.kind) {
    case GRN_SCALE_UNIT_RANKS:
    case GRN_SCALE_CENTRED_RANKS:
        return centre_ranks(&pool, range, scaling.kind == GRN_SCALE_UNIT_RANKS, values, count);
    case GRN_SCALE_HALVES:
        return split_at_median(&pool, range, values, count);
    case GRN_SCALE_EQUAL_FREQUENCY:
        return bin_by_frequency(&pool, range, scaling.bins, values, count);
    case GRN_SCALE_RANGE:
        for (int64_t i = 0; i < count; i++)
            values[i] = 2 * (values[i] - range.low) / width - 1;
        break;
    case GRN_SCALE_EQUAL_WIDTH:
        for (int64_t i = 0; i < count; i++)
            values[i] = (double)GRN_MIN((int64_t)((values[i] - range.low) * bins / width),
                                        scaling.bins - 1);
        break;
    case GRN_SCALE_Z_SCORES: {
        const grn_spread spread = grn_spread_of(values, count);
        const double scale = 1 / spread.deviation;
        for (int64_t i = 0; i < count; i++)
            values[i] = (values[i] - spread.mean) * scale;
    }
    }
    return GRN_OK;
}
