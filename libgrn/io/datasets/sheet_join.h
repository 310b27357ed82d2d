/* Matches the rows of a sample sheet to a dataset's samples. */
#ifndef GRN_IO_DATASETS_SHEET_JOIN_H
#define GRN_IO_DATASETS_SHEET_JOIN_H

#include "data/dataset.h"
#include "io/datasets/sheet_rows.h"

/* Finds each sample's row, or fails. `rows` is how many there are, without those that repeat. */
GRN_MUST_CHECK grn_status grn_sheet_join(grn_pool *pool, grn_sheet *sheet, const grn_dataset *data,
                                         int64_t **row_of, int64_t *rows);

/* Makes an annotation of each column but that of the names. Of two with one name, the later counts.
 */
GRN_MUST_CHECK grn_status grn_sheet_annotate(grn_sheet *sheet, const int64_t *row_of,
                                             grn_dataset *data);

#endif
