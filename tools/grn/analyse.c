/* From expression to a folder of findings: each other subcommand's step in turn. */
#include <string.h>
#include <strings.h>

#include "analysis_folder.h"
#include "report/report.h"

/* Each step that follows the network takes the settings that start with its name and a dot. */
typedef enum {
    STEP_REGULONS,
    STEP_ACTIVITY,
    STEP_CONTRAST,
    STEP_NETWORK
} step;

static const char *const PREFIXES[STEP_NETWORK] = {"regulons.", "activity.", "contrast."};

/* The call with only that step's settings. */
static invocation call_for(const invocation *call, step wanted)
{
    invocation own = *call;
    own.settings = allocate(call->setting_count, sizeof *own.settings);
    own.setting_count = 0;
    for (int i = 0; i < call->setting_count; i++) {
        setting given = call->settings[i];
        step owner = 0;
        while (owner < STEP_NETWORK &&
               strncasecmp(given.name, PREFIXES[owner], strlen(PREFIXES[owner])) != 0)
            owner++;
        given.name += owner < STEP_NETWORK ? strlen(PREFIXES[owner]) : 0;
        if (owner == wanted)
            own.settings[own.setting_count++] = given;
    }
    return own;
}

static void record_message(void *record, grn_log_level level, const char *message)
{
    if (print_logged(level, message))
        append(json_object_get(record, level == GRN_LOG_NOTE ? "notes" : "warnings"),
               any_text(message));
}

static void record_messages(grn_context *ctx, json_t *record)
{
    put(record, "notes", json_array());
    put(record, "warnings", json_array());
    skip_repeated_messages();
    grn_context_set_log(ctx, record_message, record);
}

static void record_step(json_t *record, const char *name, const char *method,
                        const grn_options *options)
{
    json_t *entry = put(record, name, json_object());
    if (method)
        put(entry, "method", any_text(method));
    json_t *values = put(entry, "options", json_object());
    for (int64_t i = 0; i < grn_options_count(options); i++)
        put(values, grn_options_name(options, i), any_text(grn_options_value(options, i)));
}

/* Without --by, conditions are compared within cell types, as far as the annotations show them. */
static void choose_groups(invocation *call, const grn_dataset *data)
{
    const char **values = call->values, *types, *conditions;
    if (values[FLAG_BY])
        return;
    check(grn_dataset_evident_groups(data, &types, &conditions));
    values[FLAG_BY] = conditions ? conditions : types;
    if (conditions && !values[FLAG_WITHIN])
        values[FLAG_WITHIN] = types;
    for (flag which = FLAG_UNIT; which <= FLAG_REFERENCE; which++)
        if (values[which] && !values[FLAG_BY])
            fail(EXIT_USAGE, "--%s needs --by", flag_name(which));
    print_logged(
        GRN_LOG_NOTE,
        !values[FLAG_BY] ? "no annotation evidently gives groups; --by names one"
        : values[FLAG_WITHIN]
            ? text_of("the groups of %s are compared within each %s; --by overrides this",
                      values[FLAG_BY], values[FLAG_WITHIN])
            : text_of("the groups of %s are compared; --by overrides this", values[FLAG_BY]));
}

/* A mistyped name should not wait for the network. */
static void check_design(const invocation *call, const grn_dataset *data)
{
    const char *const *values = call->values;
    grn_dataset *reference = NULL;
    for (flag which = FLAG_BY; which <= FLAG_WITHIN; which++)
        if (values[which] && grn_dataset_find_annotation(data, GRN_AXIS_SAMPLES, values[which]) < 0)
            groups_of(data, values[which]);
    if (values[FLAG_REFERENCE] && strcasecmp(values[FLAG_REFERENCE], "rest") != 0)
        check(grn_dataset_where(data, values[FLAG_BY], &values[FLAG_REFERENCE], 1, &reference));
    grn_dataset_free(reference);
    if (values[FLAG_BY] && has_perturbations(data))
        warn(
            "the regulons are chosen by the perturbations, so any contrast of those is optimistic");
}

static void write_activity(const invocation *call, const findings *found)
{
    const char *column = value_or(call, FLAG_WITHIN, call->values[FLAG_BY]);
    check(grn_activity_write(found->activity, analysis_path(call, FILE_ACTIVITY)));
    if (HAS_HDF5)
        check(grn_activity_write(found->activity, analysis_path(call, FILE_ANNDATA)));
    else
        warn("this build has no HDF5, so activity.h5ad is not written");
    if (column)
        check(grn_activity_write_by_group(found->activity,
                                          groups_of(grn_activity_dataset(found->activity), column),
                                          analysis_path(call, FILE_GROUPS)));
}

static const char *provenance_with(const grn_result *result, json_t *record)
{
    json_t *whole = parse_json(grn_result_provenance(result));
    put(whole, "analysis", json_incref(record));
    return text_of("%s\n", json_as_text(whole, JSON_INDENT(2)));
}

static void run(const invocation *given)
{
    invocation call = call_for(given, STEP_NETWORK);
    const invocation regulon_call = call_for(given, STEP_REGULONS),
                     activity_call = call_for(given, STEP_ACTIVITY);
    const grn_ranker *ranker = make_ranker(&call, false);
    grn_pruner *pruner = make_pruner(&regulon_call);
    grn_regulon_rule *rule = make_regulon_rule(&regulon_call);
    grn_estimator *estimator = make_estimator(&call, FLAG_ACTIVITY);
    json_t *record = own_json(json_object());
    apply_settings(&activity_call, grn_estimator_options(estimator));
    check_analysis_folder(&call);
    record_messages(call.ctx, record);

    grn_dataset *data = read_dataset(&call);
    check_analysis_inputs(&call);
    check(grn_dataset_recognise_regulators(data));
    choose_groups(&call, data);
    grn_contrast *contrast = make_contrast(&call);
    const invocation contrast_call = call_for(given, STEP_CONTRAST);
    apply_settings(&contrast_call, grn_contrast_options(contrast));
    check_design(&call, data);

    grn_job *job = make_job(&call, ranker, data);
    limit_by_default(&call, ranker, data, job);
    const grn_result *result = infer_into_folder(&call, job);
    findings found = {.input = call.operands[0],
                      .network = grn_result_network(result),
                      .columns = {call.values[FLAG_WITHIN], call.values[FLAG_BY]}};

    found.regulons = prune(&call, pruner, run_regulon_rule(rule, found.network, data));
    check(grn_regulons_write(found.regulons, analysis_path(&call, FILE_REGULONS), NULL));
    record_step(record, "regulons", grn_regulon_rule_name(rule), grn_regulon_rule_options(rule));
    if (pruner) {
        check(grn_regulons_write(found.regulons, analysis_path(&call, FILE_MOTIFS), NULL));
        record_step(record, "motifs", NULL, grn_pruner_options(pruner));
    }

    found.activity = run_estimator(estimator, found.regulons, data);
    write_activity(&call, &found);
    record_step(record, "activity", grn_estimator_method(estimator),
                grn_estimator_options(estimator));

    if (call.values[FLAG_BY]) {
        found.regulators = contrast_regulators(contrast, found.activity);
        found.edges = contrast_edges(contrast, found.regulons, data);
        check(grn_differences_write(found.regulators, analysis_path(&call, FILE_CONTRASTS)));
        check(grn_differences_write(found.edges, analysis_path(&call, FILE_EDGE_CONTRASTS)));
        record_step(record, "contrast", NULL, grn_contrast_options(contrast));
    }

    found.provenance = provenance_with(result, record);
    check(
        grn_context_write_text(call.ctx, analysis_path(&call, FILE_PROVENANCE), found.provenance));
    write_findings_report(&call, &found, analysis_path(&call, FILE_REPORT));
    close_analysis_folder(&call);
    print_logged(GRN_LOG_NOTE, text_of("%lld regulons were scored; open %s",
                                       (long long)grn_activity_column_count(found.activity),
                                       analysis_path(&call, FILE_REPORT)));
}

const subcommand analyse_command = {
    .name = "analyse",
    .usage = "[OPTION]... -o FOLDER INPUT",
    .summary = "Finds which regulators drive which cells or conditions, from counts to a report.",
    .details = "It infers the network, chooses regulons, scores their activity in each sample, and "
               "compares the groups. FOLDER gets a table for each step, and report.html. If the "
               "run is stopped, the same command resumes it. Options of the later steps are set as "
               "regulons.OPTION, activity.OPTION and contrast.OPTION.",
    .examples = {{"grn analyse -o findings study",
                  "Everything, with the groups that the annotations evidently give."},
                 {"grn analyse --by cell_type --unit donor --activity aucell -o types study",
                  "Compare each cell type with the rest, across donors, by AUCell."}},
    .flags = TAKES(METHOD) | TAKES(SET) | (TAKES_INPUT & ~TAKES(BY)) | TAKES_DESIGN |
             TAKES(REGULON_RULE) | TAKES_MOTIFS | TAKES(ACTIVITY) | TAKES_RUN | TAKES(DEVICE) |
             TAKES(OUTPUT),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
