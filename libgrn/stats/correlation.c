#include "stats/correlation.h"

#include <math.h>

#include "core/poll.h"
#include "stats/blas.h"

enum {
    LINE = 16,
    WORK_A_POLL = 1 << 30
};
static const float DELICATE =
    1.15F; /* information past r^2 = 0.9, where 1 - r^2 needs more digits */

static float inverse_length(const grn_kernels *kernels, const float *profile, int64_t rows)
{
    const double squares = kernels->dot_floats(profile, profile, rows);
    return squares > 0 ? (float)(1 / sqrt(squares)) : 0;
}

grn_status grn_correlator_init(grn_pool *pool, const float *profiles, int64_t count, int64_t rows,
                               bool information, grn_correlator *correlator)
{
    *correlator = (grn_correlator){.profiles = profiles, .rows = rows, .information = information};
    GRN_NEW(pool, correlator->scales, count + LINE);
    for (int64_t i = 0; i < count; i++)
        correlator->scales[i] =
            inverse_length(pool->ctx->settings.kernels, profiles + i * rows, rows);
    return GRN_OK;
}

static float careful_information(const grn_kernels *kernels, const float *a, const float *b,
                                 int64_t rows)
{
    const double product = kernels->dot_floats(a, b, rows);
    const double squared =
        product * product / (kernels->dot_floats(a, a, rows) * kernels->dot_floats(b, b, rows));
    return (float)copysign(log1p(-fmin(squared, 0.999999)) / 2, product);
}

grn_status grn_correlate(grn_context *ctx, const grn_correlator *correlator, const float *profiles,
                         int64_t columns, int64_t regulators, float *values, int64_t stride)
{
    const grn_kernels *kernels = ctx->settings.kernels;
    const int64_t rows = correlator->rows, most = LINE * grn_blocks(WORK_A_POLL, columns * rows);
    for (int64_t first = 0; first < regulators; first += most) {
        GRN_TRY(grn_poll(ctx));
        grn_dot_rows((grn_rows){profiles, columns, rows},
                     (grn_rows){correlator->profiles + first * rows,
                                GRN_MIN(most, regulators - first), rows},
                     rows, values + first, stride);
    }
    for (int64_t column = 0; column < columns; column++, profiles += rows, values += stride) {
        GRN_TRY(grn_poll(ctx));
        kernels->finish_correlations(values, correlator->scales,
                                     inverse_length(kernels, profiles, rows), regulators,
                                     correlator->information);
        for (int64_t line = 0; correlator->information && line < regulators; line += LINE) {
            int delicate = 0;
            for (int i = 0; i < LINE; i++)
                delicate += fabsf(values[line + i]) > DELICATE;
            for (int64_t r = line; delicate && r < line + LINE; r++)
                if (fabsf(values[r]) > DELICATE)
                    values[r] = careful_information(kernels, profiles,
                                                    correlator->profiles + r * rows, rows);
        }
    }
    return GRN_OK;
}
