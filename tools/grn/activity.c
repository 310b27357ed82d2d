#include <stdlib.h>

#include "command.h"

grn_estimator *make_estimator(const invocation *call, flag which)
{
    grn_estimator *estimator;
    check(grn_estimator_new(call->ctx, value_of(call, which), &estimator));
    own_estimator(estimator);
    return estimator;
}

const grn_activity *run_estimator(const grn_estimator *estimator, const grn_regulons *regulons,
                                  const grn_dataset *data)
{
    grn_activity *activity;
    check(grn_estimator_run(estimator, regulons, data, &activity));
    own_activity(activity);
    return activity;
}

static void check_flags(const invocation *call, const grn_estimator *estimator)
{
    required_value(call, FLAG_REGULONS);
    if (call->values[FLAG_GROUP_TABLE] && !call->values[FLAG_BY])
        fail(EXIT_USAGE, "--group-table needs --by");
    for (flag which = FLAG_P_VALUES; which <= FLAG_ADJUSTED_P; which++)
        if (call->values[which] && !grn_estimator_has_p_values(estimator))
            fail(EXIT_USAGE, "%s gives no p-values, so it takes no --%s",
                 grn_estimator_method(estimator), flag_name(which));
}

static void write_tables(const invocation *call, const grn_activity *activity,
                         const grn_grouping *groups)
{
    static const flag TABLES[] = {[GRN_CALL_ON] = FLAG_ON_OFF,
                                  [GRN_CALL_P_VALUE] = FLAG_P_VALUES,
                                  [GRN_CALL_FDR] = FLAG_ADJUSTED_P};
    const char *output = value_or(call, FLAG_OUTPUT, "-");
    for (grn_call_measure measure = GRN_CALL_ON; measure <= GRN_CALL_FDR; measure++)
        if (call->values[TABLES[measure]])
            check(grn_activity_write_by_sample(activity, measure, call->values[TABLES[measure]]));
    if (call->values[FLAG_THRESHOLDS])
        check(grn_activity_write_thresholds(activity, call->values[FLAG_THRESHOLDS]));
    if (groups)
        check(grn_activity_write_by_group(activity, groups,
                                          value_or(call, FLAG_GROUP_TABLE, output)));
    if (!groups || call->values[FLAG_GROUP_TABLE])
        check(grn_activity_write(activity, output));
}

static void run(const invocation *call)
{
    grn_estimator *estimator = make_estimator(call, FLAG_ESTIMATOR);
    apply_settings(call, grn_estimator_options(estimator));
    check_flags(call, estimator);
    check_outputs(call);
    const grn_dataset *data = read_dataset(call);
    const grn_grouping *groups = read_groups(call, data);
    if (call->values[FLAG_TIE_ORDER]) {
        const grn_gene_list *genes = read_gene_list(call, FLAG_TIE_ORDER, data, NULL);
        check(grn_estimator_set_tie_order(estimator, grn_gene_list_names(genes),
                                          grn_gene_list_count(genes)));
    }
    write_tables(call, run_estimator(estimator, read_regulons(call, data), data), groups);
}

const subcommand activity_command = {
    .name = "activity",
    .usage = "--network FILE [OPTION]... INPUT",
    .summary = "Estimates the activity of each regulator in each sample.",
    .details =
        "The table has a row for each sample and a column for each regulon. With --by it has "
        "a row for each group and regulon instead, the most distinctive first. Counts are "
        "scaled and logged, and other values are scored as they are.",
    .examples = {{"grn activity --network network.tsv -o activity.tsv counts.tsv",
                  "Score each regulator by how its targets stand among a sample's genes."},
                 {"grn activity --network network.tsv --by series experiment",
                  "List the regulators that mark each group of samples."}},
    .flags = (TAKES_INPUT & ~(TAKES(PRIOR) | TAKES(REGULATORS) | TAKES(TARGETS))) |
             TAKES(REGULONS) | TAKES(UNCUT) | TAKES(ESTIMATOR) | TAKES(SET) | TAKES(TIE_ORDER) |
             TAKES(ON_OFF) | TAKES(THRESHOLDS) | TAKES(P_VALUES) | TAKES(ADJUSTED_P) |
             TAKES(GROUP_TABLE) | TAKES(OUTPUT) | TAKES(THREADS) | TAKES(MEMORY),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
