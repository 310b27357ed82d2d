#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "exec/executor.h"
#include "support/support.h"

enum {
    UNITS = 500
};

static grn_status square(const void *job, int64_t unit, grn_worker *worker)
{
    if (job && unit == *(const int64_t *)job)
        return GRN_FAIL(worker->pool.ctx, GRN_ERROR_DATA, "unit %d broke", (int)unit);
    *(int64_t *)worker->bytes += unit * unit;
    return GRN_OK;
}

static grn_stage squares(void)
{
    return (grn_stage){.name = "squares",
                       .units = UNITS,
                       .compute = square,
                       .output = zeroed(UNITS, sizeof(int64_t)),
                       .unit_size = sizeof(int64_t)};
}

START_TEST(every_unit_lands_in_its_place)
{
    for (int64_t threads = 1; threads <= 7; threads += 3) {
        const grn_stage stage = squares();
        OK(grn_context_set_threads(ctx, threads));
        OK(grn_execute(ctx, &stage));
        for (int64_t unit = 0; unit < UNITS; unit++)
            EQUAL(((int64_t *)stage.output)[unit], unit * unit);
    }
}
END_TEST

START_TEST(a_failing_unit_gives_its_own_message)
{
    grn_stage stage = squares();
    stage.job = &(int64_t){321};
    OK(grn_context_set_threads(ctx, 4));
    FAILS(grn_execute(ctx, &stage), GRN_ERROR_DATA, "unit 321 broke");
}
END_TEST

static pthread_barrier_t meeting;

static grn_status meet(const void *job, int64_t unit, grn_worker *worker)
{
    (void)job, (void)unit;
    pthread_barrier_wait(&meeting);
    *(int64_t *)worker->bytes = worker->pool.ctx->settings.threads;
    return GRN_OK;
}

START_TEST(units_run_at_once_and_share_out_spare_threads)
{
    int64_t inner[3];
    pthread_barrier_init(&meeting, NULL, 3);
    OK(grn_context_set_threads(ctx, 7));
    OK(grn_execute(ctx, &(grn_stage){.name = "meet",
                                     .units = 3,
                                     .compute = meet,
                                     .output = inner,
                                     .unit_size = sizeof *inner}));
    EQUAL(inner[0] + inner[1] + inner[2], 7);
    pthread_barrier_destroy(&meeting);
}
END_TEST

typedef struct {
    pthread_t caller;
    int64_t calls, done, cancel_at;
} watcher;

static void watch(void *user, const char *stage, int64_t done, int64_t total)
{
    watcher *seen = user;
    EXPECT(pthread_equal(pthread_self(), seen->caller) && *stage && done >= seen->done &&
           done <= total);
    seen->done = done;
    if (++seen->calls == seen->cancel_at)
        grn_context_cancel(ctx);
}

static grn_status run_until_cancelled(const void *job, int64_t unit, grn_worker *worker)
{
    (void)job, (void)unit;
    for (;; usleep(1000))
        GRN_TRY(grn_poll(worker->pool.ctx));
}

static grn_status run_inner_stage(const void *job, int64_t unit, grn_worker *worker)
{
    (void)job, (void)unit;
    return grn_execute(worker->pool.ctx,
                       &(grn_stage){.name = "inner", .units = 2, .compute = run_until_cancelled});
}

START_TEST(progress_comes_on_the_calling_thread_and_can_cancel_nested_work)
{
    watcher seen = {.caller = pthread_self(), .cancel_at = 3};
    grn_context_set_progress(ctx, watch, &seen);
    OK(grn_context_set_threads(ctx, 4));
    FAILS(grn_execute(ctx, &(grn_stage){.name = "outer", .units = 2, .compute = run_inner_stage}),
          GRN_CANCELLED, "cancelled");

    const grn_stage stage = squares();
    OK(grn_execute(ctx, &stage)); /* the request is used up */
    EQUAL(seen.done, UNITS);
}
END_TEST

START_TEST(a_request_before_a_run_cancels_it)
{
    const grn_dataset *data = dense_data(5, 20, normals(100));
    const grn_ranker *ranker = new_ranker("tlclr", NULL);
    grn_result *result = NULL;
    grn_context_cancel(ctx);
    FAILS(grn_ranker_run(ranker, data, &result), GRN_CANCELLED, "cancelled");
    EXPECT(!result && run_ranker(ranker, data));
}
END_TEST

START_TEST(a_forked_child_can_run_threads_again)
{
    const grn_stage stage = squares();
    OK(grn_context_set_threads(ctx, 3));
    OK(grn_execute(ctx, &stage));
    const pid_t child = fork();
    if (child == 0)
        _exit((int)grn_execute(ctx, &stage));
    int status = -1;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
}
END_TEST

SUITE(every_unit_lands_in_its_place, a_failing_unit_gives_its_own_message,
      units_run_at_once_and_share_out_spare_threads,
      progress_comes_on_the_calling_thread_and_can_cancel_nested_work,
      a_request_before_a_run_cancels_it, a_forked_child_can_run_threads_again)
