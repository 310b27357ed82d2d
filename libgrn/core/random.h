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
    GRN_STREAM_SPLIT,
    GRN_STREAM_TREES,
    GRN_STREAM_SAMPLER,
    GRN_STREAM_FACTORS,
    GRN_STREAM_NULL,
    GRN_STREAM_THINNING
} grn_stream_use;

typedef struct grn_random {
    uint64_t key, counter;
} grn_random;

/* The key of a stream can be the seed of further streams. */
grn_random grn_random_stream(uint64_t seed, grn_stream_use use, int64_t index);

/* The constants are SplitMix64's (Steele, Lea and Flood 2014). */
#define GRN_GOLDEN_STEP UINT64_C(0x9e3779b97f4a7c15)

/* A bijection in which every bit of the result depends on every bit of `bits`. */
static inline uint64_t grn_mix_bits(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static inline uint64_t grn_random_bits(grn_random *random)
{
    return grn_mix_bits(random->key + GRN_GOLDEN_STEP * ++random->counter);
}

/* Strictly between 0 and 1. */
double grn_random_uniform(grn_random *random);

/* From 0 to count - 1. */
static inline int64_t grn_random_below(grn_random *random, int64_t count)
{
    return (int64_t)(((__uint128_t)grn_random_bits(random) * (uint64_t)count) >> 64);
}

/* Fills `order` with 0 to count - 1, shuffled. */
void grn_random_permutation(grn_random *random, int64_t *order, int64_t count);

#endif
