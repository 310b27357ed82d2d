#include "io/datasets/matrix_buffer.h"

#include "core/poll.h"
#include "core/summary.h"

/* Makes room for rows that store `count` values in all. */
static grn_status reserve(grn_matrix_buffer *matrix, int64_t rows, int64_t count)
{
    grn_pool *pool = matrix->pool;
    if (rows > INT32_MAX)
        return GRN_FAIL(pool->ctx, GRN_ERROR_LIMIT, "a table has at most %d rows", INT32_MAX);
    if (matrix->offsets) {
        GRN_TRY(
            grn_check_budget(pool->ctx, "values other than 0", count, 1, GRN_SPARSE_ENTRY_SIZE));
        GRN_GROW(pool, matrix->offsets, matrix->offset_capacity, rows + 1);
        GRN_GROW(pool, matrix->indexes, matrix->index_capacity, count);
    } else {
        GRN_TRY(grn_check_budget(pool->ctx, "values", rows, matrix->columns, sizeof(double)));
    }
    GRN_GROW(pool, matrix->values, matrix->value_capacity, count);
    return GRN_OK;
}

/* Stores the `count` values that are not 0 from `start` on, where they may themselves lie. */
static void compress_row(grn_matrix_buffer *matrix, const double *values, int64_t start,
                         int64_t count)
{
    for (int64_t column = 0, end = start; end < start + count; column++) {
        const double value = values[column];
        matrix->values[end] = value;
        matrix->indexes[end] = (int32_t)column;
        end += value != 0;
    }
}

static grn_status turn_sparse(grn_matrix_buffer *matrix)
{
    GRN_GROW(matrix->pool, matrix->offsets, matrix->offset_capacity, matrix->rows + 1);
    GRN_TRY(reserve(matrix, matrix->rows, matrix->non_zero));
    matrix->offsets[0] = 0;
    for (int64_t row = 0; row < matrix->rows; row++) {
        const double *values = matrix->values + row * matrix->columns;
        const int64_t count = grn_count_nonzero(values, matrix->columns);
        compress_row(matrix, values, matrix->offsets[row], count);
        matrix->offsets[row + 1] = matrix->offsets[row] + count;
    }
    return GRN_OK;
}

static grn_status insert_row(grn_matrix_buffer *matrix, bool first, const double *values)
{
    const int64_t rows = matrix->rows, non_zero = grn_count_nonzero(values, matrix->columns);
    const int64_t stored = matrix->offsets ? matrix->offsets[rows] : rows * matrix->columns;
    const int64_t count = matrix->offsets ? non_zero : matrix->columns;
    const int64_t start = first ? 0 : stored;
    const size_t moved = (size_t)(stored - start);
    GRN_TRY(reserve(matrix, rows + 1, stored + count));
    matrix->rows++;
    matrix->non_zero += non_zero;
    memmove(matrix->values + start + count, matrix->values + start, moved * sizeof(double));
    if (!matrix->offsets) {
        for (int64_t i = 0; i < count; i++)
            matrix->values[start + i] = values[i] + 0.0; /* -0 becomes 0, as in a sparse matrix */
        return GRN_OK;
    }
    memmove(matrix->indexes + start + count, matrix->indexes + start, moved * sizeof(int32_t));
    compress_row(matrix, values, start, count);
    for (int64_t row = rows; row >= (first ? 0 : rows); row--)
        matrix->offsets[row + 1] = matrix->offsets[row] + count;
    return GRN_OK;
}

grn_status grn_matrix_buffer_add_row(grn_matrix_buffer *matrix, const double *values)
{
    GRN_TRY(insert_row(matrix, false, values));
    const int64_t cells = matrix->rows * matrix->columns;
    const bool mostly_zeros = cells >= GRN_LARGE_MATRIX && matrix->non_zero < cells / 3;
    return mostly_zeros && !matrix->offsets && !matrix->stays_dense ? turn_sparse(matrix) : GRN_OK;
}

grn_status grn_matrix_buffer_add_first_row(grn_matrix_buffer *matrix, const double *values)
{
    return insert_row(matrix, true, values);
}
