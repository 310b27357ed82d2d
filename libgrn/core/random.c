#include "core/random.h"

/* The constants are SplitMix64's (Steele, Lea and Flood 2014). */
static const uint64_t GOLDEN_STEP = 0x9e3779b97f4a7c15U;

uint64_t grn_mix_bits(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

grn_random grn_random_stream(uint64_t seed, grn_stream_use use, int64_t index)
{
    const uint64_t family = grn_mix_bits(grn_mix_bits(seed) + GOLDEN_STEP * (uint64_t)use);
    return (grn_random){.key = grn_mix_bits(family + GOLDEN_STEP * (uint64_t)index)};
}

uint64_t grn_random_bits(grn_random *random)
{
    return grn_mix_bits(random->key + GOLDEN_STEP * ++random->counter);
}

double grn_random_uniform(grn_random *random)
{
    return ((double)(grn_random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

int64_t grn_random_below(grn_random *random, int64_t count)
{
    return (int64_t)(((__uint128_t)grn_random_bits(random) * (uint64_t)count) >> 64);
}

void grn_random_permutation(grn_random *random, int64_t *order, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        const int64_t other = grn_random_below(random, i + 1);
        order[i] = other < i ? order[other] : i;
        order[other] = i;
    }
}
