/* From the names that a file gives its features to distinct gene names. */
#ifndef GRN_IO_DATASETS_GENES_H
#define GRN_IO_DATASETS_GENES_H

#include "io/datasets/reading.h"

/* Lists of one length. Any may be NULL, but not both of the first two. */
typedef struct grn_features {
    const grn_names *symbols, *ids, *types;
} grn_features;

/* Whether any of these types is that of genes. */
bool grn_has_gene_type(const grn_names *types);

/* Sets the reading's genes, and the place of each feature among them. The features' annotations
 * become those of the genes. */
GRN_MUST_CHECK grn_status grn_name_features(grn_reading *reading, grn_features features);

/* Does what the option `duplicates` says. Fails on a gene with no name. */
GRN_MUST_CHECK grn_status grn_resolve_duplicates(grn_reading *reading);

#endif
