/* Summaries of one variable. */
#ifndef GRN_CORE_SUMMARY_H
#define GRN_CORE_SUMMARY_H

#include <stdbool.h>
#include <stdint.h>

typedef struct grn_range {
    double low, high;
} grn_range;

/* Needs at least one value. */
grn_range grn_range_of(const double *values, int64_t count);

/* False if the values differ by no more than rounding would make them. */
bool grn_range_varies(grn_range range);

/* The same from the values. It usually needs only the first few. */
bool grn_values_vary(const double *values, int64_t count);

typedef struct grn_spread {
    double mean;
    double deviation; /* divides by count - 1; exactly 0 if the values do not vary */
} grn_spread;

grn_spread grn_spread_of(const double *values, int64_t count);

/* Rescales to mean 0 and variance 1 under weights that sum to 1. Values that do not vary become 0.
 */
grn_spread grn_standardise(double *values, const double *weights, int64_t count);

static inline double grn_z_score(double value, grn_spread spread)
{
    return spread.deviation > 0 ? (value - spread.mean) / spread.deviation : 0;
}

int64_t grn_count_nonzero(const double *values, int64_t count);

/* Adds each value to the size of its bin, where `bins` equal ones cover a range that varies. */
void grn_count_in_bins(const double *values, int64_t count, grn_range range, int64_t bins,
                       double *sizes);

/* The order of the sum is fixed, so that the result cannot depend on where the arrays lie. */
double grn_dot_product(const double *first, const double *second, int64_t count);

/* Subtracts from a variable its part along a direction of length 1, and gives its size. */
double grn_remove_direction(double *values, const double *restrict direction, int64_t count);

#endif
