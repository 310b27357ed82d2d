/* Giving a dataset its priors. */
#include "data/network.h"
#include "data/prior_matching.h"
#include "data/unmeasured.h"

static grn_status refuse(grn_context *ctx, const grn_network *prior, const grn_prior_match *match)
{
    char count[32] = "none";
    if (match->matched)
        grn_format(ctx, count, sizeof count, "only %lld", (long long)match->matched);
    return GRN_FAIL(
        ctx, GRN_ERROR_DATA,
        "%s%s%s of the prior's %lld edges lead%s from a regulator to a gene of the data; %s",
        prior->path ? prior->path : "", prior->path ? ": " : "", count, (long long)match->edges,
        match->matched > 1 ? "" : "s", match->objection);
}

grn_status grn_dataset_set_prior(grn_dataset *dataset, const grn_network *prior)
{
    GRN_REQUIRE(dataset, dataset->genes);
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    if (prior) {
        grn_prior_match match;
        GRN_TRY(grn_match_prior(&pool, dataset, prior, "prior", false, &match));
        if (match.matched == 0)
            return refuse(pool.ctx, prior, &match);
        GRN_TRY(grn_pool_hold(&dataset->object.pool, prior));
        if (match.matched < match.edges)
            grn_log(pool.ctx, GRN_LOG_WARNING,
                    "prior: %lld of %lld edges lead from a regulator to a gene of the data%s%s",
                    (long long)match.matched, (long long)match.edges, *match.objection ? "; " : "",
                    match.objection);
    }
    dataset->priors[0] = prior;
    dataset->prior_count = prior != NULL;
    grn_facts_remove(&dataset->facts, "priors");
    return GRN_OK;
}

static grn_status report(grn_dataset *data, const grn_network *prior, const grn_prior_match *match)
{
    grn_context *ctx = data->object.pool.ctx;
    const char *name = prior->path ? prior->path : "prior";
    const grn_examples added = grn_names_lacking(match->unmeasured, data->measured);
    const struct grn_fact *earlier = grn_facts_find(&data->facts, "priors");
    if (match->matched < match->edges)
        grn_log(ctx, GRN_LOG_NOTE,
                "%s: %lld of %lld edges lead from a regulator to a gene of the data", name,
                (long long)match->matched, (long long)match->edges);
    if (added.count)
        grn_log(ctx, GRN_LOG_NOTE,
                "%s: regulators that are not measured are known by their targets alone (%lld): %s",
                name, (long long)added.count, added.text);
    if (match->misnamed.count)
        grn_log(ctx, GRN_LOG_WARNING,
                "%s: regulators that the data seem to name otherwise are left out (%lld): %s", name,
                (long long)match->misnamed.count, match->misnamed.text);
    return grn_facts_set(&data->object.pool, &data->facts, "priors",
                         "%s%s%lld of %lld edges matched", earlier ? earlier->value : "",
                         earlier ? "; " : "", (long long)match->matched, (long long)match->edges);
}

static grn_status add_prior(grn_dataset *data, const grn_network *prior, bool adds_regulators)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    grn_prior_match match;
    if (data->prior_count == GRN_MOST_PRIORS)
        return GRN_FAIL(pool.ctx, GRN_ERROR_LIMIT,
                        "a dataset may have up to %d priors; combine some of them",
                        GRN_MOST_PRIORS);
    GRN_TRY(grn_match_prior(&pool, data, prior, "prior", adds_regulators, &match));
    if (*match.objection)
        return refuse(pool.ctx, prior, &match);
    GRN_TRY(grn_pool_hold(&data->object.pool, prior));
    GRN_TRY(grn_dataset_add_unmeasured(data, match.unmeasured));
    if (prior->path)
        GRN_TRY(grn_names_intern(data->sources, prior->path, NULL));
    GRN_TRY(report(data, prior, &match));
    data->priors[data->prior_count++] = prior;
    return GRN_OK;
}

grn_status grn_dataset_add_prior(grn_dataset *dataset, const grn_network *prior)
{
    GRN_REQUIRE(dataset, prior);
    return add_prior(dataset, prior, true);
}

grn_status grn_dataset_add_prior_among_genes(grn_dataset *dataset, const grn_network *prior)
{
    GRN_REQUIRE(dataset, prior);
    return add_prior(dataset, prior, false);
}
