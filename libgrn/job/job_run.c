/* One run of a job: fitting it to the budget, and choosing where and how its stages run. */
#include "exec/checkpoint.h"
#include "job/job.h"
#include "job/provenance.h"

static bool uses_device(const grn_ranker *ranker)
{
    return ranker->method->uses_device;
}

static bool uses_prior(const grn_ranker *ranker)
{
    return ranker->method->uses_prior || grn_flag_is_set(ranker->options, "activity");
}

static void give_back(void *argument)
{
    const grn_attempt *attempt = argument;
    grn_context *ctx = attempt->pool->ctx;
    ctx->settings.threads = attempt->threads;
    ctx->listener = NULL;
    attempt->job->running = false;
}

static grn_status fit_to_budget(grn_attempt *attempt)
{
    grn_context *ctx = attempt->pool->ctx;
    const grn_job *job = attempt->job;
    const double budget = (double)ctx->settings.memory_budget;
    grn_allowance allowed;
    GRN_TRY(grn_allow(ctx, job->ranker, job->data, job->top, &allowed));
    if (allowed.bytes > budget)
        return GRN_FAIL(
            ctx, GRN_ERROR_LIMIT,
            "%s needs about %.1f MB for %lld regulators, %lld targets and %lld samples, "
            "and the memory budget is %.1f MB; use fewer genes, keep only the top edges "
            "of each target, or raise the budget",
            job->ranker->method->name, allowed.bytes / 1e6, (long long)job->data->regulators.count,
            (long long)job->data->targets.count, (long long)job->data->samples->count,
            budget / 1e6);
    ctx->settings.threads = allowed.threads;
    attempt->run.spare = allowed.spare;
    return GRN_OK;
}

grn_status grn_attempt_start(grn_pool *pool, grn_job *job, grn_attempt *attempt)
{
    grn_context *ctx = pool->ctx;
    if (ctx->listener)
        return GRN_FAIL(ctx, GRN_ERROR_ARGUMENT, "a job cannot start within a callback of another");
    *attempt = (grn_attempt){.job = job, .pool = pool, .threads = ctx->settings.threads};
    GRN_TRY(grn_pool_hold(pool, job));
    GRN_TRY(grn_pool_defer(pool, give_back, attempt));
    job->running = true;
    GRN_NEW_OBJECT(pool, attempt->result);
    grn_result *result = attempt->result;
    GRN_TRY(grn_pool_hold(&result->object.pool, job->ranker));
    result->ranker = job->ranker;
    result->seed = ctx->settings.seed;
    attempt->run = (grn_run){
        .pool = pool, .data = job->data, .top = grn_ranker_streams(job->ranker) ? job->top : 0};
    GRN_TRY(fit_to_budget(attempt));
    GRN_TRY(grn_provenance_start(pool, job->ranker, job->data, job->top, &attempt->fingerprint,
                                 &attempt->provenance));
    ctx->listener = grn_provenance_listen;
    ctx->listener_user = attempt->provenance;
    grn_relay_init(&attempt->relay);
    if (ctx->settings.threads < attempt->threads)
        grn_log(ctx, GRN_LOG_NOTE, "using %lld of %lld threads, to stay within the memory budget",
                (long long)ctx->settings.threads, (long long)attempt->threads);
    if (job->data->prior && !grn_ranker_any(job->ranker, uses_prior))
        grn_log(ctx, GRN_LOG_WARNING,
                "%s does not use the prior; auto and posterior do, and so does any method with "
                "activity=true",
                job->ranker->method->name);
    return GRN_OK;
}

/* Units from a device and from the CPU get different keys, so that no result mixes their rounding.
 */
static grn_status evaluate_on(grn_attempt *attempt, grn_device *device, const char *name)
{
    grn_context *ctx = attempt->pool->ctx;
    grn_result *result = attempt->result;
    grn_run run = attempt->run;
    run.device = device;
    run.relayed = attempt->director == &attempt->relay.director;
    GRN_NEW_TEXT(&result->object.pool, result->device, name);
    attempt->relay.key =
        grn_hash_bytes(device != NULL, &attempt->fingerprint, sizeof attempt->fingerprint);
    ctx->director = attempt->director;
    const grn_status status = grn_evaluate(&run, result->ranker, &result->outcome);
    ctx->director = NULL;
    return status;
}

static grn_status evaluate_on_device(grn_attempt *attempt, bool *opened)
{
    GRN_SCRATCH(pool, attempt->pool->ctx);
    grn_device *device;
    const char *name;
    GRN_TRY(grn_device_choose(&pool, &device, &name));
    *opened = true;
    if (grn_ranker_any(attempt->job->ranker, uses_device)) {
        grn_log(pool.ctx, GRN_LOG_NOTE, "running on %s", name);
        return evaluate_on(attempt, device, name);
    }
    grn_log(pool.ctx, GRN_LOG_NOTE, "running on the CPU: %s has no OpenCL path",
            attempt->job->ranker->method->name);
    return evaluate_on(attempt, NULL, "cpu");
}

/* After a failure the CPU starts from the beginning, unless others hold part of the work. */
static grn_status evaluate_somewhere(grn_attempt *attempt)
{
    grn_context *ctx = attempt->pool->ctx;
    const grn_device_kind wanted = ctx->settings.device;
    if (wanted == GRN_DEVICE_OPENCL ||
        (wanted == GRN_DEVICE_AUTO && grn_ranker_any(attempt->job->ranker, uses_device))) {
        bool opened = false;
        const grn_status status = evaluate_on_device(attempt, &opened);
        if (status != GRN_ERROR_DEVICE || wanted != GRN_DEVICE_AUTO ||
            (opened && attempt->relay.schedule))
            return status;
        grn_log(ctx, opened ? GRN_LOG_WARNING : GRN_LOG_NOTE, "running on the CPU: %s", ctx->error);
    }
    return evaluate_on(attempt, NULL, "cpu");
}

grn_status grn_attempt_evaluate(grn_attempt *attempt)
{
    if (!attempt->director && attempt->job->folder)
        GRN_TRY(grn_checkpoint_open(attempt->pool, attempt->job->folder, &attempt->fingerprint,
                                    &attempt->relay.checkpoint));
    if (attempt->relay.checkpoint || attempt->relay.schedule)
        attempt->director = &attempt->relay.director;
    return evaluate_somewhere(attempt);
}
