/* ARACNE (Margolin et al. 2006). */
#include "methods/association/information.h"
#include "methods/association/pruning.h"

enum {
    EPS = GRN_INFORMATION_OPTION_COUNT
};
static const grn_option_spec OPTIONS[] = {
    GRN_INFORMATION_OPTIONS,
    [EPS] = {"eps", GRN_OPTION_REAL, "0", "0 to 100",
             "a triangle's weakest edge goes only if the next exceeds it by more than this"},
    {0},
};

typedef struct {
    grn_context *ctx;
    grn_associations information;
    grn_sink *sink;
    bool has_signs;
} collector;

static grn_status put_link(void *user, grn_link link)
{
    const collector *to = user;
    const grn_associations *information = &to->information;
    const int64_t ends[2] = {link.regulator, link.column};
    const void *value;
    float buffer;
    GRN_TRY(grn_spool_read(to->ctx, information->values,
                           (ends[1] * information->stride + ends[0]) * (int64_t)sizeof buffer,
                           sizeof buffer, &buffer, &value));
    for (int from = 0; from < 2; from++)
        if (ends[from] < information->regulators.count &&
            information->column_targets[ends[!from]] >= 0)
            grn_sink_put(to->sink, information->regulators.places[ends[from]],
                         information->column_targets[ends[!from]], (double)*(const float *)value,
                         (int8_t)to->has_signs, NULL);
    return GRN_OK;
}

static grn_status run_aracne(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    collector to = {.ctx = run->pool->ctx, .has_signs = grn_information_has_signs(options)};
    GRN_TRY(grn_run_information(run, options, GRN_WITH_TARGETS_AND_REGULATORS, &to.information));
    GRN_TRY(grn_run_sink(run, NULL, &to.sink));
    GRN_TRY(
        grn_prune(to.ctx, &to.information, (float)grn_option_real(options, EPS), put_link, &to));
    return grn_sink_finish(run->pool, to.sink, &outcome->network);
}

static grn_status plan_aracne(const grn_run *run, const grn_options *options, grn_footprint *need)
{
    return grn_plan_information(run, options, GRN_WITH_TARGETS_AND_REGULATORS, need);
}

const grn_method grn_method_aracne = {
    .name = "aracne",
    .summary = "Mutual information, without the weakest edge of each triangle.",
    .options = OPTIONS,
    .plan = plan_aracne,
    .run = run_aracne,
};
