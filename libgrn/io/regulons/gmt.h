/* GMT: on each line a set's name, a description and its members, which the name regulates. */
#ifndef GRN_IO_REGULONS_GMT_H
#define GRN_IO_REGULONS_GMT_H

#include "data/regulons.h"
#include "io/networks/listing.h"
#include "io/table.h"
#include "io/writer.h"

/* Whether the present row is a regulon, such as "SPI1(+)", with a description and members. */
bool grn_is_gmt_row(const grn_table *table);

/* Lists an edge from each set to each of its members. */
GRN_MUST_CHECK grn_status grn_gmt_read(grn_table *table, grn_listing *list);

GRN_MUST_CHECK grn_status grn_gmt_write(grn_writer *writer, const grn_regulons *regulons);

#endif
