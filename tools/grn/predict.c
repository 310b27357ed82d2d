#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

typedef struct {
    grn_start start;
    double *times; /* NULL unless a time course is wanted */
    int64_t time_count;
    const grn_model *model;
    const grn_dataset *data; /* NULL if there is only a saved model */
    grn_gene_sets *sets;     /* NULL for a time course with nothing knocked out */
} request;

static void parse_times(const char *text, request *wanted)
{
    wanted->times = allocate((int64_t)strlen(text), sizeof(double));
    double last = 0;
    for (const char *next = text; next;) {
        char *end;
        const double time = strtod(next, &end);
        if (end == next || (*end && *end != ',') || !isfinite(time) || time < last)
            fail(EXIT_USAGE,
                 "--times takes increasing numbers from 0 up, separated by commas, not '%s'", text);
        wanted->times[wanted->time_count++] = last = time;
        next = *end ? end + 1 : NULL;
    }
}

static request parse_request(const invocation *call)
{
    const char *const *values = call->values;
    static const grn_start starts[] = {GRN_START_KNOCKOUTS, GRN_START_WILDTYPE};
    request wanted = {.start = starts[choice_of(call, FLAG_START, "start")]};
    if (values[FLAG_TIMES])
        parse_times(values[FLAG_TIMES], &wanted);
    else
        required_value(call, FLAG_KNOCKOUTS);
    if (values[FLAG_TIMES] ? values[FLAG_START] : values[FLAG_FROM])
        fail(EXIT_USAGE, "--from goes with --times, and --start goes without it");
    if (values[FLAG_MODEL] && (values[FLAG_METHOD] || values[FLAG_SET]))
        fail(EXIT_USAGE, "--model is fitted already, so it takes no --method or --set");
    if (call->operand_count != (!values[FLAG_MODEL] || values[FLAG_FROM]))
        fail(EXIT_USAGE, "give either INPUT or --model, or both for --from");
    if (values[FLAG_BY] && (values[FLAG_MODEL] || values[FLAG_SAVE_MODEL]))
        fail(EXIT_USAGE,
             "--by fits a model for each group, so it takes no --model or --save-model; "
             "choose one group with --where");
    if (call->operand_count == 0 && (values[FLAG_WHERE] || values[FLAG_ADJUST]))
        fail(EXIT_USAGE, "--model is fitted already, so --where and --adjust cannot change it");
    return wanted;
}

static void load_model(const invocation *call, request *wanted)
{
    grn_model *model;
    check(grn_model_read(call->ctx, call->values[FLAG_MODEL], &model));
    own_model(model);
    wanted->model = model;
    if (call->operand_count > 0)
        wanted->data = read_dataset(call);
    if (call->values[FLAG_KNOCKOUTS])
        check(grn_gene_sets_read_for_model(model, call->values[FLAG_KNOCKOUTS], &wanted->sets));
    own_gene_sets(wanted->sets);
}

static void load_data(const invocation *call, request *wanted)
{
    wanted->data = read_dataset(call);
    if (call->values[FLAG_KNOCKOUTS])
        check(grn_gene_sets_read_for_dataset(wanted->data, call->values[FLAG_KNOCKOUTS],
                                             &wanted->sets));
    own_gene_sets(wanted->sets);
}

/* The state of a named sample, in the model's order of genes. */
static double *initial_state(const request *wanted, const char *name)
{
    const int64_t sample = grn_dataset_find_sample(wanted->data, name),
                  genes = grn_model_gene_count(wanted->model);
    if (sample < 0)
        fail(EXIT_FAILURE, "the input has no sample '%s'", name);
    double *levels = allocate(grn_dataset_gene_count(wanted->data), sizeof *levels),
           *state = allocate(genes, sizeof *state);
    check(grn_dataset_copy_sample(wanted->data, sample, levels));
    for (int64_t gene = 0; gene < genes; gene++) {
        const int64_t found =
            grn_dataset_find_gene(wanted->data, grn_model_gene_name(wanted->model, gene));
        if (found < 0)
            fail(EXIT_FAILURE, "the input lacks the model's gene %s",
                 grn_model_gene_name(wanted->model, gene));
        state[gene] = levels[found];
    }
    return state;
}

typedef struct {
    double *states, *times; /* no times unless it is a time course */
    int64_t rows, measured; /* the genes after those get no column */
} prediction;

static prediction predict(const invocation *call, const request *wanted)
{
    const double *initial =
        call->values[FLAG_FROM] ? initial_state(wanted, call->values[FLAG_FROM]) : NULL;
    const int64_t genes = grn_model_gene_count(wanted->model),
                  sets = wanted->sets ? grn_gene_sets_count(wanted->sets) : 1;
    const int64_t rows_each = wanted->times ? wanted->time_count : 1;
    double *states = allocate(sets * rows_each, (size_t)genes * sizeof *states);
    double *times = wanted->times ? allocate(sets * rows_each, sizeof *times) : NULL;
    for (int64_t set = 0; set < sets; set++) {
        const int64_t *removed = grn_gene_sets_genes(wanted->sets, set),
                      count = grn_gene_sets_size(wanted->sets, set);
        double *out = states + set * rows_each * genes;
        if (times) {
            memcpy(times + set * rows_each, wanted->times, (size_t)rows_each * sizeof *times);
            check(grn_model_predict_course(wanted->model, initial, removed, count, wanted->times,
                                           rows_each, out));
        } else {
            check(grn_model_predict_knockout(wanted->model, removed, count, wanted->start, out));
        }
    }
    return (prediction){states, times, sets * rows_each, grn_model_measured_count(wanted->model)};
}

/* With the fewest digits, from 15, that read back as the same number. */
static const char *exact_number(double value)
{
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    return text_of("%s", text);
}

static void add_prediction(word_list *cells, const char *group, prediction made, int64_t genes)
{
    for (int64_t row = 0; row < made.rows; row++) {
        append_word(cells, group);
        if (made.times)
            append_word(cells, exact_number(made.times[row]));
        for (int64_t gene = 0; gene < made.measured; gene++)
            append_word(cells, exact_number(made.states[row * genes + gene]));
    }
}

/* Every model has all the genes of the data, so the groups share one header. */
static void write_groups(const invocation *call, const grn_result *result, const grn_dataset *data,
                         const prediction *made)
{
    const int64_t genes = grn_dataset_gene_count(data);
    word_list cells = {0};
    append_word(&cells, "group");
    if (made->times)
        append_word(&cells, "Time");
    for (int64_t gene = 0; gene < made->measured; gene++)
        append_word(&cells, grn_dataset_gene_name(data, gene));
    const int64_t width = cells.count;
    for (int64_t group = 0; group < grn_result_network_count(result); group++)
        add_prediction(&cells, grn_result_network_name(result, group), made[group], genes);
    write_table(call, value_or(call, FLAG_OUTPUT, "-"), cells, width);
}

/* Every group starts from the one sample. Its own group has it as adjusted there. */
static const grn_dataset *starting_data(const invocation *call, const grn_dataset *data,
                                        const char *group)
{
    grn_dataset *view;
    check(grn_dataset_where(data, call->values[FLAG_BY], &group, 1, &view));
    own_dataset(view);
    return grn_dataset_find_sample(view, call->values[FLAG_FROM]) >= 0 ? view : data;
}

static void predict_by_group(const invocation *call, const grn_ranker *ranker, const request *whole)
{
    grn_job *job = make_job(call, ranker, whole->data);
    check(grn_job_set_groups(job, call->values[FLAG_BY]));
    check(grn_job_set_top(job, 1)); /* only the models are wanted, and no limit changes them */
    const grn_result *result = run_job(job);
    prediction *made = allocate(grn_result_network_count(result), sizeof *made);
    for (int64_t group = 0; group < grn_result_network_count(result); group++) {
        request wanted = *whole;
        wanted.model = grn_result_group_model(result, group);
        wanted.data = starting_data(call, whole->data, grn_result_network_name(result, group));
        made[group] = predict(call, &wanted);
    }
    write_groups(call, result, whole->data, made);
}

static void run(const invocation *call)
{
    request wanted = parse_request(call);
    check_outputs(call);
    if (call->values[FLAG_MODEL]) {
        load_model(call, &wanted);
    } else {
        const grn_ranker *ranker = make_ranker(call, true);
        load_data(call, &wanted);
        if (call->values[FLAG_BY]) {
            predict_by_group(call, ranker, &wanted);
            return;
        }
        wanted.model = grn_result_model(run_job(make_job(call, ranker, wanted.data)));
    }
    const prediction made = predict(call, &wanted);
    check(grn_model_write_states(wanted.model, value_or(call, FLAG_OUTPUT, "-"), made.states,
                                 made.times, made.rows));
    if (call->values[FLAG_SAVE_MODEL])
        check(grn_model_write(wanted.model, call->values[FLAG_SAVE_MODEL]));
}

const subcommand predict_command = {
    .name = "predict",
    .usage = "(--knockouts FILE | --times T,T,...) [OPTION]... (INPUT | --model FILE)",
    .summary = "Predicts perturbations of several genes, or a time course.",
    .details = "After a screen, each gene that --knockouts names is perturbed as it was there; "
               "otherwise it is "
               "knocked out. With both --knockouts and --times, it writes one course for each set "
               "of genes. "
               "With --by, it fits a model to each group, and the first column names the group.",
    .examples =
        {{"grn predict --knockouts pairs.txt --save-model model.tsv -o predicted.tsv experiment",
          "Fit a model, keep it, and predict the steady state of each knock-out."},
         {"grn predict --model model.tsv --times 0,50,100 --knockouts pairs.txt",
          "Use that model for the time course after each knock-out."}},
    .flags = TAKES(METHOD) | TAKES(SET) | TAKES_INPUT | TAKES_RUN | TAKES(DEVICE) | TAKES(MODEL) |
             TAKES(KNOCKOUTS) | TAKES(START) | TAKES(TIMES) | TAKES(FROM) | TAKES(SAVE_MODEL) |
             TAKES(OUTPUT) | TAKES(CHECKPOINT),
    .min_operands = 0,
    .max_operands = 1,
    .run = run,
};
