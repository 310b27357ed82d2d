#include "stats/blas.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

/* The Fortran name, since a host that links gslcblas would capture cblas_sgemm. */
typedef void sgemm_fn(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
                      const int *k, const float *alpha, const float *a, const int *lda,
                      const float *b, const int *ldb, const float *beta, float *c, const int *ldc);
extern sgemm_fn sgemm_;
extern char *openblas_get_config(void);
extern int openblas_get_num_threads(void);
extern void openblas_set_num_threads(int threads);

enum {
    MAX_CALLERS = 32 /* OpenBLAS has buffers for twice its greatest thread count, at least 50 */
};

/* OpenBLAS's thread count and buffers belong to the process, so this does too. */
static struct {
    pthread_once_t once;
    pthread_mutex_t gate; /* held to enter, so that a fork can keep callers out */
    pthread_mutex_t lock;
    pthread_cond_t caller_left;
    int callers, host_threads;
    sgemm_fn *sgemm;
} blas = {.once = PTHREAD_ONCE_INIT,
          .gate = PTHREAD_MUTEX_INITIALIZER,
          .lock = PTHREAD_MUTEX_INITIALIZER,
          .caller_left = PTHREAD_COND_INITIALIZER};

/* The host may have another BLAS that comes first, so ask the library whose threads we pin. */
static sgemm_fn *bind_sgemm(void)
{
    sgemm_fn *function = sgemm_;
    Dl_info owner;
    void *library = dladdr(openblas_get_config(), &owner)
                        ? dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                        : NULL;
    if (!library) /* linked statically */
        return function;
    const void *symbol = dlsym(library, "sgemm_");
    if (symbol)
        memcpy(&function, &symbol, sizeof function);
    dlclose(library);
    return function;
}

static void lock_with_fewer_than(int callers)
{
    pthread_mutex_lock(&blas.gate);
    pthread_mutex_lock(&blas.lock);
    while (blas.callers >= callers)
        pthread_cond_wait(&blas.caller_left, &blas.lock);
}

static void unlock(void)
{
    pthread_mutex_unlock(&blas.lock);
    pthread_mutex_unlock(&blas.gate);
}

/* A child would inherit the pinned count, and any lock of a caller that it does not have. */
static void before_fork(void)
{
    lock_with_fewer_than(1);
}

static void set_up(void)
{
    blas.sgemm = bind_sgemm();
    (void)pthread_atfork(before_fork, unlock, unlock);
}

static void enter(void)
{
    pthread_once(&blas.once, set_up);
    lock_with_fewer_than(MAX_CALLERS);
    if (blas.callers++ == 0 && (blas.host_threads = openblas_get_num_threads()) > 1)
        openblas_set_num_threads(1);
    unlock();
}

static void leave(void)
{
    pthread_mutex_lock(&blas.lock);
    if (--blas.callers == 0 && blas.host_threads > 1)
        openblas_set_num_threads(blas.host_threads);
    pthread_cond_signal(&blas.caller_left);
    pthread_mutex_unlock(&blas.lock);
}

/* BLAS goes by columns, so to it the product is b' a', or b a'. */
static void multiply(const char *transpose_b, grn_rows a, grn_rows b, int64_t columns,
                     int64_t depth, float *result, int64_t stride)
{
    const int m = (int)columns, n = (int)a.count, k = (int)depth;
    const int b_stride = (int)b.stride, a_stride = (int)a.stride, result_stride = (int)stride;
    const float one = 1, zero = 0;
    enter();
    blas.sgemm(transpose_b, "N", &m, &n, &k, &one, b.values, &b_stride, a.values, &a_stride, &zero,
               result, &result_stride);
    leave();
}

void grn_dot_rows(grn_rows a, grn_rows b, int64_t length, float *products, int64_t stride)
{
    multiply("T", a, b, b.count, length, products, stride);
}

void grn_mix_rows(grn_rows a, grn_rows b, int64_t length, float *mixtures, int64_t stride)
{
    multiply("N", a, b, length, b.count, mixtures, stride);
}
