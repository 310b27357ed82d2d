/* The first two principal components, by power iteration, for data that have no embedding. */
#include <math.h>
#include <string.h>

#include "findings.h"

enum {
    MOST_ROUNDS = 200
};

static const double SETTLED = 1e-7;     /* 1 - the cosine between two rounds */
static const double NEGLIGIBLE = 1e-12; /* of the variance */

static double dot(const double *first, const double *second, int64_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < count; i++)
        sum += first[i] * second[i];
    return sum;
}

static void add_times(double *to, double times, const double *from, int64_t count)
{
#pragma omp simd
    for (int64_t i = 0; i < count; i++)
        to[i] += times * from[i];
}

static void centre(double *row, int64_t samples)
{
    double sum = 0, present = 0;
    for (int64_t s = 0; s < samples; s++) {
        sum += isfinite(row[s]) ? row[s] : 0;
        present += isfinite(row[s]) ? 1 : 0;
    }
    for (int64_t s = 0; s < samples; s++)
        row[s] = isfinite(row[s]) ? row[s] - sum / present : 0;
}

/* Returns the leading eigenvalue, and its unit vector. That starts as the longest row. */
static double find_leading(const double *values, int64_t rows, int64_t samples, double *vector)
{
    double *next = allocate(samples, sizeof *next), longest = 0, eigenvalue = 0;
    for (const double *row = values; row < values + rows * samples; row += samples) {
        const double length = sqrt(dot(row, row, samples));
        for (int64_t s = 0; length > longest && s < samples; s++)
            vector[s] = row[s] / length;
        longest = fmax(longest, length);
    }
    for (int round = 0; longest > 0 && round < MOST_ROUNDS && !interrupted(); round++) {
        memset(next, 0, (size_t)samples * sizeof *next);
        for (const double *row = values; row < values + rows * samples; row += samples)
            add_times(next, dot(row, vector, samples), row, samples);
        eigenvalue = sqrt(dot(next, next, samples));
        const double cosine = dot(next, vector, samples) / eigenvalue;
        for (int64_t s = 0; s < samples; s++)
            vector[s] = next[s] / eigenvalue;
        if (1 - cosine < SETTLED)
            break;
    }
    return eigenvalue;
}

void find_components(double *values, int64_t rows, int64_t samples, double *points,
                     double shares[2])
{
    for (int64_t row = 0; row < rows; row++)
        centre(values + row * samples, samples);
    const double total = dot(values, values, rows * samples);
    for (int axis = 0; axis < 2; axis++) {
        double *vector = allocate(samples, sizeof *vector);
        const double found = find_leading(values, rows, samples, vector),
                     eigenvalue = found > NEGLIGIBLE * total ? found : 0;
        shares[axis] = eigenvalue > 0 ? eigenvalue / total : 0;
        for (int64_t s = 0; s < samples; s++)
            points[2 * s + axis] = vector[s] * sqrt(eigenvalue);
        for (double *row = values; row < values + rows * samples; row += samples)
            add_times(row, -dot(row, vector, samples), vector, samples);
    }
}
