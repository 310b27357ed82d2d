/* A matrix product in double precision, for matrices whose right factor fits in the cache. */
#include "kernels/vector.h"

enum {
    HEIGHT = 4,
    WIDTH = 2 /* in vectors */
};

GRN_INLINE void add_tile(const double *left, int64_t depth, const double *right, int64_t stride,
                         double *result)
{
    doubles sums[HEIGHT][WIDTH] = {0};
    for (int64_t k = 0; k < depth; k++, right += stride) {
        GRN_UNROLL
        for (int i = 0; i < HEIGHT; i++) {
            sums[i][0] += const_double_vectors(right)[0] * left[i * depth + k];
            sums[i][1] += const_double_vectors(right)[1] * left[i * depth + k];
        }
    }
    GRN_UNROLL
    for (int i = 0; i < HEIGHT; i++) {
        double_vectors(result + i * stride)[0] += sums[i][0];
        double_vectors(result + i * stride)[1] += sums[i][1];
    }
}

void GRN_KERNEL(add_product)(const double *left, int64_t depth, const double *right,
                             grn_matrix result)
{
    for (int64_t row = 0; row < result.rows; row += HEIGHT)
        for (int64_t column = 0; column < result.stride; column += (int64_t)WIDTH * DOUBLES)
            add_tile(left + row * depth, depth, right + column, result.stride,
                     result.values + row * result.stride + column);
}
