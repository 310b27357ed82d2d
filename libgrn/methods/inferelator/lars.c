/* The active variables are kept swept into the matrix. Then the row of c holds their least-squares
 * fit and the others' residual correlations, and the row of signs holds how both change with the
 * penalty. Entering and leaving are each one rank-one update, with no triangular solve. */
#include "methods/inferelator/lars.h"

#include <math.h>

/* A variable with less of its variance unexplained than this depends on the active ones. */
static const double DEPENDENT = 1e-12;
/* Correlations below this share of the largest are rounding error. */
static const double NEGLIGIBLE = 1e-11;

int64_t grn_lars_stride(const grn_kernels *kernels, int64_t variables)
{
    return grn_blocks(variables, kernels->lasso_width) * kernels->lasso_width;
}

int64_t grn_lars_max_knots(int64_t variables)
{
    return 8 * variables + 32;
}

grn_status grn_lars_init(grn_pool *pool, int64_t max_variables, grn_lars *lars)
{
    lars->kernels = pool->ctx->settings.kernels;
    const int64_t stride = grn_lars_stride(lars->kernels, max_variables);
    const int64_t knots = grn_lars_max_knots(max_variables);
    GRN_NEW(pool, lars->matrix.values, (stride + 2) * stride);
    GRN_NEW(pool, lars->coefficients, knots * stride);
    GRN_NEW(pool, lars->penalties, knots);
    GRN_NEW(pool, lars->norms, knots);
    GRN_NEW(pool, lars->signs, stride);
    GRN_NEW(pool, lars->events, stride);
    GRN_NEW(pool, lars->scratch, stride + 2);
    return GRN_OK;
}

void grn_lars_resize(grn_lars *lars, int64_t variables)
{
    lars->matrix.stride = grn_lars_stride(lars->kernels, variables);
    lars->matrix.rows = lars->matrix.stride + 2;
}

static double *fit_row(const grn_lars *lars)
{
    return lars->matrix.values + lars->matrix.stride * lars->matrix.stride;
}

static double *slope_row(const grn_lars *lars)
{
    return fit_row(lars) + lars->matrix.stride;
}

/* The variable whose event comes first, or -1 if the path runs to its end. */
static int64_t next_variable(const grn_lars *lars, int64_t variables, bool full)
{
    for (;;) {
        int64_t first = -1;
        double highest = 0;
        for (int64_t j = 0; j < variables; j++) {
            first = lars->events[j] > highest ? j : first;
            highest = GRN_MAX(lars->events[j], highest);
        }
        if (first < 0 || lars->signs[first] != 0 ||
            (!full && lars->matrix.values[first * (lars->matrix.stride + 1)] > DEPENDENT))
            return first;
        lars->events[first] = 0;
    }
}

static void add_knot(grn_lars *lars, double penalty, int64_t leaving)
{
    const int64_t stride = lars->matrix.stride;
    const double *fit = fit_row(lars), *slope = slope_row(lars), *signs = lars->signs;
    double *coefficients = lars->coefficients + lars->knots * stride, norm = 0;
#pragma omp simd reduction(+ : norm)
    for (int64_t j = 0; j < stride; j++) {
        const double size = (fit[j] - penalty * slope[j]) * signs[j];
        const double kept = size > 0 ? size : 0;
        coefficients[j] = kept * signs[j];
        norm += kept;
    }
    if (leaving >= 0)
        coefficients[leaving] = 0;
    lars->penalties[lars->knots] = penalty;
    lars->norms[lars->knots++] = norm;
}

/* Moves a variable into or out of the model, and returns the change in their number. */
static int toggle(grn_lars *lars, int64_t variable)
{
    double *sign = &lars->signs[variable], *slope = &slope_row(lars)[variable];
    if (*sign == 0) {
        *sign = copysign(1, fit_row(lars)[variable]);
        *slope += *sign;
        lars->kernels->sweep(lars->matrix, variable, 1, lars->scratch);
        return 1;
    }
    lars->kernels->sweep(lars->matrix, variable, -1, lars->scratch);
    *slope -= *sign;
    *sign = 0;
    return -1;
}

void grn_lars_trace(grn_lars *lars, int64_t variables, int64_t max_rank)
{
    const double *fit = fit_row(lars);
    double penalty = 0;
    for (int64_t j = 0; j < variables; j++)
        penalty = GRN_MAX(penalty, fabs(fit[j]));
    const double tolerance = NEGLIGIBLE * penalty;
    GRN_ZERO(lars->signs, lars->matrix.stride);
    lars->knots = 0;

    for (int64_t active = 0, step = 0; step < grn_lars_max_knots(variables); step++) {
        lars->kernels->lasso_events(fit, slope_row(lars), lars->signs, lars->matrix.stride, penalty,
                                    tolerance, lars->events);
        const int64_t variable = next_variable(lars, variables, active >= max_rank);
        if (variable < 0) {
            add_knot(lars, 0, -1);
            return;
        }
        /* Between several events at one penalty, the model need not be on the path. */
        if (step == 0 || lars->events[variable] < penalty)
            add_knot(lars, lars->events[variable], variable);
        penalty = lars->events[variable];
        active += toggle(lars, variable);
    }
}
