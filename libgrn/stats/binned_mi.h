/* Mutual information of binned variables, in nats, between every one of a set of regulators and
 * tiles of other variables. A variable is its bin numbers, from 0. */
#ifndef GRN_STATS_BINNED_MI_H
#define GRN_STATS_BINNED_MI_H

#include "core/pool.h"

/* Made once, then shared by all threads. */
typedef struct grn_binned_regulators grn_binned_regulators;

/* One thread's room for GRN_BINNED_COLUMNS columns. */
typedef struct grn_binned_tile grn_binned_tile;

/* `labels` is [regulator][row]. With `corrected`, entropies get Miller and Madow's correction. */
GRN_MUST_CHECK grn_status grn_binned_regulators_new(grn_pool *pool, const float *labels,
                                                    int64_t count, int64_t rows, int64_t bins,
                                                    bool corrected,
                                                    grn_binned_regulators **regulators);

GRN_MUST_CHECK grn_status grn_binned_tile_new(grn_pool *pool,
                                              const grn_binned_regulators *regulators,
                                              grn_binned_tile **tile);

/* Fills information[column x stride + regulator] for the first `regulators`, from labels that are
 * [column][row]. The result does not depend on the order of the rows, or on which is the regulator.
 */
GRN_MUST_CHECK grn_status grn_binned_tile_run(grn_context *ctx, grn_binned_tile *tile,
                                              const float *labels, int64_t columns,
                                              int64_t regulators, float *information,
                                              int64_t stride);

#endif
