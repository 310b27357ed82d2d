/* The rows of numbers that plain tables, GCT files and GEO series matrices all have. */
#ifndef GRN_IO_DATASETS_ROWS_H
#define GRN_IO_DATASETS_ROWS_H

#include "io/datasets/cells.h"
#include "io/datasets/reading.h"
#include "io/grid.h"

/* Sets how the values are to be read, for a caller that names the columns itself. */
void grn_rows_prepare(const grn_reading *reading, int64_t skipped, grn_grid *grid);

/* The same where the table is at its header, which has `skipped` columns of notes after the first.
 */
GRN_MUST_CHECK grn_status grn_rows_start(grn_reading *reading, grn_table *table, int64_t skipped,
                                         grn_grid *grid);

/* Reads into the matrix, up to the end or to a row that starts with `last`, which may be NULL.
 * Each row's name and notes are added to `notes`, unless that is NULL. */
GRN_MUST_CHECK grn_status grn_rows_read(grn_reading *reading, grn_table *table, const char *last,
                                        grn_cells *notes, grn_grid *grid);

GRN_MUST_CHECK grn_status grn_rows_are_genes(grn_reading *reading, const grn_table *table,
                                             const grn_grid *grid);

#endif
