/* In a compendium a few unmeasured causes, such as growth rate, move most genes at once. This
 * shrinks those directions among the samples, scores what correlation is left as clr does, and lets
 * each target borrow from the genes most like it, which tend to share its regulators. */
#include <math.h>

#include "exec/executor.h"
#include "methods/association/information.h"
#include "methods/association/whitening.h"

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

typedef struct {
    float correlation;
    int32_t column;
} neighbour;

/* Columns are the genes that vary. */
typedef struct {
    grn_varying genes;
    int64_t *column_of; /* by gene */
    grn_whitening whitening;
    grn_associations correlations;
    int64_t neighbour_count;
    neighbour *neighbours; /* [column][neighbour_count], best first */
} whitened_job;

static grn_status prepare(const void *argument, grn_worker *worker)
{
    const whitened_job *job = argument;
    float *products;
    GRN_NEW(&worker->pool, products, TILE * job->genes.count);
    worker->scratch = products;
    return GRN_OK;
}

static void find_neighbours(const float *correlations, int64_t columns, neighbour *best,
                            int64_t count)
{
    for (int32_t column = 0; count > 0 && column < columns; column++) {
        int64_t place = count - 1;
        if (correlations[column] <= best[place].correlation)
            continue;
        for (; place > 0 && best[place - 1].correlation < correlations[column]; place--)
            best[place] = best[place - 1];
        best[place] = (neighbour){correlations[column], column};
    }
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
    GRN_TRY(grn_worker_resize(worker, count * (job->neighbour_count * (int64_t)sizeof(neighbour) +
                                               regulators->count * (int64_t)sizeof(float))));
    neighbour *neighbours = worker->bytes;
    float *kept = (void *)(neighbours + count * job->neighbour_count), *row = worker->scratch;
    grn_whitened_correlations(&job->whitening, unit * TILE, count, row);
    for (int64_t i = 0; i < count; i++, row += job->genes.count) {
        row[unit * TILE + i] = 0;
        find_neighbours(row, job->genes.count, neighbours + i * job->neighbour_count,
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
    const neighbour *neighbours = bytes;
    bool fits = size == listed * (int64_t)sizeof *neighbours +
                            count * job->correlations.stride * (int64_t)sizeof(float);
    for (int64_t i = 0; fits && i < listed; i++)
        fits = grn_in_range(neighbours[i].column, job->genes.count);
    return fits;
}

static grn_status keep_tile(void *argument, int64_t unit, const void *bytes, int64_t size)
{
    (void)size;
    const whitened_job *job = argument;
    const int64_t count = columns_in(job, unit), stride = job->correlations.stride;
    const neighbour *neighbours = bytes;
    GRN_COPY(job->neighbours + unit * TILE * job->neighbour_count, neighbours,
             count * job->neighbour_count);
    GRN_COPY(job->correlations.values + unit * TILE * stride,
             neighbours + count * job->neighbour_count, count * stride);
    return GRN_OK;
}

/* Every gene is a target of the design's data. */
static grn_status correlate(grn_pool *pool, const grn_design *design, double ridge,
                            whitened_job *job)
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
    GRN_NEW(pool, out->values, grn_product(out->gene_count, out->stride));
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

/* A weighted mean, in which the target counts as 1 and a neighbour as its squared correlation. A
 * neighbour has no say on its own edge. `sums` and `weights` have room for the regulators. */
static void borrow(const whitened_job *job, const grn_network *of_genes, int64_t gene,
                   double *restrict sums, double *restrict weights, grn_network_row row)
{
    const grn_associations *correlations = &job->correlations;
    const int64_t column = job->column_of[gene], width = of_genes->width;
    const neighbour *first = job->neighbours + column * job->neighbour_count;
    double total = 1;
    GRN_COPY(sums, of_genes->scores + gene * width, width);
    GRN_ZERO(weights, width);
    for (const neighbour *near = first; near < first + job->neighbour_count; near++) {
        const int64_t other = job->genes.genes[near->column];
        const double weight = (double)(near->correlation * near->correlation);
        for (int64_t r = 0; r < width; r++)
            sums[r] += weight * of_genes->scores[other * width + r];
        total += weight;
        if (of_genes->self[other] >= 0)
            weights[of_genes->self[other]] -= weight;
    }
    const float *values = correlations->values + column * correlations->stride;
    for (int64_t r = 0; r < correlations->stride; r++) {
        const int64_t place = correlations->regulators.places[r];
        const double score =
            place == of_genes->self[gene] ? 0 : sums[place] / (total + weights[place]);
        row.scores[r] = score;
        row.signs[r] = (int8_t)((score > 0) * grn_sign_of((double)values[r]));
    }
}

static grn_status run_whitened(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    GRN_SCRATCH(pool, run->pool->ctx);
    grn_dataset whole = *run->data; /* a neighbour need not be a target */
    whole.targets = whole.all;
    const grn_run on_whole = {.pool = &pool, .data = &whole, .resample = run->resample};
    whitened_job job = {.neighbour_count = grn_option_int(options, NEIGHBOURS)};
    grn_design design;
    grn_network *of_genes;
    GRN_TRY(grn_run_samples(&on_whole, options, &pool, &design));
    GRN_TRY(correlate(&pool, &design, grn_option_real(options, RIDGE), &job));
    GRN_TRY(grn_score_in_context(&on_whole, &job.correlations, false, false, &of_genes));
    GRN_TRY(grn_run_network(run, &outcome->network));
    double *room;
    GRN_NEW(&pool, room, 2 * of_genes->width);
    for (int64_t t = 0; t < run->data->targets.count; t++) {
        GRN_TRY(grn_poll(pool.ctx));
        const int64_t gene = run->data->targets.genes[t];
        if (job.column_of[gene] < 0)
            continue;
        borrow(&job, of_genes, gene, room, room + of_genes->width,
               grn_network_open_row(outcome->network, t));
        grn_network_close_row(outcome->network, t, job.correlations.regulators.places,
                              job.correlations.stride);
    }
    return GRN_OK;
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
    need->shared += 4 * pairs + fmax(whitening - need->result, GRN_PAIR_BYTES * pairs);
    need->worker += 4 * TILE * (size.genes + size.regulators);
    return GRN_OK;
}

const grn_method grn_method_whitened = {
    .name = "whitened",
    .summary = "For compendia: clr on what correlation is left once shared causes are shrunk.",
    .options = OPTIONS,
    .streams = true,
    .plan = plan_whitened,
    .run = run_whitened,
};
