#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "command.h"

static char *path_in(const char *folder, const char *name)
{
    const size_t size = strlen(folder) + strlen(name) + 2;
    char *path = allocate((int64_t)size, 1);
    (void)snprintf(path, size, "%s/%s", folder, name);
    return path;
}

static void run(const invocation *call)
{
    const char *folder = required_value(call, FLAG_OUTPUT), *gold = path_in(folder, "gold.tsv");
    grn_simulator *simulator;
    check(grn_simulator_new(call->ctx, value_or(call, FLAG_GENERATOR, "kinetic"), &simulator));
    own_simulator(simulator);
    apply_settings(call, grn_simulator_options(simulator));
    const grn_network *topology =
        call->values[FLAG_NETWORK] ? read_network(call, call->values[FLAG_NETWORK]) : NULL;

    /* These are also the names of a lab's own files. */
    static const char *const written[] = {"expression.tsv", "samples.tsv", "regulators.txt",
                                          "targets.txt", "gold.tsv"};
    struct stat status;
    for (size_t i = 0; i < sizeof written / sizeof *written; i++)
        if (stat(path_in(folder, written[i]), &status) == 0)
            fail(EXIT_FAILURE, "%s has a %s already; remove it, or choose another folder", folder,
                 written[i]);
    const char *existing = stat(folder, &status) == 0 ? folder : dirname(path_in(folder, ""));
    check(grn_context_check_destination(call->ctx, path_in(existing, ".grn")));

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
    .summary = "Simulates an experiment on a known network.\n"
               "FOLDER can be given to grn infer, and its gold.tsv to grn score --all-pairs.",
    .example = "grn simulate --set genes=50 --set knockouts=10 -o experiment",
    .flags = TAKES(GENERATOR) | TAKES(SET) | TAKES(NETWORK) | TAKES_RUN | TAKES(OUTPUT),
    .run = run,
};
