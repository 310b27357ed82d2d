#include "io/networks/network_matrix.h"

#include <float.h>
#include <math.h>

#include "core/text.h"
#include "data/edges.h"
#include "io/grid.h"
#include "io/networks/edge_layout.h"
#include "io/networks/sif.h"

static const char REGULATOR_CORNER[] = "regulator", TOTAL_WORDS[] = "total|totals|grand-total|sum";

bool grn_is_matrix_header(const grn_table *table)
{
    return (table->count == table->width - 1 && table->written == table->count) ||
           table->width > 4 || grn_text_is(table->fields[0], "|regulator|target");
}

/* Then it does not matter what the rows are. */
static bool is_symmetric(const grn_grid *grid)
{
    const int64_t count = grid->columns->count;
    bool symmetric = grid->labels && grid->labels->count == count;
    for (int64_t i = 0; symmetric && i < count; i++) {
        symmetric = strcmp(grid->labels->items[i], grid->columns->items[i]) == 0;
        for (int64_t j = 0; symmetric && j < i; j++) {
            const double a = grid->values[i * count + j], b = grid->values[j * count + i];
            symmetric = fabs(a - b) <= 1e-12 * fabs(a) || (isnan(a) && isnan(b));
        }
    }
    return symmetric;
}

/* How many rows, or columns, have an edge; and whether each of those sums to 1. */
static int64_t count_used(const grn_grid *grid, bool rows, bool *sum_to_one)
{
    const int64_t width = grid->columns->count, lines = rows ? grid->labels->count : width,
                  length = rows ? width : grid->labels->count;
    int64_t used = 0;
    *sum_to_one = true;
    for (int64_t line = 0; line < lines; line++) {
        double sum = 0;
        bool graded = false;
        for (int64_t i = 0; i < length; i++) {
            const double value = fabs(grid->values[rows ? line * width + i : i * width + line]);
            sum += isnan(value) ? 0 : value;
            graded |= value > 0 && value < 1;
        }
        used += sum > 0;
        *sum_to_one &= sum == 0 || (graded && fabs(sum - 1) < 1e-3);
    }
    return used;
}

/* Regulators are fewer than targets, and GENIE3 shares out each target among them. */
static grn_regulator_axis axis_from_values(const grn_grid *grid)
{
    bool rows_sum, columns_sum;
    const int64_t rows = count_used(grid, true, &rows_sum),
                  columns = count_used(grid, false, &columns_sum);
    const int64_t shared = grn_names_overlap(grid->labels, grid->columns);
    const bool is_bare = !grid->corner || !*grid->corner,
               rows_are_columns = shared == grid->labels->count;
    if (rows_sum != columns_sum)
        return columns_sum ? GRN_REGULATORS_IN_ROWS : GRN_REGULATORS_IN_COLUMNS;
    if (rows_are_columns && 2 * rows <= columns)
        return GRN_REGULATORS_IN_ROWS;
    /* Inferelator's layout needs the least to bear it out. */
    if (is_bare ? columns < rows + !rows_are_columns : 2 * columns <= rows)
        return GRN_REGULATORS_IN_COLUMNS;
    return !grid->corner && !rows_are_columns ? GRN_REGULATORS_IN_COLUMNS : GRN_REGULATORS_UNKNOWN;
}

static grn_regulator_axis find_regulators(const grn_grid *grid, const grn_network_request *request)
{
    const char *corner = grid->corner ? grid->corner : "";
    if (request->axis != GRN_REGULATORS_UNKNOWN)
        return request->axis;
    const bool says_regulators = grn_heading_on(corner, GRN_TOPIC_REGULATOR) == GRN_STATES;
    if (says_regulators || grn_heading_on(corner, GRN_TOPIC_TARGET) == GRN_STATES)
        return says_regulators ? GRN_REGULATORS_IN_ROWS : GRN_REGULATORS_IN_COLUMNS;
    if (is_symmetric(grid))
        return GRN_REGULATORS_IN_COLUMNS;
    if (request->regulators) {
        const int64_t in_rows = grn_names_overlap(grid->labels, request->regulators) *
                                grid->columns->count,
                      in_columns = grn_names_overlap(grid->columns, request->regulators) *
                                   grid->labels->count;
        if (in_rows > 2 * in_columns || in_columns > 2 * in_rows)
            return in_rows > in_columns ? GRN_REGULATORS_IN_ROWS : GRN_REGULATORS_IN_COLUMNS;
    }
    return axis_from_values(grid);
}

grn_status grn_network_matrix_read(grn_pool *pool, grn_table *table,
                                   const grn_network_request *request, grn_network **network)
{
    const char *path = table->lines.path;
    grn_grid grid;
    GRN_TRY(grn_grid_read(table, DBL_MAX, true, &grid));
    if (grid.bad.text)
        return GRN_FAIL_AT(pool->ctx, path, grid.lines[grid.bad.row],
                           "'%.60s' is not a finite number; if this is an edge list and not a "
                           "matrix, start it with the header regulator, target, score",
                           grid.bad.text);
    const int64_t last = grid.labels->count - 1;
    if (grn_text_is(grid.labels->items[last], TOTAL_WORDS))
        return GRN_FAIL_AT(pool->ctx, path, grid.lines[last],
                           "the row '%s' looks like a total, and not a gene; remove it",
                           grid.labels->items[last]);
    const grn_regulator_axis axis = find_regulators(&grid, request);
    if (axis == GRN_REGULATORS_UNKNOWN)
        return GRN_FAIL_AT(
            pool->ctx, path, grid.header_line,
            "neither the corner cell '%s' nor the values show whether the regulators are the rows "
            "or the columns; give --regulators-in rows or --regulators-in columns",
            grid.corner ? grid.corner : "");

    const bool by_regulator = axis == GRN_REGULATORS_IN_ROWS;
    const grn_names *regulators = by_regulator ? grid.labels : grid.columns,
                    *targets = by_regulator ? grid.columns : grid.labels;
    if (grn_names_check_distinct(pool->ctx, regulators, "regulator") != GRN_OK ||
        grn_names_check_distinct(pool->ctx, targets, "target") != GRN_OK)
        return GRN_FAIL_AT(pool->ctx, path, 0, "%s", pool->ctx->error);
    GRN_TRY(grn_network_new(pool, regulators, targets, network));
    /* A matrix with any negative value is signed throughout. */
    int8_t sign = GRN_SIGN_UNKNOWN;
    for (int64_t i = 0; i < (*network)->cells; i++)
        if (grid.values[i] < 0)
            sign = GRN_SIGN_POSITIVE;
    for (int64_t t = 0; t < targets->count; t++)
        for (int64_t r = 0; r < regulators->count; r++)
            grn_network_set(
                *network, r, t,
                grid.values[by_regulator ? r * targets->count + t : t * regulators->count + r],
                sign);
    return GRN_OK;
}

static grn_status mark_kept(void *user, const grn_entry *edges, int64_t count)
{
    bool *kept = user;
    for (int64_t i = 0; i < count; i++)
        kept[edges[i].index] = true;
    return GRN_OK;
}

/* Other programs can still read it, so this is no reason to lose a result. */
static grn_status warn_if_ambiguous(const grn_export *job, const grn_network *network)
{
    grn_table header = {.count = network->targets->count + 1};
    GRN_NEW(job->pool, header.fields, header.count);
    GRN_NEW(job->pool, header.numbers, header.count);
    for (int64_t i = 0; i < header.count; i++)
        GRN_NEW_TEXT(job->pool, header.fields[i],
                     i ? network->targets->items[i - 1] : REGULATOR_CORNER);
    const char *last = grn_names_at(network->regulators, network->regulators->count - 1);
    if (grn_is_edge_header(&header) || grn_is_sif_row(&header) ||
        (last && grn_text_is(last, TOTAL_WORDS)))
        grn_log(job->pool->ctx, GRN_LOG_WARNING,
                "%s will not read back, since a gene's name is a word such as target or total; "
                "the format tsv would",
                job->path);
    return GRN_OK;
}

grn_status grn_network_matrix_write(const grn_export *job)
{
    const grn_network *network = job->network;
    grn_writer *writer = job->writer;
    bool *kept = NULL;
    GRN_TRY(warn_if_ambiguous(job, network));
    if (job->top > 0) {
        GRN_NEW(job->pool, kept, network->cells);
        GRN_TRY(grn_visit_edges(job->pool->ctx, network, job->top, mark_kept, kept));
    }
    grn_write_text(writer, REGULATOR_CORNER);
    for (int64_t t = 0; t < network->targets->count; t++)
        grn_write_text(writer, network->targets->items[t]);
    GRN_TRY(grn_writer_end_row(writer));
    for (int64_t r = 0; r < network->regulators->count; r++) {
        grn_write_text(writer, network->regulators->items[r]);
        for (int64_t t = 0; t < network->targets->count; t++) {
            const double score = grn_pair_score(network, r, t);
            grn_write_number(writer,
                             kept && score > 0 && !kept[grn_find_cell(network, r, t)] ? 0 : score);
        }
        GRN_TRY(grn_writer_end_row(writer));
    }
    return GRN_OK;
}
