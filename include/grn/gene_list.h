/* A list of regulators or targets, read from a file. */
#ifndef GRN_GENE_LIST_H
#define GRN_GENE_LIST_H

#include <grn/common.h>

GRN_BEGIN_DECLS

/* Reads the column that is headed as names, or else the first, or all of an only row. Repeated
 * names count once. */
GRN_FALLIBLE grn_status grn_gene_list_read(grn_context *context, const char *path,
                                           grn_gene_list **list);
GRN_API void grn_gene_list_free(grn_gene_list *list);

/* The names in the order of the file, in the form that grn_dataset_set_regulators() takes. */
GRN_API int64_t grn_gene_list_count(const grn_gene_list *list);
GRN_API const char *const *grn_gene_list_names(const grn_gene_list *list);

GRN_END_DECLS
#endif
