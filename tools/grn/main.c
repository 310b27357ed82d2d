#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

const subcommand *const COMMANDS[] = {
    &analyse_command,
    &infer_command,
    &inspect_command,
    &regulons_command,
    &activity_command,
    &contrast_command,
    &score_command,
    &report_command,
    &compare_command,
    &combine_command,
    &merge_command,
    &filter_command,
    &predict_command,
    &prepare_command,
    &simulate_command,
    &methods_command,
    &devices_command,
    &help_command,
    NULL,
};

word_list command_names(void)
{
    word_list names = {0};
    for (const subcommand *const *command = COMMANDS; *command; command++)
        add_word(&names, (*command)->name);
    return names;
}

const subcommand *find_command(const char *name)
{
    for (const subcommand *const *command = COMMANDS; *command; command++)
        if (strcmp(name, (*command)->name) == 0)
            return *command;
    word_list known = command_names();
    add_word(&known, "--version");
    fail(EXIT_USAGE, "unknown command '%s'; see grn --help%s", name, suggestion("", name, known));
}

int main(int argc, char **argv)
{
    restore_cores();
    if (argc < 2) {
        print_overview(stderr);
        finish(EXIT_USAGE);
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("grn %s\n", grn_version());
        finish(EXIT_SUCCESS);
    }
    const bool wants_help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0;
    invocation call = {.command = wants_help ? &help_command : find_command(argv[1])};
    parse_arguments(argc - 1, argv + 1, &call);
    call.ctx = start_context(&call);
    join_others(&call);
    call.command->run(&call);
    finish(EXIT_SUCCESS);
}
