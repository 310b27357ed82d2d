/* The pipelines of Greenfield et al. 2010, composed as a user would compose them. */
#include "pipeline/ranker.h"

typedef struct {
    grn_status (*set)(grn_ranker *ranker, const char *name, const char *value);
    const char *name, *value;
} setting;

/* In order: each pipeline is the one before it and a few more settings. */
static const setting SETTINGS[] = {
    {grn_ranker_set_part, "mcz", "mcz"},
    {grn_ranker_set_text, "mcz.required", "false"},
    {grn_ranker_set_part, "tlclr", "tlclr"},
    {grn_ranker_set_part, "filter", "mask"},
    {grn_ranker_set_text, "filter.inputs", "tlclr,mcz"},
    {grn_ranker_set_part, "inferelator", "inferelator"},
    {grn_ranker_set_text, "inferelator.inputs", "filter"},
    {grn_ranker_set_part, "dynamics", "rank-replace"},
    {grn_ranker_set_text, "dynamics.inputs", "filter,inferelator"},

    {grn_ranker_set_text, "mcz.required", "true"},
    {grn_ranker_set_part, "final", "rank-replace"},
    {grn_ranker_set_text, "final.inputs", "mcz,dynamics"},

    {grn_ranker_set_text, "resamples", "200"},
};

/* Applies the settings up to the one called `last`. */
static grn_status compose_through(grn_ranker *ranker, const char *last)
{
    for (const setting *next = SETTINGS;; next++) {
        GRN_TRY(next->set(ranker, next->name, next->value));
        if (strcmp(next->name, last) == 0)
            return GRN_OK;
    }
}

static grn_status compose_tlclr_inferelator(grn_ranker *ranker)
{
    return compose_through(ranker, "dynamics.inputs");
}

static grn_status compose_with_mcz(grn_ranker *ranker)
{
    return compose_through(ranker, "final.inputs");
}

static grn_status compose_resampled(grn_ranker *ranker)
{
    return compose_through(ranker, "resamples");
}

const grn_method grn_method_pipeline = {
    .name = "pipeline",
    .summary = "Your own sequence of rankers and combiners. It starts empty.",
};

const grn_method grn_method_tlclr_inferelator = {
    .name = "tlclr-inferelator",
    .summary = "tlclr, filtered by mcz if there are knock-outs, then combined with inferelator.",
    .compose = compose_tlclr_inferelator,
};

const grn_method grn_method_tlclr_inferelator_mcz = {
    .name = "tlclr-inferelator-mcz",
    .summary = "mcz combined with tlclr-inferelator.",
    .compose = compose_with_mcz,
};

const grn_method grn_method_resampling_mcz = {
    .name = "resampling-mcz",
    .summary = "The median of tlclr-inferelator-mcz over bootstrap samples.",
    .compose = compose_resampled,
};
