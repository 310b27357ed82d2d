/* Which of the columns that describe a matrix's genes, or its cells, give them their names. */
#ifndef GRN_IO_DATASETS_GENE_NAMING_H
#define GRN_IO_DATASETS_GENE_NAMING_H

#include "io/datasets/genes.h"
#include "io/name_kinds.h"

enum {
    GRN_MOST_CONVENTIONS = 6
};

/* The exact headings that a format's own tools use, the best first. */
typedef struct grn_gene_conventions {
    const char *own[GRN_MOST_CONVENTIONS]; /* of the usual names, in a format with no index */
    const char *symbols[GRN_MOST_CONVENTIONS], *ids[GRN_MOST_CONVENTIONS],
        *types[GRN_MOST_CONVENTIONS];
    bool has_only_genes; /* so that no column is taken for the features' types */
} grn_gene_conventions;

bool grn_is_conventional(const grn_gene_conventions *conventions, const char *heading);

/* Calls grn_name_features() with what the option gene-column, the conventions or else the content
 * chooses among the reading's annotations and `index`, which may be NULL. Unless `used` is NULL,
 * it is given the heading of the names. */
GRN_MUST_CHECK grn_status grn_name_genes(grn_reading *reading, const char *heading,
                                         const grn_names *index,
                                         const grn_gene_conventions *conventions,
                                         const char **used);

/* The same for 10x's lists, which always have ids. Those that do not name the genes become
 * annotations, under the names that Scanpy gives them. */
GRN_MUST_CHECK grn_status grn_name_tenx_features(grn_reading *reading, grn_features features);

/* Takes the column that names the cells out of `list`. With `takes_any`, distinct texts are
 * evidence enough. NULL if there is none. */
GRN_MUST_CHECK grn_status grn_take_cell_names(grn_pool *pool, grn_annotations *list, bool takes_any,
                                              const grn_names **names);

GRN_MUST_CHECK grn_status grn_annotate_genes(grn_reading *reading, const char *name,
                                             const grn_names *texts);

/* Does nothing at place -1. */
void grn_drop_annotation(grn_annotations *list, int64_t place);

#endif
