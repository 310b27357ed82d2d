/* Counts with a known network, and samples of uneven depth. */
#ifndef TESTS_SUPPORT_COUNTS_H
#define TESTS_SUPPORT_COUNTS_H

#include "support/support.h"

static inline double draw_poisson(double mean)
{
    if (mean > 500)
        return round(mean + sqrt(mean) * *normals(1));
    int count = 0;
    double left = mean + log(grn_random_uniform(&seeded));
    for (; left > 0; count++)
        left += log(grn_random_uniform(&seeded));
    return count;
}

/* Gene g follows gene g % hubs with this slope on the log scale, upward if g / hubs is odd. */
static inline double *draw_counts(int64_t genes, int64_t samples, int64_t hubs, double slope,
                                  double log_mean)
{
    double *x = normals(genes * samples), *depths = normals(samples), *means = normals(genes);
    for (int64_t g = genes - 1; g >= 0; g--) {
        for (int64_t s = 0; s < samples; s++) {
            const double hub = 0.7 * x[g % hubs * samples + s],
                         level = g < hubs ? hub + 1
                                          : 0.3 * x[g * samples + s] +
                                                (g / hubs % 2 ? slope : -slope) * hub;
            x[g * samples + s] =
                draw_poisson(exp(log_mean + 0.5 * means[g] + 0.45 * depths[s] + level));
        }
    }
    return x;
}

/* log(1 + x) to this base, after scaling each sample to `total` unless that is 0. */
static inline double *logged_counts(const double *x, int64_t genes, int64_t samples, double total,
                                    double base)
{
    double *logs = zeroed(genes * samples, sizeof *logs), *totals = zeroed(samples, sizeof *totals);
    for (int64_t i = 0; i < genes * samples; i++)
        totals[i % samples] += x[i];
    for (int64_t i = 0; i < genes * samples; i++)
        logs[i] = log1p(x[i] * (total > 0 ? total / totals[i % samples] : 1)) / log(base);
    return logs;
}

#endif
