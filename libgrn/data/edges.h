/* A network's edges in the order that users see: best first, and ties by regulator name and then
 * target name. An entry holds a score and its cell. */
#ifndef GRN_DATA_EDGES_H
#define GRN_DATA_EDGES_H

#include "data/network.h"

/* Takes the next edges, which last only for the call. */
typedef grn_status (*grn_edges_fn)(void *user, const grn_entry *edges, int64_t count);

/* Visits the best `top` edges (0: all), a band of scores at a time, so that sorting them takes far
 * less memory than the network does. */
GRN_MUST_CHECK grn_status grn_visit_edges(grn_context *ctx, const grn_network *network, int64_t top,
                                          grn_edges_fn visit, void *user);

/* The genes at either end of the best `top` edges (0: all), regulators first. */
GRN_MUST_CHECK grn_status grn_linked_genes(grn_pool *pool, const grn_network *network, int64_t top,
                                           grn_names **genes);

/* The cells of each regulator's edges, in the order of their targets. Those of regulator r are from
 * starts[r] to before starts[r + 1]. The network must not be spilled. */
typedef struct grn_outgoing {
    int64_t *starts, *cells;
} grn_outgoing;

GRN_MUST_CHECK grn_status grn_list_outgoing(grn_pool *pool, const grn_network *network,
                                            grn_outgoing *edges);

/* About what visiting the edges takes, for a network of so many cells. */
double grn_sorting_bytes(double cells);

#endif
