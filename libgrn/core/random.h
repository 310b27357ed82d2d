/* Counter-based random streams: a draw depends only on the key and on its place in the stream. */
#ifndef GRN_CORE_RANDOM_H
#define GRN_CORE_RANDOM_H

#include <stdint.h>

/* Seeded results depend on these numbers, so new uses go at the end. */
typedef enum {
    GRN_STREAM_RESAMPLE = 1,
    GRN_STREAM_FOLDS,
    GRN_STREAM_TOPOLOGY,
    GRN_STREAM_KINETICS,
    GRN_STREAM_PERTURBED_GENES,
    GRN_STREAM_EXPERIMENT,
    GRN_STREAM_RESTART,
    GRN_STREAM_WEIGHTS,
    GRN_STREAM_EPOCH,
    GRN_STREAM_SPLIT
} grn_stream_use;

typedef struct grn_random {
    uint64_t key, counter;
} grn_random;

/* The key of a stream can be the seed of further streams. */
grn_random grn_random_stream(uint64_t seed, grn_stream_use use, int64_t index);

uint64_t grn_random_bits(grn_random *random);

/* Strictly between 0 and 1. */
double grn_random_uniform(grn_random *random);

/* From 0 to count - 1. */
int64_t grn_random_below(grn_random *random, int64_t count);

/* Fills `order` with 0 to count - 1, shuffled. */
void grn_random_permutation(grn_random *random, int64_t *order, int64_t count);

/* A bijection in which every bit of the result depends on every bit of `bits`. */
uint64_t grn_mix_bits(uint64_t bits);

#endif
