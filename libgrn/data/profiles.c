#include "data/profiles.h"

#include "core/executor.h"
#include "math/summary.h"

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

grn_status grn_profile(grn_context *ctx, grn_scaling scaling, double *values, int64_t count,
                       float *profile)
{
    GRN_TRY(grn_scale(ctx, scaling, values, count));
    for (int64_t i = 0; i < count; i++)
        profile[i] = (float)values[i];
    return GRN_OK;
}

typedef struct {
    const grn_design *design;
    const int64_t *genes;
    int64_t count;
    grn_scaling scaling;
} profile_job;

static grn_status prepare(const void *argument, grn_worker *worker)
{
    const profile_job *job = argument;
    grn_design_column *column;
    GRN_NEW(&worker->pool, column, 1);
    worker->scratch = column;
    return grn_design_column_init(&worker->pool, job->design, column);
}

static grn_status compute_profiles(const void *argument, int64_t unit, grn_worker *worker)
{
    const profile_job *job = argument;
    const int64_t rows = job->design->count, first = unit * UNIT_GENES;
    float *profile = worker->bytes;
    for (int64_t i = first; i < GRN_MIN(first + UNIT_GENES, job->count); i++, profile += rows) {
        double *values = grn_design_predictor(job->design, job->genes[i], worker->scratch);
        GRN_TRY(grn_profile(worker->pool.ctx, job->scaling, values, rows, profile));
    }
    return GRN_OK;
}

grn_status grn_profiles(grn_pool *pool, const grn_design *design, const int64_t *genes,
                        int64_t count, grn_scaling scaling, float **profiles)
{
    profile_job job = {design, genes, count, scaling};
    const int64_t units = grn_blocks(count, UNIT_GENES);
    GRN_TRY(grn_check_budget(pool->ctx, "rescaled values", count, design->count, sizeof(float)));
    GRN_NEW(pool, *profiles, units * UNIT_GENES * design->count);
    const grn_stage stage = {.name = "scaling",
                             .units = units,
                             .job = &job,
                             .prepare = prepare,
                             .compute = compute_profiles,
                             .output = *profiles,
                             .unit_size = UNIT_GENES * design->count * (int64_t)sizeof(float)};
    return grn_execute(pool->ctx, &stage);
}
