#include "command.h"

grn_contrast *make_contrast(const invocation *call)
{
    grn_contrast *contrast;
    check(grn_contrast_new(call->ctx, &contrast));
    own_contrast(contrast);
    pass_flags(call, TAKES_DESIGN, grn_contrast_options(contrast));
    return contrast;
}

const grn_differences *contrast_regulators(const grn_contrast *contrast,
                                           const grn_activity *activity)
{
    grn_differences *differences;
    check(grn_contrast_regulators(contrast, activity, &differences));
    own_differences(differences);
    return differences;
}

const grn_differences *contrast_edges(const grn_contrast *contrast, const grn_regulons *regulons,
                                      const grn_dataset *data)
{
    grn_differences *differences;
    check(grn_contrast_edges(contrast, regulons, data, &differences));
    own_differences(differences);
    return differences;
}

static void run(const invocation *call)
{
    const char *edge_path = call->values[FLAG_EDGE_TABLE];
    required_value(call, FLAG_REGULONS);
    required_value(call, FLAG_BY);
    grn_estimator *estimator = make_estimator(call, FLAG_ESTIMATOR);
    grn_contrast *contrast = make_contrast(call);
    grn_options *own_options = grn_contrast_options(contrast);
    for (const setting *next = call->settings; next < call->settings + call->setting_count; next++)
        check(grn_options_set_text(
            has_option(own_options, next->name) ? own_options : grn_estimator_options(estimator),
            next->name, next->value));
    check_outputs(call);
    skip_repeated_messages();
    const grn_dataset *data = read_dataset(call);
    const grn_regulons *regulons = read_regulons(call, data);
    const grn_differences *regulators =
        contrast_regulators(contrast, run_estimator(estimator, regulons, data));
    if (edge_path)
        check(grn_differences_write(contrast_edges(contrast, regulons, data), edge_path));
    check(grn_differences_write(regulators, value_or(call, FLAG_OUTPUT, "-")));
}

const subcommand contrast_command = {
    .name = "contrast",
    .usage = "--network FILE --by COLUMN [OPTION]... INPUT",
    .summary = "Finds the regulators and edges that differ between groups of samples.",
    .details =
        "The unit of each test is a donor or a replicate, and never a cell. A unit that has both "
        "groups is paired with itself. Each group is compared with --reference, or with an evident "
        "control, or else with the rest. Where the units support no test, the effects are given "
        "without p-values.",
    .examples = {{"grn contrast --network gold.tsv --by series --set min-genes=1 experiment",
                  "Test each regulator's activity in one series against the other."},
                 {"grn contrast --network gold.tsv --by series --reference 2 --set min-genes=1 "
                  "--edges edges.tsv experiment",
                  "Choose the reference, and test the edges too."}},
    .flags = (TAKES_INPUT & ~TAKES(PRIOR)) | TAKES_DESIGN | TAKES(REGULONS) | TAKES(UNCUT) |
             TAKES(ESTIMATOR) | TAKES(SET) | TAKES(EDGE_TABLE) | TAKES(OUTPUT) | TAKES(THREADS) |
             TAKES(MEMORY),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
