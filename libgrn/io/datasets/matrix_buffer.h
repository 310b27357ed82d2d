/* Values on their way from a file to a dataset. */
#ifndef GRN_IO_DATASETS_MATRIX_BUFFER_H
#define GRN_IO_DATASETS_MATRIX_BUFFER_H

#include "data/dataset.h"

enum {
    GRN_SPARSE_ENTRY_SIZE = sizeof(double) + sizeof(int32_t)
};

/* Smaller matrices are not made sparse, as there is little to save. */
enum {
    GRN_LARGE_MATRIX = 1 << 20
};

/* Row by row, stored as a dataset's values are. */
typedef struct grn_matrix_buffer {
    grn_pool *pool;
    int64_t rows, columns;
    double *values;
    int64_t *offsets;
    int32_t *indexes;
    int64_t value_capacity, offset_capacity, index_capacity;
    int64_t non_zero; /* among the rows that were added */
    bool stays_dense;
} grn_matrix_buffer;

static inline grn_entries grn_matrix_buffer_row(const grn_matrix_buffer *matrix, int64_t row)
{
    return grn_entries_of(matrix->values, matrix->offsets, matrix->indexes, matrix->columns, row);
}

/* A large matrix turns sparse once it is mostly zeros. */
GRN_MUST_CHECK grn_status grn_matrix_buffer_add_row(grn_matrix_buffer *matrix,
                                                    const double *values);
GRN_MUST_CHECK grn_status grn_matrix_buffer_add_first_row(grn_matrix_buffer *matrix,
                                                          const double *values);

#endif
