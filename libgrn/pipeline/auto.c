/* Chooses by what the data show. Knock-outs call for posterior, and single cells for whitened.
 * Otherwise posterior runs, and is the answer if its sparse, directed model is seen to fit. If not,
 * whitened ranks better where there are hidden causes, and a consensus elsewhere. */
#include <math.h>

#include "methods/posterior/effects.h"
#include "pipeline/evidence.h"
#include "pipeline/ranker.h"
#include "stats/profiles.h"

enum {
    MODEL
};
static const grn_option_spec OPTIONS[] = {
    [MODEL] = {"model", GRN_OPTION_FLAG, "false", NULL,
               "also fit a model; grn predict and --save-model set this"},
    {0},
};

static const double KNOCKED_OUT_SHARE = 0.25;
static const double CELLS_DENSITY = 0.5;
/* Series share causes that are no fault of the model, so there the genes must correlate this much.
 */
static const double EXCESS_IN_MOTION = 10;
/* Mean regulators of a target, past which the model is taken not to fit. Series and perturbations
 * show more of the true ones. */
static const double CROWDED_AT_REST = 1.8, CROWDED_IN_MOTION = 2.7;
static const double FEW_REGULATORS = 16; /* among which a short search finds all that there is */
/* Sizes past which a part would take far longer, or far more memory, than the rest. */
static const double SMALL_JOB = 1e6, FOREST_WORK = 5e7, SPLINE_VALUES = 2e7,
                    WHITENED_SAMPLES = 8192;
static const char MOSTLY_ZERO[] = "is misled by values that are mostly 0";

typedef struct {
    double samples, regulators, targets;
    bool knocked_out; /* enough of the regulators to leave no doubt */
    bool cells;       /* most values are 0, and no prior or knock-outs make up for that noise */
    bool moving;      /* whether any sample is perturbed, or in a series */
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
    double regulators = 0;
    for (int64_t r = 0; r < data->regulators.count; r++)
        regulators += knocked[data->regulators.genes[r]];
    found->knocked_out = regulators >= KNOCKED_OUT_SHARE * found->regulators;
    found->cells = !found->knocked_out && !data->prior &&
                   grn_dataset_density(data, &data->all) < CELLS_DENSITY;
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

static grn_status start_pipeline(grn_pool *pool, const survey *data, grn_ranker **pipeline)
{
    GRN_TRY(new_ranker(pool, "pipeline", pipeline));
    APPLY(*pipeline, "posterior", "posterior");
    if (data->targets * (data->samples + 2000) <= SMALL_JOB)
        APPLY(*pipeline, "sweeps", data->regulators > FEW_REGULATORS ? "2000" : "600", "candidates",
              "96");
    return GRN_OK;
}

/* The pipeline has posterior already. Gives the names of its rankers. */
static grn_status add_consensus(grn_ranker *pipeline, const survey *data, bool has_prior,
                                const char **names)
{
    const bool splines = data->regulators * data->samples <= SPLINE_VALUES;
    const double work = data->targets * data->samples * sqrt(data->regulators);
    const bool forest = splines && work <= FOREST_WORK;
    if (has_prior && splines) {
        APPLY(pipeline, "splines", "tlclr");
    } else {
        APPLY(pipeline, "ranks", "clr");
        if (splines)
            APPLY(pipeline, "splines", "clr", "splines.estimator", "bspline");
    }
    if (forest)
        APPLY(pipeline, "forest", "forest", "forest.trees",
              work <= SMALL_JOB && data->regulators > FEW_REGULATORS ? "500" : "100");
    APPLY(pipeline, "consensus", "rank-product");
    if (has_prior)
        APPLY(pipeline, "activity", "true");
    else if (forest)
        APPLY(pipeline, "consensus.weights", "2,2,3,5");
    *names = (const char *[2][2]){
        {"posterior and clr", "posterior, clr and forest"},
        {"posterior and tlclr", "posterior, tlclr and forest"}}[has_prior && splines][forest];
    if (forest && !has_prior && !data->moving) { /* posterior then adds only its faults */
        APPLY(pipeline, "consensus.inputs", "ranks,splines,forest", "consensus.weights", "1,2,8");
        *names = "clr and forest";
    }
    return GRN_OK;
}

static grn_status run_method(const grn_run *run, const char *method, grn_outcome *outcome)
{
    grn_ranker *ranker;
    GRN_TRY(new_ranker(run->pool, method, &ranker));
    return grn_evaluate(run, ranker, outcome);
}

typedef struct {
    const char *fault; /* of posterior, or NULL if its model fits */
    bool hidden;       /* that is hidden causes */
} verdict;

static grn_status judge(const grn_run *run, const survey *data, const grn_network *found,
                        verdict *given)
{
    GRN_SCRATCH(pool, run->pool->ctx);
    grn_outcome correlations = {0};
    *given = (verdict){0};
    if (data->knocked_out || data->cells) {
        given->fault = data->cells ? MOSTLY_ZERO : NULL;
        return GRN_OK;
    }
    if (!run->data->prior) {
        GRN_TRY(
            run_method(&(grn_run){.pool = &pool, .data = run->data}, "correlation", &correlations));
        if (!data->moving ||
            grn_excess_correlation(run->data, correlations.network) > EXCESS_IN_MOTION)
            GRN_TRY(grn_has_hidden_causes(pool.ctx, run->data, found, &given->hidden));
    }
    if (given->hidden)
        given->fault = "leaves the genes moving together";
    else if (data->moving || run->data->prior)
        given->fault = grn_mean_degree(found) > (data->moving ? CROWDED_IN_MOTION : CROWDED_AT_REST)
                           ? "needs too many regulators for each target"
                           : NULL;
    else if (!grn_is_supported(run->data, found, correlations.network))
        given->fault = "finds edges that the correlations do not bear out";
    else if (!grn_has_hubs(found))
        given->fault = "finds no hubs to give its edges a direction";
    return GRN_OK;
}

static grn_status choose_whitened(const grn_run *run, const char *fault, grn_outcome *outcome)
{
    grn_log(run->pool->ctx, GRN_LOG_NOTE,
            "auto chose whitened, since posterior %s; scores are not probabilities", fault);
    return run_method(run, "whitened", outcome);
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

static grn_status choose(const grn_run *run, grn_outcome *outcome, bool *has_probabilities)
{
    grn_context *ctx = run->pool->ctx;
    survey data;
    GRN_TRY(survey_data(run->pool, run->data, &data));
    const bool has_prior = run->data->prior, can_whiten = data.samples <= WHITENED_SAMPLES;
    if (data.cells && can_whiten)
        return choose_whitened(run, MOSTLY_ZERO, outcome);

    verdict given;
    grn_ranker *pipeline;
    GRN_TRY(start_pipeline(run->pool, &data, &pipeline));
    grn_fixed first = {.ranker = pipeline->parts[0].ranker, .next = run->fixed};
    GRN_TRY(grn_evaluate(run, first.ranker, &first.outcome));
    GRN_TRY(judge(run, &data, first.outcome.network, &given));
    if (given.hidden && can_whiten)
        return choose_whitened(run, given.fault, outcome);
    if (!given.fault) {
        grn_log(ctx, GRN_LOG_NOTE,
                "auto chose posterior, which expects %.1f regulators for each target; scores are "
                "probabilities",
                grn_mean_degree(first.outcome.network));
        *outcome = first.outcome;
        *has_probabilities = true;
        return GRN_OK;
    }

    const char *names;
    grn_run rest = *run;
    if (!has_prior) /* otherwise it runs again, on activities */
        rest.fixed = &first;
    GRN_TRY(add_consensus(pipeline, &data, has_prior, &names));
    grn_log(ctx, GRN_LOG_NOTE,
            "auto chose the rank product of %s%s, since posterior %s; scores are not "
            "probabilities",
            names, has_prior ? ", with regulator activities" : "", given.fault);
    return grn_evaluate(&rest, pipeline, outcome);
}

static grn_status run_auto(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    bool has_probabilities = false;
    GRN_TRY(choose(run, outcome, &has_probabilities));
    return grn_option_int(options, MODEL) ? fit_model(run, has_probabilities, outcome) : GRN_OK;
}

static grn_status plan_auto(const grn_run *run, const grn_options *options, grn_footprint *need)
{
    survey data;
    grn_sizes size;
    GRN_TRY(grn_plan_rows(run, options, &size, need));
    GRN_TRY(survey_data(run->pool, run->data, &data));
    const char *names;
    grn_ranker *pipeline, *whitened, *lasso;
    grn_footprint most = {0}, other = {0};
    GRN_TRY(start_pipeline(run->pool, &data, &pipeline));
    if (!data.knocked_out) {
        GRN_TRY(add_consensus(pipeline, &data, run->data->prior, &names));
        GRN_TRY(new_ranker(run->pool, "whitened", &whitened));
        if (data.samples <= WHITENED_SAMPLES)
            GRN_TRY(grn_plan(run, whitened, &other));
    }
    if (!data.cells || data.samples > WHITENED_SAMPLES)
        GRN_TRY(grn_plan(run, pipeline, &most));
    /* posterior's network may be held beside a second one, or while whitened runs. */
    const double held = data.knocked_out || data.cells ? 0 : need->result + 8 * grn_run_pairs(run);
    most.shared = fmax(most.shared + (run->data->prior ? held : 0), other.shared + held);
    most.worker = fmax(most.worker, other.worker);
    most.result = need->result + 8 * grn_run_pairs(run);
    if (grn_option_int(options, MODEL)) {
        GRN_TRY(new_ranker(run->pool, "inferelator", &lasso));
        GRN_TRY(grn_plan(run, lasso, &other));
        grn_footprint_then(&most, other);
    }
    *need = most;
    need->shared -= most.result;
    return GRN_OK;
}

const grn_method grn_method_auto = {
    .name = "auto",
    .summary = "posterior, whitened or a consensus, by what the data show.",
    .options = OPTIONS,
    .uses_prior = true,
    .plan = plan_auto,
    .run = run_auto,
};
