#include "io/datasets/matrix_buffer.h"

#include "core/summary.h"
#include "exec/executor.h"
#include "io/datasets/sorter.h"

enum {
    LONGEST_STRIP = 64,
    FEWEST_STRIPS = 8
};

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

/* Sends each entry of a sparse matrix to its row's place or, with no places, across the diagonal.
 */
static grn_status sort_again(grn_matrix_buffer *matrix, const int64_t *places, int64_t rows)
{
    GRN_SCRATCH(pool, matrix->pool->ctx);
    const grn_matrix_buffer old = *matrix;
    grn_sorter sorter;
    matrix->rows = rows;
    matrix->columns = places ? old.columns : old.rows;
    GRN_TRY(grn_sorter_start(&pool, matrix, old.offsets[old.rows], &sorter));
    for (int64_t row = 0; row < old.rows; row++) {
        GRN_TRY(grn_poll(pool.ctx));
        if (places && places[row] < 0)
            continue;
        for (int64_t i = old.offsets[row]; i < old.offsets[row + 1]; i++)
            grn_sorter_add(&sorter, places ? places[row] : old.indexes[i],
                           places ? old.indexes[i] : row, old.values[i]);
    }
    return grn_sorter_finish(&sorter);
}

/* Single values would each miss the cache. So strips of rows are transposed through a buffer, which
 * leaves pieces of the new rows to be put in order. */
static grn_status transpose_dense(grn_matrix_buffer *matrix)
{
    GRN_SCRATCH(pool, matrix->pool->ctx);
    const int64_t rows = matrix->rows, columns = matrix->columns;
    const int64_t height = GRN_MIN(grn_blocks(rows, FEWEST_STRIPS), LONGEST_STRIP);
    const int64_t strips = grn_blocks(rows, height), padded = strips * height;
    double *buffer;
    int64_t *places;
    GRN_GROW(matrix->pool, matrix->values, matrix->value_capacity, padded * columns);
    GRN_NEW(&pool, buffer, height * columns);
    GRN_NEW(&pool, places, strips * columns);
    for (int64_t strip = 0; strip < strips; strip++) {
        GRN_TRY(grn_poll(pool.ctx));
        double *values = matrix->values + strip * height * columns;
        GRN_COPY(buffer, values, GRN_MIN(height, rows - strip * height) * columns);
        for (int64_t column = 0; column < columns; column++) {
            places[strip * columns + column] = column * strips + strip;
            for (int64_t row = 0; row < height; row++)
                values[column * height + row] = buffer[row * columns + column];
        }
    }
    const grn_pages pieces = {(char *)matrix->values, (size_t)height * sizeof(double)};
    GRN_TRY(grn_pages_arrange(pool.ctx, &pieces, 1, places, strips * columns));
    for (int64_t column = 1; padded > rows && column < columns; column++)
        memmove(matrix->values + column * rows, matrix->values + column * padded,
                (size_t)rows * sizeof(double));
    matrix->rows = columns;
    matrix->columns = rows;
    return GRN_OK;
}

grn_status grn_matrix_buffer_transpose(grn_matrix_buffer *matrix)
{
    return matrix->offsets ? sort_again(matrix, NULL, matrix->columns) : transpose_dense(matrix);
}

grn_status grn_matrix_buffer_merge_rows(grn_matrix_buffer *matrix, const int64_t *places,
                                        int64_t rows)
{
    if (matrix->offsets)
        return sort_again(matrix, places, rows);
    for (int64_t row = 0, filled = 0; row < matrix->rows; row++) {
        if (places[row] < 0)
            continue;
        const double *from = matrix->values + row * matrix->columns;
        double *to = matrix->values + places[row] * matrix->columns;
        const bool first = places[row] == filled;
        for (int64_t column = 0; column < matrix->columns; column++)
            to[column] = first ? from[column] : to[column] + from[column];
        filled += first;
    }
    matrix->rows = rows;
    return GRN_OK;
}
