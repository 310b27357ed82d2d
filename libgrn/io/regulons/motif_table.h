/* pySCENIC's regulons.csv: a row for each enriched motif, under three lines of headings. */
#ifndef GRN_IO_REGULONS_MOTIF_TABLE_H
#define GRN_IO_REGULONS_MOTIF_TABLE_H

#include "data/regulons.h"
#include "io/table.h"
#include "io/writer.h"

/* Whether the present row is the first of those lines. */
bool grn_is_motif_table_start(const grn_table *table);

GRN_MUST_CHECK grn_status grn_motif_table_read(grn_pool *pool, grn_table *table,
                                               grn_regulons **regulons);
GRN_MUST_CHECK grn_status grn_motif_table_write(grn_writer *writer, const grn_regulons *regulons);

#endif
