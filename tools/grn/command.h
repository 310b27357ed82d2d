/* What the subcommands share. The command uses only libgrn's public headers. */
#ifndef GRN_COMMAND_H
#define GRN_COMMAND_H

#include <grn/grn.h>
#include <stdio.h>

enum {
    EXIT_USAGE = 2,
    MAX_EXAMPLES = 5
};

/* Every option of every subcommand; FLAGS in arguments.c describes them. Two may share a name,
 * if no subcommand takes both. */
typedef enum {
    FLAG_METHOD,
    FLAG_METHODS,
    FLAG_ESTIMATOR,
    FLAG_ACTIVITY,
    FLAG_RULE,
    FLAG_REGULON_RULE,
    FLAG_GENERATOR,
    FLAG_SET,
    FLAG_GOLD,
    FLAG_SCORING_RULE,
    FLAG_NETWORK,
    FLAG_REGULONS,
    FLAG_REGULON_FILE,
    FLAG_MOTIFS,
    FLAG_ANNOTATIONS,
    FLAG_REGULATORS,
    FLAG_TARGETS,
    FLAG_SAMPLES,
    FLAG_GUIDES,
    FLAG_GENES_IN,
    FLAG_DUPLICATES,
    FLAG_MISSING,
    FLAG_LAYER,
    FLAG_GENE_NAMES,
    FLAG_GENE_COLUMN,
    FLAG_SAMPLE_COLUMN,
    FLAG_TIME_COLUMN,
    FLAG_SERIES_COLUMN,
    FLAG_ANNOTATION_COLUMNS,
    FLAG_VALUE_COLUMNS,
    FLAG_LIST_COLUMN,
    FLAG_PRIOR,
    FLAG_GENES,
    FLAG_PREPARE,
    FLAG_WHERE,
    FLAG_KNOCKOUT_COLUMN,
    FLAG_KNOCKDOWN_COLUMN,
    FLAG_OVEREXPRESSION_COLUMN,
    FLAG_CONTROL,
    FLAG_GUIDE_COLUMN,
    FLAG_ADJUST,
    FLAG_BY,
    FLAG_UNIT,
    FLAG_WITHIN,
    FLAG_REFERENCE,
    FLAG_EXCLUDE,
    FLAG_UNDIRECTED,
    FLAG_ALL_PAIRS,
    FLAG_SYMMETRISE,
    FLAG_THRESHOLD,
    FLAG_HOLD_OUT,
    FLAG_CURVES,
    FLAG_REGULATOR_COLUMN,
    FLAG_TARGET_COLUMN,
    FLAG_SCORE_COLUMN,
    FLAG_SIGN_COLUMN,
    FLAG_SCORE_ORDER,
    FLAG_REGULATORS_IN,
    FLAG_COLUMNS_OF,
    FLAG_MODEL,
    FLAG_KNOCKOUTS,
    FLAG_START,
    FLAG_TIMES,
    FLAG_FROM,
    FLAG_SAVE_MODEL,
    FLAG_GUIDE_TABLE,
    FLAG_EDGE_TABLE,
    FLAG_TIE_ORDER,
    FLAG_ON_OFF,
    FLAG_THRESHOLDS,
    FLAG_P_VALUES,
    FLAG_ADJUSTED_P,
    FLAG_GROUP_TABLE,
    FLAG_PER_TIME,
    FLAG_PER_GROUP,
    FLAG_PROVENANCE,
    FLAG_RECORD,
    FLAG_TOP_PER_TARGET,
    FLAG_TOP_PER_REGULATOR,
    FLAG_ALL_EDGES,
    FLAG_UNCUT,
    FLAG_CHECKPOINT,
    FLAG_SHARD,
    FLAG_DRY_RUN,
    FLAG_FORMAT,
    FLAG_REGULON_FORMAT,
    FLAG_TOP,
    FLAG_DRAWN,
    FLAG_OUTPUT,
    FLAG_SEED,
    FLAG_THREADS,
    FLAG_DEVICE,
    FLAG_MEMORY,
    FLAG_QUIET,
    FLAG_HELP,
    FLAG_COUNT
} flag;

__extension__ typedef unsigned __int128 flag_set;
_Static_assert(FLAG_COUNT <= 128, "a set of flags is one 128-bit mask");

/* The parser, the help, the man page and the completion all read this. */
typedef struct {
    const char *name;
    const char *argument; /* NULL for none. FILE, PATH, FOLDER and "a|b" are completed as such. */
    const char *help;
    const char *initial;          /* the default, if value_of() is to give one */
    const char *(*list)(int64_t); /* the library's names for the value */
    char letter;
} flag_spec;

extern const flag_spec FLAGS[FLAG_COUNT];

#define TAKES(name) ((flag_set)1 << FLAG_##name)
#define TAKES_READING                                                                              \
    (TAKES(REGULATORS) | TAKES(TARGETS) | TAKES(SAMPLES) | TAKES(GENES_IN) | TAKES(DUPLICATES) |   \
     TAKES(MISSING) | TAKES(LAYER) | TAKES(GENE_NAMES) | TAKES(GUIDES) | TAKES(GENE_COLUMN) |      \
     TAKES(SAMPLE_COLUMN) | TAKES(TIME_COLUMN) | TAKES(SERIES_COLUMN) |                            \
     TAKES(ANNOTATION_COLUMNS) | TAKES(VALUE_COLUMNS) | TAKES(LIST_COLUMN))
#define TAKES_EDGE_COLUMNS                                                                         \
    (TAKES(REGULATOR_COLUMN) | TAKES(TARGET_COLUMN) | TAKES(SCORE_COLUMN) | TAKES(SIGN_COLUMN) |   \
     TAKES(SCORE_ORDER) | TAKES(REGULATORS_IN))
#define TAKES_NETWORK_INPUT (TAKES_EDGE_COLUMNS | TAKES(COLUMNS_OF))
#define TAKES_PERTURBATIONS                                                                        \
    (TAKES(KNOCKOUT_COLUMN) | TAKES(KNOCKDOWN_COLUMN) | TAKES(OVEREXPRESSION_COLUMN) |             \
     TAKES(CONTROL) | TAKES(GUIDE_COLUMN))
#define TAKES_INPUT                                                                                \
    (TAKES_READING | TAKES_PERTURBATIONS | TAKES(GENES) | TAKES(PREPARE) | TAKES(WHERE) |          \
     TAKES(ADJUST) | TAKES(BY) | TAKES(PRIOR) | TAKES_NETWORK_INPUT)
#define TAKES_SCORER_OPTIONS                                                                       \
    (TAKES(SCORING_RULE) | TAKES(UNDIRECTED) | TAKES(ALL_PAIRS) | TAKES(THRESHOLD))
#define TAKES_SCORING (TAKES_SCORER_OPTIONS | TAKES(GOLD) | TAKES(EXCLUDE))
#define TAKES_MOTIFS (TAKES(MOTIFS) | TAKES(ANNOTATIONS))
#define TAKES_DESIGN (TAKES(BY) | TAKES(UNIT) | TAKES(WITHIN) | TAKES(REFERENCE))
#define TAKES_RUN (TAKES(SEED) | TAKES(THREADS) | TAKES(MEMORY))
#define TAKES_NETWORK_OUTPUT (TAKES(FORMAT) | TAKES(TOP) | TAKES(OUTPUT))

typedef struct invocation invocation;

typedef struct {
    const char **items;
    int64_t count, capacity;
} word_list;

typedef struct {
    const char *line, *purpose;
} example;

typedef struct {
    const char *name, *usage;
    const char *summary, *details; /* one line, and a paragraph or NULL */
    example examples[MAX_EXAMPLES + 1];
    flag_set flags;
    int min_operands, max_operands;
    word_list (*operand_words)(void); /* NULL if the operands are files */
    void (*run)(const invocation *call);
} subcommand;
extern const subcommand infer_command, score_command, combine_command, predict_command,
    simulate_command, methods_command, devices_command, compare_command, filter_command,
    prepare_command, report_command, help_command, inspect_command, merge_command, analyse_command,
    regulons_command, activity_command, contrast_command;

/* main.c */
extern const subcommand *const COMMANDS[]; /* ends with NULL */
word_list command_names(void);
const subcommand *find_command(const char *name);

typedef struct {
    const char *name, *value;
} setting;

struct invocation {
    const subcommand *command;
    grn_context *ctx;
    const char *values[FLAG_COUNT]; /* NULL if not given */
    setting *settings;              /* from --set */
    int setting_count;
    word_list conditions, covariates, priors; /* each --where, --adjust and --prior */
    word_list databases;                      /* each --motifs */
    const char *const *operands;
    int operand_count;
};

/* startup.c. Call it first. */
void restore_cores(void);

/* alone.c, or grn-mpi's ranks.c. Only the leader goes on once a shared job has run. */
void join_others(const invocation *call);
bool is_leader(void);
void share_job(grn_job *job);
void leave_others(int exit_code);

/* arguments.c */
void parse_arguments(int argc, char **argv, invocation *call);
bool takes(const subcommand *command, flag which);
const char *flag_name(flag which);
const char *value_of(const invocation *call, flag which);
const char *value_or(const invocation *call, flag which, const char *otherwise);
const char *required_value(const invocation *call, flag which);
uint64_t whole_number(const invocation *call, flag which, uint64_t lowest, uint64_t highest);
int64_t count_or_zero(const invocation *call, flag which);
double real_number(const invocation *call, flag which, double lowest, double highest);

/* The place of the value among flag_choices(), or -1 if there is none. `kind` names it in errors.
 */
int64_t choice_of(const invocation *call, flag which, const char *kind);

/* The items between commas, then NULL. */
const char *const *split_list(const char *text);

/* words.c: the names that can be typed. */
void add_word(word_list *words, const char *word); /* unless it is there already */
void append_word(word_list *words, const char *word);
void append_words(word_list *words, const char *const *more, int64_t count);
void add_listed(word_list *words, const char *(*list)(int64_t));
const char *joined(word_list words, const char *separator);
word_list flag_names(const subcommand *command);
word_list flag_choices(flag which);

/* Add what --set takes: each option's name or, `with_values`, "name=" and each "name=choice". */
void add_settings(word_list *words, const grn_options *options, bool with_values);
void add_ranker_settings(word_list *words, const grn_ranker *ranker, bool with_values);

/* "; did you mean 'word'?" to end a message, or "" if no word is like `typed`. */
const char *suggestion(const char *dashes, const char *typed, word_list words);

/* help.c, manual.c and completion.c */
extern const char PURPOSE[];
const char *flag_help(flag which);
void print_overview(FILE *out);
void print_help(const subcommand *command);
void print_manual(void);
void print_completion(grn_context *ctx);

/* process.c. Every failure ends the process, after what was handed to `own` is freed. */
grn_context *start_context(const invocation *call);
bool interrupted(void);
void check(grn_status status);
_Noreturn void fail(int exit_code, const char *format, ...) __attribute__((format(printf, 2, 3)));
void warn(const char *format, ...) __attribute__((format(printf, 1, 2)));
void skip_repeated_messages(void); /* of the library, where several steps read the same data */
bool print_logged(grn_log_level level, const char *message); /* false for a skipped repeat */
double seconds_now(void);
_Noreturn void finish(int exit_code);
void own(void *resource, void (*release)(void *));
void *allocate(int64_t count, size_t size);
char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Frees a handle when the command ends. */
#define DEFINE_OWN(type)                                                                           \
    static inline void release_##type(void *handle)                                                \
    {                                                                                              \
        grn_##type##_free(handle);                                                                 \
    }                                                                                              \
    static inline void own_##type(grn_##type *handle)                                              \
    {                                                                                              \
        own(handle, release_##type);                                                               \
    }
DEFINE_OWN(activity)
DEFINE_OWN(combiner)
DEFINE_OWN(context)
DEFINE_OWN(contrast)
DEFINE_OWN(dataset)
DEFINE_OWN(devices)
DEFINE_OWN(differences)
DEFINE_OWN(estimator)
DEFINE_OWN(gene_list)
DEFINE_OWN(gene_sets)
DEFINE_OWN(grouping)
DEFINE_OWN(job)
DEFINE_OWN(model)
DEFINE_OWN(network)
DEFINE_OWN(pruner)
DEFINE_OWN(ranker)
DEFINE_OWN(reader)
DEFINE_OWN(regulon_rule)
DEFINE_OWN(regulons)
DEFINE_OWN(result)
DEFINE_OWN(scorer)
DEFINE_OWN(simulator)

/* input.c. The dataset is as every flag but --by leaves it. Without --by, the groups are NULL. */
grn_dataset *read_dataset(const invocation *call);
grn_dataset *read_dataset_at(const invocation *call, const char *path);
bool has_perturbations(const grn_dataset *data);
const grn_grouping *groups_of(const grn_dataset *data, const char *column);
const grn_grouping *read_groups(const invocation *call, const grn_dataset *data);
grn_dataset *view_group(const grn_grouping *groups, int64_t group);

/* As check(), but the message of a fault in the data names the group, unless that is NULL. */
void check_in_group(grn_status status, const invocation *call, const char *group);

/* A group's name as that of a file, different for each group. What is not safe there becomes %XX,
 * and a very long name ends in a hash. */
const char *group_file_name(const char *group);

/* The path of a folder for the group within `parent`, which is made if need be. */
const char *group_folder(const char *parent, const char *group);

/* Text as one field of a tab-separated table, in quotes if it needs them. */
const char *table_field(const char *text);

/* steps.c: steps that several subcommands take. */
void pass_flags(const invocation *call, flag_set flags, grn_options *options);
bool has_option(const grn_options *options, const char *name);
void apply_settings(const invocation *call, grn_options *options);
bool is_for_screens(const char *method);
grn_ranker *make_ranker(const invocation *call, bool needs_model);
grn_job *make_job(const invocation *call, const grn_ranker *ranker, const grn_dataset *data);
void limit_by_default(const invocation *call, const grn_ranker *ranker, const grn_dataset *data,
                      grn_job *job);
grn_result *run_job(grn_job *job);
const char *megabytes(int64_t bytes);

/* contrast.c. The contrast is as --by, --unit, --within and --reference describe it. */
grn_contrast *make_contrast(const invocation *call);
const grn_differences *contrast_regulators(const grn_contrast *contrast,
                                           const grn_activity *activity);
const grn_differences *contrast_edges(const grn_contrast *contrast, const grn_regulons *regulons,
                                      const grn_dataset *data);

grn_scorer *make_scorer(const invocation *call);
void narrow_scorer(const invocation *call, const grn_network *gold, grn_scorer *scorer);

/* activity.c. `which` is the flag that names the method; its options are left to the caller. */
grn_estimator *make_estimator(const invocation *call, flag which);
const grn_activity *run_estimator(const grn_estimator *estimator, const grn_regulons *regulons,
                                  const grn_dataset *data);

/* report/report.c. Writes the page of what was found. */
typedef struct {
    const char *input; /* the path of the expression data */
    const grn_network *network;
    const char *provenance; /* JSON, or NULL */
    const grn_regulons *regulons;
    const grn_activity *activity;              /* of those regulons */
    const char *columns[2];                    /* that group its samples; either may be NULL */
    const grn_differences *regulators, *edges; /* either may be NULL */
} findings;

void write_findings_report(const invocation *call, const findings *found, const char *path);

/* side_inputs.c. The genes of `data` or `other`, either of which may be NULL, show which columns
 * are meant. */
grn_network *read_network(const invocation *call, const char *path, const grn_dataset *data,
                          const grn_network *other);
const grn_regulons *read_regulons(const invocation *call, const grn_dataset *data); /* --network */
const grn_gene_list *read_gene_list(const invocation *call, flag which, const grn_dataset *data,
                                    const grn_network *other);

/* regulons.c. make_pruner() checks the flags of TAKES_MOTIFS, takes each --set that is the pruner's
 * and reads the annotations; without --motifs it gives NULL. prune() reads the databases, and so is
 * called once; given NULL, it gives the modules back. */
grn_pruner *new_pruner(grn_context *ctx);
grn_pruner *make_pruner(const invocation *call);
const grn_regulons *prune(const invocation *call, grn_pruner *pruner, const grn_regulons *modules);

/* The rule that --rule names or --motifs implies, with each --set that is not the pruner's. */
const char *regulon_rule_of(const invocation *call);
grn_regulon_rule *make_regulon_rule(const invocation *call);
grn_regulon_rule *new_regulon_rule(grn_context *ctx, const char *name);
const grn_regulons *run_regulon_rule(const grn_regulon_rule *rule, const grn_network *network,
                                     const grn_dataset *data);

/* The default rule's regulons of a network that has an fdr; NULL for any other, or with
 * --all-edges. */
const grn_regulons *cut_by_default(const invocation *call, const grn_network *network,
                                   const grn_dataset *data);
int64_t find_fdr_column(const grn_network *network); /* or -1 */

/* outputs.c. Call the checks before the work starts. */
void check_outputs(const invocation *call);
void protect_named_inputs(const invocation *call);
void check_folder(const invocation *call, const char *folder);
void check_new_project(const invocation *call, const char *folder);
void check_file_in_folder(const invocation *call, flag folder, const char *path);
void check_time_files(const invocation *call);
void protect(const invocation *call, const char *input);
void make_folder(const char *folder);      /* unless it is there */
word_list list_folder(const char *folder); /* no names if it cannot be read */
char *path_in(const char *folder, const char *name);
void write_table(const invocation *call, const char *path, word_list cells, int64_t width);
void write_network_to(const invocation *call, const grn_network *network, const char *path);
void write_network(const invocation *call, const grn_network *network);
void write_result(const invocation *call, const grn_result *result);

#endif
