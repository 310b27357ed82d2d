/* Turns the values of an edge list into scores, of which the highest is the best. */
#ifndef GRN_IO_NETWORKS_EDGE_SCORES_H
#define GRN_IO_NETWORKS_EDGE_SCORES_H

#include "io/networks/edge_layout.h"
#include "io/networks/listing.h"

/* The list's values and signs are as the file gives them. `columns` is empty for a file of ours. */
GRN_MUST_CHECK grn_status grn_order_scores(const grn_columns *columns,
                                           const grn_edge_layout *layout, grn_score_order order,
                                           grn_listing *list);

#endif
