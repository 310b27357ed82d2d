/* How near RegnANN comes to the most multiply-adds that one core can do. */
#include <grn/grn.h>

#include "core/context.h"
#include "core/machine.h"

GRN_API grn_status bench_regnann(grn_context *ctx, const grn_dataset *data, double *work);
GRN_API double bench_peak_rate(void);

static const grn_kernels *real_kernels;
static double counted;

/* For each weight: three for each node, and two for the momentum. Padding does not count. */
static grn_perceptron_size count_and_advance(grn_perceptron_task *task)
{
    const grn_perceptron_shape *shape = task->shape;
    counted +=
        (double)((3 * shape->nodes + 2) * shape->rows * shape->outputs * task->segment->steps);
    return real_kernels->perceptron_advance(task);
}

/* A whole run with the defaults, on a context with one thread. */
grn_status bench_regnann(grn_context *ctx, const grn_dataset *data, double *work)
{
    grn_ranker *ranker;
    grn_result *result = NULL;
    GRN_TRY(grn_ranker_new(ctx, "regnann", &ranker));
    real_kernels = ctx->settings.kernels;
    grn_kernels counting = *real_kernels;
    counting.perceptron_advance = count_and_advance;
    ctx->settings.kernels = &counting;
    counted = 0;
    const grn_status status = grn_ranker_run(ranker, data, &result);
    ctx->settings.kernels = real_kernels;
    *work = counted;
    grn_result_free(result);
    grn_ranker_free(ranker);
    return status;
}

/* The build gives this file the machine's own instructions. */
#ifdef __AVX512F__
typedef float widest __attribute__((vector_size(64)));
#else
typedef float widest __attribute__((vector_size(32)));
#endif

double bench_peak_rate(void)
{
    enum {
        CHAINS = 12, /* independent, to fill the pipelines */
        ROUNDS = 20000000
    };
    static volatile float factor = 0.5F, sink;
    double best = 0;
    for (int trial = 0; trial < 5; trial++) {
        const widest half = factor - (widest){0};
        widest sums[CHAINS];
        for (int i = 0; i < CHAINS; i++)
            sums[i] = half * (float)i;
        const int64_t start = grn_nanoseconds();
        for (int round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 12
            for (int i = 0; i < CHAINS; i++)
                sums[i] = sums[i] * half + half;
        }
        const double taken = (double)(grn_nanoseconds() - start) / 1e9;
        for (int i = 1; i < CHAINS; i++)
            sums[0] += sums[i];
        for (size_t lane = 0; lane < sizeof(widest) / sizeof(float); lane++)
            sink += sums[0][lane];
        best = GRN_MAX(best, (double)(sizeof sums) / sizeof(float) * ROUNDS / taken);
    }
    return sink > 0 ? best : 0; /* using the sums keeps them from being optimised away */
}
