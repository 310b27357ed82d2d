/* Lists of gene names: in a file of their own, or within one cell. */
#ifndef GRN_IO_GENE_LIST_H
#define GRN_IO_GENE_LIST_H

#include "io/columns.h"

/* A file of names, before it is known which column is meant. */
typedef struct grn_list {
    grn_columns columns;
    const grn_names *all; /* every cell below any header */
    bool has_header, is_ragged;
} grn_list;

/* An empty `path` gives NULL. */
GRN_MUST_CHECK grn_status grn_list_read(grn_pool *pool, const char *path, grn_list **list);

/* The distinct names that a list gives for a role: regulators, targets or any genes. `column` is
 * the option list-column, and `genes`, which may be NULL, are those of the other input. */
GRN_MUST_CHECK grn_status grn_list_names(grn_pool *pool, const grn_list *list, grn_topic role,
                                         const char *column, const grn_names *genes,
                                         grn_names **names);

/* Both steps, for the library's caller. */
GRN_MUST_CHECK grn_status grn_gene_list_load(grn_context *ctx, const char *path, grn_topic role,
                                             const char *column, const grn_names *genes,
                                             grn_gene_list **list);

/* Appends the names in a cell. It is cut at commas, semicolons or bars, and then at blanks or plus
 * signs, only as far as that is needed to make `genes` of the pieces. */
GRN_MUST_CHECK grn_status grn_gene_cell_split(const char *cell, const grn_names *genes,
                                              grn_names *pieces);

#endif
