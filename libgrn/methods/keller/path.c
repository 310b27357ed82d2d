#include "methods/keller/path.h"

#include <math.h>

#include "exec/executor.h"
#include "methods/keller/logistic.h"

/* The path has only to find the best penalty, whose fits are then polished. */
static const double PATH_TOLERANCE = 3e-3, FINAL_TOLERANCE = 2e-5;

/* A unit's result. The terms of its targets follow, one after another. */
typedef struct {
    double criterion; /* the sum of the BICs; more is better */
    int64_t used;
    int32_t counts[GRN_KELLER_BLOCK];
    grn_coefficient terms[];
} block_fit;

/* The fits at one penalty. It is an object, so that the best and the latest can be the same one. */
typedef struct {
    grn_object object;
    block_fit **blocks; /* by unit */
} path_point;

typedef struct {
    const grn_keller_problem *problem;
    uint8_t *labels; /* [target][row], a bit each, with each target in whole bytes */
    int64_t blocks, step;
    double tolerance;
    path_point *before, *after, *best;
} path_job;

static int64_t own_regulator(const grn_keller_problem *problem, int64_t target)
{
    return problem->binary.regulator_of[problem->targets.genes[target]];
}

static int64_t targets_in(const path_job *job, int64_t unit)
{
    return GRN_MIN(GRN_KELLER_BLOCK,
                   job->problem->targets.count - unit % job->blocks * GRN_KELLER_BLOCK);
}

static grn_status start_fits(grn_pool *pool, const path_job *job, int64_t unit, int64_t count,
                             grn_logistic_fit *fits)
{
    const grn_keller_problem *problem = job->problem;
    const int64_t first = unit % job->blocks * GRN_KELLER_BLOCK, rows = problem->design->count;
    const block_fit *before = job->before ? job->before->blocks[unit] : NULL;
    float *labels;
    GRN_NEW(pool, labels, count * problem->binary.stride);
    for (int64_t i = 0, taken = 0; i < count; i++, labels += problem->binary.stride) {
        const int64_t self = own_regulator(problem, first + i);
        grn_unpack_halves(job->labels + (first + i) * grn_blocks(rows, 8), rows, labels);
        /* If it has a twin, its own place stands for that twin. */
        fits[i] = (grn_logistic_fit){
            .labels = labels,
            .barred = self >= 0 && problem->binary.next_twin[self] < 0 ? self : -1};
        fits[i].count = before ? before->counts[i] : 0;
        GRN_GROW(pool, fits[i].terms, fits[i].capacity, fits[i].count + 1);
        if (before)
            GRN_COPY(fits[i].terms, before->terms + taken, fits[i].count);
        taken += fits[i].count;
    }
    return GRN_OK;
}

static grn_status compute_block(const void *argument, int64_t unit, grn_worker *worker)
{
    const path_job *job = argument;
    const grn_keller_problem *problem = job->problem;
    const grn_binary *binary = &problem->binary;
    GRN_SCRATCH(pool, worker->pool.ctx);
    const int64_t count = targets_in(job, unit);
    const grn_logistic_problem regression = {
        binary->values,       binary->regulators.count,
        binary->stride,       problem->weights + unit / job->blocks * binary->stride,
        binary->follows_twin, job->tolerance};
    grn_logistic_fit fits[GRN_KELLER_BLOCK];
    GRN_TRY(start_fits(&pool, job, unit, count, fits));
    GRN_TRY(grn_logistic_solve(
        &pool, &regression, problem->penalties[job->step],
        problem->penalties[GRN_MIN(job->step + 1, problem->penalty_count - 1)], fits, count));

    int64_t terms = 0;
    for (int64_t i = 0; i < count; i++)
        terms += fits[i].count;
    GRN_TRY(grn_worker_resize(worker, (int64_t)sizeof(block_fit) +
                                          terms * (int64_t)sizeof(grn_coefficient)));
    block_fit *result = worker->bytes;
    grn_coefficient *term = result->terms;
    const double effective = 1 / pool.ctx->settings.kernels->dot_floats(
                                     regression.weights, regression.weights, binary->stride);
    for (int64_t i = 0; i < count; i++) {
        result->counts[i] = (int32_t)fits[i].count;
        result->criterion -= effective * fits[i].loss;
        for (int64_t j = 0; j < fits[i].count; j++, term++) {
            *term = fits[i].terms[j];
            result->used += term->value != 0;
        }
    }
    result->criterion -= log(effective) * (double)result->used / 2;
    return GRN_OK;
}

static bool block_fits(const void *argument, int64_t unit, const void *bytes, int64_t size)
{
    const path_job *job = argument;
    const block_fit *block = bytes;
    const int64_t variables = job->problem->binary.regulators.count;
    if (size < (int64_t)sizeof *block ||
        !grn_in_range(block->used, variables * GRN_KELLER_BLOCK + 1))
        return false;
    const grn_coefficient *term = block->terms;
    int64_t left = (size - (int64_t)sizeof *block) / (int64_t)sizeof *term;
    for (int64_t i = 0; i < targets_in(job, unit); left -= block->counts[i++]) {
        if (!grn_in_range(block->counts[i], left + 1))
            return false;
        for (int32_t j = 0; j < block->counts[i]; j++, term++)
            if (term->variable < (j ? term[-1].variable + 1 : 0) || term->variable >= variables ||
                !isfinite(term->value))
                return false;
    }
    return left == 0;
}

static grn_status keep_block(void *argument, int64_t unit, const void *bytes, int64_t size)
{
    const path_job *job = argument;
    GRN_OBTAIN(job->after->blocks[unit], grn_pool_allocate(&job->after->object.pool, size, 1));
    memcpy(job->after->blocks[unit], bytes, (size_t)size);
    return GRN_OK;
}

static void replace(path_point **held, path_point *with)
{
    grn_release(*held);
    *held = with ? grn_retain(with) : NULL;
}

static void release_points(void *argument)
{
    path_job *job = argument;
    replace(&job->before, NULL);
    replace(&job->best, NULL);
}

static grn_status take_step(grn_context *ctx, path_job *job, double *criterion, int64_t *used)
{
    GRN_SCRATCH(pool, ctx);
    const grn_stage stage = {.name = "keller",
                             .units = job->blocks * job->problem->times,
                             .job = job,
                             .compute = compute_block,
                             .absorb = keep_block,
                             .fits = block_fits};
    GRN_NEW_OBJECT(&pool, job->after);
    GRN_NEW(&job->after->object.pool, job->after->blocks, stage.units);
    GRN_TRY(grn_execute(ctx, &stage));
    *criterion = 0;
    *used = 0;
    for (int64_t unit = 0; unit < stage.units; unit++) {
        *criterion += job->after->blocks[unit]->criterion;
        *used += job->after->blocks[unit]->used;
    }
    replace(&job->before, job->after);
    return GRN_OK;
}

/* Ends with the step at the chosen penalty, and its fits as the latest. */
static grn_status walk_path(grn_context *ctx, path_job *job)
{
    const grn_keller_problem *problem = job->problem;
    double best = -HUGE_VAL, criterion;
    int64_t chosen = 0, used;
    job->tolerance = PATH_TOLERANCE;
    for (; job->step < problem->penalty_count &&
           (job->step <= chosen + problem->patience || !problem->patience);
         job->step++) {
        GRN_TRY(take_step(ctx, job, &criterion, &used));
        if (criterion > best || used == 0 || !problem->choose) {
            replace(&job->best, job->before);
            chosen = job->step;
            /* An empty network is the answer only if every penalty gives it. */
            best = used ? criterion : -HUGE_VAL;
        }
    }
    replace(&job->before, job->best);
    job->step = chosen;
    job->tolerance = FINAL_TOLERANCE;
    return take_step(ctx, job, &criterion, &used);
}

/* Any split of a coefficient among twins is as good, and only an even one favours none of them. */
static grn_status share_among_twins(const grn_keller_problem *problem, int64_t time, int64_t target,
                                    grn_coefficient term, grn_keller_term_fn take, void *user)
{
    const grn_binary *binary = &problem->binary;
    const int64_t self = own_regulator(problem, target);
    double twins = 0;
    for (int64_t twin = term.variable; twin >= 0; twin = binary->next_twin[twin])
        twins += twin != self;
    for (int64_t twin = term.variable; twin >= 0; twin = binary->next_twin[twin]) {
        const float turn =
            binary->values[twin * binary->stride] * binary->values[term.variable * binary->stride];
        if (twin != self)
            GRN_TRY(take(user, time, twin, target, (double)(turn * term.value) / twins));
    }
    return GRN_OK;
}

grn_status grn_keller_solve(grn_context *ctx, const grn_keller_problem *problem,
                            grn_keller_term_fn take, void *user, double *penalty)
{
    path_job job = {.problem = problem,
                    .blocks = grn_blocks(problem->targets.count, GRN_KELLER_BLOCK)};
    GRN_SCRATCH(pool, ctx);
    GRN_TRY(grn_pool_defer(&pool, release_points, &job));
    GRN_TRY(grn_packed_halves(&pool, problem->design, &problem->targets, &job.labels));
    GRN_TRY(walk_path(ctx, &job));
    *penalty = problem->penalties[job.step];

    for (int64_t unit = 0; job.before && unit < job.blocks * problem->times; unit++) {
        const block_fit *block = job.before->blocks[unit];
        const grn_coefficient *term = block->terms;
        for (int64_t i = 0; i < targets_in(&job, unit); i++)
            for (const grn_coefficient *end = term + block->counts[i]; term < end; term++)
                if (term->value != 0)
                    GRN_TRY(share_among_twins(problem, unit / job.blocks,
                                              unit % job.blocks * GRN_KELLER_BLOCK + i, *term, take,
                                              user));
    }
    return GRN_OK;
}
