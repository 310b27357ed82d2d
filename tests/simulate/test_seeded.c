#include <gsl/gsl_statistics_double.h>

#include "data/network.h"
#include "support/support.h"

enum {
    SAMPLES = 20000
};

START_TEST(slc_has_the_covariance_of_its_formula)
{
    enum {
        GENES = 7
    };
    grn_network *truth;
    const double *x = values_of(generate("slc", LIST("genes", "7", "samples", "20000"), &truth));
    EQUAL(grn_network_edge_count(truth), 2 * (GENES - 1));
    for (int64_t i = 0; i < GENES; i++) {
        for (int64_t j = 0; j < GENES; j++) {
            double shared = 0; /* (I + A)^2, and a seed's variance is 1/3 */
            for (int64_t k = 0; k < GENES; k++)
                shared += ((k == i) + truth->scores[i * GENES + k]) *
                          ((k == j) + truth->scores[k * GENES + j]);
            NEAR(gsl_stats_covariance(x + i * SAMPLES, 1, x + j * SAMPLES, 1, SAMPLES), shared / 3,
                 0.05);
            EQUAL(truth->signs[i * GENES + j], truth->scores[j * GENES + i]);
        }
    }
}
END_TEST

START_TEST(a_toy_target_is_its_seed_plus_its_high_regulators)
{
    grn_network *truth;
    double *x = values_of(generate(
        "toy", LIST("motif", "cooperative", "threshold", "0.5", "samples", "20000"), &truth));
    SAME_TEXT(as_text(truth), "regulator\ttarget\tscore\tsign\nA\tC\t1\t+\nB\tC\t1\t+\n");
    double *seeds = x + (int64_t)2 * SAMPLES;
    for (int s = 0; s < SAMPLES; s++) {
        seeds[s] -= x[s] * (x[s] > 0.5) + x[SAMPLES + s] * (x[SAMPLES + s] > 0.5);
        NEAR(seeds[s], 0, 1);
    }
    NEAR(gsl_stats_variance(seeds, 1, SAMPLES), 1.0 / 3, 0.01);
    NEAR(gsl_stats_correlation(seeds, 1, x, 1, SAMPLES), 0, 0.03);

    grn_simulator *toy = NULL;
    grn_dataset *data = NULL;
    OK(grn_simulator_new(ctx, "toy", &toy));
    FAILS(grn_simulator_run(keep(toy), truth, &data, &truth), GRN_ERROR_OPTION,
          "networks of its own");
}
END_TEST

SUITE(slc_has_the_covariance_of_its_formula, a_toy_target_is_its_seed_plus_its_high_regulators)
