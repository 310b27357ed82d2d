/* A confidence and a sign for each pair of a regulator and a target. Networks never change.
 *
 * A score is finite and at least 0, or NaN for a pair that was not scored. A gene paired with
 * itself scores 0. In arrays, regulator r and target t are at [r * targets + t].
 *
 * A dense network takes 9 bytes for each pair. A sparse one takes 17 for each pair that it lists,
 * and no function makes a table of all its pairs, except to fill a caller's array. Every function
 * takes both kinds, and gives the same results. */
#ifndef GRN_NETWORK_H
#define GRN_NETWORK_H

#include <grn/common.h>

GRN_BEGIN_DECLS

/* Copies regulators x targets scores. `signs` holds grn_sign values, and may be NULL. The network
 * is dense. */
GRN_FALLIBLE grn_status grn_network_from_dense(grn_context *context, int64_t regulators,
                                               int64_t targets, const char *const *regulator_names,
                                               const char *const *target_names,
                                               const double *scores, const int8_t *signs,
                                               grn_network **network);

/* Edge i leads from regulator_names[i] to target_names[i]. NULL `scores` are all 1, and NULL
 * `signs` unknown. The network is that of a file with these rows: a negative score is its size and
 * a negative sign, a repeated edge keeps its best score, and if any pair is given 0, those that are
 * not given were not scored. It is sparse, unless a dense one is smaller. */
GRN_FALLIBLE grn_status grn_network_from_edges(grn_context *context, int64_t count,
                                               const char *const *regulator_names,
                                               const char *const *target_names,
                                               const double *scores, const int8_t *signs,
                                               grn_network **network);

/* As grn_network_from_edges(), with genes given by index, and with further columns. The network
 * has every gene that is named, in that order, whether or not it has an edge. All is copied.
 * @param context            reports errors
 * @param regulators         how many regulator names there are; at least 1
 * @param targets            how many target names there are; at least 1
 * @param regulator_names    distinct and not empty
 * @param target_names       distinct and not empty
 * @param count              how many edges there are; if it is 0, their arrays may be NULL
 * @param regulator_indexes  each edge's place among `regulator_names`, from 0
 * @param target_indexes     each edge's place among `target_names`, from 0
 * @param scores             each edge's, finite; or NULL for all 1
 * @param signs              each edge's grn_sign, or NULL for all unknown
 * @param column_count       how many further columns there are; if 0, the next two may be NULL
 * @param column_names       distinct and not empty
 * @param columns            for each column, `count` values that are finite or NaN. A repeated edge
 *                           keeps those of its first mention.
 * @param network            receives the network, which the caller frees with grn_network_free()
 * @return GRN_ERROR_ARGUMENT for an index out of range, and GRN_ERROR_DATA for a bad name or value
 */
GRN_FALLIBLE grn_status grn_network_from_indexes(
    grn_context *context, int64_t regulators, int64_t targets, const char *const *regulator_names,
    const char *const *target_names, int64_t count, const int64_t *regulator_indexes,
    const int64_t *target_indexes, const double *scores, const int8_t *signs, int64_t column_count,
    const char *const *column_names, const double *const *columns, grn_network **network);

/* Reads an edge list, a matrix or SIF. A negative value is read as its size and a negative sign. A
 * matrix gives a dense network, and the others a sparse one unless a dense one is smaller. */
GRN_FALLIBLE grn_status grn_network_read(grn_context *context, const char *path,
                                         grn_network **network);

/* The name of each format that can be written, then NULL. */
GRN_API const char *grn_network_format_list(int64_t index);

/* Writes the best `top` edges, or all if `top` is 0. The file appears whole or not at all.
 * A NULL format follows the path's extension (.graphml, .sif, .dot or .gv, before any .gz), and is
 * otherwise tsv. A gene whose name the format cannot hold gives GRN_ERROR_DATA. */
GRN_FALLIBLE grn_status grn_network_write(const grn_network *network, const char *path,
                                          const char *format, int64_t top);

GRN_API void grn_network_free(grn_network *network);

/* Whether it stores only the pairs that it lists. Then a table of all its pairs may be far larger
 * than it is, and is best avoided by copying its edges.
 * @param network  stays the caller's
 * @return false for a dense network, and for NULL */
GRN_API bool grn_network_is_sparse(const grn_network *network);

/* The shape, and the names along each axis. Regulators and targets are numbered apart. */
GRN_API int64_t grn_network_regulator_count(const grn_network *network);
GRN_API int64_t grn_network_target_count(const grn_network *network);
GRN_API const char *grn_network_regulator_name(const grn_network *network, int64_t regulator);
GRN_API const char *grn_network_target_name(const grn_network *network, int64_t target);

/* Each fills regulators x targets entries, with scores or with grn_sign values. */
GRN_FALLIBLE grn_status grn_network_copy_scores(const grn_network *network, double *scores);
GRN_FALLIBLE grn_status grn_network_copy_signs(const grn_network *network, int8_t *signs);

/* Further values of each pair, such as "frequency" after resampling. A copy fills regulators x
 * targets entries, with 0 for a pair that was given no value. */
GRN_API int64_t grn_network_column_count(const grn_network *network);
GRN_API const char *grn_network_column_name(const grn_network *network, int64_t column);
GRN_FALLIBLE grn_status grn_network_copy_column(const grn_network *network, int64_t column,
                                                double *values);

/* Edges are the pairs that score above 0. Counting them reads every pair that is stored. */
GRN_API int64_t grn_network_edge_count(const grn_network *network);

/* Copies the best `count` edges, best first, ties in order of regulator name and then target name.
 * There must be that many. Genes are given as indexes among the network's regulators and targets.
 * Any of the arrays may be NULL. Each call sorts the edges that it gives. */
GRN_FALLIBLE grn_status grn_network_copy_edges(const grn_network *network, int64_t count,
                                               int64_t *regulators, int64_t *targets,
                                               double *scores, int8_t *signs);

/* Copies one further column of the best edges, in the order of grn_network_copy_edges().
 * @param network  stays the caller's
 * @param column   from 0 to grn_network_column_count() - 1
 * @param count    how many edges; at most grn_network_edge_count()
 * @param values   the caller's array, which receives `count` values, with NaN for a missing one
 * @return GRN_ERROR_ARGUMENT if there is no such column, or there are fewer edges */
GRN_FALLIBLE grn_status grn_network_copy_edge_column(const grn_network *network, int64_t column,
                                                     int64_t count, double *values);

/* Each of the rest makes a new network, which has the further columns too. */

/* Keeps the edges that are among the best of their target or among the best of their regulator, and
 * then the best of those overall. Ties go by regulator name and then target name. Every other pair
 * scores 0, even one that was not scored.
 * @param network        stays the caller's
 * @param overall        how many edges to keep in all; 0 sets no limit
 * @param per_target     how many of each target's to keep; 0 leaves the choice to `per_regulator`
 * @param per_regulator  how many of each regulator's to keep; 0 leaves the choice to `per_target`.
 *                       If both are 0, only `overall` limits the edges.
 * @param best           receives a sparse network over the same genes, which the caller frees with
 *                       grn_network_free()
 * @return GRN_ERROR_ARGUMENT if a limit is negative */
GRN_FALLIBLE grn_status grn_network_keep_best(const grn_network *network, int64_t overall,
                                              int64_t per_target, int64_t per_regulator,
                                              grn_network **best);

/* Pairs that do not score above the threshold score 0. */
GRN_FALLIBLE grn_status grn_network_threshold(const grn_network *network, double threshold,
                                              grn_network **cut);

/* Gives both directions of a pair the "max", "min" or "mean" of their scores, so every gene becomes
 * a regulator and a target. A direction that was not scored is left out. An edge takes the
 * further values of its stronger direction, or for "min" of its weaker, and its own in a tie. */
GRN_FALLIBLE grn_status grn_network_symmetrise(const grn_network *network, const char *rule,
                                               grn_network **symmetric);

/* The pairs among these genes. Names that the network lacks are logged; if it lacks all, this
 * fails. */
GRN_FALLIBLE grn_status grn_network_keep_genes(const grn_network *network, const char *const *names,
                                               int64_t count, grn_network **smaller);

GRN_END_DECLS
#endif
