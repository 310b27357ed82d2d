/* An edge's estimate in a pseudobulk is the covariance of its genes' counts per unit of depth, over
 * the product of their means. Counting noise adds nothing to a covariance, so unlike a correlation
 * this changes neither with depth nor with how highly either gene is expressed. Values that are not
 * counts have no such scale, and give their correlation. */
#include <math.h>

#include "data/derived.h"
#include "data/views.h"
#include "exec/executor.h"
#include "regulons/contrast/across_units.h"
#include "regulons/contrast/constants.h"
#include "regulons/contrast/edge_tests.h"

enum {
    EDGES_OF_UNIT = 128
};

/* A variance under this share of the mean square is a rounding error. */
static const double ROUNDING = 1e-12;

typedef struct {
    const grn_study *study;
    const grn_dataset *rates;
    const grn_covariates *covariates;
    const grn_gene_pair *edges;
    int64_t edge_count;
    bool counts;
    double *weights; /* by cell: its share of its pseudobulk's depth */
} edge_job;

/* Of one gene in one pseudobulk. The first three are weighted sums. */
typedef struct {
    double mean, squares, products, detected;
    double scale;    /* what the gene is divided by, or 0 if it has nothing to tell */
    double variance; /* after that */
} moments;

typedef struct {
    grn_gene_buffer buffer;
    double *deviations; /* by cell: the regulator's from its mean, scaled and weighted */
    moments *regulator, *target;
} workspace;

static grn_status prepare(const void *argument, grn_worker *worker)
{
    const edge_job *job = argument;
    workspace *room;
    GRN_NEW(&worker->pool, room, 1);
    GRN_NEW(&worker->pool, room->deviations, job->rates->samples->count);
    GRN_NEW(&worker->pool, room->regulator, job->study->count);
    GRN_NEW(&worker->pool, room->target, job->study->count);
    worker->scratch = room;
    return grn_gene_buffer_init(&worker->pool, job->rates, &room->buffer);
}

static void take_moments(const edge_job *job, const workspace *room, int64_t gene, moments *sums)
{
    const grn_const_entries entries = grn_dataset_fetch_entries(job->rates, gene, &room->buffer);
    GRN_ZERO(sums, job->study->count);
    for (int64_t i = 0; i < entries.count; i++) {
        const int64_t cell = grn_entry_sample(entries, i);
        const int32_t place = job->study->pseudobulk_of[cell];
        if (place < 0)
            continue;
        const double value = entries.values[i], weighted = job->weights[cell] * value;
        sums[place].mean += weighted;
        sums[place].squares += weighted * value;
        sums[place].products += room->deviations[cell] * value;
        sums[place].detected += value != 0;
    }
    for (moments *own = sums; own < sums + job->study->count; own++) {
        const double variance = own->squares - own->mean * own->mean;
        if (variance <= ROUNDING * own->squares)
            continue;
        own->scale = job->counts ? own->mean : sqrt(variance);
        own->variance = variance / (own->scale * own->scale);
    }
}

/* Covariates are removed from the regulator alone. That leaves the same covariance as if they were
 * removed from both genes, and keeps the targets sparse. */
static void remove_covariates(const edge_job *job, const workspace *room)
{
    const int32_t *places = job->study->pseudobulk_of;
    const int64_t cells = job->rates->samples->count;
    moments *sums = room->target;
    grn_covariates_remove(job->covariates, room->deviations);
    GRN_ZERO(sums, job->study->count);
    for (int64_t cell = 0; cell < cells; cell++)
        if (places[cell] >= 0)
            sums[places[cell]].mean += job->weights[cell] * room->deviations[cell];
    for (int64_t cell = 0; cell < cells; cell++)
        if (places[cell] >= 0)
            room->deviations[cell] -= sums[places[cell]].mean;
}

static void load_regulator(const edge_job *job, const workspace *room, int64_t gene)
{
    const int64_t cells = job->rates->samples->count;
    take_moments(job, room, gene, room->regulator);
    const double *values = grn_dataset_fetch(job->rates, gene, room->buffer.values);
    for (int64_t cell = 0; cell < cells; cell++) {
        const int32_t place = job->study->pseudobulk_of[cell];
        const moments *own = &room->regulator[GRN_MAX(place, 0)];
        room->deviations[cell] =
            place >= 0 && own->scale > 0 ? (values[cell] - own->mean) / own->scale : 0;
    }
    if (job->covariates)
        remove_covariates(job, room);
    for (int64_t cell = 0; cell < cells; cell++)
        room->deviations[cell] *= job->weights[cell];
}

static grn_summary summarise(const moments *regulator, const moments *target, double cells)
{
    if (regulator->scale == 0 || target->scale == 0)
        return (grn_summary){.estimate = (double)NAN};
    return (grn_summary){.estimate = target->products / target->scale,
                         .noise = (float)(regulator->variance * target->variance),
                         .support = (float)(regulator->detected * target->detected / cells)};
}

static grn_status compute(const void *argument, int64_t unit, grn_worker *worker)
{
    const edge_job *job = argument;
    const workspace *room = worker->scratch;
    const int64_t first = unit * EDGES_OF_UNIT;
    grn_summary *next = worker->bytes;
    for (int64_t e = first; e < GRN_MIN(first + EDGES_OF_UNIT, job->edge_count); e++) {
        GRN_TRY(grn_poll(worker->pool.ctx));
        if (e == first || job->edges[e].regulator != job->edges[e - 1].regulator)
            load_regulator(job, room, job->edges[e].regulator);
        take_moments(job, room, job->edges[e].target, room->target);
        for (int64_t i = 0; i < job->study->count; i++)
            *next++ = summarise(&room->regulator[i], &room->target[i],
                                (double)job->study->pseudobulks[i].size);
    }
    return GRN_OK;
}

static double count_per_depth(const void *argument, int64_t cell, double value)
{
    const grn_measurement *measurement = argument;
    return grn_measured_count(measurement, cell, value) / measurement->sizes[cell];
}

static grn_status find_weights(grn_pool *pool, const double *sizes, edge_job *job)
{
    const int32_t *places = job->study->pseudobulk_of;
    const int64_t cells = job->study->by->count;
    double *totals;
    GRN_NEW(pool, totals, job->study->count);
    GRN_NEW(pool, job->weights, cells);
    for (int64_t cell = 0; cell < cells; cell++)
        if (places[cell] >= 0)
            totals[places[cell]] += job->weights[cell] = sizes ? sizes[cell] : 1;
    for (int64_t cell = 0; cell < cells; cell++)
        if (places[cell] >= 0)
            job->weights[cell] /= totals[places[cell]];
    return GRN_OK;
}

grn_status grn_prepare_cell_edges(grn_pool *pool, const grn_study *study,
                                  const grn_measurement *measurement, const grn_gene_pair *edges,
                                  grn_tabulation *how)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const grn_dataset unadjusted = grn_dataset_unadjusted(measurement->data);
    const int64_t units = grn_blocks(how->features, EDGES_OF_UNIT),
                  unit_length = GRN_MIN(EDGES_OF_UNIT, how->features) * study->count;
    edge_job job = {.study = study,
                    .rates = &unadjusted,
                    .covariates = measurement->data->view.covariates,
                    .edges = edges,
                    .edge_count = how->features,
                    .counts = measurement->sizes};
    grn_summary *summaries;
    grn_unit_summaries *test;
    GRN_TRY(grn_check_budget(pool->ctx, "estimates of edges", how->features, study->count,
                             sizeof *summaries));
    GRN_NEW(pool, summaries, units * unit_length);
    GRN_TRY(find_weights(&scratch, measurement->sizes, &job));
    if (job.counts) {
        grn_measurement own = *measurement;
        grn_dataset *rates;
        GRN_TRY(grn_dataset_derive(&scratch, &unadjusted,
                                   &(grn_derivation){.map = count_per_depth, .user = &own},
                                   &rates));
        job.rates = rates;
    }
    GRN_TRY(grn_execute(pool->ctx,
                        &(grn_stage){.name = "estimating edges",
                                     .units = units,
                                     .local = true,
                                     .job = &job,
                                     .prepare = prepare,
                                     .compute = compute,
                                     .output = summaries,
                                     .unit_size = unit_length * (int64_t)sizeof *summaries}));
    GRN_NEW(pool, test, 1);
    *test = (grn_unit_summaries){.summaries = summaries,
                                 .features = how->features,
                                 .least_support = FEWEST_COINCIDENCES,
                                 .standardise = true};
    how->fewest = FEWEST_CELLS_OF_EDGE;
    how->compare = grn_compare_units;
    how->job = test;
    return GRN_OK;
}
