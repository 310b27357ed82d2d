/* A table of numbers with a header, before anyone knows what its axes are. */
#ifndef GRN_IO_GRID_H
#define GRN_IO_GRID_H

#include "data/names.h"
#include "io/table.h"

typedef struct grn_grid {
    const char *corner; /* NULL if the header is one field short, as R writes it */
    grn_names *columns; /* after the first */
    grn_names *labels;  /* the first column, as text */
    int64_t header_line, *lines;
    double *values; /* [row][column]; NaN where there is no number */

    /* The first cell that is not an acceptable number, if `text` is set. */
    struct {
        const char *text;
        int64_t row, column;
    } bad;
} grn_grid;

/* The table is at its header. Numbers are acceptable up to `largest` in size. */
GRN_MUST_CHECK grn_status grn_grid_read(grn_table *table, double largest, bool allow_missing,
                                        grn_grid *grid);

#endif
