/* Reads the expression data that a subcommand names, and takes the part of it that is wanted. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "command.h"
#include "guard.h"

enum {
    LONGEST_FILE_NAME = 200 /* which leaves room for an extension and a temporary suffix */
};

/* Cuts `*text` at the first of `stops` with no backslash before it, and returns what came before,
 * without such backslashes. `*text` becomes NULL if there is none. */
static const char *next_item(const char **text, const char *stops)
{
    const char *next = *text;
    char *item = allocate((int64_t)strlen(next) + 1, 1), *end = item;
    for (; *next && !strchr(stops, *next); next++) {
        next += *next == '\\' && next[1] && strchr(",=\\", next[1]);
        *end++ = *next;
    }
    *text = *next ? next + 1 : NULL;
    return item;
}

static void add_items(word_list *items, const char *text)
{
    while (text)
        add_word(items, next_item(&text, ","));
}

typedef struct {
    const char *column;
    word_list values;
} condition;

static const condition *parse_conditions(word_list given)
{
    condition *conditions = allocate(given.count, sizeof *conditions);
    for (int64_t i = 0; i < given.count; i++) {
        const char *rest = given.items[i];
        conditions[i].column = next_item(&rest, "=");
        if (!*conditions[i].column || !rest || !*rest)
            fail(EXIT_USAGE, "--where takes COLUMN=VALUE[,VALUE], not '%s'", given.items[i]);
        add_items(&conditions[i].values, rest);
    }
    return conditions;
}

static void release_latest(void *place)
{
    grn_dataset_free(*(grn_dataset **)place);
}

/* Each step's input is freed as soon as the step is done. */
typedef struct {
    grn_dataset *latest, *next;
} chain;

static void advance(chain *data, grn_status status)
{
    check(status);
    grn_dataset_free(data->latest);
    data->latest = data->next;
}

static bool fits_model(const invocation *call)
{
    return call->command == &predict_command || call->values[FLAG_SAVE_MODEL];
}

static bool does_best_on_counts(const char *method)
{
    return is_for_screens(method) || strcasecmp(method, "posterior") == 0 ||
           strcasecmp(method, "factor") == 0;
}

/* NULL if the subcommand names none. The default regulons are chosen on the data as auto read them.
 */
static const char *methods_of(const invocation *call)
{
    if (call->command == &regulons_command)
        return strcasecmp(regulon_rule_of(call), "stable") == 0 ? "auto" : NULL;
    return takes(call->command, FLAG_METHOD) ? value_of(call, FLAG_METHOD)
                                             : call->values[FLAG_METHODS];
}

static bool all_are(const char *methods, bool (*test)(const char *method))
{
    bool all = true;
    for (const char *const *method = split_list(methods); *method; method++)
        all = all && test(*method);
    return all;
}

/* The published methods take X as it is given, and so does a model, whose predictions are in the
 * units of its input. */
static bool prefers_counts(const invocation *call)
{
    const char *methods = methods_of(call);
    return methods && !call->values[FLAG_PREPARE] && !fits_model(call) &&
           all_are(methods, does_best_on_counts);
}

static bool takes_unmeasured_regulators(const char *method)
{
    return strcasecmp(method, "auto") == 0;
}

/* Regulators that are not measured would change the ranks and backgrounds of other methods, and a
 * model has no level for them. */
static void add_priors(const invocation *call, grn_dataset *data)
{
    const char *methods = call->command == &inspect_command ? "auto" : methods_of(call);
    const bool adds = methods && !fits_model(call) && all_are(methods, takes_unmeasured_regulators);
    for (int64_t i = 0; i < call->priors.count; i++)
        check((adds ? grn_dataset_add_prior : grn_dataset_add_prior_among_genes)(
            data, read_network(call, call->priors.items[i], data, NULL)));
    if (adds)
        check(grn_dataset_narrow_regulators(data));
}

static void adjust(const invocation *call, chain *data)
{
    word_list columns = {0};
    for (int64_t i = 0; i < call->covariates.count; i++)
        add_items(&columns, call->covariates.items[i]);
    advance(data, grn_dataset_adjust(data->latest, columns.items, columns.count, fits_model(call),
                                     &data->next));
}

enum {
    KINDS = GRN_PERTURBATION_OVEREXPRESSION + 1
};

static const char *column_of(const invocation *call, int kind)
{
    return call->values[FLAG_KNOCKOUT_COLUMN + kind];
}

static bool names_columns(const invocation *call)
{
    return column_of(call, 0) || column_of(call, 1) || column_of(call, 2);
}

/* --control and --guide-column go with the columns that are named, or else with a sheet's own. */
static bool describes_sheet(const invocation *call)
{
    static const char *const own[KINDS] = {"knockout", "knockdown", "overexpression"};
    for (int kind = 0; kind < KINDS; kind++)
        if (column_of(call, kind) && strcasecmp(column_of(call, kind), own[kind]) == 0)
            return true;
    return !names_columns(call);
}

static bool seeks_screen(const invocation *call)
{
    const char *methods = methods_of(call);
    bool seeks = call->command == &inspect_command || call->values[FLAG_CONTROL] ||
                 call->values[FLAG_GUIDE_COLUMN];
    for (const char *const *method = methods ? split_list(methods) : NULL; method && *method;
         method++)
        seeks = seeks || is_for_screens(*method);
    return seeks;
}

static bool has_label(const grn_dataset *data, const char *column, const char *label)
{
    const int64_t place = grn_dataset_find_annotation(data, GRN_AXIS_SAMPLES, column);
    for (int64_t s = 0; place >= 0 && s < grn_dataset_sample_count(data); s++) {
        const char *text = grn_dataset_annotation_text(data, GRN_AXIS_SAMPLES, place, s);
        if (text && strcmp(text, label) == 0)
            return true;
    }
    return false;
}

/* Leaves out the labels that belong only to the columns of other kinds. */
static word_list controls_of(const invocation *call, const grn_dataset *data, word_list controls,
                             int kind)
{
    word_list own = {0};
    for (int64_t i = 0; i < controls.count; i++) {
        bool elsewhere = false;
        for (int other = 0; other < KINDS; other++)
            elsewhere = elsewhere || has_label(data, column_of(call, other), controls.items[i]);
        if (!elsewhere || has_label(data, column_of(call, kind), controls.items[i]))
            add_word(&own, controls.items[i]);
    }
    return own;
}

bool has_perturbations(const grn_dataset *data)
{
    return grn_dataset_kind_count(data, GRN_SAMPLE_KNOCKOUT) ||
           grn_dataset_kind_count(data, GRN_SAMPLE_KNOCKDOWN) ||
           grn_dataset_kind_count(data, GRN_SAMPLE_OVEREXPRESSION);
}

static void perturb(const invocation *call, chain *data)
{
    const char *guides = call->values[FLAG_GUIDE_COLUMN];
    word_list controls = {0};
    add_items(&controls, call->values[FLAG_CONTROL]);
    for (int kind = 0; kind < KINDS; kind++) {
        if (!column_of(call, kind))
            continue;
        const word_list own = controls_of(call, data->latest, controls, kind);
        advance(data, grn_dataset_with_perturbations(data->latest, column_of(call, kind),
                                                     (grn_perturbation)kind, own.items, own.count,
                                                     guides, &data->next));
    }
    if (names_columns(call) || !seeks_screen(call))
        return;
    check(grn_dataset_find_perturbations(data->latest, controls.items, controls.count, guides,
                                         &data->next));
    if (data->next)
        advance(data, GRN_OK);
    if ((controls.count || guides) && !has_perturbations(data->latest))
        fail(EXIT_USAGE,
             "--%s needs perturbations; give --knockout-column, --knockdown-column or "
             "--overexpression-column",
             flag_name(guides ? FLAG_GUIDE_COLUMN : FLAG_CONTROL));
}

grn_dataset *read_dataset_at(const invocation *call, const char *path)
{
    const condition *conditions = parse_conditions(call->conditions);
    grn_reader *reader;
    chain *data = allocate(1, sizeof *data);
    own(&data->latest, release_latest);
    check(grn_reader_new(call->ctx, &reader));
    own_reader(reader);
    pass_flags(call, TAKES_READING, grn_reader_options(reader));
    if (describes_sheet(call))
        pass_flags(call, TAKES(CONTROL) | TAKES(GUIDE_COLUMN), grn_reader_options(reader));
    if (prefers_counts(call))
        check(grn_options_set_text(grn_reader_options(reader), "prefer-counts", "true"));
    advance(data, read_guarded(reader, path, &data->next));
    for (int64_t i = 0; grn_dataset_source(data->latest, i); i++)
        protect(call, grn_dataset_source(data->latest, i));

    for (const condition *next = conditions; next < conditions + call->conditions.count; next++)
        advance(data, grn_dataset_where(data->latest, next->column, next->values.items,
                                        next->values.count, &data->next));
    /* Preparations come before --genes, since a sample's depth is that of all its genes. */
    const char *const *names =
        call->values[FLAG_PREPARE] ? split_list(call->values[FLAG_PREPARE]) : NULL;
    for (; names && *names; names++)
        advance(data, grn_dataset_prepare(data->latest, *names, &data->next));
    if (call->values[FLAG_GENES]) {
        const grn_gene_list *genes = read_gene_list(call, FLAG_GENES, data->latest, NULL);
        advance(data, grn_dataset_keep_genes(data->latest, grn_gene_list_names(genes),
                                             grn_gene_list_count(genes), &data->next));
    }
    perturb(call, data);
    add_priors(call, data->latest);
    /* Each gene is adjusted by itself, so doing this after --genes only saves time. */
    if (call->values[FLAG_ADJUST])
        adjust(call, data);
    return data->latest;
}

grn_dataset *read_dataset(const invocation *call)
{
    return read_dataset_at(call, call->operands[0]);
}

const grn_grouping *groups_of(const grn_dataset *data, const char *column)
{
    grn_grouping *groups;
    check(grn_grouping_new(data, column, &groups));
    own_grouping(groups);
    return groups;
}

const grn_grouping *read_groups(const invocation *call, const grn_dataset *data)
{
    return call->values[FLAG_BY] ? groups_of(data, call->values[FLAG_BY]) : NULL;
}

grn_dataset *view_group(const grn_grouping *groups, int64_t group)
{
    grn_dataset *view;
    check(grn_grouping_view(groups, group, &view));
    own_dataset(view);
    return view;
}

void check_in_group(grn_status status, const invocation *call, const char *group)
{
    if (group && status == GRN_ERROR_DATA)
        fail(EXIT_FAILURE, "in the group %s = %s, %s", call->values[FLAG_BY], group,
             grn_context_error(call->ctx));
    check(status);
}

static bool is_safe(unsigned char letter, bool first)
{
    return letter >= 0x80 || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || strchr(first ? "_+" : "_+-.", letter);
}

const char *group_file_name(const char *group)
{
    char *name = allocate((int64_t)strlen(group) + 1, 3), *end = name;
    uint64_t hash = 0xcbf29ce484222325U; /* FNV-1a */
    for (const char *next = group; *next; next++) {
        const unsigned char letter = (unsigned char)*next;
        end += sprintf(end, is_safe(letter, next == group) ? "%c" : "%%%02X", letter);
        hash = (hash ^ letter) * 0x100000001b3U;
    }
    if (end - name <= LONGEST_FILE_NAME)
        return name;
    int kept = LONGEST_FILE_NAME - 17;
    while (kept > 0 && (name[kept] & 0xc0) == 0x80) /* not within a character */
        kept--;
    return text_of("%.*s~%016" PRIx64, kept, name, hash);
}

const char *group_folder(const char *parent, const char *group)
{
    make_folder(parent);
    return path_in(parent, group_file_name(group));
}

const char *table_field(const char *text)
{
    if (!strpbrk(text, "\t\r\n\"") && *text != '#')
        return text;
    char *field = allocate((int64_t)strlen(text) + 2, 2), *end = field;
    *end++ = '"';
    for (; *text; text++) {
        if (*text == '"')
            *end++ = '"';
        *end++ = *text;
    }
    *end = '"';
    return field;
}
