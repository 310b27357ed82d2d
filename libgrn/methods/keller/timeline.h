/* The samples that have times, and weights that favour those near a chosen time. */
#ifndef GRN_METHODS_KELLER_TIMELINE_H
#define GRN_METHODS_KELLER_TIMELINE_H

#include "stats/design.h"

typedef struct grn_timeline {
    double *row_times;
    int64_t rows;
    double *distinct; /* increasing */
    int64_t distinct_count;
} grn_timeline;

/* Narrows a design of samples to those with a time. A chain of predecessors starts at time 0. */
GRN_MUST_CHECK grn_status grn_timeline_init(grn_pool *pool, grn_design *design,
                                            grn_timeline *timeline);

/* The median squared difference between two distinct times, of which there are at least two. */
GRN_MUST_CHECK grn_status grn_timeline_bandwidth(grn_context *ctx, const grn_timeline *timeline,
                                                 double *bandwidth);

/* Weights in proportion to exp(-(time - row's time)^2 / bandwidth), summing to 1. */
void grn_timeline_weights(const grn_timeline *timeline, double time, double bandwidth,
                          float *weights);

#endif
