/* The only calls to GSL. Its error handler is process-wide and aborts by default, so the library
 * never sets it, and these functions check their arguments instead. */
#ifndef GRN_STATS_GSL_H
#define GRN_STATS_GSL_H

#include "core/context.h"
#include "core/random.h"

double grn_random_normal(grn_random *random, double mean, double deviation);

/* A normal draw, given that it lies from `low` to `high`. */
double grn_random_normal_within(grn_random *random, double mean, double deviation, double low,
                                double high);

/* The value below which this share of a standard normal variable lies; the share is in (0, 1). */
double grn_normal_quantile(double share);

/* The first two derivatives of ln Gamma, for x from 0.01 up. */
double grn_digamma(double x);
double grn_trigamma(double x);

/* The chance that a ratio of variances with these degrees of freedom, which are above 0, is larger.
 * The square of Student's t is such a ratio, with 1 above. */
double grn_f_tail(double ratio, double freedom_above, double freedom_below);

enum {
    GRN_MAX_EIGEN = 32
};

/* The eigenvalues of a small, finite, symmetric matrix, which is overwritten. Column j of `vectors`
 * belongs to values[j], and both matrices have rows of GRN_MAX_EIGEN. */
void grn_eigen_symmetric(double *matrix, int64_t size, double *values, double *vectors);

typedef void (*grn_derivative_fn)(const void *system, const double *state, double *derivative);

/* Fills states[time][dimension] from `initial` at time 0. Times increase from 0 or more, in units
 * in which the system changes appreciably. Fails if the state grows without bound. */
GRN_MUST_CHECK grn_status grn_integrate(grn_context *ctx, grn_derivative_fn derivative,
                                        const void *system, const double *initial,
                                        int64_t dimension, const double *times, int64_t time_count,
                                        double *states);

#endif
