/* The sparse products take a row of the other matrix in each lane. */
#include "stats/responses.h"

#include "core/pool.h"

enum {
    LANES = GRN_GOAL_LANES
};

static void dot_lanes(const grn_goals *goals, grn_rows values, float *products, int64_t stride,
                      float *by_sample)
{
    double totals[LANES] = {0};
    for (int64_t m = 0; m < goals->samples; m++)
        for (int64_t lane = 0; lane < values.count; lane++)
            totals[lane] +=
                (double)(by_sample[m * LANES + lane] = values.values[lane * values.stride + m]);
    for (int64_t output = 0; output < goals->outputs; output++) {
        float sums[LANES] = {0};
        for (int64_t i = goals->starts[output]; i < goals->starts[output + 1]; i++) {
            const float *row = by_sample + (int64_t)goals->departures[i].sample * LANES,
                        excess = goals->departures[i].excess;
#pragma omp simd
            for (int lane = 0; lane < LANES; lane++)
                sums[lane] += excess * row[lane];
        }
        for (int64_t lane = 0; lane < values.count; lane++)
            products[lane * stride + output] =
                (float)((double)sums[lane] + (double)goals->bases[output] * totals[lane]);
    }
}

static void mix_lanes(const grn_goals *goals, grn_rows shares, float *mixtures, float *by_sample)
{
    double bases[LANES] = {0};
    GRN_ZERO(by_sample, goals->samples * LANES);
    for (int64_t output = 0; output < goals->outputs; output++) {
        float own[LANES] = {0};
        for (int64_t lane = 0; lane < shares.count; lane++) {
            own[lane] = shares.values[lane * shares.stride + output];
            bases[lane] += (double)(own[lane] * goals->bases[output]);
        }
        for (int64_t i = goals->starts[output]; i < goals->starts[output + 1]; i++) {
            float *row = by_sample + (int64_t)goals->departures[i].sample * LANES;
            const float excess = goals->departures[i].excess;
#pragma omp simd
            for (int lane = 0; lane < LANES; lane++)
                row[lane] += excess * own[lane];
        }
    }
    for (int64_t m = 0; m < goals->samples; m++)
        for (int64_t lane = 0; lane < shares.count; lane++)
            mixtures[lane * goals->samples + m] =
                (float)(bases[lane] + (double)by_sample[m * LANES + lane]);
}

static grn_rows lanes_from(grn_rows rows, int64_t first)
{
    return (grn_rows){rows.values + first * rows.stride, GRN_MIN(rows.count - first, LANES),
                      rows.stride};
}

void grn_goals_dot(const grn_goals *goals, grn_rows values, float *products, int64_t stride,
                   float *scratch)
{
    if (goals->dense)
        grn_dot_rows(values, (grn_rows){goals->dense, goals->outputs, goals->samples},
                     goals->samples, products, stride);
    for (int64_t first = 0; !goals->dense && first < values.count; first += LANES)
        dot_lanes(goals, lanes_from(values, first), products + first * stride, stride, scratch);
}

void grn_goals_mix(const grn_goals *goals, grn_rows shares, float *mixtures, float *scratch)
{
    if (goals->dense)
        grn_mix_rows(shares, (grn_rows){goals->dense, goals->outputs, goals->samples},
                     goals->samples, mixtures, goals->samples);
    for (int64_t first = 0; !goals->dense && first < shares.count; first += LANES)
        mix_lanes(goals, lanes_from(shares, first), mixtures + first * goals->samples, scratch);
}

static double sparse_energy(const grn_goals *goals, int64_t output)
{
    const double base = (double)goals->bases[output];
    double squares = base * base * (double)goals->samples;
    for (int64_t i = goals->starts[output]; i < goals->starts[output + 1]; i++)
        squares +=
            (double)goals->departures[i].excess * ((double)goals->departures[i].excess + 2 * base);
    return squares;
}

double grn_goals_energy(const grn_kernels *kernels, const grn_goals *goals)
{
    const int64_t samples = goals->samples;
    double energy = 0;
    for (int64_t i = 0; i < goals->outputs; i++)
        energy += (goals->dense ? kernels->dot_floats(goals->dense + i * samples,
                                                      goals->dense + i * samples, samples)
                                : sparse_energy(goals, i)) /
                  (double)samples;
    return energy;
}
