#ifndef GRN_STATS_CHOLESKY_H
#define GRN_STATS_CHOLESKY_H

#include "core/context.h"

/* Overwrites `right`, which is [size][columns], with the solution of (matrix + ridge I) x = right.
 * The matrix is a Gram matrix, and is overwritten too. GSL's version could abort, and cannot be
 * cancelled. */
GRN_MUST_CHECK grn_status grn_solve_with_ridge(grn_context *ctx, double *matrix, int64_t size,
                                               double ridge, double *right, int64_t columns);

#endif
