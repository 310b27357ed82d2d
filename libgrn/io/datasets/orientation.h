/* The evidence for which way round a plain table is. */
#ifndef GRN_IO_DATASETS_ORIENTATION_H
#define GRN_IO_DATASETS_ORIENTATION_H

#include "io/datasets/plain_table.h"

/* The table is as in its file, and its notes of text are marked. */
GRN_MUST_CHECK grn_status grn_find_orientation(const grn_plain_table *file, bool lacks_row_names,
                                               grn_orientation *orientation);

#endif
