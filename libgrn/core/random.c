#include "core/random.h"

grn_random grn_random_stream(uint64_t seed, grn_stream_use use, int64_t index)
{
    const uint64_t family = grn_mix_bits(grn_mix_bits(seed) + GRN_GOLDEN_STEP * (uint64_t)use);
    return (grn_random){.key = grn_mix_bits(family + GRN_GOLDEN_STEP * (uint64_t)index)};
}

double grn_random_uniform(grn_random *random)
{
    return ((double)(grn_random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

void grn_random_permutation(grn_random *random, int64_t *order, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        const int64_t other = grn_random_below(random, i + 1);
        order[i] = other < i ? order[other] : i;
        order[other] = i;
    }
}
