#include "scripts.h"

static void choose_regulons(const char *name)
{
    const grn_dataset *data = small_data();
    const grn_network *network = small_network();
    MAKE(regulon_rule, rule, grn_regulon_rule_new(own, name, &rule));
    STEP(grn_options_set_int(grn_regulon_rule_options(rule), "min-size", 1));
    STEP(grn_options_set_int(grn_regulon_rule_options(rule), "min-stability", 0));
    STEP(grn_options_set_int(grn_regulon_rule_options(rule), "fdr", 1));
    MAKE(regulons, regulons, grn_regulon_rule_run(rule, network, data, &regulons));
    MAKE(network, members, grn_regulons_to_network(regulons, &members));
    note_network(members);
    MAKE(regulons, again, grn_regulons_from_network(members, &again));
    const char *gene;
    STEP(grn_regulons_member(again, 0, 0, &gene, NULL, NULL));
    note_text(gene);
}

static void find_groups(const char *column)
{
    grn_dataset *data = small_data();
    const char *types, *conditions;
    STEP(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, column,
                                         (const char *[8]){"a", "b"}));
    STEP(grn_dataset_evident_groups(data, &types, &conditions));
    note_text(conditions);
}

static void recognise_regulators(const char *family)
{
    enum {
        MANY = 2001
    };
    static char text[MANY][16];
    static const char *names[MANY];
    static const double values[MANY];
    for (int gene = 0; gene < MANY; gene++) {
        (void)snprintf(text[gene], sizeof *text, "%s%d", gene < 30 ? family : "G", gene);
        names[gene] = text[gene];
    }
    MAKE(dataset, data, grn_dataset_from_dense(own, MANY, 1, names, NULL, values, 1, 1, &data));
    STEP(grn_dataset_recognise_regulators(data));
    note_count(grn_dataset_regulator_count(data));
}

void exhaust_regulon_rules(void)
{
    exhaust(recognise_regulators, "SOX");
    exhaust(find_groups, "condition");
    exhaust(choose_regulons, "stable");
}
