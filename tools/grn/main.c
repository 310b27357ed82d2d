#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

static const subcommand *const COMMANDS[] = {&infer_command,
                                             &score_command,
                                             &compare_command,
                                             &combine_command,
                                             &filter_command,
                                             &predict_command,
                                             &prepare_command,
                                             &simulate_command,
                                             &methods_command,
                                             &devices_command,
                                             NULL};

static void print_usage(FILE *out)
{
    (void)fputs("Usage: grn COMMAND [OPTION]... [FILE]...\n\n"
                "Infers gene regulatory networks from expression data.\n\nCommands:\n",
                out);
    for (const subcommand *const *command = COMMANDS; *command; command++)
        (void)fprintf(out, "  %-9s %.*s\n", (*command)->name,
                      (int)strcspn((*command)->summary, "\n"), (*command)->summary);
    (void)fputs("\ngrn COMMAND --help describes one. grn --version prints the version.\n", out);
}

int main(int argc, char **argv)
{
    restore_cores();
    if (argc < 2) {
        print_usage(stderr);
        finish(EXIT_USAGE);
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        print_usage(stdout);
        finish(EXIT_SUCCESS);
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("grn %s\n", grn_version());
        finish(EXIT_SUCCESS);
    }
    const subcommand *const *command = COMMANDS;
    while (*command && strcmp(argv[1], (*command)->name) != 0)
        command++;
    if (!*command)
        fail(EXIT_USAGE, "unknown command '%s'; see grn --help", argv[1]);

    invocation call = {.command = *command};
    parse_arguments(argc - 1, argv + 1, &call);
    call.ctx = start_context(&call);
    call.command->run(&call);
    finish(EXIT_SUCCESS);
}
