#include "command.h"

static void run(const invocation *call)
{
    const grn_ranker *ranker = make_ranker(call, NULL);
    check_outputs(call);
    const grn_result *result = run_ranker(ranker, read_dataset(call));
    write_network(call, grn_result_network(result));
    if (call->values[FLAG_SAVE_MODEL])
        check(grn_model_write(grn_result_model(result), call->values[FLAG_SAVE_MODEL]));
}

const subcommand infer_command = {
    .name = "infer",
    .usage = "[OPTION]... INPUT",
    .summary = "Ranks the edges from regulators to targets.\n"
               "INPUT is a table, a folder, or - for standard input. Without --method, it runs\n"
               "tlclr-inferelator-mcz, leaving mcz out if the data have no knock-outs.",
    .example = "grn infer --method resampling-mcz --samples samples.tsv -o net.tsv expression.tsv",
    .flags = TAKES(METHOD) | TAKES(SET) | TAKES_INPUT | TAKES_RUN | TAKES_NETWORK_OUTPUT |
             TAKES(SAVE_MODEL) | TAKES(DEVICE),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
