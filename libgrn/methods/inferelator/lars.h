/* The lasso path by least angle regression (Efron et al. 2004), from a Gram matrix.
 *
 * It minimises b'Gb / 2 - c'b + penalty |b|_1 for every penalty. The variables are expected to
 * have a variance near 1. One that depends on those already in the model stays out. */
#ifndef GRN_METHODS_INFERELATOR_LARS_H
#define GRN_METHODS_INFERELATOR_LARS_H

#include "core/pool.h"

typedef struct grn_lars {
    const grn_kernels *kernels;

    /* The caller fills `stride` rows with G, the next with c and the last with zeros. */
    grn_matrix matrix;

    /* The path is linear between knots. The first is at b = 0, and the last at a penalty of 0. */
    int64_t knots;
    double *coefficients; /* [knot][stride] */
    double *penalties;    /* [knot] */
    double *norms;        /* [knot], |b|_1 */

    double *signs, *events, *scratch;
} grn_lars;

/* The stride of a problem with this many variables. */
int64_t grn_lars_stride(const grn_kernels *kernels, int64_t variables);

/* The most knots that a path over this many variables is given. */
int64_t grn_lars_max_knots(int64_t variables);

GRN_MUST_CHECK grn_status grn_lars_init(grn_pool *pool, int64_t max_variables, grn_lars *lars);

/* Shapes `matrix` for a problem. */
void grn_lars_resize(grn_lars *lars, int64_t variables);

/* Traces the path, and overwrites `matrix`. G's rank is at most `max_rank`. */
void grn_lars_trace(grn_lars *lars, int64_t variables, int64_t max_rank);

#endif
