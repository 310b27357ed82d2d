#include "io/grid.h"

#include <math.h>

grn_status grn_grid_take_header(grn_table *table, grn_grid *grid)
{
    grn_pool *pool = table->lines.pool;
    const bool has_corner = table->count != table->width - 1 || !*table->fields[0];
    grid->header_line = table->line;
    if (has_corner)
        GRN_NEW_TEXT(pool, grid->corner, table->fields[0] + strspn(table->fields[0], "# "));
    GRN_TRY(grn_names_new(pool, &grid->columns));
    for (int64_t i = has_corner + grid->skipped; i < table->count; i++)
        GRN_TRY(grn_names_append(grid->columns, table->fields[i]));
    GRN_TRY(grn_names_new(pool, &grid->labels));
    return grn_table_next(table);
}

grn_status grn_grid_keep_word(grn_pool *pool, grn_grid *grid, grn_word word)
{
    if (word.is_text && grid->is_gap && grid->is_gap(word.text))
        return GRN_OK;
    if (grid->word_count == grid->word_capacity) {
        GRN_TRY(grn_check_budget(pool->ctx, "cells of text", 2 * grid->word_count, 1, sizeof word));
        GRN_GROW(pool, grid->words, grid->word_capacity, grid->word_count + 1);
    }
    GRN_NEW_TEXT(pool, word.text, word.text);
    grid->words[grid->word_count++] = word;
    return GRN_OK;
}

/* A column of names may have one that reads as a number, such as the gene 2310009E13. A row with no
 * number at all is a second header, and makes no column one of text. */
static grn_status keep_words(const grn_table *table, grn_grid *grid, const double *values,
                             int64_t texts)
{
    const int32_t row = (int32_t)grid->labels->count - 1, known = grid->text_column_count;
    char *const *fields = table->fields + grid->skipped + 1;
    for (int32_t i = 0; i < known; i++) {
        const int32_t column = grid->text_columns[i];
        if (!isnan(values[column]))
            GRN_TRY(grn_grid_keep_word(table->lines.pool, grid,
                                       (grn_word){{row, column}, false, fields[column]}));
    }
    for (int32_t column = 0, seen = 0; seen < texts; column++) {
        if (!isnan(values[column]))
            continue;
        seen++;
        GRN_TRY(grn_grid_keep_word(table->lines.pool, grid,
                                   (grn_word){{row, column}, true, fields[column]}));
        bool is_new = grid->text_column_count < GRN_TEXT_COLUMNS && texts < grid->columns->count;
        for (int32_t i = 0; is_new && i < known; i++)
            is_new = grid->text_columns[i] != column;
        if (is_new && !grn_is_missing(fields[column]))
            grid->text_columns[grid->text_column_count++] = column;
    }
    return GRN_OK;
}

grn_status grn_grid_take_row(grn_table *table, grn_grid *grid, double *values)
{
    grn_pool *pool = table->lines.pool;
    const int64_t row = grid->labels->count, width = grid->columns->count,
                  first = grid->skipped + 1;
    const double largest = grid->largest;
    int64_t texts = 0;
    GRN_TRY(grn_table_expect_width(table, first + width));
    GRN_TRY(grn_names_append(grid->labels, table->fields[0]));
    GRN_GROW(pool, grid->lines, grid->line_capacity, row + 1);
    grid->lines[row] = table->line;
    for (int64_t column = 0; column < width; column++) {
        double *value = &values[column];
        if (grn_table_number_at(table, first + column, value) && fabs(*value) <= largest) {
            *value += 0.0; /* -0 becomes 0 */
            continue;
        }
        *value = (double)NAN;
        texts++;
        const char *text = table->fields[first + column];
        if (!grid->bad.text && !(grid->is_gap && grid->is_gap(text))) {
            GRN_NEW_TEXT(pool, grid->bad.text, text);
            grid->bad.row = row;
            grid->bad.column = column;
        }
    }
    if (grid->keeps_words && texts + grid->text_column_count > 0)
        GRN_TRY(keep_words(table, grid, values, texts));
    return grn_table_next(table);
}

grn_status grn_grid_expect_rows(const grn_table *table, const grn_grid *grid)
{
    if (grid->labels->count > 0)
        return GRN_OK;
    return GRN_FAIL_AT(table->lines.pool->ctx, table->lines.path, grid->header_line,
                       "the header has no rows below it");
}

grn_status grn_grid_read(grn_table *table, double largest, bool allow_missing, grn_grid *grid)
{
    grn_pool *pool = table->lines.pool;
    *grid = (grn_grid){.largest = largest, .is_gap = allow_missing ? grn_is_missing : NULL};
    GRN_TRY(grn_grid_take_header(table, grid));
    const int64_t width = grid->columns->count;
    for (int64_t row = 0, capacity = 0; table->count > 0; row++) {
        GRN_TRY(grn_check_budget(pool->ctx, "values", row + 1, width, sizeof(double)));
        GRN_GROW(pool, grid->values, capacity, (row + 1) * width);
        GRN_TRY(grn_grid_take_row(table, grid, grid->values + row * width));
    }
    return grn_grid_expect_rows(table, grid);
}
