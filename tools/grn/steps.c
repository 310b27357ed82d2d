#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "command.h"

void pass_flags(const invocation *call, uint64_t flags, grn_options *options)
{
    for (flag which = 0; which < FLAG_COUNT; which++)
        if ((flags >> which & 1) && call->values[which])
            check(grn_options_set_text(options, flag_name(which), call->values[which]));
}

void apply_settings(const invocation *call, grn_options *options)
{
    for (int i = 0; i < call->setting_count; i++)
        check(grn_options_set_text(options, call->settings[i].name, call->settings[i].value));
}

grn_ranker *make_ranker(const invocation *call, const char *method)
{
    grn_ranker *ranker;
    check(grn_ranker_new(call->ctx,
                         value_or(call, FLAG_METHOD, method ? method : "tlclr-inferelator-mcz"),
                         &ranker));
    own_ranker(ranker);
    if (!method && !call->values[FLAG_METHOD]) /* the default has to work on any data */
        check(grn_ranker_set_text(ranker, "mcz.required", "false"));
    for (int i = 0; i < call->setting_count; i++)
        check(grn_ranker_set_text(ranker, call->settings[i].name, call->settings[i].value));
    if (call->values[FLAG_SAVE_MODEL] && !grn_ranker_fits_model(ranker))
        fail(EXIT_USAGE, "%s fits no model to save", grn_ranker_method(ranker));
    return ranker;
}

static void protect(const invocation *call, const char *input)
{
    const char *const outputs[] = {call->values[FLAG_OUTPUT], call->values[FLAG_SAVE_MODEL]};
    struct stat read, written;
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++)
        if (input && outputs[i] && stat(input, &read) == 0 && S_ISREG(read.st_mode) &&
            stat(outputs[i], &written) == 0 && read.st_dev == written.st_dev &&
            read.st_ino == written.st_ino)
            fail(EXIT_FAILURE, "%s is also an input, and would be lost; write to another file",
                 outputs[i]);
}

grn_dataset *read_dataset(const invocation *call)
{
    grn_reader *reader;
    grn_dataset *data;
    check(grn_reader_new(call->ctx, &reader));
    own_reader(reader);
    pass_flags(call, TAKES_INPUT, grn_reader_options(reader));
    check(grn_reader_read(reader, call->operands[0], &data));
    own_dataset(data);
    for (int64_t i = 0; grn_dataset_source(data, i); i++)
        protect(call, grn_dataset_source(data, i));
    return data;
}

grn_network *read_network(const invocation *call, const char *path)
{
    grn_network *network;
    check(grn_network_read(call->ctx, path, &network));
    own_network(network);
    return network;
}

grn_result *run_ranker(const grn_ranker *ranker, const grn_dataset *data)
{
    grn_result *result;
    check(grn_ranker_run(ranker, data, &result));
    own_result(result);
    return result;
}

static int64_t top_of(const invocation *call)
{
    return call->values[FLAG_TOP] ? (int64_t)whole_number(call, FLAG_TOP, 1, INT64_MAX) : 0;
}

void check_outputs(const invocation *call)
{
    const char *format = value_or(call, FLAG_FORMAT, "tsv"),
               *output = value_or(call, FLAG_OUTPUT, "-");
    const char *model = call->values[FLAG_SAVE_MODEL];
    int64_t index = 0;
    while (grn_network_format_list(index) &&
           strcasecmp(format, grn_network_format_list(index)) != 0)
        index++;
    if (!grn_network_format_list(index))
        fail(EXIT_USAGE, "unknown format '%s'; see grn %s --help", format, call->command->name);
    top_of(call);
    if (model && strcmp(model, output) == 0)
        fail(EXIT_USAGE, "--save-model needs a file of its own");
    protect(call, call->values[FLAG_MODEL]);
    protect(call, call->values[FLAG_KNOCKOUTS]);
    for (int i = 0; i < call->operand_count; i++)
        protect(call, call->operands[i]);
    check(grn_context_check_destination(call->ctx, output));
    if (model)
        check(grn_context_check_destination(call->ctx, model));
}

void write_network(const invocation *call, const grn_network *network)
{
    check(grn_network_write(network, value_or(call, FLAG_OUTPUT, "-"),
                            value_or(call, FLAG_FORMAT, "tsv"), top_of(call)));
}
