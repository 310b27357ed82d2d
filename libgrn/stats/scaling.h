/* Ways to put one variable on another scale, in place. One that does not vary becomes all 0. */
#ifndef GRN_STATS_SCALING_H
#define GRN_STATS_SCALING_H

#include "core/context.h"

typedef enum {
    GRN_SCALE_UNIT_RANKS,    /* mid-ranks less their mean, scaled so that the furthest is 1 or -1 */
    GRN_SCALE_RANGE,         /* its range becomes -1 to 1 */
    GRN_SCALE_CENTRED_RANKS, /* twice the mid-ranks less their mean, which are whole numbers */
    GRN_SCALE_Z_SCORES,
    GRN_SCALE_HALVES,          /* 1 above the median, and otherwise -1; but see below */
    GRN_SCALE_EQUAL_FREQUENCY, /* these two give bin numbers, from 0 */
    GRN_SCALE_EQUAL_WIDTH
} grn_scale_kind;

typedef struct grn_scaling {
    grn_scale_kind kind;
    int64_t bins;
} grn_scaling;

/* If nothing is above the median, GRN_SCALE_HALVES counts the median itself as high. */
GRN_MUST_CHECK grn_status grn_scale(grn_context *ctx, grn_scaling scaling, double *values,
                                    int64_t count);

#endif
