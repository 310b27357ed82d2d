/* The lists of features and barcodes that lie beside a Matrix Market file, as 10x writes them. */
#ifndef GRN_IO_DATASETS_TENX_NAMES_H
#define GRN_IO_DATASETS_TENX_NAMES_H

#include "io/datasets/gene_naming.h"

/* Their names are the matrix file's, with features, genes or barcodes for the word matrix. A list
 * that is not there is left NULL. */
GRN_MUST_CHECK grn_status grn_tenx_names_read(grn_reading *reading, grn_features *features,
                                              const grn_names **barcodes);

#endif
