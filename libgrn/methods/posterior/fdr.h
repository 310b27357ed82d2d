/* The expected false discovery rate of a network of probabilities: at each score, the mean chance
 * of error among the edges that score at least as much. */
#ifndef GRN_METHODS_POSTERIOR_FDR_H
#define GRN_METHODS_POSTERIOR_FDR_H

#include "data/network.h"

/* The lowest score whose rate is within `limit`, or infinity. */
GRN_MUST_CHECK grn_status grn_fdr_cut(grn_context *ctx, const grn_network *network, double limit,
                                      double *least);

/* Gives `kept` the column "fdr". It is `whole`, or some edges of it. */
GRN_MUST_CHECK grn_status grn_add_fdr(grn_context *ctx, const grn_network *whole,
                                      grn_network *kept);

#endif
