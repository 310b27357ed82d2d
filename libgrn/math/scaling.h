/* Ways to put one variable on another scale, in place. One that does not vary becomes all 0. */
#ifndef GRN_MATH_SCALING_H
#define GRN_MATH_SCALING_H

#include "core/context.h"

typedef grn_status (*grn_scaling_fn)(grn_context *ctx, double *values, int64_t count);

/* Its range becomes -1 to 1. */
GRN_MUST_CHECK grn_status grn_scale_range(grn_context *ctx, double *values, int64_t count);

/* Mid-ranks less their mean, scaled so that the furthest is 1 or -1. Ties leave the mean at 0. */
GRN_MUST_CHECK grn_status grn_scale_ranks(grn_context *ctx, double *values, int64_t count);

#endif
