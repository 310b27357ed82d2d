#include "io/datasets/rows.h"

#include "core/text.h"

void grn_rows_prepare(const grn_reading *reading, int64_t skipped, grn_grid *grid)
{
    *grid = (grn_grid){.largest = GRN_MAX_VALUE,
                       .is_gap = reading->request->missing == GRN_MISSING_ERROR ? NULL : grn_is_gap,
                       .skipped = skipped};
}

grn_status grn_rows_start(grn_reading *reading, grn_table *table, int64_t skipped, grn_grid *grid)
{
    grn_rows_prepare(reading, skipped, grid);
    GRN_TRY(grn_grid_take_header(table, grid));
    reading->header_line = grid->header_line;
    reading->matrix.columns = grid->columns->count;
    return GRN_OK;
}

grn_status grn_rows_read(grn_reading *reading, grn_table *table, const char *last, grn_cells *notes,
                         grn_grid *grid)
{
    double *values;
    GRN_NEW(reading->pool, values, grid->columns->count);
    while (table->count > 0 && !(last && grn_text_is(table->fields[0], last))) {
        if (notes)
            GRN_TRY(grn_cells_add(notes, table, 1 + grid->skipped));
        GRN_TRY(grn_grid_take_row(table, grid, values));
        GRN_TRY(grn_matrix_buffer_add_row(&reading->matrix, values));
    }
    return grn_grid_expect_rows(table, grid);
}

grn_status grn_rows_are_genes(grn_reading *reading, const grn_table *table, const grn_grid *grid)
{
    if (grid->columns->count == 0)
        return GRN_READING_FAIL(reading, grid->header_line,
                                "there is only one column, so there are no samples");
    if (grid->bad.text)
        return grn_reading_refuse_value(reading, grid->lines[grid->bad.row], grid->bad.text,
                                        grid->labels->items[grid->bad.row],
                                        grid->columns->items[grid->bad.column]);
    reading->genes = grid->labels;
    reading->samples = grid->columns;
    reading->gene_lines = grid->lines;
    return grn_table_check_marks(table);
}
