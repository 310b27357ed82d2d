#include "methods/keller/binary.h"

#include <math.h>

#include "core/order.h"
#include "core/poll.h"

static grn_status find_twins(grn_context *ctx, int64_t rows, grn_binary *binary)
{
    GRN_SCRATCH(pool, ctx);
    const int64_t count = binary->regulators.count;
    grn_entry *digests;
    GRN_NEW(&pool, digests, count);
    for (int64_t r = 0; r < count; r++) {
        const float *values = binary->values + r * binary->stride;
        uint64_t digest = 0;
        for (int64_t row = 0; row < rows; row++)
            digest = (row % 64 ? digest : grn_mix_bits(digest)) ^
                     (uint64_t)(values[row] == values[0]) << row % 64;
        digests[r] = (grn_entry){(double)(grn_mix_bits(digest) >> 11), r};
        binary->next_twin[r] = -1;
    }
    GRN_TRY(grn_sort_descending(ctx, digests, count));
    for (int64_t i = 1; i < count; i++) {
        const int64_t a = digests[i - 1].index, b = digests[i].index;
        if (digests[i].value == digests[i - 1].value &&
            fabs(ctx->settings.kernels->dot_floats(binary->values + a * binary->stride,
                                                   binary->values + b * binary->stride, rows)) ==
                (double)rows) {
            binary->next_twin[a] = b;
            binary->follows_twin[b] = true;
        }
    }
    return GRN_OK;
}

grn_status grn_binary_init(grn_pool *pool, const grn_design *design, int64_t padding,
                           grn_binary *binary)
{
    grn_design_column column;
    GRN_TRY(grn_design_column_init(pool, design, &column));
    GRN_TRY(
        grn_design_varying_by_name(pool, design, &design->data->regulators, &binary->regulators));
    GRN_TRY(grn_varying_by_gene(pool, design->data, &binary->regulators, &binary->regulator_of));
    const int64_t count = binary->regulators.count;
    binary->stride = grn_blocks(design->count, padding) * padding;
    GRN_NEW(pool, binary->values, grn_product(count, binary->stride));
    GRN_NEW(pool, binary->next_twin, count);
    GRN_NEW(pool, binary->follows_twin, count);
    for (int64_t r = 0; r < count; r++) {
        GRN_TRY(grn_poll(pool->ctx));
        GRN_TRY(grn_profile(pool->ctx, (grn_scaling){.kind = GRN_SCALE_HALVES},
                            grn_design_predictor(design, binary->regulators.genes[r], &column),
                            design->count, binary->values + r * binary->stride));
    }
    return find_twins(pool->ctx, design->count, binary);
}
