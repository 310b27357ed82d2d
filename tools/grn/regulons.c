#include "command.h"

static void run(const invocation *call)
{
    grn_regulon_rule *rule;
    grn_regulons *regulons;
    choice_of(call, FLAG_REGULON_FORMAT, "format");
    check(grn_regulon_rule_new(call->ctx, value_or(call, FLAG_REGULON_RULE, "stable"), &rule));
    own_regulon_rule(rule);
    apply_settings(call, grn_regulon_rule_options(rule));
    check_outputs(call);
    const grn_dataset *data = read_dataset_at(call, call->operands[1]);
    check(grn_regulon_rule_run(rule, read_network(call, call->operands[0], data, NULL), data,
                               &regulons));
    own_regulons(regulons);
    check(grn_regulons_write(regulons, value_or(call, FLAG_OUTPUT, "-"),
                             value_of(call, FLAG_REGULON_FORMAT)));
}

const subcommand regulons_command = {
    .name = "regulons",
    .usage = "[OPTION]... NETWORK INPUT",
    .summary = "Chooses each regulator's targets among the edges of a network.",
    .details = "INPUT is the expression from which NETWORK was inferred.",
    .examples = {{"grn regulons -o regulons.tsv net.tsv data",
                  "Signed regulons, as decoupler's table."}},
    .flags = (TAKES_INPUT & ~(TAKES(BY) | TAKES(PRIOR))) | TAKES(REGULON_RULE) | TAKES(SET) |
             TAKES(REGULON_FORMAT) | TAKES(OUTPUT) | TAKES_RUN,
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
