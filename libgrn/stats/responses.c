/* The sparse products take a row of the other matrix in each lane. */
#include "stats/responses.h"

#include "core/pool.h"

enum {
    LANES = GRN_RESPONSE_LANES
};

static void dot_lanes(const grn_responses *responses, grn_rows values, float *products,
                      int64_t stride, float *by_sample)
{
    double totals[LANES] = {0};
    for (int64_t m = 0; m < responses->samples; m++)
        for (int64_t lane = 0; lane < values.count; lane++)
            totals[lane] +=
                (double)(by_sample[m * LANES + lane] = values.values[lane * values.stride + m]);
    for (int64_t output = 0; output < responses->outputs; output++) {
        float sums[LANES] = {0};
        for (int64_t i = responses->starts[output]; i < responses->starts[output + 1]; i++) {
            const float *row = by_sample + (int64_t)responses->departures[i].sample * LANES,
                        excess = responses->departures[i].excess;
#pragma omp simd
            for (int lane = 0; lane < LANES; lane++)
                sums[lane] += excess * row[lane];
        }
        for (int64_t lane = 0; lane < values.count; lane++)
            products[lane * stride + output] =
                (float)((double)sums[lane] + (double)responses->bases[output] * totals[lane]);
    }
}

static void mix_lanes(const grn_responses *responses, grn_rows shares, float *mixtures,
                      float *by_sample)
{
    double bases[LANES] = {0};
    GRN_ZERO(by_sample, responses->samples * LANES);
    for (int64_t output = 0; output < responses->outputs; output++) {
        float own[LANES] = {0};
        for (int64_t lane = 0; lane < shares.count; lane++) {
            own[lane] = shares.values[lane * shares.stride + output];
            bases[lane] += (double)(own[lane] * responses->bases[output]);
        }
        for (int64_t i = responses->starts[output]; i < responses->starts[output + 1]; i++) {
            float *row = by_sample + (int64_t)responses->departures[i].sample * LANES;
            const float excess = responses->departures[i].excess;
#pragma omp simd
            for (int lane = 0; lane < LANES; lane++)
                row[lane] += excess * own[lane];
        }
    }
    for (int64_t m = 0; m < responses->samples; m++)
        for (int64_t lane = 0; lane < shares.count; lane++)
            mixtures[lane * responses->samples + m] =
                (float)(bases[lane] + (double)by_sample[m * LANES + lane]);
}

static grn_rows lanes_from(grn_rows rows, int64_t first)
{
    return (grn_rows){rows.values + first * rows.stride, GRN_MIN(rows.count - first, LANES),
                      rows.stride};
}

void grn_responses_dot(const grn_responses *responses, grn_rows values, float *products,
                       int64_t stride, float *scratch)
{
    if (responses->dense)
        grn_dot_rows(values, (grn_rows){responses->dense, responses->outputs, responses->samples},
                     responses->samples, products, stride);
    for (int64_t first = 0; !responses->dense && first < values.count; first += LANES)
        dot_lanes(responses, lanes_from(values, first), products + first * stride, stride, scratch);
}

void grn_responses_mix(const grn_responses *responses, grn_rows shares, float *mixtures,
                       float *scratch)
{
    if (responses->dense)
        grn_mix_rows(shares, (grn_rows){responses->dense, responses->outputs, responses->samples},
                     responses->samples, mixtures, responses->samples);
    for (int64_t first = 0; !responses->dense && first < shares.count; first += LANES)
        mix_lanes(responses, lanes_from(shares, first), mixtures + first * responses->samples,
                  scratch);
}

static double sparse_energy(const grn_responses *responses, int64_t output)
{
    const double base = (double)responses->bases[output];
    double squares = base * base * (double)responses->samples;
    for (int64_t i = responses->starts[output]; i < responses->starts[output + 1]; i++)
        squares += (double)responses->departures[i].excess *
                   ((double)responses->departures[i].excess + 2 * base);
    return squares;
}

double grn_responses_energy(const grn_kernels *kernels, const grn_responses *responses)
{
    const int64_t samples = responses->samples;
    double energy = 0;
    for (int64_t i = 0; i < responses->outputs; i++)
        energy += (responses->dense ? kernels->dot_floats(responses->dense + i * samples,
                                                          responses->dense + i * samples, samples)
                                    : sparse_energy(responses, i)) /
                  (double)samples;
    return energy;
}
