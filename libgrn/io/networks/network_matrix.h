/* Networks as a matrix. Ours has regulators in rows, and says so in its corner cell;
 * Inferelator's has targets in rows and GENIE3's regulators, and neither has a corner cell. */
#ifndef GRN_IO_NETWORKS_NETWORK_MATRIX_H
#define GRN_IO_NETWORKS_NETWORK_MATRIX_H

#include "io/networks/edge_rows.h"
#include "io/networks/request.h"
#include "io/table.h"

/* Whether the present row is the header of either kind. */
bool grn_is_matrix_header(const grn_table *table);

GRN_MUST_CHECK grn_status grn_network_matrix_read(grn_pool *pool, grn_table *table,
                                                  const grn_network_request *request,
                                                  grn_network **network);
GRN_MUST_CHECK grn_status grn_network_matrix_write(const grn_export *job);

#endif
