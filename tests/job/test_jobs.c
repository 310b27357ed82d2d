/* Every way of running a job gives the bytes of a plain run. */
#include <jansson.h>
#include <sys/stat.h>
#include <unistd.h>

#include "data/network.h"
#include "support/support.h"

static const grn_dataset *experiment_on(const char *genes)
{
    return simulate(
        LIST("genes", genes, "links", "2", "series", "1", "points", "5", "knockdowns", "0"), NULL);
}

static const grn_dataset *experiment(void)
{
    return experiment_on("70");
}

/* No option shortens auto's search. */
static const grn_dataset *experiment_for(const char *method)
{
    return strcmp(method, "auto") == 0 ? experiment_on(SIZED("70", "16")) : experiment();
}

static const grn_ranker *quick_ranker(const char *method)
{
    return lightened(method, LIST("trees", "10", "epochs", "20", "sweeps", "20"));
}

static const char *text_of_run(grn_job *job)
{
    return as_text(grn_result_network(run_job(job)));
}

enum {
    MOST_MESSAGES = 400
};

/* One process computes every share and keeps the messages. Another then computes only one. */
typedef struct {
    char *bytes[MOST_MESSAGES];
    int64_t sizes[MOST_MESSAGES], count;
} mailbox;

static grn_status send_all(void *user, grn_job *job)
{
    mailbox *mail = user;
    for (int64_t share = 0; share < 3; share++, mail->count++) {
        const void *bytes = NULL;
        int64_t *size = &mail->sizes[mail->count];
        EXPECT(mail->count < MOST_MESSAGES);
        OK(grn_job_compute(job, share, 3, &bytes, size));
        mail->bytes[mail->count] = memcpy(zeroed(*size, 1), bytes, (size_t)*size);
    }
    return GRN_OK;
}

static grn_status receive(void *user, grn_job *job)
{
    mailbox *mail = user;
    const void *bytes = NULL;
    int64_t size = 0;
    GRN_TRY(grn_job_compute(job, 1, 3, &bytes, &size));
    for (int64_t share = 2; share >= 0; share--)
        GRN_TRY(grn_job_absorb(job, mail->bytes[mail->count + share],
                               mail->sizes[mail->count + share]));
    mail->count += 3;
    return GRN_OK;
}

START_TEST(processes_share_any_method)
{
    for (int64_t i = 0; plain_method(i); i++) {
        const grn_dataset *data = experiment_for(plain_method(i));
        grn_job *job = new_job(quick_ranker(plain_method(i)), data);
        const char *expected = text_of_run(job);
        mailbox *mail = zeroed(1, sizeof *mail);
        OK(grn_job_set_scheduler(job, send_all, mail));
        EXPECT(strcmp(text_of_run(job), expected) == 0);
        EXPECT(mail->count > 0 || strcmp(plain_method(i), "mcz") == 0 ||
               needs_screen(plain_method(i)));
        mail->count = 0;
        OK(grn_job_set_scheduler(job, receive, mail));
        EXPECT(strcmp(text_of_run(job), expected) == 0);
    }
}
END_TEST

static grn_status do_nothing(void *status, grn_job *job)
{
    EXPECT(grn_job_is_waiting(job));
    return *(grn_status *)status;
}

START_TEST(wrong_messages_and_lazy_schedulers_are_refused)
{
    grn_job *job = new_job(quick_ranker("forest"), experiment());
    mailbox *mail = zeroed(1, sizeof *mail);
    grn_result *result = NULL;
    FAILS(grn_job_absorb(job, "", 0), GRN_ERROR_ARGUMENT, "within_scheduler");
    OK(grn_job_set_scheduler(job, do_nothing, &(grn_status){GRN_OK}));
    FAILS(grn_job_run(job, &result), GRN_ERROR_ARGUMENT, "while the job was waiting");
    OK(grn_job_set_scheduler(job, do_nothing, &(grn_status){GRN_ERROR_FILE}));
    FAILS(grn_job_run(job, &result), GRN_ERROR_FILE, "the scheduler ended the run");
    OK(grn_job_set_scheduler(job, send_all, mail));
    run_job(job);
    OK(grn_job_set_scheduler(job, receive, mail));
    mail->count = 0;
    grn_context_set_seed(ctx, 2);
    FAILS(grn_job_run(job, &result), GRN_ERROR_DATA, "another job");
    grn_context_set_seed(ctx, 1);
    mail->sizes[2]--;
    FAILS(grn_job_run(job, &result), GRN_ERROR_FORMAT, "cut short");
    mail->sizes[2]++;
    mail->bytes[0][100] ^= 1;
    FAILS(grn_job_run(job, &result), GRN_ERROR_FORMAT, "damaged");
}
END_TEST

static int64_t size_of(const char *name)
{
    struct stat status;
    return stat(path_to(name), &status) == 0 ? status.st_size : -1;
}

static void flip_bit(const char *name, long place)
{
    FILE *file = fopen(path_to(name), "r+");
    EXPECT(file && fseek(file, place, SEEK_SET) == 0);
    const int byte = fgetc(file);
    EXPECT(fseek(file, place, SEEK_SET) == 0 && fputc(byte ^ 1, file) != EOF && fclose(file) == 0);
}

START_TEST(a_checkpoint_resumes_past_torn_and_damaged_records)
{
    const grn_dataset *data = simulate(LIST("genes", "12", "series", "2"), NULL);
    grn_job *job = new_job(new_ranker("forest", LIST("trees", "300")), data);
    const char *expected = text_of_run(job);
    OK(grn_job_set_checkpoint(job, path_to(".")));
    SAME_TEXT(text_of_run(job), expected);
    const int64_t preamble = 64, record = 32 + 12 * 8;
    EQUAL(size_of("1.journal"), preamble + 12 * record);
    SAME_TEXT(text_of_run(job), expected);
    CONTAINS(logged, "resuming with 12 finished units");
    EQUAL(size_of("2.journal"), -1); /* nothing was computed */

    EXPECT(truncate(path_to("1.journal"), preamble + 9 * record + 40) == 0);
    flip_bit("1.journal", preamble + record + 70);
    SAME_TEXT(text_of_run(job), expected);
    EQUAL(size_of("2.journal"), preamble + 4 * record);
}
END_TEST

START_TEST(a_checkpoint_of_another_run_is_refused)
{
    double *values = normals(60);
    grn_dataset *data = dense_data(6, 10, values);
    grn_result *result = NULL;
    grn_job *job = new_job(quick_ranker("forest"), data), *others[2];
    values[17] = nextafter(values[17], 9);
    others[0] = new_job(quick_ranker("forest"), dense_data(6, 10, values));
    others[1] = new_job(new_ranker("forest", LIST("trees", "11")), data);
    OK(grn_job_set_checkpoint(job, path_to(".")));
    run_job(job);
    for (int i = 0; i < 2; i++) {
        OK(grn_job_set_checkpoint(others[i], path_to(".")));
        FAILS(grn_job_run(others[i], &result), GRN_ERROR_DATA, i ? "other options" : "other data");
    }
    grn_context_set_seed(ctx, 2);
    FAILS(grn_job_run(job, &result), GRN_ERROR_DATA, "another seed");
    grn_context_set_seed(ctx, 1);
    OK(grn_context_set_threads(ctx, 5));
    run_job(job);
    OK(grn_dataset_add_perturbation(data, 0, GRN_PERTURBATION_KNOCKDOWN, 1));
    FAILS(grn_job_run(job, &result), GRN_ERROR_DATA, "other data");
}
END_TEST

static const char *write_shard(grn_job *job, int64_t shard, int64_t shards, const char *name)
{
    OK(grn_job_write_shard(job, shard, shards, path_to(name)));
    return path_to(name);
}

static grn_status merge(const char *const *paths, grn_result **result)
{
    int64_t count = 0;
    while (paths[count])
        count++;
    return grn_result_from_shards(ctx, paths, count, result);
}

START_TEST(shards_merge_into_the_same_result)
{
    const grn_dataset *data = experiment();
    const grn_ranker *rankers[] = {quick_ranker("forest"), quick_ranker("boosting"),
                                   quick_ranker("regnann"), quick_ranker("resampling-mcz"),
                                   new_ranker("clr", LIST("resamples", "2"))};
    for (int64_t i = 0; i < 2 * GRN_COUNT(rankers); i++) {
        grn_job *job = new_job(rankers[i / 2], data);
        OK(grn_job_set_top_per_target(job, i % 2 * 3));
        const grn_result *whole = run_job(job);
        grn_result *merged = NULL;
        OK(merge(LIST(write_shard(job, 2, 3, "c"), write_shard(job, 0, 3, "a.gz"),
                      write_shard(job, 1, 3, "b")),
                 &merged));
        keep(merged);
        EXPECT(strcmp(as_text(grn_result_network(merged)), as_text(grn_result_network(whole))) ==
               0);
        SAME_TEXT(grn_result_provenance(merged), grn_result_provenance(whole));
    }
}
END_TEST

START_TEST(merging_names_the_shard_that_is_wrong)
{
    const grn_dataset *data = dense_data(6, 10, normals(60));
    grn_job *job = new_job(quick_ranker("forest"), data);
    grn_result *result = NULL;
    const char *a = write_shard(job, 0, 4, "a"), *c = write_shard(job, 2, 4, "c"),
               *half = write_shard(job, 0, 2, "half");
    FAILS(merge(LIST(c, a), &result), GRN_ERROR_DATA, "missing: 2/4, 4/4");
    FAILS(merge(LIST(a, c, a), &result), GRN_ERROR_DATA, "shard 1/4 is repeated");
    FAILS(merge(LIST(a, half), &result), GRN_ERROR_DATA, "half is foreign");
    FAILS(merge(LIST(write_file("net.tsv", "a\tb\n")), &result), GRN_ERROR_FORMAT,
          "net.tsv is not a shard");
    grn_context_set_seed(ctx, 7);
    FAILS(merge(LIST(a, write_shard(job, 1, 4, "b")), &result), GRN_ERROR_DATA, "another seed");
    FAILS(grn_job_write_shard(new_job(quick_ranker("posterior"), data), 0, 2, a), GRN_ERROR_OPTION,
          "posterior cannot be cut");

    const char *only = write_shard(job, 0, 1, "only");
    for (long place = 64; place < size_of("only"); place += 13) {
        flip_bit("only", place);
        FAILS(merge(LIST(only), &result), GRN_ERROR_FORMAT, "only is cut short or damaged");
        flip_bit("only", place);
    }
    for (int64_t size = size_of("only") - 1; size >= 64; size -= 31) {
        EXPECT(truncate(only, size) == 0);
        FAILS(merge(LIST(only), &result), GRN_ERROR_FORMAT, "only is cut short or damaged");
    }
}
END_TEST

START_TEST(a_pruned_network_serves_wherever_a_whole_one_does)
{
    grn_network *truth, *cut = NULL;
    grn_dataset *data = simulate(LIST("genes", "15", "series", "2"), &truth);
    grn_job *job = new_job(new_ranker("correlation", NULL), data);
    OK(grn_job_set_top_per_target(job, 4));
    const grn_network *pruned = grn_result_network(run_job(job)),
                      *read = network_of(as_text(pruned));
    double scores[15 * 15];
    OK(grn_network_copy_scores(pruned, scores));
    for (int i = 0; i < 15 * 15; i++)
        if (scores[i] > 0)
            EQUAL(scores[i],
                  score_of(read, format_text("G%d", i / 15 + 1), format_text("G%d", i % 15 + 1)));
    EQUAL(grn_network_edge_count(pruned), 4 * 15);
    EQUAL(measure("aupr", LIST("all-pairs", "true"), pruned, truth),
          measure("aupr", LIST("all-pairs", "true"), read, truth));
    SAME_TEXT(as_text(combine("max", NULL, pruned, pruned)), as_text(read));
    OK(grn_network_threshold(pruned, 0, &cut));
    SAME_TEXT(as_text(keep(cut)), as_text(read));
    OK(grn_network_write(pruned, path_to("matrix"), "matrix", 0));
    SAME_TEXT(as_text(combine("max", NULL, read_network(path_to("matrix")), pruned)),
              as_text(read));
    OK(grn_dataset_set_prior(data, pruned));
    EQUAL(grn_network_edge_count(infer("posterior", LIST("prior", "mask"), data)), 4 * 15);
}
END_TEST

static const char *string_at(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "absent";
}

START_TEST(the_provenance_says_how_the_result_was_made)
{
    double values[] = {1, 2, 3, 5, 7, 7, 7, 7, 2, 1, 4, 4};
    grn_dataset *data = NULL;
    OK(grn_dataset_from_dense(ctx, 3, 4, LIST("a", "\"flat\\</script>\xc3\xa9", "c"), NULL, values,
                              4, 1, &data));
    keep(data);
    OK(grn_dataset_set_regulators(data, LIST("a", "b"), 2));
    grn_context_set_seed(ctx, UINT64_MAX);
    json_t *record = json_loads(
        grn_result_provenance(run_ranker(new_ranker("inferelator", LIST("bins", "4")), data)), 0,
        NULL);
    const json_t *source = json_array_get(json_object_get(record, "parts"), 0),
                 *targets = json_object_get(record, "targets");
    SAME_TEXT(string_at(record, "version"), grn_version());
    SAME_TEXT(string_at(record, "method"), "inferelator");
    SAME_TEXT(string_at(json_object_get(source, "options"), "bins"), "4");
    SAME_TEXT(string_at(record, "seed"), "18446744073709551615");
    SAME_TEXT(string_at(record, "device"), "cpu");
    CONTAINS(string_at(json_object_get(json_object_get(record, "input"), "facts"), "regulators"),
             "1 of 2 matched");
    SAME_TEXT(json_string_value(json_array_get(json_object_get(targets, "constant"), 0)),
              grn_dataset_gene_name(data, 1));
    SAME_TEXT(json_string_value(json_array_get(json_object_get(targets, "no-regulators"), 0)), "a");
    CONTAINS(json_string_value(json_array_get(json_object_get(record, "warnings"), 1)),
             "the network is partial");
    json_decref(record);

    EXPECT(!strstr(logged, "the network has no edges"));
    OK(grn_dataset_set_targets(data, LIST("a"), 1));
    CONTAINS(grn_result_provenance(run_ranker(new_ranker("clr", NULL), data)),
             "the network has no edges");
}
END_TEST

START_TEST(any_method_has_a_dry_run)
{
    for (int64_t i = 0; plain_method(i); i++) {
        const grn_dataset *data = experiment_for(plain_method(i));
        double running = 0, writing = 0;
        OK(grn_job_forecast(new_job(quick_ranker(plain_method(i)), data), &running, &writing));
        EXPECT(running > 0 && writing > 0);
    }
    SAME_TEXT(logged, "");
}
END_TEST

SUITE(processes_share_any_method, wrong_messages_and_lazy_schedulers_are_refused,
      a_checkpoint_resumes_past_torn_and_damaged_records, a_checkpoint_of_another_run_is_refused,
      shards_merge_into_the_same_result, merging_names_the_shard_that_is_wrong,
      a_pruned_network_serves_wherever_a_whole_one_does,
      the_provenance_says_how_the_result_was_made, any_method_has_a_dry_run)
