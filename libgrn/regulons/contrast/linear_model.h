/* The difference between two sides by generalised least squares, with a sandwich estimate of its
 * variance that is clustered by unit. The assumed variances only give the weights and the degrees
 * of freedom, so a test holds its level even where they are wrong. */
#ifndef GRN_REGULONS_CONTRAST_LINEAR_MODEL_H
#define GRN_REGULONS_CONTRAST_LINEAR_MODEL_H

#include "regulons/contrast/comparison.h"
#include "stats/basis.h"

/* An observation is assumed to have the variance shared + own[side] + sampling / size. The first
 * term is also the covariance of a unit's two sides. */
typedef struct grn_components {
    double shared, own[GRN_SIDES], sampling;
} grn_components;

typedef struct grn_linear_model {
    grn_context *ctx;
    const grn_comparison *comparison;
    grn_components components;
    int64_t covariates;

    /* From grn_linear_model_plan(). */
    grn_verdict verdict;
    double freedom;
    int32_t units[GRN_SIDES];
    double sampling[GRN_SIDES]; /* the effect's variance, if each sample of that side had 1 */

    /* By observation: whitening takes `carry` times the one before from it, and scales the rest. */
    double *carry, *scale;
    double *weights; /* of the whitened observations in the effect */
    double *scores;  /* those, enlarged for what the fit takes from the residuals */
    double *room, *gram;
    grn_basis basis;
} grn_linear_model;

/* The model has the first so many of the study's covariates. */
GRN_MUST_CHECK grn_status grn_linear_model_init(grn_pool *pool, const grn_comparison *comparison,
                                                grn_components components, int64_t covariates,
                                                grn_linear_model *model);

/* Prepares for the observations whose `values` are not NaN, or for all if that is NULL. If the
 * covariates are confounded with the sides, the effect is the one without them. */
GRN_MUST_CHECK grn_status grn_linear_model_plan(grn_linear_model *model, const double *values);

/* The variance is NaN unless the verdict is GRN_TESTED. The effect is too if a side is empty. */
double grn_linear_model_fit(const grn_linear_model *model, const double *values, double *variance);

#endif
