/* The chance of each candidate for one free place in a regression, with a candidate in each lane.
 * A candidate is two columns, and the Gram matrix has the prior's 1 on its diagonal. */
#include <string.h>

#include "kernels/vector.h"

static const float LEAST_PIVOT = 1; /* the prior's, which only rounding could take away */

/* One step of Cholesky's method, across all columns. Returns the squared error that it removes. */
static float eliminate(const grn_selection_task *task, int64_t column, int64_t done)
{
    const int64_t width = 2 * task->count, half = task->count / FLOATS;
    float *own = task->factors + done * width;
    floats *row = float_vectors(own);
    memcpy(own, task->gram + column * width, (size_t)width * sizeof *own);
    for (const float *earlier = task->factors; earlier < own; earlier += width) {
        const float factor = earlier[column];
        for (int64_t v = 0; v < 2 * half; v++)
            row[v] -= factor * const_float_vectors(earlier)[v];
    }
    const float inverse =
        1 / __builtin_sqrtf(own[column] > LEAST_PIVOT ? own[column] : LEAST_PIVOT);
    const float explained = task->coefficients[column] * inverse;
    floats *left = float_vectors(task->coefficients), *blocks = float_vectors(task->blocks);
    for (int64_t v = 0; v < half; v++) {
        const floats first = row[v] *= inverse, second = row[half + v] *= inverse;
        left[v] -= explained * first;
        left[half + v] -= explained * second;
        blocks[v] -= first * first;
        blocks[half + v] -= second * second;
        blocks[2 * half + v] -= first * second;
    }
    return explained * explained;
}

float GRN_KERNEL(weigh_candidates)(const grn_selection_task *task, const int32_t *members,
                                   int count, float log_places)
{
    const int64_t half = task->count / FLOATS;
    memcpy(task->coefficients, task->products, 2 * (size_t)task->count * sizeof(float));
    memcpy(task->blocks, task->diagonal, 3 * (size_t)task->count * sizeof(float));
    float error = task->squares;
    for (int i = 0; i < 2 * count; i++)
        error -= eliminate(task, members[i / 2] + i % 2 * task->count, i);
    error = error > 1e-6F * task->squares ? error : 1e-6F * task->squares;

    floats *left = float_vectors(task->coefficients), *chances = float_vectors(task->chances),
           most = {0};
    const floats *blocks = const_float_vectors(task->blocks);
    for (int64_t v = 0; v < half; v++) {
        const floats a = at_least(blocks[v], LEAST_PIVOT),
                     b = at_least(blocks[half + v], LEAST_PIVOT), c = blocks[2 * half + v];
        const floats determinant = at_least(a * b - c * c, LEAST_PIVOT), x = left[v],
                     y = left[half + v];
        left[v] = (b * x - c * y) / determinant;
        left[half + v] = (a * y - c * x) / determinant;
        const floats remaining = at_least(1.0F - (left[v] * x + left[half + v] * y) / error, 1e-6F);
        floats odds = const_float_vectors(task->log_odds)[v] - log_places -
                      task->half_rows * logarithm(remaining) - 0.5F * logarithm(determinant);
        for (int i = 0; i < count; i++)
            odds = choose_floats(lane_numbers() == members[i] - (int32_t)(v * FLOATS),
                                 all_floats(GRN_IMPOSSIBLE), odds);
        chances[v] = odds;
        most = choose_floats(odds > most, odds, most);
    }
    float largest = 0;
    for (int lane = 0; lane < FLOATS; lane++)
        largest = most[lane] > largest ? most[lane] : largest;
    floats sum = {0};
    for (int64_t v = 0; v < half; v++)
        sum += chances[v] = (floats)((chances[v] > largest - 60) &
                                     (ints)exponential(at_least(chances[v] - largest, -60)));
    const float none = largest < 60 ? exponential(all_floats(-largest))[0] : 0,
                scale = 1 / (none + sum_of_lanes(sum));
    for (int64_t v = 0; v < half; v++)
        chances[v] *= scale;
    return none * scale;
}
