#include "pipeline/auto/evidence.h"

#include <math.h>

#include "core/poll.h"
#include "data/rows.h"
#include "pipeline/auto/constants.h"
#include "stats/blas.h"
#include "stats/profiles.h"

typedef struct {
    double *out_degrees; /* by regulator */
    double edges, regulated_targets;
    double weight, unsupported_weight;
    double squared_correlations, correlated_pairs;
} totals;

static void add_degrees(const grn_row *found, totals *sums)
{
    double degree = 0;
    for (int64_t r = 0; r < found->count; r++) {
        degree += found->scores[r];
        sums->out_degrees[r] += found->scores[r];
    }
    sums->edges += degree;
    sums->regulated_targets += degree > 0;
}

static void add_correlations(const grn_row *found, const grn_row *correlations, double significant,
                             totals *sums)
{
    totals own = *sums;
    for (int64_t r = 0; r < found->count; r++) {
        const double weight = found->scores[r] * found->scores[r], size = correlations->scores[r];
        own.weight += weight;
        own.unsupported_weight +=
            weight * ((correlations->signs[r] != found->signs[r]) | (size < significant));
        own.squared_correlations += size * size;
        own.correlated_pairs += size > 0;
    }
    *sums = own;
}

static bool has_hubs(const double *out_degrees, int64_t regulators)
{
    double sum = 0, squares = 0;
    for (int64_t r = 0; r < regulators; r++) {
        sum += out_degrees[r];
        squares += out_degrees[r] * out_degrees[r];
    }
    return squares - sum * sum / (double)regulators > sum;
}

grn_status grn_weigh_evidence(grn_context *ctx, const grn_dataset *data, const grn_network *found,
                              const grn_network *correlations, grn_evidence *evidence)
{
    GRN_SCRATCH(pool, ctx);
    const double samples = (double)data->samples->count;
    grn_row_reader *readers[2] = {0};
    totals sums = {0};
    GRN_NEW(&pool, sums.out_degrees, data->regulators.count);
    GRN_TRY(grn_row_reader_new(&pool, found, &readers[0]));
    if (correlations)
        GRN_TRY(grn_row_reader_new(&pool, correlations, &readers[1]));
    for (int64_t t = 0; t < data->targets.count; t++) {
        grn_row rows[2];
        GRN_TRY(grn_poll(ctx));
        GRN_TRY(grn_read_whole_row(readers[0], t, &rows[0]));
        add_degrees(&rows[0], &sums);
        if (!correlations)
            continue;
        GRN_TRY(grn_read_whole_row(readers[1], t, &rows[1]));
        add_correlations(&rows[0], &rows[1], SIGNIFICANT_Z / sqrt(samples), &sums);
    }
    *evidence = (grn_evidence){
        .mean_degree = sums.edges / fmax(sums.regulated_targets, 1),
        .has_hubs = has_hubs(sums.out_degrees, data->regulators.count),
        .is_supported = sums.unsupported_weight <= UNSUPPORTED_SHARE * sums.weight,
        .excess_correlation = sums.squared_correlations / fmax(sums.correlated_pairs, 1) /
                              (1 / samples + 1 / (double)data->genes->count)};
    return GRN_OK;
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

static grn_status find_residual(grn_context *ctx, const grn_design *design, grn_row_reader *found,
                                int64_t target, float *residual)
{
    GRN_SCRATCH(pool, ctx);
    int64_t genes[MOST_REGULATORS + 1], count = 0;
    grn_row row;
    GRN_TRY(grn_read_whole_row(found, target, &row));
    for (int64_t r = 0; r < row.count && count < MOST_REGULATORS; r++)
        if (row.scores[r] > LIKELY)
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

grn_status grn_has_confounders(grn_context *ctx, const grn_dataset *data, const grn_network *found,
                               bool *confounded)
{
    GRN_SCRATCH(pool, ctx);
    const int64_t samples = data->samples->count,
                  count = GRN_MIN(data->targets.count, TARGETS_TRIED);
    grn_design design;
    grn_row_reader *reader;
    grn_entry *order;
    float *residuals, *products;
    GRN_TRY(grn_design_of_samples(&pool, data, NULL, &design));
    GRN_TRY(grn_row_reader_new(&pool, found, &reader));
    GRN_NEW(&pool, order, data->targets.count);
    GRN_NEW(&pool, residuals, count * samples);
    GRN_NEW(&pool, products, count * count);
    /* At random, since neighbours in a file are often in one operon. */
    for (int64_t t = 0; t < data->targets.count; t++)
        order[t] =
            (grn_entry){(double)grn_mix_bits(grn_name_hash(data->targets.names->items[t])), t};
    GRN_TRY(grn_sort_descending(ctx, order, data->targets.count));
    for (int64_t i = 0; i < count; i++) {
        GRN_TRY(grn_poll(ctx));
        GRN_TRY(find_residual(ctx, &design, reader, order[i].index, residuals + i * samples));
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
    *confounded =
        excess > CONFOUNDED_SHARE * noise && excess * (double)data->genes->count > CONFOUNDED_TWINS;
    return GRN_OK;
}
