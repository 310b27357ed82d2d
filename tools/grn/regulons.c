#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "command.h"
#include "feather.h"

grn_pruner *new_pruner(grn_context *ctx)
{
    grn_pruner *pruner;
    check(grn_pruner_new(ctx, &pruner));
    own_pruner(pruner);
    return pruner;
}

grn_pruner *make_pruner(const invocation *call)
{
    if (!call->values[FLAG_MOTIFS] != !call->values[FLAG_ANNOTATIONS])
        fail(EXIT_USAGE, "--motifs and --annotations go together: a database of rankings, and the "
                         "table that links its motifs to regulators");
    if (!call->values[FLAG_MOTIFS])
        return NULL;
    grn_pruner *pruner = new_pruner(call->ctx);
    for (const setting *next = call->settings; next < call->settings + call->setting_count; next++)
        if (has_option(grn_pruner_options(pruner), next->name))
            check(grn_options_set_text(grn_pruner_options(pruner), next->name, next->value));
    for (int64_t i = 0; i < call->databases.count; i++) {
        check_feather_database(call->databases.items[i]);
        protect(call, call->databases.items[i]);
    }
    check(grn_pruner_read_annotations(pruner, call->values[FLAG_ANNOTATIONS]));
    return pruner;
}

const grn_regulons *prune(const invocation *call, grn_pruner *pruner, const grn_regulons *modules)
{
    grn_regulons *regulons;
    if (!pruner)
        return modules;
    for (int64_t i = 0; i < call->databases.count; i++)
        add_feather_database(call->ctx, call->databases.items[i], pruner);
    check(grn_pruner_run(pruner, modules, &regulons));
    own_regulons(regulons);
    return regulons;
}

const char *regulon_rule_of(const invocation *call)
{
    return value_or(call, FLAG_REGULON_RULE, call->values[FLAG_MOTIFS] ? "scenic" : "stable");
}

grn_regulon_rule *new_regulon_rule(grn_context *ctx, const char *name)
{
    grn_regulon_rule *rule;
    check(grn_regulon_rule_new(ctx, name, &rule));
    own_regulon_rule(rule);
    return rule;
}

grn_regulon_rule *make_regulon_rule(const invocation *call)
{
    const bool prunes = call->values[FLAG_MOTIFS];
    grn_pruner *pruner = new_pruner(call->ctx);
    grn_regulon_rule *rule = new_regulon_rule(call->ctx, regulon_rule_of(call));
    for (const setting *next = call->settings; next < call->settings + call->setting_count; next++)
        if (!has_option(grn_pruner_options(pruner), next->name))
            check(grn_options_set_text(grn_regulon_rule_options(rule), next->name, next->value));
        else if (!prunes)
            fail(EXIT_USAGE, "%s is an option of motif pruning, and needs --motifs", next->name);
    return rule;
}

const grn_regulons *run_regulon_rule(const grn_regulon_rule *rule, const grn_network *network,
                                     const grn_dataset *data)
{
    grn_regulons *regulons;
    check(grn_regulon_rule_run(rule, network, data, &regulons));
    own_regulons(regulons);
    return regulons;
}

int64_t find_fdr_column(const grn_network *network)
{
    int64_t column = grn_network_column_count(network) - 1;
    while (column >= 0 && strcmp(grn_network_column_name(network, column), "fdr") != 0)
        column--;
    return column;
}

const grn_regulons *cut_by_default(const invocation *call, const grn_network *network,
                                   const grn_dataset *data)
{
    if (find_fdr_column(network) < 0 || call->values[FLAG_UNCUT])
        return NULL;
    print_logged(GRN_LOG_NOTE,
                 "the network has an fdr, so its regulons are chosen as by grn regulons; "
                 "--all-edges takes it as it is");
    return run_regulon_rule(new_regulon_rule(call->ctx, "stable"), network, data);
}

static void run(const invocation *call)
{
    const char *format = value_of(call, FLAG_REGULON_FORMAT);
    choice_of(call, FLAG_REGULON_FORMAT, "format");
    if (format && strcasecmp(format, "pyscenic") == 0 && !call->values[FLAG_MOTIFS])
        fail(EXIT_USAGE, "the format pyscenic lists enriched motifs, and needs --motifs");
    const grn_regulon_rule *rule = make_regulon_rule(call);
    check_outputs(call);
    grn_pruner *pruner = make_pruner(call);
    const grn_dataset *data = read_dataset_at(call, call->operands[1]);
    const grn_regulons *regulons =
        run_regulon_rule(rule, read_network(call, call->operands[0], data, NULL), data);
    check(grn_regulons_write(prune(call, pruner, regulons), value_or(call, FLAG_OUTPUT, "-"),
                             format));
}

const subcommand regulons_command = {
    .name = "regulons",
    .usage = "[OPTION]... NETWORK INPUT",
    .summary = "Chooses each regulator's targets among the edges of a network.",
    .details = "INPUT is the expression from which NETWORK was inferred. With --motifs and "
               "--annotations, only targets that a regulator's motifs support are kept, as by "
               "pyscenic ctx; grn methods motifs lists the options of that. A .gmt is written as "
               "GMT, a .csv of pruned regulons as pySCENIC's table, and any other file as "
               "decoupler's table.",
    .examples = {{"grn regulons -o regulons.tsv cells.tsv study",
                  "Signed regulons, with each member's stability."},
                 {"grn regulons --rule scenic --set min-size=2 -o modules.gmt net.tsv experiment",
                  "SCENIC's modules, however small."}},
    .flags = (TAKES_INPUT & ~TAKES(BY)) | TAKES(REGULON_RULE) | TAKES(SET) | TAKES_MOTIFS |
             TAKES(REGULON_FORMAT) | TAKES(OUTPUT) | TAKES_RUN,
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
