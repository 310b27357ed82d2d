/* Chooses by what the data show. posterior runs first, and is the answer if its sparse model fits.
 * If it gives the targets many regulators each, something unmeasured moves them together, its
 * probabilities mean little, and a consensus ranks better. */
#include <math.h>

#include "data/effects.h"
#include "rankers/ranker.h"

enum {
    MODEL
};
static const grn_option_spec OPTIONS[] = {
    [MODEL] = {"model", GRN_OPTION_FLAG, "false", NULL,
               "also fit a model; grn predict and --save-model set this"},
    {0},
};

/* Mean regulators of a target, past which the model is taken not to fit. Series and perturbations
 * show more of the true ones. */
static const double CROWDED_AT_REST = 1.8, CROWDED_IN_MOTION = 2.7;
static const double KNOCKED_OUT_SHARE =
    0.25; /* of the regulators, with which posterior always leads */
/* Sizes past which a part would take far longer, or far more memory, than the rest. */
static const double SMALL_JOB = 1e6, FOREST_WORK = 5e7, SPLINE_VALUES = 2e7;

typedef struct {
    double samples, regulators, targets;
    double knocked_out; /* regulators */
    bool moving;        /* whether any sample is perturbed, or in a series */
} survey;

static grn_status survey_data(grn_pool *pool, const grn_dataset *data, survey *found)
{
    bool *knocked;
    GRN_NEW(pool, knocked, data->genes->count);
    *found = (survey){.samples = (double)data->samples->count,
                      .regulators = (double)data->regulators.count,
                      .targets = (double)data->targets.count};
    for (const grn_sample *info = data->sample_info;
         info < data->sample_info + data->samples->count; info++) {
        found->moving |= info->perturbed_count > 0 || info->previous >= 0;
        if (grn_sample_knockout(info) >= 0)
            knocked[grn_sample_knockout(info)] = true;
    }
    for (int64_t r = 0; r < data->regulators.count; r++)
        found->knocked_out += knocked[data->regulators.genes[r]];
    return GRN_OK;
}

/* The settings are names and values in turn. */
static grn_status apply(grn_ranker *ranker, const char *const *settings)
{
    for (; *settings; settings += 2)
        GRN_TRY(grn_ranker_set_text(ranker, settings[0], settings[1]));
    return GRN_OK;
}
#define APPLY(ranker, ...) GRN_TRY(apply(ranker, (const char *const[]){__VA_ARGS__, NULL}))

static grn_status new_ranker(grn_pool *pool, const char *method, grn_ranker **ranker)
{
    GRN_TRY(grn_ranker_new(pool->ctx, method, ranker));
    return grn_pool_defer(pool, grn_release, *ranker);
}

/* The pipeline has posterior already. Gives the names of its rankers. */
static grn_status add_consensus(grn_ranker *pipeline, const survey *data, bool has_prior,
                                const char **names)
{
    const bool splines = data->regulators * data->samples <= SPLINE_VALUES;
    const bool forest =
        splines && data->targets * data->samples * sqrt(data->regulators) <= FOREST_WORK;
    if (has_prior && splines) {
        APPLY(pipeline, "splines", "tlclr");
    } else {
        APPLY(pipeline, "ranks", "clr");
        if (splines)
            APPLY(pipeline, "splines", "clr", "splines.estimator", "bspline");
    }
    if (forest)
        APPLY(pipeline, "forest", "forest", "forest.trees", "100");
    APPLY(pipeline, "consensus", "rank-product");
    if (has_prior)
        APPLY(pipeline, "activity", "true");
    else if (forest)
        APPLY(pipeline, "consensus.weights", "2,2,3,5");
    *names = (const char *[2][2]){
        {"posterior and clr", "posterior, clr and forest"},
        {"posterior and tlclr", "posterior, tlclr and forest"}}[has_prior && splines][forest];
    return GRN_OK;
}

static double mean_degree(const grn_network *network)
{
    double total = 0, targets = 0;
    for (int64_t first = 0; first < network->cells; first += network->regulators->count) {
        double degree = 0;
        for (int64_t r = 0; r < network->regulators->count; r++)
            degree += network->scores[first + r];
        total += degree;
        targets += degree > 0;
    }
    return total / fmax(targets, 1);
}

static grn_status fit_model(const grn_run *run, bool has_probabilities, grn_outcome *outcome)
{
    grn_ranker *lasso;
    grn_outcome fitted;
    grn_run fed = *run;
    fed.source = outcome->network;
    GRN_TRY(new_ranker(run->pool, "inferelator", &lasso));
    GRN_TRY(lasso->method->run(&fed, lasso->options, &fitted));
    outcome->model = fitted.model;
    return has_probabilities && !run->resample
               ? grn_model_use_effects(fitted.model, run->data, outcome->network)
               : GRN_OK;
}

static grn_status run_auto(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    grn_context *ctx = run->pool->ctx;
    survey data;
    grn_ranker *pipeline;
    GRN_TRY(survey_data(run->pool, run->data, &data));
    GRN_TRY(new_ranker(run->pool, "pipeline", &pipeline));
    APPLY(pipeline, "posterior", "posterior");
    if (data.targets * (data.samples + 2000) <= SMALL_JOB)
        APPLY(pipeline, "sweeps", "2000", "candidates", "96");
    grn_fixed first = {.ranker = pipeline->parts[0].ranker, .next = run->fixed};
    GRN_TRY(grn_evaluate(run, first.ranker, &first.outcome));

    const double degree = mean_degree(first.outcome.network);
    const bool fits = data.knocked_out >= KNOCKED_OUT_SHARE * data.regulators ||
                      degree <= (data.moving ? CROWDED_IN_MOTION : CROWDED_AT_REST);
    *outcome = first.outcome;
    if (fits) {
        grn_log(ctx, GRN_LOG_NOTE,
                "auto chose posterior, which expects %.1f regulators for each target; scores are "
                "probabilities",
                degree);
    } else {
        const char *names;
        grn_run rest = *run;
        if (!run->data->prior) /* otherwise it runs again, on activities */
            rest.fixed = &first;
        GRN_TRY(add_consensus(pipeline, &data, run->data->prior != NULL, &names));
        grn_log(ctx, GRN_LOG_NOTE,
                "auto chose the rank product of %s%s, since posterior alone needs %.1f regulators "
                "for each target; scores are not probabilities",
                names, run->data->prior ? ", with regulator activities" : "", degree);
        GRN_TRY(grn_evaluate(&rest, pipeline, outcome));
    }
    return grn_option_int(options, MODEL) ? fit_model(run, fits, outcome) : GRN_OK;
}

const grn_method grn_method_auto = {
    .name = "auto",
    .summary = "posterior where its sparse model fits the data, and otherwise a consensus.",
    .options = OPTIONS,
    .uses_prior = true,
    .run = run_auto,
};
