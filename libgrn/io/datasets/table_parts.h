/* Takes a plain table apart, once its notes are marked. */
#ifndef GRN_IO_DATASETS_TABLE_PARTS_H
#define GRN_IO_DATASETS_TABLE_PARTS_H

#include "io/datasets/parsed_table.h"

/* Leaves only expression in the reading's matrix, and gives it its genes, samples, annotations and
 * times. */
GRN_MUST_CHECK grn_status grn_plain_table_divide(const grn_plain_table *file);

#endif
