#include "io/networks/network_matrix.h"

#include <float.h>
#include <math.h>

#include "core/text.h"
#include "data/edges.h"
#include "io/grid.h"
#include "io/networks/edge_list.h"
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

grn_status grn_network_matrix_read(grn_pool *pool, grn_table *table, grn_network **network)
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
    const bool by_regulator = grid.corner && grn_text_is(grid.corner, REGULATOR_CORNER);
    if (!by_regulator && grid.corner && !grn_text_is(grid.corner, "|target") &&
        !is_symmetric(&grid))
        return GRN_FAIL_AT(
            pool->ctx, path, grid.header_line,
            "the corner cell '%s' does not say what the rows are; make it regulator or target",
            grid.corner);
    if (grid.corner && !*grid.corner)
        grn_log(pool->ctx, GRN_LOG_NOTE,
                "%s: the rows are taken as targets; if they are regulators, put regulator in the "
                "corner cell",
                path);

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
