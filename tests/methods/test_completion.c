/* What auto does with a prior. */
#include "job/job.h"
#include "support/counting.h"
#include "support/counts.h"
#include "support/regulons.h"

static const double *completed(grn_dataset *data, const double *prior)
{
    OK(grn_dataset_set_prior(data, prior ? network_of_pairs(prior, true) : NULL));
    return signed_scores(infer("auto", NULL, data));
}

static double precision_of(const double *scores, const regulons *truth, const double *left_out)
{
    return average_precision(scores, truth->effects, left_out, PAIRS);
}

/* How often a known edge that is among `better` outranks one that is not. */
static double auroc_of(const double *scores, const double *prior, const double *better)
{
    double wins = 0, contests = 0;
    for (int64_t a = 0; a < PAIRS; a++) {
        for (int64_t b = 0; prior[a] != 0 && better[a] != 0 && b < PAIRS; b++) {
            contests += prior[b] != 0 && better[b] == 0;
            wins += prior[b] != 0 && better[b] == 0 && fabs(scores[a]) > fabs(scores[b]);
        }
    }
    return wins / contests;
}

static const double *column_of(const grn_network *network, const char *name)
{
    const int64_t column = grn_names_find(network->column_names, name);
    EXPECT(column >= 0);
    return network->columns[column];
}

START_TEST(half_of_the_edges_find_the_rest_and_their_signs_where_mrna_hides_activity)
{
    regulons made = {.samples = 80, .visible = 0.05, .noise = 1};
    grn_dataset *data = draw_regulons(&made);
    const double *prior = draw_prior(&made, 0.5, 0), *alone = completed(data, NULL),
                 *scores = completed(data, prior);
    EXPECT(precision_of(alone, &made, prior) < 0.3 && precision_of(scores, &made, prior) > 0.7);
    double right = 0, called = 0;
    for (int64_t pair = 0; pair < PAIRS; pair++) {
        EXPECT(fabs(scores[pair]) <= 1 && scores[pair] * prior[pair] >= 0);
        called += prior[pair] == 0 && made.effects[pair] != 0;
        right += prior[pair] == 0 && made.effects[pair] * scores[pair] > 0;
    }
    EXPECT(right > 0.85 * called);

    /* Without their signs, activated and repressed targets are not known to belong together. */
    OK(grn_dataset_set_prior(data, network_of_pairs(prior, false)));
    EXPECT(precision_of(signed_scores(infer("auto", NULL, data)), &made, prior) <
           precision_of(scores, &made, prior));
}
END_TEST

START_TEST(a_column_tells_known_edges_from_new_and_the_rate_holds)
{
    regulons made = {.samples = 80, .visible = 0.3, .noise = 1};
    grn_dataset *data = draw_regulons(&made);
    const double *prior = draw_prior(&made, 0.5, 0.03);
    OK(grn_dataset_set_prior(data, network_of_pairs(prior, false)));
    const grn_network *network = infer("auto", NULL, data);
    const double *known = column_of(network, "known"), *rates = column_of(network, "fdr");
    double called = 0, wrong = 0;
    for (int64_t pair = 0; pair < PAIRS; pair++) {
        EQUAL(known[pair], prior[pair] != 0);
        called += network->scores[pair] > 0 && rates[pair] <= 0.2;
        wrong += network->scores[pair] > 0 && rates[pair] <= 0.2 && made.effects[pair] == 0;
    }
    EXPECT(called > 60 && wrong <= 0.2 * called);
    EXPECT(auroc_of(network->scores, prior, made.effects) > 0.85);
}
END_TEST

START_TEST(the_run_says_what_the_data_added)
{
    regulons made = {.samples = 80, .visible = 0.05, .noise = 1};
    grn_dataset *data = draw_regulons(&made);
    EXPECT(isnan(grn_result_recovery(run_ranker(new_ranker("auto", NULL), data), 0, 0)));
    const double *prior = draw_prior(&made, 0.6, 0);
    OK(grn_dataset_set_prior(data, network_of_pairs(prior, true)));
    const grn_result *result = run_ranker(new_ranker("auto", NULL), data);
    /* The regulons are of one size, so their degrees say nothing. */
    NEAR(grn_result_recovery(result, 0, GRN_RECOVERY_DEGREES), 1, 0.5);
    const double structure = grn_result_recovery(result, 0, GRN_RECOVERY_STRUCTURE);
    EXPECT(grn_result_recovery(result, 0, GRN_RECOVERY_EXPRESSION) > 5 * structure);
    EXPECT(isnan(grn_result_recovery(result, 1, 0)) && isnan(grn_result_recovery(result, 0, 3)));
    CONTAINS(grn_result_provenance(result), "\"recovery\": {");
    CONTAINS(logged, "by its degrees alone");
    CONTAINS(logged, "are active in these data");

    /* Nothing leaks from an edge into its own features, so noise adds nothing. */
    data = with_regulators(dense_data(GENES, 80, normals((int64_t)GENES * 80)));
    OK(grn_dataset_set_prior(data, network_of_pairs(prior, true)));
    result = run_ranker(new_ranker("auto", NULL), data);
    NEAR(grn_result_recovery(result, 0, GRN_RECOVERY_EXPRESSION), structure, 0.3);
    CONTAINS(logged, "no more support in these data than decoys have");
}
END_TEST

START_TEST(a_shuffled_prior_costs_little_and_a_mostly_false_one_helps)
{
    for (int kind = 0; kind < 2; kind++) {
        regulons made = {.samples = 60, .visible = kind ? 1 : 0.3, .noise = kind ? 2 : 1};
        grn_dataset *data = draw_regulons(&made);
        const double *half = draw_prior(&made, 0.5, 0), *alone = completed(data, NULL);
        double *shuffled = zeroed(PAIRS, sizeof *shuffled);
        int64_t order[GENES - REGULATORS];
        grn_random_permutation(&seeded, order, GENES - REGULATORS);
        for (int64_t t = 0; t < GENES - REGULATORS; t++)
            GRN_COPY(shuffled + (REGULATORS + order[t]) * REGULATORS,
                     half + (REGULATORS + t) * REGULATORS, REGULATORS);
        const double without = precision_of(alone, &made, NULL);
        EXPECT(precision_of(completed(data, shuffled), &made, NULL) > 0.95 * without);
        /* Where posterior alone finds nearly every edge, there is little left to gain. */
        EXPECT(precision_of(completed(data, draw_prior(&made, 0.5, 0.13)), &made, NULL) >
               (kind ? 0.95 : 1) * without);
        EXPECT(!kind || strstr(logged, "auto chose posterior,"));
    }
}
END_TEST

START_TEST(weights_and_a_second_prior_count_as_far_as_the_data_bear_them_out)
{
    regulons made = {.samples = 60, .visible = 0.05, .noise = 1.5};
    grn_dataset *data = draw_regulons(&made);
    const double *both = draw_prior(&made, 0.5, 0.1);
    double *parts[2] = {zeroed(PAIRS, sizeof(double)), zeroed(PAIRS, sizeof(double))},
           *weighted = zeroed(PAIRS, sizeof *weighted);
    const double plain = precision_of(completed(data, both), &made, both);
    for (int higher_is_true = 0; higher_is_true < 2; higher_is_true++) {
        for (int64_t pair = 0; pair < PAIRS; pair++) {
            const bool is_true = made.effects[pair] != 0;
            parts[is_true][pair] = both[pair];
            weighted[pair] = both[pair] * ((is_true == higher_is_true ? 3 : 1) +
                                           3 * grn_random_uniform(&seeded));
        }
        const double *scores = completed(data, weighted);
        EXPECT(precision_of(scores, &made, both) > 1.15 * plain);
        EXPECT(auroc_of(scores, both, made.effects) > 0.9);
    }
    OK(grn_dataset_set_prior(data, network_of_pairs(parts[0], true)));
    OK(grn_dataset_add_prior(data, network_of_pairs(parts[1], true)));
    const grn_result *result = run_ranker(new_ranker("auto", NULL), data);
    EXPECT(precision_of(signed_scores(grn_result_network(result)), &made, both) > 1.3 * plain);
    CONTAINS(logged, "prior 2: about");
}
END_TEST

START_TEST(a_known_sign_that_the_other_targets_contradict_is_withdrawn)
{
    regulons made = {.samples = 80, .visible = 0.3, .noise = 1};
    grn_dataset *data = draw_regulons(&made);
    double *prior = draw_prior(&made, 1, 0), *right = zeroed(PAIRS, sizeof *right);
    for (int64_t pair = 0; pair < PAIRS; pair++) {
        right[pair] = pair % 7 != 0;
        prior[pair] *= right[pair] != 0 ? 1 : -1;
    }
    OK(grn_dataset_set_prior(data, network_of_pairs(prior, true)));
    const grn_network *network = infer("auto", NULL, data);
    double given[2] = {0}, kept[2] = {0};
    for (int64_t pair = 0; pair < PAIRS; pair++) {
        given[right[pair] != 0] += prior[pair] != 0;
        kept[right[pair] != 0] += network->signs[pair] * prior[pair] > 0;
    }
    EXPECT(kept[0] < 0.2 * given[0] && kept[1] > 0.98 * given[1]);
    EXPECT(auroc_of(network->scores, prior, right) > 0.75);
}
END_TEST

START_TEST(regulators_with_no_known_target_or_no_expression_are_ranked)
{
    for (int kind = 0; kind < 2; kind++) {
        regulons made = {.samples = 80, .visible = kind ? 1 : 0.6, .noise = 1};
        (void)draw_regulons(&made);
        double *prior = draw_prior(&made, 0.5, 0);
        for (int64_t pair = 0; pair < PAIRS; pair += REGULATORS)
            prior[pair] = 0;
        GRN_ZERO(made.values + made.samples, made.samples);
        const double *scores =
            completed(with_regulators(dense_data(GENES, made.samples, made.values)), prior);
        for (int r = 0; r < 2; r++) {
            double *others = zeroed(PAIRS, sizeof *others);
            for (int64_t pair = 0; pair < PAIRS; pair++)
                others[pair] = pair % REGULATORS != r || prior[pair] != 0;
            EXPECT(precision_of(scores, &made, others) > 0.5);
        }
    }
}
END_TEST

START_TEST(cells_gain_from_a_prior_too)
{
    regulons made = {.samples = 400, .visible = 0.05, .noise = 0.3};
    (void)draw_regulons(&made);
    for (int64_t i = 0; i < GENES * made.samples; i++)
        made.values[i] = draw_poisson(exp(made.values[i] / 2 - 1));
    grn_dataset *data = with_regulators(dense_data(GENES, made.samples, made.values));
    const double *prior = draw_prior(&made, 0.5, 0);
    EXPECT(precision_of(completed(data, prior), &made, prior) >
           2 * precision_of(completed(data, NULL), &made, prior));
    CONTAINS(logged, "auto chose factor, since the samples look like single cells; the prior");
}
END_TEST

START_TEST(threads_order_limits_and_targets_change_no_score)
{
    regulons made = {.samples = 60, .visible = 0.05, .noise = 1};
    grn_dataset *data = draw_regulons(&made);
    const grn_network *prior = network_of_pairs(draw_prior(&made, 0.5, 0.02), true);
    OK(grn_dataset_set_prior(data, prior));
    OK(grn_context_set_threads(ctx, 1));
    const grn_network *whole = infer("auto", NULL, data);
    OK(grn_context_set_threads(ctx, 3));
    grn_job *job = new_job(new_ranker("auto", NULL), data);
    grn_network *best = NULL;
    OK(grn_job_set_top(job, 200));
    OK(grn_job_set_checkpoint(job, path_to(".")));
    job->resident = 1;
    OK(grn_network_best(&pool, whole, job->limits, &best));
    for (int again = 0; again < 2; again++)
        SAME_TEXT(as_text(grn_result_network(run_job(job))), as_text(best));
    OK(grn_dataset_set_targets(data, LIST("G20", "G41"), 2));
    expect_same_network(infer("auto", NULL, data), whole, 0);

    const char *names[GENES];
    double *values = zeroed(GENES * made.samples, sizeof *values);
    for (int64_t gene = 0; gene < GENES; gene++) {
        names[gene] = name_of(GENES - 1 - gene);
        GRN_COPY(values + gene * made.samples, made.values + (GENES - 1 - gene) * made.samples,
                 made.samples);
    }
    OK(grn_dataset_from_dense(ctx, GENES, made.samples, names, NULL, values, made.samples, 1,
                              &data));
    OK(grn_dataset_set_prior(with_regulators(keep(data)), prior));
    expect_same_network(infer("auto", NULL, data), whole, 0.01);
}
END_TEST

START_TEST(groups_and_resamples_complete_the_prior)
{
    regulons made = {.samples = 100, .visible = 0.05, .noise = 1};
    (void)draw_regulons(&made);
    double types[100];
    for (int s = 0; s < 100; s++) {
        types[s] = s % 2;
        for (int64_t gene = 0; s % 2 && gene < GENES; gene++)
            made.values[gene * 100 + s] = *normals(1);
    }
    grn_dataset *data = with_regulators(dense_data(GENES, 100, made.values));
    const double *prior = draw_prior(&made, 0.5, 0);
    OK(grn_dataset_set_numeric_annotation(data, GRN_AXIS_SAMPLES, "type", types));
    OK(grn_dataset_set_prior(data, network_of_pairs(prior, true)));
    grn_job *job = new_job(new_ranker("auto", NULL), data);
    OK(grn_job_set_groups(job, "type"));
    const grn_result *result = run_job(job);
    EXPECT(grn_result_recovery(result, 0, GRN_RECOVERY_EXPRESSION) > 3);
    EXPECT(grn_result_recovery(result, 1, GRN_RECOVERY_EXPRESSION) < 2);
    CONTAINS(logged, "prior in 0: about");

    const grn_network *medians = infer("auto", LIST("resamples", "3"), data);
    EXPECT(precision_of(signed_scores(medians), &made, prior) > 0.3);
    for (int64_t pair = 0; pair < PAIRS; pair++) {
        EQUAL(column_of(grn_result_network(result), "known")[pair], prior[pair] != 0);
        EQUAL(column_of(medians, "known")[pair], prior[pair] != 0);
    }
}
END_TEST

START_TEST(a_screen_marks_its_known_edges_too)
{
    grn_network *truth = NULL;
    grn_dataset *data = generate(
        "screen", LIST("genes", "40", "regulators", "4", "cells", "40", "controls", "200"), &truth);
    OK(grn_dataset_set_prior(data, truth));
    const grn_network *network = infer("auto", NULL, data);
    int64_t marked = 0;
    CONTAINS(logged, "auto chose direct-effects");
    for (int64_t cell = 0; cell < network->cells; cell++) {
        if (column_of(network, "known")[cell] == 0)
            continue;
        marked++;
        EXPECT(score_of(truth, network->regulators->items[grn_cell_regulator(network, cell)],
                        network->targets->items[grn_cell_target(network, cell)]) > 0);
    }
    EQUAL(marked, grn_network_edge_count(truth));
}
END_TEST

START_TEST(a_prior_of_next_to_nothing_leaves_the_ranking_of_the_data)
{
    regulons made = {.samples = 60, .visible = 0.6, .noise = 1};
    (void)draw_regulons(&made);
    GRN_ZERO(made.values + (GENES - 1) * made.samples, made.samples);
    grn_dataset *data = with_regulators(dense_data(GENES, made.samples, made.values));
    const double alone = precision_of(completed(data, NULL), &made, NULL);
    for (const char *const *text =
             LIST("G1 G504\n", "G1 G1\nG2 G504\n", "G1 G30\n", "G1 G2\nG2 G1\n");
         *text; text++) {
        OK(grn_dataset_set_prior(data, network_of(*text)));
        const grn_result *result = run_ranker(new_ranker("auto", NULL), data);
        const double *scores = signed_scores(grn_result_network(result));
        EXPECT(precision_of(scores, &made, NULL) > 0.95 * alone);
        EXPECT(isnan(grn_result_recovery(result, 0, GRN_RECOVERY_EXPRESSION)));
        for (int64_t pair = 0; pair < PAIRS; pair++)
            EXPECT(fabs(scores[pair]) <= (pair < PAIRS - REGULATORS));
    }
    data = dense_data(3, 4, (double[12]){1, 2, 4, 3});
    CONTAINS(logged, "too few to learn much from");
    OK(grn_dataset_set_prior(data, network_of("G2 G1\n")));
    EQUAL(grn_network_edge_count(infer("auto", NULL, data)), 0);
}
END_TEST

START_TEST(a_whole_genome_with_no_list_takes_the_regulators_of_the_prior)
{
    for (int64_t genes = 10000; genes <= 10001; genes++) {
        grn_dataset *data = dense_data(genes, 3, normals(3 * genes));
        OK(grn_dataset_narrow_regulators(data));
        EQUAL(grn_dataset_regulator_count(data), genes);
        OK(grn_dataset_add_prior(data, network_of("G5 G1\nAP1 G2\nG7 nothing\n")));
        OK(grn_dataset_narrow_regulators(data));
        EQUAL(grn_dataset_regulator_count(data), genes > 10000 ? 2 : genes + 1);
    }
    grn_dataset *data = dense_data(10001, 3, normals(30003));
    OK(grn_dataset_add_perturbation(data, 0, GRN_PERTURBATION_KNOCKOUT, 8));
    OK(grn_dataset_add_prior(data, network_of("G5 G1\n")));
    OK(grn_dataset_narrow_regulators(data));
    EQUAL(grn_dataset_regulator_count(data), 10001);
}
END_TEST

START_TEST(memory_stays_within_the_plan)
{
    count_memory();
    OK(grn_context_set_threads(ctx, 2));
    for (int cells = 0; cells < 2; cells++) {
        enum {
            MANY = 600,
            EDGES = 9000
        };
        const int64_t samples = cells ? 300 : 100;
        grn_dataset *data =
            dense_data(MANY, samples, draw_counts(MANY, samples, 10, 1, cells ? -1 : 6));
        char *text = zeroed(EDGES, 20), *end = text;
        for (int edge = 0; edge < EDGES; edge++)
            end += sprintf(end, "G%d G%d %d\n", 1 + edge % 300, 1 + (edge + edge / 300 * 7) % MANY,
                           1 + edge % 5);
        OK(grn_dataset_set_prior(data, network_of(text)));
        grn_job *job = new_job(new_ranker("auto", NULL), data);
        grn_result *result = NULL;
        int64_t estimate = 0;
        OK(grn_job_estimate_memory(job, &estimate));
        const long long others = restart_peak() - (long long)grn_dataset_bytes(data);
        OK(grn_job_run(job, &result));
        grn_result_free(result);
        EXPECT(peak - others <= estimate && estimate < 2 * (peak - others) + 7000000);
    }
}
END_TEST

SUITE(threads_order_limits_and_targets_change_no_score, a_screen_marks_its_known_edges_too,
      cells_gain_from_a_prior_too, a_whole_genome_with_no_list_takes_the_regulators_of_the_prior,
      UNLESS_SANITIZED(half_of_the_edges_find_the_rest_and_their_signs_where_mrna_hides_activity),
      UNLESS_SANITIZED(a_column_tells_known_edges_from_new_and_the_rate_holds),
      UNLESS_SANITIZED(the_run_says_what_the_data_added),
      UNLESS_SANITIZED(a_shuffled_prior_costs_little_and_a_mostly_false_one_helps),
      UNLESS_SANITIZED(weights_and_a_second_prior_count_as_far_as_the_data_bear_them_out),
      UNLESS_SANITIZED(a_known_sign_that_the_other_targets_contradict_is_withdrawn),
      UNLESS_SANITIZED(regulators_with_no_known_target_or_no_expression_are_ranked),
      UNLESS_SANITIZED(groups_and_resamples_complete_the_prior),
      UNLESS_SANITIZED(a_prior_of_next_to_nothing_leaves_the_ranking_of_the_data),
      UNLESS_SANITIZED(memory_stays_within_the_plan))
