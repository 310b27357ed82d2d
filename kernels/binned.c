/* Joint histograms of binned variables, with one column in each vector lane.
 *
 * A lane's word holds eight counters of four bits, one for each of eight of the column's bins. With
 * the rows grouped by the regulator's bin, one addition counts a row into all of them. Counters
 * move to bytes before they overflow, and from bytes to words. */
#include "kernels/vector.h"

enum {
    SPAN = 4,
    TILE_VECTORS = GRN_BINNED_COLUMNS / FLOATS,
    DIGITS = 8,
    DIGIT_ROWS = 15,
    BYTE_ROWS = 255
};

typedef struct {
    words part[SPAN];
} span;

static void fill_plane(const grn_binned_task *task, int32_t first_bin, int64_t first, span *plane)
{
    const ints *labels = (const ints *)(const void *)task->labels + first;
    for (int64_t row = 0; row < task->rows; row++, labels += TILE_VECTORS) {
        for (int v = 0; v < SPAN; v++) {
            const words digit = (words)(labels[v] - first_bin);
            plane[row].part[v] = ((words)(digit < DIGITS) & 1) << (digit % DIGITS * 4);
        }
    }
}

/* Adds up at most BYTE_ROWS rows. Digit d is then byte d / 2 of bytes[d % 2]. */
GRN_INLINE void count_rows(const span *plane, const int32_t *row, const int32_t *end, span bytes[2])
{
    bytes[0] = bytes[1] = (span){0};
    while (row < end) {
        const int32_t *stop = end - row > DIGIT_ROWS ? row + DIGIT_ROWS : end;
        span digits = {0};
        for (; row < stop; row++) {
            GRN_UNROLL
            for (int v = 0; v < SPAN; v++)
                digits.part[v] += plane[*row].part[v];
        }
        GRN_UNROLL
        for (int v = 0; v < SPAN; v++) {
            bytes[0].part[v] += digits.part[v] & 0x0f0f0f0f;
            bytes[1].part[v] += digits.part[v] >> 4 & 0x0f0f0f0f;
        }
    }
}

GRN_INLINE words byte_count(const span bytes[2], int digit, int v)
{
    return bytes[digit % 2].part[v] >> (digit / 2 * 8) & 0xff;
}

static void add_bin(const grn_binned_task *task, const span *plane, const int32_t *row,
                    const int32_t *end, int digits, ints *sums, ints *filled)
{
    span bytes[2], carried[DIGITS];
    const bool large = end - row > BYTE_ROWS;
    for (int digit = 0; large && digit < digits; digit++)
        carried[digit] = (span){0};
    for (; end - row > BYTE_ROWS; row += BYTE_ROWS) {
        count_rows(plane, row, row + BYTE_ROWS, bytes);
        for (int digit = 0; digit < digits; digit++)
            for (int v = 0; v < SPAN; v++)
                carried[digit].part[v] += byte_count(bytes, digit, v);
    }
    count_rows(plane, row, end, bytes);
    for (int digit = 0; digit < digits; digit++) {
        GRN_UNROLL
        for (int v = 0; v < SPAN; v++) {
            ints count = (ints)byte_count(bytes, digit, v);
            if (large)
                count += (ints)carried[digit].part[v];
            /* The logarithm of 0 is finite here, so an empty cell adds 0. */
            const floats n = __builtin_convertvector(count, floats);
            sums[v] += __builtin_convertvector(n * task->scale * logarithm(n) + 0.5F, ints);
            filled[v] -= count > 0;
        }
    }
}

void GRN_KERNEL(binned_add_cells)(const grn_binned_task *task, int64_t first_bin)
{
    span *plane = (void *)task->plane;
    const int digits = (int)(task->bins - first_bin < DIGITS ? task->bins - first_bin : DIGITS);
    for (int64_t vector = 0; vector * FLOATS < task->columns; vector += SPAN) {
        fill_plane(task, (int32_t)first_bin, vector, plane);
        for (int64_t r = 0; r < task->regulators; r++) {
            const int32_t *rows = task->order + r * task->rows, *ends = task->ends + r * task->bins;
            for (int64_t bin = 0, start = 0; bin < task->bins; start = ends[bin++])
                if (ends[bin] > start)
                    add_bin(task, plane, rows + start, rows + ends[bin], digits,
                            (ints *)(void *)task->sums + r * TILE_VECTORS + vector,
                            (ints *)(void *)task->filled + r * TILE_VECTORS + vector);
        }
    }
}
