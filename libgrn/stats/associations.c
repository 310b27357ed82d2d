#include "stats/associations.h"

#include <math.h>

#include "exec/executor.h"
#include "stats/binned_mi.h"
#include "stats/correlation.h"
#include "stats/spline_mi.h"

enum {
    LINE = 16, /* floats */
    PRODUCT_TILES =
        12, /* wide tiles repay BLAS for packing, and narrow ones waste less at the diagonal */
    NARROWEST_PRODUCT = 128,
    WIDEST_PRODUCT = 512,
    PRODUCT_VALUES = 1 << 23
};

typedef struct {
    const grn_design *design;
    grn_estimator estimator;
    grn_associations *out;
    int64_t *genes; /* by column */
    int64_t columns, tile;
    float *profiles; /* of the regulators, unless for splines */
    grn_spline_regulators *spline;
    grn_binned_regulators *binned;
    grn_correlator correlator;
} association_job;

typedef struct {
    grn_design_column column;
    float *profiles;
    grn_spline_tile *spline;
    grn_binned_tile *binned;
} association_scratch;

static grn_status prepare(const void *argument, grn_worker *worker)
{
    const association_job *job = argument;
    association_scratch *scratch;
    GRN_NEW(&worker->pool, scratch, 1);
    worker->scratch = scratch;
    GRN_TRY(grn_design_column_init(&worker->pool, job->design, &scratch->column));
    if (job->spline)
        return grn_spline_tile_new(&worker->pool, job->spline, &scratch->spline);
    GRN_NEW(&worker->pool, scratch->profiles,
            GRN_MIN(job->tile, job->columns) * job->design->count);
    return job->binned ? grn_binned_tile_new(&worker->pool, job->binned, &scratch->binned) : GRN_OK;
}

static grn_status load_column(grn_context *ctx, const association_job *job, int64_t column,
                              association_scratch *scratch)
{
    const int64_t rows = job->design->count, place = column % job->tile;
    if (!job->spline && column < job->out->shared) {
        GRN_COPY(scratch->profiles + place * rows, job->profiles + column * rows, rows);
        return GRN_OK;
    }
    double *values = (column < job->out->gene_count ? grn_design_predictor : grn_design_response)(
        job->design, job->genes[column], &scratch->column);
    if (!job->spline)
        return grn_profile(ctx, job->estimator.scaling, values, rows,
                           scratch->profiles + place * rows);
    grn_spline_tile_set(scratch->spline, place, values);
    return GRN_OK;
}

static grn_status compute_tile(const void *argument, int64_t unit, grn_worker *worker)
{
    const association_job *job = argument;
    const grn_associations *out = job->out;
    association_scratch *scratch = worker->scratch;
    grn_context *ctx = worker->pool.ctx;
    const int64_t first = unit * job->tile, count = GRN_MIN(job->tile, job->columns - first);
    const bool shared = first + count <= out->shared, ready = shared && !job->spline;
    const float *profiles = ready ? job->profiles + first * job->design->count : scratch->profiles;
    for (int64_t column = first; !ready && column < first + count; column++) {
        GRN_TRY(grn_poll(ctx));
        GRN_TRY(load_column(ctx, job, column, scratch));
    }
    /* Among the regulators, half of the pairs will do. */
    const int64_t needed = shared ? first + count : out->regulators.count;
    if (job->spline)
        return grn_spline_tile_run(ctx, scratch->spline, count, needed, worker->bytes, out->stride);
    if (job->binned)
        return grn_binned_tile_run(ctx, scratch->binned, profiles, count, needed, worker->bytes,
                                   out->stride);
    return grn_correlate(ctx, &job->correlator, profiles, count, needed, worker->bytes,
                         out->stride);
}

static grn_status load_splines(grn_pool *pool, association_job *job)
{
    const grn_varying *regulators = &job->out->regulators;
    grn_design_column column;
    GRN_TRY(grn_design_column_init(pool, job->design, &column));
    GRN_TRY(grn_spline_regulators_new(pool, job->estimator.scaling.bins, job->estimator.order,
                                      regulators->count, job->design->weights, job->design->count,
                                      &job->spline));
    for (int64_t r = 0; r < regulators->count; r++) {
        GRN_TRY(grn_poll(pool->ctx));
        grn_spline_regulators_set(job->spline, r,
                                  grn_design_predictor(job->design, regulators->genes[r], &column));
    }
    return GRN_OK;
}

static bool is_product(grn_measure measure)
{
    return measure == GRN_MEASURE_CORRELATION || measure == GRN_MEASURE_GAUSSIAN;
}

static int64_t tile_of(grn_measure measure, int64_t columns, int64_t rows)
{
    if (!is_product(measure))
        return measure == GRN_MEASURE_SPLINE ? GRN_SPLINE_COLUMNS : GRN_BINNED_COLUMNS;
    const int64_t wanted =
        GRN_MIN(GRN_MAX(columns / PRODUCT_TILES, NARROWEST_PRODUCT), WIDEST_PRODUCT);
    return LINE * grn_blocks(GRN_MIN(wanted, PRODUCT_VALUES / rows + 1), LINE);
}

grn_association_bytes grn_bytes_of_associations(grn_measure measure, double regulators,
                                                double columns, double rows)
{
    const double tile = (double)tile_of(measure, (int64_t)columns, (int64_t)rows),
                 padded = regulators + LINE;
    const double copies = is_product(measure) ? 1 : measure == GRN_MEASURE_SPLINE ? 3 : 2;
    return (grn_association_bytes){
        4 * padded * (columns + fmin(tile, columns)), 4 * copies * padded * rows,
        is_product(measure) ? 4 * fmin(tile, columns) * rows : 12 * tile * (rows + regulators)};
}

static grn_status load_regulators(grn_pool *pool, association_job *job)
{
    const grn_varying *regulators = &job->out->regulators;
    const grn_measure measure = job->estimator.measure;
    const int64_t rows = job->design->count;
    job->tile = tile_of(measure, job->columns, rows);
    if (measure == GRN_MEASURE_SPLINE)
        return load_splines(pool, job);
    GRN_TRY(grn_profiles(pool, job->design, regulators->genes, regulators->count,
                         job->estimator.scaling, &job->profiles));
    if (!is_product(measure))
        return grn_binned_regulators_new(pool, job->profiles, regulators->count, rows,
                                         job->estimator.scaling.bins,
                                         measure == GRN_MEASURE_CORRECTED_COUNTS, &job->binned);
    return grn_correlator_init(pool, job->profiles, regulators->count, rows,
                               measure == GRN_MEASURE_GAUSSIAN, &job->correlator);
}

static void add_columns(association_job *job, const grn_varying *genes, int64_t *column_of)
{
    for (int64_t i = 0; i < genes->count; i++)
        if (column_of[genes->genes[i]] < 0)
            job->genes[column_of[genes->genes[i]] = job->columns++] = genes->genes[i];
}

static grn_status list_columns(grn_pool *pool, grn_partners partners, association_job *job)
{
    const grn_dataset *data = job->design->data;
    grn_associations *out = job->out;
    grn_varying others;
    int64_t *column_of, *regulator_of, found = 0;
    GRN_TRY(grn_design_varying(
        pool, job->design, partners == GRN_WITH_ALL_GENES ? &data->all : &data->targets, &others));
    GRN_TRY(grn_varying_by_gene(pool, data, &(grn_varying){0}, &column_of));
    GRN_TRY(grn_varying_by_gene(pool, data, &out->regulators, &regulator_of));
    GRN_NEW(pool, job->genes, data->genes->count + data->targets.count);
    for (int64_t i = 0; i < others.count; i++)
        found += regulator_of[others.genes[i]] >= 0;
    if (partners != GRN_WITH_TARGETS || found > out->regulators.count / 2)
        add_columns(job, &out->regulators, column_of);
    out->shared = job->columns;
    add_columns(job, &others, column_of);
    out->gene_count = job->columns;
    for (int64_t t = 0; t < data->targets.count; t++) {
        const int64_t gene = data->targets.genes[t];
        out->target_selves[t] = regulator_of[gene];
        out->target_columns[t] = job->design->dynamic ? job->columns : column_of[gene];
        if (job->design->dynamic)
            job->genes[job->columns++] = gene;
    }
    return GRN_OK;
}

static grn_status mirror(grn_context *ctx, const grn_associations *out)
{
    for (int64_t left = 0; left < out->shared; left += GRN_MIRROR_COLUMNS) {
        GRN_TRY(grn_poll(ctx));
        ctx->settings.kernels->mirror(out->values, out->shared, out->stride, left);
    }
    for (int64_t r = 0; r < out->shared; r++)
        out->values[r * out->stride + r] = 0;
    return GRN_OK;
}

grn_status grn_associate(grn_pool *pool, const char *name, const grn_design *design,
                         grn_estimator estimator, grn_partners partners,
                         grn_associations *associations)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const grn_dataset *data = design->data;
    grn_associations *out = associations;
    association_job job = {.design = design, .estimator = estimator, .out = out};
    GRN_TRY(grn_design_varying(pool, design, &data->regulators, &out->regulators));
    GRN_NEW(pool, out->target_columns, data->targets.count);
    GRN_NEW(pool, out->target_selves, data->targets.count);
    GRN_TRY(list_columns(&scratch, partners, &job));
    GRN_TRY(load_regulators(&scratch, &job));

    out->stride = grn_blocks(out->regulators.count, LINE) * LINE;
    job.tile = GRN_MIN(job.tile, GRN_MAX(job.columns, 1));
    const int64_t units = grn_blocks(job.columns, job.tile);
    GRN_NEW(pool, out->values, units * job.tile * out->stride);
    const grn_stage stage = {.name = name,
                             .units = out->stride ? units : 0,
                             .job = &job,
                             .prepare = prepare,
                             .compute = compute_tile,
                             .output = out->values,
                             .unit_size = job.tile * out->stride * (int64_t)sizeof(float)};
    GRN_TRY(grn_execute(pool->ctx, &stage));
    GRN_TRY(mirror(pool->ctx, out));
    for (int64_t t = 0; t < data->targets.count; t++)
        if (out->target_selves[t] >= 0)
            out->values[out->target_columns[t] * out->stride + out->target_selves[t]] = 0;
    return GRN_OK;
}
