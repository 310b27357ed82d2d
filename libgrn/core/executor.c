#include "core/executor.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>

#include "core/machine.h"

static const int64_t SECOND = 1000000000;
static const int64_t REPORT_INTERVAL = 100000000;

typedef struct grn_execution {
    grn_context *ctx;
    const grn_stage *stage;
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
} seat;

static void report(grn_execution *execution)
{
    const grn_context *ctx = execution->ctx;
    execution->next_report = grn_nanoseconds() + REPORT_INTERVAL;
    ctx->progress(ctx->progress_user, execution->stage->name, atomic_load(&execution->done),
                  execution->stage->units);
}

static void report_if_due(const grn_context *ctx)
{
    if (ctx->reporting && grn_nanoseconds() >= ctx->reporting->next_report)
        report(ctx->reporting);
}

grn_status grn_poll(grn_context *ctx)
{
    report_if_due(ctx);
    /* Workers leave the request standing, so that the others see it too. */
    const bool cancelled =
        ctx->root ? atomic_load(&ctx->root->cancelled) : atomic_exchange(&ctx->cancelled, false);
    return cancelled ? GRN_FAIL(ctx, GRN_CANCELLED, "cancelled") : GRN_OK;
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
    atomic_store(&execution->next_unit, execution->stage->units);
}

static void deliver(grn_execution *execution, int64_t unit, const grn_worker *worker)
{
    const grn_stage *stage = execution->stage;
    if (stage->absorb) {
        pthread_mutex_lock(&execution->lock);
        if (execution->status == GRN_OK) {
            const grn_status status = stage->absorb(stage->job, unit, worker->bytes, worker->size);
            if (status != GRN_OK)
                stop(execution, status);
        }
        pthread_mutex_unlock(&execution->lock);
    }
    atomic_fetch_add(&execution->done, 1);
}

static grn_status compute_units(grn_execution *execution, grn_worker *worker)
{
    const grn_stage *stage = execution->stage;
    if (stage->prepare)
        GRN_TRY(stage->prepare(stage->job, worker));
    for (int64_t unit; (unit = atomic_fetch_add(&execution->next_unit, 1)) < stage->units;) {
        GRN_TRY(grn_poll(worker->pool.ctx));
        if (stage->absorb)
            GRN_TRY(grn_worker_resize(worker, 0));
        else if (stage->output)
            worker->bytes = (char *)stage->output + unit * stage->unit_size;
        GRN_TRY(stage->compute(stage->job, unit, worker));
        deliver(execution, unit, worker);
    }
    return GRN_OK;
}

static void *work(void *argument)
{
    seat *place = argument;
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

/* Returns how many seats are taken. A thread that cannot start only leaves more for the others. */
static int64_t start_threads(grn_execution *execution, seat *seats, int64_t count)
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
    while (taken < count && pthread_create(&seats[taken].thread, NULL, work, &seats[taken]) == 0)
        taken++;
    execution->running = taken;
    pthread_mutex_unlock(&execution->lock);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return taken;
}

/* Keeps reporting meanwhile, since the progress callback may be how the host cancels. */
static void join_threads(grn_execution *execution, seat *seats, int64_t count)
{
    for (bool waiting = count > 1; waiting;) {
        const int64_t wake = grn_nanoseconds() + REPORT_INTERVAL;
        const struct timespec deadline = {.tv_sec = wake / SECOND, .tv_nsec = wake % SECOND};
        pthread_mutex_lock(&execution->lock);
        if (execution->running > 0)
            pthread_cond_timedwait(&execution->thread_ended, &execution->lock, &deadline);
        waiting = execution->running > 0;
        pthread_mutex_unlock(&execution->lock);
        report_if_due(&seats[0].ctx);
    }
    for (int64_t i = 1; i < count; i++)
        pthread_join(seats[i].thread, NULL);
}

static void run_seats(grn_execution *execution, seat *seats, int64_t count)
{
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&execution->thread_ended, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&execution->lock, NULL);

    const int64_t taken = start_threads(execution, seats, count);
    work(&seats[0]);
    join_threads(execution, seats, taken);

    pthread_mutex_destroy(&execution->lock);
    pthread_cond_destroy(&execution->thread_ended);
}

grn_status grn_execute(grn_context *ctx, const grn_stage *stage)
{
    if (stage->units == 0)
        return GRN_OK;
    GRN_SCRATCH(pool, ctx);
    const int64_t threads = ctx->settings.threads;
    int64_t count = GRN_MIN(threads, stage->units);
    if (stage->max_workers > 0)
        count = GRN_MIN(count, stage->max_workers);

    grn_execution execution = {.ctx = ctx, .stage = stage};
    seat *seats;
    GRN_NEW(&pool, seats, count);
    for (int64_t i = 0; i < count; i++) {
        seats[i].execution = &execution;
        seats[i].ctx.settings = ctx->settings;
        seats[i].ctx.settings.threads = threads / count + (i < threads % count);
        seats[i].ctx.root = ctx->root ? ctx->root : ctx;
        atomic_init(&seats[i].ctx.references, 1);
    }
    seats[0].ctx.reporting = ctx->progress ? &execution : ctx->reporting;

    if (ctx->progress)
        report(&execution);
    run_seats(&execution, seats, count);
    if (ctx->progress && execution.status == GRN_OK)
        report(&execution);
    const grn_status polled = grn_poll(ctx);
    return polled != GRN_OK ? polled : execution.status;
}
