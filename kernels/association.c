/* Passes over rows of a matrix of associations. Rows are padded with zeros to whole cache lines. */
#include "kernels/vector.h"

enum {
    LINE = 16, /* floats */
    LINE_VECTORS = LINE / FLOATS
};

GRN_INLINE floats size_of(floats x)
{
    return (floats)((ints)x & INT32_MAX);
}

GRN_INLINE floats smaller(floats a, floats b)
{
    return choose_floats(a < b, a, b);
}

GRN_INLINE floats larger(floats a, floats b)
{
    return choose_floats(a > b, a, b);
}

void GRN_KERNEL(finish_correlations)(float *row, const float *scales, float scale, int64_t count,
                                     bool information)
{
    floats *values = float_vectors(row);
    for (int64_t v = 0; v * FLOATS < count; v++) {
        const floats r =
            at_most(at_least(values[v] * (const_float_vectors(scales)[v] * scale), -1), 1);
        values[v] = r;
        if (!information)
            continue;
        /* For small q, 1 - q would lose its digits: -ln(1 - q) / 2 = atanh(q / (2 - q)). */
        const floats q = at_most(r * r, 0.999999F), s = q / (2.0F - q), s2 = s * s;
        const floats weak = s * (1.0F + s2 * (1.0F / 3 + s2 * (1.0F / 5 + s2 * (1.0F / 7))));
        const floats shared = choose_floats(q < 0.25F, weak, -0.5F * logarithm(1.0F - q));
        values[v] = (floats)((ints)shared | ((ints)r & INT32_MIN));
    }
}

GRN_INLINE void transpose_four(const float *from, float *to, int64_t stride)
{
    four rows[4];
    for (int i = 0; i < 4; i++)
        rows[i] = *(const four *)(const void *)(from + i * stride);
    GRN_UNROLL
    for (int i = 0; i < 4; i++)
        *(four *)(void *)(to + i * stride) = (four){rows[0][i], rows[1][i], rows[2][i], rows[3][i]};
}

/* In blocks of whole cache lines, and those in blocks that stay in cache. */
void GRN_KERNEL(mirror)(float *values, int64_t size, int64_t stride, int64_t left)
{
    enum {
        BAND = GRN_MIRROR_COLUMNS
    };
    const int64_t whole = size / BAND * BAND;
    for (int64_t top = left + BAND; top < whole; top += LINE)
        for (int64_t column = left; column < left + BAND; column += 4)
            for (int64_t row = top; row < top + LINE; row += 4)
                transpose_four(values + row * stride + column, values + column * stride + row,
                               stride);
    for (int64_t column = left; column < size && column < left + BAND; column++) {
        const int64_t band_end = column < whole ? (column / BAND + 1) * BAND : size;
        for (int64_t row = column + 1; row < band_end; row++)
            values[column * stride + row] = values[row * stride + column];
        for (int64_t row = whole; row < size && column < whole; row++)
            values[column * stride + row] = values[row * stride + column];
    }
}

/* The strongest neighbour at each place within a cache line. They are nearly as good witnesses as
 * the strongest of all, and need no sorting. */
static void find_strong(const floats *own, int64_t vectors, int32_t *strong)
{
    for (int part = 0; part < LINE_VECTORS; part++) {
        floats best = {0};
        ints place = {0};
        for (int64_t v = part; v < vectors; v += LINE_VECTORS) {
            const ints better = size_of(own[v]) > best;
            best = larger(size_of(own[v]), best);
            place = (better & (lane_numbers() + (int32_t)(v * FLOATS))) | (~better & place);
        }
        for (int lane = 0; lane < FLOATS; lane++)
            strong[part * FLOATS + lane] = place[lane];
    }
}

static bool has_witness(const floats *a, const floats *b, int64_t vectors, float limit)
{
    enum {
        RUN = 8 * LINE_VECTORS
    };
    for (int64_t first = 0; first < vectors; first += RUN) {
        floats best = {0};
        for (int64_t v = first; v < first + RUN && v < vectors; v++)
            best = larger(best, smaller(size_of(a[v]), size_of(b[v])));
        if (sum_of_lanes(choose_floats(best > limit, all_floats(1), all_floats(0))) > 0)
            return true;
    }
    return false;
}

_Static_assert((int)LINE <= (int)GRN_PRUNING_SLOTS, "each witness needs a slot");

static const floats *row_of(const grn_pruning_task *task, int64_t regulator, int slot)
{
    return const_float_vectors(task->among ? task->among + regulator * task->stride
                                           : task->load(task->user, regulator, slot));
}

/* A few strong neighbours remove most edges in one pass, and only the rest need every third gene.
 */
int64_t GRN_KERNEL(prune)(const grn_pruning_task *task, const float *row, int64_t count,
                          int32_t *kept)
{
    const floats *own = const_float_vectors(row);
    const int64_t vectors = task->stride / FLOATS;
    int32_t strong[LINE];
    find_strong(own, vectors, strong);
    const floats *witnesses[LINE];
    float strengths[LINE];
    for (int i = 0; i < LINE; i++) {
        witnesses[i] = row_of(task, strong[i], i);
        strengths[i] = __builtin_fabsf(row[strong[i]]);
    }

    int64_t suspects = 0;
    for (int64_t v = 0; v * FLOATS < count; v++) {
        floats best[2] = {0};
        GRN_UNROLL
        for (int i = 0; i < LINE; i++)
            best[i % 2] =
                larger(best[i % 2], smaller(size_of(witnesses[i][v]), all_floats(strengths[i])));
        const floats weight = size_of(own[v]);
        const ints stands = (weight > 0) & (larger(best[0], best[1]) <= weight + task->margin);
        for (unsigned lanes = lanes_set(stands); lanes; lanes &= lanes - 1)
            kept[suspects++] = (int32_t)(v * FLOATS) + __builtin_ctz(lanes);
    }

    int64_t survivors = 0;
    for (int64_t i = 0; i < suspects && kept[i] < count; i++) {
        const floats *other = row_of(task, kept[i], 0);
        if (task->among && i + 1 < suspects && kept[i + 1] < count)
            __builtin_prefetch(task->among + kept[i + 1] * task->stride);
        kept[survivors] = kept[i];
        survivors +=
            !has_witness(own, other, vectors, __builtin_fabsf(row[kept[i]]) + task->margin);
    }
    return survivors;
}

double GRN_KERNEL(dot_floats)(const float *a, const float *b, int64_t count)
{
    enum {
        CHAINS = 4 * DOUBLES
    }; /* hide the latency of adding */
    double sums[CHAINS] = {0}, sum = 0;
    int64_t i = 0;
    for (; i + CHAINS <= count; i += CHAINS)
        for (int j = 0; j < CHAINS; j++)
            sums[j] += (double)a[i + j] * (double)b[i + j];
    for (; i < count; i++)
        sum += (double)a[i] * (double)b[i];
    for (int j = 0; j < CHAINS; j++)
        sum += sums[j];
    return sum;
}

void GRN_KERNEL(widen)(const float *restrict values, int64_t count, double *restrict sizes,
                       int8_t *restrict signs)
{
    for (int64_t i = 0; i < count; i++)
        sizes[i] = (double)__builtin_fabsf(values[i]);
    if (signs)
        for (int64_t i = 0; i < count; i++)
            signs[i] = (int8_t)((values[i] > 0) - (values[i] < 0));
}
