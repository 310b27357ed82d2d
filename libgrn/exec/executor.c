#include "exec/executor.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>

#include "core/machine.h"
#include "exec/checkpoint.h"

static const int64_t SECOND = 1000000000;
static const int64_t REPORT_INTERVAL = 100000000;

typedef struct {
    grn_reporter reporter;
    grn_context *ctx;
    const grn_stage *stage;
    const grn_pass *pass;
    atomic_llong next_unit, done;
    int64_t next_report;
    pthread_mutex_t lock; /* guards what follows, absorbing, and the context's error */
    pthread_cond_t thread_ended;
    int64_t running;
    grn_status status;
} grn_execution;

typedef struct {
    grn_execution *execution;
    grn_context ctx;
    pthread_t thread;
} thread_slot;

static void report(grn_execution *execution)
{
    const grn_context *ctx = execution->ctx;
    execution->next_report = grn_nanoseconds() + REPORT_INTERVAL;
    ctx->progress(ctx->progress_user, execution->stage->name, atomic_load(&execution->done),
                  execution->pass->count);
}

static void report_if_due(grn_reporter *reporter)
{
    grn_execution *execution = (grn_execution *)reporter;
    if (grn_nanoseconds() >= execution->next_report)
        report(execution);
}

grn_status grn_worker_resize(grn_worker *worker, int64_t size)
{
    GRN_OBTAIN(worker->bytes,
               grn_pool_grow(&worker->pool, worker->bytes, &worker->capacity, size, 1));
    memset(worker->bytes, 0, (size_t)size);
    worker->size = size;
    return GRN_OK;
}

/* Call with the lock held. */
static void stop(grn_execution *execution, grn_status status)
{
    execution->status = status;
    atomic_store(&execution->next_unit, execution->pass->count);
}

bool grn_stage_fits(const grn_stage *stage, int64_t unit, const void *bytes, int64_t size)
{
    return stage->fits ? stage->fits(stage->job, unit, bytes, size)
                       : stage->absorb || size == stage->unit_size;
}

grn_status grn_stage_deliver(const grn_stage *stage, int64_t unit, const void *bytes, int64_t size)
{
    if (stage->absorb)
        return stage->absorb(stage->job, unit, bytes, size);
    memcpy((char *)stage->output + unit * stage->unit_size, bytes,
           (size_t)GRN_MIN(size, stage->unit_size));
    return GRN_OK;
}

/* Call with the lock held. */
static grn_status take_unit(grn_execution *execution, const grn_unit *unit)
{
    const grn_stage *stage = execution->stage;
    const grn_pass *pass = execution->pass;
    bool enough = false;
    if (pass->checkpoint && !unit->recalled)
        GRN_TRY(grn_checkpoint_add(pass->checkpoint, pass->key, unit->index, unit->bytes,
                                   unit->size, unit->seconds));
    if (pass->reserve)
        GRN_TRY(pass->reserve(pass->user, unit->size));
    if (stage->absorb)
        GRN_TRY(stage->absorb(stage->job, unit->index, unit->bytes, unit->size));
    if (pass->observe)
        GRN_TRY(pass->observe(pass->user, unit, &enough));
    if (enough)
        stop(execution, GRN_OK);
    return GRN_OK;
}

static void deliver(grn_execution *execution, const grn_unit *unit)
{
    pthread_mutex_lock(&execution->lock);
    if (execution->status == GRN_OK) {
        const grn_status status = take_unit(execution, unit);
        if (status != GRN_OK)
            stop(execution, status);
    }
    pthread_mutex_unlock(&execution->lock);
    atomic_fetch_add(&execution->done, 1);
}

/* Leaves the worker's result as it would be before computing, unless the unit is `found`. */
static grn_status recall(const grn_execution *execution, int64_t unit, grn_worker *worker,
                         bool *found)
{
    const grn_stage *stage = execution->stage;
    const grn_pass *pass = execution->pass;
    const grn_stored_unit *stored =
        pass->checkpoint ? grn_checkpoint_find(pass->checkpoint, pass->key, unit) : NULL;
    if (!stored && pass->checkpoint && pass->key_in_format_1)
        stored = grn_checkpoint_find(pass->checkpoint, pass->key_in_format_1, unit);
    if (stage->absorb) {
        GRN_TRY(grn_worker_resize(worker, stored ? stored->record.size : 0));
    } else if (stage->output) {
        worker->bytes = (char *)stage->output + unit * stage->unit_size;
        worker->size = stage->unit_size;
    }
    *found = stored && stored->record.size == worker->size &&
             grn_stored_unit_read(stored, worker->bytes) &&
             grn_stage_fits(stage, unit, worker->bytes, worker->size);
    if (stored && !*found && worker->bytes) {
        memset(worker->bytes, 0, (size_t)worker->size);
        worker->size = stage->absorb ? 0 : worker->size;
    }
    return GRN_OK;
}

static grn_status compute_units(grn_execution *execution, grn_worker *worker)
{
    const grn_stage *stage = execution->stage;
    const grn_pass *pass = execution->pass;
    grn_context *ctx = worker->pool.ctx;
    if (stage->prepare)
        GRN_TRY(stage->prepare(stage->job, worker));
    for (int64_t next; (next = atomic_fetch_add(&execution->next_unit, 1)) < pass->count;) {
        const int64_t unit = pass->units ? pass->units[next] : next;
        bool found;
        GRN_TRY(grn_poll(ctx));
        GRN_TRY(recall(execution, unit, worker, &found));
        const double started = grn_seconds();
        ctx->skipped = 0;
        if (!found)
            GRN_TRY(stage->compute(stage->job, unit, worker));
        deliver(execution, &(grn_unit){unit, worker->bytes, worker->size,
                                       found ? 0 : grn_seconds() - started, ctx->skipped, found});
    }
    return GRN_OK;
}

static void *work(void *argument)
{
    thread_slot *place = argument;
    grn_execution *execution = place->execution;
    grn_worker worker = {.pool = {.ctx = &place->ctx}};
    const grn_status status = compute_units(execution, &worker);
    grn_pool_clear(&worker.pool);

    pthread_mutex_lock(&execution->lock);
    if (status != GRN_OK && execution->status == GRN_OK)
        stop(execution, GRN_FAIL(execution->ctx, status, "%s", place->ctx.error));
    execution->running--;
    pthread_cond_signal(&execution->thread_ended);
    pthread_mutex_unlock(&execution->lock);
    return NULL;
}

/* Returns how many slots are taken. A thread that cannot start only leaves more for the others. */
static int64_t start_threads(grn_execution *execution, thread_slot *slots, int64_t count)
{
    int64_t taken = 1;
    execution->running = 1;
    if (count == 1)
        return taken;
    /* The host's signals must go to the host's threads. */
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pthread_mutex_lock(&execution->lock);
    while (taken < count && pthread_create(&slots[taken].thread, NULL, work, &slots[taken]) == 0)
        taken++;
    execution->running = taken;
    pthread_mutex_unlock(&execution->lock);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return taken;
}

/* Keeps reporting meanwhile, since the progress callback may be how the host cancels. */
static void join_threads(grn_execution *execution, thread_slot *slots, int64_t count)
{
    for (bool waiting = count > 1; waiting;) {
        const int64_t wake = grn_nanoseconds() + REPORT_INTERVAL;
        const struct timespec deadline = {.tv_sec = wake / SECOND, .tv_nsec = wake % SECOND};
        pthread_mutex_lock(&execution->lock);
        if (execution->running > 0)
            pthread_cond_timedwait(&execution->thread_ended, &execution->lock, &deadline);
        waiting = execution->running > 0;
        pthread_mutex_unlock(&execution->lock);
        if (slots[0].ctx.reporter)
            report_if_due(slots[0].ctx.reporter);
    }
    for (int64_t i = 1; i < count; i++)
        pthread_join(slots[i].thread, NULL);
}

static void run_slots(grn_execution *execution, thread_slot *slots, int64_t count)
{
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&execution->thread_ended, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&execution->lock, NULL);

    const int64_t taken = start_threads(execution, slots, count);
    work(&slots[0]);
    join_threads(execution, slots, taken);

    pthread_mutex_destroy(&execution->lock);
    pthread_cond_destroy(&execution->thread_ended);
}

int64_t grn_stage_workers(const grn_context *ctx, const grn_stage *stage, int64_t units)
{
    const int64_t count = GRN_MIN(ctx->settings.threads, units);
    return stage->max_workers > 0 ? GRN_MIN(count, stage->max_workers) : count;
}

grn_status grn_execute_pass(grn_context *ctx, const grn_stage *stage, const grn_pass *pass)
{
    if (pass->count == 0)
        return GRN_OK;
    GRN_SCRATCH(pool, ctx);
    const int64_t threads = ctx->settings.threads,
                  count = grn_stage_workers(ctx, stage, pass->count);
    grn_execution execution = {
        .reporter = {report_if_due}, .ctx = ctx, .stage = stage, .pass = pass};
    thread_slot *slots;
    GRN_NEW(&pool, slots, count);
    for (int64_t i = 0; i < count; i++) {
        slots[i].execution = &execution;
        slots[i].ctx.settings = ctx->settings;
        slots[i].ctx.settings.threads = threads / count + (i < threads % count);
        slots[i].ctx.root = ctx->root ? ctx->root : ctx;
        slots[i].ctx.dispatcher =
            ctx->dispatcher && ctx->dispatcher->nests ? ctx->dispatcher : NULL;
        atomic_init(&slots[i].ctx.references, 1);
    }
    slots[0].ctx.reporter = ctx->progress ? &execution.reporter : ctx->reporter;

    if (ctx->progress)
        report(&execution);
    run_slots(&execution, slots, count);
    if (ctx->progress && execution.status == GRN_OK)
        report(&execution);
    const grn_status polled = grn_poll(ctx);
    return polled != GRN_OK ? polled : execution.status;
}

grn_status grn_execute(grn_context *ctx, const grn_stage *stage)
{
    if (ctx->dispatcher && !stage->local && stage->units > 0)
        return ctx->dispatcher->dispatch(ctx->dispatcher, ctx, stage);
    return grn_execute_pass(ctx, stage, &(grn_pass){.count = stage->units});
}
