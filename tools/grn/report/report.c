#include "report.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DRAWN = 1000
};

#define TAKES_ACCURACY (TAKES_SCORING | TAKES(REGULATORS) | TAKES(TARGETS))
#define TAKES_COMPARING (TAKES(UNIT) | TAKES(WITHIN) | TAKES(REFERENCE))
#define TAKES_EXPRESSION                                                                           \
    ((TAKES_READING & ~(TAKES_ACCURACY | TAKES(LIST_COLUMN))) | TAKES(PREPARE) | TAKES(WHERE) |    \
     TAKES(BY) | TAKES_COMPARING | TAKES(REGULON_FILE) | TAKES(UNCUT) | TAKES(ESTIMATOR))

extern const char page_body[], page_style[], page_script[];

/* Without the folders, which would tell those who are sent the page about the sender's machine. */
static const char *file_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : basename(text_of("%s", path));
}

static const char *scoring_flags(const invocation *call)
{
    word_list given = {0};
    for (flag which = 0; which < FLAG_COUNT; which++) {
        if (!(TAKES_ACCURACY >> which & 1) || !call->values[which])
            continue;
        if (!call->values[FLAG_GOLD])
            fail(EXIT_USAGE, "--%s says how to score, so it needs --gold", flag_name(which));
        add_word(&given, FLAGS[which].argument
                             ? text_of("--%s %s", flag_name(which), file_name(call->values[which]))
                             : text_of("--%s", flag_name(which)));
    }
    return joined(given, " ");
}

/* JSON has '<' only in strings, where its escape cannot end the script element. */
static const char *script_safe(const json_t *report)
{
    const char *text = json_as_text(report, JSON_COMPACT);
    static const char escape[] = "\\u003c";
    char *safe = allocate((int64_t)strlen(text), strlen(escape)), *end = safe;
    for (; *text; text++) {
        if (*text == '<')
            end = stpcpy(end, escape);
        else
            *end++ = *text;
    }
    return safe;
}

static void write_page(const invocation *call, json_t *report, const listed_edges *listed,
                       const char *path)
{
    int64_t drawn = (int64_t)whole_number(call, FLAG_DRAWN, 1, INT64_MAX);
    if (drawn > listed->count)
        drawn = listed->count;
    if (drawn > MAX_DRAWN) {
        warn("only the best %d edges are drawn, since a fuller drawing is illegible", MAX_DRAWN);
        drawn = MAX_DRAWN;
    }
    describe_drawing(report, listed, drawn);
    const char *page = text_of(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<style>\n%s</style>\n%s"
        "<script id=\"report\" type=\"application/json\">%s</script>\n"
        "<script>\n\"use strict\";\n%s</script>\n</html>\n",
        page_style, page_body, script_safe(report), page_script);
    check(grn_context_write_text(call->ctx, path, page));
}

static json_t *start_report(const char *input)
{
    json_t *report = own_json(json_object());
    put(report, "version", any_text(grn_version()));
    put(report, "name", any_text(file_name(input)));
    put(report, "cut", any_number(FDR_CUT));
    return report;
}

void write_findings_report(const invocation *call, const findings *found, const char *path)
{
    json_t *report = start_report(found->input);
    if (found->provenance)
        put(report, "provenance", json_incref(parse_json(found->provenance)));
    describe_findings(report, found);
    const listed_edges listed = describe_edges(report, found->network);
    write_page(call, report, &listed, path);
}

static void check_flags(const invocation *call)
{
    whole_number(call, FLAG_DRAWN, 1, INT64_MAX);
    for (flag which = 0; which < FLAG_COUNT; which++) {
        if (!(TAKES_EXPRESSION >> which & 1) || !call->values[which])
            continue;
        if (call->operand_count < 2)
            fail(EXIT_USAGE, "--%s needs the expression data; name them after the network",
                 flag_name(which));
        if (TAKES_COMPARING >> which & 1 && !call->values[FLAG_BY])
            fail(EXIT_USAGE, "--%s says how to compare groups, so it needs --by", flag_name(which));
    }
}

static void run(const invocation *call)
{
    const char *gold = call->values[FLAG_GOLD], *provenance = call->values[FLAG_PROVENANCE];
    check_flags(call);
    json_t *report = start_report(call->operands[call->operand_count - 1]);
    put(report, "scoring", any_text(scoring_flags(call)));
    check_outputs(call);
    if (provenance)
        put(report, "provenance", json_incref(read_json(provenance)));
    grn_scorer *scorer = gold ? make_scorer(call) : NULL;
    const grn_network *network = read_network(call, call->operands[0], NULL, NULL);
    const grn_network *truth = gold ? read_network(call, gold, NULL, network) : NULL;

    const listed_edges listed = describe_edges(report, network);
    if (gold) {
        narrow_scorer(call, truth, scorer);
        check(grn_scorer_run(scorer, network, truth));
        describe_accuracy(report, scorer, truth, &listed, call->values[FLAG_UNDIRECTED] != NULL);
    }
    if (call->operand_count > 1) {
        const findings found = find_in_expression(call, network);
        describe_findings(report, &found);
    }
    write_page(call, report, &listed, value_or(call, FLAG_OUTPUT, "-"));
}

const subcommand report_command = {
    .name = "report",
    .usage = "[OPTION]... NETWORK [INPUT]",
    .summary = "Describes a network in one self-contained web page.",
    .details = "The page has a drawing of the strongest edges, the hubs, a table to search and the "
               "distribution of scores. The provenance of a screen adds its calibration and its "
               "guides. The drawing needs Graphviz's dot on the PATH. With the expression data, "
               "the page starts with each regulator's activity and targets, and --by adds each "
               "group's top regulators and the differences between the groups.",
    .examples = {{"grn report -o net.html net.tsv", "A page to open in a browser, or to send on."},
                 {"grn report --gold gold.tsv --provenance net.json --top 60 -o net.html net.tsv",
                  "Add the accuracy and how the network was made, and draw fewer edges."},
                 {"grn report --by cell_type -o types.html cells.tsv study",
                  "Show which regulators are active in each cell type."}},
    .flags = TAKES_ACCURACY | TAKES(LIST_COLUMN) | TAKES_NETWORK_INPUT | TAKES(PROVENANCE) |
             TAKES(DRAWN) | TAKES_EXPRESSION | TAKES(OUTPUT) | TAKES_RUN,
    .min_operands = 1,
    .max_operands = 2,
    .run = run,
};
