/* posterior, the tree ensembles, priors, and auto's choice among them. */
#include <gsl/gsl_statistics_double.h>

#include "data/network.h"
#include "stats/activities.h"
#include "support/support.h"

static double aupr(const char *method, const char *const *settings, const grn_dataset *data,
                   const grn_network *truth)
{
    return measure("aupr", LIST("all-pairs", "true"), infer(method, settings, data), truth);
}

START_TEST(a_known_law_gets_its_edges_signs_and_shares)
{
    enum {
        SAMPLES = 400
    };
    double *x = normals((int64_t)10 * SAMPLES);
    for (int i = 0; i < SAMPLES; i++)
        x[9 * SAMPLES + i] = 2 * x[i] - x[SAMPLES + i] + 0.1 * x[9 * SAMPLES + i];
    grn_dataset *data = dense_data(10, SAMPLES, x);
    OK(grn_dataset_set_targets(data, LIST("G10"), 1));
    for (const char *const *method = LIST("posterior", "forest", "boosting"); *method; method++) {
        const grn_network *network = infer(*method, NULL, data);
        EXPECT(sign_of(network, "G1", "G10") == 1 && sign_of(network, "G2", "G10") == -1);
        EXPECT(gsl_stats_max(network->scores + 2, 1, 8) < score_of(network, "G2", "G10") / 3);
    }
    NEAR(score_of(infer("posterior", NULL, data), "G2", "G10"), 0.9, 0.1);
    const grn_network *forest = infer("forest", LIST("candidates", "9", "trees", "100"), data);
    NEAR(score_of(forest, "G1", "G10"), 0.8, 0.05); /* its share of the variance */
    NEAR(10 * gsl_stats_mean(forest->scores, 1, 10), 1, 0.03);
    NEAR(10 * gsl_stats_mean(infer("boosting", LIST("trees", "70", "window", "0"), data)->scores, 1,
                             10),
         70, 1e-6);

    /* On noise, the rows left out soon show that the trees do harm. */
    OK(grn_dataset_set_targets(data, LIST("G5"), 1));
    NEAR(10 * gsl_stats_mean(infer("boosting", NULL, data)->scores, 1, 10), 50, 25.001);
}
END_TEST

START_TEST(auto_is_no_worse_than_mcz_or_forest_on_fresh_simulations)
{
    const char *const *const regimes[] = {
        LIST("genes", "40", "links", "2", "series", "4"),
        LIST("genes", "40", "series", "0", "measurement", "additive"),
        LIST("genes", "40", "links", "2", "knockouts", "6", "knockdowns", "0", "step", "20"),
        LIST("genes", "40", "topology", "erdos-renyi", "knockouts", "0", "knockdowns", "0"),
        LIST("genes", "40", "knockouts", "0", "knockdowns", "0", "series", "0", "multifactorial",
             "80"),
    };
    for (int64_t i = 0; i < GRN_COUNT(regimes); i++) {
        grn_network *truth;
        const grn_dataset *data = simulate(regimes[i], &truth);
        const double others = fmax(aupr("mcz", LIST("required", "false"), data, truth),
                                   aupr("forest", LIST("trees", "50"), data, truth));
        EXPECT(aupr("auto", NULL, data, truth) >= others - 0.02);
    }
    EXPECT(strstr(logged, "auto chose posterior") && !strstr(logged, "rank product"));
}
END_TEST

START_TEST(the_false_discovery_rate_is_the_mean_chance_of_error)
{
    const grn_dataset *data = simulate(LIST("genes", "30", "series", "3"), NULL);
    const grn_network *network = infer("posterior", NULL, data),
                      *cut = infer("posterior", LIST("fdr", "0.2"), data);
    SAME_TEXT(grn_network_column_name(network, 0), "fdr");
    for (int64_t cell = 0; cell < network->cells; cell++) {
        double errors = 0, count = 0;
        for (int64_t other = 0; other < network->cells && network->scores[cell] > 0; other++) {
            count += network->scores[other] >= network->scores[cell];
            errors +=
                (network->scores[other] >= network->scores[cell]) * (1 - network->scores[other]);
        }
        NEAR(network->columns[0][cell], errors / fmax(count, 1), 1e-9);
        EQUAL(cut->scores[cell], errors <= 0.2 * count ? network->scores[cell] : 0);
    }
}
END_TEST

START_TEST(a_prior_raises_the_odds_or_is_a_mask)
{
    grn_result *result = NULL;
    grn_dataset *data =
        dense_data(60, 12, normals(720)); /* more regulators than pass the screening */
    FAILS(grn_ranker_run(new_ranker("posterior", LIST("prior", "mask")), data, &result),
          GRN_ERROR_DATA, "needs a prior");
    FAILS(grn_ranker_run(new_ranker("forest", LIST("activity", "true")), data, &result),
          GRN_ERROR_DATA, "needs a prior");
    FAILS(grn_dataset_set_prior(data, network_of("g1 g2\n")), GRN_ERROR_DATA,
          "none of the prior's 1 edges");
    const char *const *once = LIST("rounds", "1", "sweeps", "4000");
    const double before = score_of(infer("posterior", once, data), "G7", "G2");
    OK(grn_dataset_set_prior(data, network_of("G7 G2\nG55 G3\nG99 G3\n")));
    CONTAINS(logged, "prior: 2 of 3 edges");
    const double after = score_of(infer("posterior", once, data), "G7", "G2");
    NEAR(after / (1 - after) / (before / (1 - before)), 30, 6);
    EQUAL(score_of(infer("posterior", LIST("rounds", "1", "sweeps", "4000", "prior", "none"), data),
                   "G7", "G2"),
          before);
    const grn_network *masked = infer("posterior", LIST("prior", "mask"), data);
    EXPECT(grn_network_edge_count(masked) == 2 && score_of(masked, "G55", "G3") > 0);
    infer("clr", NULL, data);
    CONTAINS(logged, "clr does not use the prior");
}
END_TEST

/* G1 and G2 act through levels that are not their expression. Each has six targets, and G9 has
 * both. */
START_TEST(activities_find_the_targets_that_a_prior_left_out)
{
    enum {
        GENES = 15,
        SAMPLES = 100
    };
    const double *hidden = normals((int64_t)2 * SAMPLES), **activities;
    double *x = normals((int64_t)GENES * SAMPLES);
    for (int i = 2 * SAMPLES; i < GENES * SAMPLES; i++)
        x[i] = 0.2 * x[i] + (i / SAMPLES <= 8) * hidden[i % SAMPLES] -
               (i / SAMPLES >= 8) * hidden[SAMPLES + i % SAMPLES];
    GRN_ZERO(x + SAMPLES, SAMPLES); /* G2 is not even detected */
    grn_dataset *data = dense_data(GENES, SAMPLES, x);
    OK(grn_dataset_set_regulators(data, LIST("G1", "G2"), 2));
    OK(grn_dataset_set_prior(data, network_of("G1 G3 +\nG1 G4 +\nG1 G9 +\nG2 G9 -\nG2 G10 -\n")));
    OK(grn_activities(&pool, data, &activities));
    EXPECT(!activities[2] &&
           gsl_stats_correlation(activities[1], 1, hidden + SAMPLES, 1, SAMPLES) > 0.95);
    /* The normal equation of G2, whose two edges are -1. */
    const double *z = values_of(data);
    for (int s = 0; s < SAMPLES; s++) {
        double sum = 0;
        for (const double *gene = z + (int64_t)8 * SAMPLES; gene < z + (int64_t)10 * SAMPLES;
             gene += SAMPLES)
            sum += (gene[s] - gsl_stats_mean(gene, 1, SAMPLES)) / gsl_stats_sd(gene, 1, SAMPLES);
        NEAR(activities[0][s] - 2 * activities[1][s], sum, 0.01);
    }
    for (const char *const *method = LIST("posterior", "forest", "boosting", "inferelator");
         *method; method++) {
        const grn_result *result = run_ranker(new_ranker(*method, LIST("activity", "true")), data);
        const grn_network *network = grn_result_network(result);
        EXPECT(score_of(network, "G1", "G7") > score_of(network, "G2", "G7") &&
               score_of(network, "G2", "G15") > score_of(network, "G1", "G15"));
        EXPECT(sign_of(network, "G2", "G15") == -1 && !grn_result_model(result));
    }
}
END_TEST

START_TEST(auto_leaves_posterior_where_the_sparse_model_does_not_fit)
{
    grn_network *truth;
    const grn_dataset *data = generate("slc", LIST("genes", "40", "links", "2"), &truth);
    EXPECT(aupr("auto", NULL, data, truth) > aupr("posterior", NULL, data, truth) + 0.1);
    CONTAINS(logged, "edges between genes that do not correlate");

    const char *const *const regimes[] = {
        LIST("ges", "genes", "50", "topology", "erdos-renyi"),
        LIST("slc", "genes", "50", "topology", "erdos-renyi", "degree", "3", "samples", "50"),
        LIST("slc", "genes", "50", "samples", "40"),
    };
    for (int64_t i = 0; i < GRN_COUNT(regimes); i++) {
        data = generate(regimes[i][0], regimes[i] + 1, &truth);
        EXPECT(aupr("auto", NULL, data, truth) >=
               aupr("forest", LIST("trees", "100"), data, truth) - 0.02);
    }
}
END_TEST

START_TEST(a_saved_model_joins_the_effects_of_single_knockouts)
{
    grn_model *model = NULL;
    double state[4], again[4];
    OK(grn_model_read(
        ctx,
        write_file("model.tsv",
                   "libgrn-model\t1\ntau\t0\ngene\ta\t0\t0\t1\t1\t1\ngene\tb\t0\t0\t1\t1\t1\n"
                   "gene\tc\t0\t0\t4\t4\t1\ngene\td\t0\t0\t1\t1\t1\nknockout\ta\t0\t1\t2\t2\nknocko"
                   "ut\tb\t1\t0\t1\t3\neffects\nend\n"),
        &model));
    OK(grn_model_write(keep(model), path_to("again.tsv")));
    SAME_TEXT(read_file(path_to("again.tsv")), read_file(path_to("model.tsv")));
    OK(grn_model_predict_knockout(model, (int64_t[]){0, 1}, 2, GRN_START_KNOCKOUTS, state));
    OK(grn_model_predict_knockout(model, (int64_t[]){1, 0, 1}, 3, GRN_START_KNOCKOUTS, again));
    for (int i = 0; i < 4; i++)
        EXPECT(state[i] == ((double[]){0, 0, 0.75, 3.25})[i] && again[i] == state[i]);
}
END_TEST

SUITE(a_known_law_gets_its_edges_signs_and_shares,
      the_false_discovery_rate_is_the_mean_chance_of_error, a_prior_raises_the_odds_or_is_a_mask,
      activities_find_the_targets_that_a_prior_left_out,
      a_saved_model_joins_the_effects_of_single_knockouts,
      UNLESS_SANITIZED(auto_leaves_posterior_where_the_sparse_model_does_not_fit),
      UNLESS_SANITIZED(auto_is_no_worse_than_mcz_or_forest_on_fresh_simulations))
