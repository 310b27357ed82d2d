#include <stdio.h>

#include "command.h"

static void narrow(const invocation *call, flag which, grn_scorer *scorer,
                   grn_status (*set)(grn_scorer *, const char *const *, int64_t))
{
    if (!call->values[which])
        return;
    grn_gene_list *list;
    check(grn_gene_list_read(call->ctx, call->values[which], &list));
    own_gene_list(list);
    check(set(scorer, grn_gene_list_names(list), grn_gene_list_count(list)));
}

static void run(const invocation *call)
{
    const char *gold = required_value(call, FLAG_GOLD);
    grn_scorer *scorer;
    check(grn_scorer_new(call->ctx, &scorer));
    own_scorer(scorer);
    pass_flags(call, TAKES(RULE) | TAKES(UNDIRECTED) | TAKES(ALL_PAIRS) | TAKES(THRESHOLD),
               grn_scorer_options(scorer));
    narrow(call, FLAG_REGULATORS, scorer, grn_scorer_set_regulators);
    narrow(call, FLAG_TARGETS, scorer, grn_scorer_set_targets);
    if (call->values[FLAG_EXCLUDE])
        check(grn_scorer_exclude(scorer, read_network(call, call->values[FLAG_EXCLUDE])));
    const grn_network *truth = read_network(call, gold);
    check(grn_scorer_run(scorer, read_network(call, call->operands[0]), truth));
    const char *name;
    for (int64_t i = 0; (name = grn_scorer_measure_name(scorer, i)); i++)
        printf("%s\t%.12g\n", name, grn_scorer_measure(scorer, name));
}

const subcommand score_command = {
    .name = "score",
    .usage = "--gold FILE [OPTION]... NETWORK",
    .summary =
        "Measures a network against a gold standard.\nThe rule is dream4 (default) or dream5.",
    .example = "grn score --gold gold.tsv net.tsv",
    .flags = TAKES(GOLD) | TAKES(RULE) | TAKES(UNDIRECTED) | TAKES(THRESHOLD) | TAKES(ALL_PAIRS) |
             TAKES(REGULATORS) | TAKES(TARGETS) | TAKES(EXCLUDE) | TAKES(MEMORY),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
