#include "job/state.h"

#include "data/digest.h"
#include "exec/checkpoint.h"
#include "job/address_space.h"
#include "job/provenance.h"
#include "job/recoveries.h"
#include "job/request_hash.h"
#include "pipeline/evaluate.h"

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

grn_status grn_job_state_plan(grn_pool *pool, grn_job *job, bool as_shard, grn_job_state *state)
{
    *state = (grn_job_state){
        .pool = pool,
        .job = job,
        .request = {job->ranker, job->data, job->groups ? &state->groups : NULL, &state->kept},
        .kept.pool = pool,
        .threads = pool->ctx->settings.threads};
    if (job->groups)
        GRN_TRY(grn_dataset_groups(pool, job->data, job->groups, &state->groups));
    return grn_allow(pool->ctx, &state->request, (grn_retention){job->limits, job->resident},
                     as_shard || job->folder || job->scheduler, &state->allowed);
}

typedef struct {
    grn_context *ctx;
    int64_t bytes;
} kept_budget;

static void restore_budget(void *argument)
{
    const kept_budget *kept = argument;
    kept->ctx->settings.memory_budget = kept->bytes;
}

static grn_status keep_budget(grn_pool *pool, int64_t *bytes)
{
    kept_budget *kept;
    GRN_NEW(pool, kept, 1);
    *kept = (kept_budget){pool->ctx, pool->ctx->settings.memory_budget};
    *bytes = kept->bytes;
    return grn_pool_defer(pool, restore_budget, kept);
}

static grn_status check_budget(const grn_job_state *state, bool lowered)
{
    grn_context *ctx = state->pool->ctx;
    const grn_job *job = state->job;
    const double budget = (double)ctx->settings.memory_budget;
    if (state->allowed.bytes <= budget)
        return GRN_OK;
    return GRN_FAIL(ctx, GRN_ERROR_LIMIT,
                    "%s needs about %.1f MB for %lld regulators, %lld targets and %lld samples, "
                    "and the memory budget is %.1f MB; use fewer genes, keep only the top edges, "
                    "or raise %s",
                    job->ranker->method->name, state->allowed.bytes / 1e6,
                    (long long)job->data->regulators.count, (long long)job->data->targets.count,
                    (long long)job->data->samples->count, budget / 1e6,
                    lowered ? "ulimit -v, which leaves no more" : "the budget");
}

static void log_conditions(const grn_job_state *state)
{
    grn_context *ctx = state->pool->ctx;
    const grn_job *job = state->job;
    if (ctx->settings.threads < state->threads)
        grn_log(ctx, GRN_LOG_NOTE, "using %lld of %lld threads, to stay within %s",
                (long long)ctx->settings.threads, (long long)state->threads,
                ctx->settings.threads < state->allowed.threads ? "ulimit -v" : "the memory budget");
    if (job->data->prior_count && !grn_ranker_any(job->ranker, uses_prior))
        grn_log(ctx, GRN_LOG_WARNING,
                "%s does not use the prior; auto and posterior do, and so does any method with "
                "activity=true",
                job->ranker->method->name);
    if (job->groups)
        grn_log_ungrouped(job->data, state->groups.column);
}

grn_status grn_job_state_start(grn_pool *pool, grn_job *job, bool as_shard, grn_job_state *state)
{
    grn_context *ctx = pool->ctx;
    if (ctx->listener)
        return GRN_FAIL(ctx, GRN_ERROR_ARGUMENT, "a job cannot start within a callback of another");
    GRN_TRY(grn_pool_hold(pool, job));
    int64_t budget;
    GRN_TRY(keep_budget(pool, &budget));
    GRN_TRY(grn_address_space_claim(ctx, job));
    GRN_TRY(grn_job_state_plan(pool, job, as_shard, state));
    GRN_TRY(check_budget(state, ctx->settings.memory_budget < budget));
    GRN_TRY(grn_pool_defer(pool, give_back, state));
    job->running = true;
    ctx->settings.threads =
        grn_address_space_share(job, state->allowed.bytes, state->allowed.threads);
    GRN_NEW_OBJECT(pool, state->result);
    grn_result *result = state->result;
    GRN_TRY(grn_pool_hold(&result->object.pool, job->ranker));
    result->ranker = job->ranker;
    result->seed = ctx->settings.seed;
    state->fingerprint = (grn_fingerprint){.steps = state->allowed.steps,
                                           .request = grn_hash_request(job, false),
                                           .seed = ctx->settings.seed};
    GRN_TRY(grn_dataset_digest(ctx, job->data, &state->fingerprint.data));
    GRN_TRY(grn_provenance_start(pool, job, state->fingerprint.data, &state->provenance));
    ctx->listener = grn_provenance_listen;
    ctx->listener_user = state->provenance;
    grn_exchange_init(&state->exchange, ctx);
    log_conditions(state);
    return GRN_OK;
}

static grn_status resolve_and_evaluate(grn_job_state *state, grn_device *device)
{
    GRN_SCRATCH(pool, state->pool->ctx);
    grn_conditions conditions = state->allowed.conditions;
    grn_graph *graph;
    int alternatives;
    conditions.device = device;
    GRN_TRY(grn_graph_new(&pool, conditions, &graph));
    GRN_TRY(grn_graph_set_digest(graph, state->job->data, state->fingerprint.data));
    GRN_TRY(grn_resolve(graph, &state->request, 0, &alternatives));
    GRN_TRY(grn_provenance_set_steps(pool.ctx, state->provenance, graph));
    GRN_TRY(grn_evaluate(state->pool, graph, &state->result->outcome));
    return grn_keep_recoveries(graph, state->result);
}

static grn_status evaluate_on(grn_job_state *state, grn_device *device, const char *name)
{
    grn_context *ctx = state->pool->ctx;
    GRN_NEW_TEXT(&state->result->object.pool, state->result->device, name);
    grn_exchange_start(&state->exchange, device != NULL);
    ctx->dispatcher = state->dispatcher;
    const grn_status status = resolve_and_evaluate(state, device);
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
    const grn_job *job = state->job;
    const grn_checkpoint_request request = {job->folder, state->fingerprint,
                                            grn_hash_request(job, true), job->stores_every_unit};
    if (!state->dispatcher && job->folder)
        GRN_TRY(grn_checkpoint_open(state->pool, &request, &state->exchange.checkpoint));
    if (state->exchange.checkpoint || state->exchange.schedule)
        state->dispatcher = &state->exchange.dispatcher;
    return evaluate_somewhere(state);
}
