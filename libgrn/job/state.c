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
    const grn_job_state *state = argument;
    grn_context *ctx = state->pool->ctx;
    ctx->settings.threads = state->threads;
    ctx->listener = NULL;
    state->job->running = false;
}

static grn_status fit_to_budget(grn_job_state *state)
{
    grn_context *ctx = state->pool->ctx;
    const grn_job *job = state->job;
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
    state->run.spare = allowed.spare;
    return GRN_OK;
}

grn_status grn_job_state_start(grn_pool *pool, grn_job *job, grn_job_state *state)
{
    grn_context *ctx = pool->ctx;
    if (ctx->listener)
        return GRN_FAIL(ctx, GRN_ERROR_ARGUMENT, "a job cannot start within a callback of another");
    *state = (grn_job_state){.job = job, .pool = pool, .threads = ctx->settings.threads};
    GRN_TRY(grn_pool_hold(pool, job));
    GRN_TRY(grn_pool_defer(pool, give_back, state));
    job->running = true;
    GRN_NEW_OBJECT(pool, state->result);
    grn_result *result = state->result;
    GRN_TRY(grn_pool_hold(&result->object.pool, job->ranker));
    result->ranker = job->ranker;
    result->seed = ctx->settings.seed;
    state->run = (grn_run){
        .pool = pool, .data = job->data, .top = grn_ranker_streams(job->ranker) ? job->top : 0};
    GRN_TRY(fit_to_budget(state));
    GRN_TRY(grn_provenance_start(pool, job->ranker, job->data, job->top, &state->fingerprint,
                                 &state->provenance));
    ctx->listener = grn_provenance_listen;
    ctx->listener_user = state->provenance;
    grn_exchange_init(&state->exchange);
    if (ctx->settings.threads < state->threads)
        grn_log(ctx, GRN_LOG_NOTE, "using %lld of %lld threads, to stay within the memory budget",
                (long long)ctx->settings.threads, (long long)state->threads);
    if (job->data->prior && !grn_ranker_any(job->ranker, uses_prior))
        grn_log(ctx, GRN_LOG_WARNING,
                "%s does not use the prior; auto and posterior do, and so does any method with "
                "activity=true",
                job->ranker->method->name);
    return GRN_OK;
}

/* Units from a device and from the CPU get different keys, so that no result mixes their rounding.
 */
static grn_status evaluate_on(grn_job_state *state, grn_device *device, const char *name)
{
    grn_context *ctx = state->pool->ctx;
    grn_result *result = state->result;
    grn_run run = state->run;
    run.device = device;
    run.portable = state->dispatcher == &state->exchange.dispatcher;
    GRN_NEW_TEXT(&result->object.pool, result->device, name);
    state->exchange.key =
        grn_hash_bytes(device != NULL, &state->fingerprint, sizeof state->fingerprint);
    ctx->dispatcher = state->dispatcher;
    const grn_status status = grn_evaluate(&run, result->ranker, &result->outcome);
    ctx->dispatcher = NULL;
    return status;
}

static grn_status evaluate_on_device(grn_job_state *state, bool *opened)
{
    GRN_SCRATCH(pool, state->pool->ctx);
    grn_device *device;
    const char *name;
    GRN_TRY(grn_device_choose(&pool, &device, &name));
    *opened = true;
    if (grn_ranker_any(state->job->ranker, uses_device)) {
        grn_log(pool.ctx, GRN_LOG_NOTE, "running on %s", name);
        return evaluate_on(state, device, name);
    }
    grn_log(pool.ctx, GRN_LOG_NOTE, "running on the CPU: %s has no OpenCL path",
            state->job->ranker->method->name);
    return evaluate_on(state, NULL, "cpu");
}

/* After a failure the CPU starts from the beginning, unless others hold part of the work. */
static grn_status evaluate_somewhere(grn_job_state *state)
{
    grn_context *ctx = state->pool->ctx;
    const grn_device_kind wanted = ctx->settings.device;
    if (wanted == GRN_DEVICE_OPENCL ||
        (wanted == GRN_DEVICE_AUTO && grn_ranker_any(state->job->ranker, uses_device))) {
        bool opened = false;
        const grn_status status = evaluate_on_device(state, &opened);
        if (status != GRN_ERROR_DEVICE || wanted != GRN_DEVICE_AUTO ||
            (opened && state->exchange.schedule))
            return status;
        grn_log(ctx, opened ? GRN_LOG_WARNING : GRN_LOG_NOTE, "running on the CPU: %s", ctx->error);
    }
    return evaluate_on(state, NULL, "cpu");
}

grn_status grn_job_state_evaluate(grn_job_state *state)
{
    if (!state->dispatcher && state->job->folder)
        GRN_TRY(grn_checkpoint_open(state->pool, state->job->folder, &state->fingerprint,
                                    &state->exchange.checkpoint));
    if (state->exchange.checkpoint || state->exchange.schedule)
        state->dispatcher = &state->exchange.dispatcher;
    return evaluate_somewhere(state);
}
