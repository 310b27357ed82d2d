/* Networks made from one other: cut at a threshold, made symmetric, or narrowed to some genes. */
#include <math.h>

#include "combine/combiner.h"
#include "core/text.h"
#include "exec/executor.h"

/* The pairs of `from` among these genes, with 0 for those that do not score above `threshold`. */
static grn_status copy_pairs(grn_pool *pool, const grn_network *from, const grn_names *regulators,
                             const grn_names *targets, double threshold, grn_network **copy)
{
    int64_t *old_regulators, *old_targets;
    grn_network *to;
    GRN_TRY(grn_network_expand(pool, &from));
    GRN_TRY(grn_network_new(pool, regulators, targets, &to));
    GRN_TRY(grn_names_locate(pool, regulators, from->regulators, &old_regulators));
    GRN_TRY(grn_names_locate(pool, targets, from->targets, &old_targets));
    const int64_t columns = grn_network_column_count(from);
    for (int64_t c = 0; c < columns; c++) {
        double *unused;
        GRN_TRY(grn_network_add_column(to, from->column_names->items[c], &unused));
    }
    to->edges_only = from->edges_only;
    for (int64_t t = 0, cell = 0; t < targets->count; t++) {
        GRN_TRY(grn_poll(pool->ctx));
        for (int64_t r = 0; r < regulators->count; r++, cell++) {
            const int64_t old = old_targets[t] * from->regulators->count + old_regulators[r];
            if (from->scores[old] <= threshold)
                continue;
            to->scores[cell] = from->scores[old];
            to->signs[cell] = from->signs[old];
            for (int64_t c = 0; c < columns; c++)
                to->columns[c][cell] = from->columns[c][old];
        }
    }
    *copy = grn_retain(to);
    return GRN_OK;
}

grn_status grn_network_threshold(const grn_network *network, double threshold, grn_network **cut)
{
    GRN_REQUIRE(network, threshold >= 0 && cut);
    GRN_SCRATCH(pool, network->object.pool.ctx);
    return copy_pairs(&pool, network, network->regulators, network->targets, threshold, cut);
}

static grn_status common_names(grn_pool *pool, const grn_names *own, const grn_names *listed,
                               grn_names **common)
{
    GRN_TRY(grn_names_new(pool, common));
    for (int64_t i = 0; i < own->count; i++)
        if (grn_names_find(listed, own->items[i]) >= 0)
            GRN_TRY(grn_names_append(*common, own->items[i]));
    return GRN_OK;
}

grn_status grn_network_keep_genes(const grn_network *network, const char *const *names,
                                  int64_t count, grn_network **smaller)
{
    GRN_REQUIRE(network, names && count > 0 && smaller);
    GRN_SCRATCH(pool, network->object.pool.ctx);
    grn_names *listed, *regulators, *targets;
    GRN_TRY(grn_names_from(&pool, names, count, NULL, &listed));
    GRN_TRY(common_names(&pool, network->regulators, listed, &regulators));
    GRN_TRY(common_names(&pool, network->targets, listed, &targets));
    grn_examples missing = {0};
    for (int64_t i = 0; i < count; i++)
        if (grn_names_find(regulators, names[i]) < 0 && grn_names_find(targets, names[i]) < 0)
            grn_examples_add(&missing, names[i]);
    if (missing.count == count)
        return GRN_FAIL(pool.ctx, GRN_ERROR_DATA,
                        "none of the %lld genes (%s) is in the network; check that both use the "
                        "same kind of name",
                        (long long)count, missing.text);
    if (missing.count)
        grn_log(pool.ctx, GRN_LOG_WARNING, "genes: %lld of %lld matched; not in the network: %s",
                (long long)(count - missing.count), (long long)count, missing.text);
    return copy_pairs(&pool, network, regulators, targets, -1, smaller);
}

static grn_status reverse(grn_pool *pool, const grn_network *network, grn_network **reversed)
{
    GRN_TRY(grn_network_new(pool, network->targets, network->regulators, reversed));
    (*reversed)->edges_only = network->edges_only;
    GRN_TRY(grn_network_copy_scores(network, (*reversed)->scores));
    return grn_network_copy_signs(network, (*reversed)->signs);
}

grn_status grn_network_symmetrise(const grn_network *network, const char *rule,
                                  grn_network **symmetric)
{
    GRN_REQUIRE(network, rule && symmetric);
    GRN_SCRATCH(pool, network->object.pool.ctx);
    if (!grn_text_is(rule, "max|min|mean"))
        return GRN_FAIL(pool.ctx, GRN_ERROR_OPTION,
                        "a network is made symmetric by max, min or mean, not '%s'", rule);
    grn_combiner *combiner;
    grn_network *reversed, *made;
    GRN_TRY(grn_combiner_new(pool.ctx, rule, &combiner));
    GRN_TRY(grn_pool_defer(&pool, grn_release, combiner));
    GRN_TRY(reverse(&pool, network, &reversed));
    GRN_TRY(grn_combine(&pool, combiner, (const grn_network *[]){network, reversed}, 2,
                        (grn_retention){0}, false, &made));
    made->edges_only = network->edges_only;
    *symmetric = grn_retain(made);
    return GRN_OK;
}
