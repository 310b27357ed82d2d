#include "stats/gsl.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <gsl/gsl_sf_psi.h>
#include <math.h>

#include "core/poll.h"
#include "core/pool.h"

static const double FIRST_STEP = 0.01, TOLERANCE = 1e-10, DIVERGED = 1e100;
/* With more, GSL turns to an approximation that can end in its error handler. */
static const double MOST_FREEDOM = 1e5;
enum {
    MAX_STEPS = 10000000
};

double grn_random_normal(grn_random *random, double mean, double deviation)
{
    return mean + deviation * gsl_cdf_ugaussian_Pinv(grn_random_uniform(random));
}

double grn_random_normal_within(grn_random *random, double mean, double deviation, double low,
                                double high)
{
    const double first = gsl_cdf_ugaussian_P((low - mean) / deviation),
                 last = gsl_cdf_ugaussian_P((high - mean) / deviation);
    const double value =
        mean +
        deviation * gsl_cdf_ugaussian_Pinv(first + (last - first) * grn_random_uniform(random));
    return fmin(fmax(value, low), high);
}

double grn_normal_quantile(double share)
{
    return gsl_cdf_ugaussian_Pinv(share);
}

double grn_digamma(double x)
{
    return gsl_sf_psi(x);
}

double grn_trigamma(double x)
{
    return gsl_sf_psi_1(x);
}

double grn_f_tail(double ratio, double freedom_above, double freedom_below)
{
    const double above = fmin(freedom_above, MOST_FREEDOM),
                 below = fmin(freedom_below, MOST_FREEDOM);
    return gsl_cdf_beta_P(below / (below + above * ratio), below / 2, above / 2);
}

void grn_eigen_symmetric(double *matrix, int64_t size, double *values, double *vectors)
{
    const size_t n = (size_t)size;
    double scratch[4][GRN_MAX_EIGEN]; /* GSL's own allocation could end in its error handler */
    gsl_eigen_symmv_workspace work = {
        .size = n, .d = scratch[0], .sd = scratch[1], .gc = scratch[2], .gs = scratch[3]};
    gsl_matrix_view given = gsl_matrix_view_array_with_tda(matrix, n, n, GRN_MAX_EIGEN),
                    columns = gsl_matrix_view_array_with_tda(vectors, n, n, GRN_MAX_EIGEN);
    gsl_vector_view found = gsl_vector_view_array(values, n);
    gsl_eigen_symmv(&given.matrix, &found.vector, &columns.matrix, &work);
}

typedef struct {
    grn_derivative_fn derivative;
    const void *system;
} problem;

static int call_derivative(double time, const double *state, double *derivative, void *argument)
{
    (void)time;
    const problem *given = argument;
    given->derivative(given->system, state, derivative);
    return GSL_SUCCESS;
}

static void free_driver(void *driver)
{
    gsl_odeiv2_driver_free(driver);
}

static double largest_size(const double *state, int64_t dimension)
{
    double largest = 0;
    for (int64_t i = 0; i < dimension; i++)
        largest = isnan(state[i]) ? HUGE_VAL : fmax(largest, fabs(state[i]));
    return largest;
}

grn_status grn_integrate(grn_context *ctx, grn_derivative_fn derivative, const void *system,
                         const double *initial, int64_t dimension, const double *times,
                         int64_t time_count, double *states)
{
    GRN_REQUIRE_IN(ctx, dimension > 0 && largest_size(initial, dimension) < DIVERGED);
    problem given = {derivative, system};
    const gsl_odeiv2_system equations = {
        .function = call_derivative, .dimension = (size_t)dimension, .params = &given};
    GRN_SCRATCH(pool, ctx);
    const double scale = largest_size(initial, dimension);
    gsl_odeiv2_driver *driver =
        gsl_odeiv2_driver_alloc_y_new(&equations, gsl_odeiv2_step_rkck, FIRST_STEP,
                                      TOLERANCE * (scale > 0 ? scale : 1), TOLERANCE);
    if (!driver)
        return GRN_FAIL(ctx, GRN_ERROR_MEMORY, "out of memory for the ODE solver");
    GRN_TRY(grn_pool_defer(&pool, free_driver, driver));

    double time = 0, step = FIRST_STEP;
    for (int64_t i = 0, steps = 0; i < time_count; i++) {
        GRN_REQUIRE_IN(ctx, isfinite(times[i]) && times[i] >= time);
        double *state = states + i * dimension;
        GRN_COPY(state, i ? state - dimension : initial, dimension);
        while (time < times[i]) {
            GRN_TRY(grn_poll(ctx));
            if (++steps > MAX_STEPS)
                return GRN_FAIL(ctx, GRN_ERROR_LIMIT,
                                "the time course takes more than %d steps; ask for earlier times",
                                MAX_STEPS);
            if (gsl_odeiv2_evolve_apply(driver->e, driver->c, driver->s, &equations, &time,
                                        times[i], &step, state) != GSL_SUCCESS ||
                largest_size(state, dimension) >= DIVERGED)
                return GRN_FAIL(ctx, GRN_ERROR_DATA,
                                "the fitted dynamics grow without bound; ask for earlier times");
        }
    }
    return GRN_OK;
}
