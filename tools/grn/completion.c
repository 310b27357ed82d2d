/* The bash completion: a table of words as a shell function, and then completion.sh, which says
 * what the table's keys are. */
#include <string.h>

#include "command.h"

extern const char completion_script[];

/* The flags that choose whose options --set takes. */
static const flag CHOOSERS[] = {FLAG_METHOD, FLAG_METHODS, FLAG_RULE, FLAG_REGULON_RULE,
                                FLAG_GENERATOR};

static void print_entry(const char *key, const char *words)
{
    printf("    '%s') words='%s' ;;\n", key, words);
}

static const char *values_for(const subcommand *command, flag which)
{
    const char *argument = FLAGS[which].argument;
    for (size_t i = 0; which == FLAG_SET && i < sizeof CHOOSERS / sizeof *CHOOSERS; i++) {
        const flag_spec *chooser = &FLAGS[CHOOSERS[i]];
        if (takes(command, CHOOSERS[i]))
            return text_of(":settings --%s %s", chooser->name,
                           chooser->initial ? chooser->initial
                                            : joined(flag_choices(CHOOSERS[i]), ","));
    }
    if (strcmp(argument, "FILE") == 0 || strcmp(argument, "PATH") == 0)
        return ":files";
    if (strcmp(argument, "FOLDER") == 0)
        return ":folders";
    return text_of("%s %s", strstr(argument, ",...") ? ":list" : ":word",
                   joined(flag_choices(which), " "));
}

static void print_command(const subcommand *command)
{
    const char *name = command->name;
    print_entry(text_of("%s flags", name), text_of("--%s", joined(flag_names(command), " --")));
    if (command->operand_words)
        print_entry(text_of("%s operands", name),
                    text_of(":word %s", joined(command->operand_words(), " ")));
    else if (command->max_operands > 0)
        print_entry(text_of("%s operands", name), ":files");
    for (flag which = 0; which < FLAG_COUNT; which++) {
        if (!takes(command, which) || !FLAGS[which].argument)
            continue;
        print_entry(text_of("%s --%s", name, flag_name(which)), values_for(command, which));
        if (FLAGS[which].letter)
            print_entry(text_of("%s -%c", name, FLAGS[which].letter), values_for(command, which));
    }
}

static void print_settings(grn_context *ctx, flag chooser, const char *name)
{
    word_list words = {0};
    if (chooser == FLAG_METHOD) {
        grn_ranker *ranker;
        check(grn_ranker_new(ctx, name, &ranker));
        own_ranker(ranker);
        add_ranker_settings(&words, ranker, true);
    } else if (chooser == FLAG_RULE) {
        grn_combiner *combiner;
        check(grn_combiner_new(ctx, name, &combiner));
        own_combiner(combiner);
        add_settings(&words, grn_combiner_options(combiner), true);
    } else if (chooser == FLAG_REGULON_RULE) {
        grn_regulon_rule *rule;
        check(grn_regulon_rule_new(ctx, name, &rule));
        own_regulon_rule(rule);
        add_settings(&words, grn_regulon_rule_options(rule), true);
        add_settings(&words, grn_pruner_options(new_pruner(ctx)), true);
    } else {
        grn_simulator *simulator;
        check(grn_simulator_new(ctx, name, &simulator));
        own_simulator(simulator);
        add_settings(&words, grn_simulator_options(simulator), true);
    }
    print_entry(text_of("--%s %s", flag_name(chooser), name), joined(words, " "));
}

void print_completion(grn_context *ctx)
{
    printf("# Bash completion for grn %s, written by grn help bash-completion.\n\n"
           "_grn_look_up() {\n    case $1 in\n",
           grn_version());
    print_entry("commands", text_of("%s --help --version", joined(command_names(), " ")));
    for (const subcommand *const *command = COMMANDS; *command; command++)
        print_command(*command);
    for (size_t i = 0; i < sizeof CHOOSERS / sizeof *CHOOSERS; i++)
        for (int64_t j = 0; CHOOSERS[i] != FLAG_METHODS && FLAGS[CHOOSERS[i]].list(j); j++)
            print_settings(ctx, CHOOSERS[i], FLAGS[CHOOSERS[i]].list(j));
    printf("    *) words= ;;\n    esac\n}\n\n%s", completion_script);
}
