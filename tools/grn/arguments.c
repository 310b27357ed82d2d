#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "command.h"

const flag_spec FLAGS[FLAG_COUNT] = {
    [FLAG_METHOD] = {"method", "NAME", .help = "the ranker", .initial = "auto",
                     .list = grn_ranker_list},
    [FLAG_METHODS] = {"method", "NAME,...", .help = "the rankers", .list = grn_ranker_list},
    [FLAG_ESTIMATOR] = {"method", "NAME", .help = "how activity is estimated", .initial = "ulm",
                        .list = grn_estimator_list},
    [FLAG_ACTIVITY] = {"activity", "NAME", .help = "how to estimate activity", .initial = "ulm",
                       .list = grn_estimator_list},
    [FLAG_RULE] = {"rule", "NAME", .help = "how to combine", .list = grn_combiner_list},
    [FLAG_REGULON_RULE] = {"rule", "NAME",
                           .help = "how to choose regulons; stable, or with --motifs scenic",
                           .list = grn_regulon_rule_list},
    [FLAG_GENERATOR] = {"generator", "NAME", .help = "the model that makes the data",
                        .initial = "kinetic", .list = grn_simulator_list},
    [FLAG_SET] = {"set", "OPTION=VALUE",
                  .help = "set an option that grn methods NAME lists; may be repeated"},
    [FLAG_GOLD] = {"gold", "FILE", .help = "the true network"},
    [FLAG_SCORING_RULE] = {"rule", "dream4|dream5",
                           .help = "which challenge's way of scoring (default dream4)"},
    [FLAG_NETWORK] = {"network", "FILE", .help = "simulate this network instead of a random one"},
    [FLAG_REGULONS] = {"network", "FILE", .help = "the regulons, or any network"},
    [FLAG_REGULON_FILE] = {"regulons", "FILE", .help = "these regulons instead of the network's"},
    [FLAG_MOTIFS] = {"motifs", "FILE",
                     .help = "prune by this cisTarget database of rankings; may be repeated"},
    [FLAG_ANNOTATIONS] = {"annotations", "FILE",
                          .help = "the table that links those motifs to regulators"},
    [FLAG_REGULATORS] = {"regulators", "FILE", .help = "only these genes are regulators"},
    [FLAG_TARGETS] = {"targets", "FILE", .help = "only these genes are targets"},
    [FLAG_SAMPLES] = {"samples", "FILE",
                      .help = "a sample sheet: wild types, knock-outs and series"},
    [FLAG_GUIDES] = {"guides", "FILE", .help = "Cell Ranger's protospacer_calls_per_cell.csv"},
    [FLAG_GENES_IN] = {"genes-in", "rows|columns", .help = "which way round the table is"},
    [FLAG_DUPLICATES] = {"duplicates", "error|sum|first|suffix",
                         .help = "what to do with genes that share a name (default error)"},
    [FLAG_MISSING] = {"missing", "error|drop-genes|drop-samples|mean|zero",
                      .help = "what to do with values that are absent (default error)"},
    [FLAG_LAYER] = {"layer", "NAME",
                    .help = "a layer or modality of an HDF5 file, or a column of each sample's "
                            "file; X and raw are AnnData's own matrices"},
    [FLAG_GENE_NAMES] = {"gene-names", "symbols|ids",
                         .help = "what names the genes, where a file has both"},
    [FLAG_GENE_COLUMN] = {"gene-column", "COLUMN", .help = "the column that names the genes"},
    [FLAG_SAMPLE_COLUMN] =
        {"sample-column", "COLUMN",
         .help = "the column that names the samples, in the sheet or else in the table"},
    [FLAG_TIME_COLUMN] = {"time-column", "COLUMN",
                          .help = "the column of the samples' times, or none"},
    [FLAG_SERIES_COLUMN] = {"series-column", "COLUMN[,COLUMN]",
                            .help = "what sets the arms of a time course apart, or none"},
    [FLAG_ANNOTATION_COLUMNS] = {"annotation-columns", "NAME,...",
                                 .help = "columns or rows of the table that hold no expression"},
    [FLAG_VALUE_COLUMNS] = {"value-columns", "NAME,...",
                            .help = "columns or rows of the table that do hold expression"},
    [FLAG_LIST_COLUMN] = {"list-column", "COLUMN",
                          .help = "the column of a list that names its genes, or all"},
    [FLAG_REGULATOR_COLUMN] = {"regulator-column", "COLUMN",
                               .help = "the column of a network's regulators"},
    [FLAG_TARGET_COLUMN] = {"target-column", "COLUMN", .help = "the column of a network's targets"},
    [FLAG_SCORE_COLUMN] = {"score-column", "COLUMN",
                           .help = "the column of a network's scores, or none"},
    [FLAG_SIGN_COLUMN] = {"sign-column", "COLUMN",
                          .help = "the column of a network's signs, or none"},
    [FLAG_SCORE_ORDER] = {"score-order", "high|low|signed",
                          .help = "whether the best edge has the highest value, the lowest, or the "
                                  "largest of either sign"},
    [FLAG_REGULATORS_IN] = {"regulators-in", "rows|columns",
                            .help = "which way round a network's matrix is"},
    [FLAG_COLUMNS_OF] = {"columns-of", "FILE",
                         .help = "the one network that those options describe"},
    [FLAG_PRIOR] = {"prior", "FILE",
                    .help = "a network of edges that are known or suspected; may be repeated"},
    [FLAG_GENES] = {"genes", "FILE", .help = "keep only these genes"},
    [FLAG_PREPARE] = {"prepare", "NAME,...", .help = "transform the values first",
                      .list = grn_preparation_list},
    [FLAG_WHERE] = {"where", "COLUMN=VALUE[,VALUE]", .help = "only these samples; may be repeated"},
    [FLAG_KNOCKOUT_COLUMN] = {"knockout-column", "COLUMN",
                              .help = "the genes or guides of each sample's knock-outs"},
    [FLAG_KNOCKDOWN_COLUMN] = {"knockdown-column", "COLUMN",
                               .help = "the same for knock-downs, as by CRISPRi"},
    [FLAG_OVEREXPRESSION_COLUMN] = {"overexpression-column", "COLUMN",
                                    .help = "the same for over-expression, as by CRISPRa"},
    [FLAG_CONTROL] = {"control", "LABEL[,LABEL]",
                      .help =
                          "the controls' labels there (default: non-targeting, NT and the like)"},
    [FLAG_GUIDE_COLUMN] = {"guide-column", "COLUMN", .help = "the guides of those genes"},
    [FLAG_ADJUST] = {"adjust", "COLUMN[,COLUMN]", .help = "remove these covariates"},
    [FLAG_BY] = {"by", "COLUMN", .help = "a result for each group of samples"},
    [FLAG_UNIT] = {"unit", "COLUMN",
                   .help = "the donors or replicates, which are the unit of a test"},
    [FLAG_WITHIN] = {"within", "COLUMN",
                     .help = "compare the groups within each of these, such as cell types"},
    [FLAG_REFERENCE] = {"reference", "GROUP",
                        .help = "the group that the others are compared with"},
    [FLAG_EXCLUDE] = {"exclude", "FILE", .help = "leave out this network's edges"},
    [FLAG_UNDIRECTED] = {"undirected", NULL, .help = "count each pair once, with its larger score"},
    [FLAG_ALL_PAIRS] = {"all-pairs", NULL, .help = "count every ordered pair of genes"},
    [FLAG_SYMMETRISE] = {"symmetrise", "max|min|mean",
                         .help = "give both directions of a pair one score"},
    [FLAG_THRESHOLD] = {"threshold", "X", .help = "the edges are the pairs that score above X"},
    [FLAG_HOLD_OUT] = {"hold-out", "SHARE",
                       .help =
                           "measure on this share of the samples, at the rest's best threshold"},
    [FLAG_CURVES] = {"curves", "FILE",
                     .help = "also write the precision-recall, ROC and MCC-recall curves"},
    [FLAG_MODEL] = {"model", "FILE", .help = "use a saved model instead of fitting one"},
    [FLAG_KNOCKOUTS] = {"knockouts", "FILE",
                        .help = "one set of genes to perturb a line: names, or numbers from 1"},
    [FLAG_START] = {"start", "knockouts|wildtype",
                    .help = "start from the single knock-outs or the wild type",
                    .initial = "knockouts"},
    [FLAG_TIMES] = {"times", "T,T,...", .help = "predict a time course at these times"},
    [FLAG_FROM] = {"from", "SAMPLE",
                   .help = "start the course at this sample of INPUT, not at the wild type"},
    [FLAG_SAVE_MODEL] = {"save-model", "FILE", .help = "also write the fitted model"},
    [FLAG_GUIDE_TABLE] = {"guide-table", "FILE",
                          .help = "for a screen: also write each guide's efficiency"},
    [FLAG_EDGE_TABLE] = {"edges", "FILE", .help = "also write how each edge differs"},
    [FLAG_TIE_ORDER] = {"tie-order", "FILE",
                        .help = "for aucell: a list of all genes, whose order breaks ties"},
    [FLAG_ON_OFF] = {"on-off", "FILE", .help = "also write 1 where a regulon is on, and else 0"},
    [FLAG_THRESHOLDS] = {"thresholds", "FILE",
                         .help = "also write the activity above which each regulon is on"},
    [FLAG_P_VALUES] = {"p-values", "FILE", .help = "also write each activity's p-value"},
    [FLAG_ADJUSTED_P] = {"adjusted-p", "FILE",
                         .help = "also write those p-values, adjusted within each sample"},
    [FLAG_GROUP_TABLE] = {"group-table", "FILE",
                          .help =
                              "with --by: write the groups' table here, and the samples' to -o"},
    [FLAG_PER_TIME] = {"per-time", "FOLDER",
                       .help = "for keller with times: also write a network for each"},
    [FLAG_PER_GROUP] = {"per-group", "FOLDER",
                        .help = "with --by: also write each group's network"},
    [FLAG_PROVENANCE] = {"provenance", "FILE",
                         .help = "the JSON record of how the network was made"},
    [FLAG_RECORD] = {"provenance", "FILE", .help = "also write how the network was made, as JSON"},
    [FLAG_TOP_PER_TARGET] = {"top-per-target", "N",
                             .help = "hold only the best N edges of each target"},
    [FLAG_TOP_PER_REGULATOR] = {"top-per-regulator", "N",
                                .help = "hold only the best N edges of each regulator"},
    [FLAG_ALL_EDGES] = {"all-edges", NULL,
                        .help =
                            "keep every edge of auto or direct-effects, even past 5 million pairs"},
    [FLAG_UNCUT] =
        {"all-edges", NULL,
         .help = "take every edge of a network that has an fdr, and not its stable regulons"},
    [FLAG_CHECKPOINT] = {"checkpoint", "FOLDER",
                         .help = "keep finished work here, and resume from it"},
    [FLAG_SHARD] = {"shard", "I/N", .help = "do part I of N, from 1, and write it for grn merge"},
    [FLAG_DRY_RUN] = {"dry-run", NULL, .help = "time a sample of the work, and forecast the whole"},
    [FLAG_FORMAT] = {"format", "NAME",
                     .help = "the kind of file to write; by default what -o ends in, or else tsv",
                     .list = grn_network_format_list},
    [FLAG_REGULON_FORMAT] = {"format", "NAME",
                             .help = "the kind of file to write; by default what -o ends in",
                             .list = grn_regulons_format_list},
    [FLAG_TOP] = {"top", "N", .help = "keep the best N edges"},
    [FLAG_DRAWN] = {"top", "N", .help = "draw the best N edges", .initial = "100"},
    [FLAG_OUTPUT] = {"output", "PATH", .help = "where to write", .letter = 'o'},
    [FLAG_SEED] = {"seed", "N", .help = "the seed of all random choices (default 1)"},
    [FLAG_THREADS] = {"threads", "N", .help = "threads to use (default: all cores)"},
    [FLAG_DEVICE] = {"device", "auto|cpu|opencl[:N]",
                     .help = "where regnann runs; auto takes a GPU if there is one",
                     .initial = "auto"},
    [FLAG_MEMORY] = {"memory", "MB", .help = "the memory budget (default: the machine's)"},
    [FLAG_QUIET] = {"quiet", NULL, .help = "print no notes or progress"},
    [FLAG_HELP] = {"help", NULL, .help = "print the help", .letter = 'h'},
};

/* getopt_long returns a flag as a number that is no letter. */
enum {
    FIRST_CODE = 256
};

const char *flag_name(flag which)
{
    return FLAGS[which].name;
}

bool takes(const subcommand *command, flag which)
{
    return (command->flags | TAKES(QUIET) | TAKES(HELP)) >> which & 1;
}

static int code_of(flag which)
{
    return FIRST_CODE + (int)which;
}

/* The flag that getopt_long found, by its code or its letter. */
static flag flag_for(int code)
{
    flag which = 0;
    while (code != code_of(which) && code != FLAGS[which].letter)
        which++;
    return which;
}

static _Noreturn void refuse_flag(const subcommand *command, const char *word)
{
    if (optopt >= FIRST_CODE)
        fail(EXIT_USAGE, "--%s takes no value", flag_name(flag_for(optopt)));
    if (optopt != 0)
        fail(EXIT_USAGE, "unknown option -%c; see grn %s --help", optopt, command->name);
    /* The dashes that all flags share would make any two look alike. */
    const char *typed = text_of("%.*s", (int)strcspn(word + 2, "="), word + 2);
    fail(EXIT_USAGE, "unknown option --%s; see grn %s --help%s", typed, command->name,
         suggestion("--", typed, flag_names(command)));
}

static void take_flag(invocation *call, flag which, char *argument)
{
    if (which == FLAG_HELP) {
        print_help(call->command);
        finish(EXIT_SUCCESS);
    }
    if (!FLAGS[which].argument) {
        call->values[which] = "true";
        return;
    }
    if (!*argument)
        fail(EXIT_USAGE, "--%s needs a value", FLAGS[which].name);
    call->values[which] = argument;
    if (which == FLAG_WHERE || which == FLAG_ADJUST)
        add_word(which == FLAG_WHERE ? &call->conditions : &call->covariates, argument);
    if (which == FLAG_PRIOR)
        add_word(&call->priors, argument);
    if (which == FLAG_MOTIFS)
        add_word(&call->databases, argument);
    if (which != FLAG_SET)
        return;
    char *equals = strchr(argument, '=');
    if (!equals)
        fail(EXIT_USAGE, "--set takes OPTION=VALUE, not '%s'", argument);
    *equals = '\0';
    call->settings[call->setting_count++] = (setting){argument, equals + 1};
}

void parse_arguments(int argc, char **argv, invocation *call)
{
    const subcommand *command = call->command;
    struct option options[FLAG_COUNT + 1] = {0};
    const char *letters = ":";
    int count = 0;
    for (flag which = 0; which < FLAG_COUNT; which++) {
        const flag_spec *spec = &FLAGS[which];
        if (!takes(command, which))
            continue;
        options[count++] =
            (struct option){spec->name, spec->argument != NULL, NULL, code_of(which)};
        if (spec->letter)
            letters = text_of("%s%c%s", letters, spec->letter, spec->argument ? ":" : "");
    }
    call->settings = allocate(argc, sizeof *call->settings);

    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, letters, options, NULL)) != -1;) {
        if (code == ':')
            fail(EXIT_USAGE, "%s needs a value", argv[optind - 1]);
        if (code == '?')
            refuse_flag(command, argv[optind - 1]);
        take_flag(call, flag_for(code), optarg);
    }
    call->operands = (const char *const *)argv + optind;
    call->operand_count = argc - optind;
    if (call->operand_count < command->min_operands || call->operand_count > command->max_operands)
        fail(EXIT_USAGE, "too %s arguments; usage: grn %s %s",
             call->operand_count < command->min_operands ? "few" : "many", command->name,
             command->usage);
}

const char *value_or(const invocation *call, flag which, const char *otherwise)
{
    return call->values[which] ? call->values[which] : otherwise;
}

const char *value_of(const invocation *call, flag which)
{
    return value_or(call, which, FLAGS[which].initial);
}

const char *required_value(const invocation *call, flag which)
{
    if (!call->values[which])
        fail(EXIT_USAGE, "--%s is needed; usage: grn %s %s", FLAGS[which].name, call->command->name,
             call->command->usage);
    return call->values[which];
}

uint64_t whole_number(const invocation *call, flag which, uint64_t lowest, uint64_t highest)
{
    const char *text = value_of(call, which);
    errno = 0;
    const uint64_t value = strtoull(text, NULL, 10);
    if (text[strspn(text, "0123456789")] || errno || value < lowest || value > highest)
        fail(EXIT_USAGE, "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
             FLAGS[which].name, lowest, highest, text);
    return value;
}

int64_t count_or_zero(const invocation *call, flag which)
{
    return call->values[which] ? (int64_t)whole_number(call, which, 1, INT64_MAX) : 0;
}

double real_number(const invocation *call, flag which, double lowest, double highest)
{
    char *end;
    const double value = strtod(call->values[which], &end);
    if (*end || !(value >= lowest && value <= highest))
        fail(EXIT_USAGE, "--%s takes a number from %g to %g, not '%s'", FLAGS[which].name, lowest,
             highest, call->values[which]);
    return value;
}

int64_t choice_of(const invocation *call, flag which, const char *kind)
{
    const char *value = value_of(call, which);
    if (!value)
        return -1;
    if (strchr(FLAGS[which].argument, ':')) /* the library judges a number after the choice */
        value = text_of("%.*s", (int)strcspn(value, ":"), value);
    const word_list choices = flag_choices(which);
    for (int64_t i = 0; i < choices.count; i++)
        if (strcasecmp(value, choices.items[i]) == 0)
            return i;
    fail(EXIT_USAGE, "unknown %s '%s'; --%s takes one of: %s%s", kind, value, flag_name(which),
         joined(choices, ", "), suggestion("", value, choices));
}

const char *const *split_list(const char *text)
{
    const size_t length = strlen(text);
    const char **items = allocate((int64_t)length + 1, sizeof *items);
    char *rest = memcpy(allocate((int64_t)length, 1), text, length + 1);
    for (size_t i = 0; rest; i++)
        items[i] = strsep(&rest, ",");
    return items;
}
