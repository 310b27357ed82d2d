#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "command.h"

static const char *group_extension(const invocation *call)
{
    static const char *const own[] = {"sif", "graphml", "dot"};
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        if (strcasecmp(value_or(call, FLAG_FORMAT, ""), own[i]) == 0)
            return own[i];
    return "tsv";
}

static const char *path_of_each(const invocation *call, const char *name)
{
    return call->values[FLAG_BY]
               ? path_in(call->values[FLAG_PER_GROUP],
                         text_of("%s.%s", group_file_name(name), group_extension(call)))
               : path_in(call->values[FLAG_PER_TIME], text_of("time%s.tsv", name));
}

static void check_group_files(const invocation *call, const grn_dataset *data)
{
    const grn_grouping *groups = read_groups(call, data);
    for (int64_t group = 0; group < grn_grouping_count(groups); group++)
        check_file_in_folder(call, FLAG_PER_GROUP,
                             path_of_each(call, grn_grouping_name(groups, group)));
}

/* A file for each group or time. */
static void write_each(const invocation *call, const grn_result *result, const char *folder)
{
    if (grn_result_network_count(result) == 0)
        fail(EXIT_USAGE,
             "--per-time needs --method keller with --set times=all, or a list of times");
    make_folder(folder);
    for (int64_t i = 0; i < grn_result_network_count(result); i++) {
        const char *name = grn_result_network_name(result, i);
        grn_network *network;
        check(grn_result_network_at(result, i, &network));
        own_network(network);
        write_network_to(call, network, path_of_each(call, name));
    }
}

static const char *number_field(double value)
{
    return isnan(value) ? "NA" : text_of("%.3g", value);
}

static void write_guides(const invocation *call, const grn_result *result)
{
    static const char *const header[] = {"guide",      "gene",       "samples",
                                         "efficiency", "own_effect", "status"};
    const int64_t width = sizeof header / sizeof *header;
    word_list cells = {0};
    if (grn_result_guide_count(result) == 0)
        fail(EXIT_FAILURE,
             "--guide-table needs a screen, without resamples; the network is written");
    append_words(&cells, header, width);
    for (int64_t i = 0; i < grn_result_guide_count(result); i++) {
        const char *name, *gene;
        int64_t samples;
        double efficiency, own_effect;
        grn_guide_status status;
        check(
            grn_result_guide(result, i, &name, &gene, &samples, &efficiency, &own_effect, &status));
        const char *const row[] = {name,
                                   gene,
                                   text_of("%lld", (long long)samples),
                                   number_field(efficiency),
                                   number_field(own_effect),
                                   grn_guide_status_name(status)};
        append_words(&cells, row, width);
    }
    write_table(call, call->values[FLAG_GUIDE_TABLE], cells, width);
}

static void check_groups(const invocation *call)
{
    const char *const *values = call->values;
    if (values[FLAG_PER_GROUP] && !values[FLAG_BY])
        fail(EXIT_USAGE, "--per-group needs --by");
    if (values[FLAG_BY] &&
        (values[FLAG_SAVE_MODEL] || values[FLAG_PER_TIME] || values[FLAG_GUIDE_TABLE]))
        fail(EXIT_USAGE, "--by takes no --save-model, --per-time or --guide-table; choose one "
                         "group with --where");
}

/* The job can drop the other edges as it goes, unless they are still wanted: a shard holds every
 * edge, and a matrix shows which pairs were not scored. */
static bool job_takes_top(const invocation *call)
{
    return call->values[FLAG_BY] || !(call->values[FLAG_SHARD] ||
                                      strcasecmp(value_or(call, FLAG_FORMAT, ""), "matrix") == 0);
}

typedef struct {
    int64_t index, count;
} shard;

static shard parse_shard(const invocation *call)
{
    const char *text = call->values[FLAG_SHARD];
    char *end;
    shard wanted = {.index = strtoll(text, &end, 10) - 1};
    if (*end == '/')
        wanted.count = strtoll(end + 1, &end, 10);
    if (*end || wanted.index < 0 || wanted.index >= wanted.count || wanted.count > INT32_MAX)
        fail(EXIT_USAGE, "--shard takes I/N, with I from 1 to N, not '%s'", text);
    if (call->values[FLAG_SAVE_MODEL] || call->values[FLAG_PER_TIME] || call->values[FLAG_RECORD] ||
        call->values[FLAG_GUIDE_TABLE])
        fail(EXIT_USAGE, "--shard writes only a shard; give --provenance to grn merge, and use "
                         "grn-mpi for a model or a network at each time");
    if (!call->values[FLAG_DRY_RUN] && !call->values[FLAG_OUTPUT] && isatty(STDOUT_FILENO))
        fail(EXIT_USAGE, "a shard is not text; name a file for it with -o");
    if (call->values[FLAG_TOP] || call->values[FLAG_FORMAT])
        warn("a shard holds every edge; give --top and --format to grn merge");
    return wanted;
}

static void print_forecast(const invocation *call, grn_job *job, double reading)
{
    int64_t bytes;
    double running, writing;
    check(grn_job_estimate_memory(job, &bytes));
    check(grn_job_forecast(job, &running, &writing));
    if (call->values[FLAG_TOP]) /* few of the edges are written */
        writing = 0;
    printf("seconds\t%.1f\nseconds_reading\t%.1f\nseconds_running\t%.1f\nseconds_writing\t%.1f\n"
           "memory_mb\t%s\n",
           reading + running + writing, reading, running, writing, megabytes(bytes));
}

static void run(const invocation *call)
{
    const grn_ranker *ranker = make_ranker(call, call->values[FLAG_SAVE_MODEL] != NULL);
    const shard part = call->values[FLAG_SHARD] ? parse_shard(call) : (shard){0};
    check_groups(call);
    check_outputs(call);
    const double started = seconds_now();
    const grn_dataset *data = read_dataset(call);
    grn_job *job = make_job(call, ranker, data);
    check(grn_job_set_groups(job, call->values[FLAG_BY]));
    if (call->values[FLAG_PER_GROUP])
        check_group_files(call, data);
    if (call->values[FLAG_PER_TIME])
        check_time_files(call);
    if (job_takes_top(call)) {
        check(grn_job_set_top(job, count_or_zero(call, FLAG_TOP)));
        limit_by_default(call, ranker, data, job);
    }
    if (call->values[FLAG_DRY_RUN]) {
        print_forecast(call, job, seconds_now() - started);
        return;
    }
    if (part.count > 0) {
        check(grn_job_write_shard(job, part.index, part.count, value_or(call, FLAG_OUTPUT, "-")));
        return;
    }
    const grn_result *result = run_job(job);
    write_result(call, result);
    if (call->values[FLAG_SAVE_MODEL])
        check(grn_model_write(grn_result_model(result), call->values[FLAG_SAVE_MODEL]));
    if (call->values[FLAG_GUIDE_TABLE])
        write_guides(call, result);
    const char *folder = value_or(call, FLAG_PER_GROUP, call->values[FLAG_PER_TIME]);
    if (folder)
        write_each(call, result, folder);
}

const subcommand infer_command = {
    .name = "infer",
    .usage = "[OPTION]... INPUT",
    .summary = "Ranks the edges from regulators to targets.",
    .details = "INPUT is a file, a folder, or - for standard input. grn methods describes the "
               "methods and their options.",
    .examples =
        {{"grn infer --regulators tfs.txt --samples samples.tsv -o net.tsv expression.tsv",
          "The most accurate ranking, from a table and what was done to each sample."},
         {"grn infer --method clr --top 5000 -o quick.tsv expression.tsv",
          "A quick look, keeping the best edges."},
         {"grn infer --method tlclr-inferelator --set resamples=20 --set tlclr.bins=8 experiment",
          "A pipeline on bootstrap samples, with an option of one of its parts."},
         {"grn infer --method boosting --dry-run experiment",
          "Forecast the time and memory of a long run."},
         {"grn infer --method boosting --checkpoint work --shard 1/2 -o 1.shard experiment",
          "Do half of it, so that the same command resumes after a crash."}},
    .flags = TAKES(METHOD) | TAKES(SET) | TAKES_INPUT | TAKES_RUN | TAKES_NETWORK_OUTPUT |
             TAKES(SAVE_MODEL) | TAKES(GUIDE_TABLE) | TAKES(PER_TIME) | TAKES(DEVICE) |
             TAKES(RECORD) | TAKES(PER_GROUP) | TAKES(TOP_PER_TARGET) | TAKES(TOP_PER_REGULATOR) |
             TAKES(ALL_EDGES) | TAKES(CHECKPOINT) | TAKES(SHARD) | TAKES(DRY_RUN),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
