/* DREAM4-like experiments on the kinetic model. */
#include <math.h>

#include "exec/executor.h"
#include "simulate/kinetics.h"
#include "simulate/simulator.h"
#include "stats/gsl.h"

/* The kinds of experiment are also the options that count them. */
typedef enum {
    WILDTYPES,
    KNOCKOUTS,
    KNOCKDOWNS,
    MULTIFACTORIAL,
    SERIES,
    KIND_COUNT
} experiment_kind;
enum {
    POINTS = KIND_COUNT,
    STEP,
    INTRINSIC,
    MEASUREMENT,
    DEVIATION
};
enum {
    LOGNORMAL,
    ADDITIVE
};

static const grn_option_spec OPTIONS[] = {
    [WILDTYPES] = {"wildtypes", GRN_OPTION_INT, "1", "0 to 1000000", "wild-type steady states"},
    [KNOCKOUTS] = {"knockouts", GRN_OPTION_INT, "-1", "-1 to 1000000",
                   "genes knocked out, one at a time; -1 is all"},
    [KNOCKDOWNS] = {"knockdowns", GRN_OPTION_INT, "-1", "-1 to 1000000",
                    "genes whose transcription is halved, one at a time; -1 is all"},
    [MULTIFACTORIAL] = {"multifactorial", GRN_OPTION_INT, "0", "0 to 1000000",
                        "steady states with every gene's basal rate shifted"},
    [SERIES] = {"series", GRN_OPTION_INT, "10", "0 to 100000",
                "time series; each shifts a third of the genes for its first half"},
    [POINTS] = {"points", GRN_OPTION_INT, "21", "2 to 10000", "samples in a series"},
    [STEP] = {"step", GRN_OPTION_REAL, "50", "0.001 to 10000",
              "time between samples; half-lives are from 5 to 50"},
    [INTRINSIC] = {"intrinsic", GRN_OPTION_REAL, "0.05", "0 to 1",
                   "the strength of noise in production and decay"},
    [MEASUREMENT] = {"measurement", GRN_OPTION_CHOICE, "lognormal", "lognormal|additive|none",
                     "the kind of measurement noise"},
    [DEVIATION] = {"deviation", GRN_OPTION_REAL, "0.05", "0 to 10",
                   "the standard deviation of additive noise"},
    {0},
};

static const char *const SAMPLE_PREFIXES[KIND_COUNT] = {"wildtype", "knockout", "knockdown",
                                                        "multifactorial", "series"};
static const double SETTLING_TIME = 1000; /* twenty of the longest half-lives */
static const double MULTIFACTORIAL_SHIFT = 0.25, STIMULATED_SHARE = 1.0 / 3;

typedef struct {
    experiment_kind kind;
    int64_t number; /* among its kind */
    int64_t gene;   /* the one that is knocked out or down */
    int64_t first_sample;
} experiment;

/* A stage runs the experiments from `first` to `end`, which all have `points` samples. */
typedef struct {
    const grn_options *options;
    grn_kinetics kinetics;
    grn_kinetic_task wildtype; /* without noise, in its first lane */
    experiment *experiments;
    int64_t first, end, points;
    grn_dataset *data;
} simulation;

static grn_status prepare(const void *argument, grn_worker *worker)
{
    const simulation *job = argument;
    grn_kinetic_task *batch;
    GRN_NEW(&worker->pool, batch, 1);
    worker->scratch = batch;
    GRN_TRY(grn_kinetics_batch(&worker->pool, &job->kinetics, batch));
    batch->noise = (float)grn_option_real(job->options, INTRINSIC);
    return GRN_OK;
}

static void perturb(const experiment *plan, grn_random *random, grn_kinetic_task *batch,
                    int64_t lane)
{
    for (int64_t gene = 0; gene < batch->gene_count; gene++) {
        double shift = 0;
        if (plan->kind == MULTIFACTORIAL)
            shift = grn_random_normal(random, 0, MULTIFACTORIAL_SHIFT);
        if (plan->kind == SERIES && grn_random_uniform(random) < STIMULATED_SHARE)
            shift = 2 * grn_random_uniform(random) - 1;
        batch->shift[gene * GRN_KINETIC_LANES + lane] = (float)shift;
    }
    if (plan->kind == KNOCKOUTS || plan->kind == KNOCKDOWNS)
        batch->gain[plan->gene * GRN_KINETIC_LANES + lane] = plan->kind == KNOCKOUTS ? 0 : 0.5F;
}

static double measure(const grn_options *options, grn_random *random, double level)
{
    const int64_t kind = grn_option_int(options, MEASUREMENT);
    if (kind == LOGNORMAL)
        return level * exp(grn_random_normal(random, 0, sqrt(0.001 + 0.689 / (1 + level / 0.01))));
    if (kind == ADDITIVE)
        return fmax(grn_random_normal(random, level, grn_option_real(options, DEVIATION)), 0);
    return level;
}

static bool is_stimulated(int64_t point, int64_t points)
{
    return 2 * point < points - 1;
}

/* Gives [gene][lane][point]. */
static grn_status compute_batch(const void *argument, int64_t unit, grn_worker *worker)
{
    const simulation *job = argument;
    grn_context *ctx = worker->pool.ctx;
    grn_kinetic_task *batch = worker->scratch;
    const experiment *plans = job->experiments + job->first + unit * GRN_KINETIC_LANES;
    const int64_t size = batch->gene_count * GRN_KINETIC_LANES;
    const bool series = plans->kind == SERIES;
    batch->lanes = GRN_MIN(GRN_KINETIC_LANES, job->experiments + job->end - plans);
    for (int64_t i = 0; i < size; i++) {
        batch->rna[i] = job->wildtype.rna[i - i % GRN_KINETIC_LANES];
        batch->protein[i] = job->wildtype.protein[i - i % GRN_KINETIC_LANES];
        batch->gain[i] = 1;
        batch->shift[i] = 0;
    }
    grn_random randoms[GRN_KINETIC_LANES];
    for (int64_t lane = 0; lane < batch->lanes; lane++) {
        randoms[lane] = grn_random_stream(ctx->settings.seed, GRN_STREAM_EXPERIMENT,
                                          plans[lane].number * KIND_COUNT + plans[lane].kind);
        batch->noise_state[lane] = (uint32_t)grn_random_bits(&randoms[lane]) | 1;
    }
    if (series)
        GRN_TRY(grn_kinetics_advance(ctx, batch, SETTLING_TIME));
    for (int64_t lane = 0; lane < batch->lanes; lane++)
        perturb(&plans[lane], &randoms[lane], batch, lane);

    GRN_TRY(grn_worker_resize(worker, batch->gene_count * batch->lanes * job->points *
                                          (int64_t)sizeof(double)));
    double *values = worker->bytes;
    for (int64_t point = 0; point < job->points; point++) {
        if (!series || point > 0)
            GRN_TRY(grn_kinetics_advance(
                ctx, batch, series ? grn_option_real(job->options, STEP) : SETTLING_TIME));
        for (int64_t gene = 0; gene < batch->gene_count; gene++)
            for (int64_t lane = 0; lane < batch->lanes; lane++)
                values[(gene * batch->lanes + lane) * job->points + point] = measure(
                    job->options, &randoms[lane], batch->rna[gene * GRN_KINETIC_LANES + lane]);
        if (!is_stimulated(point, job->points))
            GRN_ZERO(batch->shift, size);
    }
    return GRN_OK;
}

static grn_status keep_batch(void *argument, int64_t unit, const void *bytes, int64_t size)
{
    const simulation *job = argument;
    const int64_t genes = job->data->genes->count, samples = size / genes / (int64_t)sizeof(double);
    const int64_t first = job->experiments[job->first + unit * GRN_KINETIC_LANES].first_sample;
    for (int64_t gene = 0; gene < genes; gene++)
        GRN_COPY(job->data->values + gene * job->data->samples->count + first,
                 (const double *)bytes + gene * samples, samples);
    return GRN_OK;
}

static grn_status run_experiments(grn_context *ctx, simulation *job, const char *name,
                                  int64_t first, int64_t end, int64_t points)
{
    job->first = first;
    job->end = end;
    job->points = points;
    const grn_stage stage = {.name = name,
                             .units = grn_blocks(end - first, GRN_KINETIC_LANES),
                             .job = job,
                             .prepare = prepare,
                             .compute = compute_batch,
                             .absorb = keep_batch};
    return grn_execute(ctx, &stage);
}

static grn_status name_samples(const experiment *plan, int64_t points, grn_names *samples)
{
    for (int64_t point = 0; point < (plan->kind == SERIES ? points : 1); point++) {
        char name[96];
        grn_format(samples->object.pool.ctx, name, sizeof name, "%s%lld",
                   SAMPLE_PREFIXES[plan->kind], (long long)plan->number + 1);
        if (plan->kind == SERIES)
            grn_format(samples->object.pool.ctx, strchr(name, '\0'), sizeof name / 2, "_%lld",
                       (long long)point + 1);
        GRN_TRY(grn_names_append(samples, name));
    }
    return GRN_OK;
}

static grn_status annotate(const simulation *job, const experiment *plan)
{
    grn_dataset *data = job->data;
    if (plan->kind == KNOCKOUTS || plan->kind == KNOCKDOWNS)
        return grn_dataset_add_perturbation(data, plan->first_sample,
                                            plan->kind == KNOCKOUTS ? GRN_PERTURBATION_KNOCKOUT
                                                                    : GRN_PERTURBATION_KNOCKDOWN,
                                            plan->gene);
    if (plan->kind != MULTIFACTORIAL)
        GRN_TRY(grn_dataset_set_wildtype(data, plan->first_sample));
    if (plan->kind != SERIES)
        return GRN_OK;

    GRN_SCRATCH(pool, data->object.pool.ctx);
    const int64_t points = grn_option_int(job->options, POINTS);
    int64_t *samples;
    double *times;
    GRN_NEW(&pool, samples, points);
    GRN_NEW(&pool, times, points);
    char stimulus[32];
    grn_format(pool.ctx, stimulus, sizeof stimulus, "stimulus%lld", (long long)plan->number + 1);
    for (int64_t point = 0; point < points; point++) {
        samples[point] = plan->first_sample + point;
        times[point] = (double)point * grn_option_real(job->options, STEP);
        if (is_stimulated(point, points))
            GRN_TRY(grn_dataset_set_stimulus(data, samples[point], stimulus));
    }
    return grn_dataset_add_series(data, samples, times, points);
}

/* Lists the experiments, series last, and makes the dataset that they will fill. */
static grn_status plan_experiments(grn_pool *pool, const grn_names *genes, simulation *job,
                                   int64_t *total)
{
    int64_t counts[KIND_COUNT], *perturbed;
    const int64_t points = grn_option_int(job->options, POINTS);
    *total = 0;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        counts[kind] = grn_option_int(job->options, kind) < 0 ? genes->count
                                                              : grn_option_int(job->options, kind);
        if ((kind == KNOCKOUTS || kind == KNOCKDOWNS) && counts[kind] > genes->count)
            return GRN_FAIL(pool->ctx, GRN_ERROR_OPTION,
                            "%s is %lld, and there are only %lld genes", OPTIONS[kind].name,
                            (long long)counts[kind], (long long)genes->count);
        *total += counts[kind];
    }
    if (*total == 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_OPTION, "the options ask for no samples");
    GRN_TRY(grn_check_budget(pool->ctx, "expression values", genes->count,
                             *total + counts[SERIES] * (points - 1), sizeof(double)));

    grn_names *samples;
    grn_random random = grn_random_stream(pool->ctx->settings.seed, GRN_STREAM_PERTURBED_GENES, 0);
    GRN_TRY(grn_names_new(pool, &samples));
    GRN_NEW(pool, job->experiments, *total);
    GRN_NEW(pool, perturbed, genes->count);
    grn_random_permutation(&random, perturbed, genes->count);
    experiment *plan = job->experiments;
    for (experiment_kind kind = 0; kind < KIND_COUNT; kind++) {
        for (int64_t number = 0; number < counts[kind]; number++, plan++) {
            *plan = (experiment){kind, number, perturbed[number % genes->count], samples->count};
            GRN_TRY(name_samples(plan, points, samples));
        }
    }
    GRN_TRY(grn_dataset_new_dense(pool, genes, samples, &job->data));
    for (int64_t i = 0; i < *total; i++)
        GRN_TRY(annotate(job, &job->experiments[i]));
    return GRN_OK;
}

static grn_status run_kinetic(grn_pool *pool, const grn_options *options, grn_network *truth,
                              grn_dataset **dataset)
{
    simulation job = {.options = options};
    int64_t total;
    GRN_TRY(plan_experiments(pool, truth->targets, &job, &total));
    GRN_TRY(grn_kinetics_draw(pool, truth, &job.kinetics));
    GRN_TRY(grn_kinetics_batch(pool, &job.kinetics, &job.wildtype));
    GRN_TRY(grn_kinetics_advance(pool->ctx, &job.wildtype, 2 * SETTLING_TIME));

    const int64_t steady = total - grn_option_int(options, SERIES);
    GRN_TRY(run_experiments(pool->ctx, &job, "steady states", 0, steady, 1));
    GRN_TRY(run_experiments(pool->ctx, &job, "time series", steady, total,
                            grn_option_int(options, POINTS)));
    *dataset = job.data;
    return GRN_OK;
}

const grn_generator grn_generator_kinetic = {
    .name = "kinetic",
    .summary = "mRNA and protein kinetics with noise, in experiments like DREAM4's.",
    .options = OPTIONS,
    .run = run_kinetic,
};
