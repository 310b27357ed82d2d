#include "stats/cholesky.h"

#include <math.h>

#include "core/poll.h"

static void subtract(double *restrict from, double factor, const double *restrict row,
                     int64_t count)
{
    for (int64_t i = 0; factor != 0 && i < count; i++)
        from[i] -= factor * row[i];
}

/* Gaussian elimination on the upper triangle, which skips the many zeros of a sparse prior. */
grn_status grn_solve_with_ridge(grn_context *ctx, double *matrix, int64_t size, double ridge,
                                double *right, int64_t columns)
{
    for (int64_t k = 0; k < size; k++) {
        GRN_TRY(grn_poll(ctx));
        double *row = matrix + k * size;
        row[k] = fmax(row[k], 0) + ridge;
        for (int64_t i = k + 1; i < size; i++) {
            subtract(matrix + i * size + i, row[i] / row[k], row + i, size - i);
            subtract(right + i * columns, row[i] / row[k], right + k * columns, columns);
        }
    }
    for (int64_t k = size - 1; k >= 0; k--) {
        GRN_TRY(grn_poll(ctx));
        for (int64_t i = k + 1; i < size; i++)
            subtract(right + k * columns, matrix[k * size + i], right + i * columns, columns);
        for (int64_t column = 0; column < columns; column++)
            right[k * columns + column] /= matrix[k * size + k];
    }
    return GRN_OK;
}
