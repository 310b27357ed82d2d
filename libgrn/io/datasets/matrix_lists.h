/* Finding the lists of names that lie beside a Matrix Market file. */
#ifndef GRN_IO_DATASETS_MATRIX_LISTS_H
#define GRN_IO_DATASETS_MATRIX_LISTS_H

#include "core/pool.h"

typedef enum {
    GRN_NAMES_OF_GENES,
    GRN_NAMES_OF_SYMBOLS, /* of those genes, as kallisto | bustools keeps them */
    GRN_NAMES_OF_CELLS,
    GRN_NAMES_OF_CELL_TABLE,
    GRN_NAMES_OF_ROWS, /* which may be either genes or cells */
    GRN_NAMES_OF_COLUMNS,
    GRN_MATRIX_LISTS
} grn_matrix_list;

typedef struct grn_matrix_lists {
    const char *paths[GRN_MATRIX_LISTS]; /* "" for none */
    bool is_tenx;      /* in its names, and so has genes in rows unless the shape says otherwise */
    bool has_features; /* rather than genes, so that a third column holds their types */
} grn_matrix_lists;

GRN_MUST_CHECK grn_status grn_find_matrix_lists(grn_pool *pool, const char *matrix,
                                                grn_matrix_lists *lists);

#endif
