/* The activity of each regulon in each sample, and the estimators that find it. */
#ifndef GRN_ACTIVITY_H
#define GRN_ACTIVITY_H

#include <grn/dataset.h>

GRN_BEGIN_DECLS

/* @param index  from 0
 * @return the name of each method in turn, the default first, then NULL; it is never freed */
GRN_API const char *grn_estimator_list(int64_t index);

/* Makes an estimator with its method's default options.
 * @param method     "ulm", "mlm", "aucell" or "viper"
 * @param estimator  receives a handle, which the caller frees with grn_estimator_free()
 * @return GRN_ERROR_OPTION for an unknown method */
GRN_FALLIBLE grn_status grn_estimator_new(grn_context *context, const char *method,
                                          grn_estimator **estimator);

/* @param estimator  may be NULL */
GRN_API void grn_estimator_free(grn_estimator *estimator);

/* @return the method's name, a line on what it does, and its options, which all belong to it */
GRN_API const char *grn_estimator_method(const grn_estimator *estimator);
GRN_API const char *grn_estimator_summary(const grn_estimator *estimator);
GRN_API grn_options *grn_estimator_options(grn_estimator *estimator);

/* @return whether the method has a test for each sample, as all but aucell do */
GRN_API bool grn_estimator_has_p_values(const grn_estimator *estimator);

/* Makes aucell break ties within a sample by one order of the genes, as pySCENIC does with a random
 * one. Without an order, a score is the mean over all orders.
 * @param genes  the first wins a tie; a run fails unless they include all of its dataset's genes
 * @param count  how many there are, or 0 for no order
 * @return GRN_ERROR_OPTION for another method; GRN_ERROR_DATA if a gene is repeated */
GRN_FALLIBLE grn_status grn_estimator_set_tie_order(grn_estimator *estimator,
                                                    const char *const *genes, int64_t count);

/* Counts are first scaled and logged, as the method "auto" does. Regulons with too few measured
 * genes are logged and left out.
 * @param regulons, dataset  are held by the result
 * @param activity           receives a handle, which the caller frees with grn_activity_free()
 * @return GRN_ERROR_DATA if the two name their genes differently, or if no regulon is left */
GRN_FALLIBLE grn_status grn_estimator_run(const grn_estimator *estimator,
                                          const grn_regulons *regulons, const grn_dataset *dataset,
                                          grn_activity **activity);

/* @param activity  may be NULL */
GRN_API void grn_activity_free(grn_activity *activity);

/* @return the method that gave it; and its samples, with their annotations. Both belong to it. */
GRN_API const char *grn_activity_method(const grn_activity *activity);
GRN_API const grn_dataset *grn_activity_dataset(const grn_activity *activity);

/* @return whether its samples look like single cells */
GRN_API bool grn_activity_is_of_cells(const grn_activity *activity);

/* The regulons that were scored are the activity's columns.
 * @return how many there are */
GRN_API int64_t grn_activity_column_count(const grn_activity *activity);

/* @param column  from 0 to below the count
 * @return its regulon's name, and its index among the regulons that were given; NULL or -1 if there
 *         is no such column */
GRN_API const char *grn_activity_column_name(const grn_activity *activity, int64_t column);
GRN_API int64_t grn_activity_regulon(const grn_activity *activity, int64_t column);

/* @param column  from 0 to below the count
 * @return its activity in each sample, which belongs to the handle; NULL if there is no such
 * column. A sample that could not be scored has NaN. */
GRN_API const double *grn_activity_values(const grn_activity *activity, int64_t column);

/* Finds the activity above which each regulon is on: the trough between its two modes if a dip test
 * finds more than one, and otherwise two standard deviations above its mean.
 * @param thresholds  the caller's room for one for each column
 * @return GRN_OK, unless memory runs out or the call is cancelled */
GRN_FALLIBLE grn_status grn_activity_thresholds(const grn_activity *activity, double *thresholds);

/* What else can be said of a regulon in one sample. The tests take genes to be independent, so they
 * are no evidence of a difference between samples. */
typedef enum grn_call_measure {
    GRN_CALL_ON,      /* 1 if its activity is above its threshold, and otherwise 0 */
    GRN_CALL_P_VALUE, /* two-sided */
    GRN_CALL_FDR      /* that, adjusted by Benjamini and Hochberg among the sample's regulons */
} grn_call_measure;

/* @param values  the caller's room for columns x samples, filled at [column * samples + sample],
 *                with NaN where there is no activity
 * @return GRN_ERROR_OPTION if the method has no p-values, and the measure needs them */
GRN_FALLIBLE grn_status grn_activity_by_sample(const grn_activity *activity,
                                               grn_call_measure measure, double *values);

/* What can be said of a regulon in a group of samples. */
typedef enum grn_group_measure {
    GRN_GROUP_MEAN,        /* of its activity */
    GRN_GROUP_SCALED_MEAN, /* the same, as a z-score over all samples; regulons are ranked by it */
    GRN_GROUP_SPECIFICITY, /* the score of Suo et al. 2018, with negative activity taken as 0 */
    GRN_GROUP_SHARE_ON     /* of the group's samples */
} grn_group_measure;

/* @param grouping  of the activity's dataset
 * @param values    the caller's room for groups x columns, filled at [group * columns + column],
 *                  with NaN for a group in which no sample was scored
 * @return GRN_ERROR_ARGUMENT if the grouping is of another dataset */
GRN_FALLIBLE grn_status grn_activity_by_group(const grn_activity *activity,
                                              const grn_grouping *grouping,
                                              grn_group_measure measure, double *values);

/* Writes a table with a header of regulons after the corner "sample", and a row for each sample.
 * @return GRN_ERROR_FILE if it could not be written */
GRN_FALLIBLE grn_status grn_activity_write(const grn_activity *activity, const char *path);

/* Writes what grn_activity_by_sample() gives, as a table of that same form.
 * @return its errors, or GRN_ERROR_FILE */
GRN_FALLIBLE grn_status grn_activity_write_by_sample(const grn_activity *activity,
                                                     grn_call_measure measure, const char *path);

/* Writes a row for each group and regulon, with each group's highest scaled mean first. The columns
 * are group, regulator, mean, scaled_mean, specificity and share_on.
 * @param grouping  of the activity's dataset
 * @return the errors of grn_activity_by_group(), or GRN_ERROR_FILE */
GRN_FALLIBLE grn_status grn_activity_write_by_group(const grn_activity *activity,
                                                    const grn_grouping *grouping, const char *path);

/* Writes a row for each regulon. The columns are regulator; members, and how many of them were
 * scored; modes, which is 1 or 2; threshold; and share_on.
 * @return GRN_ERROR_FILE if it could not be written */
GRN_FALLIBLE grn_status grn_activity_write_thresholds(const grn_activity *activity,
                                                      const char *path);

GRN_END_DECLS
#endif
