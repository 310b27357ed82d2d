/* Sample sheets: ours, Inferelator's meta_data.tsv, and those of foreign_sheets.h. */
#ifndef GRN_IO_DATASETS_SHEET_H
#define GRN_IO_DATASETS_SHEET_H

#include "data/dataset.h"
#include "io/datasets/foreign_sheets.h"
#include "io/writer.h"

typedef struct grn_sheet grn_sheet;

/* Read before the table, since its sample names show which way round that is. */
GRN_MUST_CHECK grn_status grn_sheet_read(grn_pool *pool, const char *path, grn_sheet **sheet);

/* NULL if its rows are joined by position. */
const grn_names *grn_sheet_samples(const grn_sheet *sheet);

/* Whether it says which samples are wild types or perturbed. */
bool grn_sheet_has_genotypes(const grn_sheet *sheet);

/* Joins it to the dataset, whose annotations its columns add to or replace. */
GRN_MUST_CHECK grn_status grn_sheet_apply(grn_sheet *sheet, grn_dataset *dataset);

GRN_MUST_CHECK grn_status grn_sheet_write(grn_writer *writer, const grn_dataset *dataset);

/* The heading that a column is written under; and the column that a heading means, or else
 * COLUMN_COUNT. */
const char *grn_sheet_column_name(grn_sheet_column which);
grn_sheet_column grn_sheet_column_named(const char *name);

#endif
