#include <gsl/gsl_statistics_double.h>

#include "data/network.h"
#include "support/support.h"

static double correlation(const grn_network *a, const grn_network *b)
{
    return gsl_stats_correlation(signed_scores(a), 1, signed_scores(b), 1, (size_t)a->cells);
}

START_TEST(true_links_of_the_toy_motifs_score_highest)
{
    for (const char *const *motif = LIST("single", "cooperative", "multiple", "indirect"); *motif;
         motif++) {
        grn_network *truth;
        const grn_dataset *data = generate("toy", LIST("motif", *motif), &truth);
        for (const char *const *trainer = LIST("condensed", "online"); *trainer; trainer++)
            NEAR(measure("aupr", LIST("undirected", "true", "all-pairs", "true"),
                         infer("regnann", LIST("trainer", *trainer), data), truth),
                 1, 1e-12);
    }
}
END_TEST

/* Goals that a perceptron can fit exactly, so its outputs at 1 are their values there. */
START_TEST(a_noiseless_law_is_learnt_with_its_sign)
{
    enum {
        SAMPLES = 41
    };
    double x[3][SAMPLES];
    for (int m = 0; m < SAMPLES; m++) {
        const double input = m / 20.0 - 1;
        x[0][m] = 5 + input;
        x[1][m] = -tanh(4 * tanh(2 * input));
        x[2][m] = input * input;
    }
    const grn_dataset *data = dense_data(3, SAMPLES, *x);
    for (const char *const *trainer = LIST("condensed", "online"); *trainer; trainer++) {
        const grn_network *network = infer(
            "regnann",
            LIST("trainer", *trainer, "scaling", "linear", "hidden", "4", "epochs", "4000"), data);
        NEAR(score_of(network, "G1", "G2"), 1, 0.01);
        EQUAL(sign_of(network, "G1", "G2"), -1);
        NEAR(score_of(network, "G1", "G3"), 0, 0.02); /* without biases, only odd laws show */
        network = infer("regnann",
                        LIST("trainer", *trainer, "scaling", "linear", "hidden", "4", "epochs",
                             "4000", "bias", "true"),
                        data);
        EXPECT(score_of(network, "G1", "G3") > 0.7 && sign_of(network, "G1", "G3") == 1);
    }
}
END_TEST

/* Genes share one factor, and are then reshaped. */
static grn_dataset *awkward_data(int shape, int64_t genes, int64_t samples)
{
    const double *factor = normals(samples), *loadings = normals(genes);
    double *x = normals(genes * samples);
    for (int64_t i = 0; i < genes * samples; i++) {
        const double loading = i < 2 * samples ? 2 : loadings[i / samples];
        const double z = (x[i] + loading * factor[i % samples]) / hypot(1, loading);
        x[i] = (double[]){z, z > 0, round(z), z > 1.28 ? exp(z) : 0}[shape];
    }
    grn_dataset *data = dense_data(genes, samples, x);
    OK(grn_dataset_set_regulators(data, LIST("G1", "G2"), 2));
    return data;
}

static void compare_trainers(const grn_dataset *data, const char *epochs)
{
    for (const char *const *bias = LIST("false", "true"); *bias; bias++) {
        const grn_network *online =
            infer("regnann", LIST("bias", *bias, "epochs", epochs, "trainer", "online"), data);
        const grn_network *condensed =
            infer("regnann", LIST("bias", *bias, "epochs", epochs), data);
        NEAR(correlation(online, condensed), 1, 0.03);
        NEAR(gsl_stats_sd(condensed->scores, 1, (size_t)condensed->cells) /
                 gsl_stats_sd(online->scores, 1, (size_t)online->cells),
             1, 0.15);
    }
}

START_TEST(condensed_follows_online_on_binary_tied_and_mostly_zero_genes)
{
    for (int shape = 0; shape < 4; shape++)
        compare_trainers(awkward_data(shape, 50, 120), "1000");
}
END_TEST

START_TEST(condensed_follows_online_on_few_samples_many_outputs_and_few_epochs)
{
    compare_trainers(awkward_data(0, 50, 5), "1000");
    compare_trainers(awkward_data(0, SIZED(4001, 401), 8), "100");
    compare_trainers(awkward_data(0, 50, 60), "10");
}
END_TEST

START_TEST(unrelated_genes_that_are_mostly_zero_are_not_linked)
{
    double *x = normals((int64_t)20 * 2000);
    for (int i = 0; i < 20 * 2000; i++)
        x[i] = x[i] > 1.28 ? x[i] : 0;
    const grn_network *network = infer("regnann", NULL, dense_data(20, 2000, x));
    NEAR(gsl_stats_max(network->scores, 1, (size_t)network->cells), 0, 0.12);
}
END_TEST

START_TEST(scores_stay_from_0_to_1_under_extreme_settings)
{
    for (int trial = 0; trial < 96; trial++) {
        const grn_dataset *data = awkward_data(trial % 4, 2 + grn_random_below(&seeded, 30),
                                               3 + grn_random_below(&seeded, 9));
#define ANY(...) LIST(__VA_ARGS__)[grn_random_below(&seeded, GRN_COUNT(LIST(__VA_ARGS__)) - 1)]
        const grn_network *network =
            infer("regnann",
                  LIST("trainer", ANY("condensed", "online"), "bias", ANY("0", "1"), "rate",
                       ANY("1e-9", "0.01", "10"), "momentum", ANY("0", "0.999"), "epochs",
                       ANY("1", "30"), "scaling", ANY("rank", "linear"), "nodes",
                       ANY("2", "5", "8"), "hidden", ANY("0", "1", "17")),
                  data);
        for (int64_t cell = 0; cell < network->cells; cell++)
            NEAR(network->scores[cell], 0.5, 0.5);
    }
}
END_TEST

START_TEST(restarts_vote)
{
    /* After one epoch the outputs are mostly their random starts, so the restarts differ widely. */
    const grn_dataset *data = awkward_data(0, 200, 10);
    const grn_network *first = infer("regnann", LIST("epochs", "1"), data);
    const grn_network *any = infer("regnann",
                                   LIST("epochs", "1", "restarts", "10", "majority", "0"), data),
                      *seven =
                          infer("regnann",
                                LIST("epochs", "1", "restarts", "10", "majority", "0.69"), data),
                      *eight = infer("regnann", LIST("epochs", "1", "restarts", "10"), data),
                      *all = infer("regnann",
                                   LIST("epochs", "1", "restarts", "10", "majority", "1"), data);
    double below_eight = 0;
    for (int64_t cell = 4; cell < first->cells; cell++) {
        EXPECT(all->scores[cell] < eight->scores[cell] &&
               eight->scores[cell] < seven->scores[cell] &&
               seven->scores[cell] < any->scores[cell]);
        EXPECT(all->scores[cell] <= first->scores[cell] &&
               first->scores[cell] <= any->scores[cell]);
        below_eight += (first->scores[cell] < eight->scores[cell]) / (double)(first->cells - 4);
    }
    NEAR(below_eight, 0.2, 0.06); /* the first restart is as likely as any to be one of the two */
}
END_TEST

START_TEST(slc_links_are_found_alike_on_any_threads_and_kernels)
{
    grn_network *truth;
    grn_dataset *data =
        generate("slc", LIST("genes", "50", "topology", "erdos-renyi", "degree", "1"), &truth);
    const grn_network *expected = infer("regnann", NULL, data);
    EXPECT(measure("mcc", LIST("undirected", "true", "all-pairs", "true", "threshold", "0.5"),
                   expected, truth) > 0.85);
    for (int64_t threads = 1; threads <= 7; threads += 6) {
        OK(grn_context_set_threads(ctx, threads));
        SAME_TEXT(as_text(infer("regnann", NULL, data)), as_text(expected));
    }
    for (int target = 0; use_kernels(target); target++)
        expect_same_network(infer("regnann", NULL, data), expected, 1e-3);

    OK(grn_dataset_set_regulators(data, LIST("G9", "G30"), 2));
    expect_same_network(infer("regnann", NULL, data), expected, 1e-3);
    OK(grn_dataset_set_targets(data, LIST("G1", "G2", "G3", "G4", "G30"), 5));
    expect_same_network(infer("regnann", NULL, data), expected, 0.1);
}
END_TEST

SUITE(true_links_of_the_toy_motifs_score_highest, a_noiseless_law_is_learnt_with_its_sign,
      condensed_follows_online_on_few_samples_many_outputs_and_few_epochs,
      unrelated_genes_that_are_mostly_zero_are_not_linked,
      scores_stay_from_0_to_1_under_extreme_settings, restarts_vote,
      slc_links_are_found_alike_on_any_threads_and_kernels,
      UNLESS_SANITIZED(condensed_follows_online_on_binary_tied_and_mostly_zero_genes))
