/* tools/check_blas.sh runs this with each build of OpenBLAS. */
#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "stats/blas.h"
#include "support/support.h"

enum {
    ROWS = 150
};

char *openblas_get_corename(void);
int openblas_get_parallel(void);
int openblas_get_num_threads(void);
void openblas_set_num_threads(int threads);

/* Stands between OpenBLAS and its buffers, to hold a product up and to see whether two overlap. */
static atomic_bool watching, overlapped, begun;
void *blas_memory_alloc(int position);
void *blas_memory_alloc(int position)
{
    static atomic_int asking;
    if (watching) {
        if (++asking > 1)
            overlapped = true;
        begun = true;
        usleep(50000);
        asking--;
    }
    void *(*real)(int);
    const void *symbol = dlsym(RTLD_NEXT, "blas_memory_alloc");
    memcpy(&real, &symbol, sizeof real);
    return real(position);
}

static void *multiply(void *products)
{
    static const float zeros[ROWS * ROWS];
    const grn_rows rows = {zeros, ROWS, ROWS};
    grn_dot_rows(rows, rows, ROWS, products, ROWS);
    return NULL;
}

START_TEST(callers_take_turns_only_in_a_serial_build)
{
    pthread_t threads[4];
    watching = true;
    for (int i = 0; i < GRN_COUNT(threads); i++)
        EQUAL(pthread_create(&threads[i], NULL, multiply, zeroed(ROWS, ROWS * sizeof(float))), 0);
    for (int i = 0; i < GRN_COUNT(threads); i++)
        EQUAL(pthread_join(threads[i], NULL), 0);
    EQUAL(overlapped, openblas_get_parallel() != 0);
}
END_TEST

START_TEST(the_provenance_names_the_build_and_its_kernel)
{
    const char *record = grn_result_provenance(
        run_ranker(new_ranker("correlation", NULL), dense_data(3, 5, normals(15))));
    CONTAINS(record, "\"build\": \"OpenBLAS ");
    CONTAINS(record, format_text("\"kernel\": \"%s\"", openblas_get_corename()));
    CONTAINS(record, format_text("\"threading\": \"%s\"",
                                 LIST("serial", "pthreads", "openmp")[openblas_get_parallel()]));
}
END_TEST

static pthread_t multiplier;

static void start_the_first_product(void)
{
    watching = true;
    EQUAL(pthread_create(&multiplier, NULL, multiply, zeroed(ROWS, ROWS * sizeof(float))), 0);
    while (!begun)
        usleep(1000);
}

START_TEST(a_fork_that_began_before_the_first_product_waits_for_it)
{
    openblas_set_num_threads(2);
    const int host_threads = openblas_get_num_threads();
    usleep(50000); /* for its idle thread to take a buffer */
    EQUAL(pthread_atfork(start_the_first_product, NULL, NULL), 0);
    const pid_t child = fork();
    if (child == 0)
        _exit(openblas_get_num_threads());
    int status = -1;
    EQUAL(waitpid(child, &status, 0), child);
    EQUAL(WEXITSTATUS(status), host_threads);
    EQUAL(pthread_join(multiplier, NULL), 0);
}
END_TEST

SUITE(callers_take_turns_only_in_a_serial_build, the_provenance_names_the_build_and_its_kernel,
      a_fork_that_began_before_the_first_product_waits_for_it)
