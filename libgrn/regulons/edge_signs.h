/* A network's edges from best to worst, and their signs by correlation, as SCENIC takes them. */
#ifndef GRN_REGULONS_EDGE_SIGNS_H
#define GRN_REGULONS_EDGE_SIGNS_H

#include "data/dataset.h"
#include "data/network.h"

/* The edges of each regulator, or of each target, best first. Those of gene g are from starts[g]
 * to before starts[g + 1], and are places among the ranked edges. */
typedef struct grn_edge_lists {
    int64_t *starts, *edges;
} grn_edge_lists;

typedef struct grn_ranked_edges {
    const grn_network *network;
    grn_entry *items; /* a score and a cell; ties are in the order of the network's file */
    int64_t count;
    int64_t zeros; /* the file's further rows, which score 0 */
    grn_edge_lists of_regulator, of_target;
} grn_ranked_edges;

GRN_MUST_CHECK grn_status grn_rank_edges(grn_pool *pool, const grn_network *network,
                                         grn_ranked_edges *edges);

typedef struct grn_sign_request {
    double least_correlation; /* an edge has a sign only if its correlation is larger in size */
    bool masks_dropouts;      /* use only the samples in which neither gene is 0 */

    /* The signs that are needed: those of edges above this score, and of as many of each gene's
     * best edges as it takes to find so many positive ones, and perhaps as many negative ones. */
    double above;
    int64_t per_regulator, per_target;
    bool wants_negative;
} grn_sign_request;

/* By ranked edge. A sign is 0 if it is not needed, or if either gene is constant or absent. */
GRN_MUST_CHECK grn_status grn_correlate_edges(grn_pool *pool, const grn_ranked_edges *edges,
                                              const grn_dataset *data,
                                              const grn_sign_request *request, int8_t **signs);

#endif
