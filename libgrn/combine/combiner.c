#include "combine/combiner.h"

#include <math.h>

#include "core/text.h"
#include "data/edges.h"
#include "exec/executor.h"

static const grn_rule *const RULES[] = {
    &grn_rule_rank_replace, &grn_rule_mean_rank, &grn_rule_rank_product, &grn_rule_mean,
    &grn_rule_median,       &grn_rule_max,       &grn_rule_min,          &grn_rule_product,
    &grn_rule_vote,         &grn_rule_mask,
};

const char *grn_combiner_list(int64_t index)
{
    return grn_in_range(index, GRN_COUNT(RULES)) ? RULES[index]->name : NULL;
}

grn_status grn_combiner_new(grn_context *context, const char *rule, grn_combiner **combiner)
{
    GRN_REQUIRE_IN(context, rule && combiner);
    GRN_SCRATCH(pool, context);
    int64_t index;
    GRN_TRY(grn_registry_find(context, grn_combiner_list, "rule", rule, &index));
    grn_combiner *made;
    GRN_NEW_OBJECT(&pool, made);
    made->rule = RULES[index];
    GRN_TRY(grn_options_new(&made->object.pool, made->rule->name, made->rule->options, NULL,
                            &made->options));
    *combiner = grn_retain(made);
    return GRN_OK;
}

grn_status grn_combiner_copy(grn_pool *pool, const grn_combiner *original, grn_combiner **copy)
{
    GRN_NEW_OBJECT(pool, *copy);
    (*copy)->rule = original->rule;
    return grn_options_copy(&(*copy)->object.pool, original->options, &(*copy)->options);
}

void grn_combiner_free(grn_combiner *combiner)
{
    grn_release(combiner);
}

const char *grn_combiner_rule(const grn_combiner *combiner)
{
    return combiner ? combiner->rule->name : NULL;
}

const char *grn_combiner_summary(const grn_combiner *combiner)
{
    return combiner ? combiner->rule->summary : NULL;
}

grn_options *grn_combiner_options(grn_combiner *combiner)
{
    return combiner ? combiner->options : NULL;
}

grn_ranking grn_count_pairs(const grn_network *network)
{
    int64_t selves = 0, unscored = 0, count = 0;
    for (int64_t t = 0; t < network->targets->count; t++)
        selves += network->self[t] >= 0;
    for (int64_t cell = 0; cell < network->cells; cell++) {
        unscored += isnan(network->scores[cell]) != 0;
        count += network->scores[cell] > 0;
    }
    return (grn_ranking){.count = count,
                         .pairs = network->cells - selves,
                         .scored = network->cells - selves - unscored};
}

grn_status grn_ranking_of(grn_pool *pool, const grn_network *network, grn_ranking *ranking)
{
    *ranking = grn_count_pairs(network);
    GRN_NEW(pool, ranking->edges, ranking->count + 1);
    for (int64_t cell = 0, filled = 0; cell < network->cells; cell++) {
        GRN_TRY(grn_poll_at(pool->ctx, cell));
        ranking->edges[filled] = (grn_entry){network->scores[cell], cell};
        filled += network->scores[cell] > 0;
    }
    return grn_sort_descending(pool->ctx, ranking->edges, ranking->count);
}

/* Copies a network onto more genes. What an edge list leaves out scores 0, except that to a
 * pairwise rule a regulator with no edge at all was not scored, as when it had no knock-out. */
static grn_status widen(grn_pool *pool, const grn_network *narrow, const grn_network *shape,
                        bool pairwise, const grn_network **wide)
{
    grn_network *made;
    int64_t *regulators, *targets;
    GRN_TRY(grn_network_new(pool, shape->regulators, shape->targets, &made));
    GRN_TRY(grn_names_locate(pool, shape->regulators, narrow->regulators, &regulators));
    GRN_TRY(grn_names_locate(pool, shape->targets, narrow->targets, &targets));
    for (int64_t t = 0; t < shape->targets->count; t++) {
        for (int64_t r = 0; r < shape->regulators->count; r++) {
            const int64_t cell = targets[t] * narrow->regulators->count + regulators[r];
            if (regulators[r] >= 0 && targets[t] >= 0)
                grn_network_set(made, r, t, narrow->scores[cell], narrow->signs[cell]);
            else if (!narrow->edges_only || (pairwise && regulators[r] < 0))
                grn_network_set(made, r, t, (double)NAN, GRN_SIGN_UNKNOWN);
        }
    }
    *wide = made;
    return GRN_OK;
}

static bool same_names(const grn_names *a, const grn_names *b)
{
    bool same = a->count == b->count;
    for (int64_t i = 0; same && a != b && i < a->count; i++)
        same = strcmp(a->items[i], b->items[i]) == 0;
    return same;
}

static bool same_shape(const grn_network *a, const grn_network *b)
{
    return same_names(a->regulators, b->regulators) && same_names(a->targets, b->targets);
}

/* Makes `out` over the genes of all the inputs, and brings the inputs to its shape. */
static grn_status align(grn_pool *pool, grn_pool *scratch, bool pairwise,
                        const grn_network **inputs, int64_t count, grn_network **out)
{
    bool alike = true;
    for (int64_t i = 1; i < count; i++)
        alike = alike && same_shape(inputs[i], inputs[0]);
    if (alike)
        return grn_network_new(pool, inputs[0]->regulators, inputs[0]->targets, out);

    grn_names *regulators, *targets;
    GRN_TRY(grn_names_new(scratch, &regulators));
    GRN_TRY(grn_names_new(scratch, &targets));
    for (int64_t i = 0; i < count; i++) {
        GRN_TRY(grn_names_intern_all(regulators, inputs[i]->regulators));
        GRN_TRY(grn_names_intern_all(targets, inputs[i]->targets));
    }
    GRN_TRY(grn_check_budget(pool->ctx, "scores to combine", count,
                             grn_product(regulators->count, targets->count), sizeof(double) + 1));
    GRN_TRY(grn_network_new(pool, regulators, targets, out));
    for (int64_t i = 0; i < count; i++)
        if (!same_shape(inputs[i], *out))
            GRN_TRY(widen(scratch, inputs[i], *out, pairwise, &inputs[i]));
    return GRN_OK;
}

static void agree_on_signs(const grn_combination *combination)
{
    enum {
        SEEN_POSITIVE = 1,
        SEEN_NEGATIVE = 2
    };
    const int64_t cells = combination->out->cells;
    int8_t *restrict seen = combination->out->signs;
    for (int64_t i = 0; i < combination->count; i++) {
        const int8_t *signs = combination->inputs[i]->signs;
        for (int64_t cell = 0; cell < cells; cell++)
            seen[cell] = (int8_t)(seen[cell] | (signs[cell] > 0) * SEEN_POSITIVE |
                                  (signs[cell] < 0) * SEEN_NEGATIVE);
    }
    const double *scores = combination->out->scores;
    for (int64_t cell = 0; cell < cells; cell++)
        seen[cell] = (int8_t)((seen[cell] == SEEN_POSITIVE) - (seen[cell] == SEEN_NEGATIVE));
    for (int64_t cell = 0; cell < cells; cell++)
        seen[cell] = (int8_t)(seen[cell] * (scores[cell] > 0));
}

static grn_status check_finite(grn_context *ctx, const grn_combiner *combiner, grn_network *out)
{
    for (int64_t t = 0; t < out->targets->count; t++)
        if (out->self[t] >= 0)
            out->scores[t * out->regulators->count + out->self[t]] = 0;
    double largest = 0;
#pragma omp simd reduction(max : largest)
    for (int64_t cell = 0; cell < out->cells; cell++)
        largest = out->scores[cell] > largest ? out->scores[cell] : largest;
    if (isinf(largest))
        return GRN_FAIL(ctx, GRN_ERROR_DATA,
                        "the scores are too large for the rule %s; rescale them, or use mean-rank",
                        combiner->rule->name);
    return GRN_OK;
}

grn_status grn_combiner_check(grn_context *ctx, const grn_combiner *combiner, int64_t count)
{
    if (combiner->rule->pairwise ? count == 2 : count > 0)
        return GRN_OK;
    return GRN_FAIL(
        ctx, GRN_ERROR_OPTION, "the rule %s takes %s, and was given %lld", combiner->rule->name,
        combiner->rule->pairwise ? "two networks" : "at least one network", (long long)count);
}

grn_status grn_combine(grn_pool *pool, const grn_combiner *combiner,
                       const grn_network *const *inputs, int64_t count, grn_retention retention,
                       bool keep_columns, grn_network **combined)
{
    (void)keep_columns;
    GRN_TRY(grn_combiner_check(pool->ctx, combiner, count));
    GRN_SCRATCH(scratch, pool->ctx);
    const grn_network **aligned;
    GRN_NEW(&scratch, aligned, count);
    GRN_COPY(aligned, inputs, count);
    for (int64_t i = 0; i < count; i++)
        GRN_TRY(grn_network_expand(&scratch, &aligned[i]));
    GRN_TRY(align(pool, &scratch, combiner->rule->pairwise, aligned, count, combined));
    const grn_combination combination = {&scratch, combiner->options, aligned, count, *combined};
    GRN_TRY(combiner->rule->score(&combination));
    GRN_TRY(check_finite(pool->ctx, combiner, *combined));
    agree_on_signs(&combination);
    return grn_limits_any(retention.best)
               ? grn_network_best(pool, *combined, retention.best, combined)
               : GRN_OK;
}

grn_sink_bytes grn_bytes_of_combining(const grn_combiner *combiner, int64_t inputs,
                                      double regulators, double targets, grn_retention retention)
{
    (void)combiner;
    const double pairs = regulators * targets;
    grn_sink_bytes bytes = grn_bytes_of_sink(regulators, targets, 0, retention);
    bytes.peak += (double)inputs *
                  grn_bytes_of_visiting_scores(pairs, grn_spills(8 * pairs, retention.resident));
    return bytes;
}

grn_status grn_combiner_run(const grn_combiner *combiner, const grn_network *const *inputs,
                            int64_t count, grn_network **combined)
{
    GRN_REQUIRE(combiner, inputs && combined);
    for (int64_t i = 0; i < count; i++)
        GRN_REQUIRE(combiner, inputs[i]);
    GRN_SCRATCH(pool, combiner->object.pool.ctx);
    grn_network *made;
    GRN_TRY(grn_combine(&pool, combiner, inputs, count, (grn_retention){0}, true, &made));
    *combined = grn_retain(made);
    return GRN_OK;
}
