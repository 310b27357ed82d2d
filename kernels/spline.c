/* Joint entropy of B-spline histograms, with one column in each vector lane.
 *
 * Within one knot interval a regulator's three weights are quadratics in u. So for the rows in
 * that interval it is enough to sum t, t u and t u^2, where t is the column's weight in one bin:
 * one addition and two multiply-adds a row, in registers, where a matrix product takes ten. */
#include "kernels/vector.h"

/* Three sums for each of four vectors fill the sixteen registers of SSE2 and AVX2. */
enum {
    SPAN = 4,
    CACHE_LINE = 64,
    TILE_VECTORS = GRN_SPLINE_COLUMNS / FLOATS
};

static const float SMALLEST_MASS = 1e-30F;

typedef struct {
    floats part[SPAN];
} span;

/* The weight in `bin` of each row of the columns that start at vector `first`. */
static void fill_plane(const grn_spline_task *task, int64_t bin, int64_t first, span *plane)
{
    const grn_spline *spline = task->spline;
    const int32_t last = (int32_t)spline->intervals - 1;
    float piece[3][3] = {{0}};
    for (int j = 0; j < 3; j++)
        for (int power = 0; power < 3 && bin - j >= 0 && bin - j <= last; power++)
            piece[j][power] = spline->polynomial[bin - j][j][power];

    const floats *positions = const_float_vectors(task->positions) + first;
    for (int64_t row = 0; row < task->rows; row++, positions += TILE_VECTORS) {
        const float weight = task->weights[row];
        for (int v = 0; v < SPAN; v++) {
            ints interval = __builtin_convertvector(positions[v], ints);
            interval += interval > last;
            const floats u = positions[v] - __builtin_convertvector(interval, floats) - 0.5F;
            ints value = {0};
            GRN_UNROLL
            for (int j = 0; j < 3; j++)
                value |= (interval == (int32_t)bin - j) &
                         (ints)(piece[j][0] + u * (piece[j][1] + u * piece[j][2]));
            plane[row].part[v] = (floats)value * weight;
        }
    }
}

static void add_chunk(const grn_spline *spline, const grn_spline_point *points, const int32_t *ends,
                      const span *plane, span *histogram)
{
    const grn_spline_point *point = points;
    for (int64_t interval = 0; interval < spline->intervals; interval++) {
        const grn_spline_point *end = points + ends[interval];
        if (point == end)
            continue;
        floats plain[SPAN] = {0}, linear[SPAN] = {0}, square[SPAN] = {0};
        for (; point < end; point++) {
            const span *row = &plane[point->row];
            for (int line = 0; line < (int)sizeof(span); line += CACHE_LINE)
                __builtin_prefetch((const char *)&plane[point[GRN_SPLINE_LOOKAHEAD].row] + line);
            GRN_UNROLL
            for (int v = 0; v < SPAN; v++) {
                const floats t = row->part[v];
                plain[v] += t;
                linear[v] += t * point->u;
                square[v] += t * point->u_squared;
            }
        }
        for (int j = 0; j < 3; j++) {
            const float *c = spline->polynomial[interval][j];
            GRN_UNROLL
            for (int v = 0; v < SPAN; v++)
                histogram[interval + j].part[v] +=
                    plain[v] * c[0] + linear[v] * c[1] + square[v] * c[2];
        }
    }
}

static void add_entropy(const span *histogram, int64_t bins, floats *entropies)
{
    for (int v = 0; v < SPAN; v++) {
        floats sum = {0};
        for (int64_t bin = 0; bin < bins; bin++) {
            const floats mass = at_least(histogram[bin].part[v], SMALLEST_MASS);
            sum += mass * logarithm(mass);
        }
        entropies[v] -= sum;
    }
}

static void add_group(const grn_spline_task *task, const span *plane, int64_t first, int64_t count,
                      floats *entropies)
{
    const grn_spline *spline = task->spline;
    const int64_t chunks = (task->rows + GRN_SPLINE_CHUNK - 1) / GRN_SPLINE_CHUNK;
    const int64_t depth = spline->bins + 2;
    span *histograms = (void *)task->histograms;
    for (int64_t chunk = 0; chunk < chunks; chunk++) {
        const int64_t start = chunk * GRN_SPLINE_CHUNK;
        for (int64_t r = first; r < first + count; r++) {
            span *histogram = histograms + (chunks > 1 ? (r - first) * depth : 0);
            for (int64_t bin = 0; bin < depth && chunk == 0; bin++)
                histogram[bin] = (span){0};
            add_chunk(spline, task->points + r * task->rows + start,
                      task->ends + (r * chunks + chunk) * spline->intervals, plane + start,
                      histogram);
            if (chunk == chunks - 1)
                add_entropy(histogram, spline->bins, entropies + r * TILE_VECTORS);
        }
    }
}

void GRN_KERNEL(spline_add_entropy)(const grn_spline_task *task, int64_t bin)
{
    span *plane = (void *)task->plane;
    for (int64_t vector = 0; vector * FLOATS < task->columns; vector += SPAN) {
        fill_plane(task, bin, vector, plane);
        for (int64_t first = 0; first < task->regulators; first += GRN_SPLINE_GROUP) {
            const int64_t left = task->regulators - first;
            add_group(task, plane, first, left < GRN_SPLINE_GROUP ? left : GRN_SPLINE_GROUP,
                      float_vectors(task->entropies) + vector);
        }
    }
}
