#include "stats/gene_matrix.h"

#include <math.h>

#include "core/order.h"
#include "core/summary.h"
#include "data/views.h"
#include "exec/executor.h"
#include "stats/profiles.h"

enum {
    TILE = 64,
    MOST_STRATA = 50, /* of depth, within which the samples are shuffled */
    SMALLEST_STRATUM = 50
};
/* A variable is gone if less than this share of its squares is left. */
static const double NEGLIGIBLE = 1e-10;

uint64_t grn_row_key(const grn_gene_matrix *matrix, int64_t row)
{
    return grn_name_hash(matrix->measurement->data->genes->items[matrix->genes[row]]);
}

static double weighted_dot(const grn_gene_matrix *matrix, const double *a, const double *b)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t s = 0; s < matrix->rows.samples; s++)
        sum += matrix->weights[s] * a[s] * b[s];
    return sum;
}

static void remove_covariates(const grn_gene_matrix *matrix, double *variable)
{
    if (matrix->measurement->data->view.covariates)
        grn_covariates_remove(matrix->measurement->data->view.covariates, variable);
}

static void take_residuals(const grn_gene_matrix *matrix, double *restrict variable)
{
    const double *first = matrix->basis[0], *second = matrix->basis[1];
    remove_covariates(matrix, variable);
    const double a = weighted_dot(matrix, first, variable),
                 b = weighted_dot(matrix, second, variable);
    for (int64_t s = 0; s < matrix->rows.samples; s++)
        variable[s] -= a * first[s] + b * second[s];
}

/* Takes its residuals, and gives what would scale them to length 1, or 0. */
static double unit_scale(const grn_gene_matrix *matrix, double *variable)
{
    const double before = weighted_dot(matrix, variable, variable);
    take_residuals(matrix, variable);
    const double left = weighted_dot(matrix, variable, variable);
    return left > NEGLIGIBLE * before ? 1 / sqrt(left) : 0;
}

static grn_status describe_samples(grn_pool *pool, const grn_resample *resample,
                                   grn_gene_matrix *matrix)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const int64_t samples = matrix->rows.samples;
    const double *sizes = matrix->measurement->sizes;
    int64_t *counts;
    double *depth;
    GRN_TRY(grn_resample_counts(&scratch, resample, samples, &counts));
    GRN_NEW(&scratch, depth, samples);
    GRN_NEW(pool, matrix->weights, samples);
    GRN_NEW(pool, matrix->basis[0], samples);
    GRN_NEW(pool, matrix->basis[1], samples);
    for (int64_t s = 0; s < samples; s++) {
        matrix->weights[s] = (double)counts[s];
        matrix->basis[0][s] = 1 / sqrt((double)samples);
        /* Even after scaling, the logarithm of a small count is higher in a deeper cell. */
        depth[s] = sizes ? 1 + log(sizes[s]) : 0;
    }
    const double scale = unit_scale(matrix, depth);
    for (int64_t s = 0; s < samples; s++)
        matrix->basis[1][s] = scale * depth[s];
    return GRN_OK;
}

static void expand_row(const grn_gene_matrix *matrix, int64_t row, double *variable)
{
    const grn_responses *rows = &matrix->rows;
    GRN_ZERO(variable, rows->samples);
    for (int64_t i = rows->starts[row]; i < rows->starts[row + 1]; i++)
        variable[rows->departures[i].sample] = (double)rows->departures[i].excess;
}

static grn_status prepare_variable(const void *argument, grn_worker *worker)
{
    double *variable;
    GRN_NEW(&worker->pool, variable, ((const grn_gene_matrix *)argument)->rows.samples);
    worker->scratch = variable;
    return GRN_OK;
}

static grn_status compute_scales(const void *argument, int64_t unit, grn_worker *worker)
{
    const grn_gene_matrix *matrix = argument;
    double *scales = worker->bytes;
    for (int64_t i = 0; i < GRN_MIN(TILE, matrix->rows.outputs - unit * TILE); i++) {
        GRN_TRY(grn_poll(worker->pool.ctx));
        expand_row(matrix, unit * TILE + i, worker->scratch);
        scales[i] = unit_scale(matrix, worker->scratch);
    }
    return GRN_OK;
}

static grn_status weigh_rows(grn_context *ctx, grn_gene_matrix *matrix)
{
    GRN_SCRATCH(pool, ctx);
    const grn_responses *rows = &matrix->rows;
    const int64_t units = grn_blocks(rows->outputs, TILE);
    double *scales;
    GRN_NEW(&pool, scales, units * TILE);
    GRN_TRY(grn_execute(ctx, &(grn_stage){.name = "scaling",
                                          .units = units,
                                          .local = true,
                                          .job = matrix,
                                          .prepare = prepare_variable,
                                          .compute = compute_scales,
                                          .output = scales,
                                          .unit_size = TILE * sizeof *scales}));
    for (int64_t row = 0; row < rows->outputs; row++) {
        grn_departure *first = rows->departures + rows->starts[row],
                      *end = rows->departures + rows->starts[row + 1];
        GRN_TRY(grn_poll(ctx));
        matrix->evidence[row] =
            scales[row] > 0 ? matrix->measurement->evidence[matrix->genes[row]] : 0;
        const double scale = scales[row] * sqrt(matrix->evidence[row]);
        for (grn_departure *entry = first; entry < end; entry++)
            entry->excess = (float)(scale * (double)entry->excess);
    }
    return GRN_OK;
}

/* Counts stay as they are, even those of a gene that is in every sample, since a level depends on
 * the sample too. */
static grn_const_entries fetch_row(const grn_gene_matrix *matrix, const grn_dataset *data,
                                   int64_t gene, const grn_gene_buffer *buffer, double *lowest)
{
    const grn_const_entries entries = grn_fetch_detected(data, gene, buffer, lowest);
    if (!matrix->measurement->sizes || *lowest == 0 || entries.count == 0)
        return entries;
    *lowest = 0;
    return grn_dataset_fetch_entries(data, gene, buffer);
}

static grn_status list_rows(grn_pool *pool, const grn_dataset *data, const grn_gene_buffer *buffer,
                            grn_gene_matrix *matrix)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_responses *rows = &matrix->rows;
    bool *varies;
    double lowest;
    GRN_TRY(grn_dataset_varying(&scratch, data, &varies));
    GRN_NEW(pool, matrix->genes, data->genes->count);
    GRN_NEW(pool, matrix->row_of, data->genes->count);
    GRN_NEW(pool, rows->starts, data->genes->count + 1);
    for (int64_t gene = 0; gene < data->genes->count; gene++) {
        GRN_TRY(grn_poll(pool->ctx));
        matrix->row_of[gene] = varies[gene] ? rows->outputs : -1;
        if (!varies[gene])
            continue;
        matrix->genes[rows->outputs++] = gene;
        rows->starts[rows->outputs] =
            rows->starts[rows->outputs - 1] + fetch_row(matrix, data, gene, buffer, &lowest).count;
    }
    return GRN_OK;
}

grn_status grn_gene_matrix_init(grn_pool *pool, const grn_measurement *measurement,
                                const grn_resample *resample, grn_gene_matrix *matrix)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const grn_dataset data = grn_dataset_unadjusted(measurement->data);
    grn_responses *rows = &matrix->rows;
    grn_gene_buffer buffer;
    *matrix = (grn_gene_matrix){measurement, .rows.samples = data.samples->count};
    GRN_TRY(describe_samples(pool, resample, matrix));
    GRN_TRY(grn_gene_buffer_init(&scratch, &data, &buffer));
    GRN_TRY(list_rows(pool, &data, &buffer, matrix));
    GRN_NEW(pool, rows->bases, rows->outputs);
    GRN_NEW(pool, rows->departures, rows->starts[rows->outputs]);
    GRN_NEW(pool, matrix->evidence, rows->outputs);
    for (int64_t row = 0; row < rows->outputs; row++) {
        double lowest;
        GRN_TRY(grn_poll(pool->ctx));
        const grn_const_entries entries =
            fetch_row(matrix, &data, matrix->genes[row], &buffer, &lowest);
        /* So that single precision has the range for them. */
        const double span =
            measurement->sizes ? 1 : grn_range_of(entries.values, entries.count).high - lowest;
        for (int64_t i = 0; i < entries.count; i++) {
            const int64_t s = grn_entry_sample(entries, i);
            const double level = grn_measured_level(measurement, s, entries.values[i]);
            rows->departures[rows->starts[row] + i] =
                (grn_departure){(int32_t)s, (float)((level - lowest) / span)};
        }
    }
    return weigh_rows(pool->ctx, matrix);
}

void grn_gene_matrix_residuals(const grn_gene_matrix *matrix, int64_t row, double *variable)
{
    expand_row(matrix, row, variable);
    take_residuals(matrix, variable);
}

grn_status grn_gene_matrix_expand(grn_context *ctx, const grn_gene_matrix *matrix, float *rows)
{
    GRN_SCRATCH(pool, ctx);
    double *variable;
    GRN_NEW(&pool, variable, matrix->rows.samples);
    for (int64_t row = 0; row < matrix->rows.outputs; row++) {
        GRN_TRY(grn_poll(ctx));
        grn_gene_matrix_residuals(matrix, row, variable);
        for (int64_t s = 0; s < matrix->rows.samples; s++)
            *rows++ = (float)variable[s];
    }
    return GRN_OK;
}

double grn_gene_matrix_bytes(const grn_dataset *data)
{
    const grn_dataset unadjusted = grn_dataset_unadjusted(data);
    return sizeof(grn_departure) * grn_dataset_density(&unadjusted, &data->all) *
           (double)data->genes->count * (double)data->samples->count;
}

grn_status grn_gene_matrix_regulators(grn_pool *pool, const grn_gene_matrix *matrix, int64_t about,
                                      grn_matrix_regulators *listed)
{
    const grn_gene_subset *regulators = &matrix->measurement->data->regulators;
    int64_t varying = 0;
    *listed = (grn_matrix_regulators){0};
    GRN_NEW(pool, listed->rows, regulators->count);
    GRN_NEW(pool, listed->places, regulators->count);
    for (int64_t r = 0; r < regulators->count; r++)
        varying += matrix->row_of[regulators->genes[r]] >= 0;
    const uint64_t one_in = about > 0 ? (uint64_t)grn_blocks(varying, about) : 1;
    for (int64_t r = 0; r < regulators->count; r++) {
        const int64_t row = matrix->row_of[regulators->genes[r]];
        if (row >= 0 && grn_mix_bits(grn_row_key(matrix, row)) % one_in == 0) {
            listed->rows[listed->count] = row;
            listed->places[listed->count++] = r;
        }
    }
    return GRN_OK;
}

typedef struct {
    int64_t count, *starts, *taken; /* by stratum */
    int64_t *of_sample;
    int32_t *samples; /* by depth */
    int64_t *swaps;   /* by place in those: where the sample that is there came from */
} strata;

static grn_status stratify(grn_pool *pool, const grn_measurement *measurement, strata *made)
{
    const int64_t samples = measurement->data->samples->count;
    grn_entry *order;
    made->count = GRN_MAX(GRN_MIN(samples / SMALLEST_STRATUM, MOST_STRATA), 1);
    GRN_NEW(pool, order, samples);
    GRN_NEW(pool, made->starts, made->count + 1);
    GRN_NEW(pool, made->taken, made->count);
    GRN_NEW(pool, made->of_sample, samples);
    GRN_NEW(pool, made->samples, samples);
    GRN_NEW(pool, made->swaps, samples);
    for (int64_t s = 0; s < samples; s++)
        order[s] =
            (grn_entry){(measurement->sizes ? measurement->sizes : measurement->detected)[s], s};
    GRN_TRY(grn_sort_descending(pool->ctx, order, samples));
    for (int64_t place = 0; place < samples; place++) {
        const int64_t stratum = place * made->count / samples;
        made->samples[place] = (int32_t)order[place].index;
        made->of_sample[order[place].index] = stratum;
        made->starts[stratum + 1] = place + 1;
    }
    return GRN_OK;
}

static void swap_samples(const strata *by_depth, int64_t place)
{
    const int32_t held = by_depth->samples[place];
    by_depth->samples[place] = by_depth->samples[by_depth->swaps[place]];
    by_depth->samples[by_depth->swaps[place]] = held;
}

/* The first steps of a Fisher-Yates shuffle in each stratum, which are undone for the next gene. */
static void shuffle_row(const strata *by_depth, grn_random random, grn_departure *entries,
                        int64_t count)
{
    for (grn_departure *entry = entries; entry < entries + count; entry++) {
        const int64_t stratum = by_depth->of_sample[entry->sample],
                      place = by_depth->starts[stratum] + by_depth->taken[stratum]++;
        by_depth->swaps[place] =
            place + grn_random_below(&random, by_depth->starts[stratum + 1] - place);
        swap_samples(by_depth, place);
        entry->sample = by_depth->samples[place];
    }
    for (int64_t stratum = 0; stratum < by_depth->count; stratum++)
        while (by_depth->taken[stratum] > 0)
            swap_samples(by_depth, by_depth->starts[stratum] + --by_depth->taken[stratum]);
}

grn_status grn_gene_matrix_shuffle(grn_context *ctx, uint64_t seed, grn_gene_matrix *matrix)
{
    GRN_SCRATCH(pool, ctx);
    const grn_responses *rows = &matrix->rows;
    strata by_depth;
    GRN_TRY(stratify(&pool, matrix->measurement, &by_depth));
    for (int64_t row = 0; row < rows->outputs; row++) {
        GRN_TRY(grn_poll(ctx));
        shuffle_row(
            &by_depth, grn_random_stream(seed ^ grn_row_key(matrix, row), GRN_STREAM_NULL, 0),
            rows->departures + rows->starts[row], rows->starts[row + 1] - rows->starts[row]);
    }
    return weigh_rows(ctx, matrix);
}

grn_status grn_product_room_init(grn_pool *pool, const grn_gene_matrix *matrix,
                                 grn_product_room *room)
{
    GRN_NEW(pool, room->vectors, GRN_RESPONSE_LANES * matrix->rows.samples);
    GRN_NEW(pool, room->scratch, GRN_RESPONSE_LANES * matrix->rows.samples);
    GRN_NEW(pool, room->variable, matrix->rows.samples);
    return GRN_OK;
}

/* Makes M times the room's variable one of its vectors. */
static void apply_metric(const grn_gene_matrix *matrix, const grn_product_room *room,
                         int64_t vector)
{
    const int64_t samples = matrix->rows.samples;
    take_residuals(matrix, room->variable);
    for (int64_t s = 0; s < samples; s++)
        room->variable[s] *= matrix->weights[s];
    remove_covariates(matrix, room->variable);
    for (int64_t s = 0; s < samples; s++)
        room->vectors[vector * samples + s] = (float)room->variable[s];
}

static void dot_vectors(const grn_responses *rows, const grn_product_room *room, int64_t count,
                        float *products)
{
    grn_responses_dot(rows, (grn_rows){room->vectors, count, rows->samples}, products,
                      rows->outputs, room->scratch);
}

void grn_gene_matrix_multiply(const grn_gene_matrix *matrix, grn_rows vectors,
                              const grn_product_room *room, float *products)
{
    const int64_t samples = matrix->rows.samples;
    grn_responses_mix(&matrix->rows, vectors, room->vectors, room->scratch);
    for (int64_t i = 0; i < vectors.count; i++) {
        for (int64_t s = 0; s < samples; s++)
            room->variable[s] = (double)room->vectors[i * samples + s];
        apply_metric(matrix, room, i);
    }
    dot_vectors(&matrix->rows, room, vectors.count, products);
}

void grn_gene_matrix_correlate(const grn_gene_matrix *matrix, const int64_t *rows, int64_t count,
                               const grn_responses *with, const grn_product_room *room,
                               float *products)
{
    for (int64_t i = 0; i < count; i++) {
        expand_row(matrix, rows[i], room->variable);
        apply_metric(matrix, room, i);
    }
    dot_vectors(with, room, count, products);
}
