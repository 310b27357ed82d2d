/* Inferelator 1.0 (Bonneau et al. 2006; Greenfield et al. 2010): for each target, a
 * cross-validated lasso on the regulators that another ranker puts first. */
#include <math.h>

#include "core/best.h"
#include "core/summary.h"
#include "data/rows.h"
#include "exec/executor.h"
#include "methods/inferelator/lasso_cv.h"
#include "methods/method.h"

enum {
    CANDIDATES = GRN_DESIGN_OPTION_COUNT,
    FOLDS
};
static const grn_option_spec OPTIONS[] = {
    GRN_DESIGN_OPTIONS,
    [CANDIDATES] = {"candidates", GRN_OPTION_INT, "15", "1 to 500",
                    "how many of the source's best regulators to try for each target"},
    [FOLDS] = {"folds", GRN_OPTION_INT, "10", "2 to 100", "folds of cross-validation"},
    {0},
};

enum {
    TARGETS_PER_UNIT = 8
};

/* A target's result is this, with room for one weight for each candidate. */
typedef struct {
    grn_equation equation;
    int64_t count;
    struct {
        int64_t regulator;
        double coefficient, score;
    } weights[];
} target_fit;

typedef struct {
    const grn_dataset *data;
    const grn_network *source;
    grn_design design;
    int64_t candidates, folds, fit_size;
    int64_t *by_name;   /* the regulators, in the order that breaks ties */
    double *predictors; /* [regulator][row], standardised */
    grn_spread *spreads;
} fit_job;

typedef struct {
    grn_lasso_cv *lasso;
    grn_design_column column;
    grn_row_reader *source;
    grn_entry *best;
    const double **columns;
} fit_scratch;

static target_fit *fit_at(const fit_job *job, void *fits, int64_t index)
{
    return (void *)((char *)fits + index * job->fit_size);
}

static grn_status prepare(const void *argument, grn_worker *worker)
{
    const fit_job *job = argument;
    fit_scratch *scratch;
    GRN_NEW(&worker->pool, scratch, 1);
    worker->scratch = scratch;
    GRN_TRY(grn_row_reader_new(&worker->pool, job->source, &scratch->source));
    GRN_NEW(&worker->pool, scratch->best, job->candidates);
    GRN_NEW(&worker->pool, scratch->columns, job->candidates);
    GRN_TRY(grn_design_column_init(&worker->pool, &job->design, &scratch->column));
    return grn_lasso_cv_new(&worker->pool, job->candidates, job->design.weights, job->design.count,
                            job->folds, &scratch->lasso);
}

static int64_t choose_candidates(const fit_job *job, const double *scores, grn_entry *room)
{
    grn_best best = grn_best_start(room, job->candidates);
    for (int64_t i = 0; i < job->data->regulators.count; i++)
        if (job->spreads[job->by_name[i]].deviation != 0)
            grn_best_offer(&best, scores[job->by_name[i]], i);
    const int64_t count = grn_best_sort(&best);
    for (int64_t i = 0; i < count; i++)
        room[i].index = job->by_name[room[i].index];
    return count;
}

static grn_status fit_target(const fit_job *job, int64_t target, fit_scratch *scratch,
                             target_fit *out)
{
    const grn_design *design = &job->design;
    double *response =
        grn_design_response(design, job->data->targets.genes[target], &scratch->column);
    const grn_spread spread = grn_standardise(response, design->weights, design->count);
    grn_row ranked;
    GRN_TRY(grn_read_whole_row(scratch->source, target, &ranked));
    const int64_t count = choose_candidates(job, ranked.scores, scratch->best);
    out->equation.intercept = spread.mean;
    if (count == 0 || spread.deviation == 0)
        return GRN_OK;
    for (int64_t i = 0; i < count; i++)
        scratch->columns[i] = job->predictors + scratch->best[i].index * design->count;
    const grn_lasso_fit fit = grn_lasso_cv_fit(scratch->lasso, scratch->columns, count, response);
    if (!fit.coefficients)
        return GRN_CANCELLED;

    double norm = 0;
    for (int64_t i = 0; i < count; i++)
        norm += fabs(fit.coefficients[i]);
    out->equation.power = norm > 0 ? fit.power : 0;
    for (int64_t i = 0; i < count; i++) {
        if (fit.coefficients[i] == 0)
            continue;
        const int64_t r = scratch->best[i].index;
        int64_t place = out->count++;
        for (; place > 0 && out->weights[place - 1].regulator > r; place--)
            out->weights[place] = out->weights[place - 1];
        out->weights[place].regulator = r;
        out->weights[place].coefficient =
            fit.coefficients[i] * spread.deviation / job->spreads[r].deviation;
        out->weights[place].score = fit.power * fabs(fit.coefficients[i]) / norm;
        out->equation.intercept -= out->weights[place].coefficient * job->spreads[r].mean;
    }
    return GRN_OK;
}

static grn_status compute_fits(const void *argument, int64_t unit, grn_worker *worker)
{
    const fit_job *job = argument;
    const int64_t first = unit * TARGETS_PER_UNIT;
    for (int64_t i = 0; i < TARGETS_PER_UNIT && first + i < job->data->targets.count; i++) {
        GRN_TRY(grn_poll(worker->pool.ctx));
        GRN_TRY(fit_target(job, first + i, worker->scratch, fit_at(job, worker->bytes, i)));
    }
    return GRN_OK;
}

static bool fits_are_sound(const void *argument, int64_t unit, const void *bytes, int64_t size)
{
    (void)unit;
    const fit_job *job = argument;
    bool sound = size == TARGETS_PER_UNIT * job->fit_size;
    for (int64_t place = 0; sound && place < size; place += job->fit_size) {
        const target_fit *fit = (const void *)((const char *)bytes + place);
        sound = grn_in_range(fit->count, job->candidates + 1);
        for (int64_t i = 0; sound && i < fit->count; i++)
            sound = fit->weights[i].regulator >= (i ? fit->weights[i - 1].regulator + 1 : 0) &&
                    fit->weights[i].regulator < job->data->regulators.count;
    }
    return sound;
}

static grn_status load_predictors(grn_pool *pool, fit_job *job)
{
    const grn_gene_subset *regulators = &job->data->regulators;
    const int64_t rows = job->design.count;
    grn_design_column column;
    GRN_TRY(grn_design_column_init(pool, &job->design, &column));
    GRN_TRY(grn_names_sorted(pool, regulators->names, &job->by_name));
    GRN_NEW(pool, job->predictors, grn_product(regulators->count, rows));
    GRN_NEW(pool, job->spreads, regulators->count);
    for (int64_t r = 0; r < regulators->count; r++) {
        GRN_TRY(grn_poll(pool->ctx));
        column.values = job->predictors + r * rows;
        job->spreads[r] =
            grn_standardise(grn_design_predictor(&job->design, regulators->genes[r], &column),
                            job->design.weights, rows);
    }
    return GRN_OK;
}

static grn_status collect(const grn_run *run, const fit_job *job, void *fits, grn_outcome *outcome)
{
    const grn_dataset *data = run->data;
    grn_sink *sink;
    grn_row_reader *source;
    GRN_TRY(grn_run_sink(run, NULL, &sink));
    GRN_TRY(grn_row_reader_new(run->pool, run->source, &source));
    GRN_TRY(grn_model_new(run->pool, data->genes, job->design.tau, &outcome->model));
    for (int64_t t = 0; t < data->targets.count; t++) {
        const target_fit *fit = fit_at(job, fits, t);
        GRN_TRY(grn_poll(run->pool->ctx));
        const grn_row_buffer row = grn_sink_open_row(sink, t);
        outcome->model->equations[data->targets.genes[t]] = fit->equation;
        for (int64_t i = 0; i < fit->count; i++) {
            const int64_t r = fit->weights[i].regulator;
            const double b = fit->weights[i].coefficient;
            row.scores[r] = fabs(fit->weights[i].score);
            row.signs[r] = grn_value_sign(fit->weights[i].score, grn_sign_of(b));
            GRN_TRY(
                grn_model_add_term(outcome->model, (grn_term){data->regulators.genes[r],
                                                              data->targets.genes[t], b, b, b, 1}));
        }
        /* What the source did not score was never tried. */
        grn_row ranked;
        GRN_TRY(grn_read_whole_row(source, t, &ranked));
        for (int64_t r = 0; r < ranked.count; r++)
            if (isnan(ranked.scores[r]))
                row.scores[r] = (double)NAN;
        GRN_TRY(grn_sink_close_row(sink, t, NULL, ranked.count));
    }
    return grn_sink_finish(run->pool, sink, &outcome->network);
}

static grn_status run_inferelator(const grn_run *run, const grn_options *options,
                                  grn_outcome *outcome)
{
    fit_job job = {.data = run->data, .source = run->source};
    GRN_TRY(grn_run_design(run, options, run->pool, &job.design));
    /* Folds are runs of shuffled rows, so copies of a resampled row stay in one fold. */
    grn_random random = grn_random_stream(grn_run_seed(run), GRN_STREAM_FOLDS, 0);
    GRN_TRY(grn_design_shuffle(run->pool, &job.design, &random));
    GRN_TRY(load_predictors(run->pool, &job));
    job.candidates = GRN_MIN(grn_option_int(options, CANDIDATES), run->data->regulators.count);
    job.folds = GRN_MIN(grn_option_int(options, FOLDS), job.design.count);
    job.fit_size = (int64_t)sizeof(target_fit) +
                   job.candidates * (int64_t)sizeof((target_fit *)NULL)->weights[0];

    grn_stage stage = {.name = "inferelator",
                       .units = grn_blocks(run->data->targets.count, TARGETS_PER_UNIT),
                       .job = &job,
                       .prepare = prepare,
                       .compute = compute_fits,
                       .fits = fits_are_sound,
                       .unit_size = TARGETS_PER_UNIT * job.fit_size};
    GRN_OBTAIN(stage.output, grn_pool_allocate(run->pool, stage.units, (size_t)stage.unit_size));
    GRN_TRY(grn_execute(run->pool->ctx, &stage));
    GRN_TRY(collect(run, &job, stage.output, outcome));
    if (job.design.activities)
        outcome->model = NULL;
    return GRN_OK;
}

static grn_status plan_inferelator(const grn_run *run, const grn_options *options,
                                   grn_footprint *need)
{
    grn_sizes size;
    GRN_TRY(grn_plan_rows(run, options, &size, need));
    const double candidates = fmin((double)grn_option_int(options, CANDIDATES), size.regulators),
                 padded = candidates + 18;
    const double model = 100 * size.genes + 2 * sizeof(grn_term) * candidates * size.targets;
    need->result += model;
    need->shared += 8 * size.regulators * size.rows + 24 * (candidates + 1) * size.targets;
    need->worker +=
        GRN_PAIR_BYTES * size.regulators +
        8 * padded * (size.rows + padded * (double)(grn_option_int(options, FOLDS) + 4));
    return GRN_OK;
}

const grn_method grn_method_inferelator = {
    .name = "inferelator",
    .summary = "A cross-validated lasso on the best regulators of a source ranker. Fits a model.",
    .options = OPTIONS,
    .fits_model = true,
    .default_source = "tlclr",
    .plan = plan_inferelator,
    .run = run_inferelator,
    .without_blas = true,
};
