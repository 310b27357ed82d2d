/* GMT: on each line a set's name, a description and its members, which the name regulates. */
#ifndef GRN_IO_NETWORKS_GMT_H
#define GRN_IO_NETWORKS_GMT_H

#include "data/network.h"
#include "io/table.h"

/* Whether the present row is a regulon, such as "SPI1(+)", with a description and members. */
bool grn_is_gmt_row(const grn_table *table);

GRN_MUST_CHECK grn_status grn_gmt_read(grn_pool *pool, grn_table *table, grn_network **network);

#endif
