#include "stats/blas.h"

#include <pthread.h>

#include "core/arithmetic.h"
#include "core/machine.h"
#include "stats/openblas.h"

enum {
    MAX_CALLERS = 32 /* OpenBLAS has buffers for twice its greatest thread count, at least 50 */
};

/* OpenBLAS's thread count and buffers belong to the process, so this does too. */
static struct {
    pthread_mutex_t gate; /* held to enter, so that a fork can keep callers out */
    pthread_mutex_t lock;
    pthread_cond_t caller_left;
    int callers, host_threads;
    int buffers;       /* that OpenBLAS is known to have mapped */
    bool only_buffers; /* it might fail to map another */
} blas = {.gate = PTHREAD_MUTEX_INITIALIZER,
          .lock = PTHREAD_MUTEX_INITIALIZER,
          .caller_left = PTHREAD_COND_INITIALIZER};

static int most_callers(const grn_openblas *library)
{
    return library->reentrant ? MAX_CALLERS : 1;
}

static void lock(void)
{
    pthread_mutex_lock(&blas.gate);
    pthread_mutex_lock(&blas.lock);
}

static void wait_for_fewer_than(int callers)
{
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
    lock();
    wait_for_fewer_than(1);
}

/* Not at the first product, since a fork that has begun by then would not call the handlers. */
__attribute__((constructor)) static void watch_forks(void)
{
    (void)pthread_atfork(before_fork, unlock, unlock);
}

/* OpenBLAS keeps a buffer once it has mapped it, and maps another only if all are taken. If it
 * cannot be asked for them, there must be room for one, and callers will share that. */
static void map_buffers(const grn_openblas *library, int count)
{
    if (!library->take_buffer || !library->return_buffer) {
        blas.buffers = blas.buffers > 0 || grn_can_map(GRN_BLAS_BUFFER_BYTES);
        return;
    }
    void *held[MAX_CALLERS];
    int taken = 0;
    wait_for_fewer_than(1);
    while (taken < count && (taken < blas.buffers || grn_can_map(GRN_BLAS_BUFFER_BYTES)))
        held[taken++] = library->take_buffer(0);
    blas.buffers = taken;
    while (taken > 0)
        library->return_buffer(held[--taken]);
}

int64_t grn_blas_reserve(int64_t callers, bool no_more)
{
    const grn_openblas *library = grn_openblas_get();
    const int wanted = (int)GRN_MIN(callers, most_callers(library));
    lock();
    if (blas.buffers < wanted)
        map_buffers(library, wanted);
    const int buffers = blas.buffers;
    blas.only_buffers = no_more && buffers > 0;
    unlock();
    return buffers;
}

static void enter(const grn_openblas *library)
{
    lock();
    wait_for_fewer_than(blas.only_buffers ? blas.buffers : most_callers(library));
    if (blas.callers++ == 0 && !library->threads_by_caller)
        blas.host_threads = grn_openblas_swap_threads(1);
    unlock();
}

static void leave(const grn_openblas *library)
{
    pthread_mutex_lock(&blas.lock);
    if (--blas.callers == 0 && !library->threads_by_caller)
        (void)grn_openblas_swap_threads(blas.host_threads);
    pthread_cond_signal(&blas.caller_left);
    pthread_mutex_unlock(&blas.lock);
}

/* BLAS goes by columns, so to it the product is b' a', or b a'. */
static void multiply(const char *transpose_b, grn_rows a, grn_rows b, int64_t columns,
                     int64_t depth, float *result, int64_t stride)
{
    const grn_openblas *library = grn_openblas_get();
    const float one = 1, zero = 0;
    enter(library);
    const int own_threads = library->threads_by_caller ? grn_openblas_swap_threads(1) : 0;
    library->sgemm(transpose_b, "N", &columns, &a.count, &depth, &one, b.values, &b.stride,
                   a.values, &a.stride, &zero, result, &stride);
    if (library->threads_by_caller)
        (void)grn_openblas_swap_threads(own_threads);
    leave(library);
}

void grn_dot_rows(grn_rows a, grn_rows b, int64_t length, float *products, int64_t stride)
{
    multiply("T", a, b, b.count, length, products, stride);
}

void grn_mix_rows(grn_rows a, grn_rows b, int64_t length, float *mixtures, int64_t stride)
{
    multiply("N", a, b, length, b.count, mixtures, stride);
}
