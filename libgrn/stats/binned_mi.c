/* With S the sum of n ln n over a histogram's cells, I = ln rows + (S_xy - S_x - S_y) / rows. The
 * sums are kept as scaled integers, which add up the same in any order. */
#include "stats/binned_mi.h"

#include <math.h>

#include "core/poll.h"

enum {
    BINS_A_PASS = 8
};

/* Slot 0 holds a constant, whose joint histogram with a column is the column's own. */
struct grn_binned_regulators {
    grn_binned_task shared;
    bool corrected;
    int32_t *sums, *filled; /* by slot */
};

struct grn_binned_tile {
    const grn_binned_regulators *regulators;
    grn_binned_task task;
    int32_t *labels;
};

static void group_rows(const float *labels, int64_t rows, int64_t bins, int32_t *order,
                       int32_t *ends)
{
    for (int64_t row = 0; row < rows; row++)
        ends[labels ? (int32_t)labels[row] : 0]++;
    for (int32_t bin = 0, first = 0; bin < bins; bin++) {
        const int32_t size = ends[bin];
        ends[bin] = first;
        first += size;
    }
    for (int32_t row = 0; row < rows; row++)
        order[ends[labels ? (int32_t)labels[row] : 0]++] = row;
}

static grn_status count_cells(grn_context *ctx, grn_binned_tile *tile, const float *labels,
                              int64_t columns, int64_t slots)
{
    grn_binned_task *task = &tile->task;
    for (int64_t row = 0; row < task->rows; row++)
        for (int64_t column = 0; column < columns; column++)
            tile->labels[row * GRN_BINNED_COLUMNS + column] =
                (int32_t)labels[column * task->rows + row];
    task->columns = columns;
    task->regulators = slots;
    GRN_ZERO(task->sums, slots * GRN_BINNED_COLUMNS);
    GRN_ZERO(task->filled, slots * GRN_BINNED_COLUMNS);
    for (int64_t bin = 0; bin < task->bins; bin += BINS_A_PASS) {
        GRN_TRY(grn_poll(ctx));
        ctx->settings.kernels->binned_add_cells(task, bin);
    }
    return GRN_OK;
}

/* By the same kernel as the joint histograms, so that its rounding cancels. */
static grn_status count_own_cells(grn_context *ctx, const float *labels,
                                  grn_binned_regulators *made)
{
    GRN_SCRATCH(pool, ctx);
    const int64_t count = made->shared.regulators - 1;
    grn_binned_tile *tile;
    GRN_TRY(grn_binned_tile_new(&pool, made, &tile));
    for (int64_t first = 0; first < count; first += GRN_BINNED_COLUMNS) {
        const int64_t columns = GRN_MIN(count - first, GRN_BINNED_COLUMNS);
        GRN_TRY(count_cells(ctx, tile, labels + first * made->shared.rows, columns, 1));
        GRN_COPY(made->sums + 1 + first, tile->task.sums, columns);
        GRN_COPY(made->filled + 1 + first, tile->task.filled, columns);
    }
    return GRN_OK;
}

grn_status grn_binned_regulators_new(grn_pool *pool, const float *labels, int64_t count,
                                     int64_t rows, int64_t bins, bool corrected,
                                     grn_binned_regulators **regulators)
{
    grn_binned_regulators *made;
    int32_t *order, *ends;
    GRN_NEW(pool, made, 1);
    GRN_NEW(pool, order, grn_product(count + 1, rows));
    GRN_NEW(pool, ends, (count + 1) * bins);
    GRN_NEW(pool, made->sums, count + 1);
    GRN_NEW(pool, made->filled, count + 1);
    for (int64_t slot = 0; slot <= count; slot++) {
        GRN_TRY(grn_poll(pool->ctx));
        group_rows(slot ? labels + (slot - 1) * rows : NULL, rows, bins, order + slot * rows,
                   ends + slot * bins);
    }
    /* A power of two, and as large as keeps rows ln rows within an int. */
    const float scale = ldexpf(1, 29 - ilogb((double)rows * log((double)rows)));
    made->shared = (grn_binned_task){.rows = rows,
                                     .bins = bins,
                                     .regulators = count + 1,
                                     .order = order,
                                     .ends = ends,
                                     .scale = scale};
    made->corrected = corrected;
    *regulators = made;
    return count_own_cells(pool->ctx, labels, made);
}

grn_status grn_binned_tile_new(grn_pool *pool, const grn_binned_regulators *regulators,
                               grn_binned_tile **tile)
{
    grn_binned_tile *made;
    GRN_NEW(pool, made, 1);
    made->regulators = regulators;
    made->task = regulators->shared;
    GRN_NEW(pool, made->labels, made->task.rows * GRN_BINNED_COLUMNS);
    GRN_NEW(pool, made->task.plane, made->task.rows * GRN_BINNED_COLUMNS);
    GRN_NEW(pool, made->task.sums, made->task.regulators * GRN_BINNED_COLUMNS);
    GRN_NEW(pool, made->task.filled, made->task.regulators * GRN_BINNED_COLUMNS);
    made->task.labels = made->labels;
    *tile = made;
    return GRN_OK;
}

grn_status grn_binned_tile_run(grn_context *ctx, grn_binned_tile *tile, const float *labels,
                               int64_t columns, int64_t regulators, float *information,
                               int64_t stride)
{
    const grn_binned_regulators *own = tile->regulators;
    const int32_t *sums = tile->task.sums, *filled = tile->task.filled;
    GRN_TRY(count_cells(ctx, tile, labels, columns, regulators + 1));
    const double rows = (double)tile->task.rows, whole = log(rows);
    const double unit = 1 / (rows * (double)tile->task.scale),
                 correction = own->corrected / (2 * rows);
    for (int64_t slot = 1; slot <= regulators; slot++) {
        for (int64_t column = 0, at = slot * GRN_BINNED_COLUMNS; column < columns; column++, at++) {
            const double shared =
                whole + unit * (double)((int64_t)sums[at] - sums[column] - own->sums[slot]) +
                correction * (filled[column] + own->filled[slot] - filled[at] - 1);
            /* Independent bins give 0 only to rounding. */
            const bool some = shared > whole * 2e-7;
            information[column * stride + slot - 1] = some ? (float)shared : 0;
        }
    }
    return GRN_OK;
}
