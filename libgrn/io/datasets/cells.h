/* Annotations as the columns of a text table, in both directions. */
#ifndef GRN_IO_DATASETS_CELLS_H
#define GRN_IO_DATASETS_CELLS_H

#include "data/annotations.h"
#include "io/table.h"
#include "io/writer.h"

/* Rows of text that are kept until their columns are wanted. Set `pool`, and leave the rest 0. */
typedef struct grn_cells {
    grn_pool *pool;
    struct grn_cell_row {
        int64_t first, count, line;
    } * rows;
    const char **texts;
    int64_t count, capacity, text_count, text_capacity;
} grn_cells;

/* Adds the first `count` fields of the table's present row. */
GRN_MUST_CHECK grn_status grn_cells_add(grn_cells *cells, const grn_table *table, int64_t count);

/* "" for a field that the row lacks, or for column -1. */
static inline const char *grn_cells_at(const grn_cells *cells, int64_t row, int64_t column)
{
    return grn_in_range(column, cells->rows[row].count)
               ? cells->texts[cells->rows[row].first + column]
               : "";
}

/* A column holds numbers if every value is one, unless the heading states that it is text. "NA"
 * and the like are missing, except in stated text. `separator` is that of the table. */
GRN_MUST_CHECK grn_status grn_annotation_parse(grn_pool *pool, const char *heading,
                                               const char *const *texts, int64_t count,
                                               char separator, const grn_annotation **column);

/* The same, to put in a list that `pool` owns. A column with no heading is left out. */
GRN_MUST_CHECK grn_status grn_annotations_parse(grn_pool *pool, grn_annotations *list,
                                                const char *heading, const char *const *texts,
                                                int64_t count, char separator);

typedef struct grn_text_column {
    const char *heading;
    const char **texts;
} grn_text_column;

/* A column that reads back as the annotation. Its heading states the type if that takes it, or if
 * `stated` is set. */
GRN_MUST_CHECK grn_status grn_annotation_spell(grn_pool *pool, const grn_annotation *column,
                                               bool stated, grn_text_column *spelled);

/* Writes a header and `rows` rows. */
GRN_MUST_CHECK grn_status grn_text_columns_write(grn_writer *writer, const grn_text_column *columns,
                                                 int64_t count, int64_t rows);

#endif
