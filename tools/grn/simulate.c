#include "command.h"

static void run(const invocation *call)
{
    const char *folder = required_value(call, FLAG_OUTPUT), *gold = path_in(folder, "gold.tsv");
    grn_simulator *simulator;
    check(grn_simulator_new(call->ctx, value_of(call, FLAG_GENERATOR), &simulator));
    own_simulator(simulator);
    apply_settings(call, grn_simulator_options(simulator));
    const grn_network *topology = call->values[FLAG_NETWORK]
                                      ? read_network(call, call->values[FLAG_NETWORK], NULL, NULL)
                                      : NULL;

    check_new_project(call, folder);
    grn_dataset *data;
    grn_network *truth;
    check(grn_simulator_run(simulator, topology, &data, &truth));
    own_dataset(data);
    own_network(truth);
    check(grn_dataset_write(data, folder));
    check(grn_network_write(truth, gold, "tsv", 0));
}

const subcommand simulate_command = {
    .name = "simulate",
    .usage = "[OPTION]... -o FOLDER",
    .summary = "Simulates an experiment on a known network.",
    .details = "FOLDER can be given to grn infer, and its gold.tsv to grn score --all-pairs.",
    .examples = {{"grn simulate --set genes=50 --set knockouts=10 -o trial",
                  "A random network of 50 genes, ten of which are knocked out."},
                 {"grn simulate --network gold.tsv --set multifactorial=200 -o mine",
                  "Your own network, with 200 samples that perturb all genes a little."}},
    .flags = TAKES(GENERATOR) | TAKES(SET) | TAKES(NETWORK) | TAKES_EDGE_COLUMNS | TAKES_RUN |
             TAKES(OUTPUT),
    .run = run,
};
