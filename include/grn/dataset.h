/* Expression of named genes in named samples, and what was done to each sample. */
#ifndef GRN_DATASET_H
#define GRN_DATASET_H

#include <grn/common.h>

GRN_BEGIN_DECLS

/* The constructors copy a genes x samples matrix. Values must be finite and at most 1e30 in size,
 * and gene names distinct. Either list of names may be NULL, for G1, G2... and S1, S2...
 * At first every gene is a regulator and a target, and every sample a plain steady state. */

/* Gene g in sample s is values[g * gene_stride + s * sample_stride], so strides count values and
 * not bytes. With a row for each gene they are (samples, 1) in C, and (1, genes) in R or
 * Fortran. */
GRN_FALLIBLE grn_status grn_dataset_from_dense(grn_context *context, int64_t genes, int64_t samples,
                                               const char *const *gene_names,
                                               const char *const *sample_names,
                                               const double *values, int64_t gene_stride,
                                               int64_t sample_stride, grn_dataset **dataset);

/* Compressed rows (genes + 1 offsets; indexes are samples) or columns (samples + 1 offsets; indexes
 * are genes). Indexes may be in any order, and repeated ones add up. The dataset stays sparse, and
 * gives the same results as the dense one, bit for bit. */
GRN_FALLIBLE grn_status grn_dataset_from_csr(grn_context *context, int64_t genes, int64_t samples,
                                             const char *const *gene_names,
                                             const char *const *sample_names,
                                             const int64_t *offsets, const int64_t *indexes,
                                             const double *values, grn_dataset **dataset);
GRN_FALLIBLE grn_status grn_dataset_from_csc(grn_context *context, int64_t genes, int64_t samples,
                                             const char *const *gene_names,
                                             const char *const *sample_names,
                                             const int64_t *offsets, const int64_t *indexes,
                                             const double *values, grn_dataset **dataset);

/* The type of the numbers in a caller's array. Offsets and indexes have an integer type. */
typedef enum grn_number_type {
    GRN_FLOAT64,
    GRN_FLOAT32,
    GRN_INT32,
    GRN_INT64
} grn_number_type;

/* Tells the owner of some arrays that the library has done with them. It runs within the call that
 * lets go of them, on that call's thread, and must not call the library. */
typedef void (*grn_release_fn)(void *user);

/* The next three are the constructors above for arrays of any of these types, which give the same
 * results as a copy in doubles, bit for bit. With a `release` function they borrow the arrays, and
 * make no copy, if each gene's values lie together. Borrowed arrays must not change or move.
 *
 * If the call succeeds, `release` is called exactly once: before the call returns if the arrays
 * were copied, and otherwise when the dataset and every view, job or other handle that holds it
 * have been freed. If the call fails, `release` is never called, and the arrays are the caller's.
 * Names are always copied. Each array is aligned for its type. */

/* Borrows if `sample_stride` is 1.
 * @param gene_names, sample_names    as for grn_dataset_from_dense()
 * @param values, value_type          the matrix
 * @param gene_stride, sample_stride  in values, and not bytes
 * @param release, user               the function and its argument; NULL asks for a copy
 * @param dataset                     receives a dataset, which the caller frees
 * @return GRN_ERROR_DATA for a value that is not finite or is past 1e30, or a repeated gene name */
GRN_FALLIBLE grn_status grn_dataset_wrap_dense(grn_context *context, int64_t genes, int64_t samples,
                                               const char *const *gene_names,
                                               const char *const *sample_names, const void *values,
                                               grn_number_type value_type, int64_t gene_stride,
                                               int64_t sample_stride, grn_release_fn release,
                                               void *user, grn_dataset **dataset);

/* Compressed rows are borrowed if the indexes rise within each gene. Compressed columns are always
 * copied. A matrix of cells x genes, as AnnData has, is the transpose, so its CSC is CSR here.
 * @param gene_names, sample_names  as for grn_dataset_from_dense()
 * @param offsets, offset_type      genes + 1 for rows, or samples + 1 for columns
 * @param indexes, index_type       the sample, or for columns the gene, of each value
 * @param values, value_type        the values that are stored
 * @param release, user             one function for all three arrays; NULL asks for a copy
 * @param dataset                   receives a dataset, which the caller frees
 * @return GRN_ERROR_ARGUMENT for a bad offset or index, or GRN_ERROR_DATA as for a dense matrix */
GRN_FALLIBLE grn_status grn_dataset_wrap_csr(grn_context *context, int64_t genes, int64_t samples,
                                             const char *const *gene_names,
                                             const char *const *sample_names, const void *offsets,
                                             grn_number_type offset_type, const void *indexes,
                                             grn_number_type index_type, const void *values,
                                             grn_number_type value_type, grn_release_fn release,
                                             void *user, grn_dataset **dataset);
GRN_FALLIBLE grn_status grn_dataset_wrap_csc(grn_context *context, int64_t genes, int64_t samples,
                                             const char *const *gene_names,
                                             const char *const *sample_names, const void *offsets,
                                             grn_number_type offset_type, const void *indexes,
                                             grn_number_type index_type, const void *values,
                                             grn_number_type value_type, grn_release_fn release,
                                             void *user, grn_dataset **dataset);

/* Reads a file or a folder. A grn_reader does the same with options. */
GRN_FALLIBLE grn_status grn_dataset_read(grn_context *context, const char *path,
                                         grn_dataset **dataset);

/* Writes a folder that grn_dataset_read() reads back: expression.tsv, samples.tsv,
 * regulators.txt and targets.txt. A sparse dataset has matrix.mtx, genes.tsv and barcodes.tsv in
 * place of expression.tsv, unless it is adjusted. The samples' annotations are further columns of
 * samples.tsv, and any that the genes have are in gene_annotations.tsv. Makes the folder if need
 * be, and fails if it holds the other form. */
GRN_FALLIBLE grn_status grn_dataset_write(const grn_dataset *dataset, const char *folder);

GRN_API void grn_dataset_free(grn_dataset *dataset);

/* The shape, and the names along each axis. */
GRN_API int64_t grn_dataset_gene_count(const grn_dataset *dataset);
GRN_API int64_t grn_dataset_sample_count(const grn_dataset *dataset);
GRN_API const char *grn_dataset_gene_name(const grn_dataset *dataset, int64_t gene);
GRN_API const char *grn_dataset_sample_name(const grn_dataset *dataset, int64_t sample);

/* Genes that are not measured, but were perturbed or are regulators in a prior, come after all the
 * others. They read as 0 in every sample, and may be regulators but never targets.
 * @return how many of the last genes are such */
GRN_API int64_t grn_dataset_unmeasured_count(const grn_dataset *dataset);

/* The path of each file that the dataset was read from, then NULL. */
GRN_API const char *grn_dataset_source(const grn_dataset *dataset, int64_t index);

/* What was read and how, as names and values for people to read, then NULL. Those that apply are
 * given, of: format, orientation, layer, gene names, features left out, duplicates, sample sheet,
 * missing values, regulators, targets, selection, preparations, guide calls, perturbations,
 * priors and covariates. A derived dataset inherits them. */
GRN_API const char *grn_dataset_fact_name(const grn_dataset *dataset, int64_t index);
GRN_API const char *grn_dataset_fact_value(const grn_dataset *dataset, int64_t index);

/* Whether zeros take no memory. No result depends on it. */
GRN_API bool grn_dataset_is_sparse(const grn_dataset *dataset);

/* How many of the genes may regulate, and how many may be regulated. */
GRN_API int64_t grn_dataset_regulator_count(const grn_dataset *dataset);
GRN_API int64_t grn_dataset_target_count(const grn_dataset *dataset);

/* The gene that a regulator or a target is. They are in the order of the genes.
 * @param regulator, target  from 0 to below their count
 * @return the gene's index, or -1 if there is no such regulator or target */
GRN_API int64_t grn_dataset_regulator_gene(const grn_dataset *dataset, int64_t regulator);
GRN_API int64_t grn_dataset_target_gene(const grn_dataset *dataset, int64_t target);

/* A sample is either a steady state or in a series, and may be of other kinds too. */
typedef enum grn_sample_kind {
    GRN_SAMPLE_STEADY_STATE,
    GRN_SAMPLE_WILDTYPE,
    GRN_SAMPLE_KNOCKOUT,
    GRN_SAMPLE_KNOCKDOWN,
    GRN_SAMPLE_OVEREXPRESSION,
    GRN_SAMPLE_IN_SERIES
} grn_sample_kind;

/* How many samples are of a kind. */
GRN_API int64_t grn_dataset_kind_count(const grn_dataset *dataset, grn_sample_kind kind);

/* The series that have more than one time. One that branches counts once. */
GRN_API int64_t grn_dataset_series_count(const grn_dataset *dataset);

/* Sets a flag for each gene: whether it has one value in all samples, and so can have no edges. A
 * gene that is not measured does not count as constant. */
GRN_FALLIBLE grn_status grn_dataset_find_constant_genes(const grn_dataset *dataset, bool *constant);

/* The index of a name, or -1. */
GRN_API int64_t grn_dataset_find_gene(const grn_dataset *dataset, const char *name);
GRN_API int64_t grn_dataset_find_sample(const grn_dataset *dataset, const char *name);

/* Copies one gene's value in each sample, or one sample's value of each gene. */
GRN_FALLIBLE grn_status grn_dataset_copy_gene(const grn_dataset *dataset, int64_t gene,
                                              double *values);
GRN_FALLIBLE grn_status grn_dataset_copy_sample(const grn_dataset *dataset, int64_t sample,
                                                double *values);

/* Each replaces its list. Names that are not genes of the dataset are logged and left out; if none
 * is, the call fails. The list of regulators is remembered, and also applies to the genes that
 * grn_dataset_with_perturbations() adds. If no regulator is a gene yet, those that an annotation of
 * the samples names are added at once, as genes that are not measured. */
GRN_FALLIBLE grn_status grn_dataset_set_regulators(grn_dataset *dataset, const char *const *names,
                                                   int64_t count);
GRN_FALLIBLE grn_status grn_dataset_set_targets(grn_dataset *dataset, const char *const *names,
                                                int64_t count);

/* Edges that are known or suspected, for the methods that take a prior; NULL removes them. Edges
 * that do not lead from a regulator to a gene of the dataset are logged; if none does, the call
 * fails. */
GRN_FALLIBLE grn_status grn_dataset_set_prior(grn_dataset *dataset, const grn_network *prior);

/* Adds a prior to those that the dataset has, which grn_dataset_set_prior() would replace. Its
 * scores are the weights of its edges. A regulator that is not a gene of the dataset, but has a
 * target that is, is added as a gene that is not measured, and stays if the priors are replaced. It
 * is left out if a list of regulators does not name it, or with a warning if it seems to be a gene
 * by another name. So choose the regulators, genes and perturbations first.
 * @param prior  is held by the dataset. If it was read from a file, that becomes a source.
 * @return GRN_ERROR_LIMIT past 8 priors. GRN_ERROR_DATA if no edge matches, or if twice as many
 *         would in another letter case, without versions, with their ends swapped, or by an
 *         annotation of the genes; the message says which. */
GRN_FALLIBLE grn_status grn_dataset_add_prior(grn_dataset *dataset, const grn_network *prior);

/* The same, but it adds no genes, so the edges of other regulators do not match. It suits the
 * methods that need a regulator's own values.
 * @param prior  as for grn_dataset_add_prior()
 * @return as for grn_dataset_add_prior() */
GRN_FALLIBLE grn_status grn_dataset_add_prior_among_genes(grn_dataset *dataset,
                                                          const grn_network *prior);

/* Makes the priors' regulators the only ones, and logs that, if every one of more than 10,000 genes
 * would otherwise be a regulator and no sample is perturbed. The command does this for auto.
 * @param dataset  one that has all of its priors
 * @return GRN_OK also if nothing was changed */
GRN_FALLIBLE grn_status grn_dataset_narrow_regulators(grn_dataset *dataset);

/* Makes the genes that have the symbol of a mammal's transcription factor, and any regulators of
 * the priors, the only regulators, if every one of more than 2,000 genes would otherwise be one and
 * no sample is perturbed. It logs that, or a warning if the genes have other names. grn analyse
 * does this.
 * @param dataset  is changed
 * @return GRN_OK also if nothing was changed */
GRN_FALLIBLE grn_status grn_dataset_recognise_regulators(grn_dataset *dataset);

/* What can be done to a gene. */
typedef enum grn_perturbation {
    GRN_PERTURBATION_KNOCKOUT,
    GRN_PERTURBATION_KNOCKDOWN,
    GRN_PERTURBATION_OVEREXPRESSION
} grn_perturbation;

/* A wild type has no perturbation. Any other sample may have several, one for each gene. */
GRN_FALLIBLE grn_status grn_dataset_set_wildtype(grn_dataset *dataset, int64_t sample);
GRN_FALLIBLE grn_status grn_dataset_add_perturbation(grn_dataset *dataset, int64_t sample,
                                                     grn_perturbation kind, int64_t gene);

/* Names the stimulus that holds from this sample until the next of its series. */
GRN_FALLIBLE grn_status grn_dataset_set_stimulus(grn_dataset *dataset, int64_t sample,
                                                 const char *stimulus);

/* Makes a time series of samples that are in none yet. They may be in any order, and those at the
 * same time are replicates. */
GRN_FALLIBLE grn_status grn_dataset_add_series(grn_dataset *dataset, const int64_t *samples,
                                               const double *times, int64_t count);

/* Says that `sample` was taken `step` after `predecessor`. Several samples may follow one, so
 * series made this way can branch. */
GRN_FALLIBLE grn_status grn_dataset_set_predecessor(grn_dataset *dataset, int64_t sample,
                                                    int64_t predecessor, double step);

/* An annotation is a named column of text or of numbers, with a value for each sample or for each
 * gene. Any value may be missing. The readers take them from sample sheets and from the file. */
typedef enum grn_axis {
    GRN_AXIS_SAMPLES,
    GRN_AXIS_GENES
} grn_axis;

/* @param axis  whose annotations to count
 * @return how many there are */
GRN_API int64_t grn_dataset_annotation_count(const grn_dataset *dataset, grn_axis axis);

/* @param annotation  from 0 to below the axis's count
 * @return its name, which belongs to the dataset; or NULL if there is no such annotation */
GRN_API const char *grn_dataset_annotation_name(const grn_dataset *dataset, grn_axis axis,
                                                int64_t annotation);

/* @param name  spelled exactly
 * @return the index of the axis's annotation of that name, or -1 */
GRN_API int64_t grn_dataset_find_annotation(const grn_dataset *dataset, grn_axis axis,
                                            const char *name);

/* @param annotation  from 0 to below the axis's count
 * @return true if it holds numbers, and false if it holds text */
GRN_API bool grn_dataset_annotation_is_numeric(const grn_dataset *dataset, grn_axis axis,
                                               int64_t annotation);

/* One value of an annotation that holds text.
 * @param annotation  from 0 to below the axis's count
 * @param index       the sample or gene
 * @return text that belongs to the dataset; or NULL if it is missing, or the annotation numeric */
GRN_API const char *grn_dataset_annotation_text(const grn_dataset *dataset, grn_axis axis,
                                                int64_t annotation, int64_t index);

/* Copies the values of an annotation that holds numbers.
 * @param annotation  from 0 to below the axis's count
 * @param values      the caller's room for one for each sample or gene; a missing one is NaN
 * @return GRN_ERROR_ARGUMENT if the annotation holds text */
GRN_FALLIBLE grn_status grn_dataset_copy_annotation(const grn_dataset *dataset, grn_axis axis,
                                                    int64_t annotation, double *values);

/* Each adds an annotation, or replaces the one of that name. Views that were made earlier do not
 * change. An annotation only describes: one named "time" makes no series.
 * @param name    not empty; it is copied
 * @param values  one for each sample or gene, which are copied. NULL, "" and NaN are missing.
 * @return GRN_ERROR_ARGUMENT if a number is infinite */
GRN_FALLIBLE grn_status grn_dataset_set_text_annotation(grn_dataset *dataset, grn_axis axis,
                                                        const char *name,
                                                        const char *const *values);
GRN_FALLIBLE grn_status grn_dataset_set_numeric_annotation(grn_dataset *dataset, grn_axis axis,
                                                           const char *name, const double *values);

/* An embedding gives each sample a place in a plane, such as its UMAP coordinates, for drawing. The
 * readers take one from the file or its sample sheet. No digest or result depends on it.
 * @return its name, such as "X_umap", which belongs to the dataset; or NULL if it has none */
GRN_API const char *grn_dataset_embedding_name(const grn_dataset *dataset);

/* @param points  the caller's room for x and then y of each sample; both are NaN if it has no place
 * @return GRN_ERROR_DATA if the dataset has no embedding */
GRN_FALLIBLE grn_status grn_dataset_copy_embedding(const grn_dataset *dataset, double *points);

/* Replaces the embedding. Views that were made earlier do not change.
 * @param name    not empty; it is copied
 * @param points  x and then y of each sample, which are copied; NaN leaves a sample without a place
 * @return GRN_ERROR_ARGUMENT if a number is past 1e30 in size */
GRN_FALLIBLE grn_status grn_dataset_set_embedding(grn_dataset *dataset, const char *name,
                                                  const double *points);

/* Each of the rest makes a new dataset, which keeps the regulators, targets, annotations, embedding
 * and what was done to each sample. Sparse data stay sparse wherever zeros stay zeros. */

/* The name of each preparation in turn, then NULL; and a line on what it does. */
GRN_API const char *grn_preparation_list(int64_t index);
GRN_API const char *grn_preparation_summary(int64_t index);

/* Transforms the values by the preparation with that name. */
GRN_FALLIBLE grn_status grn_dataset_prepare(const grn_dataset *dataset, const char *name,
                                            grn_dataset **prepared);

/* All that follow make views. A view is a dataset like any other, but copies no values: it keeps
 * those of the original in memory until it is freed, and the two may be freed in any order. */

/* Only these genes, and any that are not measured. A sample that perturbs any other gene becomes a
 * plain one. Names that are not genes of the dataset are logged; if none is, the call fails. */
GRN_FALLIBLE grn_status grn_dataset_keep_genes(const grn_dataset *dataset, const char *const *names,
                                               int64_t count, grn_dataset **smaller);

/* Deals the samples out at random, by the context's seed, with about `share` of them in `first`.
 * A series stays whole, and neither part is empty. */
GRN_FALLIBLE grn_status grn_dataset_split(const grn_dataset *dataset, double share,
                                          grn_dataset **first, grn_dataset **second);

/* Only these samples, in the dataset's order. Series close up over those that are left out, and
 * any method gives the same result as on a file of just these samples.
 * @param samples  indexes, in any order; a repeated one counts once
 * @param count    how many, at least 1
 * @param view     receives a dataset, which the caller frees
 * @return GRN_ERROR_DATA if the dataset is adjusted, and its covariates fit these samples exactly
 */
GRN_FALLIBLE grn_status grn_dataset_keep_samples(const grn_dataset *dataset, const int64_t *samples,
                                                 int64_t count, grn_dataset **view);

/* The same for the samples that have one of these values.
 * @param column  an annotation of the samples; if none has the name "sample", that is their names
 * @param values  matched as text, or by number if the annotation is numeric
 * @param count   how many, at least 1
 * @param view    receives a dataset, which the caller frees
 * @return GRN_ERROR_DATA for an unknown column or value, or if no sample is left */
GRN_FALLIBLE grn_status grn_dataset_where(const grn_dataset *dataset, const char *column,
                                          const char *const *values, int64_t count,
                                          grn_dataset **view);

/* Each gene's least-squares residuals on an intercept and these covariates, which may be collinear.
 * A gene that they wholly explain becomes constant. Sparse data stay sparse in memory. Selecting
 * samples of the view fits the covariates again on those, and adjusting it again fits the earlier
 * covariates and the new ones together.
 * @param columns     annotations of the samples. Text is a factor and numbers are fitted as they
 *                    are, except that whole numbers under a name such as "batch" or "donor" are a
 *                    factor. "NAME:factor" and "NAME:numeric" say which. The choices are logged.
 * @param count       how many, at least 1
 * @param keep_means  whether to add each gene's mean back, as a model of levels needs
 * @param view        receives a dataset, which the caller frees
 * @return GRN_ERROR_DATA for an unknown column, a missing value, or no degrees of freedom left */
GRN_FALLIBLE grn_status grn_dataset_adjust(const grn_dataset *dataset, const char *const *columns,
                                           int64_t count, bool keep_means, grn_dataset **view);

/* Takes perturbations from an annotation that holds genes, or the names of guides, such as STAT2g1.
 * A label may name several. Controls become wild types, and samples with no label stay as they are.
 * Genes that are not measured are added. Calls for several columns or kinds add up.
 * @param column         an annotation of the samples
 * @param kind           what was done to the genes that it names
 * @param controls       the labels of controls. With none, the usual spellings are recognised.
 * @param control_count  how many; if it is 0, `controls` may be NULL
 * @param guide_column   an annotation that names the guides; or NULL, to use one that evidently
 * does
 * @param view           receives a dataset, which the caller frees
 * @return GRN_ERROR_DATA for an unknown column or control, a label that could be a gene or a
 * control, a gene that would match in another letter case or without a version, or one that a
 * sample perturbs in two ways */
GRN_FALLIBLE grn_status grn_dataset_with_perturbations(const grn_dataset *dataset,
                                                       const char *column, grn_perturbation kind,
                                                       const char *const *controls,
                                                       int64_t control_count,
                                                       const char *guide_column,
                                                       grn_dataset **view);

/* The same for an annotation that evidently describes a screen: it has non-targeting controls, and
 * otherwise genes or guides, and those genes clearly fall in their own samples (knock-downs) or
 * clearly rise (over-expressions). If the direction is not clear, it logs a warning and finds
 * nothing.
 * @param controls, control_count, guide_column  as for grn_dataset_with_perturbations()
 * @param view  receives a dataset, which the caller frees; or NULL if nothing is found, or the
 * dataset has perturbations already
 * @return GRN_ERROR_DATA if a screen is found and `guide_column` is unknown */
GRN_FALLIBLE grn_status grn_dataset_find_perturbations(const grn_dataset *dataset,
                                                       const char *const *controls,
                                                       int64_t control_count,
                                                       const char *guide_column,
                                                       grn_dataset **view);

/* Finds the annotations of the samples that evidently give their cell types and their conditions,
 * by their names and by values such as "control". grn analyse compares these.
 * @param types, conditions  each receives a name that belongs to the dataset, or NULL
 * @return GRN_OK also if there are none */
GRN_FALLIBLE grn_status grn_dataset_evident_groups(const grn_dataset *dataset, const char **types,
                                                   const char **conditions);

/* The groups of samples that have the same value of an annotation. */
typedef struct grn_grouping grn_grouping;

/* Finds the groups, in the order of their values; digits within text compare as numbers. Samples
 * that have no value are in no group, and are logged.
 * @param dataset   is held until the grouping is freed
 * @param column    as for grn_dataset_where()
 * @param grouping  receives a handle, which the caller frees
 * @return GRN_ERROR_DATA for an unknown column, one with no values, or if the dataset is adjusted
 *         for a covariate that determines the groups */
GRN_FALLIBLE grn_status grn_grouping_new(const grn_dataset *dataset, const char *column,
                                         grn_grouping **grouping);

/* @param grouping  may be NULL. Its views outlive it. */
GRN_API void grn_grouping_free(grn_grouping *grouping);

/* @return how many groups there are */
GRN_API int64_t grn_grouping_count(const grn_grouping *grouping);

/* @param group  from 0 to below the count
 * @return its value as text, which belongs to the grouping; or NULL if there is no such group */
GRN_API const char *grn_grouping_name(const grn_grouping *grouping, int64_t group);

/* @param group  from 0 to below the count
 * @return how many samples it has, or 0 if there is no such group */
GRN_API int64_t grn_grouping_size(const grn_grouping *grouping, int64_t group);

/* @param groups  the caller's room for each sample's group, which is -1 if it is in none
 * @return GRN_OK, unless memory runs out */
GRN_FALLIBLE grn_status grn_grouping_copy_groups(const grn_grouping *grouping, int64_t *groups);

/* What grn_dataset_where() gives for one group's value.
 * @param group  from 0 to below the count
 * @param view   receives a dataset, which the caller frees
 * @return GRN_ERROR_DATA if the dataset is adjusted, and its covariates fit the group exactly */
GRN_FALLIBLE grn_status grn_grouping_view(const grn_grouping *grouping, int64_t group,
                                          grn_dataset **view);

GRN_END_DECLS
#endif
