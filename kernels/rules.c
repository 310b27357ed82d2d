/* The dynamics of the generator ges, with one sample in each vector lane. */
#include "kernels/vector.h"

enum {
    BATCH_VECTORS = GRN_KINETIC_LANES / FLOATS
};

GRN_INLINE floats join(grn_rule_kind kind, floats a, floats b)
{
    switch (kind) {
    case GRN_RULE_BOTH:
        return choose_floats(a < b, a, b);
    case GRN_RULE_EITHER:
        return at_most(a + b, 1);
    case GRN_RULE_BUT_NOT:
        return at_least(a - b, 0);
    default:
        return at_most(1.0F + a - b, 1);
    }
}

float GRN_KERNEL(rules_step)(const grn_rules_task *task, float step)
{
    const floats *levels = const_float_vectors(task->levels);
    floats *nodes = float_vectors(task->nodes), fastest = {0};
    for (int v = 0; v < BATCH_VECTORS; v++) {
        for (int64_t gene = 0, node = 0; gene < task->gene_count; gene++) {
            const int64_t at = gene * BATCH_VECTORS + v, end = task->genes[gene].nodes_end;
            floats change = {0};
            if (node < end) {
                for (; node < end; node++) {
                    const grn_rule_node *rule = &task->rules[node];
                    if (rule->kind == GRN_RULE_LEAF)
                        nodes[node] = levels[rule->first * BATCH_VECTORS + v];
                    else
                        nodes[node] = join(rule->kind, nodes[rule->first], nodes[rule->second]);
                }
                floats target = nodes[end - 1];
                if (task->genes[gene].repressed)
                    target = 1.0F - target;
                const floats drive = const_float_vectors(task->steepness)[at] *
                                     (target - const_float_vectors(task->midpoints)[at]);
                change = const_float_vectors(task->speeds)[at] *
                         (1.0F / (1.0F + exponential(-drive)) - levels[at]);
            }
            float_vectors(task->next)[at] = levels[at] + step * change;
            fastest += change * change;
        }
    }
    return sum_of_lanes(fastest);
}
