/* The header and rows of a sample sheet: ours, Inferelator's meta_data.tsv, and those of
 * foreign_sheets.h. */
#ifndef GRN_IO_DATASETS_SHEET_ROWS_H
#define GRN_IO_DATASETS_SHEET_ROWS_H

#include "io/columns.h"
#include "io/datasets/cells.h"
#include "io/datasets/foreign_sheets.h"

#define GRN_SHEET_NEEDS                                                                            \
    "a sample sheet needs a header, and a column named sample or another that holds the samples' " \
    "names; or the columns of a BEELINE PseudoTime.csv or of DREAM5's chip features, in their "    \
    "order"

typedef struct grn_sheet_row {
    const char *cells[COLUMN_COUNT];
    int64_t line;
} grn_sheet_row;

/* The reader's options, each of which may be "". */
typedef struct grn_sheet_request {
    const char *sample_column, *time_column, *series_column, *controls, *guide_column;
} grn_sheet_request;

typedef struct grn_sheet {
    grn_sheet_request request;
    grn_table table;
    grn_cells fields;                 /* the header, and then each row */
    const grn_foreign_sheet *foreign; /* or NULL */
    int64_t shift;                    /* 1 if the header has no field over the row names */
    int64_t width;
    int64_t places[COLUMN_COUNT]; /* of each column in the file, or -1 */
    bool has_blank[COLUMN_COUNT];
    bool names_are_guessed;       /* no column is headed "sample", so the first is tried */
    const grn_names *samples;     /* one for each row, so they may repeat */
    grn_annotations descriptions; /* the columns that may set the arms of a time course apart */
    grn_sheet_row *rows;
    int64_t capacity;
} grn_sheet;

/* Read before the table, since its sample names show which way round that is. */
GRN_MUST_CHECK grn_status grn_sheet_read(grn_pool *pool, const char *path,
                                         const grn_sheet_request *request, grn_sheet **sheet);

/* The names that may be those of its samples; NULL if its rows are joined by position. */
GRN_MUST_CHECK grn_status grn_sheet_samples(grn_pool *pool, const grn_sheet *sheet,
                                            const grn_names **samples);

/* Its columns, with all their rows. */
GRN_MUST_CHECK grn_status grn_sheet_columns(grn_pool *pool, const grn_sheet *sheet,
                                            grn_columns *columns);

/* Whether it says which samples are wild types or perturbed. */
bool grn_sheet_has_genotypes(const grn_sheet *sheet);

/* Whether its rows name no samples, and are in their order. */
bool grn_sheet_is_joined_by_row(const grn_sheet *sheet);

/* Whether a cell is empty, or says as much. */
bool grn_sheet_says_none(const char *cell);

/* Returns `status`, with the sheet's path and this line before the message of a fault in it. */
GRN_MUST_CHECK grn_status grn_sheet_locate(const grn_sheet *sheet, int64_t line, grn_status status);

/* The text at a place among the file's columns. */
const char *grn_sheet_heading(const grn_sheet *sheet, int64_t place);
const char *grn_sheet_field(const grn_sheet *sheet, int64_t row, int64_t place);

/* The heading that a column is written under; and the column that a heading means, or else
 * COLUMN_COUNT. */
const char *grn_sheet_column_name(grn_sheet_column which);
grn_sheet_column grn_sheet_column_named(const char *name);

#endif
