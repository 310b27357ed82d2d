/* Runs several methods on one input, and prints a row of measures for each. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

DEFINE_OWN(halves)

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

/* `methods` has commas between them, or is NULL for all. */
static contestants make_rankers(const invocation *call, const char *methods)
{
    const char *const *names = methods ? split_list(methods) : NULL;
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

typedef struct {
    const invocation *call;
    contestants all;
    grn_scorer *scorer; /* these two are NULL without --gold */
    const grn_network *gold;
    double share; /* to hold out, or 0 */
    int64_t printed;
} comparison;

/* The samples of one group, or all of them, as the methods are measured on them. */
typedef struct {
    const char *group; /* NULL without --by */
    const grn_dataset *training, *held_out;
    grn_halves *halves; /* in place of those, without --gold */
} trial;

static grn_status measure(const comparison *table, const trial *on, const grn_ranker *ranker)
{
    if (on->halves)
        return grn_halves_run(on->halves, ranker);
    if (on->held_out)
        return grn_scorer_validate(table->scorer, ranker, on->training, on->held_out, table->gold);
    grn_result *result = NULL;
    grn_status status = grn_ranker_run(ranker, on->training, &result);
    if (status == GRN_OK)
        status = grn_scorer_run(table->scorer, grn_result_network(result), table->gold);
    grn_result_free(result);
    return status;
}

static const char *measure_name(const comparison *table, const trial *on, int64_t index)
{
    return on->halves ? grn_halves_measure_name(on->halves, index)
                      : grn_scorer_measure_name(table->scorer, index);
}

static void print_row(comparison *table, const trial *on, const char *method, double seconds)
{
    word_list header = {0}, row = {0};
    const char *name;
    if (on->group) {
        append_word(&header, "group");
        append_word(&row, on->group);
    }
    append_word(&header, "method");
    append_word(&row, method);
    for (int64_t i = 0; (name = measure_name(table, on, i)); i++) {
        append_word(&header, name);
        append_word(&row, text_of("%.12g", on->halves ? grn_halves_measure(on->halves, name)
                                                      : grn_scorer_measure(table->scorer, name)));
    }
    append_word(&header, "seconds");
    append_word(&row, text_of("%.3f", seconds));
    if (table->printed++ == 0)
        write_table(table->call, "-", header, header.count);
    write_table(table->call, "-", row, row.count);
}

static trial start_trial(const comparison *table, const grn_dataset *data, const char *group)
{
    trial made = {.group = group, .training = data};
    if (!table->gold) {
        check_in_group(grn_halves_new(data, &made.halves), table->call, group);
        own_halves(made.halves);
    } else if (table->share > 0) {
        grn_dataset *training = NULL, *held_out = NULL;
        check_in_group(grn_dataset_split(data, 1 - table->share, &training, &held_out), table->call,
                       group);
        own_dataset(training);
        own_dataset(held_out);
        made.training = training;
        made.held_out = held_out;
    }
    return made;
}

static void compare_on(comparison *table, const grn_dataset *data, const char *group)
{
    const invocation *call = table->call;
    const trial on = start_trial(table, data, group);
    for (int64_t i = 0; i < table->all.count; i++) {
        const char *method = grn_ranker_method(table->all.rankers[i]);
        const double start = seconds_now();
        const grn_status status = measure(table, &on, table->all.rankers[i]);
        const bool unfit = status == GRN_ERROR_DATA || (on.halves && status == GRN_ERROR_LIMIT);
        if (unfit && !call->values[FLAG_METHODS]) {
            warn("%s is left out%s%s: %s", method, group ? " of the group " : "",
                 group ? group : "", grn_context_error(call->ctx));
            continue;
        }
        if (unfit && on.halves)
            fail(EXIT_FAILURE, "%s fails%s%s %s", method, group ? " in the group " : "",
                 group ? group : "", grn_context_error(call->ctx));
        check_in_group(status, call, group);
        print_row(table, &on, method, seconds_now() - start);
    }
}

static void narrow_gold(comparison *table)
{
    const grn_gene_list *genes = read_gene_list(table->call, FLAG_GENES, NULL, table->gold);
    grn_network *smaller;
    check(grn_network_keep_genes(table->gold, grn_gene_list_names(genes),
                                 grn_gene_list_count(genes), &smaller));
    own_network(smaller);
    table->gold = smaller;
}

static void refuse_scoring_flags(const invocation *call)
{
    for (flag which = 0; which < FLAG_COUNT; which++)
        if (call->values[which] && ((TAKES_SCORING | TAKES(HOLD_OUT)) >> which & 1))
            fail(EXIT_USAGE, "--%s needs --gold", FLAGS[which].name);
}

/* Past this many pairs x samples, the other methods would take hours between them. */
static const double MUCH_WORK = 1e9;
static const char QUICK_METHODS[] = "correlation,clr,whitened,factor,auto";

static void keep_quick_methods(comparison *table, const grn_dataset *data)
{
    const double pairs =
        (double)grn_dataset_regulator_count(data) * (double)grn_dataset_target_count(data);
    if (pairs * (double)grn_dataset_sample_count(data) <= MUCH_WORK)
        return;
    warn("the data are large, so only the quick methods are run: %s; --method names others",
         QUICK_METHODS);
    table->all = make_rankers(table->call, QUICK_METHODS);
}

static void run(const invocation *call)
{
    comparison table = {.call = call};
    if (!call->values[FLAG_GOLD])
        refuse_scoring_flags(call);
    if (call->values[FLAG_HOLD_OUT])
        table.share = real_number(call, FLAG_HOLD_OUT, 0.001, 0.999);
    if (table.share > 0 && call->values[FLAG_THRESHOLD])
        fail(EXIT_USAGE, "--hold-out chooses the threshold, so it takes no --threshold");
    table.all = make_rankers(call, call->values[FLAG_METHODS]);
    table.scorer = call->values[FLAG_GOLD] ? make_scorer(call) : NULL;
    const grn_dataset *data = read_dataset(call);
    if (table.scorer) {
        table.gold = read_network(call, call->values[FLAG_GOLD], data, NULL);
        narrow_scorer(call, table.gold, table.scorer);
    }
    if (table.gold && call->values[FLAG_GENES])
        narrow_gold(&table);
    if (!table.gold && !call->values[FLAG_METHODS])
        keep_quick_methods(&table, data);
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
    .usage = "[--gold FILE] [OPTION]... INPUT",
    .summary = "Runs methods on one input, and measures each of them.",
    .details = "Without --gold, each method runs on two halves of the samples. The measures are "
               "then how far its two networks agree, and how well each predicts the other half; "
               "both reward co-expression, and not causation. Without --method, every method that "
               "the data allow is run, or only the quick ones on large data with no --gold. With "
               "--by, there is a row for each group and method.",
    .examples = {{"grn compare --gold gold.tsv experiment",
                  "Find the method that suits these data."},
                 {"grn compare --method auto,clr,forest experiment",
                  "With no gold standard, see which networks hold in new samples."},
                 {"grn compare --method clr,aracne --hold-out 0.5 --gold gold.tsv experiment",
                  "Choose each threshold on half of the samples, and measure on the rest."}},
    .flags = TAKES(METHODS) | TAKES(SET) | TAKES_SCORING | TAKES(HOLD_OUT) | TAKES_INPUT |
             TAKES_RUN | TAKES(DEVICE),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
