/* Small dense matrix operations for the lasso path and its cross-validation. The matrices are a
 * few dozen wide, where a call to BLAS costs more than the arithmetic. */
#include "kernels/vector.h"

enum {
    PAIR = 2 * DOUBLES,
    BLOCK_ROWS = 4
};

GRN_INLINE void gram_block(const double *z, int64_t z_stride, int64_t count, int64_t row,
                           int height, int64_t column, grn_matrix result)
{
    doubles sums[BLOCK_ROWS][2] = {0};
    for (int64_t n = 0; n < count; n++, z += z_stride) {
        const doubles *right = const_double_vectors(z + column);
        GRN_UNROLL
        for (int i = 0; i < height; i++) {
            sums[i][0] += right[0] * z[row + i];
            sums[i][1] += right[1] * z[row + i];
        }
    }
    GRN_UNROLL
    for (int i = 0; i < height; i++) {
        doubles *out = double_vectors(result.values + (row + i) * result.stride + column);
        out[0] = sums[i][0];
        out[1] = sums[i][1];
    }
}

void GRN_KERNEL(gram)(const double *z, int64_t z_stride, int64_t count, grn_matrix result)
{
    const int64_t stride = result.stride;
    for (int64_t column = 0; column < stride; column += PAIR) {
        for (int64_t row = column; row < stride; row += BLOCK_ROWS)
            gram_block(z, z_stride, count, row, BLOCK_ROWS, column, result);
        gram_block(z, z_stride, count, stride, 2, column, result);
        for (int64_t row = 0; row < column; row++)
            for (int64_t j = column; j < column + PAIR; j++)
                result.values[row * stride + j] = result.values[j * stride + row];
    }
}

void GRN_KERNEL(combine_rows)(grn_matrix result, const double *base, double scale,
                              const double *other, const double *left, const double *right)
{
    const int64_t vectors = result.stride / DOUBLES;
    for (int64_t row = 0; row < result.rows; row++) {
        const double factor = left[row];
        for (int64_t v = 0, at = row * vectors; v < vectors; v++, at++)
            double_vectors(result.values)[at] = const_double_vectors(base)[at] +
                                                const_double_vectors(other)[at] * scale +
                                                const_double_vectors(right)[v] * factor;
    }
}

void GRN_KERNEL(sweep)(grn_matrix matrix, int64_t pivot, double direction, double *scratch)
{
    const int64_t stride = matrix.stride;
    double *pivot_row = matrix.values + pivot * stride;
    const double inverse = 1 / pivot_row[pivot];
    for (int64_t row = 0; row < matrix.rows; row++)
        scratch[row] = matrix.values[row * stride + pivot];

    longs lanes = {0};
    for (int lane = 0; lane < DOUBLES; lane++)
        lanes[lane] = lane;
    /* Masking the pivot's column lets it be replaced in the same pass as the rest is updated. */
    for (int64_t column = 0; column < stride; column += PAIR) {
        longs keep[2];
        doubles update[2];
        for (int v = 0; v < 2; v++) {
            keep[v] = lanes != pivot - column - (int64_t)v * DOUBLES;
            update[v] = choose_doubles(keep[v], double_vectors(pivot_row + column)[v],
                                       all_doubles(-direction)) *
                        inverse;
        }
        double *cells = matrix.values + column;
        for (int64_t row = 0; row < matrix.rows; row++, cells += stride) {
            const double factor = scratch[row];
            GRN_UNROLL
            for (int v = 0; v < 2; v++)
                double_vectors(cells)[v] =
                    (doubles)((longs)double_vectors(cells)[v] & keep[v]) - update[v] * factor;
        }
        for (int v = 0; v < 2; v++)
            double_vectors(pivot_row + column)[v] = update[v] * direction;
    }
}

/* An active variable is fit - penalty x slope, and leaves if that reaches 0. An inactive one's
 * correlation with the residual is the same expression, and it enters if that reaches +-penalty. */
void GRN_KERNEL(lasso_events)(const double *fit, const double *slope, const double *signs,
                              int64_t stride, double penalty, double tolerance, double *events)
{
    const doubles zero = {0}, one = all_doubles(1);
    for (int64_t v = 0; v < stride / DOUBLES; v++) {
        const doubles value = const_double_vectors(fit)[v], sign = const_double_vectors(signs)[v];
        const longs active = sign != zero;
        const doubles side = choose_doubles(active, -sign, choose_doubles(value < zero, -one, one));
        const doubles distance = side * value;
        const doubles speed =
            side * const_double_vectors(slope)[v] + choose_doubles(active, zero, one);
        /* Rounding can put an event just before the present penalty: it is then due at once. */
        const longs later = distance < speed * penalty;
        const doubles event = choose_doubles(
            later, distance / choose_doubles(speed > zero, speed, one), all_doubles(penalty));
        double_vectors(events)[v] = choose_doubles(distance > tolerance, event, zero);
    }
}

void GRN_KERNEL(multiply)(grn_matrix matrix, const double *vector, double *product)
{
    for (int64_t column = 0; column < matrix.stride; column += PAIR) {
        doubles sums[2][2] = {0}; /* even and odd rows apart, to hide the latency of adding */
        for (int64_t row = 0; row < matrix.rows; row += 2) {
            GRN_UNROLL
            for (int i = 0; i < 2; i++) {
                const doubles *cells =
                    const_double_vectors(matrix.values + (row + i) * matrix.stride + column);
                sums[i][0] += cells[0] * vector[row + i];
                sums[i][1] += cells[1] * vector[row + i];
            }
        }
        for (int v = 0; v < 2; v++)
            double_vectors(product + column)[v] = sums[0][v] + sums[1][v];
    }
}
