#include "pipeline/medians.h"

#include <math.h>
#include <stdlib.h>

#include "exec/executor.h"

typedef enum {
    FREQUENCY,
    COEFFICIENT,
    LOW,
    HIGH,
    COLUMN_COUNT
} column;
static const char *const COLUMN_NAMES[COLUMN_COUNT] = {"frequency", "coefficient", "low", "high"};

typedef struct {
    const grn_dataset *data;
    grn_resamples resamples;
    grn_sink *sink;
    grn_model *model; /* its terms are in the order in which their blocks came */
} medians_job;

/* A block's summary is tau, an equation for each target, and one of these for each pair. */
typedef struct {
    double score, columns[COLUMN_COUNT];
    int64_t sign;
} pair_summary;

static void summarise_score(const medians_job *job, grn_packed_block *cursors, int64_t cell,
                            double *values, pair_summary *pair)
{
    int64_t scored = 0, positive = 0, raising = 0, lowering = 0;
    for (int64_t i = 0; i < job->resamples.count; i++) {
        int sign;
        const double score = grn_packed_block_next(&cursors[i], cell, &sign);
        values[scored] = score;
        scored += !isnan(score);
        positive += score > 0;
        raising += sign > 0;
        lowering += sign < 0;
    }
    if (scored == 0)
        pair->score = (double)NAN;
    else if (2 * positive >= scored)
        pair->score = grn_median(values, scored);
    if (pair->score > 0)
        pair->sign = (2 * raising > positive) - (2 * lowering > positive);
    pair->columns[FREQUENCY] = (double)positive / (double)job->resamples.count;
}

static void summarise_coefficient(const medians_job *job, grn_packed_block *cursors, int64_t cell,
                                  double *values, pair_summary *pair)
{
    int64_t selected = 0;
    for (int64_t i = 0; i < job->resamples.count; i++) {
        const bool has_term =
            cursors[i].terms < cursors[i].terms_end && cursors[i].terms->cell == cell;
        values[i] = has_term ? (cursors[i].terms++)->coefficient : 0;
        selected += values[i] != 0;
    }
    pair->columns[FREQUENCY] = (double)selected / (double)job->resamples.count;
    if (selected == 0)
        return;
    const double tail = (1 - job->resamples.interval) / 2;
    pair->columns[COEFFICIENT] = grn_median(values, job->resamples.count);
    pair->columns[LOW] = grn_quantile(values, job->resamples.count, tail);
    pair->columns[HIGH] = grn_quantile(values, job->resamples.count, 1 - tail);
}

static grn_equation summarise_equation(const medians_job *job, const grn_packed_block *cursors,
                                       int64_t target, double *values)
{
    for (int64_t i = 0; i < job->resamples.count; i++)
        values[i] = cursors[i].equations[target].intercept;
    const double intercept = grn_median(values, job->resamples.count);
    for (int64_t i = 0; i < job->resamples.count; i++)
        values[i] = cursors[i].equations[target].power;
    return (grn_equation){intercept, grn_median(values, job->resamples.count)};
}

static int64_t summary_size(const grn_dataset *data, int64_t targets)
{
    return (int64_t)sizeof(double) + targets * (int64_t)sizeof(grn_equation) +
           targets * data->regulators.count * (int64_t)sizeof(pair_summary);
}

static grn_status compute_medians(const void *argument, int64_t block, grn_worker *worker)
{
    const medians_job *job = argument;
    GRN_SCRATCH(pool, worker->pool.ctx);
    const int64_t targets = grn_packing_targets_in(job->data, block),
                  cells = targets * job->data->regulators.count;
    grn_packed_block *cursors;
    double *values;
    GRN_NEW(&pool, cursors, job->resamples.count);
    GRN_NEW(&pool, values, job->resamples.count);
    for (int64_t i = 0; i < job->resamples.count; i++)
        GRN_TRY(grn_packed_block_open(&pool, job->resamples.store, i, block, &cursors[i]));

    GRN_TRY(grn_worker_resize(worker, summary_size(job->data, targets)));
    double *tau = worker->bytes;
    grn_equation *equations = (void *)(tau + 1);
    pair_summary *pairs = (void *)(equations + targets);
    *tau = cursors[0].tau;
    for (int64_t cell = 0; cell < cells; cell++) {
        GRN_TRY(grn_poll(pool.ctx));
        summarise_score(job, cursors, cell, values, &pairs[cell]);
        if (job->resamples.has_model)
            summarise_coefficient(job, cursors, cell, values, &pairs[cell]);
    }
    for (int64_t target = 0; job->resamples.has_model && target < targets; target++)
        equations[target] = summarise_equation(job, cursors, target, values);
    return GRN_OK;
}

static bool medians_fit(const void *argument, int64_t block, const void *bytes, int64_t size)
{
    (void)bytes;
    const medians_job *job = argument;
    return size == summary_size(job->data, grn_packing_targets_in(job->data, block));
}

static grn_status keep_medians(void *argument, int64_t block, const void *bytes, int64_t size)
{
    (void)size;
    const medians_job *job = argument;
    const grn_dataset *data = job->data;
    const int64_t first = block * grn_packing_block_targets(data),
                  targets = grn_packing_targets_in(data, block);
    const double *tau = bytes;
    const grn_equation *equations = (const void *)(tau + 1);
    const pair_summary *pairs = (const void *)(equations + targets);
    if (job->model) /* so that no failure leaves a block half taken */
        GRN_GROW(&job->model->object.pool, job->model->terms, job->model->term_capacity,
                 job->model->term_count + targets * data->regulators.count);
    for (int64_t t = first; t < first + targets; t++) {
        for (int64_t r = 0; r < data->regulators.count; r++, pairs++) {
            const double *columns = pairs->columns;
            grn_sink_put(job->sink, r, t, pairs->score, grn_sign_of((double)pairs->sign), columns);
            if (job->model && columns[FREQUENCY] > 0)
                GRN_TRY(grn_model_add_term(
                    job->model, (grn_term){data->regulators.genes[r], data->targets.genes[t],
                                           columns[COEFFICIENT], columns[LOW], columns[HIGH],
                                           columns[FREQUENCY]}));
        }
        if (job->model) {
            job->model->tau = *tau;
            job->model->equations[data->targets.genes[t]] = equations[t - first];
        }
    }
    return GRN_OK;
}

static int compare_terms(const void *first, const void *second)
{
    const grn_term *a = first, *b = second;
    return a->target != b->target ? (a->target > b->target) - (a->target < b->target)
                                  : (a->regulator > b->regulator) - (a->regulator < b->regulator);
}

int grn_median_columns(bool has_model)
{
    return has_model ? COLUMN_COUNT : FREQUENCY + 1;
}

grn_status grn_take_medians(const grn_run *run, const grn_resamples *resamples,
                            grn_outcome *outcome)
{
    const grn_dataset *data = run->data;
    medians_job job = {.data = data, .resamples = *resamples};
    grn_names *columns;
    GRN_TRY(grn_names_from(run->pool, COLUMN_NAMES, grn_median_columns(resamples->has_model), NULL,
                           &columns));
    GRN_TRY(grn_run_sink(run, columns, &job.sink));
    if (resamples->has_model)
        GRN_TRY(grn_model_new(run->pool, data->genes, 0, &job.model));
    const grn_stage stage = {.name = "medians",
                             .units =
                                 grn_blocks(data->targets.count, grn_packing_block_targets(data)),
                             .job = &job,
                             .compute = compute_medians,
                             .absorb = keep_medians,
                             .fits = medians_fit};
    GRN_TRY(grn_execute(run->pool->ctx, &stage));
    if (job.model && job.model->term_count > 0)
        qsort(job.model->terms, (size_t)job.model->term_count, sizeof *job.model->terms,
              compare_terms);
    *outcome = (grn_outcome){.model = job.model};
    return grn_sink_finish(run->pool, job.sink, &outcome->network);
}
