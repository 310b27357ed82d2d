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

static void run(const invocation *call)
{
    grn_estimator *estimator = make_estimator(call, FLAG_ESTIMATOR);
    apply_settings(call, grn_estimator_options(estimator));
    required_value(call, FLAG_REGULONS);
    check_outputs(call);
    const grn_dataset *data = read_dataset(call);
    const grn_activity *activity = run_estimator(estimator, read_regulons(call, data), data);
    check(grn_activity_write(activity, value_or(call, FLAG_OUTPUT, "-")));
}

const subcommand activity_command = {
    .name = "activity",
    .usage = "--network FILE [OPTION]... INPUT",
    .summary = "Estimates the activity of each regulator in each sample.",
    .examples = {{"grn activity --network network.tsv -o activity.tsv counts.tsv",
                  "Score each regulator by how its targets stand among a sample's genes."}},
    .flags = (TAKES_INPUT & ~TAKES(PRIOR)) | TAKES(REGULONS) | TAKES(ESTIMATOR) | TAKES(SET) |
             TAKES(OUTPUT) | TAKES(THREADS) | TAKES(MEMORY),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
