#include "stats/spline_mi.h"

#include <math.h>

#include "core/poll.h"
#include "core/summary.h"

/* Slot 0 holds a constant, whose joint entropy with a column is the column's own entropy. */
struct grn_spline_regulators {
    grn_spline spline;
    int64_t slots, rows, chunks;
    float *weights;
    grn_spline_point *points;
    int32_t *ends;
    float *entropies;
    bool *varies;
};

struct grn_spline_tile {
    const grn_spline_regulators *regulators;
    grn_spline_task task;
    float *positions;
    bool varies[GRN_SPLINE_COLUMNS];
};

/* The uniform knots, repeated at both ends. */
static double knot(int64_t index, int64_t intervals)
{
    return (double)GRN_MIN(GRN_MAX(index, 0), intervals);
}

/* The Cox-de Boor recurrence, on the polynomials of one interval. */
static void expand_basis(int64_t order, int64_t interval, int64_t intervals, float polynomial[3][3])
{
    const double middle = (double)interval + 0.5;
    double basis[3][3] = {{1}};
    for (int64_t degree = 1; degree < order; degree++) {
        double raised[3][3] = {{0}};
        for (int64_t j = 0; j < degree; j++) {
            const double left = knot(interval + j + 1 - degree, intervals),
                         right = knot(interval + j + 1, intervals);
            for (int64_t power = 0; power < degree; power++) {
                const double term = basis[j][power] / (right - left);
                raised[j][power] += (right - middle) * term;
                raised[j][power + 1] -= term;
                raised[j + 1][power] += (middle - left) * term;
                raised[j + 1][power + 1] += term;
            }
        }
        memcpy(basis, raised, sizeof basis);
    }
    for (int j = 0; j < 3; j++)
        for (int power = 0; power < 3; power++)
            polynomial[j][power] = (float)basis[j][power];
}

typedef struct {
    double low, scale;
} axis;

static axis fit_axis(const grn_spline_regulators *regulators, const double *values)
{
    const grn_range range = grn_range_of(values, regulators->rows);
    return (axis){range.low, grn_range_varies(range)
                                 ? (double)regulators->spline.intervals / (range.high - range.low)
                                 : 0};
}

static float position_on(axis along, double value)
{
    return (float)((value - along.low) * along.scale);
}

/* Sorts one chunk by interval, and adds its weighted powers of u to `moments`. */
static void sort_chunk(grn_spline_regulators *regulators, int64_t slot, int64_t chunk, axis along,
                       const double *values, double moments[][3])
{
    const int64_t start = chunk * GRN_SPLINE_CHUNK;
    const int32_t count = (int32_t)GRN_MIN(regulators->rows - start, GRN_SPLINE_CHUNK);
    const int32_t last = (int32_t)regulators->spline.intervals - 1;
    grn_spline_point *points = regulators->points + slot * regulators->rows + start;
    int32_t *ends = regulators->ends + (slot * regulators->chunks + chunk) * (last + 1);

    int32_t intervals[GRN_SPLINE_CHUNK], sizes[GRN_SPLINE_MAX_BINS] = {0};
    float offsets[GRN_SPLINE_CHUNK];
    for (int32_t row = 0; row < count; row++) {
        const float position = position_on(along, values[start + row]);
        intervals[row] = GRN_MIN((int32_t)position, last);
        offsets[row] = position - (float)intervals[row] - 0.5F;
    }
    for (int32_t row = 0; row < count; row++)
        sizes[intervals[row]]++;
    for (int32_t interval = 0, first = 0; interval <= last; first += sizes[interval++])
        ends[interval] = first;
    for (int32_t row = 0; row < count; row++) {
        const float u = offsets[row];
        const double weight = regulators->weights[start + row];
        points[ends[intervals[row]]++] = (grn_spline_point){u, u * u, row};
        moments[intervals[row]][0] += weight;
        moments[intervals[row]][1] += weight * (double)u;
        moments[intervals[row]][2] += weight * (double)(u * u);
    }
}

static void set_slot(grn_spline_regulators *regulators, int64_t slot, axis along,
                     const double *values)
{
    const grn_spline *spline = &regulators->spline;
    double moments[GRN_SPLINE_MAX_BINS][3] = {{0}}, masses[GRN_SPLINE_MAX_BINS + 2] = {0},
           entropy = 0;
    for (int64_t chunk = 0; chunk < regulators->chunks; chunk++)
        sort_chunk(regulators, slot, chunk, along, values, moments);
    for (int64_t interval = 0; interval < spline->intervals; interval++)
        for (int j = 0; j < 3; j++)
            for (int power = 0; power < 3; power++)
                masses[interval + j] +=
                    (double)spline->polynomial[interval][j][power] * moments[interval][power];
    for (int64_t bin = 0; bin < spline->bins; bin++)
        if (masses[bin] > 0)
            entropy -= masses[bin] * log(masses[bin]);
    regulators->entropies[slot] = (float)entropy;
    regulators->varies[slot] = along.scale > 0;
}

void grn_spline_regulators_set(grn_spline_regulators *regulators, int64_t regulator,
                               const double *values)
{
    set_slot(regulators, regulator + 1, fit_axis(regulators, values), values);
}

grn_status grn_spline_regulators_new(grn_pool *pool, int64_t bins, int64_t order, int64_t count,
                                     const double *weights, int64_t rows,
                                     grn_spline_regulators **regulators)
{
    grn_spline_regulators *made;
    GRN_NEW(pool, made, 1);
    const int64_t intervals = bins - order + 1;
    made->spline.bins = bins;
    made->spline.intervals = intervals;
    for (int64_t interval = 0; interval < intervals; interval++)
        expand_basis(order, interval, intervals, made->spline.polynomial[interval]);
    made->slots = count + 1;
    made->rows = rows;
    made->chunks = grn_blocks(rows, GRN_SPLINE_CHUNK);
    GRN_NEW(pool, made->weights, rows);
    GRN_NEW(pool, made->points, grn_product(made->slots, rows + GRN_SPLINE_LOOKAHEAD));
    GRN_NEW(pool, made->ends, grn_product(made->slots, made->chunks * intervals));
    GRN_NEW(pool, made->entropies, made->slots);
    GRN_NEW(pool, made->varies, made->slots);
    for (int64_t row = 0; row < rows; row++)
        made->weights[row] = (float)weights[row];
    set_slot(made, 0, (axis){0, 0}, weights); /* on this axis any values are a constant */
    *regulators = made;
    return GRN_OK;
}

grn_status grn_spline_tile_new(grn_pool *pool, const grn_spline_regulators *regulators,
                               grn_spline_tile **tile)
{
    grn_spline_tile *made;
    GRN_NEW(pool, made, 1);
    GRN_NEW(pool, made->positions, regulators->rows * GRN_SPLINE_COLUMNS);
    made->regulators = regulators;
    made->task = (grn_spline_task){.spline = &regulators->spline,
                                   .rows = regulators->rows,
                                   .weights = regulators->weights,
                                   .points = regulators->points,
                                   .ends = regulators->ends,
                                   .positions = made->positions};
    GRN_NEW(pool, made->task.plane, regulators->rows * GRN_SPLINE_COLUMNS);
    GRN_NEW(pool, made->task.histograms,
            (regulators->spline.bins + 2) * GRN_SPLINE_GROUP * GRN_SPLINE_COLUMNS);
    GRN_NEW(pool, made->task.entropies, regulators->slots * GRN_SPLINE_COLUMNS);
    *tile = made;
    return GRN_OK;
}

void grn_spline_tile_set(grn_spline_tile *tile, int64_t column, const double *values)
{
    const axis along = fit_axis(tile->regulators, values);
    for (int64_t row = 0; row < tile->task.rows; row++)
        tile->positions[row * GRN_SPLINE_COLUMNS + column] = position_on(along, values[row]);
    tile->varies[column] = along.scale > 0;
}

grn_status grn_spline_tile_run(grn_context *ctx, grn_spline_tile *tile, int64_t columns,
                               int64_t regulators, float *information, int64_t stride)
{
    grn_spline_task *task = &tile->task;
    task->columns = columns;
    task->regulators = regulators + 1;
    GRN_ZERO(task->entropies, task->regulators * GRN_SPLINE_COLUMNS);
    for (int64_t bin = 0; bin < task->spline->bins; bin++) {
        GRN_TRY(grn_poll(ctx));
        ctx->settings.kernels->spline_add_entropy(task, bin);
    }
    for (int64_t slot = 1; slot <= regulators; slot++) {
        const float *joint = task->entropies + slot * GRN_SPLINE_COLUMNS;
        for (int64_t column = 0; column < columns; column++) {
            const float shared =
                task->entropies[column] - joint[column] + tile->regulators->entropies[slot];
            const bool defined = tile->varies[column] && tile->regulators->varies[slot];
            information[column * stride + slot - 1] = defined ? GRN_MAX(shared, 0) : 0;
        }
    }
    return GRN_OK;
}
