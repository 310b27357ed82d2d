/* The two ways to train perceptrons that predict every output from one input. */
#ifndef GRN_METHODS_REGNANN_TRAINING_H
#define GRN_METHODS_REGNANN_TRAINING_H

#include "methods/regnann/perceptron.h"
#include "stats/responses.h"

/* What all the perceptrons of a run share. */
typedef struct grn_training {
    grn_perceptron_shape shape;
    double rate, momentum;
    int64_t epochs, samples;
    int64_t readings;            /* online: the last epochs, whose outputs are averaged */
    grn_responses responses;     /* if online, they are dense, and [sample][output] */
    double response_energy;      /* the sum over outputs of their mean square */
    const uint64_t *output_keys; /* for initial weights */
} grn_training;

enum {
    GRN_CONDENSED_TOGETHER = 4 /* inputs in one matrix product; its rounding depends on this */
};

/* One thread's means of training up to `capacity` inputs, `batch_size` at a time. */
typedef struct grn_trainer grn_trainer;

GRN_MUST_CHECK grn_status grn_trainer_new(grn_pool *pool, const grn_training *training,
                                          grn_engine engine, int64_t capacity, int64_t batch_size,
                                          grn_trainer **trainer);

/* Sets the inputs in order from 0, up to `count`. Each has a value from -1 to 1 in every sample,
 * and is the output `self` unless that is -1. */
GRN_MUST_CHECK grn_status grn_trainer_set(grn_trainer *trainer, int64_t index, int64_t count,
                                          const double *values, int64_t self, uint64_t key);

/* Trains them from the start that `seed` gives, and fills outputs[input][output]. */
GRN_MUST_CHECK grn_status grn_trainer_run(grn_trainer *trainer, uint64_t seed, float *outputs);

#endif
