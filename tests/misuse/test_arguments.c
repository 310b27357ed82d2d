/* Gives every public function each kind of bad argument. generate_calls.py writes the calls from
 * the headers, and this file has the good arguments that they use. */
#include "misuse/calls.h"
#include "pipeline/ranker.h"
#include "support/support.h"

enum {
    GENES = 3,
    SAMPLES = 8,
    PLAIN_SAMPLE = 6 /* as is the one after it */
};

static void *allocate(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void deallocate(void *user, void *block)
{
    (void)user;
    free(block);
}

static grn_context *a_context(void)
{
    return ctx;
}

static grn_context *spare_context(void)
{
    grn_context *spare = NULL;
    OK(grn_context_new(&spare));
    return spare;
}

static void free_context(void *context)
{
    grn_context_free(context);
}

static grn_context *a_doomed_context(void)
{
    grn_context *spare = spare_context();
    OK(grn_pool_defer(&pool, free_context, spare));
    return spare;
}

static grn_dataset *a_dataset(void)
{
    static const double values[GENES][SAMPLES] = {
        {1, 2, 3, 4, 5, 6, 7, 8}, {2, 4, 6, 9, 10, 12, 14, 15}, {3, 1, 4, 1, 5, 9, 2, 6}};
    grn_dataset *data = dense_data(GENES, SAMPLES, *values);
    OK(grn_dataset_add_series(data, (int64_t[]){0, 1, 2, 3}, (double[]){0, 1, 2, 3}, 4));
    OK(grn_dataset_set_numeric_annotation(data, GRN_AXIS_SAMPLES, "age", values[2]));
    OK(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "name",
                                       (const char *[SAMPLES]){"a"}));
    OK(grn_dataset_set_embedding(data, "umap", *values));
    return data;
}

static grn_network *a_network(void)
{
    return network_of(
        "regulator,target,score,sign,frequency\nG1,G2,1,+,1\nG2,G3,2,-,1\nG3,G1,0,?,0");
}

static grn_ranker *a_ranker(void)
{
    return new_ranker("inferelator", LIST("folds", "2", "resamples", "2"));
}

static grn_options *a_options(void)
{
    return a_ranker()->options;
}

static grn_result *a_result(void)
{
    return run_ranker(new_ranker("keller", LIST("times", "1", "penalty", "0.1")), a_dataset());
}

static grn_result *a_screen_result(void)
{
    return run_ranker(
        new_ranker("total-effects", NULL),
        generate("screen", LIST("genes", "10", "cells", "12", "controls", "4"), NULL));
}

static const char *a_model_file(void)
{
    return write_file("model", "libgrn-model 1\ntau 1\ngene G1 1 1 1 1 1\ngene G2 1 1 1 1 1\n"
                               "gene G3 1 1 1 1 1\nterm G1 G2 1 1 1 1\nend\n");
}

static const char *a_table_file(void)
{
    return write_file("table", "gene,a,b\nG1,1,2\n");
}

static const char *a_network_file(void)
{
    return write_file("edges", "G1,G2\n");
}

static const char *a_list_file(void)
{
    return write_file("list", "G1\nG2\n");
}

static const char *a_new_path(void)
{
    static int count;
    return path_to(format_text("%d", ++count));
}

static grn_job *running_job;

static grn_job *a_job(void)
{
    return running_job ? running_job : new_job(a_ranker(), a_dataset());
}

static const char *a_shard_file(void)
{
    OK(grn_job_write_shard(a_job(), 0, 1, path_to("shard")));
    return path_to("shard");
}

#define MAKER(type, call)                                                                          \
    static grn_##type *a_##type(void)                                                              \
    {                                                                                              \
        grn_##type *made = NULL;                                                                   \
        OK(call);                                                                                  \
        return keep(made);                                                                         \
    }
MAKER(combiner, grn_combiner_new(ctx, "max", &made))
MAKER(devices, grn_devices_new(ctx, &made))
MAKER(gene_list, grn_gene_list_read(ctx, a_list_file(), &made))
MAKER(gene_sets, grn_gene_sets_read_for_dataset(a_dataset(), a_list_file(), &made))
MAKER(grouping, grn_grouping_new(a_dataset(), "age", &made))
MAKER(model, grn_model_read(ctx, a_model_file(), &made))
MAKER(reader, grn_reader_new(ctx, &made))

static grn_simulator *a_simulator(void)
{
    grn_simulator *simulator = NULL;
    OK(grn_simulator_new(ctx, "slc", &simulator));
    return keep(simulator);
}

static grn_scorer *a_scorer(void)
{
    grn_scorer *scorer = NULL;
    OK(grn_scorer_new(ctx, &scorer));
    OK(grn_scorer_run(scorer, a_network(), a_network()));
    return keep(scorer);
}

static grn_regulons *a_regulons(void)
{
    grn_regulons *regulons = NULL;
    OK(grn_regulons_from_network(a_network(), &regulons));
    return keep(regulons);
}

static grn_regulon_rule *a_regulon_rule(void)
{
    grn_regulon_rule *rule = NULL;
    OK(grn_regulon_rule_new(ctx, "stable", &rule));
    OK(grn_options_set_int(grn_regulon_rule_options(rule), "min-size", 1));
    OK(grn_options_set_int(grn_regulon_rule_options(rule), "min-stability", 0));
    OK(grn_options_set_int(grn_regulon_rule_options(rule), "fdr", 1));
    return keep(rule);
}

static grn_estimator *an_estimator_of(const char *method)
{
    grn_estimator *estimator = NULL;
    OK(grn_estimator_new(ctx, method, &estimator));
    OK(grn_options_set_int(grn_estimator_options(estimator), "min-genes", 1));
    return keep(estimator);
}

static grn_estimator *a_estimator(void)
{
    return an_estimator_of("ulm");
}

/* There is only one, since a grouping must be of its dataset. */
static grn_activity *a_activity(void)
{
    static grn_activity *activity;
    if (activity)
        return activity;
    OK(grn_estimator_run(a_estimator(), a_regulons(), a_dataset(), &activity));
    return keep(activity);
}

static grn_grouping *groups_of_the_activity(void)
{
    grn_grouping *grouping = NULL;
    OK(grn_grouping_new(grn_activity_dataset(a_activity()), "age", &grouping));
    return keep(grouping);
}

static grn_contrast *a_contrast(void)
{
    grn_contrast *contrast = NULL;
    OK(grn_contrast_new(ctx, &contrast));
    set_options(grn_contrast_options(contrast), LIST("by", "age"));
    return keep(contrast);
}

static grn_differences *a_differences(void)
{
    grn_differences *differences = NULL;
    OK(grn_contrast_regulators(a_contrast(), a_activity(), &differences));
    return keep(differences);
}

static grn_halves *a_halves(void)
{
    grn_halves *halves = NULL;
    OK(grn_halves_new(a_dataset(), &halves));
    OK(grn_halves_run(halves, new_ranker("correlation", NULL)));
    return keep(halves);
}

/* Where the present call puts what it gives. */
static struct {
    double room[64];
    void *handles[2];
    grn_context *context;
} outputs;
static int handles_used;

static void *output(void)
{
    return outputs.room;
}

static void *handle_output(void)
{
    return &outputs.handles[handles_used++];
}

static grn_context **context_output(void)
{
    return &outputs.context;
}

static bool has_output(void)
{
    bool any = outputs.handles[0] || outputs.handles[1] || outputs.context;
    for (int64_t i = 0; i < GRN_COUNT(outputs.room); i++)
        any |= outputs.room[i] != 0;
    return any;
}

static int faults;

/* Goes on after a fault, so that one run lists them all. */
static void finish_call(bool as_promised, const char *call)
{
    if (!as_promised)
        (void)fprintf(stderr, "%d. %s: %s\n", ++faults, call, grn_context_error(ctx));
    grn_release(outputs.handles[0]);
    grn_release(outputs.handles[1]);
    grn_context_free(outputs.context);
    memset(&outputs, 0, sizeof outputs);
    handles_used = 0;
    *ctx->error = '\0';
}

#define SUCCEEDS(call) finish_call((call) == GRN_OK, "failed: " #call)
#define SURVIVES(call) finish_call(((void)(call), true), #call)
#define IS_REFUSED(call) finish_call((call) != GRN_OK && !has_output(), "not refused: " #call)
#define IS_NEUTRAL(condition) finish_call(condition, "not so: " #condition)

#define DEFINE(function)                                                                           \
    static void misuse_##function(void)                                                            \
    {                                                                                              \
        CALLS_OF_##function                                                                        \
    }
PUBLIC_FUNCTIONS(DEFINE)

static grn_status misuse_within_scheduler(void *user, grn_job *job)
{
    (void)user;
    running_job = job;
    misuse_grn_job_absorb();
    misuse_grn_job_compute();
    running_job = NULL;
    return GRN_CANCELLED;
}

START_TEST(every_public_function_refuses_bad_arguments)
{
#define ADDRESS(function) misuse_##function,
    static void (*const all[])(void) = {PUBLIC_FUNCTIONS(ADDRESS)};
    for (int64_t i = 0; i < GRN_COUNT(all); i++)
        if (all[i] != misuse_grn_job_absorb && all[i] != misuse_grn_job_compute)
            all[i]();
    grn_job *job = a_job();
    OK(grn_job_set_scheduler(job, misuse_within_scheduler, NULL));
    FAILS(grn_job_run(job, handle_output()), GRN_CANCELLED, "");
    EQUAL(faults, 0);
}
END_TEST

SUITE(every_public_function_refuses_bad_arguments)
