/* In a compendium a few unmeasured causes, such as growth rate, move most genes at once. This
 * shrinks those directions among the samples, scores what correlation is left as clr does, and lets
 * each target borrow from the genes most like it, which tend to share its regulators. */
#include <math.h>

#include "data/rows.h"
#include "exec/executor.h"
#include "methods/association/information.h"
#include "methods/association/whitening.h"
#include "stats/neighbours.h"

enum {
    RIDGE,
    NEIGHBOURS
};
static const grn_option_spec OPTIONS[] = {
    [RIDGE] = {"ridge", GRN_OPTION_REAL, "1.5", "0.1 to 1e6",
               "directions with more than this times the mean variance are shrunk"},
    [NEIGHBOURS] = {"neighbours", GRN_OPTION_INT, "5", "0 to 100",
                    "the genes most like a target, which lend it their scores"},
    {0},
};

enum {
    TILE = 128,
    MAX_SAMPLES = 8192
};

/* Columns are the genes that vary. */
typedef struct {
    grn_context *ctx;
    grn_varying genes;
    int64_t *column_of; /* by gene */
    grn_whitening whitening;
    grn_associations correlations;
    int64_t neighbour_count;
    grn_neighbour *neighbours; /* [column][neighbour_count], best first */
} whitened_job;

static grn_status prepare(const void *argument, grn_worker *worker)
{
    const whitened_job *job = argument;
    float *products;
    GRN_NEW(&worker->pool, products, TILE * job->genes.count);
    worker->scratch = products;
    return GRN_OK;
}

static int64_t columns_in(const whitened_job *job, int64_t unit)
{
    return GRN_MIN(TILE, job->genes.count - unit * TILE);
}

/* Gives each column's neighbours, and then its correlations with the regulators. */
static grn_status compute_tile(const void *argument, int64_t unit, grn_worker *worker)
{
    const whitened_job *job = argument;
    const grn_varying *regulators = &job->correlations.regulators;
    const int64_t count = columns_in(job, unit);
    GRN_TRY(
        grn_worker_resize(worker, count * (job->neighbour_count * (int64_t)sizeof(grn_neighbour) +
                                           regulators->count * (int64_t)sizeof(float))));
    grn_neighbour *neighbours = worker->bytes;
    float *kept = (void *)(neighbours + count * job->neighbour_count), *row = worker->scratch;
    grn_whitened_correlations(&job->whitening, unit * TILE, count, row);
    for (int64_t i = 0; i < count; i++, row += job->genes.count) {
        row[unit * TILE + i] = 0;
        grn_find_neighbours(row, job->genes.count, neighbours + i * job->neighbour_count,
                            job->neighbour_count);
        for (int64_t r = 0; r < regulators->count; r++)
            *kept++ = row[job->column_of[regulators->genes[r]]];
    }
    return GRN_OK;
}

static bool tile_fits(const void *argument, int64_t unit, const void *bytes, int64_t size)
{
    const whitened_job *job = argument;
    const int64_t count = columns_in(job, unit), listed = count * job->neighbour_count;
    const grn_neighbour *neighbours = bytes;
    bool fits = size == listed * (int64_t)sizeof *neighbours +
                            count * job->correlations.stride * (int64_t)sizeof(float);
    for (int64_t i = 0; fits && i < listed; i++)
        fits = grn_in_range(neighbours[i].index, job->genes.count);
    return fits;
}

static grn_status keep_tile(void *argument, int64_t unit, const void *bytes, int64_t size)
{
    (void)size;
    const whitened_job *job = argument;
    const int64_t count = columns_in(job, unit),
                  column_size = job->correlations.stride * (int64_t)sizeof(float);
    const grn_neighbour *neighbours = bytes;
    GRN_COPY(job->neighbours + unit * TILE * job->neighbour_count, neighbours,
             count * job->neighbour_count);
    return grn_spool_write(job->ctx, job->correlations.values, unit * TILE * column_size,
                           neighbours + count * job->neighbour_count, count * column_size);
}

/* Every gene is a target of the design's data. */
static grn_status correlate(grn_pool *pool, const grn_design *design, double ridge,
                            int64_t resident, whitened_job *job)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const grn_dataset *data = design->data;
    grn_associations *out = &job->correlations;
    float *profiles;
    GRN_TRY(grn_design_varying(pool, design, &data->all, &job->genes));
    GRN_TRY(grn_design_varying(pool, design, &data->regulators, &out->regulators));
    GRN_TRY(grn_varying_by_gene(pool, data, &job->genes, &job->column_of));
    GRN_TRY(grn_varying_by_gene(pool, data, &out->regulators, &out->target_selves));
    out->target_columns = job->column_of;
    out->gene_count = job->genes.count;
    out->stride = out->regulators.count;
    GRN_TRY(grn_spool_new(pool, grn_product(out->gene_count, out->stride * (int64_t)sizeof(float)),
                          resident, &out->values));
    GRN_NEW(pool, job->neighbours, out->gene_count * job->neighbour_count);
    if (out->stride == 0)
        return GRN_OK;
    GRN_TRY(grn_profiles(&scratch, design, job->genes.genes, job->genes.count,
                         (grn_scaling){.kind = GRN_SCALE_Z_SCORES}, &profiles));
    GRN_TRY(grn_whiten(&scratch, (grn_rows){profiles, job->genes.count, design->count}, ridge,
                       &job->whitening));
    const grn_stage stage = {.name = "whitened",
                             .units = grn_blocks(job->genes.count, TILE),
                             .job = job,
                             .prepare = prepare,
                             .compute = compute_tile,
                             .absorb = keep_tile,
                             .fits = tile_fits};
    return grn_execute(pool->ctx, &stage);
}

/* What borrowing needs. Each array has room for the regulators. */
typedef struct {
    const grn_network *of_genes; /* clr's scores, with every gene as a target */
    grn_row_reader *reader;
    double *sums, *weights;
    float *correlations;
} lenders;

/* A weighted mean, in which the target counts as 1 and a neighbour as its squared correlation. A
 * neighbour has no say on its own edge. */
static grn_status borrow(const whitened_job *job, const lenders *from, int64_t gene,
                         grn_row_buffer row)
{
    const grn_associations *correlations = &job->correlations;
    const int64_t column = job->column_of[gene], width = from->of_genes->regulators->count,
                  *self = from->of_genes->self;
    const grn_neighbour *first = job->neighbours + column * job->neighbour_count;
    double *restrict sums = from->sums, *restrict weights = from->weights, total = 1;
    grn_row lent;
    GRN_TRY(grn_read_whole_row(from->reader, gene, &lent));
    GRN_COPY(sums, lent.scores, width);
    GRN_ZERO(weights, width);
    for (const grn_neighbour *near = first; near < first + job->neighbour_count; near++) {
        const int64_t other = job->genes.genes[near->index];
        const double weight = (double)(near->correlation * near->correlation);
        GRN_TRY(grn_read_whole_row(from->reader, other, &lent));
        for (int64_t r = 0; r < width; r++)
            sums[r] += weight * lent.scores[r];
        total += weight;
        if (self[other] >= 0)
            weights[self[other]] -= weight;
    }
    const float *values;
    GRN_TRY(grn_associations_column(job->ctx, correlations, column, from->correlations, &values));
    for (int64_t r = 0; r < correlations->stride; r++) {
        const int64_t place = correlations->regulators.places[r];
        const double score = place == self[gene] ? 0 : sums[place] / (total + weights[place]);
        row.scores[r] = score;
        row.signs[r] = (int8_t)((score > 0) * grn_sign_of((double)values[r]));
    }
    return GRN_OK;
}

static grn_status run_whitened(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    GRN_SCRATCH(pool, run->pool->ctx);
    const int64_t regulators = run->data->regulators.count;
    grn_dataset whole = *run->data; /* a neighbour need not be a target */
    whole.targets = whole.all;
    const grn_run on_whole = {.pool = &pool,
                              .data = &whole,
                              .resample = run->resample,
                              .retention.resident = run->retention.resident};
    whitened_job job = {.ctx = pool.ctx, .neighbour_count = grn_option_int(options, NEIGHBOURS)};
    grn_design design;
    grn_network *of_genes;
    GRN_TRY(grn_run_samples(&on_whole, options, &pool, &design));
    GRN_TRY(
        correlate(&pool, &design, grn_option_real(options, RIDGE), run->retention.resident, &job));
    GRN_TRY(grn_score_in_context(&on_whole, &job.correlations, false, false, &of_genes));

    lenders from = {.of_genes = of_genes};
    grn_sink *sink;
    GRN_TRY(grn_row_reader_new(&pool, of_genes, &from.reader));
    GRN_NEW(&pool, from.sums, regulators);
    GRN_NEW(&pool, from.weights, regulators);
    GRN_NEW(&pool, from.correlations, regulators);
    GRN_TRY(grn_run_sink(run, NULL, &sink));
    for (int64_t t = 0; t < run->data->targets.count; t++) {
        GRN_TRY(grn_poll(pool.ctx));
        const int64_t gene = run->data->targets.genes[t];
        if (job.column_of[gene] < 0)
            continue;
        GRN_TRY(borrow(&job, &from, gene, grn_sink_open_row(sink, t)));
        GRN_TRY(grn_sink_close_row(sink, t, job.correlations.regulators.places,
                                   job.correlations.stride));
    }
    return grn_sink_finish(run->pool, sink, &outcome->network);
}

static grn_status plan_whitened(const grn_run *run, const grn_options *options, grn_footprint *need)
{
    grn_sizes size;
    GRN_TRY(grn_plan_rows(run, options, &size, need));
    if (size.rows > MAX_SAMPLES)
        return GRN_FAIL(run->pool->ctx, GRN_ERROR_LIMIT,
                        "whitened takes at most %d samples, and the data have %.0f; use clr",
                        MAX_SAMPLES, size.rows);
    const double pairs = size.regulators * size.genes, values = 4 * (size.genes + TILE) * size.rows;
    const double whitening = 2 * values + 4 * size.rows * (size.rows + 3 * TILE);
    const grn_retention whole = {.resident = run->retention.resident};
    need->shared += grn_spool_bytes(4 * pairs, whole.resident) +
                    fmax(whitening - grn_run_sink_bytes(run, 0).peak,
                         grn_bytes_of_sink(size.regulators, size.genes, 0, whole).peak);
    need->worker += 4 * TILE * (size.genes + size.regulators);
    return GRN_OK;
}

const grn_method grn_method_whitened = {
    .name = "whitened",
    .summary = "For compendia: clr on what correlation is left once shared causes are shrunk.",
    .options = OPTIONS,
    .plan = plan_whitened,
    .run = run_whitened,
};
