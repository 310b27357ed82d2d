/* Median-corrected z-scores (Greenfield et al. 2010). */
#include <math.h>

#include "core/text.h"
#include "exec/executor.h"
#include "methods/method.h"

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
        found->lacking = "single-gene knock-outs, and the data have none; name them in the "
                         "knockout column of a sample sheet, or use auto";
    else if (found->missing.count == data->regulators.count)
        found->lacking = "knock-outs of regulators, and none of the knocked-out genes is one";
    else if (pool_size < GRN_MIN_POOL)
        found->lacking = "at least 3 samples that are wild types or single knock-outs";
    if (found->lacking && grn_option_int(options, REQUIRED))
        return GRN_FAIL(run->pool->ctx, GRN_ERROR_DATA, "mcz needs %s", found->lacking);
    return GRN_OK;
}

static grn_status plan_mcz(const grn_run *run, const grn_options *options, grn_footprint *need)
{
    survey found;
    GRN_TRY(survey_knockouts(run, options, &found));
    need->shared += 8 * (double)run->data->genes->count * (double)(found.genes + 5);
    return GRN_OK;
}

/* A profile runs along the targets and a network along the regulators, so a cache line of targets
 * goes together. A target that falls without its regulator is activated by it. */
static void score_line(const grn_dataset *data, const grn_knockouts *knockouts, const bool *varies,
                       int64_t r, int64_t first, grn_network *network)
{
    const int64_t gene = data->regulators.genes[r],
                  end = GRN_MIN(first + LINE, data->targets.count), width = network->width;
    const int64_t *targets = data->targets.genes;
    const double without = knockouts->profiles[gene] ? 0 : (double)NAN;
    const bool scored = knockouts->profiles[gene] && varies[gene];
    double *scores = network->scores + r;
    int8_t *restrict signs = network->signs + r;
    for (int64_t t = first; t < end; t++) {
        const double z = targets[t] == gene ? 0
                         : scored           ? grn_knockouts_z(knockouts, gene, targets[t])
                                            : without;
        scores[t * width] = fabs(z);
        signs[t * width] = grn_sign_of(-z);
    }
}

static grn_status run_mcz(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    const grn_dataset *data = run->data;
    const grn_gene_subset *regulators = &data->regulators;
    grn_knockouts knockouts;
    grn_network *network;
    bool *varies;
    survey found;
    GRN_TRY(survey_knockouts(run, options, &found));
    GRN_TRY(grn_run_network(run, &network));
    outcome->network = network;
    if (found.lacking) {
        grn_network_fill(network, (double)NAN);
        if (found.genes > 0)
            grn_log(run->pool->ctx, GRN_LOG_WARNING, "the knock-outs are not used: mcz needs %s",
                    found.lacking);
        return GRN_OK;
    }
    GRN_TRY(grn_knockouts_measure(run->pool, data, &knockouts));
    GRN_TRY(grn_dataset_varying(run->pool, data, &varies));
    for (int64_t first = 0; first < data->targets.count; first += LINE) {
        GRN_TRY(grn_poll(run->pool->ctx));
        for (int64_t r = 0; r < regulators->count; r++)
            score_line(data, &knockouts, varies, r, first, network);
    }
    if (found.missing.count)
        grn_log(
            run->pool->ctx, GRN_LOG_WARNING,
            "mcz leaves %lld of %lld regulators not scored, as they have no single knock-out: %s",
            (long long)found.missing.count, (long long)regulators->count, found.missing.text);
    return GRN_OK;
}

const grn_method grn_method_mcz = {
    .name = "mcz",
    .summary = "Median-corrected z-scores of each gene in each single knock-out.",
    .options = OPTIONS,
    .ignores_resampling = true,
    .plan = plan_mcz,
    .run = run_mcz,
};
