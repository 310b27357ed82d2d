#include "math/scaling.h"

#include <math.h>

#include "math/order.h"
#include "math/summary.h"

grn_status grn_scale_range(grn_context *ctx, double *values, int64_t count)
{
    (void)ctx;
    const grn_range range = grn_range_of(values, count);
    const bool varies = grn_range_varies(range);
    for (int64_t i = 0; i < count; i++)
        values[i] = varies ? 2 * (values[i] - range.low) / (range.high - range.low) - 1 : 0;
    return GRN_OK;
}

grn_status grn_scale_ranks(grn_context *ctx, double *values, int64_t count)
{
    GRN_TRY(grn_centred_ranks(ctx, values, count));
    const grn_range range = grn_range_of(values, count);
    const double furthest = fmax(fmax(range.high, -range.low), 1);
    for (int64_t i = 0; i < count; i++)
        values[i] /= furthest;
    return GRN_OK;
}
