/* Checks where the results will go, and writes networks and tables there. */
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "command.h"

char *path_in(const char *folder, const char *name)
{
    return text_of("%s/%s", folder, name);
}

void make_folder(const char *folder)
{
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        fail(EXIT_FAILURE, "cannot make the folder %s: %s", folder, strerror(errno));
}

word_list list_folder(const char *folder)
{
    struct dirent **entries;
    word_list names = {0};
    const int count = scandir(folder, &entries, NULL, NULL);
    if (count >= 0)
        own(entries, free);
    for (int i = 0; i < count; i++) {
        own(entries[i], free);
        append_word(&names, entries[i]->d_name);
    }
    return names;
}

static const flag OUTPUTS[] = {FLAG_OUTPUT,      FLAG_SAVE_MODEL,  FLAG_CURVES,     FLAG_RECORD,
                               FLAG_GUIDE_TABLE, FLAG_ON_OFF,      FLAG_THRESHOLDS, FLAG_P_VALUES,
                               FLAG_ADJUSTED_P,  FLAG_GROUP_TABLE, FLAG_EDGE_TABLE};
enum {
    OUTPUT_COUNT = sizeof OUTPUTS / sizeof *OUTPUTS
};

/* The folders that a run makes. */
static const flag FOLDERS[] = {FLAG_PER_TIME, FLAG_PER_GROUP, FLAG_CHECKPOINT};

static word_list inputs;

static const char *path_of(const invocation *call, flag output)
{
    return value_or(call, output, output == FLAG_OUTPUT ? "-" : NULL);
}

static const char *file_behind(const char *path, const char *stream)
{
    return path && strcmp(path, "-") == 0 ? stream : path;
}

static bool is_kind(const char *path, mode_t kind)
{
    struct stat status;
    return path && stat(path, &status) == 0 && (status.st_mode & S_IFMT) == kind;
}

static void keep_input_from(const char *output, const char *input)
{
    if (grn_is_same_file(file_behind(output, "/dev/stdout"), input))
        fail(EXIT_FAILURE, "%s is also an input, and would be lost; write to another file",
             file_behind(output, "standard output"));
}

void protect(const invocation *call, const char *input)
{
    input = file_behind(input, "/dev/stdin");
    if (!is_kind(input, S_IFREG))
        return;
    add_word(&inputs, text_of("%s", input)); /* it may belong to a dataset that is soon freed */
    for (int i = 0; i < OUTPUT_COUNT; i++)
        keep_input_from(path_of(call, OUTPUTS[i]), input);
}

static bool is_output(flag which)
{
    for (int i = 0; i < OUTPUT_COUNT; i++)
        if (OUTPUTS[i] == which)
            return true;
    return false;
}

/* The files within a folder are protected once it has been read. */
void protect_named_inputs(const invocation *call)
{
    for (flag which = 0; which < FLAG_COUNT; which++)
        if (FLAGS[which].argument && strcmp(FLAGS[which].argument, "FILE") == 0 &&
            !is_output(which))
            protect(call, call->values[which]);
    for (int i = 0; i < call->operand_count; i++)
        protect(call, call->operands[i]);
}

/* A terminal or /dev/null can take several outputs under different names. */
static bool collide(const char *first, const char *second)
{
    const char *file = file_behind(first, "/dev/stdout");
    return first && second &&
           (strcmp(first, second) == 0 ||
            (grn_is_same_file(file, file_behind(second, "/dev/stdout")) &&
             !is_kind(file, S_IFCHR)));
}

/* Fails if what `owner` writes at `path` is another option's output too. */
static void require_unshared(const invocation *call, flag owner, const char *path)
{
    for (int i = 0; i < OUTPUT_COUNT && OUTPUTS[i] != owner; i++)
        if (collide(path, path_of(call, OUTPUTS[i])))
            fail(EXIT_USAGE, "--%s needs a file of its own, but %s is also where --%s goes",
                 flag_name(owner), file_behind(path, "standard output"), flag_name(OUTPUTS[i]));
}

void check_file_in_folder(const invocation *call, flag folder, const char *path)
{
    for (int64_t i = 0; i < inputs.count; i++)
        keep_input_from(path, inputs.items[i]);
    require_unshared(call, folder, path);
    if (is_leader() && is_kind(call->values[folder], S_IFDIR))
        check(grn_context_check_destination(call->ctx, path));
}

/* Only the run tells the times, so any file that is named like one of theirs is at risk. */
void check_time_files(const invocation *call)
{
    const char *folder = call->values[FLAG_PER_TIME];
    word_list names = list_folder(folder);
    if (names.count == 0)
        return;
    for (int i = 0; i < OUTPUT_COUNT; i++)
        if (call->values[OUTPUTS[i]])
            append_word(&names, basename(text_of("%s", call->values[OUTPUTS[i]])));
    for (int64_t i = 0; i < names.count; i++)
        if (fnmatch("time[-0-9]*.tsv", names.items[i], 0) == 0)
            check_file_in_folder(call, FLAG_PER_TIME, path_in(folder, names.items[i]));
}

/* A new folder can be made wherever a file of its name could. */
void check_folder(const invocation *call, const char *folder)
{
    struct stat status;
    const char *name = path_in(dirname(text_of("%s", folder)), basename(text_of("%s", folder)));
    check(grn_context_check_destination(call->ctx,
                                        lstat(name, &status) == 0 ? path_in(name, ".grn") : name));
}

void check_new_project(const invocation *call, const char *folder)
{
    /* These are also the names of a lab's own files. */
    static const char *const written[] = {"expression.tsv", "samples.tsv", "regulators.txt",
                                          "targets.txt",    "gold.tsv",    "matrix.mtx",
                                          "genes.tsv",      "barcodes.tsv"};
    struct stat status;
    for (size_t i = 0; i < sizeof written / sizeof *written; i++)
        if (stat(path_in(folder, written[i]), &status) == 0)
            fail(EXIT_FAILURE, "%s has a %s already; remove it, or choose another folder", folder,
                 written[i]);
    check_folder(call, folder);
}

void check_outputs(const invocation *call)
{
    choice_of(call, FLAG_FORMAT, "format");
    count_or_zero(call, FLAG_TOP);
    count_or_zero(call, FLAG_TOP_PER_TARGET);
    count_or_zero(call, FLAG_TOP_PER_REGULATOR);
    protect_named_inputs(call);
    if (!is_leader())
        return;
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        const char *path = path_of(call, OUTPUTS[i]);
        require_unshared(call, OUTPUTS[i], path);
        if (path)
            check(grn_context_check_destination(call->ctx, path));
    }
    for (size_t i = 0; i < sizeof FOLDERS / sizeof *FOLDERS; i++)
        require_unshared(call, FOLDERS[i], call->values[FOLDERS[i]]);
    if (call->values[FLAG_PER_TIME])
        check_folder(call, call->values[FLAG_PER_TIME]);
    if (call->values[FLAG_PER_GROUP])
        check_folder(call, call->values[FLAG_PER_GROUP]);
}

void write_table(const invocation *call, const char *path, word_list cells, int64_t width)
{
    check(grn_context_write_table(call->ctx, path, cells.items, cells.count, width));
}

void write_network_to(const invocation *call, const grn_network *network, const char *path)
{
    check(grn_network_write(network, path, value_of(call, FLAG_FORMAT),
                            count_or_zero(call, FLAG_TOP)));
}

void write_network(const invocation *call, const grn_network *network)
{
    write_network_to(call, network, value_or(call, FLAG_OUTPUT, "-"));
}

void write_result(const invocation *call, const grn_result *result)
{
    if (call->values[FLAG_BY]) /* each group has had its own --top */
        check(grn_network_write(grn_result_network(result), value_or(call, FLAG_OUTPUT, "-"),
                                value_of(call, FLAG_FORMAT), 0));
    else
        write_network(call, grn_result_network(result));
    if (call->values[FLAG_RECORD])
        check(grn_context_write_text(call->ctx, call->values[FLAG_RECORD],
                                     grn_result_provenance(result)));
}
