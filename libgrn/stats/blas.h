/* Matrix products, by OpenBLAS. Each runs on the calling thread alone, since its results differ
 * with its thread count, and the host's count is restored when the last one returns. */
#ifndef GRN_STATS_BLAS_H
#define GRN_STATS_BLAS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    GRN_BLAS_BUFFER_BYTES = 129 << 20 /* with its padding, on x86-64; no other default is larger */
};

/* OpenBLAS needs a buffer for each product that is running, and if it cannot map one it tries for
 * ever. This has it map buffers for so many callers now, as far as they fit, and returns how many
 * it has. With `no_more`, further callers wait for their turn from then on. */
int64_t grn_blas_reserve(int64_t callers, bool no_more);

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
