#include "regulons/contrast/across_units.h"

#include <math.h>

#include "core/poll.h"
#include "regulons/contrast/constants.h"
#include "regulons/contrast/linear_model.h"
#include "stats/moderation.h"

/* One feature in one comparison. */
typedef struct {
    double *values; /* by observation */
    bool complete, supported;
    double noise[GRN_SIDES]; /* the variance of one cell; 0 in bulk */
} feature;

static void gather(const grn_unit_summaries *test, const grn_comparison *comparison, int64_t index,
                   feature *into)
{
    const grn_study *study = comparison->study;
    double noise[GRN_SIDES] = {0}, freedom[GRN_SIDES] = {0}, support[GRN_SIDES] = {0};
    into->complete = true;
    for (int64_t i = 0; i < comparison->count; i++) {
        const grn_observation *own = &comparison->observations[i];
        const grn_summary summary =
            grn_observed_summary(study, own, test->summaries + index * study->count);
        into->values[i] = summary.estimate;
        if (isnan(summary.estimate)) {
            into->complete = false;
            continue;
        }
        noise[own->side] += (own->size - 1) * (double)summary.noise;
        freedom[own->side] += own->size - 1;
        support[own->side] += (double)summary.support;
    }
    into->supported = fmin(support[0], support[1]) >= test->least_support;
    for (int side = 0; side < GRN_SIDES; side++) {
        const int source = freedom[side] > 0 ? side : !side;
        into->noise[side] = study->cells ? noise[source] / fmax(freedom[source], 1) : 0;
    }
}

static double mean_noise(const feature *own)
{
    return (own->noise[0] + own->noise[1]) / 2;
}

/* The sums behind DerSimonian and Laird's estimate of the variance between units. */
typedef struct {
    double count, weight, weight_squares, mean, squares;
} scatter;

static void add_to_scatter(scatter *sums, double value, double weight)
{
    if (isnan(value))
        return;
    const double step = value - sums->mean;
    sums->count++;
    sums->weight += weight;
    sums->weight_squares += weight * weight;
    sums->mean += step * weight / sums->weight;
    sums->squares += weight * step * (value - sums->mean);
}

enum {
    DIFFERENCES = GRN_SIDES, /* between the two sides of a unit */
    SERIES
};

/* For cells, the variances are in units of the feature's noise. */
static void add_excess(const grn_comparison *comparison, const feature *own, double excess[SERIES],
                       double exposure[SERIES])
{
    const bool cells = comparison->study->cells;
    scatter sums[SERIES] = {0};
    for (int64_t i = 0; i < comparison->count; i++) {
        const grn_observation *next = &comparison->observations[i];
        add_to_scatter(&sums[next->side], own->values[i], cells ? next->size : 1);
        if (next->paired)
            add_to_scatter(&sums[DIFFERENCES], own->values[i] - own->values[i - 1],
                           cells ? 1 / (1 / next->size + 1 / next[-1].size) : 1);
    }
    for (int k = 0; k < SERIES; k++) {
        if (sums[k].count < 2)
            continue;
        excess[k] +=
            cells ? sums[k].squares / mean_noise(own) - (sums[k].count - 1) : sums[k].squares;
        exposure[k] += sums[k].weight - sums[k].weight_squares / sums[k].weight;
    }
}

static grn_components split_variances(const grn_comparison *comparison, double between[SERIES],
                                      const double exposure[SERIES])
{
    const bool cells = comparison->study->cells;
    const int smaller = comparison->units[1] < comparison->units[0];
    /* Few units often agree by chance, and must not gain degrees of freedom by it. */
    if (comparison->units[0] != comparison->units[1])
        between[smaller] = fmax(between[smaller], between[!smaller]);
    const double both = between[0] + between[1];
    if (both == 0)
        return (grn_components){.own = {!cells, !cells}, .sampling = cells};
    const double apart = exposure[DIFFERENCES] > 0 ? between[DIFFERENCES] : both;
    const double shared = fmin(fmax(1 - apart / both, 0), MOST_SHARED);
    grn_components parts = {.shared = shared * both / 2, .sampling = cells};
    for (int side = 0; side < GRN_SIDES; side++)
        parts.own[side] = (1 - shared) * fmax(between[side], (1 - MOST_SHARED) * both);
    return parts;
}

/* The features share one estimate, since a few units are too few to give each its own. */
static grn_status find_components(grn_context *ctx, const grn_unit_summaries *test,
                                  const grn_comparison *comparison, feature *room,
                                  grn_components *components)
{
    double between[SERIES] = {0}, exposure[SERIES] = {0};
    for (int64_t f = 0; f < test->features; f++) {
        GRN_TRY(grn_poll(ctx));
        gather(test, comparison, f, room);
        if (room->supported && (!comparison->study->cells || mean_noise(room) > 0))
            add_excess(comparison, room, between, exposure);
    }
    for (int k = 0; k < SERIES; k++)
        between[k] = exposure[k] > 0 ? fmax(between[k] / exposure[k], 0) : 0;
    *components = split_variances(comparison, between, exposure);
    return GRN_OK;
}

/* Batches that nobody asked for give way if they would leave no test. */
static grn_status plan_whole(grn_linear_model *model, grn_verdict *verdict)
{
    GRN_TRY(grn_linear_model_plan(model, NULL));
    *verdict = model->verdict;
    if (!model->comparison->study->batches ||
        (*verdict != GRN_CONFOUNDED && *verdict != GRN_NO_FREEDOM))
        return GRN_OK;
    *verdict = GRN_BATCHES_IGNORED;
    model->covariates = 0;
    return grn_linear_model_plan(model, NULL);
}

static void estimate(const grn_unit_summaries *test, const grn_linear_model *model,
                     const feature *own, grn_finding *finding, grn_variance *variance,
                     double *scale)
{
    const double effect = grn_linear_model_fit(model, own->values, &variance->value);
    variance->freedom = model->freedom;
    variance->predictor = model->sampling[0] * own->noise[0] + model->sampling[1] * own->noise[1];
    *scale = test->standardise ? sqrt(mean_noise(own)) : 1;
    /* Activities take the pooled spread, which ranks them as their groups' z-scores do. */
    const double spread =
        test->standardise ? variance->predictor
                          : model->sampling[1] * own->noise[0] + model->sampling[0] * own->noise[1];
    *finding = (grn_finding){.effect = effect / *scale,
                             .clarity = spread > 0 ? effect / sqrt(spread) : effect,
                             .units = {model->units[0], model->units[1]}};
}

grn_status grn_compare_units(grn_pool *pool, const void *job, const grn_comparison *comparison,
                             grn_finding *findings, grn_verdict *verdict)
{
    const grn_unit_summaries *test = job;
    grn_components components;
    grn_linear_model whole, partial;
    grn_variance *variances;
    double *scales;
    feature own = {0};
    GRN_NEW(pool, own.values, comparison->count);
    GRN_NEW(pool, variances, test->features);
    GRN_NEW(pool, scales, test->features);
    GRN_TRY(find_components(pool->ctx, test, comparison, &own, &components));
    GRN_TRY(grn_linear_model_init(pool, comparison, components, comparison->study->covariate_count,
                                  &whole));
    GRN_TRY(plan_whole(&whole, verdict));
    GRN_TRY(grn_linear_model_init(pool, comparison, components, whole.covariates, &partial));
    for (int64_t f = 0; f < test->features; f++) {
        GRN_TRY(grn_poll(pool->ctx));
        gather(test, comparison, f, &own);
        findings[f].effect = variances[f].value = (double)NAN;
        if (!own.supported)
            continue;
        if (!own.complete)
            GRN_TRY(grn_linear_model_plan(&partial, own.values));
        estimate(test, own.complete ? &whole : &partial, &own, &findings[f], &variances[f],
                 &scales[f]);
    }
    if (comparison->study->moderate)
        GRN_TRY(grn_moderate_variances(pool->ctx, variances, test->features));
    for (int64_t f = 0; f < test->features; f++) {
        /* Units cannot truly agree better than the sampling of their cells allows. */
        const double variance = fmax(variances[f].value, variances[f].predictor);
        const bool tested = !isnan(variances[f].value) && variance > 0;
        findings[f].error = tested ? sqrt(variance) / scales[f] : (double)NAN;
        findings[f].freedom = variances[f].freedom;
    }
    return GRN_OK;
}
