/* Describes the methods from their own option tables. */
#include <stdio.h>
#include <string.h>

#include "command.h"

static void print_options(const grn_options *options)
{
    for (int64_t i = 0; i < grn_options_count(options); i++)
        printf("    %s=%s  (%s)\n        %s\n", grn_options_name(options, i),
               grn_options_value(options, i), grn_options_range(options, i),
               grn_options_help(options, i));
}

static void print_parts(const grn_ranker *ranker)
{
    for (int64_t i = 0; i < grn_ranker_part_count(ranker); i++) {
        const grn_ranker *part = grn_ranker_part_ranker(ranker, i);
        const char *inputs = grn_ranker_part_inputs(ranker, i);
        printf("    part %s: %s%s%s\n", grn_ranker_part_name(ranker, i),
               part ? grn_ranker_method(part)
                    : grn_combiner_rule(grn_ranker_part_combiner(ranker, i)),
               *inputs ? " of " : "", inputs);
    }
}

static void describe_ranker(grn_context *ctx, const char *name)
{
    grn_ranker *ranker;
    check(grn_ranker_new(ctx, name, &ranker));
    own_ranker(ranker);
    printf("%s\n", grn_ranker_summary(ranker));
    print_parts(ranker);
    print_options(grn_ranker_options(ranker));
}

static void describe_combiner(grn_context *ctx, const char *name)
{
    grn_combiner *combiner;
    check(grn_combiner_new(ctx, name, &combiner));
    own_combiner(combiner);
    printf("%s\n", grn_combiner_summary(combiner));
    print_options(grn_combiner_options(combiner));
}

static void describe_estimator(grn_context *ctx, const char *name)
{
    grn_estimator *estimator;
    check(grn_estimator_new(ctx, name, &estimator));
    own_estimator(estimator);
    printf("%s\n", grn_estimator_summary(estimator));
    print_options(grn_estimator_options(estimator));
}

static void describe_generator(grn_context *ctx, const char *name)
{
    grn_simulator *simulator;
    check(grn_simulator_new(ctx, name, &simulator));
    own_simulator(simulator);
    printf("%s\n", grn_simulator_summary(simulator));
    print_options(grn_simulator_options(simulator));
}

static void describe_regulon_rule(grn_context *ctx, const char *name)
{
    grn_regulon_rule *rule = new_regulon_rule(ctx, name);
    printf("%s\n", grn_regulon_rule_summary(rule));
    print_options(grn_regulon_rule_options(rule));
}

static const char *pruner_list(int64_t index)
{
    return index == 0 ? "motifs" : NULL;
}

static void describe_pruner(grn_context *ctx, const char *name)
{
    (void)name;
    printf("cisTarget: the targets in the leading edges of a regulator's enriched motifs.\n");
    print_options(grn_pruner_options(new_pruner(ctx)));
}

static const char *contrast_list(int64_t index)
{
    return index == 0 ? "contrast" : NULL;
}

static void describe_contrast(grn_context *ctx, const char *name)
{
    (void)name;
    printf("Tests of regulators and edges between groups, across donors or replicates.\n");
    print_options(grn_contrast_options(make_contrast(&(invocation){.ctx = ctx})));
}

static void describe_preparation(grn_context *ctx, const char *name)
{
    (void)ctx;
    for (int64_t i = 0; grn_preparation_list(i); i++)
        if (strcmp(name, grn_preparation_list(i)) == 0)
            printf("%s\n", grn_preparation_summary(i));
}

static const struct {
    const char *title;
    const char *(*list)(int64_t);
    void (*describe)(grn_context *, const char *);
} FAMILIES[] = {
    {"Rankers (grn infer --method)", grn_ranker_list, describe_ranker},
    {"Combiners (grn combine --rule)", grn_combiner_list, describe_combiner},
    {"Regulon rules (grn regulons --rule)", grn_regulon_rule_list, describe_regulon_rule},
    {"Pruning (grn regulons --motifs)", pruner_list, describe_pruner},
    {"Estimators (grn activity --method)", grn_estimator_list, describe_estimator},
    {"Contrasts (grn contrast)", contrast_list, describe_contrast},
    {"Generators (grn simulate --generator)", grn_simulator_list, describe_generator},
    {"Preparations (--prepare)", grn_preparation_list, describe_preparation},
};

static word_list all_names(void)
{
    word_list names = {0};
    for (size_t family = 0; family < sizeof FAMILIES / sizeof *FAMILIES; family++)
        add_listed(&names, FAMILIES[family].list);
    return names;
}

static void run(const invocation *call)
{
    const char *wanted = call->operand_count ? call->operands[0] : NULL, *name;
    bool found = false;
    for (size_t family = 0; family < sizeof FAMILIES / sizeof *FAMILIES; family++) {
        if (!wanted)
            printf("%s%s\n", found ? "\n" : "", FAMILIES[family].title);
        for (int64_t i = 0; (name = FAMILIES[family].list(i)); i++) {
            if (wanted && strcmp(wanted, name) != 0)
                continue;
            printf("%s%s: ", wanted ? "" : "\n", name);
            FAMILIES[family].describe(call->ctx, name);
            found = true;
        }
    }
    if (!found)
        fail(EXIT_USAGE, "unknown method '%s'; grn methods lists them%s", wanted,
             suggestion("", wanted, all_names()));
}

const subcommand methods_command = {
    .name = "methods",
    .usage = "[NAME]",
    .summary = "Lists the rankers and all other methods, with their options.",
    .details = "Each comes with its options, their defaults and their ranges.",
    .examples = {{"grn methods inferelator", "What --set takes for one method."}},
    .max_operands = 1,
    .operand_words = all_names,
    .run = run,
};
