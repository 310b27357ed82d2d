/* Decides what each column of an edge list is. */
#ifndef GRN_IO_NETWORKS_EDGE_LAYOUT_H
#define GRN_IO_NETWORKS_EDGE_LAYOUT_H

#include "io/columns.h"
#include "io/networks/request.h"

/* Places in a row, or -1. */
typedef struct grn_edge_layout {
    int64_t regulator, target, score, sign, width;
    int64_t relation;       /* gives a sign if it can, and may hold any other text */
    int64_t raises, lowers; /* flags that give a sign between them */
    int64_t motif;          /* a column of 0 and 1 beside the score */
    int64_t first_extra;    /* of the further columns in a file of ours */
    bool has_header, ends_are_stated;
} grn_edge_layout;

/* Whether the present row names the columns of an edge list, where only numbers are below it. */
bool grn_is_edge_header(const grn_table *table);

/* Whether a column could name genes, and is not one of numbers, flags or signs. */
bool grn_column_has_names(const grn_column *column);

/* Whether the present row heads sets and their members, as decoupler does. */
bool grn_is_decoupler_header(const grn_table *table);

/* Whether the present row is a header that we wrote. If so, sets the layout. */
bool grn_is_own_header(const grn_table *table, grn_edge_layout *layout);

/* `columns` are a preview from the table's first row. Where that is no header, they lose their
 * headings. */
GRN_MUST_CHECK grn_status grn_find_edge_layout(const grn_table *table, grn_columns *columns,
                                               const grn_network_request *request,
                                               grn_edge_layout *layout);

#endif
