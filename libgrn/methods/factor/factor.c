/* Co-expression for single cells, with a false discovery rate from the same scores of shuffled
 * data. The regulators are scored a block at a time, against every gene that varies. */
#include <math.h>

#include "core/order.h"
#include "data/views.h"
#include "exec/executor.h"
#include "exec/spool.h"
#include "methods/factor/fit.h"
#include "methods/method.h"
#include "stats/profiles.h"

enum {
    NORMALISE
};
static const grn_option_spec OPTIONS[] = {
    [NORMALISE] = {"normalise", GRN_OPTION_FLAG, "true", NULL,
                   "if the values are counts, remove depth and take logarithms"},
    {0},
};

enum {
    BLOCK = GRN_RESPONSE_LANES,
    /* Scores are counted in bins that are 0.2% wide, from 1 down to 2^-24. */
    BIN_BITS = 9,
    BINS = 24 << BIN_BITS
};

typedef struct {
    grn_context *ctx;
    grn_factor_fit fit;
    int64_t count, *rows, *places; /* of the regulators, in the matrix and in the network */
    double *tally;                 /* by bin */
    grn_spool *table;              /* [regulator][row], or NULL if the scores are only counted */
} scoring;

/* The best come first. */
static int64_t bin_of(float score)
{
    const int64_t below = (int64_t)grn_bits_of(1) - (int64_t)grn_bits_of(fabs((double)score));
    return GRN_MIN(GRN_MAX(below, 0) >> (52 - BIN_BITS), BINS - 1);
}

static int64_t regulators_in(const scoring *job, int64_t unit)
{
    return GRN_MIN(BLOCK, job->count - unit * BLOCK);
}

static int64_t row_bytes(const scoring *job)
{
    return job->fit.matrix->rows.outputs * (int64_t)sizeof(float);
}

static grn_status compute_block(const void *argument, int64_t unit, grn_worker *worker)
{
    const scoring *job = argument;
    const grn_gene_matrix *matrix = job->fit.matrix;
    const int64_t count = regulators_in(job, unit), *regulators = job->rows + unit * BLOCK;
    GRN_SCRATCH(pool, worker->pool.ctx);
    grn_product_room room;
    float *sizes;
    GRN_TRY(grn_product_room_init(&pool, matrix, &room));
    GRN_NEW(&pool, sizes, matrix->rows.outputs);
    GRN_TRY(grn_worker_resize(worker, count * row_bytes(job)));
    float *scores = worker->bytes;
    grn_gene_matrix_correlate(matrix, regulators, count, &room, scores);
    for (int64_t i = 0; i < count; i++)
        grn_factor_scores(&job->fit, regulators[i], scores + i * matrix->rows.outputs, sizes);
    return GRN_OK;
}

static bool block_fits(const void *argument, int64_t unit, const void *bytes, int64_t size)
{
    (void)bytes;
    return size == regulators_in(argument, unit) * row_bytes(argument);
}

static grn_status keep_block(void *argument, int64_t unit, const void *bytes, int64_t size)
{
    const scoring *job = argument;
    const float *scores = bytes;
    for (int64_t i = 0; i < size / (int64_t)sizeof *scores; i++)
        job->tally[bin_of(scores[i])] += scores[i] != 0;
    return job->table
               ? grn_spool_write(job->ctx, job->table, unit * BLOCK * row_bytes(job), bytes, size)
               : GRN_OK;
}

/* Takes about one regulator in so many, by name. */
static grn_status list_regulators(grn_pool *pool, const grn_gene_matrix *matrix, int64_t one_in,
                                  scoring *job)
{
    const grn_gene_subset *regulators = &matrix->measurement->data->regulators;
    *job = (scoring){.ctx = pool->ctx, .fit.matrix = matrix};
    GRN_NEW(pool, job->rows, regulators->count);
    GRN_NEW(pool, job->places, regulators->count);
    GRN_NEW(pool, job->tally, BINS);
    for (int64_t r = 0; r < regulators->count; r++) {
        const int64_t row = matrix->row_of[regulators->genes[r]];
        if (row >= 0 && grn_mix_bits(grn_row_key(matrix, row)) % (uint64_t)one_in == 0) {
            job->rows[job->count] = row;
            job->places[job->count++] = r;
        }
    }
    return GRN_OK;
}

static grn_status score_regulators(const grn_run *run, const char *name, scoring *job)
{
    GRN_SCRATCH(pool, job->ctx);
    GRN_TRY(grn_fit_factors(&pool, job->fit.matrix, grn_run_seed(run), &job->fit));
    return grn_execute(job->ctx, &(grn_stage){.name = name,
                                              .units = grn_blocks(job->count, BLOCK),
                                              .job = job,
                                              .compute = compute_block,
                                              .absorb = keep_block,
                                              .fits = block_fits});
}

/* Turns the tally into the lowest rate of any cut that keeps each bin. One is added to the null's
 * count, so that a few edges cannot pass by the luck of a single shuffle. */
static grn_status estimate_rates(const grn_run *run, grn_gene_matrix *matrix, const scoring *real)
{
    GRN_SCRATCH(pool, real->ctx);
    scoring null;
    GRN_TRY(grn_gene_matrix_shuffle(real->ctx, grn_run_seed(run), matrix));
    GRN_TRY(list_regulators(&pool, matrix, grn_blocks(real->count, NULL_REGULATORS), &null));
    GRN_TRY(score_regulators(run, "null", &null));
    double found = 0, by_chance = 1, *rates = real->tally, lowest = 1;
    for (int64_t bin = 0; bin < BINS; bin++) {
        found += real->tally[bin];
        by_chance += null.tally[bin];
        rates[bin] = by_chance / found * (double)real->count / (double)null.count;
    }
    for (int64_t bin = BINS - 1; bin >= 0; bin--)
        rates[bin] = lowest = fmin(lowest, rates[bin]);
    return GRN_OK;
}

static grn_status fill_sink(const grn_run *run, const scoring *job, grn_sink *sink)
{
    GRN_SCRATCH(pool, job->ctx);
    const grn_gene_matrix *matrix = job->fit.matrix;
    const grn_gene_subset *targets = &run->data->targets;
    float *buffer;
    GRN_NEW(&pool, buffer, BLOCK * matrix->rows.outputs);
    for (int64_t unit = 0; unit < grn_blocks(job->count, BLOCK); unit++) {
        const int64_t count = regulators_in(job, unit);
        const void *block;
        GRN_TRY(grn_poll(job->ctx));
        GRN_TRY(grn_spool_read(job->ctx, job->table, unit * BLOCK * row_bytes(job),
                               count * row_bytes(job), buffer, &block));
        for (int64_t t = 0; t < targets->count; t++) {
            const int64_t row = matrix->row_of[targets->genes[t]];
            for (int64_t i = 0; row >= 0 && i < count; i++) {
                const float score = ((const float *)block)[i * matrix->rows.outputs + row];
                if (score != 0)
                    grn_sink_put(sink, job->places[unit * BLOCK + i], t, (double)score,
                                 GRN_SIGN_POSITIVE, &job->tally[bin_of(score)]);
            }
        }
    }
    return GRN_OK;
}

static grn_status run_factor(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    GRN_SCRATCH(pool, run->pool->ctx);
    grn_measurement measurement;
    grn_gene_matrix matrix;
    scoring job;
    grn_names *columns;
    grn_sink *sink;
    GRN_TRY(grn_measure(&pool, run->data, grn_option_int(options, NORMALISE), &measurement));
    if (!run->resample)
        grn_log_measurement(&measurement);
    GRN_TRY(grn_gene_matrix_init(&pool, &measurement, run->resample, &matrix));
    GRN_TRY(list_regulators(&pool, &matrix, 1, &job));
    GRN_TRY(grn_spool_new(&pool, grn_product(job.count, row_bytes(&job)), run->retention.resident,
                          &job.table));
    if (job.count > 0)
        GRN_TRY(score_regulators(run, "factor", &job));
    if (job.count > 0 && run->is_result)
        GRN_TRY(estimate_rates(run, &matrix, &job));
    GRN_TRY(grn_names_new(run->pool, &columns));
    GRN_TRY(grn_names_append(columns, "fdr"));
    GRN_TRY(grn_run_sink(run, columns, &sink));
    GRN_TRY(fill_sink(run, &job, sink));
    return grn_sink_finish(run->pool, sink, &outcome->network);
}

static grn_status plan_factor(const grn_run *run, const grn_options *options, grn_footprint *need)
{
    const grn_dataset data = grn_dataset_unadjusted(run->data);
    grn_sizes size;
    GRN_TRY(grn_plan_rows(run, options, &size, need));
    need->columns = 1;
    need->shared +=
        sizeof(grn_departure) * grn_dataset_density(&data, &data.all) * size.genes * size.rows +
        grn_spool_bytes(sizeof(float) * size.regulators * size.genes, run->retention.resident) +
        size.genes * (sizeof(float[3][FACTORS]) + sizeof(grn_neighbour[NEIGHBOURS]) + 100) +
        sizeof(double[2][BINS]);
    need->worker += sizeof(float) * (4 * BLOCK * size.genes + 2 * BLOCK * size.rows);
    return GRN_OK;
}

const grn_method grn_method_factor = {
    .name = "factor",
    .summary =
        "For single cells: correlation in which every strong factor counts alike, with an fdr.",
    .options = OPTIONS,
    .plan = plan_factor,
    .run = run_factor,
};
