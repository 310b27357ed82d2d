#include "stats/openblas.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* The Fortran name, since a host that links gslcblas would capture cblas_sgemm. */
extern grn_sgemm_fn sgemm_;
extern char *openblas_get_config(void);
extern char *openblas_get_corename(void);
extern int openblas_get_parallel(void);
extern int openblas_get_num_threads(void);
extern void openblas_set_num_threads(int threads);
/* These are in no header, and some builds hide them. */
extern void *blas_memory_alloc(int position) __attribute__((weak));
extern void blas_memory_free(void *buffer) __attribute__((weak));

/* The answers of openblas_get_parallel(). */
enum {
    SERIAL,
    PTHREADS,
    OPENMP
};

static grn_openblas found = {
    .sgemm = sgemm_, .take_buffer = blas_memory_alloc, .return_buffer = blas_memory_free};
static int (*get_threads)(void) = openblas_get_num_threads;
static void (*set_threads)(int threads) = openblas_set_num_threads;

/* Leaves the function as it is if there is no such symbol. */
static bool look_up(void *library, const char *name, void *function)
{
    const void *symbol = dlsym(library ? library : RTLD_DEFAULT, name);
    if (symbol)
        memcpy(function, &symbol, sizeof symbol);
    return symbol != NULL;
}

static void ask(void)
{
    const char *build = openblas_get_config();
    const int parallel = openblas_get_parallel();
    (void)snprintf(found.build, sizeof found.build, "%s", build);
    found.kernel = openblas_get_corename();
    found.threading = parallel == SERIAL ? "serial" : parallel == OPENMP ? "openmp" : "pthreads";

    /* The host may have another BLAS that comes first, so ask the library whose threads we pin.
     * There is none if it is linked statically. */
    Dl_info owner;
    void *library = dladdr(build, &owner) ? dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (library)
        (void)look_up(library, "sgemm_", &found.sgemm);
    /* An OpenMP build follows its runtime's count for the calling thread, whatever it was told. */
    found.threads_by_caller = parallel == OPENMP &&
                              look_up(library, "omp_get_max_threads", &get_threads) &&
                              look_up(library, "omp_set_num_threads", &set_threads);
    /* A serial build hands out its buffers without a lock. */
    found.reentrant = parallel == PTHREADS || found.threads_by_caller;
    if (library)
        dlclose(library);
}

const grn_openblas *grn_openblas_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, ask);
    return &found;
}

int grn_openblas_swap_threads(int threads)
{
    const int before = get_threads();
    if (before != threads)
        set_threads(threads);
    return before;
}
