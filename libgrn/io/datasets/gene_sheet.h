/* A project folder's table of the genes' annotations. Its first column names the genes. */
#ifndef GRN_IO_DATASETS_GENE_SHEET_H
#define GRN_IO_DATASETS_GENE_SHEET_H

#include "data/dataset.h"
#include "io/writer.h"

/* Does nothing if the folder has none. One that cannot be read is logged, and is no failure. */
GRN_MUST_CHECK grn_status grn_gene_sheet_apply(const char *folder, grn_dataset *dataset);

GRN_MUST_CHECK grn_status grn_gene_sheet_write(grn_writer *writer, const grn_dataset *dataset);

#endif
