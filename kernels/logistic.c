/* Logistic regression on variables that are -1 or 1, with one sample in each vector lane. */
#include "kernels/vector.h"

grn_logistic_sums GRN_KERNEL(logistic_linearise)(const grn_logistic_task *task)
{
    floats loss = {0}, curvature = {0};
    for (int64_t v = 0; v < task->stride / FLOATS; v++) {
        const floats label = const_float_vectors(task->labels)[v],
                     weight = const_float_vectors(task->weights)[v];
        const floats margin = 2.0F * label * const_float_vectors(task->fitted)[v];
        const floats odds = exponential(-at_most((floats)((ints)margin & INT32_MAX), 30));
        const floats likelier = 1.0F / (1.0F + odds), rarer = odds * likelier;
        loss += weight * (logarithm(1.0F + odds) + at_least(-margin, 0));
        float_vectors(task->residuals)[v] =
            2.0F * weight * label * choose_floats(margin > 0, rarer, likelier);
        curvature += float_vectors(task->curvatures)[v] = 4.0F * weight * rarer * likelier;
    }
    return (grn_logistic_sums){sum_of_lanes(loss), sum_of_lanes(curvature)};
}

GRN_INLINE float dot(const floats *a, const floats *b, int64_t vectors)
{
    floats sums[4] = {0};
    for (int64_t v = 0; v < vectors; v += 4) {
        GRN_UNROLL
        for (int i = 0; i < 4; i++)
            sums[i] += a[v + i] * b[v + i];
    }
    return sum_of_lanes((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

float GRN_KERNEL(logistic_sweep)(const grn_logistic_task *task, grn_coefficient *terms,
                                 int64_t count, float penalty, float curvature, bool only_active)
{
    const int64_t vectors = task->stride / FLOATS;
    floats *residuals = float_vectors(task->residuals);
    float largest = 0;
    for (grn_coefficient *term = terms; term < terms + count; term++) {
        if (only_active && term->value == 0)
            continue;
        const floats *x = const_float_vectors(task->variables + term->variable * task->stride);
        const float pull = dot(x, residuals, vectors) + curvature * term->value;
        const float excess = __builtin_fabsf(pull) - penalty;
        const float value = excess > 0 ? __builtin_copysignf(excess / curvature, pull) : 0;
        const float change = value - term->value;
        if (change == 0)
            continue;
        term->value = value;
        largest = largest > __builtin_fabsf(change) ? largest : __builtin_fabsf(change);
        for (int64_t v = 0; v < vectors; v++)
            residuals[v] -= change * x[v] * const_float_vectors(task->curvatures)[v];
    }
    return largest * curvature;
}

void GRN_KERNEL(logistic_fit)(const grn_logistic_task *task, const grn_coefficient *terms,
                              int64_t count)
{
    floats *fitted = float_vectors(task->fitted);
    for (int64_t v = 0; v < task->stride / FLOATS; v++)
        fitted[v] = (floats){0};
    for (const grn_coefficient *term = terms; term < terms + count; term++) {
        const floats *x = const_float_vectors(task->variables + term->variable * task->stride);
        const float value = term->value;
        for (int64_t v = 0; value != 0 && v < task->stride / FLOATS; v++)
            fitted[v] += value * x[v];
    }
}
