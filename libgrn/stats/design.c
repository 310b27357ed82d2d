#include "stats/design.h"

#include "core/order.h"

/* The row behind each draw. */
static grn_status draw_rows(grn_pool *pool, const grn_resample *resample, int64_t rows,
                            int64_t **drawn)
{
    int64_t *outer = NULL;
    if (resample->outer)
        GRN_TRY(draw_rows(pool, resample->outer, rows, &outer));
    grn_random random = {.key = resample->key};
    GRN_NEW(pool, *drawn, rows);
    for (int64_t i = 0; i < rows; i++) {
        const int64_t row = grn_random_below(&random, rows);
        (*drawn)[i] = outer ? outer[row] : row;
    }
    return GRN_OK;
}

grn_status grn_resample_counts(grn_pool *pool, const grn_resample *resample, int64_t rows,
                               int64_t **counts)
{
    int64_t *drawn = NULL;
    if (resample)
        GRN_TRY(draw_rows(pool, resample, rows, &drawn));
    GRN_NEW(pool, *counts, rows);
    for (int64_t i = 0; i < rows; i++)
        (*counts)[drawn ? drawn[i] : i]++;
    return GRN_OK;
}

static grn_status median_step(grn_pool *pool, const grn_dataset *data, double *median)
{
    double *steps;
    int64_t count = 0;
    GRN_NEW(pool, steps, data->samples->count);
    for (int64_t s = 0; s < data->samples->count; s++)
        if (data->sample_info[s].previous >= 0 && data->sample_info[s].point == s)
            steps[count++] = data->sample_info[s].step;
    *median = count ? grn_median(steps, count) : 0;
    return GRN_OK;
}

static grn_status add_row(grn_pool *pool, grn_design *design, int64_t *capacity, grn_design_row row)
{
    GRN_GROW(pool, design->rows, *capacity, design->count + 1);
    design->rows[design->count++] = row;
    return GRN_OK;
}

/* Adds the pairs that end at the time point `later`, back as far as one stimulus holds. */
static grn_status add_pairs(grn_pool *pool, grn_design *design, int64_t *capacity, int64_t later,
                            int64_t lags)
{
    const grn_sample *info = design->data->sample_info;
    const int64_t stimulus = info[info[later].previous].stimulus;
    double span = 0;
    for (int64_t lag = 0, point = later; lag < lags && info[point].previous >= 0; lag++) {
        span += info[point].step;
        point = info[point].previous;
        if (info[point].stimulus != stimulus)
            break;
        for (int64_t sample = point; sample >= 0; sample = info[sample].next_replicate)
            GRN_TRY(add_row(pool, design, capacity, (grn_design_row){sample, later, span}));
    }
    return GRN_OK;
}

static grn_status list_rows(grn_pool *pool, grn_design *design, int64_t lags)
{
    const grn_dataset *data = design->data;
    int64_t capacity = 0;
    for (int64_t s = 0; s < data->samples->count; s++) {
        const grn_sample *info = &data->sample_info[s];
        if (!grn_sample_in_series(info)) {
            GRN_TRY(add_row(pool, design, &capacity, (grn_design_row){s, -1, 0}));
        } else if (info->stimulus != data->sample_info[info->point].stimulus) {
            return GRN_FAIL(pool->ctx, GRN_ERROR_DATA,
                            "samples %s and %s are at the same time of one series but have "
                            "different stimuli; put them in separate series",
                            data->samples->items[info->point], data->samples->items[s]);
        } else if (info->previous >= 0 && info->point == s) {
            GRN_TRY(add_pairs(pool, design, &capacity, s, lags));
            design->dynamic = true;
        }
    }
    return GRN_OK;
}

grn_status grn_design_init(grn_pool *pool, const grn_dataset *data, double tau, int64_t lags,
                           const grn_resample *resample, grn_design *design)
{
    *design = (grn_design){.data = data, .tau = tau};
    if (tau == 0)
        GRN_TRY(median_step(pool, data, &design->tau));
    GRN_TRY(list_rows(pool, design, lags));

    const int64_t all = design->count;
    int64_t *counts;
    GRN_TRY(grn_resample_counts(pool, resample, all, &counts));
    GRN_NEW(pool, design->weights, all);
    design->count_before_resampling = all;
    design->count = 0;
    for (int64_t row = 0; row < all; row++) {
        design->rows[design->count] = design->rows[row];
        design->weights[design->count] = (double)counts[row] / (double)all;
        design->count += counts[row] > 0;
    }
    return GRN_OK;
}

grn_status grn_design_of_samples(grn_pool *pool, const grn_dataset *data,
                                 const grn_resample *resample, grn_design *design)
{
    const int64_t samples = data->samples->count;
    int64_t *counts;
    *design = (grn_design){.data = data, .count_before_resampling = samples, .plain = !resample};
    GRN_TRY(grn_resample_counts(pool, resample, samples, &counts));
    GRN_NEW(pool, design->rows, samples);
    GRN_NEW(pool, design->weights, samples);
    for (int64_t sample = 0; sample < samples; sample++) {
        design->weights[sample] = 1 / (double)samples;
        for (int64_t copy = 0; copy < counts[sample]; copy++)
            design->rows[design->count++] = (grn_design_row){sample, -1, 0};
    }
    return GRN_OK;
}

grn_status grn_design_shuffle(grn_pool *pool, grn_design *design, grn_random *random)
{
    const grn_design before = *design;
    int64_t *order;
    design->plain = false;
    GRN_NEW(pool, order, design->count);
    GRN_NEW(pool, design->rows, design->count);
    GRN_NEW(pool, design->weights, design->count);
    grn_random_permutation(random, order, design->count);
    for (int64_t row = 0; row < design->count; row++) {
        design->rows[row] = before.rows[order[row]];
        design->weights[row] = before.weights[order[row]];
    }
    return GRN_OK;
}

grn_status grn_design_column_init(grn_pool *pool, const grn_design *design,
                                  grn_design_column *column)
{
    GRN_NEW(pool, column->samples, design->data->samples->count);
    GRN_NEW(pool, column->values, design->count);
    return GRN_OK;
}

double *grn_design_predictor(const grn_design *design, int64_t gene, grn_design_column *column)
{
    const double *levels = design->activities && design->activities[gene]
                               ? design->activities[gene]
                               : grn_dataset_fetch(design->data, gene, column->samples);
    if (design->plain)
        return GRN_COPY(column->values, levels, design->count);
    for (int64_t row = 0; row < design->count; row++)
        column->values[row] = levels[design->rows[row].sample];
    return column->values;
}

double *grn_design_response(const grn_design *design, int64_t gene, grn_design_column *column)
{
    const grn_sample *info = design->data->sample_info;
    const double *levels = grn_dataset_fetch(design->data, gene, column->samples);
    for (int64_t row = 0; row < design->count; row++) {
        const grn_design_row *pair = &design->rows[row];
        const double level = levels[pair->sample];
        double change = 0, span = 0;
        for (int64_t later = pair->later; later >= 0; later = info[later].next_replicate) {
            change += levels[later] - level;
            span += pair->span;
        }
        column->values[row] = span > 0 ? level + design->tau * change / span : level;
    }
    return column->values;
}
