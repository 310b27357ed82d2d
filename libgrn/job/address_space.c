#include "job/address_space.h"

#include <math.h>
#include <pthread.h>

#include "core/machine.h"
#include "stats/blas.h"

/* glibc maps this much for each thread that allocates, and keeps it for later threads. */
static const double THREAD_HEAP = 64 << 20;
/* Of the space that the estimate leaves. Neither is given back, so some is kept for later runs. */
static const double THREADS_SHARE = 0.5, BUFFERS_SHARE = 0.25;

static atomic_llong heaps_mapped;

static bool uses_blas(const grn_ranker *ranker)
{
    return !ranker->method->without_blas && !grn_ranker_is_pipeline(ranker);
}

/* With the data, which estimates and budgets include. */
static double room_for(const grn_job *job, int64_t left)
{
    return (double)left + grn_dataset_bytes(job->data);
}

grn_status grn_address_space_claim(grn_context *ctx, const grn_job *job)
{
    const bool limited = grn_address_space_left() < INT64_MAX;
    if (grn_ranker_any(job->ranker, uses_blas) && grn_blas_reserve(1, limited) == 0)
        return GRN_FAIL(ctx, GRN_ERROR_LIMIT,
                        "%s needs %.0f MB of address space for OpenBLAS, and less is left; raise "
                        "ulimit -v, or the virtual memory that the job asks for",
                        job->ranker->method->name, GRN_BLAS_BUFFER_BYTES / 1e6);
    if (limited)
        ctx->settings.memory_budget =
            GRN_MIN(ctx->settings.memory_budget, (int64_t)room_for(job, grn_address_space_left()));
    return GRN_OK;
}

static double thread_bytes(void)
{
    pthread_attr_t defaults;
    size_t stack = 0;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(&defaults, &stack);
    pthread_attr_destroy(&defaults);
    return THREAD_HEAP + (double)stack;
}

int64_t grn_address_space_share(const grn_job *job, double bytes, int64_t threads)
{
    const int64_t left = grn_address_space_left();
    if (left == INT64_MAX)
        return threads;
    const int64_t heaps = atomic_load(&heaps_mapped), buffers = grn_blas_reserve(0, true);
    /* What earlier runs mapped is used again. */
    const double spare = fmax(room_for(job, left) - bytes + (double)heaps * THREAD_HEAP +
                                  (double)GRN_MAX(buffers - 1, 0) * GRN_BLAS_BUFFER_BYTES,
                              0);
    threads = GRN_MIN(threads, 1 + (int64_t)(THREADS_SHARE * spare / thread_bytes()));
    atomic_store(&heaps_mapped, GRN_MAX(heaps, threads - 1));
    if (grn_ranker_any(job->ranker, uses_blas))
        (void)grn_blas_reserve(
            GRN_MIN(threads, 1 + (int64_t)(BUFFERS_SHARE * spare / GRN_BLAS_BUFFER_BYTES)), true);
    return threads;
}
