#include "command.h"

static const grn_network *owned(grn_network *network)
{
    own_network(network);
    return network;
}

static void run(const invocation *call)
{
    const char *const *values = call->values;
    const double threshold =
        values[FLAG_THRESHOLD] ? real_number(call, FLAG_THRESHOLD, 0, 1e300) : 0;
    choice_of(call, FLAG_SYMMETRISE, "rule");
    check_outputs(call);
    const grn_network *network = read_network(call, call->operands[0], NULL, NULL);
    grn_network *changed;
    if (values[FLAG_GENES]) {
        const grn_gene_list *genes = read_gene_list(call, FLAG_GENES, NULL, network);
        check(grn_network_keep_genes(network, grn_gene_list_names(genes),
                                     grn_gene_list_count(genes), &changed));
        network = owned(changed);
    }
    if (values[FLAG_SYMMETRISE]) {
        check(grn_network_symmetrise(network, values[FLAG_SYMMETRISE], &changed));
        network = owned(changed);
    }
    if (values[FLAG_THRESHOLD]) {
        check(grn_network_threshold(network, threshold, &changed));
        network = owned(changed);
    }
    if (values[FLAG_TOP_PER_TARGET] || values[FLAG_TOP_PER_REGULATOR]) {
        check(grn_network_keep_best(network, 0, count_or_zero(call, FLAG_TOP_PER_TARGET),
                                    count_or_zero(call, FLAG_TOP_PER_REGULATOR), &changed));
        network = owned(changed);
    }
    write_network(call, network);
}

const subcommand filter_command = {
    .name = "filter",
    .usage = "[OPTION]... NETWORK",
    .summary = "Takes a subnetwork, makes it symmetric, or keeps its best edges.",
    .details = "The steps run in the order --genes, --symmetrise, --threshold, --top-per-target "
               "with --top-per-regulator, and --top. "
               "Edges keep their further columns, such as fdr.",
    .examples = {{"grn filter --symmetrise max --threshold 0.5 -o links.tsv net.tsv",
                  "The pairs that score above 0.5 in either direction."},
                 {"grn filter --genes module.txt --top 20 net.tsv",
                  "The best edges among some genes."}},
    .flags = TAKES(GENES) | TAKES(LIST_COLUMN) | TAKES_EDGE_COLUMNS | TAKES(SYMMETRISE) |
             TAKES(THRESHOLD) | TAKES(TOP_PER_TARGET) | TAKES(TOP_PER_REGULATOR) |
             TAKES_NETWORK_OUTPUT | TAKES(MEMORY),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
