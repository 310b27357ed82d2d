/* The tests of edges in cells and in bulk. Each sets the function and the job of a tabulation,
 * which last as long as `pool`. */
#ifndef GRN_REGULONS_CONTRAST_EDGE_TESTS_H
#define GRN_REGULONS_CONTRAST_EDGE_TESTS_H

#include "regulons/contrast/tabulate.h"
#include "stats/measurement.h"

/* Genes of the measurement's data. The edges of one regulator lie together. */
typedef struct grn_gene_pair {
    int64_t regulator, target;
} grn_gene_pair;

GRN_MUST_CHECK grn_status grn_prepare_cell_edges(grn_pool *pool, const grn_study *study,
                                                 const grn_measurement *measurement,
                                                 const grn_gene_pair *edges, grn_tabulation *how);
GRN_MUST_CHECK grn_status grn_prepare_bulk_edges(grn_pool *pool, const grn_study *study,
                                                 const grn_measurement *measurement,
                                                 const grn_gene_pair *edges, grn_tabulation *how);

#endif
