#include <stdio.h>

#include "command.h"

static void run(const invocation *call)
{
    const char *gold = required_value(call, FLAG_GOLD);
    check_outputs(call);
    grn_scorer *scorer = make_scorer(call);
    const grn_network *network = read_network(call, call->operands[0], NULL, NULL);
    const grn_network *truth = read_network(call, gold, NULL, network);
    narrow_scorer(call, truth, scorer);
    check(grn_scorer_run(scorer, network, truth));
    if (call->values[FLAG_CURVES])
        check(grn_scorer_write_curves(scorer, call->values[FLAG_CURVES]));
    const char *name;
    for (int64_t i = 0; (name = grn_scorer_measure_name(scorer, i)); i++)
        printf("%s\t%.12g\n", name, grn_scorer_measure(scorer, name));
}

const subcommand score_command = {
    .name = "score",
    .usage = "--gold FILE [OPTION]... NETWORK",
    .summary = "Measures a network against a gold standard.",
    .details = "It prints a name and a value on each line.",
    .examples =
        {{"grn score --gold gold.tsv net.tsv",
          "The areas under the precision-recall and ROC curves, and other measures."},
         {"grn score --gold gold.tsv --undirected --threshold 0.5 --curves curves.tsv net.tsv",
          "Ignore direction, also measure the edges above 0.5, and save the curves."}},
    .flags = TAKES_SCORING | TAKES(REGULATORS) | TAKES(TARGETS) | TAKES(CURVES) |
             TAKES(LIST_COLUMN) | TAKES_NETWORK_INPUT | TAKES(MEMORY),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
