/* Measures a network against a gold standard, by the rule of DREAM4 or of DREAM5. */
#ifndef GRN_SCORER_H
#define GRN_SCORER_H

#include <grn/common.h>

GRN_BEGIN_DECLS

/* Makes a scorer with the default options. It keeps the measures and curves of its last run. */
GRN_FALLIBLE grn_status grn_scorer_new(grn_context *context, grn_scorer **scorer);
GRN_API void grn_scorer_free(grn_scorer *scorer);
GRN_API grn_options *grn_scorer_options(grn_scorer *scorer);

/* Counts only the pairs with these regulators, or these targets. NULL names undo it. */
GRN_FALLIBLE grn_status grn_scorer_set_regulators(grn_scorer *scorer, const char *const *names,
                                                  int64_t count);
GRN_FALLIBLE grn_status grn_scorer_set_targets(grn_scorer *scorer, const char *const *names,
                                               int64_t count);

/* Leaves the edges of `network`, such as a prior's, out of the pairs that count. NULL undoes it. */
GRN_FALLIBLE grn_status grn_scorer_exclude(grn_scorer *scorer, const grn_network *network);

/* The true edges are those of `gold` that score above 0. Memory and time follow the pairs that
 * the networks store, but DREAM5's AUPR also takes a step for each pair that counts, up to 2^30. */
GRN_FALLIBLE grn_status grn_scorer_run(grn_scorer *scorer, const grn_network *network,
                                       const grn_network *gold);

/* Runs a ranker on two parts of the samples, such as grn_dataset_split() gives. It finds the
 * threshold of best MCC on the first, and measures the second's network at that threshold. */
GRN_FALLIBLE grn_status grn_scorer_validate(grn_scorer *scorer, const grn_ranker *ranker,
                                            const grn_dataset *training,
                                            const grn_dataset *held_out, const grn_network *gold);

/* The measures of the last run: aupr, auroc, aumcc, early_precision, best_mcc, best_threshold,
 * random_aupr, pairs, gold_edges and gold_genes_missing; with a threshold, precision, recall, f1
 * and mcc; and after validating, threshold and training_mcc. Names come in turn, then NULL. The
 * value of any other name is NaN. */
GRN_API const char *grn_scorer_measure_name(const grn_scorer *scorer, int64_t index);
GRN_API double grn_scorer_measure(const grn_scorer *scorer, const char *name);

/* The curves of the last run have a point for each block of tied pairs, best first, which counts
 * that block and those before it as edges. Their names come in turn, then NULL: score, precision,
 * recall, false_positive_rate and mcc. */
GRN_API const char *grn_scorer_curve_name(int64_t index);
GRN_API int64_t grn_scorer_curve_length(const grn_scorer *scorer);
GRN_FALLIBLE grn_status grn_scorer_copy_curve(const grn_scorer *scorer, const char *name,
                                              double *values);

/* Writes a table with a column for each curve. */
GRN_FALLIBLE grn_status grn_scorer_write_curves(const grn_scorer *scorer, const char *path);

GRN_END_DECLS
#endif
