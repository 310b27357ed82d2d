/* Reads networks with one edge a row. */
#ifndef GRN_IO_NETWORKS_EDGE_LIST_H
#define GRN_IO_NETWORKS_EDGE_LIST_H

#include "io/columns.h"
#include "io/networks/listing.h"
#include "io/networks/request.h"

/* The table is at its header, or at its first edge. `columns` are a preview from there, or have a
 * count of 0 if the header is ours and no option names a column. */
GRN_MUST_CHECK grn_status grn_edge_list_read(grn_table *table, grn_columns *columns,
                                             const grn_network_request *request, grn_listing *list);

#endif
