/* What the OpenBLAS of this process is. Its builds share one name, so only it can say. */
#ifndef GRN_STATS_OPENBLAS_H
#define GRN_STATS_OPENBLAS_H

#include <stdbool.h>
#include <stdint.h>

/* A build takes integers of either 32 or 64 bits. They go by address, so on a little-endian machine
 * 64 bits suit both. */
typedef void grn_sgemm_fn(const char *transpose_a, const char *transpose_b, const int64_t *m,
                          const int64_t *n, const int64_t *k, const float *alpha, const float *a,
                          const int64_t *lda, const float *b, const int64_t *ldb, const float *beta,
                          float *c, const int64_t *ldc);

typedef struct grn_openblas {
    char build[256];        /* its version and options */
    const char *kernel;     /* such as "Haswell" */
    const char *threading;  /* "serial", "pthreads" or "openmp" */
    bool reentrant;         /* several threads may call it at once */
    bool threads_by_caller; /* each thread has a thread count of its own */
    grn_sgemm_fn *sgemm;
    void *(*take_buffer)(int position);
    void (*return_buffer)(void *buffer);
} grn_openblas;

const grn_openblas *grn_openblas_get(void);

/* Sets how many threads a product uses, and returns what it was. Call grn_openblas_get() first. */
int grn_openblas_swap_threads(int threads);

#endif
