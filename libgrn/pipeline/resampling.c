#include "pipeline/resampling.h"

#include "exec/executor.h"
#include "pipeline/medians.h"

enum {
    SMALL_MEMORY = 128 << 20, /* within this, every thread runs a resample of its own */
    THREADS_PER_LARGE_RESAMPLE = 4
};
static const double PACKED_PAIR_BYTES = 4.5;

typedef struct {
    const grn_run *run;
    const grn_resampling *how;
    grn_resamples resamples;

    /* If this is set, resamples are packed straight into it, one at a time, and a unit is only the
     * position of one. */
    grn_spool *file;
    int64_t *file_size;
} resampling_job;

/* A unit that is stored or sent has to be the resample itself. */
static bool packs_to_file(const grn_run *run)
{
    return !run->portable &&
           grn_spills(PACKED_PAIR_BYTES * grn_run_pairs(run), run->retention.resident);
}

static grn_status compute_resample(const void *argument, int64_t unit, grn_worker *worker)
{
    const resampling_job *job = argument;
    GRN_SCRATCH(pool, worker->pool.ctx);
    const grn_resample resample = {
        grn_random_stream(grn_run_seed(job->run), GRN_STREAM_RESAMPLE, unit).key,
        job->run->resample};
    grn_outcome outcome;
    grn_packer *packer;
    int64_t size;
    GRN_TRY(job->how->evaluate(job->how->user, &pool, &resample, &outcome));
    GRN_TRY(grn_packer_new(&pool, job->run->data, &outcome, &packer, &size));
    GRN_TRY(grn_worker_resize(worker, job->file ? (int64_t)sizeof size : size));
    if (!job->file)
        return grn_packer_write(packer, &(grn_spool){.memory = worker->bytes}, 0);
    const int64_t position = *job->file_size;
    *job->file_size += size;
    memcpy(worker->bytes, &position, sizeof position);
    return grn_packer_write(packer, job->file, position);
}

static bool resample_fits(const void *argument, int64_t unit, const void *bytes, int64_t size)
{
    (void)unit;
    const resampling_job *job = argument;
    return grn_packed_is_sound(job->run->data, job->resamples.has_model, bytes, size);
}

static grn_status keep_resample(void *argument, int64_t unit, const void *bytes, int64_t size)
{
    const resampling_job *job = argument;
    if (!job->file)
        return grn_store_put(job->resamples.store, unit, bytes, size);
    grn_store_adopt(job->resamples.store, unit, job->file, *(const int64_t *)bytes);
    return GRN_OK;
}

/* One resample, while it runs and is packed. */
static double bytes_of_one(const grn_run *run, grn_footprint each)
{
    return each.shared + (packs_to_file(run) ? 0 : PACKED_PAIR_BYTES * grn_run_pairs(run));
}

/* Large resamples share threads instead, so that memory does not multiply by their number. */
static double wanted_at_once(const grn_run *run, double bytes)
{
    const double threads = (double)run->pool->ctx->settings.threads;
    if (run->device || packs_to_file(run))
        return 1;
    return floor(
        fmax(fmin(fmax(SMALL_MEMORY / bytes, threads / THREADS_PER_LARGE_RESAMPLE), threads), 1));
}

static int64_t most_stored(const grn_run *run)
{
    return run->retention.resident ? run->retention.resident
                                   : run->pool->ctx->settings.memory_budget / 4;
}

grn_footprint grn_plan_resampling(const grn_run *run, const grn_step *step, grn_footprint each)
{
    const double pairs = grn_run_pairs(run), resamples = (double)step->resamples,
                 one = bytes_of_one(run, each);
    const double block =
        (double)(grn_packing_block_targets(run->data) * run->data->regulators.count);
    const grn_sink_bytes sink = grn_run_sink_bytes(run, grn_median_columns(step->model));
    return (grn_footprint){
        .shared = fmax(one, sink.peak),
        .worker = fmax(each.worker, PACKED_PAIR_BYTES * fmin(block, pairs) * resamples),
        .result = sink.result,
        .optional = (wanted_at_once(run, one) - 1) * one +
                    fmin(PACKED_PAIR_BYTES * pairs * resamples, (double)most_stored(run))};
}

grn_status grn_run_resampling(const grn_run *run, const grn_resampling *how, grn_outcome *outcome)
{
    GRN_SCRATCH(scratch, run->pool->ctx);
    const grn_step *step = how->step;
    int64_t file_size = 0;
    resampling_job job = {
        run, how, {NULL, step->resamples, step->interval, step->model}, NULL, &file_size};
    /* What the budget has to spare goes first to more resamples at once, and then to the store. */
    const double one = bytes_of_one(run, how->each),
                 more = fmin(wanted_at_once(run, one) - 1, floor((double)how->spare / one));
    GRN_TRY(grn_store_new(&scratch, step->resamples,
                          GRN_MIN(how->spare - (int64_t)(more * one), most_stored(run)),
                          &job.resamples.store));
    if (packs_to_file(run))
        GRN_TRY(grn_spool_new_file(&scratch, &job.file));
    const grn_stage stage = {.name = "resampling",
                             .units = step->resamples,
                             .max_workers = 1 + (int64_t)more,
                             .divisible = true,
                             .job = &job,
                             .compute = compute_resample,
                             .absorb = keep_resample,
                             .fits = resample_fits};
    GRN_TRY(grn_execute(scratch.ctx, &stage));
    return grn_take_medians(run, &job.resamples, outcome);
}
