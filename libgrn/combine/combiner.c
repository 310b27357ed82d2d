#include "combine/combiner.h"

#include "combine/batches.h"
#include "combine/columns.h"
#include "core/text.h"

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

grn_status grn_combiner_check(grn_context *ctx, const grn_combiner *combiner, int64_t count)
{
    if (combiner->rule->pairwise ? count == 2 : count > 0)
        return GRN_OK;
    return GRN_FAIL(
        ctx, GRN_ERROR_OPTION, "the rule %s takes %s, and was given %lld", combiner->rule->name,
        combiner->rule->pairwise ? "two networks" : "at least one network", (long long)count);
}

/* Scores every pair, a target at a time. */
static grn_status fill_sink(grn_pool *pool, const grn_rule *rule,
                            const grn_combination *combination, grn_retention retention,
                            grn_network **combined)
{
    const int64_t width = combination->shape->regulators->count;
    grn_sink *sink;
    grn_batcher *batcher;
    GRN_TRY(grn_sink_new(combination->scratch, combination->shape->regulators,
                         combination->shape->targets, NULL, retention, &sink));
    GRN_TRY(grn_batcher_new(combination, rule, width, &batcher));
    for (int64_t t = 0; t < combination->shape->targets->count; t++) {
        GRN_TRY(grn_combine_row(batcher, t, NULL, width, grn_sink_open_row(sink, t)));
        GRN_TRY(grn_sink_close_row(sink, t, NULL, width));
    }
    return grn_sink_finish(pool, sink, combined);
}

/* Scores the pairs that any input stores. Every rule gives each of the others 0 or no score. */
static grn_status fill_sparse(grn_pool *pool, const grn_rule *rule,
                              const grn_combination *combination, grn_network **combined)
{
    grn_network *made;
    GRN_TRY(grn_union_of_operands(pool, combination, rule->first_decides_scored, &made));
    int64_t width = 0;
    for (int64_t t = 0; t < made->targets->count; t++)
        width = GRN_MAX(width, made->starts[t + 1] - made->starts[t]);
    grn_batcher *batcher;
    GRN_TRY(grn_batcher_new(combination, rule, width, &batcher));
    for (int64_t t = 0; t < made->targets->count; t++) {
        const int64_t first = made->starts[t];
        GRN_TRY(grn_combine_row(batcher, t, made->sources + first, made->starts[t + 1] - first,
                                (grn_row_buffer){made->scores + first, made->signs + first}));
    }
    *combined = made;
    return GRN_OK;
}

grn_status grn_combine(grn_pool *pool, const grn_combiner *combiner,
                       const grn_network *const *inputs, int64_t count, grn_retention retention,
                       bool keep_columns, grn_network **combined)
{
    GRN_TRY(grn_combiner_check(pool->ctx, combiner, count));
    GRN_SCRATCH(scratch, pool->ctx);
    const grn_rule *rule = combiner->rule;
    grn_combination combination = {
        .scratch = &scratch, .options = combiner->options, .resident = retention.resident};
    GRN_TRY(grn_align_operands(&combination, inputs, count, rule->pairwise));
    GRN_TRY(rule->prepare(&combination));

    int64_t cells = 0, columns = 0;
    bool spilled = false;
    for (int64_t i = 0; i < count; i++) {
        cells += inputs[i]->cells;
        columns += keep_columns ? grn_network_column_count(inputs[i]) : 0;
        spilled |= inputs[i]->spilled != NULL;
    }
    const bool whole = spilled || grn_dense_is_smaller(combination.shape->regulators,
                                                       combination.shape->targets, cells, columns);
    if (whole && columns == 0)
        return fill_sink(pool, rule, &combination, retention, combined);

    grn_network *made;
    GRN_TRY(whole ? fill_sink(&scratch, rule, &combination, (grn_retention){0}, &made)
                  : fill_sparse(&scratch, rule, &combination, &made));
    if (columns > 0)
        GRN_TRY(grn_carry_columns(&combination, made));
    if (grn_limits_any(retention.best))
        return grn_network_best(pool, made, retention.best, combined);
    *combined = made;
    return grn_pool_hold(pool, made);
}

grn_sink_bytes grn_bytes_of_combining(const grn_combiner *combiner, int64_t inputs,
                                      double regulators, double targets, grn_retention retention)
{
    const double pairs = regulators * targets;
    grn_sink_bytes bytes = grn_bytes_of_sink(regulators, targets, 0, retention);
    bytes.peak += grn_bytes_of_batcher((double)inputs, regulators) + targets * sizeof(int64_t);
    if (combiner->rule->bytes)
        bytes.peak += combiner->rule->bytes((double)inputs, pairs,
                                            grn_spills(pairs * sizeof(double), retention.resident));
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
