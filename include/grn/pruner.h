/* A pruner narrows regulons to the targets that motifs support, as cisTarget does in SCENIC. It
 * needs annotations, which link motifs to regulators, and one or more databases of rankings. */
#ifndef GRN_PRUNER_H
#define GRN_PRUNER_H

#include <grn/common.h>

GRN_BEGIN_DECLS

/* Makes a pruner with the default options, and no annotations or databases.
 * @param pruner  receives a handle, which the caller frees with grn_pruner_free() */
GRN_FALLIBLE grn_status grn_pruner_new(grn_context *context, grn_pruner **pruner);

/* @param pruner  may be NULL */
GRN_API void grn_pruner_free(grn_pruner *pruner);

/* @return its options, which belong to it */
GRN_API grn_options *grn_pruner_options(grn_pruner *pruner);

/* Replaces the annotations by those of a cisTarget table, such as motifs-v10nr_clust-nr.hgnc-
 * m0.001-o0.0.tbl. A row without its q-value, identity or description is left out.
 * @return GRN_ERROR_FORMAT if a column is missing, or if no row is left */
GRN_FALLIBLE grn_status grn_pruner_read_annotations(grn_pruner *pruner, const char *path);

/* Replaces the annotations by `count` links, each from a motif to a regulator. All is copied.
 * @param count         at least 1
 * @param q_values      the motif's similarity to one of the regulator's own; NULL for 0 throughout
 * @param identities    the identity of the orthologue that binds it; NULL for 1 throughout
 * @param descriptions  NULL for none
 * @return GRN_ERROR_ARGUMENT for a number that is not from 0 to 1 */
GRN_FALLIBLE grn_status grn_pruner_set_annotations(grn_pruner *pruner, int64_t count,
                                                   const char *const *motifs,
                                                   const char *const *regulators,
                                                   const double *q_values, const double *identities,
                                                   const char *const *descriptions);

typedef enum grn_rank_type {
    GRN_RANK_INT16,
    GRN_RANK_INT32
} grn_rank_type;

/* Adds a database, in which each motif ranks all the genes from 0. The names are copied. The ranks
 * are borrowed: they must not change or move until the pruner's last run has returned.
 * @param name                       what results call it
 * @param motifs, genes              how many there are
 * @param motif_names, gene_names    distinct within each list
 * @param ranks, rank_type           the matrix, aligned for its type
 * @param motif_stride, gene_stride  in ranks, and not bytes; a motif stride of 1 is the quickest
 * @return GRN_ERROR_DATA if a motif's ranks are not a ranking, or if regions are ranked */
GRN_FALLIBLE grn_status grn_pruner_add_database(grn_pruner *pruner, const char *name,
                                                int64_t motifs, int64_t genes,
                                                const char *const *motif_names,
                                                const char *const *gene_names, const void *ranks,
                                                grn_rank_type rank_type, int64_t motif_stride,
                                                int64_t gene_stride);

/* Gives a regulon such as "PAX5(+)" for each regulator and sign that a motif supports, with the
 * rows that grn_regulons_motif() reads. Members of opposite signs are pruned apart.
 * @param modules   any regulons, such as those of the rule "scenic"; they stay the caller's
 * @param regulons  receives a handle, which the caller frees with grn_regulons_free()
 * @return GRN_ERROR_DATA, with the cause, if the annotations or databases are missing or name
 *         things differently, or if no motif is enriched; GRN_ERROR_OPTION if max-rank or
 *         auc-fraction does not suit a database */
GRN_FALLIBLE grn_status grn_pruner_run(const grn_pruner *pruner, const grn_regulons *modules,
                                       grn_regulons **regulons);

GRN_END_DECLS
#endif
