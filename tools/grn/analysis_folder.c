#include "analysis_folder.h"

#include <errno.h>
#include <fnmatch.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const NAMES[FILE_COUNT] = {
    [FILE_PROVENANCE] = "provenance.json",
    [FILE_NETWORK] = "network.tsv",
    [FILE_REGULONS] = "regulons.tsv",
    [FILE_MOTIFS] = "motifs.csv",
    [FILE_ACTIVITY] = "activity.tsv",
    [FILE_ANNDATA] = "activity.h5ad",
    [FILE_GROUPS] = "groups.tsv",
    [FILE_CONTRASTS] = "contrasts.tsv",
    [FILE_EDGE_CONTRASTS] = "edge_contrasts.tsv",
    [FILE_REPORT] = "report.html",
};

const char *analysis_path(const invocation *call, analysis_file which)
{
    return path_in(call->values[FLAG_OUTPUT], NAMES[which]);
}

static const char *checkpoint_of(const invocation *call)
{
    return path_in(call->values[FLAG_OUTPUT], "analysis.checkpoint");
}

/* It is there once the checkpoint's network has been written. */
static const char *mark_of(const invocation *call)
{
    return path_in(checkpoint_of(call), "network.written");
}

static bool exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

static void remove_file(const char *path)
{
    if (unlink(path) != 0 && errno != ENOENT)
        fail(EXIT_FAILURE, "cannot remove %s: %s", path, strerror(errno));
}

static bool holds_analysis(const invocation *call)
{
    json_t *provenance = json_load_file(analysis_path(call, FILE_PROVENANCE), 0, NULL);
    const bool finished = json_object_get(provenance, "analysis") != NULL;
    json_decref(provenance);
    return finished || exists(checkpoint_of(call));
}

void check_analysis_folder(const invocation *call)
{
    const char *folder = required_value(call, FLAG_OUTPUT);
    if (strcmp(folder, "-") == 0)
        fail(EXIT_USAGE, "grn analyse writes a folder, and not standard output");
    check_folder(call, folder);
    if (holds_analysis(call))
        return;
    for (analysis_file which = 0; which < FILE_COUNT; which++)
        if (exists(analysis_path(call, which)))
            fail(EXIT_FAILURE,
                 "%s has a %s that grn analyse did not write; move it, or choose another folder",
                 folder, NAMES[which]);
}

void check_analysis_inputs(const invocation *call)
{
    protect_named_inputs(call);
    for (analysis_file which = 0; which < FILE_COUNT; which++)
        check_file_in_folder(call, FLAG_OUTPUT, analysis_path(call, which));
}

static void empty_checkpoint(const invocation *call)
{
    const word_list names = list_folder(checkpoint_of(call));
    for (int64_t i = 0; i < names.count; i++)
        if (fnmatch("*.journal", names.items[i], 0) == 0)
            remove_file(path_in(checkpoint_of(call), names.items[i]));
    remove_file(mark_of(call));
}

const grn_result *infer_into_folder(const invocation *call, grn_job *job)
{
    grn_result *result;
    make_folder(call->values[FLAG_OUTPUT]);
    make_folder(checkpoint_of(call));
    check(grn_job_set_checkpoint(job, checkpoint_of(call)));
    grn_status status = grn_job_run(job, &result);
    /* The checkpoint of another job is refused only while it is the sole record of that work. */
    if (status == GRN_ERROR_DATA && exists(mark_of(call))) {
        empty_checkpoint(call);
        status = grn_job_run(job, &result);
    }
    check(status);
    own_result(result);
    for (analysis_file which = 0; which < FILE_COUNT; which++)
        if (which != FILE_NETWORK)
            remove_file(analysis_path(call, which));
    check(
        grn_network_write(grn_result_network(result), analysis_path(call, FILE_NETWORK), NULL, 0));
    check(grn_context_write_text(call->ctx, mark_of(call), ""));
    return result;
}

void close_analysis_folder(const invocation *call)
{
    empty_checkpoint(call);
    (void)rmdir(checkpoint_of(call)); /* it stays if someone has put a file in it */
}
