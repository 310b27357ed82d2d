#include "pipeline/evidence.h"

#include <math.h>

#include "exec/executor.h"
#include "stats/blas.h"
#include "stats/profiles.h"

/* The share of the likely edges that may lack a significant correlation of the same sign. */
static const double UNSUPPORTED_SHARE = 0.05, SIGNIFICANT_Z = 2;
/* Hidden causes raise the residuals' mean squared correlation by this share of what noise gives,
 * and by as much as this many identical genes for each. */
static const double HIDDEN_SHARE = 0.5, HIDDEN_TWINS = 2;
static const double LIKELY = 0.3;
enum {
    TARGETS_TRIED = 200,
    MOST_REGULATORS = 8
};

double grn_mean_degree(const grn_network *found)
{
    double total = 0, targets = 0;
    for (int64_t first = 0; first < found->cells; first += found->regulators->count) {
        double degree = 0;
        for (int64_t r = 0; r < found->regulators->count; r++)
            degree += found->scores[first + r];
        total += degree;
        targets += degree > 0;
    }
    return total / fmax(targets, 1);
}

double grn_excess_correlation(const grn_dataset *data, const grn_network *correlations)
{
    double sum = 0, count = 0;
    for (int64_t cell = 0; cell < correlations->cells; cell++) {
        sum += correlations->scores[cell] * correlations->scores[cell];
        count += correlations->scores[cell] > 0;
    }
    return sum / fmax(count, 1) /
           (1 / (double)data->samples->count + 1 / (double)data->genes->count);
}

bool grn_is_supported(const grn_dataset *data, const grn_network *found,
                      const grn_network *correlations)
{
    const double significant = SIGNIFICANT_Z / sqrt((double)data->samples->count);
    double all = 0, unsupported = 0;
    for (int64_t cell = 0; cell < found->cells; cell++) {
        const double weight = found->scores[cell] * found->scores[cell];
        all += weight;
        if (correlations->signs[cell] != found->signs[cell] ||
            correlations->scores[cell] < significant)
            unsupported += weight;
    }
    return unsupported <= UNSUPPORTED_SHARE * all;
}

bool grn_has_hubs(const grn_network *found)
{
    const int64_t regulators = found->regulators->count;
    double sum = 0, squares = 0;
    for (int64_t r = 0; r < regulators; r++) {
        double degree = 0;
        for (int64_t cell = r; cell < found->cells; cell += regulators)
            degree += found->scores[cell];
        sum += degree;
        squares += degree * degree;
    }
    return squares - sum * sum / (double)regulators > sum;
}

/* Takes the first `count` rows, which are orthonormal, out of the next, and scales it to length 1.
 */
static void orthonormalise(const grn_kernels *kernels, float *rows, int64_t count, int64_t length)
{
    float *next = rows + count * length;
    for (const float *row = rows; row < next; row += length) {
        const float along = (float)kernels->dot_floats(row, next, length);
        for (int64_t i = 0; i < length; i++)
            next[i] -= along * row[i];
    }
    const double left = kernels->dot_floats(next, next, length);
    const float scale = left > 1e-6 * (double)length ? (float)(1 / sqrt(left)) : 0;
    for (int64_t i = 0; i < length; i++)
        next[i] *= scale;
}

static grn_status find_residual(grn_context *ctx, const grn_design *design,
                                const grn_network *found, int64_t target, float *residual)
{
    GRN_SCRATCH(pool, ctx);
    int64_t genes[MOST_REGULATORS + 1], count = 0;
    for (int64_t r = 0; r < found->width && count < MOST_REGULATORS; r++)
        if (found->scores[target * found->width + r] > LIKELY)
            genes[count++] = design->data->regulators.genes[r];
    genes[count] = design->data->targets.genes[target];
    grn_design_column column;
    float *rows;
    GRN_TRY(grn_design_column_init(&pool, design, &column));
    GRN_NEW(&pool, rows, (count + 1) * design->count);
    for (int64_t i = 0; i <= count; i++) {
        GRN_TRY(grn_profile(ctx, (grn_scaling){.kind = GRN_SCALE_Z_SCORES},
                            grn_design_predictor(design, genes[i], &column), design->count,
                            rows + i * design->count));
        orthonormalise(ctx->settings.kernels, rows, i, design->count);
    }
    GRN_COPY(residual, rows + count * design->count, design->count);
    return GRN_OK;
}

grn_status grn_has_hidden_causes(grn_context *ctx, const grn_dataset *data,
                                 const grn_network *found, bool *hidden)
{
    GRN_SCRATCH(pool, ctx);
    const int64_t samples = data->samples->count,
                  count = GRN_MIN(data->targets.count, TARGETS_TRIED);
    grn_design design;
    grn_entry *order;
    float *residuals, *products;
    GRN_TRY(grn_design_of_samples(&pool, data, NULL, &design));
    GRN_NEW(&pool, order, data->targets.count);
    GRN_NEW(&pool, residuals, count * samples);
    GRN_NEW(&pool, products, count * count);
    for (int64_t t = 0; t < data->targets.count;
         t++) /* neighbours in a file are often in one operon */
        order[t] =
            (grn_entry){(double)grn_mix_bits(grn_name_hash(data->targets.names->items[t])), t};
    GRN_TRY(grn_sort_descending(ctx, order, data->targets.count));
    for (int64_t i = 0; i < count; i++) {
        GRN_TRY(grn_poll(ctx));
        GRN_TRY(find_residual(ctx, &design, found, order[i].index, residuals + i * samples));
    }
    const grn_rows rows = {residuals, count, samples};
    grn_dot_rows(rows, rows, samples, products, count);
    double squares = 0, pairs = 0;
    for (int64_t i = 0; i < count * count; i++) {
        const bool counts = i / count != i % count && products[i] != 0;
        squares += counts * (double)(products[i] * products[i]);
        pairs += counts;
    }
    const double noise = 1 / (double)(samples - 1), excess = squares / fmax(pairs, 1) - noise;
    *hidden = excess > HIDDEN_SHARE * noise && excess * (double)data->genes->count > HIDDEN_TWINS;
    return GRN_OK;
}
