/* Time-lagged, mixed context likelihood of relatedness (Greenfield et al. 2010). */
#include <math.h>

#include "core/executor.h"
#include "math/spline_mi.h"
#include "math/summary.h"
#include "rankers/ranker.h"

enum {
    BINS = GRN_DESIGN_OPTION_COUNT,
    ORDER
};
static const grn_option_spec OPTIONS[] = {
    GRN_DESIGN_OPTIONS,
    [BINS] = {"bins", GRN_OPTION_INT, "10", "3 to 64", "B-spline bins for each variable"},
    [ORDER] = {"order", GRN_OPTION_INT, "3", "1 to 3",
               "the order of the splines; 1 is plain binning"},
    {0},
};

/* The columns are every gene's X and then, if it differs, every target's Y. */
typedef struct {
    const grn_dataset *data;
    grn_design design;
    grn_spline_regulators *regulators;
    int64_t columns;
    float *information; /* [column][regulator] */
    bool *varies;       /* by gene */
} mi_job;

typedef struct {
    grn_spline_tile *tile;
    grn_design_column column;
} mi_scratch;

/* When every gene is a regulator the static matrix is symmetric, and half of it will do. */
static bool is_symmetric(const grn_dataset *data)
{
    return data->regulators.count == data->genes->count;
}

static grn_status prepare(const void *argument, grn_worker *worker)
{
    const mi_job *job = argument;
    mi_scratch *scratch;
    GRN_NEW(&worker->pool, scratch, 1);
    worker->scratch = scratch;
    GRN_TRY(grn_spline_tile_new(&worker->pool, job->regulators, &scratch->tile));
    return grn_design_column_init(&worker->pool, &job->design, &scratch->column);
}

static grn_status compute_tile(const void *argument, int64_t unit, grn_worker *worker)
{
    const mi_job *job = argument;
    const grn_dataset *data = job->data;
    mi_scratch *scratch = worker->scratch;
    const int64_t genes = data->genes->count, first = unit * GRN_SPLINE_COLUMNS;
    const int64_t end = GRN_MIN(first + GRN_SPLINE_COLUMNS, job->columns);
    for (int64_t column = first; column < end; column++)
        grn_spline_tile_set(
            scratch->tile, column - first,
            column < genes ? grn_design_predictor(&job->design, column, &scratch->column)
                           : grn_design_response(&job->design, data->targets.genes[column - genes],
                                                 &scratch->column));
    const int64_t needed = is_symmetric(data) ? GRN_MIN(end, genes) : data->regulators.count;
    return grn_spline_tile_run(worker->pool.ctx, scratch->tile, end - first, needed, worker->bytes,
                               data->regulators.count);
}

static grn_status load_regulators(grn_pool *pool, const grn_options *options, mi_job *job)
{
    const grn_dataset *data = job->data;
    grn_design_column column;
    GRN_TRY(grn_design_column_init(pool, &job->design, &column));
    GRN_TRY(grn_spline_regulators_new(pool, grn_option_int(options, BINS),
                                      grn_option_int(options, ORDER), data->regulators.count,
                                      job->design.weights, job->design.count, &job->regulators));
    GRN_NEW(pool, job->varies, data->genes->count);
    for (int64_t gene = 0, r = 0; gene < data->genes->count; gene++) {
        GRN_TRY(grn_poll(pool->ctx));
        const double *values = grn_design_predictor(&job->design, gene, &column);
        job->varies[gene] = grn_range_varies(grn_range_of(values, job->design.count));
        if (r < data->regulators.count && data->regulators.genes[r] == gene)
            grn_spline_regulators_set(job->regulators, r++, values);
    }
    return GRN_OK;
}

static grn_status measure_information(grn_pool *pool, mi_job *job)
{
    const grn_dataset *data = job->data;
    const int64_t regulators = data->regulators.count;
    job->columns = data->genes->count + (job->design.dynamic ? data->targets.count : 0);
    const int64_t units = grn_blocks(job->columns, GRN_SPLINE_COLUMNS);
    GRN_NEW(pool, job->information, grn_product(units * GRN_SPLINE_COLUMNS, regulators));
    const grn_stage stage = {.name = "tlclr",
                             .units = units,
                             .job = job,
                             .prepare = prepare,
                             .compute = compute_tile,
                             .output = job->information,
                             .unit_size = regulators * GRN_SPLINE_COLUMNS * (int64_t)sizeof(float)};
    GRN_TRY(grn_execute(pool->ctx, &stage));

    enum {
        BLOCK = 16
    }; /* rows at a time, so that reading down a column uses whole cache lines */
    for (int64_t first = 0; is_symmetric(data) && first < regulators; first += BLOCK)
        for (int64_t r = first; r < regulators; r++)
            for (int64_t gene = first; gene < GRN_MIN(first + BLOCK, r); gene++)
                job->information[gene * regulators + r] = job->information[r * regulators + gene];
    for (int64_t r = 0; r < regulators; r++)
        job->information[data->regulators.genes[r] * regulators + r] = 0;
    return GRN_OK;
}

/* Each regulator's static information with the genes. Constant genes are no part of any
 * background, so that adding some changes nothing. */
static grn_status regulator_backgrounds(grn_pool *pool, const mi_job *job, grn_spread **backgrounds)
{
    const int64_t regulators = job->data->regulators.count;
    double *sums, *squares, count = 0;
    GRN_NEW(pool, sums, regulators);
    GRN_NEW(pool, squares, regulators);
    GRN_NEW(pool, *backgrounds, regulators);
    for (int64_t gene = 0; gene < job->data->genes->count; gene++) {
        count += job->varies[gene];
        for (int64_t r = 0; r < regulators; r++) {
            const double value = job->information[gene * regulators + r];
            sums[r] += value;
            squares[r] += value * value;
        }
    }
    /* The self pair's 0 keeps the variance well away from cancelling. */
    for (int64_t r = 0; r < regulators && count > 1; r++)
        (*backgrounds)[r] = (grn_spread){
            sums[r] / count, sqrt(fmax(squares[r] - sums[r] * sums[r] / count, 0) / (count - 1))};
    return GRN_OK;
}

static void score_target(const mi_job *job, const grn_spread *backgrounds, int64_t target,
                         grn_network *network)
{
    const grn_dataset *data = job->data;
    const int64_t regulators = data->regulators.count;
    const int64_t column =
        job->design.dynamic ? data->genes->count + target : data->targets.genes[target];
    const float *information = job->information + column * regulators;
    double *scores = network->scores + target * regulators;
    int64_t varying = 0;
    for (int64_t r = 0; r < regulators; r++)
        if (job->varies[data->regulators.genes[r]])
            scores[varying++] = r == network->self[target] ? 0 : (double)information[r];
    /* A pair's two directions are then equal in theory; rounding must not rank one first. */
    const bool mirrored = is_symmetric(data) && !job->design.dynamic;
    const grn_spread across = mirrored ? backgrounds[column] : grn_spread_of(scores, varying);

    for (int64_t r = 0; r < regulators; r++) {
        const double z1 = grn_z_score(information[r], across),
                     z2 = grn_z_score(information[r], backgrounds[r]);
        /* z + |z| is twice z or 0, without a branch that would be taken at random. */
        const double above1 = z1 + fabs(z1), above2 = z2 + fabs(z2);
        scores[r] = r == network->self[target] ? 0 : sqrt(above1 * above1 + above2 * above2) / 2;
    }
}

static grn_status run_tlclr(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    mi_job job = {.data = run->data};
    grn_spread *backgrounds;
    GRN_TRY(grn_run_design(run, options, run->pool, &job.design));
    GRN_TRY(load_regulators(run->pool, options, &job));
    GRN_TRY(measure_information(run->pool, &job));
    GRN_TRY(regulator_backgrounds(run->pool, &job, &backgrounds));
    GRN_TRY(grn_run_network(run, &outcome->network));
    for (int64_t target = 0; target < run->data->targets.count; target++) {
        GRN_TRY(grn_poll(run->pool->ctx));
        score_target(&job, backgrounds, target, outcome->network);
    }
    return GRN_OK;
}

const grn_method grn_method_tlclr = {
    .name = "tlclr",
    .summary = "Time-lagged mutual information, corrected for each gene's background.",
    .options = OPTIONS,
    .run = run_tlclr,
};
