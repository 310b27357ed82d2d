/* The pipelines of Greenfield et al. 2010, composed as a user would compose them. */
#include "rankers/ranker.h"

typedef struct {
    const char *name, *value;
} setting;

/* In order: each pipeline is the one before it and a few more settings. */
static const setting SETTINGS[] = {
    {"mcz", "mcz"},
    {"mcz.required", "false"},
    {"tlclr", "tlclr"},
    {"filter", "mask"},
    {"filter.inputs", "tlclr,mcz"},
    {"inferelator", "inferelator"},
    {"inferelator.inputs", "filter"},
    {"dynamics", "rank-replace"},
    {"dynamics.inputs", "filter,inferelator"},

    {"mcz.required", "true"},
    {"final", "rank-replace"},
    {"final.inputs", "mcz,dynamics"},

    {"resamples", "200"},
};

/* Applies the settings up to the one called `last`. */
static grn_status compose_through(grn_ranker *ranker, const char *last)
{
    for (const setting *next = SETTINGS;; next++) {
        GRN_TRY(grn_ranker_set_text(ranker, next->name, next->value));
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
