#include "io/datasets/rearrange.h"

#include "core/poll.h"
#include "io/datasets/sorter.h"

enum {
    LONGEST_STRIP = 64,
    FEWEST_STRIPS = 8
};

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

void grn_matrix_buffer_keep(grn_matrix_buffer *matrix, const int64_t *row_places,
                            const int64_t *column_places)
{
    int64_t rows = 0, columns = 0, stored = 0;
    for (int64_t column = 0; column < matrix->columns; column++)
        columns += column_places[column] >= 0;
    for (int64_t row = 0; row < matrix->rows; row++) {
        const grn_entries entries = grn_matrix_buffer_row(matrix, row);
        if (row_places[row] < 0)
            continue;
        if (matrix->offsets)
            matrix->offsets[rows] = stored;
        rows++;
        for (int64_t i = 0; i < entries.count; i++) {
            const int64_t place = column_places[grn_entries_column(entries, i)];
            if (place >= 0 && matrix->offsets)
                matrix->indexes[stored] = (int32_t)place;
            matrix->values[stored] = entries.values[i];
            stored += place >= 0;
        }
    }
    if (matrix->offsets)
        matrix->offsets[rows] = stored;
    matrix->rows = rows;
    matrix->columns = columns;
}
