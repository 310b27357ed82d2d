/* Scripts for contexts, rankers, jobs, results and models. */
#include "job/job.h"
#include "misuse/allocation/scripts.h"

/* "method NAME=VALUE ..." */
grn_ranker *small_ranker(const char *description)
{
    char words[200], *rest = words;
    (void)snprintf(words, sizeof words, "%s", description);
    const char *method = strsep(&rest, " ");
    MAKE(ranker, ranker, grn_ranker_new(own, method, &ranker));
    while (rest) {
        const char *name = strsep(&rest, "="), *value = strsep(&rest, " ");
        STEP(grn_ranker_set_text(ranker, name, value));
    }
    for (int64_t i = 0; i < grn_options_count(grn_ranker_options(ranker)); i++) {
        const char *name = grn_options_name(grn_ranker_options(ranker), i);
        if (strstr("trees epochs sweeps penalties", name))
            STEP(grn_ranker_set_int(ranker, name, 4));
    }
    if (strstr(method, "resampling"))
        STEP(grn_ranker_set_real(ranker, "resamples", 2));
    return ranker;
}

static void use_context(const char *path)
{
    grn_context *plain = NULL;
    STEP(grn_context_new(&plain));
    grn_context_free(plain);
    STEP(grn_context_set_memory_budget(own, 1 << 30));
    STEP(grn_context_set_device(own, "cpu"));
    STEP(grn_context_check_destination(own, path));
    STEP(grn_context_write_table(own, path, LIST("=a", "1"), 2, 2));
    STEP(grn_context_write_text(own, path, "text"));
    note_file(path);
    MAKE(devices, devices, grn_devices_new(own, &devices));
    note_count(grn_devices_count(devices));
}

static void note_result(const grn_result *result)
{
    note_network(grn_result_network(result));
    note_text(grn_result_provenance(result));
}

static grn_dataset *small_screen(void)
{
    static const char *const settings[][2] = {{"genes", "12"},   {"regulators", "2"},
                                              {"guides", "1"},   {"cells", "12"},
                                              {"controls", "4"}, {"counts", "3"}};
    grn_network *truth = NULL;
    MAKE(simulator, simulator, grn_simulator_new(own, "screen", &simulator));
    for (int64_t i = 0; i < GRN_COUNT(settings); i++)
        STEP(
            grn_options_set_text(grn_simulator_options(simulator), settings[i][0], settings[i][1]));
    MAKE(dataset, data, grn_simulator_run(simulator, NULL, &data, &truth));
    grn_network_free(truth);
    return data;
}

static void rank(const char *description)
{
    grn_dataset *data = needs_screen(description) ? small_screen() : small_data();
    grn_ranker *ranker = small_ranker(description);
    if (needs_screen(description))
        STEP(grn_ranker_set_text(ranker, "model", "true"));
    if (strstr(description, "activity")) {
        const grn_network *prior = small_network();
        STEP(grn_dataset_set_prior(data, prior));
    }
    MAKE(result, result, grn_ranker_run(ranker, data, &result));
    note_result(result);
    for (int64_t i = 0; i < grn_result_guide_count(result); i++) {
        const char *name = NULL;
        STEP(grn_result_guide(result, i, &name, NULL, NULL, NULL, NULL, NULL));
        note_text(name);
    }
    for (int64_t i = 0; i < grn_result_time_count(result); i++) {
        MAKE(network, network, grn_result_network_at(result, i, &network));
        note_network(network);
    }
}

static void complete_priors(const char *description)
{
    grn_dataset *data = small_data();
    const grn_network *prior = small_network();
    const grn_ranker *ranker = small_ranker(description);
    STEP(grn_dataset_add_prior(data, prior));
    STEP(grn_dataset_narrow_regulators(data));
    MAKE(result, result, grn_ranker_run(ranker, data, &result));
    note_result(result);
}

static void rank_sparse(const char *description)
{
    const grn_dataset *data = sparse_data();
    const grn_ranker *ranker = small_ranker(description);
    MAKE(result, result, grn_ranker_run(ranker, data, &result));
    note_result(result);
}

static void rank_on_two_threads(const char *description)
{
    STEP(grn_context_set_threads(own, 2));
    rank(description);
}

static void compose(const char *method)
{
    const grn_dataset *data = small_data();
    grn_ranker *pipeline = small_ranker("pipeline");
    const grn_ranker *part = small_ranker(method);
    MAKE(combiner, combiner, grn_combiner_new(own, "mean", &combiner));
    STEP(grn_ranker_set_ranker(pipeline, "a", part));
    STEP(grn_ranker_set_part(pipeline, "b", "mi"));
    STEP(grn_ranker_set_combiner(pipeline, "c", combiner));
    STEP(grn_ranker_set_text(pipeline, "c.inputs", "b,a"));
    STEP(grn_ranker_set_text(pipeline, "c.weights", "1,2"));
    STEP(grn_ranker_set_text(pipeline, "estimator", "pearson"));
    MAKE(result, result, grn_ranker_run(pipeline, data, &result));
    note_result(result);
}

void exhaust_rankers(void)
{
    exhaust_each(rank, plain_method);
    for (const char *const *variant =
             LIST("mi estimator=bspline", "mi estimator=empirical", "keller times=0,1",
                  "regnann trainer=online", "forest split=random", "posterior activity=true");
         *variant; variant++)
        exhaust(rank, *variant);
    exhaust(complete_priors, "auto");
    exhaust(rank_sparse, "regnann");
    exhaust(rank_sparse, "boosting");
    exhaust(rank_on_two_threads, "correlation resamples=3");
    exhaust(compose, "clr");
}

static void predict(const char *description)
{
    const char *path = path_to("model"), *list = write_file("list", "G1 G2\n");
    const grn_dataset *data = small_data();
    const grn_ranker *ranker = small_ranker(description);
    MAKE(result, result, grn_ranker_run(ranker, data, &result));
    STEP(grn_model_write(grn_result_model(result), path));
    note_file(path);
    MAKE(model, model, grn_model_read(own, path, &model));
    MAKE(gene_list, genes, grn_gene_list_read(own, list, &genes));
    MAKE(gene_sets, named, grn_gene_sets_read_for_dataset(data, list, &named));
    MAKE(gene_sets, sets, grn_gene_sets_read_for_model(model, list, &sets));
    note_count(grn_gene_list_count(genes) + grn_gene_sets_size(named, 0));
    double states[3][3] = {{0}};
    STEP(grn_model_gene(model, 0, states[0], NULL, NULL));
    if (grn_model_term_count(model) > 0)
        STEP(grn_model_term(model, 0, NULL, NULL, states[0] + 1, NULL, NULL, NULL));
    STEP(grn_model_predict_knockout(model, grn_gene_sets_genes(sets, 0), 2, GRN_START_KNOCKOUTS,
                                    states[1]));
    STEP(grn_model_predict_course(model, NULL, NULL, 0, (double[]){0.1}, 1, states[2]));
    STEP(grn_model_write_states(model, path, *states, NULL, 3));
    note_file(path);
}

static grn_job *small_job(const char *description)
{
    const grn_dataset *data = small_data();
    const grn_ranker *ranker = small_ranker(description);
    MAKE(job, job, grn_job_new(ranker, data, &job));
    STEP(grn_job_set_top_per_target(job, 2));
    STEP(grn_job_set_top_per_regulator(job, 1));
    STEP(grn_job_set_top(job, 4));
    return job;
}

static void spill(const char *description)
{
    grn_job *job = small_job(description);
    job->resident = 1;
    MAKE(result, result, grn_job_run(job, &result));
    note_result(result);
}

static void rank_groups(const char *description)
{
    grn_dataset *data = small_data();
    double halves[64] = {0};
    for (int64_t s = 0; s < grn_dataset_sample_count(data); s += 2)
        halves[s] = 1;
    STEP(grn_dataset_set_numeric_annotation(data, GRN_AXIS_SAMPLES, "half", halves));
    const grn_ranker *ranker = small_ranker(description);
    MAKE(job, job, grn_job_new(ranker, data, &job));
    STEP(grn_job_set_groups(job, "half"));
    MAKE(result, result, grn_job_run(job, &result));
    note_result(result);
}

static void forecast(const char *description)
{
    grn_job *job = small_job(description);
    int64_t bytes;
    double running, writing;
    STEP(grn_job_estimate_memory(job, &bytes));
    STEP(grn_job_forecast(job, &running, &writing));
    note(&bytes, sizeof bytes);
}

/* The first run fills the checkpoint, and the others resume from it. */
static void resume(const char *description)
{
    grn_job *job = small_job(description);
    STEP(grn_job_set_checkpoint(job, path_to("checkpoint")));
    MAKE(result, result, grn_job_run(job, &result));
    note_network(grn_result_network(result));
}

static void shard(const char *description)
{
    const char *paths[] = {path_to("first"), path_to("second")};
    grn_job *job = small_job(description);
    for (int64_t i = 0; i < 2; i++)
        STEP(grn_job_write_shard(job, i, 2, paths[i]));
    MAKE(result, result, grn_result_from_shards(own, paths, 2, &result));
    note_result(result);
}

/* What one run computed at each step, for another to absorb. */
static struct {
    char bytes[1024];
    int64_t size;
} messages[4];
static int step;

static grn_status send(void *user, grn_job *job)
{
    (void)user;
    const void *bytes;
    EXPECT(step < GRN_COUNT(messages));
    STEP(grn_job_compute(job, 0, 1, &bytes, &messages[step].size));
    EXPECT(messages[step].size <= (int64_t)sizeof messages->bytes);
    GRN_COPY(messages[step].bytes, bytes, messages[step].size);
    step++;
    return GRN_OK;
}

static grn_status receive(void *user, grn_job *job)
{
    (void)user;
    STEP(grn_job_absorb(job, messages[step].bytes, messages[step].size));
    step++;
    return GRN_OK;
}

static grn_job *from_the_start(grn_job *job)
{
    step = 0;
    return job;
}

static void schedule(const char *description)
{
    grn_job *job = small_job(description);
    for (int receiving = 0; receiving < 2; receiving++) {
        STEP(grn_job_set_scheduler(job, receiving ? receive : send, NULL));
        MAKE(result, result, grn_job_run(from_the_start(job), &result));
        note_result(result);
    }
}

void exhaust_jobs(void)
{
    exhaust(use_context, path_to("text.gz"));
    exhaust(predict, "inferelator resamples=2");
    exhaust(predict, "auto model=true");
    exhaust(forecast, "correlation resamples=2");
    exhaust(spill, "posterior fdr=0.9");
    exhaust(spill, "aracne resamples=2");
    exhaust(rank_groups, "correlation");
    exhaust(resume, "boosting");
    exhaust(shard, "forest");
    exhaust(shard, "correlation resamples=2");
    exhaust(schedule, "aracne");
    exhaust(schedule, "correlation resamples=3");
}
