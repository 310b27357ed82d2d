/* The library leaves what belongs to the process as it found it. */
#include <fcntl.h>
#include <gsl/gsl_errno.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/loom.h"
#include "stats/blas.h"

int openblas_get_num_threads(void);
void openblas_set_num_threads(int threads);

static void on_signal(int number)
{
    (void)number;
}

/* Each signal's handler, and whether it is blocked. */
static const char *signal_state(void)
{
    const char *state = "";
    sigset_t mask;
    EQUAL(pthread_sigmask(SIG_SETMASK, NULL, &mask), 0);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0)
            state = format_text("%s %jx,%d", state, (uintmax_t)(uintptr_t)action.sa_handler,
                                sigismember(&mask, number));
    }
    return state;
}

/* Some methods refuse such data, which is as good as an answer. */
static void try_every_method(const grn_dataset *data)
{
    int64_t answers = 0;
    for (int64_t i = 0; plain_method(i); i++) {
        grn_result *result = NULL;
        const grn_status status = grn_ranker_run(
            lightened(plain_method(i), LIST("trees", "5", "sweeps", "8")), data, &result);
        EXPECT(status == GRN_OK || status == GRN_ERROR_DATA);
        answers += status == GRN_OK;
        grn_result_free(result);
    }
    EXPECT(answers > 0);
}

START_TEST(signals_are_untouched_and_nothing_is_printed)
{
    const int printed = open(path_to("printed"), O_WRONLY | O_CREAT, 0600);
    EXPECT(dup2(printed, STDOUT_FILENO) >= 0 && dup2(printed, STDERR_FILENO) >= 0);
    EXPECT(signal(SIGINT, on_signal) != SIG_ERR);
    const char *before = signal_state();

    OK(grn_context_set_threads(ctx, 3));
    OK(grn_dataset_write(simulate(LIST("genes", "10", "series", "2"), NULL), path_to("project")));
    try_every_method(read_data(path_to("project"), NULL));
    const char *loom = write_loom();
    if (loom) { /* left to itself, HDF5 prints its errors */
        grn_dataset *data = NULL;
        read_data(loom, NULL);
        EQUAL(truncate(loom, 1000), 0);
        FAILS(try_reading(loom, NULL, &data), GRN_ERROR_FORMAT, "HDF5 cannot read");
    }

    SAME_TEXT(signal_state(), before);
    EQUAL(fflush(NULL), 0);
    SAME_TEXT(read_file(path_to("printed")), "");
}
END_TEST

static void *list_devices(void *status)
{
    grn_context *own = NULL;
    grn_devices *devices = NULL;
    *(bool *)status = grn_context_new(&own) == GRN_OK && grn_devices_new(own, &devices) == GRN_OK;
    grn_devices_free(devices);
    grn_context_free(own);
    return NULL;
}

/* One that starts late must not take a driver's handlers for the host's, and put them back. */
START_TEST(threads_that_load_opencl_together_leave_the_signals_untouched)
{
    enum {
        MOST = 200
    };
    struct sigaction before, now;
    pthread_t threads[MOST];
    bool listed[MOST];
    const char *state = signal_state();
    int count = 0;
    EQUAL(sigaction(SIGTERM, NULL, &before), 0);
    EQUAL(pthread_create(&threads[0], NULL, list_devices, &listed[0]), 0);
    while (pthread_tryjoin_np(threads[0], NULL) != 0) {
        EQUAL(sigaction(SIGTERM, NULL, &now), 0);
        if (now.sa_handler != before.sa_handler && count + 1 < MOST) {
            count++;
            EQUAL(pthread_create(&threads[count], NULL, list_devices, &listed[count]), 0);
        }
    }
    for (; count > 0; count--)
        EXPECT(pthread_join(threads[count], NULL) == 0 && listed[count]);
    EXPECT(listed[0]);
    SAME_TEXT(signal_state(), state);
}
END_TEST

START_TEST(loading_opencl_leaves_the_signal_stack_untouched)
{
    stack_t before, after;
    bool listed = false;
    EQUAL(sigaltstack(NULL, &before), 0);
    list_devices(&listed);
    EXPECT(listed && sigaltstack(NULL, &after) == 0);
    EXPECT(after.ss_sp == before.ss_sp && after.ss_flags == before.ss_flags);
}
END_TEST

/* GSL's default handler would abort this test. */
START_TEST(singular_and_extreme_input_never_reaches_gsls_handler)
{
    enum {
        GENES = 6,
        SAMPLES = 24
    };
    for (const double *scale = (double[]){1, 1e29, 1e-300, 0}; *scale > 0; scale++) {
        double values[GENES][SAMPLES];
        for (int s = 0; s < SAMPLES; s++) {
            values[0][s] = values[1][s] = *scale * sin(s);
            values[2][s] = -values[0][s];
            values[3][s] = *scale;
            values[4][s] = *scale * (s == 0);
            values[5][s] = s % 2 ? 1e30 : -1e30;
        }
        try_every_method(dense_data(GENES, SAMPLES, *values));
    }

    const grn_dataset *data = simulate(LIST("genes", "10", "series", "2"), NULL);
    const grn_model *model = grn_result_model(run_ranker(new_ranker("inferelator", NULL), data));
    double states[2][10];
    const double times[][2] = {{0, 0}, {1e-320, 1e-300}, {2, 1}, {-1, 0}, {1, HUGE_VAL}};
    for (int64_t i = 0; i < GRN_COUNT(times); i++)
        for (const double *level = (double[]){0, 1e-320, 1e99, 1e308, -1}; *level >= 0; level++) {
            const grn_status status = grn_model_predict_course(model, (double[10]){*level}, NULL, 0,
                                                               times[i], 2, *states);
            EXPECT(status != GRN_OK || (i < 2 && isfinite(states[1][0])));
        }
    EXPECT(gsl_set_error_handler(NULL) == NULL);
}
END_TEST

enum {
    SIDE = 200
};
static atomic_bool finished;

static void multiply(float *products)
{
    static const float zeros[SIDE * SIDE];
    const grn_rows rows = {zeros, SIDE, SIDE};
    grn_dot_rows(rows, rows, SIDE, products, SIDE);
}

static void *keep_multiplying(void *products)
{
    while (!finished)
        multiply(products);
    return NULL;
}

START_TEST(a_child_forked_during_a_product_has_the_hosts_blas)
{
    float *products = zeroed(SIDE, SIDE * sizeof *products);
    pthread_t thread;
    openblas_set_num_threads(2);
    const int host_threads = openblas_get_num_threads(); /* a serial build stays at 1 */
    multiply(products);
    EQUAL(pthread_create(&thread, NULL, keep_multiplying, products), 0);
    for (int forks = 0; forks < 20; forks++) {
        usleep(2000);
        const pid_t child = fork();
        if (child == 0)
            _exit(openblas_get_num_threads());
        int status = -1;
        EQUAL(waitpid(child, &status, 0), child);
        EQUAL(WEXITSTATUS(status), host_threads);
    }
    finished = true;
    EQUAL(pthread_join(thread, NULL), 0);
}
END_TEST

SUITE(signals_are_untouched_and_nothing_is_printed,
      threads_that_load_opencl_together_leave_the_signals_untouched,
      loading_opencl_leaves_the_signal_stack_untouched,
      singular_and_extreme_input_never_reaches_gsls_handler,
      a_child_forked_during_a_product_has_the_hosts_blas)
