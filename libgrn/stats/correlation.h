/* Correlations of centred variables, from a matrix product in single precision. */
#ifndef GRN_STATS_CORRELATION_H
#define GRN_STATS_CORRELATION_H

#include "core/pool.h"

typedef struct grn_correlator {
    const float *profiles; /* [regulator][row] */
    int64_t rows;
    float *scales;    /* 1 / each one's length */
    bool information; /* give -ln(1 - min(r^2, 0.999999)) / 2 instead, with the sign of r */
} grn_correlator;

GRN_MUST_CHECK grn_status grn_correlator_init(grn_pool *pool, const float *profiles, int64_t count,
                                              int64_t rows, bool information,
                                              grn_correlator *correlator);

/* Fills values[column x stride + regulator] for the first `regulators`, from profiles that are
 * [column][row]. Rows of `values` are whole cache lines, and start as zeros. */
GRN_MUST_CHECK grn_status grn_correlate(grn_context *ctx, const grn_correlator *correlator,
                                        const float *profiles, int64_t columns, int64_t regulators,
                                        float *values, int64_t stride);

#endif
