/* Regulons as a network, and a network, a listing or enriched motifs as regulons. */
#ifndef GRN_IO_REGULONS_CONVERSION_H
#define GRN_IO_REGULONS_CONVERSION_H

#include "data/enrichments.h"
#include "io/networks/listing.h"

/* Adds a regulon for each regulator that has so many edges. `order` lists every regulator, or is
 * NULL for their own order. */
GRN_MUST_CHECK grn_status grn_regulons_add_network(grn_regulons *regulons,
                                                   const grn_network *network, const int64_t *order,
                                                   int64_t fewest);

GRN_MUST_CHECK grn_status grn_regulons_of_network(grn_pool *pool, const grn_network *network,
                                                  grn_regulons **regulons);
GRN_MUST_CHECK grn_status grn_network_of_regulons(grn_pool *pool, const grn_regulons *regulons,
                                                  grn_network **network);

/* The listing's edges start at the names of sets. A set may have its own regulator as a member. */
GRN_MUST_CHECK grn_status grn_regulons_of_listing(grn_pool *pool, const grn_listing *list,
                                                  grn_regulons **regulons);

/* For each regulator and sign, the union of the leading edges. The regulons hold `found`. */
GRN_MUST_CHECK grn_status grn_regulons_of_enrichments(grn_pool *pool, const grn_enrichments *found,
                                                      grn_regulons **regulons);

#endif
