/* Fails the n-th allocation of each script, for every n. The call that meets the failure must say
 * so, and is then repeated. The script must still end with the same results, and leak nothing. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "data/digest.h"
#include "exec/record.h"
#include "misuse/calls.h"
#include "misuse/hdf5_files.h"
#include "support/support.h"

static atomic_llong live, until_failure;

static void *allocate(void *user, size_t size)
{
    (void)user;
    if (atomic_fetch_sub(&until_failure, 1) == 1)
        return NULL;
    live++;
    return malloc(size);
}

static void deallocate(void *user, void *block)
{
    (void)user;
    live--;
    free(block);
}

static grn_context *own;
static struct {
    bool failure_met;
    uint64_t results;
    void *handles[32];
    int handle_count;
} now;

#define NAME(function) #function "(",
static const char *const FALLIBLE[] = {FALLIBLE_FUNCTIONS(NAME)};
static bool called[GRN_COUNT(FALLIBLE)];
static bool only_once; /* to see which functions are called */

static bool must_repeat(grn_status status, const char *call, int line, bool output_changed)
{
    for (int64_t i = 0; only_once && i < GRN_COUNT(FALLIBLE); i++)
        called[i] |= strncmp(call, FALLIBLE[i], strlen(FALLIBLE[i])) == 0;
    const bool meets_failure = until_failure <= 0 && !now.failure_met;
    now.failure_met |= meets_failure;
    if (status != (meets_failure ? GRN_ERROR_MEMORY : GRN_OK) || (meets_failure && output_changed))
        fail_at(__FILE__, line, "%s gave '%s' (%s)", call, grn_status_text(status),
                grn_context_error(own));
    if (meets_failure && own)
        expect_within(__FILE__, line, grn_context_error(own), "out of memory");
    return meets_failure;
}

static void hold(void *handle)
{
    EXPECT(handle && now.handle_count < GRN_COUNT(now.handles));
    now.handles[now.handle_count++] = handle;
}

#define STEP(call)                                                                                 \
    do {                                                                                           \
    } while (must_repeat(call, #call, __LINE__, false))
/* Declares a handle, for the call to make. It is freed when the script ends. */
#define MAKE(type, handle, call)                                                                   \
    __typeof__(grn_##type *)(handle) = NULL;                                                       \
    for (grn_status status; status = (call), must_repeat(status, #call, __LINE__, handle);)        \
        ;                                                                                          \
    hold(handle)

static void note(const void *bytes, size_t size)
{
    now.results = grn_hash_bytes(now.results, bytes, (int64_t)size);
}

static void note_file(const char *path)
{
    struct stat status;
    EXPECT(stat(path, &status) == 0);
    note(read_file(path), (size_t)status.st_size);
}

static void note_data(const grn_dataset *data)
{
    uint64_t digest;
    STEP(grn_dataset_digest(own, data, &digest));
    note(&digest, sizeof digest);
    for (int64_t i = 0; grn_dataset_fact_value(data, i); i++)
        now.results = grn_hash_text(now.results, grn_dataset_fact_value(data, i));
}

static void note_network(const grn_network *network)
{
    double scores[64] = {0};
    int8_t signs[64] = {0};
    STEP(grn_network_copy_scores(network, scores));
    STEP(grn_network_copy_signs(network, signs));
    note(scores, sizeof scores);
    note(signs, sizeof signs);
    for (int64_t i = 0; i < grn_network_column_count(network); i++) {
        STEP(grn_network_copy_column(network, i, scores));
        note(scores, sizeof scores);
    }
}

static void note_result(const grn_result *result)
{
    note_network(grn_result_network(result));
    now.results = grn_hash_text(now.results, grn_result_provenance(result));
}

static int lowest_free_descriptor(void)
{
    const int descriptor = open("/dev/null", O_RDONLY);
    EQUAL(close(descriptor), 0);
    return descriptor;
}

typedef void script_fn(const char *subject);

static uint64_t play(script_fn *script, const char *subject, int64_t failing)
{
    memset(&now, 0, sizeof now);
    own = NULL;
    until_failure = failing;
    STEP(grn_context_new_with_allocator(allocate, deallocate, NULL, &own));
    STEP(grn_context_set_threads(own, 1));
    script(subject);
    grn_context_free(own);
    for (int i = 0; i < now.handle_count; i++)
        grn_release(now.handles[i]);
    EQUAL(live, 0);
    return now.results;
}

static void exhaust(script_fn *script, const char *subject)
{
    const uint64_t expected = play(script, subject, INT64_MAX);
    const int64_t files = count_files(), descriptor = lowest_free_descriptor();
    for (int64_t failing = 1; !only_once && (failing == 1 || now.failure_met); failing++)
        if (play(script, subject, failing) != expected)
            fail_at(__FILE__, __LINE__, "%s has other results once allocation %lld has failed",
                    subject, (long long)failing);
    EQUAL(count_files(), files);
    EQUAL(lowest_free_descriptor(), descriptor);
}

static void exhaust_each(script_fn *script, const char *(*list)(int64_t))
{
    for (int64_t i = 0; list(i); i++)
        exhaust(script, list(i));
}

static const char *const GENES[] = {"G1", "G2", "G3"};
static const double VALUES[3][8] = {
    {9, 0, 8, 9, 1, 4, 6, 8}, {7, 1, 0, 7, 1, 2, 4, 6}, {2, 8, 9, 0, 9, 8, 5, 3}};

static grn_dataset *small_data(void)
{
    MAKE(dataset, data, grn_dataset_from_dense(own, 3, 8, GENES, NULL, *VALUES, 8, 1, &data));
    STEP(grn_dataset_set_wildtype(data, 0));
    for (int64_t gene = 0; gene < 3; gene++)
        STEP(grn_dataset_add_perturbation(data, 1 + gene, GRN_PERTURBATION_KNOCKOUT, gene));
    STEP(grn_dataset_add_series(data, (int64_t[]){4, 5, 6}, (double[]){0, 1, 2}, 3));
    STEP(grn_dataset_set_predecessor(data, 7, 6, 1));
    return data;
}

static grn_network *small_network(void)
{
    MAKE(network, network,
         grn_network_from_dense(own, 2, 3, GENES, GENES, (double[]){0, 2, 0, 1, 0, 3}, NULL,
                                &network));
    return network;
}

/* "method NAME=VALUE ..." */
static grn_ranker *small_ranker(const char *description)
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
    STEP(grn_context_write_text(own, path, "text"));
    note_file(path);
    MAKE(devices, devices, grn_devices_new(own, &devices));
    now.results += (uint64_t)grn_devices_count(devices);
}

static void build_data(const char *folder)
{
    grn_dataset *data = small_data();
    STEP(grn_dataset_set_stimulus(data, 4, "heat"));
    STEP(grn_dataset_set_regulators(data, GENES, 2));
    STEP(grn_dataset_set_targets(data, GENES + 1, 2));
    const grn_network *prior = small_network();
    STEP(grn_dataset_set_prior(data, prior));
    note_data(data);
    double values[8] = {0};
    bool constant[3];
    STEP(grn_dataset_copy_gene(data, 1, values));
    STEP(grn_dataset_copy_sample(data, 1, values));
    STEP(grn_dataset_find_constant_genes(data, constant));
    note(values, sizeof values);
    note(constant, sizeof constant);
    STEP(grn_dataset_write(data, folder));
    MAKE(dataset, copy, grn_dataset_read(own, folder, &copy));
    note_data(copy);
}

static grn_dataset *sparse_data(void)
{
    MAKE(dataset, data,
         grn_dataset_from_csr(own, 2, 4, NULL, NULL, (int64_t[]){0, 3, 5},
                              (int64_t[]){2, 0, 3, 1, 2}, VALUES[2] + 3, &data));
    return data;
}

static void build_sparse_data(const char *folder)
{
    MAKE(dataset, data,
         grn_dataset_from_csc(own, 2, 2, NULL, NULL, (int64_t[]){0, 2, 3}, (int64_t[]){1, 0, 1},
                              VALUES[1], &data));
    STEP(grn_dataset_write(data, folder));
    MAKE(dataset, copy, grn_dataset_read(own, folder, &copy));
    note_data(copy);
}

static void prepare(const char *name)
{
    for (int sparse = 0; sparse < 2; sparse++) {
        const grn_dataset *data = sparse ? sparse_data() : small_data();
        MAKE(dataset, prepared, grn_dataset_prepare(data, name, &prepared));
        note_data(prepared);
    }
}

static void take_subsets(const char *unused)
{
    (void)unused;
    const grn_dataset *data = small_data();
    grn_dataset *second = NULL;
    MAKE(dataset, smaller, grn_dataset_keep_genes(data, GENES, 2, &smaller));
    MAKE(dataset, first, grn_dataset_split(smaller, 0.5, &first, &second));
    hold(second);
    note_data(first);
    note_data(second);
}

static void run_simulator(const char *generator)
{
    MAKE(simulator, simulator, grn_simulator_new(own, generator, &simulator));
    grn_options *options = grn_simulator_options(simulator);
    for (int64_t i = 0; i < grn_options_count(options); i++)
        if (strstr("genes samples series points", grn_options_name(options, i)))
            STEP(grn_options_set_int(options, grn_options_name(options, i), 3));
    for (int given = 0; given < (strcmp(generator, "toy") ? 2 : 1); given++) {
        const grn_network *topology = given ? small_network() : NULL;
        grn_network *truth = NULL;
        MAKE(dataset, data, grn_simulator_run(simulator, topology, &data, &truth));
        hold(truth);
        note_data(data);
        note_network(truth);
    }
}

static void exhaust_datasets(void)
{
    exhaust(use_context, path_to("text.gz"));
    exhaust(build_data, path_to("dense"));
    exhaust(build_sparse_data, path_to("sparse"));
    exhaust_each(prepare, grn_preparation_list);
    exhaust(take_subsets, "subsets");
    exhaust_each(run_simulator, grn_simulator_list);
}

static const char *const *reader_settings;

static void read_with_options(const char *path)
{
    MAKE(reader, reader, grn_reader_new(own, &reader));
    for (const char *const *setting = reader_settings; *setting; setting += 2)
        STEP(grn_options_set_text(grn_reader_options(reader), setting[0], setting[1]));
    MAKE(dataset, data, grn_reader_read(reader, path, &data));
    note_data(data);
}

/* Names and contents in turn. */
static void exhaust_folder(const char *name, const char *const *files)
{
    EQUAL(mkdir(path_to(name), 0700), 0);
    for (; *files; files += 2)
        write_file(format_text("%s/%s", name, files[0]), files[1]);
    exhaust(read_with_options, path_to(name));
}

static void exhaust_readers(void)
{
    const char *table = write_file("table", "gene,a,b,c\nA,1,2,3\nA,3,NA,1\nB,1,0,2\n");
    const char *const *const repairs[] = {
        LIST("duplicates", "sum", "missing", "drop-genes"),
        LIST("duplicates", "first", "missing", "drop-samples", "samples",
             write_file("sheet", "sample,previous,step,other\na,,,\nb,a,1,\nc,b,1,\n")),
        LIST("duplicates", "suffix", "missing", "mean", "regulators", write_file("list", "A\nZ\n"),
             "prior", write_file("prior", "A,B\n"))};
    for (int64_t i = 0; i < GRN_COUNT(repairs); i++) {
        reader_settings = repairs[i];
        exhaust(read_with_options, table);
    }
    reader_settings = LIST("genes-in", "rows");
    for (const char *const *text = LIST(
             "#1.2\n1 2\nName Description a b\nA x 1 2\n",
             "!Series_title "
             "x\n!series_matrix_table_begin\nID_REF\ta\tb\nA\t1\t2\n!series_matrix_table_end\n",
             "%%MatrixMarket matrix array real general\n2 1\n1\n2\n");
         *text; text++)
        exhaust(read_with_options, write_file("table", *text));
    reader_settings = LIST("missing", "zero");
    for (int format = 0; HAS_HDF5 && format < HDF5_FORMATS; format++)
        exhaust(read_with_options, hdf5_file(format, 2));
    exhaust_folder(
        "10x",
        LIST("matrix.mtx", "%%MatrixMarket matrix coordinate real general\n3 2 2\n2 1 5\n1 2 NaN\n",
             "features.tsv", "E1\tA\tGene Expression\nE2\tA\tGene Expression\nE3\tB\tPeaks\n",
             "barcodes.tsv", "a\nb\n"));
    exhaust_folder("beeline", LIST("ExpressionData.csv", ",a,b\nA,1,2\nB,2,1\n", "PseudoTime.csv",
                                   ",PseudoTime\na,0\nb,1\n"));
    exhaust_folder("dream3", LIST("null-mutants.tsv", "strain A B\nwt 1 2\nA(-/-) 0 1\n",
                                  "trajectories.tsv", "Time A B\n0 1 2\n1 2 1\n"));
    exhaust_folder("dream4", LIST("wildtype.tsv", "A B\n1 2\n", "knockouts.tsv", "A B\n0 2\n1 0\n",
                                  "timeseries.tsv", "Time A B\n0 1 2\n1 2 1\n2 2 2\n"));
    const char *chips = "Experiment Perturbations PerturbationLevels Treatment DeletedGenes "
                        "OverexpressedGenes Time\n1 P 1 NA G1 NA 0\n1 P 1 NA G1 NA 5\n";
    exhaust_folder("dream5", LIST("net1_expression_data.tsv", "G1\tG2\n1.5\t2\n0\t1\n",
                                  "net1_chip_features.tsv", chips));
}

static void write_network(const char *format)
{
    const grn_network *network = small_network();
    STEP(grn_network_write(network, path_to("network"), format, 2));
    note_file(path_to("network"));
    if (strstr("graphml dot", format))
        return;
    MAKE(network, copy, grn_network_read(own, path_to("network"), &copy));
    note_network(copy);
}

static void reshape(const char *rule)
{
    const grn_network *network = small_network();
    MAKE(network, symmetric, grn_network_symmetrise(network, rule, &symmetric));
    MAKE(network, cut, grn_network_threshold(symmetric, 1, &cut));
    MAKE(network, smaller, grn_network_keep_genes(cut, GENES, 2, &smaller));
    int64_t regulators[2];
    STEP(grn_network_copy_edges(smaller, 2, regulators, NULL, NULL, NULL));
    note(regulators, sizeof regulators);
    note_network(smaller);
}

static void list_edges(const char *unused)
{
    (void)unused;
    MAKE(network, network,
         grn_network_from_edges(own, 2, GENES, GENES + 1, VALUES[2], NULL, &network));
    note_network(network);
}

static void run_combiner(const char *rule)
{
    MAKE(combiner, combiner, grn_combiner_new(own, rule, &combiner));
    const grn_network *inputs[] = {small_network(), NULL};
    MAKE(network, other, grn_network_symmetrise(inputs[0], "mean", &other));
    inputs[1] = other;
    MAKE(network, combined, grn_combiner_run(combiner, inputs, 2, &combined));
    note_network(combined);
}

static void score(const char *rule)
{
    const grn_network *gold = small_network();
    MAKE(scorer, scorer, grn_scorer_new(own, &scorer));
    MAKE(network, known, grn_network_threshold(gold, 2, &known));
    STEP(grn_options_set_text(grn_scorer_options(scorer), "rule", rule));
    STEP(grn_options_set_real(grn_scorer_options(scorer), "threshold", 1));
    STEP(grn_scorer_set_regulators(scorer, GENES, 2));
    STEP(grn_scorer_set_targets(scorer, GENES, 3));
    STEP(grn_scorer_exclude(scorer, known));
    STEP(grn_scorer_run(scorer, gold, gold));
    double recall[16] = {0};
    STEP(grn_scorer_copy_curve(scorer, "recall", recall));
    note(recall, sizeof recall);
    const grn_dataset *data = small_data();
    const grn_ranker *ranker = small_ranker("correlation");
    STEP(grn_scorer_validate(scorer, ranker, data, data, gold));
    STEP(grn_scorer_write_curves(scorer, path_to("curves")));
    note_file(path_to("curves"));
    for (int64_t i = 0; grn_scorer_measure_name(scorer, i); i++)
        note(&(double){grn_scorer_measure(scorer, grn_scorer_measure_name(scorer, i))},
             sizeof(double));
}

static void exhaust_networks(void)
{
    exhaust_each(write_network, grn_network_format_list);
    exhaust(reshape, "max");
    exhaust(list_edges, "edges");
    exhaust_each(run_combiner, grn_combiner_list);
    exhaust(score, "dream4");
    exhaust(score, "dream5");
}

static void rank(const char *description)
{
    grn_dataset *data = small_data();
    const grn_ranker *ranker = small_ranker(description);
    if (strstr(description, "activity")) {
        const grn_network *prior = small_network();
        STEP(grn_dataset_set_prior(data, prior));
    }
    MAKE(result, result, grn_ranker_run(ranker, data, &result));
    note_result(result);
    for (int64_t i = 0; i < grn_result_time_count(result); i++) {
        MAKE(network, network, grn_result_network_at(result, i, &network));
        note_network(network);
    }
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

static void exhaust_rankers(void)
{
    exhaust_each(rank, plain_method);
    for (const char *const *variant =
             LIST("mi estimator=bspline", "mi estimator=empirical", "keller times=0,1",
                  "regnann trainer=online", "forest split=random", "posterior activity=true");
         *variant; variant++)
        exhaust(rank, *variant);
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
    now.results += (uint64_t)(grn_gene_list_count(genes) + grn_gene_sets_size(named, 0));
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
    return job;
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

static void exhaust_jobs(void)
{
    exhaust(predict, "inferelator resamples=2");
    exhaust(predict, "auto model=true");
    exhaust(forecast, "correlation resamples=2");
    exhaust(resume, "boosting");
    exhaust(shard, "forest");
    exhaust(shard, "correlation resamples=2");
    exhaust(schedule, "aracne");
    exhaust(schedule, "correlation resamples=3");
}

#define GROUPS(X) X(datasets) X(readers) X(networks) X(rankers) X(jobs)
#define DEFINE(group)                                                                              \
    START_TEST(group##_survive_any_failed_allocation)                                              \
    {                                                                                              \
        exhaust_##group();                                                                         \
    }                                                                                              \
    END_TEST
GROUPS(DEFINE)

START_TEST(the_scripts_call_every_function_that_can_fail)
{
    only_once = true;
#define PLAY(group) exhaust_##group();
    GROUPS(PLAY)
    only_once = false;
    for (int64_t i = 0; i < GRN_COUNT(FALLIBLE); i++)
        ck_assert_msg(called[i], "no script calls %s)", FALLIBLE[i]);
}
END_TEST

#define LISTED(group) group##_survive_any_failed_allocation,
SUITE(GROUPS(LISTED) the_scripts_call_every_function_that_can_fail)
