/* The lasso with its size chosen by cross-validation, then refitted by least squares. */
#ifndef GRN_METHODS_INFERELATOR_LASSO_CV_H
#define GRN_METHODS_INFERELATOR_LASSO_CV_H

#include "core/pool.h"

/* One thread's workspace for many fits on the same rows. */
typedef struct grn_lasso_cv grn_lasso_cv;

typedef struct grn_lasso_fit {
    const double *coefficients; /* valid until the next fit; NULL if this one was cancelled */
    double fraction;            /* the chosen |b|_1, as a share of that at the path's end */
    double power;               /* 1 - the error there / the error with no variables, at least 0 */
} grn_lasso_fit;

/* Fold f is the rows from f x rows / folds up to the next fold's first, so shuffle them first.
 * Needs 2 <= folds <= rows, and positive weights that sum to 1. */
GRN_MUST_CHECK grn_status grn_lasso_cv_new(grn_pool *pool, int64_t max_variables,
                                           const double *weights, int64_t rows, int64_t folds,
                                           grn_lasso_cv **lasso);

/* The columns and the response must be standardised under the weights. Takes the smallest
 * fraction whose error is within one standard error of the least. */
grn_lasso_fit grn_lasso_cv_fit(grn_lasso_cv *lasso, const double *const *columns, int64_t variables,
                               const double *response);

#endif
