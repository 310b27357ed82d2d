/* Rearranges a matrix where it lies, since it may be most of the memory that there is. */
#ifndef GRN_IO_DATASETS_REARRANGE_H
#define GRN_IO_DATASETS_REARRANGE_H

#include "io/datasets/matrix_buffer.h"

GRN_MUST_CHECK grn_status grn_matrix_buffer_transpose(grn_matrix_buffer *matrix);

/* Moves each row to its place among `rows`, or drops it if that is -1. Rows with one place add up.
 * The places must first occur in rising order. */
GRN_MUST_CHECK grn_status grn_matrix_buffer_merge_rows(grn_matrix_buffer *matrix,
                                                       const int64_t *places, int64_t rows);

/* Moves each row and each column down to its place, or drops it if that is -1. */
void grn_matrix_buffer_keep(grn_matrix_buffer *matrix, const int64_t *row_places,
                            const int64_t *column_places);

#endif
