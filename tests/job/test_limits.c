/* A job that keeps only its best edges gives just those rows of the whole network. */
#include "job/job.h"
#include "support/support.h"

enum {
    MOST_GENES = 200
};

/* The rows of a network's text that the limits keep. Genes are G1, G2... */
static const char *kept_rows(const char *text, grn_limits limits)
{
    int64_t of_regulator[MOST_GENES] = {0}, of_target[MOST_GENES] = {0}, count = 0;
    char *kept = zeroed((int64_t)strlen(text) + 1, 1), *next = kept;
    for (const char *row = text, *end; *row; row = end) {
        end = strchr(row, '\n') + 1;
        bool wanted = row == text;
        if (!wanted) {
            wanted |= of_regulator[strtol(row + 1, NULL, 10)]++ < limits.per_regulator;
            wanted |= of_target[strtol(strchr(row, '\t') + 2, NULL, 10)]++ < limits.per_target;
            wanted |= !limits.per_target && !limits.per_regulator;
            wanted = wanted && (!limits.overall || count++ < limits.overall);
        }
        if (wanted)
            next = mempcpy(next, row, (size_t)(end - row));
    }
    return kept;
}

static void set_limits(grn_job *job, grn_limits limits)
{
    OK(grn_job_set_top(job, limits.overall));
    OK(grn_job_set_top_per_target(job, limits.per_target));
    OK(grn_job_set_top_per_regulator(job, limits.per_regulator));
}

static const grn_limits LIMITS[] = {{40, 0, 0}, {0, 2, 0}, {0, 0, 3}, {90, 1, 2}, {1000000, 0, 0}};

static void expect_limits_to_hold(const grn_ranker *ranker, const grn_dataset *data,
                                  int64_t variant)
{
    grn_job *job = new_job(ranker, data);
    const grn_result *whole = run_job(job);
    const char *text = as_text(grn_result_network(whole));
    for (int spilled = 0; spilled < 2; spilled++) {
        const grn_limits limits = LIMITS[(variant + 2 * (int64_t)spilled) % GRN_COUNT(LIMITS)];
        set_limits(job, limits);
        job->resident = spilled;
        const grn_result *best = run_job(job);
        if (strcmp(as_text(grn_result_network(best)), kept_rows(text, limits)) != 0)
            fail_at(__FILE__, __LINE__, "%s keeps other edges; spilled is %d",
                    grn_ranker_method(ranker), spilled);
        EQUAL(grn_result_is_complete(best), grn_result_is_complete(whole));
        for (int64_t t = 0; t < grn_dataset_target_count(data); t++)
            EQUAL(grn_result_target_status(best, t), grn_result_target_status(whole, t));
    }
}

static grn_ranker *quick_ranker(const char *method)
{
    return lightened(method, LIST("trees", "2", "epochs", "5", "sweeps", "8", "penalties", "4"));
}

static void choose_genes(grn_dataset *data, int64_t first, int64_t step,
                         grn_status (*set)(grn_dataset *, const char *const *, int64_t))
{
    const char *names[MOST_GENES];
    int64_t count = 0;
    for (int64_t gene = first; gene < grn_dataset_gene_count(data); gene += step)
        names[count++] = grn_dataset_gene_name(data, gene);
    OK(set(data, names, count));
}

START_TEST(every_method_keeps_the_best_of_its_whole_network)
{
    grn_dataset *data = simulate(
        LIST("genes", "24", "series", "1", "points", "5", "knockouts", "15", "knockdowns", "0"),
        NULL);
    for (int narrowed = 0; narrowed < 2; narrowed++) {
        for (int64_t i = 0; plain_method(i); i++)
            expect_limits_to_hold(quick_ranker(plain_method(i)), data, i + narrowed);
        choose_genes(data, 0, 2, grn_dataset_set_regulators);
        choose_genes(data, 1, 3, grn_dataset_set_targets);
    }
}
END_TEST

START_TEST(so_do_their_variants)
{
    const char *const *const variants[] = {
        LIST("mi", "estimator", "empirical", "bins", "2"), /* with many ties */
        LIST("posterior", "sweeps", "8", "fdr", "0.6"),
        LIST("keller", "times", "all", "penalties", "4"),
        LIST("correlation", "resamples", "3"),
        LIST("auto", "model", "true"),
        LIST("pipeline", "a", "keller", "b", "regnann", "c", "aracne", "epochs", "3", "d",
             "mean-rank"),
        LIST("pipeline", "a", "clr", "a.resamples", "2", "b", "posterior", "sweeps", "8", "fdr",
             "0.8", "c", "max")};
    const grn_dataset *data = simulate(
        LIST("genes", "16", "series", "2", "points", "5", "knockouts", "0", "knockdowns", "0"),
        NULL);
    for (int64_t i = 0; i < GRN_COUNT(variants); i++)
        expect_limits_to_hold(new_ranker(variants[i][0], variants[i] + 1), data, i);
    /* auto takes whitened for these. */
    expect_limits_to_hold(new_ranker("auto", NULL),
                          generate("slc", LIST("genes", SIZED("20", "16"), "links", "2"), NULL), 1);
    CONTAINS(logged, "whitened");
}
END_TEST

/* Pairs of regulators are computed once, in the later one's tile, and a tile may hold both
 * regulators and other genes. */
START_TEST(associations_are_the_same_across_tiles)
{
    grn_dataset *data = dense_data(190, 12, normals((int64_t)190 * 12));
    const char *names[150];
    for (int i = 0; i < 150; i++)
        names[i] = grn_dataset_gene_name(data, i + 20);
    for (int narrowed = 0; narrowed < 2; narrowed++) {
        for (const char *const *method = LIST("mi", "clr", "aracne"); *method; method++) {
            expect_limits_to_hold(new_ranker(*method, NULL), data, 2);
            expect_limits_to_hold(new_ranker(*method, LIST("estimator", "bspline")), data, 4);
        }
        OK(grn_dataset_set_regulators(data, names, 150));
    }
}
END_TEST

START_TEST(shards_keep_what_one_run_keeps)
{
    const grn_dataset *data = dense_data(30, 12, normals(360));
    const char *paths[] = {path_to("a"), path_to("b")};
    const grn_ranker *rankers[] = {quick_ranker("forest"), quick_ranker("regnann"),
                                   new_ranker("mi", LIST("resamples", "2"))};
    for (int64_t i = 0; i < GRN_COUNT(rankers) * GRN_COUNT(LIMITS); i++) {
        grn_job *job = new_job(rankers[i % GRN_COUNT(rankers)], data);
        grn_result *merged = NULL;
        set_limits(job, i < 3 ? (grn_limits){25, 0, 1} : LIMITS[i / GRN_COUNT(rankers) - 1]);
        for (int64_t shard = 0; shard < 2; shard++)
            OK(grn_job_write_shard(job, shard, 2, paths[shard]));
        OK(grn_result_from_shards(ctx, paths, 2, &merged));
        EXPECT(strcmp(as_text(grn_result_network(keep(merged))),
                      as_text(grn_result_network(run_job(job)))) == 0);
    }
}
END_TEST

START_TEST(a_temporary_folder_that_fails_is_named)
{
    grn_job *job = new_job(new_ranker("clr", NULL), dense_data(9, 5, normals(45)));
    grn_result *result = NULL;
    set_limits(job, LIMITS[0]);
    job->resident = 1;
    setenv("TMPDIR", path_to("absent"), 1);
    FAILS(grn_job_run(job, &result), GRN_ERROR_FILE, "absent");
}
END_TEST

SUITE(every_method_keeps_the_best_of_its_whole_network, so_do_their_variants,
      associations_are_the_same_across_tiles, shards_keep_what_one_run_keeps,
      a_temporary_folder_that_fails_is_named)
