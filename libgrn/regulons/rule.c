#include "regulons/rule.h"

#include <grn/regulon_rule.h>

#include "regulons/matching.h"

struct grn_regulon_rule {
    grn_object object;
    const grn_regulon_method *method;
    grn_options *options;
};

static const grn_regulon_method *const RULES[] = {&grn_regulon_rule_stable,
                                                  &grn_regulon_rule_scenic};

const char *grn_regulon_rule_list(int64_t index)
{
    return grn_in_range(index, GRN_COUNT(RULES)) ? RULES[index]->name : NULL;
}

grn_status grn_regulon_rule_new(grn_context *context, const char *name, grn_regulon_rule **rule)
{
    GRN_REQUIRE_IN(context, name && rule);
    GRN_SCRATCH(pool, context);
    grn_regulon_rule *made;
    int64_t index;
    GRN_TRY(grn_registry_find(context, grn_regulon_rule_list, "rule", name, &index));
    GRN_NEW_OBJECT(&pool, made);
    made->method = RULES[index];
    GRN_TRY(grn_options_new(&made->object.pool, made->method->name, made->method->options, NULL,
                            &made->options));
    *rule = grn_retain(made);
    return GRN_OK;
}

void grn_regulon_rule_free(grn_regulon_rule *rule)
{
    grn_release(rule);
}

const char *grn_regulon_rule_name(const grn_regulon_rule *rule)
{
    return rule ? rule->method->name : NULL;
}

const char *grn_regulon_rule_summary(const grn_regulon_rule *rule)
{
    return rule ? rule->method->summary : NULL;
}

grn_options *grn_regulon_rule_options(grn_regulon_rule *rule)
{
    return rule ? rule->options : NULL;
}

grn_status grn_regulon_rule_run(const grn_regulon_rule *rule, const grn_network *network,
                                const grn_dataset *dataset, grn_regulons **regulons)
{
    GRN_REQUIRE(rule, network && dataset && regulons);
    GRN_SCRATCH(pool, rule->object.pool.ctx);
    grn_regulons *made;
    GRN_TRY(grn_check_network_names(pool.ctx, network, dataset));
    GRN_TRY(grn_regulons_new(&pool, &made));
    GRN_TRY(rule->method->run(rule->options, network, dataset, made));
    GRN_TRY(grn_regulons_finish(made));
    *regulons = grn_retain(made);
    return GRN_OK;
}
