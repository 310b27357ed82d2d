/* What a sample sheet says was done to each sample, in both directions. */
#ifndef GRN_IO_DATASETS_SHEET_H
#define GRN_IO_DATASETS_SHEET_H

#include "data/dataset.h"
#include "io/datasets/sheet_rows.h"
#include "io/writer.h"

/* Joins it to the dataset, whose annotations its columns add to or replace. */
GRN_MUST_CHECK grn_status grn_sheet_apply(grn_sheet *sheet, grn_dataset *dataset);

GRN_MUST_CHECK grn_status grn_sheet_write(grn_writer *writer, const grn_dataset *dataset);

#endif
