/* The tests of edges in cells and in bulk. Each sets the function and the job of a tabulation,
 * which last as long as `pool`. */
#ifndef GRN_REGULONS_CONTRAST_EDGE_TESTS_H
#define GRN_REGULONS_CONTRAST_EDGE_TESTS_H

#include "regulons/contrast/tabulate.h"
#include "regulons/gene_pair.h"
#include "stats/measurement.h"

/* Edges are of the measurement's data, and those of one regulator lie together. */

GRN_MUST_CHECK grn_status grn_prepare_cell_edges(grn_pool *pool, const grn_study *study,
                                                 const grn_measurement *measurement,
                                                 const grn_gene_pair *edges, grn_tabulation *how);
GRN_MUST_CHECK grn_status grn_prepare_bulk_edges(grn_pool *pool, const grn_study *study,
                                                 const grn_measurement *measurement,
                                                 const grn_gene_pair *edges, grn_tabulation *how);

#endif
