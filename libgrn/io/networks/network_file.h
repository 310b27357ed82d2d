/* Reads a file of any format of either kind, as a network or as regulons. */
#ifndef GRN_IO_NETWORKS_NETWORK_FILE_H
#define GRN_IO_NETWORKS_NETWORK_FILE_H

#include "data/network.h"
#include "data/regulons.h"
#include "io/networks/request.h"

GRN_MUST_CHECK grn_status grn_network_load(grn_pool *pool, const char *path,
                                           const grn_network_request *request,
                                           grn_network **network);
GRN_MUST_CHECK grn_status grn_regulons_load(grn_pool *pool, const char *path,
                                            const grn_network_request *request,
                                            grn_regulons **regulons);

#endif
