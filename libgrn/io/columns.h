/* The evidence for what each column of a table is: its heading, its content, and how well it
 * matches the names in another input. Expression tables, lists, sheets and networks all weigh it,
 * take options that name a column, and refuse a choice that it leaves open, through these. */
#ifndef GRN_IO_COLUMNS_H
#define GRN_IO_COLUMNS_H

#include "io/headings.h"
#include "io/name_kinds.h"
#include "io/table.h"

typedef struct grn_column {
    const char *heading;    /* or "" */
    const grn_names *texts; /* of all its rows, or of the first */
    grn_name_kind kind;
} grn_column;

/* Set `pool`, and `path` and `line` for messages, and leave the rest 0. */
typedef struct grn_columns {
    grn_pool *pool;
    const char *path;
    int64_t line;
    grn_column *items;
    int64_t count, capacity;
} grn_columns;

GRN_MUST_CHECK grn_status grn_columns_add(grn_columns *columns, const char *heading,
                                          const grn_names *texts);

/* The start of the leading columns below the table's present row, which gives their headings. The
 * table does not move. */
GRN_MUST_CHECK grn_status grn_columns_preview(grn_pool *pool, const grn_table *table,
                                              grn_columns *columns);

static inline grn_statement grn_column_on(const grn_column *column, grn_topic topic)
{
    return grn_heading_on(column->heading, topic);
}

static inline bool grn_column_is_numeric(const grn_column *column)
{
    return column->kind == GRN_NAME_INTEGER || column->kind == GRN_NAME_DECIMAL;
}

static inline bool grn_column_counts_rows(const grn_column *column)
{
    return column->kind == GRN_NAME_INTEGER && grn_are_row_numbers(column->texts);
}

/* Whether all its values say yes or no, in words or as 1 and 0. */
bool grn_column_is_flags(const grn_column *column);

/* Whether its heading is a word in lower case, above names of which none starts so. */
bool grn_column_has_plain_heading(const grn_column *column);

/* How many different ones of `names` it holds; 0 if those are NULL. */
int64_t grn_column_matches(const grn_column *column, const grn_names *names);

/* The place of the column that has this heading, or else this number from 1; or -1. */
int64_t grn_columns_find(const grn_columns *columns, const char *name);

/* The same for the value of an option, where "" gives -1 and a column that is absent an error. */
GRN_MUST_CHECK grn_status grn_columns_named(const grn_columns *columns, const char *option,
                                            const char *name, int64_t *place);

/* The place with the highest rating above 0, or -1; and in `rival` a later one that has the same
 * rating and other values, or -1. */
int64_t grn_columns_best(const grn_columns *columns, const int64_t *ratings, int64_t *rival);

/* Fails, saying that either of two columns could hold `what`, and which option settles it. */
GRN_MUST_CHECK grn_status grn_columns_refuse(const grn_columns *columns, int64_t first,
                                             int64_t second, const char *what, const char *option);

#endif
