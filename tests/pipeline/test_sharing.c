/* Under auto, groups learn from each other as far as their networks agree. */
#include "data/network.h"
#include "job/job.h"
#include "support/counting.h"
#include "support/counts.h"

enum {
    GROUPS = 5,
    REGULATORS = 12,
    GENES = 60,
    PAIRS = REGULATORS * GENES
};

typedef struct {
    double overlap; /* the share of a group's edges that all have */
    int64_t size;   /* of each group */
    double offset;  /* the deviation of a gene's mean between groups */
    bool cells;

    double truths[GROUPS][PAIRS]; /* by target */
    double *values;
} study;

static double draw_effect(int64_t pair)
{
    const double size = 0.5 + 0.4 * grn_random_uniform(&seeded);
    if (pair / REGULATORS < REGULATORS || grn_random_uniform(&seeded) > 1.5 / REGULATORS)
        return 0;
    return grn_random_below(&seeded, 2) ? size : -size;
}

static void draw_study(study *made)
{
    const int64_t samples = GROUPS * made->size;
    for (int64_t pair = 0; pair < PAIRS; pair++) {
        const double common = draw_effect(pair);
        const bool in_core = grn_random_uniform(&seeded) < made->overlap;
        for (int g = 0; g < GROUPS; g++)
            made->truths[g][pair] = in_core ? common : draw_effect(pair);
    }
    double *values = made->values = normals(GENES * samples);
    const double *offsets = normals((int64_t)GROUPS * GENES);
    for (int64_t s = 0; s < samples; s++) {
        const int64_t g = s / made->size;
        for (int64_t pair = 0; pair < PAIRS; pair++)
            values[pair / REGULATORS * samples + s] +=
                made->truths[g][pair] * values[pair % REGULATORS * samples + s];
        for (int64_t gene = 0; gene < GENES; gene++) {
            double *value = &values[gene * samples + s];
            *value += made->offset * offsets[g * GENES + gene];
            *value = made->cells ? draw_poisson(exp(1 + *value / 2)) : *value;
        }
    }
}

/* The groups are numbered in `order`, and so are run in it. A dash is no group. */
static grn_dataset *dataset_in_order(const study *made, const char *order)
{
    const int64_t samples = GROUPS * made->size;
    grn_dataset *data = dense_data(GENES, samples, made->values);
    const char *regulators[REGULATORS];
    double *types = zeroed(samples, sizeof *types);
    for (int r = 0; r < REGULATORS; r++)
        regulators[r] = grn_dataset_gene_name(data, r);
    for (int64_t s = 0; s < samples; s++) {
        const int type = order[s / made->size] - '0';
        types[s] = grn_in_range(type, GROUPS) ? type : (double)NAN;
    }
    OK(grn_dataset_set_regulators(data, regulators, REGULATORS));
    OK(grn_dataset_set_numeric_annotation(data, GRN_AXIS_SAMPLES, "type", types));
    return data;
}

static grn_dataset *dataset_of(study *made)
{
    if (!made->values)
        draw_study(made);
    return dataset_in_order(made, "01234");
}

static grn_job *grouped_job(const grn_dataset *data, const char *const *settings)
{
    grn_job *job = new_job(new_ranker("auto", settings), data);
    OK(grn_job_set_groups(job, "type"));
    return job;
}

static const grn_result *shared(const grn_dataset *data)
{
    return run_job(grouped_job(data, NULL));
}

static const grn_result *separate(const grn_dataset *data)
{
    return run_job(grouped_job(data, LIST("share", "false")));
}

/* A result without groups stands for each of them. */
static const grn_network *network_at(const grn_result *result, int64_t group)
{
    grn_network *network = NULL;
    if (grn_result_network_count(result) == 0)
        return grn_result_network(result);
    OK(grn_result_network_at(result, group, &network));
    return keep(network);
}

/* The mean over the groups of the average precision against each one's own truth. */
static double precision_of(const grn_result *result, const study *made)
{
    double mean = 0;
    for (int g = 0; g < GROUPS; g++)
        mean +=
            average_precision(signed_scores(network_at(result, g)), made->truths[g], NULL, PAIRS);
    return mean / GROUPS;
}

static const double *rates_of(const grn_network *network)
{
    return network->columns[grn_names_find(network->column_names, "fdr")];
}

START_TEST(five_small_related_groups_beat_separate_and_pooled_runs)
{
    study kinds[] = {{.overlap = 0.5, .size = 25},
                     {.overlap = 0.6, .size = 25, .offset = 1.5},
                     {.overlap = 0.6, .size = 80, .offset = 0.5, .cells = true}};
    const char *const *chosen = LIST("chose posterior", "chose a blend", "chose factor");
    for (int i = 0; i < GRN_COUNT(kinds); i++) {
        const grn_dataset *data = dataset_of(&kinds[i]);
        logged[0] = '\0';
        const double together = precision_of(shared(data), &kinds[i]);
        CONTAINS(logged, chosen[i]);
        CONTAINS(logged, "as far as the others agree with it: 0 ");
        EXPECT(together > 0.05 + precision_of(separate(data), &kinds[i]));
        EXPECT(together >
               0.05 + precision_of(run_ranker(new_ranker("auto", NULL), data), &kinds[i]));
    }
}
END_TEST

START_TEST(unrelated_groups_lose_little_and_identical_ones_match_the_pooled_run)
{
    study unrelated = {.size = 25, .offset = 1}, identical = {.overlap = 1, .size = 25};
    const grn_dataset *data = dataset_of(&unrelated);
    EXPECT(precision_of(shared(data), &unrelated) >
           0.97 * precision_of(separate(data), &unrelated));
    CONTAINS(logged, "nothing is shared");
    data = dataset_of(&identical);
    EXPECT(precision_of(shared(data), &identical) >
           0.97 * precision_of(run_ranker(new_ranker("auto", NULL), data), &identical));
}
END_TEST

START_TEST(common_confounders_do_not_pass_for_a_common_network)
{
    study made = {.size = 40};
    const int64_t samples = GROUPS * made.size;
    draw_study(&made);
    for (int cause = 0; cause < 4; cause++) {
        const double *loadings = normals(GENES), *levels = normals(samples);
        for (int64_t i = 0; i < GENES * samples; i++)
            made.values[i] += 0.5 * loadings[i / samples] * levels[i % samples];
    }
    const grn_dataset *data = dataset_of(&made);
    EXPECT(precision_of(shared(data), &made) > 0.95 * precision_of(separate(data), &made));
}
END_TEST

START_TEST(probabilities_stay_within_their_rate_and_keep_their_signs)
{
    study made = {.overlap = 0.7, .size = 60};
    const grn_result *result = shared(dataset_of(&made));
    double called = 0, wrong = 0;
    CONTAINS(logged, "scores are probabilities");
    for (int g = 0; g < GROUPS; g++) {
        const grn_network *network = network_at(result, g);
        for (int64_t pair = 0; pair < PAIRS; pair++) {
            const bool is_called = network->scores[pair] > 0 && rates_of(network)[pair] <= 0.2;
            called += is_called;
            wrong += is_called && made.truths[g][pair] * network->signs[pair] <= 0;
        }
    }
    EXPECT(called > 10 * GROUPS && wrong <= 0.2 * called);
}
END_TEST

/* Two genes are markers of the first group, and two rise in its second batch alone. */
START_TEST(means_of_groups_and_of_their_batches_make_no_edges)
{
    study made = {.overlap = 1, .size = 30};
    const int64_t samples = GROUPS * made.size;
    double *batches = zeroed(samples, sizeof *batches);
    draw_study(&made);
    for (int64_t s = 0; s < samples; s++) {
        batches[s] = (double)(s % 2);
        for (int64_t gene = 0; s < made.size && gene < 4; gene++)
            made.values[gene * samples + s] += 20 * (gene < 2 ? 1 : batches[s]);
    }
    grn_dataset *data = dataset_of(&made);
    OK(grn_dataset_set_numeric_annotation(data, GRN_AXIS_SAMPLES, "batch", batches));
    grn_job *job = grouped_job(data, NULL);
    OK(grn_job_set_top(job, 40));
    const grn_network *best = grn_result_network(run_job(job));
    CONTAINS(logged, "as far as the others agree");
    EQUAL(score_of(best, "G1", "G2") + score_of(best, "G2", "G1"), 0);
    EQUAL(score_of(best, "G3", "G4") + score_of(best, "G4", "G3"), 0);
}
END_TEST

START_TEST(a_gene_has_no_edges_in_a_group_where_it_is_constant)
{
    for (int cells = 0; cells < 2; cells++) {
        study made = {.overlap = 1, .size = cells ? 80 : 25, .cells = cells};
        const int64_t samples = GROUPS * made.size, target = GENES - 1;
        draw_study(&made);
        for (int64_t s = 0; s < made.size; s++)
            made.values[s] = made.values[target * samples + s] = !cells;
        const grn_result *result = shared(dataset_of(&made));
        for (int g = 0; g < 2; g++) {
            const double *scores = signed_scores(network_at(result, g));
            double from = 0, to = 0;
            for (int64_t pair = 0; pair < PAIRS; pair++) {
                from += pair % REGULATORS == 0 ? fabs(scores[pair]) : 0;
                to += pair / REGULATORS == target ? fabs(scores[pair]) : 0;
            }
            EXPECT((from > 0) == g && (to > 0) == g);
        }
        EXPECT(!strstr(logged, "nothing is shared"));
    }
}
END_TEST

START_TEST(neither_order_nor_samples_in_no_group_change_a_network)
{
    study made = {.overlap = 0.8, .size = 80, .cells = true};
    const int64_t samples = GROUPS * made.size;
    draw_study(&made);
    const grn_result *forward = shared(dataset_in_order(&made, "0123-"));
    for (int64_t gene = 0; gene < GENES; gene++)
        for (int64_t s = samples - made.size; s < samples; s++)
            made.values[gene * samples + s] = draw_poisson(1);
    OK(grn_context_set_threads(ctx, 3));
    const grn_result *backward = shared(dataset_in_order(&made, "3210-"));
    for (int g = 0; g < 4; g++)
        expect_same_network(network_at(backward, 3 - g), network_at(forward, g), 1e-5);
}
END_TEST

START_TEST(limits_targets_and_checkpoints_change_no_score)
{
    study made = {.overlap = 0.6, .size = 20, .offset = 2};
    grn_dataset *data = dataset_of(&made);
    grn_job *job = grouped_job(data, NULL);
    const grn_result *whole = run_job(job);
    OK(grn_job_set_top(job, 15));
    OK(grn_job_set_checkpoint(job, path_to(".")));
    job->resident = 1;
    for (int again = 0; again < 2; again++) {
        const grn_result *best = run_job(job);
        for (int g = 0; g < GROUPS; g++) {
            grn_network *expected = NULL;
            OK(grn_network_best(&pool, network_at(whole, g), job->limits, &expected));
            SAME_TEXT(as_text(network_at(best, g)), as_text(expected));
        }
    }
    CONTAINS(logged, "resuming with");
    OK(grn_dataset_set_targets(data, LIST("G20", "G41"), 2));
    const grn_result *few = shared(data);
    for (int g = 0; g < GROUPS; g++)
        expect_same_network(network_at(few, g), network_at(whole, g), 0);
}
END_TEST

START_TEST(resamples_share_too_and_a_dry_run_forecasts_them)
{
    study made = {.overlap = 0.8, .size = 80, .cells = true};
    const grn_dataset *data = dataset_of(&made);
    grn_job *job = grouped_job(data, LIST("resamples", "3"));
    double running = 0, writing;
    OK(grn_job_forecast(job, &running, &writing));
    const grn_result *result = run_job(job);
    const char *note = strstr(logged, "as far as the others agree");
    EXPECT(running > 0 && note && !strstr(note + 1, "as far as the others agree"));
    const grn_names *columns = network_at(result, 0)->column_names;
    EXPECT(grn_names_find(columns, "frequency") >= 0 && grn_names_find(columns, "fdr") >= 0);
    EXPECT(precision_of(result, &made) > 0.05 + precision_of(separate(data), &made));
}
END_TEST

static const char *model_text(const grn_model *model)
{
    OK(grn_model_write(model, path_to("model")));
    return read_file(path_to("model"));
}

START_TEST(each_group_has_a_model_on_its_shared_edges)
{
    study made = {.overlap = 0.8, .size = 80, .cells = true};
    grn_dataset *data = dataset_of(&made);
    OK(grn_dataset_set_regulators(data, data->genes->items,
                                  GENES / 2)); /* more than a model tries */
    const grn_result *together = run_job(grouped_job(data, LIST("model", "true"))),
                     *apart = run_job(grouped_job(data, LIST("model", "true", "share", "false")));
    grn_dataset *last = NULL;
    OK(grn_dataset_where(data, "type", LIST("4"), 1, &last));
    const char *alone = model_text(
        grn_result_model(run_ranker(new_ranker("auto", LIST("model", "true")), keep(last))));
    SAME_TEXT(model_text(grn_result_group_model(apart, 4)), alone);
    EXPECT(strcmp(model_text(grn_result_group_model(together, 4)), alone) != 0);
    EXPECT(!grn_result_group_model(together, GROUPS) && !grn_result_group_model(shared(data), 0));
}
END_TEST

/* With limits, no group's table fills the room alone, but those of all would many times over. */
START_TEST(memory_stays_within_the_plan_and_does_not_follow_the_groups)
{
    enum {
        MANY_GENES = 400,
        MANY_GROUPS = 12,
        SAMPLES = 10 * MANY_GROUPS,
        TABLE = GRN_PAIR_BYTES * MANY_GENES * MANY_GENES
    };
    count_memory();
    OK(grn_context_set_threads(ctx, 1));
    double *values = zeroed((int64_t)MANY_GENES * SAMPLES, sizeof *values), types[SAMPLES];
    for (int i = 0; i < MANY_GENES * SAMPLES; i++)
        values[i] = draw_poisson(1);
    for (int s = 0; s < SAMPLES; s++)
        types[s] = s % MANY_GROUPS;
    grn_dataset *data = dense_data(MANY_GENES, SAMPLES, values);
    OK(grn_dataset_set_numeric_annotation(data, GRN_AXIS_SAMPLES, "type", types));
    for (int top = 0; top <= 100; top += 100) {
        grn_job *job = grouped_job(data, NULL);
        grn_result *result = NULL;
        int64_t estimate = 0;
        OK(grn_job_set_top(job, top));
        job->resident = (int64_t)2 * TABLE;
        OK(grn_job_estimate_memory(job, &estimate));
        peak = held;
        OK(grn_job_run(job, &result));
        grn_result_free(result);
        EXPECT(peak <= estimate && estimate < 2 * peak + 7000000);
        EXPECT(!top || peak < (int64_t)MANY_GROUPS / 2 * TABLE);
    }
}
END_TEST

SUITE(means_of_groups_and_of_their_batches_make_no_edges,
      a_gene_has_no_edges_in_a_group_where_it_is_constant,
      neither_order_nor_samples_in_no_group_change_a_network,
      limits_targets_and_checkpoints_change_no_score,
      resamples_share_too_and_a_dry_run_forecasts_them, each_group_has_a_model_on_its_shared_edges,
      UNLESS_SANITIZED(five_small_related_groups_beat_separate_and_pooled_runs),
      UNLESS_SANITIZED(unrelated_groups_lose_little_and_identical_ones_match_the_pooled_run),
      UNLESS_SANITIZED(common_confounders_do_not_pass_for_a_common_network),
      UNLESS_SANITIZED(probabilities_stay_within_their_rate_and_keep_their_signs),
      UNLESS_SANITIZED(memory_stays_within_the_plan_and_does_not_follow_the_groups))
