/* Least-squares residuals on an intercept and some of the samples' annotations. */
#ifndef GRN_DATA_COVARIATES_H
#define GRN_DATA_COVARIATES_H

#include "data/annotations.h"

/* The factor with the most levels is removed by subtracting its group means, which takes no memory
 * for each level. By the Frisch-Waugh-Lovell theorem, what is left to remove is the span of the
 * other covariates less their own group means. Once fitted, this is shared and never changes. */
typedef struct grn_covariates {
    grn_object object;
    grn_annotations columns; /* those of text are factors */
    bool keep_means;
    int64_t samples;

    int64_t group_count; /* 1 if there is no factor */
    int64_t *starts;     /* of each group in `members` */
    int32_t *members, *group_of;
    double **basis; /* orthonormal */
    int64_t basis_count;
} grn_covariates;

/* The column as it is to be fitted: as text for a factor, and otherwise as numbers. Unless the type
 * is stated, whole numbers under a name such as "batch" are a factor. */
GRN_MUST_CHECK grn_status grn_covariate_of(grn_pool *pool, const grn_annotation *column,
                                           grn_stated_type stated,
                                           const grn_annotation **covariate);

/* Fails if a column has missing values, or if no degrees of freedom are left. */
GRN_MUST_CHECK grn_status grn_covariates_fit(grn_pool *pool, const grn_annotations *columns,
                                             const grn_names *samples, bool keep_means,
                                             const grn_covariates **covariates);

/* Replaces a variable by its residuals, plus its mean if means are kept. False if the covariates
 * explain all of it, and then it is exactly constant. */
bool grn_covariates_remove(const grn_covariates *covariates, double *values);

/* The same in two steps, for whoever wants a few samples of many variables at a time. The first
 * overwrites a whole variable, and keeps its fit as so many terms. With those, the second does
 * exactly what grn_covariates_remove() would to the values of `count` samples from `first`. */
int64_t grn_covariates_term_count(const grn_covariates *covariates);
void grn_covariates_find_terms(const grn_covariates *covariates, double *values, double *terms);
void grn_covariates_remove_terms(const grn_covariates *covariates, const double *terms,
                                 int64_t first, int64_t count, double *values);
bool grn_terms_leave_zeros(const double *terms);

/* Such as "batch as a factor of 5 levels, age as a number". */
GRN_MUST_CHECK grn_status grn_covariates_describe(grn_context *ctx, const grn_annotations *columns,
                                                  grn_choices *description);

double grn_covariates_bytes(const grn_covariates *covariates);

#endif
