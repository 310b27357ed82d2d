/* The evidence for which way round a plain table is. */
#ifndef GRN_IO_DATASETS_ORIENTATION_H
#define GRN_IO_DATASETS_ORIENTATION_H

#include "io/datasets/parsed_table.h"

/* The table is as in its file, and its notes of text are marked. */
GRN_MUST_CHECK grn_status grn_find_orientation(const grn_plain_table *file, bool lacks_row_names,
                                               grn_orientation *orientation);

/* Whether a column of text after the first is headed as genes, and the first not as samples. */
bool grn_has_column_of_genes(const grn_plain_table *file);

#endif
