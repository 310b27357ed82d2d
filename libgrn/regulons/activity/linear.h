/* What ULM and MLM share: the correlation, over genes, of each sample with each regulon's weights.
 */
#ifndef GRN_REGULONS_ACTIVITY_LINEAR_H
#define GRN_REGULONS_ACTIVITY_LINEAR_H

#include "regulons/activity/method.h"

/* By column: the sum of its weights, and 1 / the length of the weights once they are centred. */
typedef struct grn_weight_sums {
    double *sums, *scales;
} grn_weight_sums;

/* A regulon that gives every gene the same weight gets the scale 0, and is left out. */
GRN_MUST_CHECK grn_status grn_sum_weights(grn_pool *pool, grn_scoring *run,
                                          grn_weight_sums *weights);

/* Logs that regulons are left out for being `reason`, or fails if that leaves none. */
GRN_MUST_CHECK grn_status grn_explain_left_out(grn_context *ctx, const grn_scoring *run,
                                               const char *reason, const grn_examples *names);

/* Fills correlations[column][sample of the block], which start as zeros. */
GRN_MUST_CHECK grn_status grn_correlate_block(const grn_scoring *run,
                                              const grn_weight_sums *weights,
                                              grn_block_reader *block, double *correlations);

#endif
