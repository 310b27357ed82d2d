/* What many tests of one design can lend each other: variances, and a false discovery rate. */
#ifndef GRN_STATS_MODERATION_H
#define GRN_STATS_MODERATION_H

#include "core/pool.h"

typedef struct grn_variance {
    double value, freedom; /* the value is NaN if there is no estimate */
    double predictor;      /* a variance that it is expected to rise with, or 0 for none */
} grn_variance;

/* Shrinks each variance toward those of the others, and adds the degrees of freedom that this gains
 * (Smyth 2004). One that is too large to be like the others gains fewer. */
GRN_MUST_CHECK grn_status grn_moderate_variances(grn_context *ctx, grn_variance *variances,
                                                 int64_t count);

/* Replaces p-values by Benjamini and Hochberg's rates. NaN stays, and does not count as a test. */
GRN_MUST_CHECK grn_status grn_adjust_p_values(grn_context *ctx, double *values, int64_t count);

#endif
