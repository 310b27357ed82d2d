/* The names of a Matrix Market file's genes and cells, and which way round it is. */
#ifndef GRN_IO_DATASETS_MATRIX_NAMES_H
#define GRN_IO_DATASETS_MATRIX_NAMES_H

#include "io/datasets/reading.h"

/* Sets the reading's genes, their places, its samples and their annotations, from the lists that
 * lie beside the file. */
GRN_MUST_CHECK grn_status grn_name_matrix_axes(grn_reading *reading, int64_t rows, int64_t columns,
                                               bool *genes_in_rows);

#endif
