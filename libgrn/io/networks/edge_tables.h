/* Writes the edge lists that are delimited text. They differ only in their header and columns. */
#ifndef GRN_IO_NETWORKS_EDGE_TABLES_H
#define GRN_IO_NETWORKS_EDGE_TABLES_H

#include "io/networks/edge_rows.h"

/* How the header of a tsv file starts. Further columns follow. */
extern const char *const grn_own_header[4];

/* That of regulons as decoupler takes them. The last column may be absent. */
extern const char *const grn_decoupler_header[4];

GRN_MUST_CHECK grn_status grn_tsv_write(const grn_export *job);
GRN_MUST_CHECK grn_status grn_dream_edges_write(const grn_export *job);
GRN_MUST_CHECK grn_status grn_scenic_write(const grn_export *job);
GRN_MUST_CHECK grn_status grn_beeline_write(const grn_export *job);

#endif
