/* Median-corrected z-scores (Greenfield et al. 2010). */
#include <math.h>

#include "core/poll.h"
#include "core/text.h"
#include "methods/screen/total.h"
#include "stats/screen/report.h"

enum {
    REQUIRED
};
static const grn_option_spec OPTIONS[] = {
    [REQUIRED] = {"required", GRN_OPTION_FLAG, "true", NULL,
                  "fail if there are no knock-outs; if false, leave every pair unscored"},
    {0},
};

enum {
    LINE = 8
};

typedef struct {
    const char *lacking;  /* NULL if the knock-outs will do */
    int64_t genes;        /* that are knocked out alone */
    grn_examples missing; /* regulators that are not */
} survey;

static grn_status survey_knockouts(const grn_run *run, const grn_options *options, survey *found)
{
    const grn_dataset *data = run->data;
    bool *knocked;
    int64_t pool_size = 0;
    *found = (survey){0};
    GRN_NEW(run->pool, knocked, data->genes->count);
    for (int64_t s = 0; s < data->samples->count; s++) {
        const int64_t gene = grn_sample_knockout(&data->sample_info[s]);
        pool_size += gene >= 0 || data->sample_info[s].wildtype;
        if (gene >= 0 && !knocked[gene])
            found->genes += knocked[gene] = true;
    }
    for (int64_t r = 0; r < data->regulators.count; r++)
        if (!knocked[data->regulators.genes[r]])
            grn_examples_add(&found->missing, data->regulators.names->items[r]);
    if (found->genes == 0)
        found->lacking =
            "single-gene knock-outs or knock-downs, and the data have none; name them in the "
            "knockout column of a sample sheet, or use auto";
    else if (found->missing.count == data->regulators.count)
        found->lacking = "knock-outs of regulators, and none of the knocked-out genes is one";
    else if (pool_size < GRN_MIN_POOL)
        found->lacking = "at least 3 samples that are wild types or single knock-outs";
    if (found->lacking && grn_option_int(options, REQUIRED))
        return GRN_FAIL(run->pool->ctx, GRN_ERROR_DATA, "mcz needs %s", found->lacking);
    return GRN_OK;
}

/* Without single knock-outs, the z-scores are those of a screen's total effects. A pipeline that
 * can do without them goes on as published. */
static bool takes_other_perturbations(const grn_dataset *data, const grn_options *options)
{
    bool any = false;
    for (int64_t s = 0; s < data->samples->count; s++) {
        if (grn_sample_knockout(&data->sample_info[s]) >= 0)
            return false;
        any |= grn_is_screened(&data->sample_info[s]) && data->sample_info[s].perturbed_count == 1;
    }
    return any && grn_option_int(options, REQUIRED);
}

static grn_status run_on_screen(const grn_run *run, grn_outcome *outcome)
{
    GRN_SCRATCH(pool, run->pool->ctx);
    grn_measurement measurement;
    const grn_screen *screen;
    GRN_TRY(grn_measure_as_given(&pool, run->data, &measurement));
    grn_log_measurement(&measurement);
    GRN_TRY(grn_screen_new(&pool, &measurement, true, NULL, &screen));
    GRN_TRY(grn_report_screen(run->pool, screen, &outcome->screen));
    return grn_list_total_effects(run, screen, &outcome->network);
}

static grn_status plan_mcz(const grn_run *run, const grn_options *options, grn_footprint *need)
{
    if (takes_other_perturbations(run->data, options)) {
        grn_measurement measurement;
        grn_screen_design design;
        need->columns = GRN_TOTAL_COLUMNS;
        GRN_TRY(grn_measure_as_given(run->pool, run->data, &measurement));
        return grn_plan_screen(run, &measurement, true, &design, need);
    }
    survey found;
    GRN_TRY(survey_knockouts(run, options, &found));
    need->shared += 8 * (double)run->data->genes->count * (double)(found.genes + 5 + LINE);
    return GRN_OK;
}

/* A profile runs along the targets and a sink along the regulators, so a cache line of targets is
 * gathered at a time. A target that falls without its regulator is activated by it. */
static void score_line(const grn_dataset *data, const grn_knockouts *knockouts, const bool *varies,
                       int64_t r, int64_t first, double *effects)
{
    const int64_t gene = data->regulators.genes[r],
                  count = GRN_MIN(LINE, data->targets.count - first);
    const int64_t *targets = data->targets.genes + first;
    const double without = knockouts->profiles[gene] ? 0 : (double)NAN;
    const bool scored =
        knockouts->profiles[gene] && (varies[gene] || !grn_gene_is_measured(data, gene));
    for (int64_t i = 0; i < count; i++)
        effects[i * data->regulators.count + r] =
            targets[i] == gene ? 0
            : scored           ? -grn_knockouts_z(knockouts, gene, targets[i])
                               : without;
}

static grn_status score_targets(const grn_run *run, const grn_knockouts *knockouts, grn_sink *sink)
{
    const grn_dataset *data = run->data;
    const int64_t regulators = data->regulators.count;
    bool *varies;
    double *effects; /* [target of the line][regulator] */
    GRN_TRY(grn_dataset_varying(run->pool, data, &varies));
    GRN_NEW(run->pool, effects, LINE * regulators);
    for (int64_t t = 0; t < data->targets.count; t++) {
        GRN_TRY(grn_poll(run->pool->ctx));
        for (int64_t r = 0; t % LINE == 0 && r < regulators; r++)
            score_line(data, knockouts, varies, r, t, effects);
        GRN_TRY(grn_put_signed_row(sink, t, effects + t % LINE * regulators, NULL, regulators));
    }
    return GRN_OK;
}

static grn_status run_mcz(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    const grn_dataset *data = run->data;
    if (takes_other_perturbations(data, options))
        return run_on_screen(run, outcome);
    const grn_gene_subset *regulators = &data->regulators;
    grn_knockouts knockouts;
    grn_sink *sink;
    survey found;
    GRN_TRY(survey_knockouts(run, options, &found));
    GRN_TRY(found.lacking ? grn_knockouts_allocate(run->pool, data->genes->count, &knockouts)
                          : grn_knockouts_measure(run->pool, data, &knockouts));
    GRN_TRY(grn_run_sink(run, NULL, &sink));
    GRN_TRY(score_targets(run, &knockouts, sink));
    GRN_TRY(grn_sink_finish(run->pool, sink, &outcome->network));
    if (found.lacking && found.genes > 0)
        grn_log(run->pool->ctx, GRN_LOG_WARNING, "the knock-outs are not used: mcz needs %s",
                found.lacking);
    if (!found.lacking && found.missing.count)
        grn_log(
            run->pool->ctx, GRN_LOG_WARNING,
            "mcz leaves %lld of %lld regulators not scored, as they have no single knock-out: %s",
            (long long)found.missing.count, (long long)regulators->count, found.missing.text);
    return GRN_OK;
}

const grn_method grn_method_mcz = {
    .name = "mcz",
    .summary =
        "Median-corrected z-scores of each gene in each single knock-out, or else knock-down.",
    .options = OPTIONS,
    .ignores_resampling = true,
    .plan = plan_mcz,
    .run = run_mcz,
    .without_blas = true,
};
