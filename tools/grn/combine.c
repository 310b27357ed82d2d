#include <limits.h>

#include "command.h"

static void run(const invocation *call)
{
    grn_combiner *combiner;
    check(grn_combiner_new(call->ctx, required_value(call, FLAG_RULE), &combiner));
    own_combiner(combiner);
    apply_settings(call, grn_combiner_options(combiner));
    check_outputs(call);

    const grn_network **inputs = allocate(call->operand_count, sizeof(const grn_network *));
    for (int i = 0; i < call->operand_count; i++)
        inputs[i] = read_network(call, call->operands[i], NULL, i ? inputs[0] : NULL);
    grn_network *combined;
    check(grn_combiner_run(combiner, inputs, call->operand_count, &combined));
    own_network(combined);
    write_network(call, combined);
}

const subcommand combine_command = {
    .name = "combine",
    .usage = "--rule NAME [OPTION]... NETWORK...",
    .summary = "Makes one network of several.",
    .details = "Genes are matched by name. grn methods describes the rules and their options. "
               "The inputs' further columns are kept, and those that share a name are numbered by "
               "input, as in fdr.1 and fdr.2.",
    .examples = {{"grn combine --rule mean-rank --set weights=2,1 -o both.tsv mcz.tsv tlclr.tsv",
                  "Average each pair's ranks, counting the first network twice."}},
    .flags = TAKES(RULE) | TAKES(SET) | TAKES_NETWORK_INPUT | TAKES_NETWORK_OUTPUT | TAKES(MEMORY),
    .min_operands = 1,
    .max_operands = INT_MAX,
    .run = run,
};
