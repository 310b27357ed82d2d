/* Runs any ranker on bootstrap samples, and takes medians a block of targets at a time. */
#include <math.h>

#include "rankers/packing.h"

enum {
    BYTES_PER_PAIR = 100,     /* about what a pipeline holds while it runs */
    SMALL_MEMORY = 128 << 20, /* within this, every thread runs a resample of its own */
    THREADS_PER_LARGE_RESAMPLE = 4
};

typedef enum {
    FREQUENCY,
    COEFFICIENT,
    LOW,
    HIGH,
    COLUMN_COUNT
} column;
static const char *const COLUMN_NAMES[COLUMN_COUNT] = {"frequency", "coefficient", "low", "high"};

typedef struct {
    grn_run run;
    const grn_ranker *ranker;
    int64_t resamples;
    bool has_model;
    grn_store *store;
    grn_outcome outcome;
    double *columns[COLUMN_COUNT];
} resampling_job;

static grn_status compute_resample(const void *argument, int64_t unit, grn_worker *worker)
{
    const resampling_job *job = argument;
    GRN_SCRATCH(pool, worker->pool.ctx);
    const grn_resample resample = {
        grn_random_stream(grn_run_seed(&job->run), GRN_STREAM_RESAMPLE, unit).key,
        job->run.resample};
    grn_run run = job->run;
    run.pool = &pool;
    run.resample = &resample;
    grn_outcome outcome;
    GRN_TRY(grn_evaluate_once(&run, job->ranker, &outcome));
    return grn_pack(run.data, &outcome, worker);
}

static grn_status keep_resample(void *argument, int64_t unit, const void *bytes, int64_t size)
{
    const resampling_job *job = argument;
    return grn_store_put(job->store, unit, bytes, size);
}

/* A block's summary is tau, an equation for each target, and one of these for each pair. */
typedef struct {
    double score, columns[COLUMN_COUNT];
    int64_t sign;
} pair_summary;

static void summarise_score(const resampling_job *job, grn_packed_block *cursors, int64_t cell,
                            double *values, pair_summary *pair)
{
    int64_t scored = 0, positive = 0, raising = 0, lowering = 0;
    for (int64_t i = 0; i < job->resamples; i++) {
        int sign;
        const double score = grn_packed_block_next(&cursors[i], cell, &sign);
        values[scored] = score;
        scored += !isnan(score);
        positive += score > 0;
        raising += sign > 0;
        lowering += sign < 0;
    }
    if (scored == 0)
        pair->score = (double)NAN;
    else if (2 * positive >= scored)
        pair->score = grn_median(values, scored);
    if (pair->score > 0)
        pair->sign = (2 * raising > positive) - (2 * lowering > positive);
    pair->columns[FREQUENCY] = (double)positive / (double)job->resamples;
}

static void summarise_coefficient(const resampling_job *job, grn_packed_block *cursors,
                                  int64_t cell, double *values, pair_summary *pair)
{
    int64_t selected = 0;
    for (int64_t i = 0; i < job->resamples; i++) {
        const bool has_term =
            cursors[i].terms < cursors[i].terms_end && cursors[i].terms->cell == cell;
        values[i] = has_term ? (cursors[i].terms++)->coefficient : 0;
        selected += values[i] != 0;
    }
    pair->columns[FREQUENCY] = (double)selected / (double)job->resamples;
    if (selected == 0)
        return;
    const double tail = (1 - grn_ranker_interval(job->ranker)) / 2;
    pair->columns[COEFFICIENT] = grn_median(values, job->resamples);
    pair->columns[LOW] = grn_quantile(values, job->resamples, tail);
    pair->columns[HIGH] = grn_quantile(values, job->resamples, 1 - tail);
}

static grn_equation summarise_equation(const resampling_job *job, const grn_packed_block *cursors,
                                       int64_t target, double *values)
{
    for (int64_t i = 0; i < job->resamples; i++)
        values[i] = cursors[i].equations[target].intercept;
    const double intercept = grn_median(values, job->resamples);
    for (int64_t i = 0; i < job->resamples; i++)
        values[i] = cursors[i].equations[target].power;
    return (grn_equation){intercept, grn_median(values, job->resamples)};
}

static int64_t targets_in_block(const grn_dataset *data, int64_t block)
{
    const int64_t step = grn_packing_block_targets(data);
    return GRN_MIN(step, data->targets.count - block * step);
}

static grn_status compute_medians(const void *argument, int64_t block, grn_worker *worker)
{
    const resampling_job *job = argument;
    GRN_SCRATCH(pool, worker->pool.ctx);
    const int64_t targets = targets_in_block(job->run.data, block),
                  cells = targets * job->run.data->regulators.count;
    grn_packed_block *cursors;
    double *values;
    GRN_NEW(&pool, cursors, job->resamples);
    GRN_NEW(&pool, values, job->resamples);
    for (int64_t i = 0; i < job->resamples; i++)
        GRN_TRY(grn_packed_block_open(&pool, job->store, i, block, &cursors[i]));

    GRN_TRY(grn_worker_resize(worker, (int64_t)sizeof(double) +
                                          targets * (int64_t)sizeof(grn_equation) +
                                          cells * (int64_t)sizeof(pair_summary)));
    double *tau = worker->bytes;
    grn_equation *equations = (void *)(tau + 1);
    pair_summary *pairs = (void *)(equations + targets);
    *tau = cursors[0].tau;
    for (int64_t cell = 0; cell < cells; cell++) {
        GRN_TRY(grn_poll(pool.ctx));
        summarise_score(job, cursors, cell, values, &pairs[cell]);
        if (job->has_model)
            summarise_coefficient(job, cursors, cell, values, &pairs[cell]);
    }
    for (int64_t target = 0; job->has_model && target < targets; target++)
        equations[target] = summarise_equation(job, cursors, target, values);
    return GRN_OK;
}

static grn_status keep_medians(void *argument, int64_t block, const void *bytes, int64_t size)
{
    (void)size;
    const resampling_job *job = argument;
    const grn_dataset *data = job->run.data;
    const int64_t first = block * grn_packing_block_targets(data),
                  targets = targets_in_block(data, block);
    const double *tau = bytes;
    const grn_equation *equations = (const void *)(tau + 1);
    const pair_summary *pairs = (const void *)(equations + targets);
    for (int64_t i = 0, cell = first * data->regulators.count; i < targets * data->regulators.count;
         i++, cell++) {
        job->outcome.network->scores[cell] = pairs[i].score;
        job->outcome.network->signs[cell] = (int8_t)pairs[i].sign;
        for (int c = 0; c < COLUMN_COUNT; c++)
            if (pairs[i].columns[c] != 0) /* so that pages of zeros are never touched */
                job->columns[c][cell] = pairs[i].columns[c];
    }
    for (int64_t target = 0; job->has_model && target < targets; target++) {
        job->outcome.model->tau = *tau;
        job->outcome.model->equations[data->targets.genes[first + target]] = equations[target];
    }
    return GRN_OK;
}

static grn_status collect_terms(const resampling_job *job)
{
    const grn_dataset *data = job->run.data;
    double *const *columns = job->columns;
    for (int64_t cell = 0; cell < job->outcome.network->cells; cell++)
        if (columns[FREQUENCY][cell] > 0)
            GRN_TRY(
                grn_model_add_term(job->outcome.model,
                                   (grn_term){data->regulators.genes[cell % data->regulators.count],
                                              data->targets.genes[cell / data->regulators.count],
                                              columns[COEFFICIENT][cell], columns[LOW][cell],
                                              columns[HIGH][cell], columns[FREQUENCY][cell]}));
    return GRN_OK;
}

/* Runs, once and for all, the parts that resampling would not change. */
static grn_status hold_fixed(grn_run *run, const grn_ranker *ranker)
{
    if (ranker->method->ignores_resampling) {
        grn_fixed *fixed;
        GRN_NEW(run->pool, fixed, 1);
        *fixed = (grn_fixed){.ranker = ranker, .next = run->fixed};
        GRN_TRY(grn_evaluate(run, ranker, &fixed->outcome));
        run->fixed = fixed;
    }
    for (int64_t i = 0; i < ranker->part_count; i++)
        if (ranker->parts[i].ranker)
            GRN_TRY(hold_fixed(run, ranker->parts[i].ranker));
    return GRN_OK;
}

/* Large resamples share threads instead, so that memory does not multiply by their number. */
static int64_t resamples_at_once(const grn_context *ctx, const grn_dataset *data)
{
    const int64_t each = grn_product(data->regulators.count * BYTES_PER_PAIR, data->targets.count);
    const int64_t wanted =
        GRN_MAX(SMALL_MEMORY / each, ctx->settings.threads / THREADS_PER_LARGE_RESAMPLE);
    const int64_t affordable = ctx->settings.memory_budget / 2 / each;
    return GRN_MAX(GRN_MIN(wanted, affordable), 1);
}

grn_status grn_evaluate_resampled(const grn_run *run, const grn_ranker *ranker,
                                  grn_outcome *outcome)
{
    grn_context *ctx = run->pool->ctx;
    const grn_dataset *data = run->data;
    GRN_SCRATCH(scratch, ctx);
    resampling_job job = {.run = *run,
                          .ranker = ranker,
                          .resamples = grn_ranker_resamples(ranker),
                          .has_model = grn_ranker_fits_model(ranker)};
    job.run.pool = &scratch;
    GRN_TRY(hold_fixed(&job.run, ranker));
    GRN_TRY(grn_store_new(&scratch, job.resamples, ctx->settings.memory_budget / 4, &job.store));
    const grn_stage resampling = {.name = "resampling",
                                  .units = job.resamples,
                                  .max_workers = run->device ? 1 : resamples_at_once(ctx, data),
                                  .job = &job,
                                  .compute = compute_resample,
                                  .absorb = keep_resample};
    GRN_TRY(grn_execute(ctx, &resampling));

    GRN_TRY(grn_run_network(run, &job.outcome.network));
    for (int c = 0; c < (job.has_model ? COLUMN_COUNT : FREQUENCY + 1); c++)
        GRN_TRY(grn_network_add_column(job.outcome.network, COLUMN_NAMES[c], &job.columns[c]));
    if (job.has_model)
        GRN_TRY(grn_model_new(run->pool, data->genes, 0, &job.outcome.model));
    const grn_stage medians = {.name = "medians",
                               .units =
                                   grn_blocks(data->targets.count, grn_packing_block_targets(data)),
                               .job = &job,
                               .compute = compute_medians,
                               .absorb = keep_medians};
    GRN_TRY(grn_execute(ctx, &medians));
    if (job.has_model)
        GRN_TRY(collect_terms(&job));
    *outcome = job.outcome;
    return GRN_OK;
}
