/* Finds a network's score of some rank without sorting, in a few passes over any storage. */
#ifndef GRN_DATA_ORDER_STATISTICS_H
#define GRN_DATA_ORDER_STATISTICS_H

#include "data/network.h"

/* Of the `edges` scores that are above 0, gives the one that `rank` others do not exceed, and then
 * the next in order, or the same again if it is the last. */
GRN_MUST_CHECK grn_status grn_select_scores(grn_context *ctx, const grn_network *network,
                                            int64_t edges, int64_t rank, double found[2]);

double grn_bytes_of_selecting_scores(double cells);

#endif
