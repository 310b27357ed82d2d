/* Mutual information, by itself. */
#include <math.h>

#include "exec/executor.h"
#include "methods/association/information.h"

enum {
    SPEARMAN,
    PEARSON,
    BSPLINE,
    EMPIRICAL
};
enum {
    SPLINE_BINS = 10,
    SPLINE_ORDER = 3
};
static const grn_option_spec OPTIONS[] = {GRN_INFORMATION_OPTIONS, {0}};

bool grn_information_has_signs(const grn_options *options)
{
    return grn_option_int(options, GRN_INFORMATION_ESTIMATOR) <= PEARSON;
}

static grn_status choose_estimator(grn_context *ctx, const grn_options *options, int64_t samples,
                                   grn_estimator *estimator)
{
    const int64_t kind = grn_option_int(options, GRN_INFORMATION_ESTIMATOR),
                  bins = grn_option_int(options, GRN_INFORMATION_BINS);
    if (kind <= PEARSON) {
        *estimator = (grn_estimator){.measure = GRN_MEASURE_GAUSSIAN,
                                     .scaling.kind = kind == SPEARMAN ? GRN_SCALE_CENTRED_RANKS
                                                                      : GRN_SCALE_Z_SCORES};
        if (bins)
            return GRN_FAIL(ctx, GRN_ERROR_OPTION,
                            "the estimator %s has no bins; set estimator too",
                            grn_option_text(options, GRN_INFORMATION_ESTIMATOR));
    } else if (kind == BSPLINE) {
        *estimator = (grn_estimator){.measure = GRN_MEASURE_SPLINE,
                                     .scaling.bins = bins ? bins : SPLINE_BINS,
                                     .order = SPLINE_ORDER};
        if (bins && (bins < SPLINE_ORDER || bins > GRN_SPLINE_MAX_BINS))
            return GRN_FAIL(ctx, GRN_ERROR_OPTION, "bspline takes %d to %d bins", SPLINE_ORDER,
                            GRN_SPLINE_MAX_BINS);
    } else {
        *estimator = (grn_estimator){
            .measure = kind == EMPIRICAL ? GRN_MEASURE_COUNTS : GRN_MEASURE_CORRECTED_COUNTS,
            .scaling = {grn_option_int(options, GRN_INFORMATION_BINNING)
                            ? GRN_SCALE_EQUAL_WIDTH
                            : GRN_SCALE_EQUAL_FREQUENCY,
                        bins ? bins : GRN_MAX((int64_t)sqrt((double)samples), 2)}};
        if (bins == 1)
            return GRN_FAIL(ctx, GRN_ERROR_OPTION, "one bin holds no information; use 2 or more");
    }
    return GRN_OK;
}

grn_status grn_run_information(const grn_run *run, const grn_options *options,
                               grn_partners partners, grn_associations *information)
{
    grn_design design;
    grn_estimator estimator;
    GRN_TRY(grn_run_samples(run, options, run->pool, &design));
    GRN_TRY(choose_estimator(run->pool->ctx, options, design.count, &estimator));
    return grn_associate(run->pool, options->owner, &design, estimator, partners, information);
}

grn_status grn_plan_associations(const grn_run *run, const grn_options *options,
                                 grn_measure measure, grn_partners partners, grn_footprint *need)
{
    grn_sizes size;
    GRN_TRY(grn_plan_rows(run, options, &size, need));
    const double genes = partners == GRN_WITH_ALL_GENES
                             ? size.genes
                             : fmin(size.targets + size.regulators, size.genes);
    const double columns = genes + (size.dynamic ? size.targets : 0);
    const grn_association_bytes bytes =
        grn_bytes_of_associations(measure, size.regulators, columns, size.rows);
    /* The regulators' rows are gone before the network is made. */
    need->shared += bytes.values + fmax(bytes.regulators - need->result, 0);
    need->worker += bytes.worker;
    return GRN_OK;
}

grn_status grn_plan_information(const grn_run *run, const grn_options *options,
                                grn_partners partners, grn_footprint *need)
{
    grn_estimator estimator;
    GRN_TRY(choose_estimator(run->pool->ctx, options, run->data->samples->count, &estimator));
    return grn_plan_associations(run, options, estimator.measure, partners, need);
}

grn_status grn_network_of_associations(const grn_run *run, const grn_associations *associations,
                                       bool has_signs, grn_network **network)
{
    GRN_TRY(grn_run_network(run, network));
    const int64_t count = associations->regulators.count;
    for (int64_t t = 0; t < run->data->targets.count; t++) {
        GRN_TRY(grn_poll(run->pool->ctx));
        if (associations->target_columns[t] < 0)
            continue;
        const grn_network_row row = grn_network_open_row(*network, t);
        run->pool->ctx->settings.kernels->widen(
            associations->values + associations->target_columns[t] * associations->stride, count,
            row.scores, has_signs ? row.signs : NULL);
        grn_network_close_row(*network, t, associations->regulators.places, count);
    }
    return GRN_OK;
}

static grn_status run_mi(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    grn_associations information;
    GRN_TRY(grn_run_information(run, options, GRN_WITH_TARGETS, &information));
    return grn_network_of_associations(run, &information, grn_information_has_signs(options),
                                       &outcome->network);
}

static grn_status plan_mi(const grn_run *run, const grn_options *options, grn_footprint *need)
{
    return grn_plan_information(run, options, GRN_WITH_TARGETS, need);
}

const grn_method grn_method_mi = {
    .name = "mi",
    .summary = "Mutual information over all samples, in nats.",
    .options = OPTIONS,
    .streams = true,
    .plan = plan_mi,
    .run = run_mi,
};
