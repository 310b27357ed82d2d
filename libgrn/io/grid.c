#include "io/grid.h"

#include <math.h>

static grn_status read_header(grn_table *table, grn_grid *grid)
{
    grn_pool *pool = table->lines.pool;
    const bool has_corner = table->count != table->width - 1 || !*table->fields[0];
    grid->header_line = table->line;
    if (has_corner)
        GRN_NEW_TEXT(pool, grid->corner, table->fields[0] + strspn(table->fields[0], "# "));
    GRN_TRY(grn_names_new(pool, &grid->columns));
    for (int64_t i = has_corner; i < table->count; i++)
        GRN_TRY(grn_names_append(grid->columns, table->fields[i]));
    return grn_names_new(pool, &grid->labels);
}

grn_status grn_grid_read(grn_table *table, double largest, bool allow_missing, grn_grid *grid)
{
    grn_pool *pool = table->lines.pool;
    *grid = (grn_grid){0};
    GRN_TRY(read_header(table, grid));
    const int64_t width = grid->columns->count;
    int64_t value_capacity = 0, line_capacity = 0;
    GRN_TRY(grn_table_next(table));
    for (int64_t row = 0; table->count > 0; row++) {
        GRN_TRY(grn_table_expect_width(table, width + 1));
        GRN_TRY(grn_check_budget(pool->ctx, "values", row + 1, width, sizeof(double)));
        GRN_TRY(grn_names_append(grid->labels, table->fields[0]));
        GRN_GROW(pool, grid->lines, line_capacity, row + 1);
        GRN_GROW(pool, grid->values, value_capacity, (row + 1) * width);
        grid->lines[row] = table->line;
        for (int64_t column = 0; column < width; column++) {
            const char *text = table->fields[column + 1];
            double *value = &grid->values[row * width + column];
            if (grn_table_number_at(table, column + 1, value) && fabs(*value) <= largest) {
                *value += 0.0; /* -0 becomes 0 */
                continue;
            }
            *value = (double)NAN;
            if (!grid->bad.text && !(allow_missing && grn_is_missing(text))) {
                GRN_NEW_TEXT(pool, grid->bad.text, text);
                grid->bad.row = row;
                grid->bad.column = column;
            }
        }
        GRN_TRY(grn_table_next(table));
    }
    if (grid->labels->count == 0)
        return GRN_FAIL_AT(pool->ctx, table->lines.path, grid->header_line,
                           "the header has no rows below it");
    return GRN_OK;
}
