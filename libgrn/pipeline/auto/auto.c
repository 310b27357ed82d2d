/* Chooses by what the data show, once, on all the samples and with every gene as a target.
 * Knock-outs call for posterior, and single cells for factor. Otherwise posterior runs as a
 * probe, and is the answer if its sparse, directed model is seen to fit. If not, whitened ranks
 * better where there are latent confounders, and a consensus elsewhere. */
#include <math.h>

#include "data/views.h"
#include "pipeline/auto/constants.h"
#include "pipeline/auto/evidence.h"
#include "pipeline/resolve.h"
#include "stats/measurement.h"
#include "stats/profiles.h"

enum {
    MODEL
};
static const grn_option_spec OPTIONS[] = {
    [MODEL] = {"model", GRN_OPTION_FLAG, "false", NULL,
               "also fit a model; grn predict and --save-model set this"},
    {0},
};

typedef enum {
    USE_POSTERIOR,
    USE_CONSENSUS,
    USE_WHITENED,
    USE_FACTOR
} answer;

typedef struct {
    grn_measurement measurement;
    const grn_dataset *data; /* as measured, with every gene as a target; for factor, as given */
    double samples, regulators, genes;
    bool knocked_out; /* enough of the regulators to leave no doubt */
    bool cells;       /* with no prior or knock-outs to make up for their noise */
    bool moving;      /* whether any sample is perturbed, or in a series */

    answer chosen;
    const char *fault; /* of posterior, unless that is chosen */
    grn_step *probe;   /* posterior on all the data, or NULL */
} decision;

/* Of the old targets and the new, one includes the other. */
static grn_status with_targets(grn_pool *pool, const grn_dataset *view,
                               const grn_gene_subset *targets, const grn_dataset **changed)
{
    grn_dataset *copy;
    *changed = view;
    if (view->targets.count == targets->count)
        return GRN_OK;
    GRN_NEW(pool, copy, 1);
    *copy = *view;
    copy->targets = *targets;
    *changed = copy;
    return GRN_OK;
}

/* Whoever has prepared the data has decided what they are. */
static bool may_normalise(const grn_dataset *data)
{
    return !grn_facts_find(&data->facts, "preparations");
}

static grn_status as_measured(grn_graph *graph, const grn_measurement *measurement,
                              const grn_dataset **view)
{
    GRN_TRY(grn_measured_dataset(graph->pool, measurement, view));
    graph->bytes += measurement->sizes ? grn_dataset_bytes(*view) : 0;
    return GRN_OK;
}

static grn_status survey(grn_graph *graph, const grn_dataset *given, decision *found)
{
    grn_pool *pool = graph->pool;
    grn_measurement measurement;
    bool *knocked;
    GRN_TRY(grn_measure(pool, given, may_normalise(given), &measurement));
    const grn_dataset *data = measurement.data;
    GRN_NEW(pool, knocked, data->genes->count);
    *found = (decision){.measurement = measurement,
                        .data = given,
                        .samples = (double)data->samples->count,
                        .regulators = (double)data->regulators.count,
                        .genes = (double)data->genes->count};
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
    const grn_dataset unadjusted = grn_dataset_unadjusted(data);
    found->cells = measurement.cells && !found->knocked_out && !data->prior &&
                   (!found->moving || grn_dataset_density(&unadjusted, &data->all) < CELLS_DENSITY);
    if (found->cells)
        return GRN_OK;
    GRN_TRY(as_measured(graph, &measurement, &data));
    return with_targets(pool, data, &data->all, &found->data);
}

/* It lasts as long as the graph. */
static grn_status new_ranker(const grn_resolver *resolver, const char *method, grn_ranker **ranker)
{
    grn_pool *pool = resolver->graph->pool;
    GRN_TRY(grn_ranker_new(pool->ctx, method, ranker));
    return grn_pool_defer(pool, grn_release, *ranker);
}

static grn_status new_posterior(const grn_resolver *resolver, const decision *made,
                                grn_ranker **ranker)
{
    GRN_TRY(new_ranker(resolver, "posterior", ranker));
    if (made->genes * (made->samples + SAMPLER_SAMPLES) > SMALL_JOB)
        return GRN_OK;
    GRN_TRY(grn_ranker_set_int(*ranker, "sweeps",
                               made->regulators > FEW_REGULATORS ? LONG_SWEEPS : SHORT_SWEEPS));
    return grn_ranker_set_int(*ranker, "candidates", SMALL_JOB_CANDIDATES);
}

static bool can_whiten(const decision *made)
{
    return made->samples <= WHITENED_SAMPLES && !made->data->prior;
}

static grn_status judge(grn_context *ctx, const grn_network *correlations, decision *made)
{
    const grn_network *found = made->probe->probed.network;
    grn_evidence evidence;
    bool confounded = false;
    GRN_TRY(grn_weigh_evidence(ctx, made->data, found, correlations, &evidence));
    if (correlations && (!made->moving || evidence.excess_correlation > EXCESS_IN_MOTION))
        GRN_TRY(grn_has_confounders(ctx, made->data, found, &confounded));
    if (confounded)
        made->fault = "leaves the genes moving together";
    else if (made->moving || made->data->prior)
        made->fault = evidence.mean_degree > (made->moving ? CROWDED_IN_MOTION : CROWDED_AT_REST)
                          ? "needs too many regulators for each target"
                          : NULL;
    else if (!evidence.is_supported)
        made->fault = "finds edges that the correlations do not bear out";
    else if (!evidence.has_hubs)
        made->fault = "finds no hubs to give its edges a direction";
    made->chosen = !made->fault                     ? USE_POSTERIOR
                   : confounded && can_whiten(made) ? USE_WHITENED
                                                    : USE_CONSENSUS;
    return GRN_OK;
}

static grn_status probe(grn_resolver *resolver, decision *made)
{
    grn_ranker *posterior, *correlation;
    grn_step *correlations = NULL;
    GRN_TRY(new_posterior(resolver, made, &posterior));
    GRN_TRY(grn_resolver_probe(resolver, posterior, made->data, &made->probe));
    if (!made->data->prior) {
        GRN_TRY(new_ranker(resolver, "correlation", &correlation));
        GRN_TRY(grn_resolver_probe(resolver, correlation, made->data, &correlations));
    }
    if (!resolver->graph->conditions.planning)
        return judge(resolver->graph->pool->ctx, correlations ? correlations->probed.network : NULL,
                     made);
    const answer last = can_whiten(made) ? USE_WHITENED : USE_CONSENSUS;
    resolver->alternatives = GRN_MAX(resolver->alternatives, (int)last + 1);
    made->chosen = (answer)GRN_MIN(resolver->assumption, (int)last);
    return GRN_OK;
}

static double forest_work(const decision *made)
{
    return made->genes * made->samples * sqrt(made->regulators);
}

static void weigh_members(const decision *made, int *weights)
{
    const bool has_prior = made->data->prior,
               splines = made->regulators * made->samples <= SPLINE_VALUES,
               forest = splines && forest_work(made) <= FOREST_WORK;
    /* At rest, posterior adds only its faults. */
    GRN_COPY(weights,
             has_prior || !forest ? EQUAL_WEIGHTS
             : made->moving       ? WEIGHTS_IN_MOTION
                                  : WEIGHTS_AT_REST,
             MEMBER_COUNT);
    weights[RANK_CLR] *= !(has_prior && splines);
    weights[SPLINE_CLR] *= splines;
    weights[FOREST] *= forest;
}

static void explain(grn_context *ctx, const decision *made)
{
    const bool has_prior = made->data->prior;
    int weights[MEMBER_COUNT];
    weigh_members(made, weights);
    if (made->chosen == USE_FACTOR)
        grn_log(ctx, GRN_LOG_NOTE,
                "auto chose factor, since the samples look like single cells; scores are not "
                "probabilities");
    else if (made->chosen == USE_POSTERIOR)
        grn_log(ctx, GRN_LOG_NOTE, "auto chose posterior, since %s; scores are probabilities",
                made->knocked_out ? "enough of the regulators are knocked out" : "its model fits");
    else if (made->chosen == USE_WHITENED)
        grn_log(ctx, GRN_LOG_NOTE,
                "auto chose whitened, since posterior %s; scores are not probabilities",
                made->fault);
    else
        grn_log(ctx, GRN_LOG_NOTE,
                "auto chose the rank product of %s%s%s%s, since posterior %s; scores are not "
                "probabilities",
                !weights[POSTERIOR] ? ""
                : weights[FOREST]   ? "posterior, "
                                    : "posterior and ",
                weights[RANK_CLR] ? "clr" : "tlclr", weights[FOREST] ? " and forest" : "",
                has_prior ? ", with regulator activities" : "", made->fault);
}

static grn_status decide(grn_resolver *resolver, const grn_ranker *ranker, const decision **decided)
{
    for (const grn_choice *earlier = resolver->choices; earlier; earlier = earlier->next) {
        if (earlier->ranker == ranker) {
            *decided = earlier->details;
            return GRN_OK;
        }
    }
    grn_pool *pool = resolver->graph->pool;
    grn_choice *choice;
    decision *made;
    GRN_NEW(pool, choice, 1);
    GRN_NEW(pool, made, 1);
    *choice = (grn_choice){ranker, made, resolver->choices};
    resolver->choices = choice;
    *decided = made;
    GRN_TRY(survey(resolver->graph, resolver->data, made));
    if (made->cells)
        made->chosen = USE_FACTOR;
    /* Release 1.0 chose again for each resample, looked only at the targets, took the values as
     * given, and had no factor. It also took any data that were mostly 0 for cells. */
    if (ranker->method->revision || resolver->within || made->cells || made->measurement.sizes ||
        made->measurement.failed.count ||
        grn_dataset_density(resolver->data, &resolver->data->all) < CELLS_DENSITY ||
        (made->data != resolver->data && made->chosen != USE_WHITENED))
        resolver->changed = ranker->method->name;
    if (!made->cells && !made->knocked_out)
        GRN_TRY(probe(resolver, made));
    if (resolver->graph->conditions.planning)
        return GRN_OK;
    if (made->chosen != USE_FACTOR || resolver->within) /* else factor says it */
        grn_log_measurement(&made->measurement);
    explain(pool->ctx, made);
    return GRN_OK;
}

static grn_status add_ranker(grn_resolver *resolver, const grn_ranker *ranker, grn_step *source,
                             grn_step **step)
{
    grn_resolved resolved;
    GRN_TRY(grn_resolve_ranker(resolver, ranker, ranker->method->name, source, &resolved));
    *step = resolved.network;
    return GRN_OK;
}

static grn_status new_member(const grn_resolver *resolver, const decision *made, member which,
                             grn_ranker **ranker)
{
    switch (which) {
    case POSTERIOR:
        return new_posterior(resolver, made, ranker);
    case FOREST:
        GRN_TRY(new_ranker(resolver, "forest", ranker));
        return grn_ranker_set_int(
            *ranker, "trees",
            forest_work(made) <= SMALL_JOB && made->regulators > FEW_REGULATORS ? MANY_TREES
                                                                                : FEW_TREES);
    case SPLINE_CLR:
        if (made->data->prior) /* it takes activities, and clr does not */
            return new_ranker(resolver, "tlclr", ranker);
        GRN_TRY(new_ranker(resolver, "clr", ranker));
        return grn_ranker_set_text(*ranker, "estimator", "bspline");
    default:
        return new_ranker(resolver, "clr", ranker);
    }
}

static grn_status add_member(grn_resolver *resolver, const decision *made, member which,
                             bool on_activities, grn_step **step)
{
    if (which == POSTERIOR && made->probe && !on_activities && !resolver->within &&
        !resolver->group) {
        *step = made->probe;
        return GRN_OK;
    }
    grn_ranker *ranker;
    GRN_TRY(new_member(resolver, made, which, &ranker));
    if (on_activities && grn_options_find(ranker->options, "activity"))
        GRN_TRY(grn_ranker_set_text(ranker, "activity", "true"));
    return add_ranker(resolver, ranker, NULL, step);
}

static grn_status add_consensus(grn_resolver *resolver, const decision *made, grn_step **consensus)
{
    grn_pool *pool = resolver->graph->pool;
    grn_step *inputs[MEMBER_COUNT];
    grn_combiner *product;
    int weights[MEMBER_COUNT];
    int64_t count = 0;
    char listed[MEMBER_COUNT * sizeof ",-2147483648"] = "";
    weigh_members(made, weights);
    for (member which = 0; which < MEMBER_COUNT; which++) {
        const size_t used = strlen(listed);
        if (!weights[which])
            continue;
        grn_format(pool->ctx, listed + used, sizeof listed - used, "%s%d", count ? "," : "",
                   weights[which]);
        GRN_TRY(add_member(resolver, made, which, made->data->prior, &inputs[count++]));
    }
    GRN_TRY(grn_combiner_new(pool->ctx, "rank-product", &product));
    GRN_TRY(grn_pool_defer(pool, grn_release, product));
    GRN_TRY(grn_options_set_text(product->options, "weights", listed));
    return grn_resolver_add(resolver,
                            (grn_step){.kind = GRN_STEP_COMBINER,
                                       .name = "consensus",
                                       .combiner = product,
                                       .options = product->options,
                                       .inputs = inputs,
                                       .input_count = count},
                            consensus);
}

static grn_status add_factor(grn_resolver *resolver, grn_step **network)
{
    grn_ranker *factor;
    GRN_TRY(new_ranker(resolver, "factor", &factor));
    GRN_TRY(
        grn_ranker_set_text(factor, "normalise", may_normalise(resolver->view) ? "true" : "false"));
    return add_ranker(resolver, factor, NULL, network);
}

/* The resolver's view as measured, with every gene as a target. A group is measured by itself. */
static grn_status measure_view(const grn_resolver *resolver, const decision *made,
                               const grn_dataset **measured)
{
    grn_measurement own;
    *measured = made->data;
    if (resolver->view == resolver->data)
        return GRN_OK;
    GRN_TRY(
        grn_measure(resolver->graph->pool, resolver->view, may_normalise(resolver->view), &own));
    GRN_TRY(as_measured(resolver->graph, &own, measured));
    return with_targets(resolver->graph->pool, *measured, &(*measured)->all, measured);
}

/* In posterior and in a consensus, each target's scores depend on the other targets. So those run
 * for every gene, and the targets are taken from that. */
static grn_status add_network(grn_resolver *resolver, const decision *made, grn_step **network)
{
    const grn_dataset *view = resolver->view, *measured;
    if (made->chosen == USE_FACTOR)
        return add_factor(resolver, network);
    GRN_TRY(measure_view(resolver, made, &measured));
    resolver->view = measured;
    grn_step *whole;
    if (made->chosen == USE_WHITENED) {
        grn_ranker *whitened;
        GRN_TRY(with_targets(resolver->graph->pool, measured, &view->targets, &resolver->view));
        GRN_TRY(new_ranker(resolver, "whitened", &whitened));
        GRN_TRY(add_ranker(resolver, whitened, NULL, &whole));
    } else {
        GRN_TRY(made->chosen == USE_POSTERIOR ? add_member(resolver, made, POSTERIOR, false, &whole)
                                              : add_consensus(resolver, made, &whole));
    }
    const bool widened = resolver->view->targets.count > view->targets.count;
    resolver->view = view;
    *network = whole;
    return widened ? grn_resolver_add(resolver,
                                      (grn_step){.kind = GRN_STEP_SELECTION,
                                                 .name = "targets",
                                                 .inputs = &whole,
                                                 .input_count = 1},
                                      network)
                   : GRN_OK;
}

static grn_status add_model(grn_resolver *resolver, const decision *made, grn_resolved *resolved)
{
    grn_ranker *lasso;
    GRN_TRY(new_ranker(resolver, "inferelator", &lasso));
    lasso->part_count = 0; /* its source is the network */
    GRN_TRY(add_ranker(resolver, lasso, resolved->network, &resolved->model));
    if (made->chosen != USE_POSTERIOR || resolver->within)
        return GRN_OK;
    return grn_resolver_add(resolver,
                            (grn_step){.name = grn_method_effects.name,
                                       .method = &grn_method_effects,
                                       .inputs = &resolved->network,
                                       .input_count = 1,
                                       .model = resolved->model},
                            &resolved->model);
}

static grn_status resolve_auto(grn_resolver *resolver, const grn_ranker *ranker,
                               grn_resolved *resolved)
{
    const decision *made;
    *resolved = (grn_resolved){0};
    GRN_TRY(decide(resolver, ranker, &made));
    GRN_TRY(add_network(resolver, made, &resolved->network));
    return grn_option_int(ranker->options, MODEL) ? add_model(resolver, made, resolved) : GRN_OK;
}

const grn_method grn_method_auto = {
    .name = "auto",
    .summary = "posterior, factor, whitened or a consensus, by what the data show.",
    .options = OPTIONS,
    .uses_prior = true,
    .resolve = resolve_auto,
};
