/* The parts of analytic rank-based enrichment (aREA; Alvarez et al. 2016), which VIPER applies both
 * to all genes and within a regulon. An offset is as grn_tie_offset() gives it. */
#ifndef GRN_REGULONS_ACTIVITY_AREA_H
#define GRN_REGULONS_ACTIVITY_AREA_H

#include <math.h>
#include <stdlib.h>

#include "regulons/activity/constants.h"
#include "regulons/activity/ties.h"
#include "stats/gsl.h"

/* The normal scores of a rank, and of its distance from the middle; or weighted sums of those. */
typedef struct grn_tails {
    double one, two;
} grn_tails;

static inline grn_tails grn_tails_at(int64_t offset, int64_t widest, int64_t total)
{
    const double distance = (double)llabs(offset) / (double)(total + 1),
                 shift = (1 - (double)widest / (double)(total + 1)) / 2;
    return (grn_tails){copysign(grn_normal_quantile((1 - distance) / 2), (double)offset),
                       grn_normal_quantile(distance + shift)};
}

/* What a member adds to its regulon. The less sure its sign is, the more either extreme counts. */
static inline grn_tails grn_tails_of_mode(grn_tails tails, double mode)
{
    return (grn_tails){mode * tails.one, (1 - fabs(mode)) * tails.two};
}

/* The size of an enrichment, with the sign of its one-tailed part; `if_even` where that is 0. */
static inline double grn_enrichment(grn_tails sums, double if_even)
{
    const double size = fabs(sums.one) + GRN_MAX(sums.two, 0);
    return fabs(sums.one) > EVEN_SUM ? copysign(size, sums.one) : if_even * size;
}

#endif
