/* Runs several methods on one input, and prints a row of measures for each. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

typedef struct {
    grn_ranker **rankers;
    int64_t count;
} contestants;

static _Noreturn void refuse_setting(contestants all, const setting *given)
{
    word_list names = {0}, choices = {0};
    for (int64_t i = 0; i < all.count; i++) {
        add_ranker_settings(&names, all.rankers[i], false);
        add_ranker_settings(&choices, all.rankers[i], true);
    }
    const char *hint = suggestion("", given->name, names), *start = text_of("%s=", given->name);
    word_list values = {0};
    for (int64_t i = 0; i < choices.count; i++)
        if (strncmp(choices.items[i], start, strlen(start)) == 0)
            add_word(&values, choices.items[i] + strlen(start));
    if (values.count > 0) /* the name is right, so the value is not */
        hint = suggestion("", given->value, values);
    fail(EXIT_USAGE, "none of the methods takes %s=%s; see grn methods%s", given->name,
         given->value, hint);
}

static contestants make_rankers(const invocation *call)
{
    const char *const *names =
        call->values[FLAG_METHODS] ? split_list(call->values[FLAG_METHODS]) : NULL;
    contestants all = {0};
    while (names ? names[all.count] != NULL : strcmp(grn_ranker_list(all.count), "pipeline") != 0)
        all.count++;
    all.rankers = allocate(all.count, sizeof(grn_ranker *));
    for (int64_t i = 0; i < all.count; i++) {
        check(grn_ranker_new(call->ctx, names ? names[i] : grn_ranker_list(i), &all.rankers[i]));
        own_ranker(all.rankers[i]);
    }
    /* A setting goes to the methods that take it, and at least one must. */
    for (const setting *next = call->settings; next < call->settings + call->setting_count;
         next++) {
        bool taken = false;
        for (int64_t i = 0; i < all.count; i++) {
            const grn_status status = grn_ranker_set_text(all.rankers[i], next->name, next->value);
            taken |= status == GRN_OK;
            if (status != GRN_ERROR_OPTION)
                check(status);
        }
        if (!taken)
            refuse_setting(all, next);
    }
    return all;
}

static grn_status measure(grn_scorer *scorer, const grn_ranker *ranker, const grn_dataset *data,
                          const grn_dataset *held_out, const grn_network *gold)
{
    if (held_out)
        return grn_scorer_validate(scorer, ranker, data, held_out, gold);
    grn_result *result = NULL;
    grn_status status = grn_ranker_run(ranker, data, &result);
    if (status == GRN_OK)
        status = grn_scorer_run(scorer, grn_result_network(result), gold);
    grn_result_free(result);
    return status;
}

/* `group` is NULL without --by. */
static void print_row(const grn_scorer *scorer, const char *group, const char *method,
                      double seconds, bool first)
{
    const char *name;
    if (first && group)
        printf("group\t");
    for (int64_t i = 0; first && (name = grn_scorer_measure_name(scorer, i)); i++)
        printf("%s\t%s", i ? "" : "method", name);
    printf("%s", first ? "\tseconds\n" : "");
    if (group)
        printf("%s\t", table_field(group));
    printf("%s", method);
    for (int64_t i = 0; (name = grn_scorer_measure_name(scorer, i)); i++)
        printf("\t%.12g", grn_scorer_measure(scorer, name));
    printf("\t%.3f\n", seconds);
    (void)fflush(stdout);
}

typedef struct {
    const invocation *call;
    contestants all;
    grn_scorer *scorer;
    const grn_network *gold;
    double share; /* to hold out, or 0 */
    int64_t printed;
} comparison;

static void compare_on(comparison *table, const grn_dataset *data, const char *group)
{
    const invocation *call = table->call;
    grn_dataset *training = NULL, *held_out = NULL;
    if (table->share > 0) {
        check_in_group(grn_dataset_split(data, 1 - table->share, &training, &held_out), call,
                       group);
        own_dataset(training);
        own_dataset(held_out);
    }
    for (int64_t i = 0; i < table->all.count; i++) {
        const grn_ranker *ranker = table->all.rankers[i];
        const double start = seconds_now();
        const grn_status status =
            measure(table->scorer, ranker, training ? training : data, held_out, table->gold);
        if (status == GRN_ERROR_DATA && !call->values[FLAG_METHODS]) {
            warn("%s is left out%s%s: %s", grn_ranker_method(ranker), group ? " of the group " : "",
                 group ? group : "", grn_context_error(call->ctx));
            continue;
        }
        check_in_group(status, call, group);
        print_row(table->scorer, group, grn_ranker_method(ranker), seconds_now() - start,
                  table->printed++ == 0);
    }
}

static void run(const invocation *call)
{
    const char *gold_path = required_value(call, FLAG_GOLD);
    comparison table = {.call = call};
    if (call->values[FLAG_HOLD_OUT])
        table.share = real_number(call, FLAG_HOLD_OUT, 0.001, 0.999);
    if (table.share > 0 && call->values[FLAG_THRESHOLD])
        fail(EXIT_USAGE, "--hold-out chooses the threshold, so it takes no --threshold");
    table.all = make_rankers(call);
    table.scorer = make_scorer(call);
    table.gold = read_network(call, gold_path);
    const grn_dataset *data = read_dataset(call);
    if (call->values[FLAG_GENES]) {
        const grn_gene_list *genes = read_gene_list(call, FLAG_GENES);
        grn_network *smaller;
        check(grn_network_keep_genes(table.gold, grn_gene_list_names(genes),
                                     grn_gene_list_count(genes), &smaller));
        own_network(smaller);
        table.gold = smaller;
    }
    const grn_grouping *groups = read_groups(call, data);
    if (!groups)
        compare_on(&table, data, NULL);
    for (int64_t group = 0; group < grn_grouping_count(groups); group++)
        compare_on(&table, view_group(groups, group), grn_grouping_name(groups, group));
    if (table.printed == 0)
        fail(EXIT_FAILURE, "no method could be measured");
}

const subcommand compare_command = {
    .name = "compare",
    .usage = "--gold FILE [OPTION]... INPUT",
    .summary = "Runs methods on one input, and measures each of them.",
    .details = "Without --method, every method that the data allow is run. With --by, there is a "
               "row for each group and method.",
    .examples = {{"grn compare --gold gold.tsv experiment",
                  "Find the method that suits these data."},
                 {"grn compare --method clr,aracne --hold-out 0.5 --gold gold.tsv experiment",
                  "Choose each threshold on half of the samples, and measure on the rest."}},
    .flags = TAKES(METHODS) | TAKES(SET) | TAKES_SCORING | TAKES(HOLD_OUT) | TAKES_INPUT |
             TAKES_RUN | TAKES(DEVICE),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
