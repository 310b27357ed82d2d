/* A table of numbers with a header, before anyone knows what its axes are. */
#ifndef GRN_IO_GRID_H
#define GRN_IO_GRID_H

#include "data/names.h"
#include "io/table.h"

/* A cell that is kept as it was written: one that is no number, or lies below such a cell. */
typedef struct grn_word {
    int32_t places[2]; /* its row and its column */
    bool is_text;
    const char *text;
} grn_word;

enum {
    GRN_TEXT_COLUMNS = 64
};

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

    /* With `keeps_words`, all such cells. */
    grn_word *words;
    int64_t word_count, word_capacity;
    int32_t text_columns[GRN_TEXT_COLUMNS], text_column_count;

    /* How to read it. */
    bool keeps_words;
    double largest;
    bool (*is_gap)(const char *text); /* whether text may stand for no number; may be NULL */
    int64_t skipped;                  /* columns of notes after the first */
    int64_t line_capacity;
} grn_grid;

/* The table is at its header. Numbers are acceptable up to `largest` in size. */
GRN_MUST_CHECK grn_status grn_grid_read(grn_table *table, double largest, bool allow_missing,
                                        grn_grid *grid);

/* The same in steps, for a caller that sets how to read it and keeps the values itself. Each moves
 * the table on. */
GRN_MUST_CHECK grn_status grn_grid_take_header(grn_table *table, grn_grid *grid);
GRN_MUST_CHECK grn_status grn_grid_take_row(grn_table *table, grn_grid *grid, double *values);
GRN_MUST_CHECK grn_status grn_grid_keep_word(grn_pool *pool, grn_grid *grid, grn_word word);
GRN_MUST_CHECK grn_status grn_grid_expect_rows(const grn_table *table, const grn_grid *grid);

#endif
