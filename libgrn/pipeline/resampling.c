/* Runs any ranker on bootstrap samples. */
#include <math.h>

#include "pipeline/medians.h"

enum {
    SMALL_MEMORY = 128 << 20, /* within this, every thread runs a resample of its own */
    THREADS_PER_LARGE_RESAMPLE = 4
};
static const double PACKED_PAIR_BYTES = 4.5;

typedef struct {
    grn_run run;
    const grn_ranker *ranker;
    grn_resamples resamples;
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
    run.spare = 0;
    grn_outcome outcome;
    GRN_TRY(grn_evaluate_once(&run, job->ranker, &outcome));
    return grn_pack(run.data, &outcome, worker);
}

static bool resample_fits(const void *argument, int64_t unit, const void *bytes, int64_t size)
{
    (void)unit;
    const resampling_job *job = argument;
    return grn_packed_is_sound(job->run.data, job->resamples.has_model, bytes, size);
}

static grn_status keep_resample(void *argument, int64_t unit, const void *bytes, int64_t size)
{
    const resampling_job *job = argument;
    return grn_store_put(job->resamples.store, unit, bytes, size);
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

/* One resample, while it runs and is packed. */
static grn_status plan_resample(const grn_run *run, const grn_ranker *ranker, grn_footprint *need)
{
    grn_run planned = *run;
    planned.planning = true;
    GRN_TRY(grn_plan_once(&planned, ranker, need));
    need->shared += PACKED_PAIR_BYTES * grn_run_pairs(run);
    return GRN_OK;
}

/* Large resamples share threads instead, so that memory does not multiply by their number. */
static double wanted_at_once(const grn_context *ctx, grn_footprint each)
{
    const double threads = (double)ctx->settings.threads;
    return floor(fmax(
        fmin(fmax(SMALL_MEMORY / each.shared, threads / THREADS_PER_LARGE_RESAMPLE), threads), 1));
}

grn_status grn_plan_resampled(const grn_run *run, const grn_ranker *ranker, grn_footprint *need)
{
    const grn_context *ctx = run->pool->ctx;
    const double pairs = grn_run_pairs(run), resamples = (double)grn_ranker_resamples(ranker);
    GRN_TRY(plan_resample(run, ranker, need));
    need->optional =
        (wanted_at_once(ctx, *need) - 1) * need->shared +
        fmin(PACKED_PAIR_BYTES * pairs * resamples, (double)ctx->settings.memory_budget / 4);
    need->result = grn_median_pair_bytes(grn_ranker_fits_model(ranker)) * pairs;
    need->shared = fmax(need->shared, need->result);
    const double block =
        (double)(grn_packing_block_targets(run->data) * run->data->regulators.count);
    need->worker = fmax(need->worker, PACKED_PAIR_BYTES * fmin(block, pairs) * resamples);
    return GRN_OK;
}

grn_status grn_evaluate_resampled(const grn_run *run, const grn_ranker *ranker,
                                  grn_outcome *outcome)
{
    grn_context *ctx = run->pool->ctx;
    GRN_SCRATCH(scratch, ctx);
    resampling_job job = {*run,
                          ranker,
                          {NULL, grn_ranker_resamples(ranker), grn_ranker_interval(ranker),
                           grn_ranker_fits_model(ranker)}};
    job.run.pool = &scratch;
    grn_footprint each;
    GRN_TRY(plan_resample(run, ranker, &each));
    GRN_TRY(hold_fixed(&job.run, ranker));
    /* What the budget has to spare goes first to more resamples at once, and then to the store. */
    const double more =
        run->device ? 0
                    : fmin(wanted_at_once(ctx, each) - 1, floor((double)run->spare / each.shared));
    const int64_t stored =
        GRN_MIN(run->spare - (int64_t)(more * each.shared), ctx->settings.memory_budget / 4);
    GRN_TRY(grn_store_new(&scratch, job.resamples.count, stored, &job.resamples.store));
    const grn_stage stage = {.name = "resampling",
                             .units = job.resamples.count,
                             .max_workers = 1 + (int64_t)more,
                             .divisible = true,
                             .job = &job,
                             .compute = compute_resample,
                             .absorb = keep_resample,
                             .fits = resample_fits};
    GRN_TRY(grn_execute(ctx, &stage));
    return grn_take_medians(run, &job.resamples, outcome);
}
