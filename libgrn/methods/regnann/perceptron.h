/* Perceptrons with one input, and the engines that train them. An engine only takes the steps that
 * it is given; all else is here and in training.h, whichever engine runs. */
#ifndef GRN_METHODS_REGNANN_PERCEPTRON_H
#define GRN_METHODS_REGNANN_PERCEPTRON_H

#include "core/pool.h"

/* Fills in the layout of a shape whose counts and flags are set. */
void grn_perceptron_lay_out(grn_perceptron_shape *shape, int64_t width);

/* The inputs that a perceptron sees in one segment: its nodes, or online the most steps. */
int64_t grn_perceptron_inputs(const grn_perceptron_shape *shape);

/* Uniform within 0.5 / sqrt(fan-in) of 0. A weight depends on `key` and on its output's own key,
 * and not on the layout. */
void grn_perceptron_initialise(const grn_perceptron_shape *shape, uint64_t key,
                               const uint64_t *output_keys, int64_t self, float *weights);

/* Adds `share` of the outputs for an input of 1. `scratch` has room for rows + stride. */
void grn_perceptron_read(const grn_perceptron_shape *shape, const float *weights, float share,
                         float *scratch, float *outputs);

/* Perceptrons that take their steps together. */
typedef struct grn_perceptron_batch {
    const grn_perceptron_shape *shape;
    int64_t count;
    float *weights;             /* [perceptron][size] */
    grn_segment *segments;      /* [perceptron] */
    grn_perceptron_size *sizes; /* [perceptron] */
    float *inputs;              /* [perceptron][grn_perceptron_inputs()] */
    const float *responses; /* [perceptron][node][stride], or online [step][stride] for them all */
} grn_perceptron_batch;

/* The batch's weights are the engine's from `start`, and up to date again after `fetch`. */
typedef struct grn_engine {
    void *state;
    grn_status (*start)(void *state, const grn_perceptron_batch *batch);
    grn_status (*advance)(void *state, const grn_perceptron_batch *batch);
    grn_status (*fetch)(void *state, const grn_perceptron_batch *batch);
} grn_engine;

/* For batches of one, so that the weights stay in cache. The shape has the kernels' width. */
GRN_MUST_CHECK grn_status grn_cpu_engine(grn_pool *pool, const grn_perceptron_shape *shape,
                                         grn_engine *engine);

#endif
