#include "stats/profiles.h"

#include "core/summary.h"
#include "exec/executor.h"

enum {
    UNIT_GENES = 16
};

grn_status grn_design_varying(grn_pool *pool, const grn_design *design,
                              const grn_gene_subset *subset, grn_varying *varying)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_design_column column;
    GRN_TRY(grn_design_column_init(&scratch, design, &column));
    GRN_NEW(pool, varying->genes, subset->count);
    GRN_NEW(pool, varying->places, subset->count);
    varying->count = 0;
    for (int64_t place = 0; place < subset->count; place++) {
        GRN_TRY(grn_poll(pool->ctx));
        const double *values =
            design->plain ? grn_dataset_fetch(design->data, subset->genes[place], column.samples)
                          : grn_design_predictor(design, subset->genes[place], &column);
        varying->genes[varying->count] = subset->genes[place];
        varying->places[varying->count] = place;
        varying->count += grn_values_vary(values, design->count);
    }
    return GRN_OK;
}

grn_status grn_design_varying_by_name(grn_pool *pool, const grn_design *design,
                                      const grn_gene_subset *listed, grn_varying *sorted)
{
    int64_t *order, *genes;
    GRN_TRY(grn_names_sorted(pool, listed->names, &order));
    GRN_NEW(pool, genes, listed->count);
    for (int64_t i = 0; i < listed->count; i++)
        genes[i] = listed->genes[order[i]];
    GRN_TRY(
        grn_design_varying(pool, design, &(grn_gene_subset){NULL, genes, listed->count}, sorted));
    for (int64_t i = 0; i < sorted->count; i++)
        sorted->places[i] = order[sorted->places[i]];
    return GRN_OK;
}

grn_status grn_varying_by_gene(grn_pool *pool, const grn_dataset *data, const grn_varying *varying,
                               int64_t **indexes)
{
    GRN_NEW(pool, *indexes, data->genes->count);
    for (int64_t gene = 0; gene < data->genes->count; gene++)
        (*indexes)[gene] = -1;
    for (int64_t i = 0; i < varying->count; i++)
        (*indexes)[varying->genes[i]] = i;
    return GRN_OK;
}

static void narrow(const double *values, int64_t count, float *profile)
{
    for (int64_t i = 0; i < count; i++)
        profile[i] = (float)values[i];
}

grn_status grn_profile(grn_context *ctx, grn_scaling scaling, double *values, int64_t count,
                       float *profile)
{
    GRN_TRY(grn_scale(ctx, scaling, values, count));
    narrow(values, count, profile);
    return GRN_OK;
}

typedef struct profile_job {
    const grn_design *design;
    const int64_t *genes;
    int64_t count;
    grn_scaling scaling;
    /* Stores one gene's scaled values. If sparse, `zero` is a row where it was 0, or -1. */
    void (*store)(const struct profile_job *job, int64_t index, const double *values, int64_t zero);
    void *profiles;
    bool sparse;
} profile_job;

static grn_status prepare(const void *argument, grn_worker *worker)
{
    const profile_job *job = argument;
    grn_design_column *column;
    GRN_NEW(&worker->pool, column, 1);
    worker->scratch = column;
    return grn_design_column_init(&worker->pool, job->design, column);
}

/* The stage is local, so its units may write in place. */
static grn_status compute_profiles(const void *argument, int64_t unit, grn_worker *worker)
{
    const profile_job *job = argument;
    const int64_t rows = job->design->count, first = unit * UNIT_GENES;
    for (int64_t i = first; i < GRN_MIN(first + UNIT_GENES, job->count); i++) {
        double *values = grn_design_predictor(job->design, job->genes[i], worker->scratch);
        int64_t zero = job->sparse ? rows - 1 : -1;
        while (zero >= 0 && values[zero] != 0)
            zero--;
        GRN_TRY(grn_scale(worker->pool.ctx, job->scaling, values, rows));
        job->store(job, i, values, zero);
    }
    return GRN_OK;
}

static grn_status scale_genes(grn_context *ctx, profile_job job)
{
    const grn_stage stage = {.name = "scaling",
                             .units = grn_blocks(job.count, UNIT_GENES),
                             .local = true,
                             .job = &job,
                             .prepare = prepare,
                             .compute = compute_profiles};
    return grn_execute(ctx, &stage);
}

static void store_floats(const profile_job *job, int64_t index, const double *values, int64_t zero)
{
    (void)zero;
    narrow(values, job->design->count, (float *)job->profiles + index * job->design->count);
}

grn_status grn_profiles(grn_pool *pool, const grn_design *design, const int64_t *genes,
                        int64_t count, grn_scaling scaling, float **profiles)
{
    GRN_NEW(pool, *profiles, grn_product(count, design->count));
    return scale_genes(
        pool->ctx, (profile_job){design, genes, count, scaling, store_floats, *profiles, false});
}

/* Rounding may leave a few of the departures unused, and those add nothing. */
static void store_departures(const profile_job *job, int64_t index, const double *values,
                             int64_t zero)
{
    const grn_responses *responses = job->profiles;
    const double base = zero < 0 ? 0 : values[zero];
    grn_departure *next = responses->departures + responses->starts[index];
    responses->bases[index] = (float)base;
    for (int32_t row = 0; row < responses->samples; row++)
        if (values[row] != base)
            *next++ = (grn_departure){row, (float)(values[row] - base)};
}

grn_status grn_sparse_profiles(grn_pool *pool, const grn_design *design, const grn_varying *genes,
                               grn_scaling scaling, grn_responses *profiles)
{
    grn_design_column column;
    *profiles = (grn_responses){.outputs = genes->count, .samples = design->count};
    GRN_TRY(grn_design_column_init(pool, design, &column));
    GRN_NEW(pool, profiles->bases, genes->count);
    GRN_NEW(pool, profiles->starts, genes->count + 1);
    for (int64_t i = 0; i < genes->count; i++) {
        GRN_TRY(grn_poll(pool->ctx));
        profiles->starts[i + 1] =
            profiles->starts[i] +
            grn_count_nonzero(grn_design_predictor(design, genes->genes[i], &column),
                              design->count);
    }
    GRN_NEW(pool, profiles->departures, profiles->starts[genes->count]);
    return scale_genes(pool->ctx, (profile_job){design, genes->genes, genes->count, scaling,
                                                store_departures, profiles, true});
}

static void store_bits(const profile_job *job, int64_t index, const double *values, int64_t zero)
{
    (void)zero;
    uint8_t *bits = (uint8_t *)job->profiles + index * grn_blocks(job->design->count, 8);
    for (int64_t row = 0; row < job->design->count; row++)
        bits[row / 8] |= (uint8_t)((values[row] > 0) << row % 8);
}

grn_status grn_packed_halves(grn_pool *pool, const grn_design *design, const grn_varying *genes,
                             uint8_t **bits)
{
    GRN_NEW(pool, *bits, genes->count * grn_blocks(design->count, 8));
    return scale_genes(pool->ctx, (profile_job){design,
                                                genes->genes,
                                                genes->count,
                                                {.kind = GRN_SCALE_HALVES},
                                                store_bits,
                                                *bits,
                                                false});
}

void grn_unpack_halves(const uint8_t *bits, int64_t rows, float *halves)
{
    for (int64_t row = 0; row < rows; row++)
        halves[row] = (float)((bits[row / 8] >> row % 8 & 1) * 2 - 1);
}

double grn_dataset_density(const grn_dataset *data, const grn_gene_subset *genes)
{
    const int64_t samples = data->samples->count;
    int64_t found = 0;
    for (int64_t i = 0; i < genes->count; i++)
        found += grn_dataset_count_nonzero(data, genes->genes[i]);
    return (double)found / ((double)genes->count * (double)samples);
}
