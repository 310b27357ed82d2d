/* The only calls to OpenBLAS. Each runs on the calling thread alone, since its results differ with
 * its thread count, and the host's count is restored when the last one returns. */
#ifndef GRN_STATS_BLAS_H
#define GRN_STATS_BLAS_H

#include <stdint.h>

/* Rows of floats that are `stride` apart. Every count and stride is below 2^31. */
typedef struct grn_rows {
    const float *values;
    int64_t count, stride;
} grn_rows;

/* products[i x stride + j] = the dot product of the first `length` of a's row i and b's row j. */
void grn_dot_rows(grn_rows a, grn_rows b, int64_t length, float *products, int64_t stride);

/* Row i of the result is the sum of b's rows, of `length`, each times its entry in a's row i. */
void grn_mix_rows(grn_rows a, grn_rows b, int64_t length, float *mixtures, int64_t stride);

#endif
