/* Newton steps on a working set of variables, each found by coordinate descent. */
#include "methods/keller/logistic.h"

#include <math.h>

#include "core/poll.h"
#include "stats/blas.h"

enum {
    MAX_NEWTON_STEPS = 100,
    MAX_SWEEPS = 1000,
    MAX_HALVINGS = 20
};
static const double GRADIENT_NOISE = 5e-7, LOSS_NOISE = 1e-5; /* of single precision */
static const float FLATTEST = 1e-7F;

typedef struct {
    grn_pool *pool;
    const grn_logistic_problem *problem;
    grn_logistic_task task;
    float penalty, tolerance;
    grn_coefficient *spare; /* room for every variable */
} solver;

static double objective(const solver *work, grn_logistic_fit *fit, float *curvature)
{
    const grn_kernels *kernels = work->pool->ctx->settings.kernels;
    kernels->logistic_fit(&work->task, fit->terms, fit->count);
    const grn_logistic_sums sums = kernels->logistic_linearise(&work->task);
    double norm = 0;
    for (int64_t i = 0; i < fit->count; i++)
        norm += (double)fabsf(fit->terms[i].value);
    *curvature = GRN_MAX(sums.curvature, FLATTEST);
    fit->loss = (double)sums.loss;
    return fit->loss + (double)work->penalty * norm;
}

/* Leaves the optimum's residuals in the task. */
static grn_status solve_working_set(const solver *work, grn_logistic_fit *fit)
{
    const grn_kernels *kernels = work->pool->ctx->settings.kernels;
    float curvature;
    double value = objective(work, fit, &curvature);
    for (int step = 0; step < MAX_NEWTON_STEPS && fit->count > 0; step++) {
        GRN_TRY(grn_poll(work->pool->ctx));
        GRN_COPY(work->spare, fit->terms, fit->count);
        const float violation = kernels->logistic_sweep(&work->task, fit->terms, fit->count,
                                                        work->penalty, curvature, false);
        /* Far from the optimum, the quadratic model is not worth solving exactly. */
        const float enough = GRN_MAX(work->tolerance / 2, violation / 30);
        float moved = violation;
        for (int sweep = 0; moved > enough && sweep < MAX_SWEEPS; sweep++)
            moved = kernels->logistic_sweep(&work->task, fit->terms, fit->count, work->penalty,
                                            curvature, true);

        const double before = value;
        for (int halving = 0; (value = objective(work, fit, &curvature)) > before + LOSS_NOISE &&
                              halving < MAX_HALVINGS;
             halving++)
            for (int64_t i = 0; i < fit->count; i++)
                fit->terms[i].value = (fit->terms[i].value + work->spare[i].value) / 2;
        if (violation <= work->tolerance)
            break;
    }
    return GRN_OK;
}

/* Makes the working set the variables in use and those whose gradient is past `limit`. `grew` says
 * whether a new one is past the penalty; if so, none is dropped, so that this cannot cycle. */
static grn_status renew_working_set(const solver *work, const float *gradient, float limit,
                                    grn_logistic_fit *fit, bool *grew)
{
    const grn_logistic_problem *problem = work->problem;
    int64_t count = 0, old = 0;
    *grew = false;
    for (int32_t variable = 0; variable < problem->count; variable++) {
        if (old < fit->count && fit->terms[old].variable == variable) {
            work->spare[count++] = fit->terms[old++];
        } else if (fabsf(gradient[variable]) > limit && variable != fit->barred &&
                   !problem->closed[variable]) {
            work->spare[count++] = (grn_coefficient){variable, 0};
            *grew |= fabsf(gradient[variable]) > work->penalty + work->tolerance;
        }
    }
    GRN_GROW(work->pool, fit->terms, fit->capacity, count + 1);
    fit->count = 0;
    for (const grn_coefficient *term = work->spare; term < work->spare + count; term++)
        if (*grew || term->value != 0 || fabsf(gradient[term->variable]) > limit)
            fit->terms[fit->count++] = *term;
    return GRN_OK;
}

grn_status grn_logistic_solve(grn_pool *pool, const grn_logistic_problem *problem, double penalty,
                              double next_penalty, grn_logistic_fit *fits, int64_t count)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const int64_t stride = problem->stride;
    solver work = {
        .pool = pool,
        .problem = problem,
        .task = {.variables = problem->variables, .stride = stride, .weights = problem->weights},
        .penalty = (float)penalty,
        .tolerance = (float)(problem->tolerance * penalty + GRADIENT_NOISE)};
    float *residuals, *gradients;
    int64_t *open;
    GRN_NEW(&scratch, work.task.fitted, stride);
    GRN_NEW(&scratch, work.task.curvatures, stride);
    GRN_NEW(&scratch, work.spare, problem->count);
    GRN_NEW(&scratch, residuals, count * stride);
    GRN_NEW(&scratch, gradients, count * problem->count);
    GRN_NEW(&scratch, open, count);
    for (int64_t i = 0; i < count; i++)
        open[i] = i;

    /* The sequential strong rule (Tibshirani et al. 2012) guesses which variables enter next. */
    const float limit = (float)fmax(2 * next_penalty - penalty, penalty / 2);
    for (int64_t left = count, unfinished; left > 0; left = unfinished) {
        for (int64_t i = 0; i < left; i++) {
            work.task.labels = fits[open[i]].labels;
            work.task.residuals = residuals + i * stride;
            GRN_TRY(solve_working_set(&work, &fits[open[i]]));
        }
        grn_dot_rows((grn_rows){residuals, left, stride},
                     (grn_rows){problem->variables, problem->count, stride}, stride, gradients,
                     problem->count);
        unfinished = 0;
        for (int64_t i = 0; i < left; i++) {
            bool grew;
            GRN_TRY(renew_working_set(&work, gradients + i * problem->count, limit, &fits[open[i]],
                                      &grew));
            open[unfinished] = open[i];
            unfinished += grew;
        }
    }
    return GRN_OK;
}
