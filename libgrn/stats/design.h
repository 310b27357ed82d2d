/* The rows on which regulation is regressed, from dx/dt = -x / tau + sum beta x.
 *
 * A steady state gives X = Y = x. Two points of a series give X = x(t) and
 * Y = x(t) + tau (x(t') - x(t)) / (t' - t), where x(t') is the mean of its replicates. */
#ifndef GRN_STATS_DESIGN_H
#define GRN_STATS_DESIGN_H

#include "core/random.h"
#include "data/dataset.h"

/* A bootstrap sample. Methods that have the same rows draw the same ones from it. */
typedef struct grn_resample {
    uint64_t key;
    const struct grn_resample *outer; /* the sample that this one is drawn from, or NULL */
} grn_resample;

/* How often each of `rows` rows is in the sample. With no resample, once each. */
GRN_MUST_CHECK grn_status grn_resample_counts(grn_pool *pool, const grn_resample *resample,
                                              int64_t rows, int64_t **counts);

typedef struct grn_design_row {
    int64_t sample;
    int64_t later; /* a time point, or -1 */
    double span;
} grn_design_row;

typedef struct grn_design {
    const grn_dataset *data;
    grn_design_row *rows;
    double *weights; /* positive, summing to 1 */
    int64_t count;
    int64_t count_before_resampling;
    double tau;                /* 0 if it was not given and there are no series */
    const double **activities; /* NULL, or by gene: NULL, or what stands for its X in each sample */
    bool dynamic;              /* whether Y differs from X */
    bool plain;                /* whether the rows are just the samples, in order */
} grn_design;

/* Pairs points up to `lags` steps apart. A `tau` of 0 asks for the median step. */
GRN_MUST_CHECK grn_status grn_design_init(grn_pool *pool, const grn_dataset *data, double tau,
                                          int64_t lags, const grn_resample *resample,
                                          grn_design *design);

/* Every sample as a row of equal weight, as often as it was drawn, whatever was done to it. */
GRN_MUST_CHECK grn_status grn_design_of_samples(grn_pool *pool, const grn_dataset *data,
                                                const grn_resample *resample, grn_design *design);

GRN_MUST_CHECK grn_status grn_design_shuffle(grn_pool *pool, grn_design *design,
                                             grn_random *random);

/* One thread's room for a column. */
typedef struct grn_design_column {
    double *samples, *values;
} grn_design_column;

GRN_MUST_CHECK grn_status grn_design_column_init(grn_pool *pool, const grn_design *design,
                                                 grn_design_column *column);

/* Fill and return column->values with a gene's X, or its Y. */
double *grn_design_predictor(const grn_design *design, int64_t gene, grn_design_column *column);
double *grn_design_response(const grn_design *design, int64_t gene, grn_design_column *column);

#endif
