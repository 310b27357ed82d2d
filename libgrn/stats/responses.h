/* What perceptrons are to predict, as [output][sample], and its two products. An output that has
 * one value in most samples is held as that base and its departures from it. */
#ifndef GRN_STATS_RESPONSES_H
#define GRN_STATS_RESPONSES_H

#include "kernels/kernels.h"
#include "stats/blas.h"

enum {
    GRN_RESPONSE_LANES = 16
};

typedef struct grn_departure {
    int32_t sample;
    float excess;
} grn_departure;

typedef struct grn_responses {
    int64_t outputs, samples;
    const float *dense; /* or NULL, and then the rest */
    float *bases;
    int64_t *starts; /* of each output's departures, and their end */
    grn_departure *departures;
} grn_responses;

/* As grn_dot_rows() and grn_mix_rows() with the responses for b. Unless those are dense, `scratch`
 * has room for GRN_RESPONSE_LANES values a sample. */
void grn_responses_dot(const grn_responses *responses, grn_rows values, float *products,
                       int64_t stride, float *scratch);
void grn_responses_mix(const grn_responses *responses, grn_rows shares, float *mixtures,
                       float *scratch);

/* The sum over the outputs of their mean square. */
double grn_responses_energy(const grn_kernels *kernels, const grn_responses *responses);

#endif
