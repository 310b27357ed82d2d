/* Mutual information by the B-spline estimator (Daub et al. 2004), in nats, between every one of
 * a set of regulators and tiles of other variables. */
#ifndef GRN_STATS_SPLINE_MI_H
#define GRN_STATS_SPLINE_MI_H

#include "core/pool.h"

/* Filled once, then shared by all threads. */
typedef struct grn_spline_regulators grn_spline_regulators;

/* One thread's columns, GRN_SPLINE_COLUMNS at a time. */
typedef struct grn_spline_tile grn_spline_tile;

/* The order is 1 to 3, and at most the number of bins. The rows' weights sum to 1. */
GRN_MUST_CHECK grn_status grn_spline_regulators_new(grn_pool *pool, int64_t bins, int64_t order,
                                                    int64_t count, const double *weights,
                                                    int64_t rows,
                                                    grn_spline_regulators **regulators);
void grn_spline_regulators_set(grn_spline_regulators *regulators, int64_t regulator,
                               const double *values);

GRN_MUST_CHECK grn_status grn_spline_tile_new(grn_pool *pool,
                                              const grn_spline_regulators *regulators,
                                              grn_spline_tile **tile);
void grn_spline_tile_set(grn_spline_tile *tile, int64_t column, const double *values);

/* Fills information[column * stride + regulator] for the first `columns` and `regulators`.
 * A variable that does not vary gives exactly 0. */
GRN_MUST_CHECK grn_status grn_spline_tile_run(grn_context *ctx, grn_spline_tile *tile,
                                              int64_t columns, int64_t regulators,
                                              float *information, int64_t stride);

#endif
