#include "io/datasets/cells.h"

#include <math.h>

#include "core/poll.h"

enum {
    EXACT_DIGITS = 15,
    ROW_BYTES = 180 /* beside its cells, with what a sample sheet keeps for it */
};

grn_status grn_cells_add(grn_cells *cells, const grn_table *table, int64_t count)
{
    const int64_t rows = cells->count + 1,
                  held = cells->pool->text_held + cells->text_count * (int64_t)sizeof *cells->texts;
    GRN_TRY(grn_check_budget(cells->pool->ctx, "rows of text", rows, 1, ROW_BYTES + held / rows));
    GRN_GROW(cells->pool, cells->rows, cells->capacity, cells->count + 1);
    GRN_GROW(cells->pool, cells->texts, cells->text_capacity, cells->text_count + count);
    cells->rows[cells->count++] = (struct grn_cell_row){cells->text_count, count, table->line};
    for (int64_t i = 0; i < count; i++)
        GRN_NEW_TEXT(cells->pool, cells->texts[cells->text_count++], grn_table_field(table, i));
    return GRN_OK;
}

/* Such as 007 or a long barcode, which would not survive as a number. */
static bool is_identifier(const char *text)
{
    const size_t digits = strspn(text, "0123456789");
    return !text[digits] && digits > 1 && (*text == '0' || digits > EXACT_DIGITS);
}

/* False unless every text is a number or missing. Commas in numbers are judged as in a table of
 * expression, but column by column, and doubt makes the column text. */
static bool read_numbers(grn_pool *pool, const char *const *texts, int64_t count, char separator,
                         bool stated, double *numbers)
{
    grn_table marks = {.lines.pool = pool, .separator = separator, .line = 1};
    for (int64_t row = 0; row < count; row++) {
        numbers[row] = (double)NAN;
        if (grn_table_number(&marks, texts[row], &numbers[row])
                ? !stated && is_identifier(texts[row])
                : !grn_is_missing(texts[row]))
            return false;
    }
    if (!marks.comma_line && !marks.doubtful_comma_line)
        return true;
    return marks.comma_line && !marks.point_line && separator != ',';
}

grn_status grn_annotation_parse(grn_pool *pool, const char *heading, const char *const *texts,
                                int64_t count, char separator, const grn_annotation **column)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const grn_stated_type stated = grn_type_stated_by(heading);
    const char **present;
    double *numbers;
    char *name;
    GRN_TRY(grn_poll(pool->ctx));
    GRN_NEW_TEXT(&scratch, name, heading);
    if (stated != GRN_TYPE_UNSTATED)
        *strrchr(name, ':') = '\0';
    if (stated == GRN_TYPE_TEXT)
        return grn_annotation_of_texts(pool, name, texts, count, column);
    GRN_NEW(&scratch, numbers, count);
    if (read_numbers(pool, texts, count, separator, stated == GRN_TYPE_NUMBER, numbers))
        return grn_annotation_of_numbers(pool, name, numbers, count, column);
    GRN_NEW(&scratch, present, count);
    for (int64_t row = 0; row < count; row++)
        present[row] = grn_is_missing(texts[row]) ? NULL : texts[row];
    return grn_annotation_of_texts(pool, name, present, count, column);
}

grn_status grn_annotations_parse(grn_pool *pool, grn_annotations *list, const char *heading,
                                 const char *const *texts, int64_t count, char separator)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const grn_annotation *column;
    if (!*heading)
        return GRN_OK;
    GRN_TRY(grn_annotation_parse(&scratch, heading, texts, count, separator, &column));
    return grn_annotations_put(pool, list, column);
}

grn_status grn_annotation_spell(grn_pool *pool, const grn_annotation *column, bool stated,
                                grn_text_column *spelled)
{
    GRN_SCRATCH(scratch, pool->ctx);
    GRN_TRY(grn_annotation_as_texts(pool, column, &spelled->texts));
    spelled->heading = column->name;
    if (!stated && grn_type_stated_by(column->name) == GRN_TYPE_UNSTATED) {
        const grn_annotation *unstated;
        GRN_TRY(grn_annotation_parse(&scratch, column->name, spelled->texts, column->count, '\t',
                                     &unstated));
        if (grn_annotation_equals(column, unstated))
            return GRN_OK;
    }
    char *heading;
    GRN_NEW(pool, heading, (int64_t)(strlen(column->name) + sizeof ":number"));
    stpcpy(stpcpy(heading, column->name), column->labels ? ":text" : ":number");
    spelled->heading = heading;
    return GRN_OK;
}

grn_status grn_text_columns_write(grn_writer *writer, const grn_text_column *columns, int64_t count,
                                  int64_t rows)
{
    for (int64_t row = -1; row < rows; row++) {
        for (const grn_text_column *column = columns; column < columns + count; column++)
            if (row < 0 || column == columns) /* names */
                grn_write_text(writer, row < 0 ? column->heading : column->texts[row]);
            else
                grn_write_cell(writer, column->texts[row]);
        GRN_TRY(grn_writer_end_row(writer));
    }
    return GRN_OK;
}
