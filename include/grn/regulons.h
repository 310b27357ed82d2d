/* Regulons: for each regulator, the genes that it is taken to control. Regulons never change.
 *
 * A member's weight is negative if the regulator lowers it. A regulator may have several regulons,
 * as SCENIC's rules give, but their names are distinct. */
#ifndef GRN_REGULONS_H
#define GRN_REGULONS_H

#include <grn/common.h>

GRN_BEGIN_DECLS

/* A regulon for each regulator that has edges, with all of them, in the order of the regulators.
 * A weight is the edge's score, and is negative if its sign is. A column named "stability" is kept.
 * @param network   stays the caller's
 * @param regulons  receives a handle, which the caller frees with grn_regulons_free()
 * @return GRN_ERROR_DATA if the network has no edges */
GRN_FALLIBLE grn_status grn_regulons_from_network(const grn_network *network,
                                                  grn_regulons **regulons);

/* An edge from each regulon's regulator to each of its other members. A repeated one keeps its
 * largest weight.
 * @param regulons  stay the caller's
 * @param network   receives a network, which the caller frees with grn_network_free()
 * @return GRN_ERROR_DATA if there are no regulons */
GRN_FALLIBLE grn_status grn_regulons_to_network(const grn_regulons *regulons,
                                                grn_network **network);

/* @param regulons  may be NULL */
GRN_API void grn_regulons_free(grn_regulons *regulons);

/* @return the network of which they are all the edges, if they were made or read from one; or NULL.
 *         It belongs to the handle. */
GRN_API const grn_network *grn_regulons_source(const grn_regulons *regulons);

/* @return how many regulons there are */
GRN_API int64_t grn_regulons_count(const grn_regulons *regulons);

/* A regulon's name, such as "PAX5" or "PAX5(+)"; its regulator; and its number of members.
 * @param regulon  from 0 to below the count
 * @return text that belongs to the handle; NULL, or 0, if there is no such regulon */
GRN_API const char *grn_regulons_name(const grn_regulons *regulons, int64_t regulon);
GRN_API const char *grn_regulons_regulator(const grn_regulons *regulons, int64_t regulon);
GRN_API int64_t grn_regulons_size(const grn_regulons *regulons, int64_t regulon);

/* One member. They are in order of falling size of weight. Any of the outputs may be NULL.
 * @param regulon    from 0 to below the count
 * @param member     from 0 to below the regulon's size
 * @param gene       receives text that belongs to the handle
 * @param weight     receives its weight, which is never 0
 * @param stability  receives the share of resamples in which it is a member; NaN if not known
 * @return GRN_ERROR_ARGUMENT if either index is out of range */
GRN_FALLIBLE grn_status grn_regulons_member(const grn_regulons *regulons, int64_t regulon,
                                            int64_t member, const char **gene, double *weight,
                                            double *stability);

/* @param index  from 0
 * @return the name of each format in turn, then NULL; it is never freed */
GRN_API const char *grn_regulons_format_list(int64_t index);

/* Writes a file that grn_reader_read_regulons() reads back. A .csv has commas, and any other tabs.
 * @param format  "decoupler" (source, target, weight, and stability if it is known), "gmt" (signs,
 *                but no weights) or "pyscenic" (its regulons.csv). NULL takes gmt for a .gmt,
 *                pyscenic for a .csv of pruned regulons, and otherwise decoupler.
 * @return GRN_ERROR_DATA if the format is pyscenic and the regulons were not pruned */
GRN_FALLIBLE grn_status grn_regulons_write(const grn_regulons *regulons, const char *path,
                                           const char *format);

/* Regulons that were pruned, or read from pySCENIC's table, have a row for each motif that is
 * enriched in one of a regulator's modules. A regulon is the union of its rows' targets.
 * @return how many rows there are; 0 for any other regulons */
GRN_API int64_t grn_regulons_motif_count(const grn_regulons *regulons);

/* @param regulon  from 0 to below the count
 * @return its row with the largest NES, or -1 if it has none */
GRN_API int64_t grn_regulons_best_motif(const grn_regulons *regulons, int64_t regulon);

/* One row. Any of the outputs may be NULL, and texts belong to the handle.
 * @param row          from 0 to below the count of rows
 * @param regulon      receives the regulon that it is part of
 * @param motif        receives the motif's name
 * @param nes, auc     receive its normalised enrichment score, and its area under the curve
 * @param rank_at_max  receives the last rank of its leading edge
 * @return GRN_ERROR_ARGUMENT if there is no such row */
GRN_FALLIBLE grn_status grn_regulons_motif(const grn_regulons *regulons, int64_t row,
                                           int64_t *regulon, const char **motif, double *nes,
                                           double *auc, int64_t *rank_at_max);

/* Where a row comes from, in the same way.
 * @param database, module   receive the database's name and the module's label; either may be ""
 * @param annotation         receives the description of the motif's link to the regulator
 * @param q_value, identity  receive that link's similarity q-value and orthologous identity
 * @return GRN_ERROR_ARGUMENT if there is no such row */
GRN_FALLIBLE grn_status grn_regulons_motif_source(const grn_regulons *regulons, int64_t row,
                                                  const char **database, const char **module,
                                                  const char **annotation, double *q_value,
                                                  double *identity);

/* @param target  from 0
 * @return each gene of the row's leading edge, best rank first, then NULL; it belongs to the handle
 */
GRN_API const char *grn_regulons_motif_target(const grn_regulons *regulons, int64_t row,
                                              int64_t target);

GRN_END_DECLS
#endif
