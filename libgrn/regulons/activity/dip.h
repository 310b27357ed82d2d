/* Hartigan and Hartigan's (1985) test of whether a variable has more than one mode. */
#ifndef GRN_REGULONS_ACTIVITY_DIP_H
#define GRN_REGULONS_ACTIVITY_DIP_H

#include "core/pool.h"

typedef struct grn_dip {
    double size;      /* how far the distribution function is from the nearest one with one mode */
    int64_t distinct; /* values; or all of them, if they were so many as to be put in bins */
} grn_dip;

/* The values must vary. They are reordered. */
GRN_MUST_CHECK grn_status grn_find_dip(grn_context *ctx, double *values, int64_t count,
                                       grn_dip *dip);

/* At the level 0.05, against a uniform sample with as many distinct values. */
bool grn_dip_is_significant(grn_dip dip);

#endif
