#include "core/summary.h"

#include <math.h>
#include <stddef.h>

static const double ROUNDING = 1e-14;
static const double SMALLEST_RANGE = 1e-100; /* whose square is still a normal number */

grn_range grn_range_of(const double *values, int64_t count)
{
    double low = values[0], high = values[0];
#pragma omp simd reduction(min : low) reduction(max : high)
    for (int64_t i = 1; i < count; i++) {
        low = low < values[i] ? low : values[i];
        high = high > values[i] ? high : values[i];
    }
    return (grn_range){low, high};
}

bool grn_range_varies(grn_range range)
{
    return range.high - range.low > ROUNDING * fabs(range.high) + SMALLEST_RANGE;
}

bool grn_values_vary(const double *values, int64_t count)
{
    return grn_range_varies(grn_range_of(values, count < 8 ? count : 8)) ||
           grn_range_varies(grn_range_of(values, count));
}

/* The weighted mean and root mean square deviation. NULL weights are all `weight`. */
static inline grn_spread moments(const double *values, const double *weights, double weight,
                                 int64_t count)
{
    if (count == 0 || !grn_values_vary(values, count))
        return (grn_spread){.mean = count ? values[0] : 0};
    double mean = 0, variance = 0;
#pragma omp simd reduction(+ : mean)
    for (int64_t i = 0; i < count; i++)
        mean += (weights ? weights[i] : weight) * values[i];
#pragma omp simd reduction(+ : variance)
    for (int64_t i = 0; i < count; i++)
        variance += (weights ? weights[i] : weight) * (values[i] - mean) * (values[i] - mean);
    return (grn_spread){mean, sqrt(variance)};
}

grn_spread grn_spread_of(const double *values, int64_t count)
{
    if (count < 2)
        return moments(values, NULL, 1, count);
    grn_spread spread = moments(values, NULL, 1 / (double)count, count);
    spread.deviation *= sqrt((double)count / (double)(count - 1));
    return spread;
}

grn_spread grn_standardise(double *values, const double *weights, int64_t count)
{
    const grn_spread spread = moments(values, weights, 0, count);
    const double scale = spread.deviation > 0 ? 1 / spread.deviation : 0;
    for (int64_t i = 0; i < count; i++)
        values[i] = (values[i] - spread.mean) * scale;
    return spread;
}

int64_t grn_count_nonzero(const double *values, int64_t count)
{
    double found = 0; /* as a double, so that any target can vectorise it */
#pragma omp simd reduction(+ : found)
    for (int64_t i = 0; i < count; i++)
        found += values[i] != 0 ? 1.0 : 0.0;
    return (int64_t)found;
}

void grn_count_in_bins(const double *values, int64_t count, grn_range range, int64_t bins,
                       double *sizes)
{
    const double scale = (double)bins / (range.high - range.low);
    for (int64_t i = 0; i < count; i++) {
        const int64_t bin = (int64_t)((values[i] - range.low) * scale);
        sizes[bin < bins ? bin : bins - 1]++;
    }
}

double grn_dot_product(const double *first, const double *second, int64_t count)
{
    enum {
        LANES = 4
    };
    double sums[LANES] = {0};
    int64_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] += first[i + lane] * second[i + lane];
    for (; i < count; i++)
        sums[0] += first[i] * second[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

double grn_remove_direction(double *values, const double *restrict direction, int64_t count)
{
    const double coefficient = grn_dot_product(direction, values, count);
    for (int64_t i = 0; i < count; i++)
        values[i] -= coefficient * direction[i];
    return coefficient;
}
