/* Single knock-outs without their noise, from which a model can predict multiple ones. Each change
 * is shrunk by the chance that it is real. That is larger for a gene whose regulators changed, by a
 * network of probabilities. */
#include <math.h>

#include "core/poll.h"
#include "data/rows.h"
#include "methods/method.h"
#include "methods/posterior/noise.h"

enum {
    REACH = 4 /* edges that an effect is followed along */
};
static const double UNEXPLAINED = 0.03, PASSED_ON = 0.8,
                    CEILING = 0.9; /* prior chances of an effect */
static const double EFFECT_SPREAD = 4, FAINTEST_EDGE = 0.01;

typedef struct {
    grn_noise noise;
    grn_spread *spreads; /* by gene */
    grn_term *edges;     /* whose coefficients are probabilities */
    int64_t edge_count;
    double *chances, *unreached, *evidence; /* scratch, by gene */
} shrinker;

static grn_status list_edges(grn_pool *pool, const grn_network *network, shrinker *work)
{
    const grn_dataset *data = work->noise.data;
    int64_t capacity = 0;
    grn_row_reader *reader;
    GRN_GROW(pool, work->edges, capacity, 1);
    GRN_TRY(grn_row_reader_new(pool, network, &reader));
    for (int64_t t = 0; t < data->targets.count; t++) {
        grn_row row;
        GRN_TRY(grn_read_whole_row(reader, t, &row));
        for (int64_t r = 0; r < row.count; r++) {
            if (!(row.scores[r] > FAINTEST_EDGE))
                continue;
            GRN_GROW(pool, work->edges, capacity, work->edge_count + 1);
            work->edges[work->edge_count++] = (grn_term){.regulator = data->regulators.genes[r],
                                                         .target = data->targets.genes[t],
                                                         .coefficient = row.scores[r]};
        }
    }
    return GRN_OK;
}

static void shrink(const shrinker *work, int64_t knocked, double *profile)
{
    const int64_t genes = work->noise.data->genes->count;
    for (int64_t gene = 0; gene < genes; gene++) {
        profile[gene] =
            grn_z_score(grn_noise_transform(&work->noise, profile[gene]), work->spreads[gene]);
        work->evidence[gene] = exp(grn_effect_evidence(profile[gene], EFFECT_SPREAD));
        work->unreached[gene] = 1;
    }
    for (int step = 0; step <= REACH; step++) {
        for (int64_t gene = 0; gene < genes; gene++) {
            const double prior =
                fmin(UNEXPLAINED + PASSED_ON * (1 - work->unreached[gene]), CEILING);
            work->chances[gene] =
                gene == knocked ? 1 : 1 / (1 + (1 - prior) / (prior * work->evidence[gene]));
            work->unreached[gene] = 1;
        }
        for (const grn_term *edge = work->edges; edge < work->edges + work->edge_count; edge++)
            work->unreached[edge->target] *= 1 - edge->coefficient * work->chances[edge->regulator];
    }
    for (int64_t gene = 0; gene < genes; gene++) {
        const double z =
            work->chances[gene] * profile[gene] * (1 - 1 / (EFFECT_SPREAD * EFFECT_SPREAD));
        profile[gene] = grn_noise_restore(&work->noise, work->spreads[gene].mean +
                                                            z * work->spreads[gene].deviation);
    }
}

/* It leaves the model as it is if the data have too few knock-outs and wild types to show their
 * noise. */
static grn_status run_effects(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    (void)options;
    GRN_SCRATCH(pool, run->pool->ctx);
    const grn_dataset *data = run->data;
    grn_model *model = outcome->model = run->model;
    const int64_t genes = data->genes->count;
    shrinker work = {0};
    double *levels, *scratch;
    GRN_TRY(grn_noise_init(&pool, data, 0, &work.noise));
    if (work.noise.quiet_count == 0)
        return GRN_OK;
    GRN_TRY(grn_knockouts_measure(&model->object.pool, data, &model->knockouts));
    GRN_TRY(list_edges(&pool, run->source, &work));
    GRN_NEW(&pool, levels, data->samples->count);
    GRN_NEW(&pool, scratch, data->samples->count);
    GRN_NEW(&pool, work.spreads, genes);
    GRN_NEW(&pool, work.chances, genes);
    GRN_NEW(&pool, work.unreached, genes);
    GRN_NEW(&pool, work.evidence, genes);
    for (int64_t gene = 0; gene < genes; gene++)
        work.spreads[gene] =
            grn_noise_spread(&work.noise, grn_noise_levels(&work.noise, gene, levels), scratch);
    for (int64_t gene = 0; gene < genes; gene++) {
        GRN_TRY(grn_poll(pool.ctx));
        if (model->knockouts.profiles[gene])
            shrink(&work, gene, model->knockouts.profiles[gene]);
    }
    model->combines_effects = true;
    return GRN_OK;
}

/* A step of auto's, which gives no network, and which users cannot name. */
const grn_method grn_method_effects = {.name = "effects", .run = run_effects};
