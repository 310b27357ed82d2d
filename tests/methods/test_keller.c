#include <gsl/gsl_statistics_double.h>

#include "data/network.h"
#include "support/support.h"

static void binarise(double *x, int64_t genes, int64_t samples)
{
    double *copy = zeroed(samples, sizeof *copy);
    for (int64_t gene = 0; gene < genes; gene++, x += samples) {
        GRN_COPY(copy, x, samples);
        const double median = gsl_stats_median(copy, 1, (size_t)samples);
        for (int64_t s = 0; s < samples; s++)
            x[s] = x[s] > median ? 1 : -1;
    }
}

static void add_unit_times(grn_dataset *data)
{
    const int64_t count = grn_dataset_sample_count(data);
    int64_t *samples = zeroed(count, sizeof *samples);
    double *times = zeroed(count, sizeof *times);
    for (int64_t s = 0; s < count; s++)
        times[s] = (double)(samples[s] = s);
    OK(grn_dataset_add_series(data, samples, times, count));
}

static const grn_network *network_at(const grn_result *result, int64_t index)
{
    grn_network *network = NULL;
    OK(grn_result_network_at(result, index, &network));
    return keep(network);
}

enum {
    TARGETS = 4
};

/* Gives the BIC. The targets are the last genes and no regulators, so each score is one
 * coefficient. */
static double check_optimum(const grn_network *network, const double *x, int64_t samples,
                            const double *weights, double penalty)
{
    const int64_t regulators = network->regulators->count;
    const double *theta = signed_scores(network);
    double *residuals = zeroed(samples, sizeof *residuals), likelihood = 0, squares = 0;
    for (int64_t t = 0; t < TARGETS; t++, theta += regulators) {
        for (int64_t s = 0; s < samples; s++) {
            const double y = x[(regulators + t) * samples + s];
            double fitted = 0;
            for (int64_t r = 0; r < regulators; r++)
                fitted += theta[r] * x[r * samples + s];
            residuals[s] = weights[s] * 2 * y / (1 + exp(2 * y * fitted));
            likelihood -= weights[s] * log1p(exp(-2 * y * fitted));
            squares += t == 0 ? weights[s] * weights[s] : 0;
        }
        for (int64_t r = 0; r < regulators; r++) {
            double gradient = 0;
            for (int64_t s = 0; s < samples; s++)
                gradient += residuals[s] * x[r * samples + s];
            NEAR(gradient, grn_sign_of(theta[r]) * penalty, 2e-5 + (theta[r] == 0 ? penalty : 0));
        }
    }
    return likelihood / squares + log(squares) * (double)grn_network_edge_count(network) / 2;
}

static grn_dataset *regression_data(int64_t regulators, int64_t samples, double shared,
                                    double **binary)
{
    const int64_t genes = regulators + TARGETS;
    const double *factor = normals(samples);
    double *x = normals(genes * samples);
    const char **names = zeroed(genes, sizeof *names);
    for (int64_t i = 0; i < genes * samples; i++)
        x[i] += i < regulators * samples ? shared * factor[i % samples]
                                         : x[i % (2 * samples)] - x[i % samples + 2 * samples];
    grn_dataset *data = dense_data(genes, samples, x);
    for (int64_t gene = 0; gene < genes; gene++)
        names[gene] = grn_dataset_gene_name(data, gene);
    OK(grn_dataset_set_regulators(data, names, regulators));
    OK(grn_dataset_set_targets(data, names + regulators, TARGETS));
    binarise(*binary = x, genes, samples);
    return data;
}

static double *weights_near(double time, double bandwidth, int64_t samples)
{
    double *weights = zeroed(samples, sizeof *weights), total = 0;
    for (int64_t s = 0; s < samples; s++)
        total += weights[s] = exp(-pow((double)s - time, 2) / bandwidth);
    for (int64_t s = 0; s < samples; s++)
        weights[s] /= total;
    return weights;
}

START_TEST(fits_are_optimal_on_tall_wide_and_collinear_problems)
{
    static const int64_t shapes[][2] = {{8, 200}, {150, 30}, {40, 9}, {60, 130}};
    for (int trial = 0; trial < 16; trial++) {
        const int64_t regulators = shapes[trial % 4][0], samples = shapes[trial % 4][1];
        const char *penalty = trial & 4 ? "0.15" : "0.013";
        double *x;
        grn_dataset *data = regression_data(regulators, samples, trial & 8 ? 5 : 0, &x);
        add_unit_times(data);
        for (int target = 0; use_kernels(target); target++) {
            const grn_network *network = infer("keller", LIST("penalty", penalty), data);
            EXPECT(grn_network_edge_count(network) > 0 || trial & 4);
            check_optimum(network, x, samples, weights_near(0, HUGE_VAL, samples),
                          strtod(penalty, NULL));
        }
        const grn_result *result = run_ranker(
            new_ranker("keller", LIST("penalty", penalty, "times", "0, 7.5", "bandwidth", "90")),
            data);
        for (int64_t i = 0; i < 2; i++)
            check_optimum(network_at(result, i), x, samples,
                          weights_near(grn_result_time(result, i), 90, samples),
                          strtod(penalty, NULL));
    }
}
END_TEST

START_TEST(the_penalty_is_that_of_the_best_bic)
{
    double *x, best = -HUGE_VAL;
    const grn_dataset *data = regression_data(30, 150, 1, &x);
    const grn_network *expected = NULL;
    for (int i = 0; i < 41; i++) {
        const double penalty = pow(0.01, i / 40.0);
        const grn_network *network =
            infer("keller", LIST("penalty", format_text("%.17g", penalty)), data);
        const double criterion =
            check_optimum(network, x, 150, weights_near(0, HUGE_VAL, 150), penalty);
        expected = criterion > best ? network : expected;
        best = fmax(best, criterion);
    }
    expect_same_network(infer("keller", NULL, data), expected, 1e-4);
    expect_same_network(infer("keller", LIST("patience", "0"), data), expected, 1e-4);
    CONTAINS(logged, "keller chose the penalty 0.");
}
END_TEST

START_TEST(twins_share_the_closed_form_and_a_pair_takes_its_larger_direction)
{
    /* G2 is the opposite of G1, and G3 agrees with G1 in six samples of eight. */
    grn_dataset *data = dense_data(
        3, 8, (double[]){1, 2, 3, 4, 5, 6, 7, 8, 8, 7, 6, 5, 4, 3, 2, 1, 1, 2, 3, 8, 4, 5, 6, 7});
    const grn_network *network = infer("keller", LIST("penalty", "0.1"), data);
    NEAR(score_of(network, "G1", "G3"), atanh(0.5 - 0.1) / 2, 1e-5);
    NEAR(score_of(network, "G3", "G2"), atanh(0.5 - 0.1) / 2, 1e-5);
    NEAR(score_of(network, "G1", "G2"), atanh(1 - 0.1), 1e-4);
    EXPECT(sign_of(network, "G3", "G1") == 1 && sign_of(network, "G2", "G3") == -1 &&
           sign_of(network, "G2", "G1") == -1);
}
END_TEST

START_TEST(it_follows_a_network_that_rewires)
{
    enum {
        GENES = 20,
        HALF = 300
    };
    grn_network *truths[2];
    double *x = zeroed(GENES, sizeof *x * 2 * HALF);
    for (int64_t half = 0; half < 2; half++) {
        grn_context_set_seed(ctx, 5 + (uint64_t)half);
        const double *part = values_of(generate(
            "slc", LIST("genes", "20", "samples", "300", "topology", "erdos-renyi", "degree", "1"),
            &truths[half]));
        for (int64_t gene = 0; gene < GENES; gene++)
            GRN_COPY(x + (2 * gene + half) * HALF, part + gene * HALF, HALF);
    }
    grn_dataset *data = dense_data(GENES, (int64_t)2 * HALF, x);
    add_unit_times(data);
    const grn_result *result = run_ranker(new_ranker("keller", LIST("times", "50,550")), data);
    EXPECT(grn_result_time_count(result) == 2 && isnan(grn_result_time(result, 2)));
    SAME_TEXT(grn_network_column_name(grn_result_network(result), 1), "t=550");
    for (int64_t half = 0; half < 2; half++) {
        EXPECT(measure("aupr", LIST("all-pairs", "true"), network_at(result, half), truths[half]) >
               0.8);
        EXPECT(measure("aupr", LIST("all-pairs", "true"), network_at(result, half), truths[!half]) <
               0.3);
    }
}
END_TEST

START_TEST(times_come_from_chains_too_and_bad_ones_are_refused)
{
    grn_result *result = NULL;
    grn_dataset *data = dense_data(5, 6, normals(30));
    FAILS(grn_ranker_run(new_ranker("keller", LIST("times", "all")), data, &result), GRN_ERROR_DATA,
          "at least two times");
    OK(grn_dataset_set_predecessor(data, 0, 3, 2));
    OK(grn_dataset_set_predecessor(data, 3, 4, 1));
    OK(grn_dataset_set_predecessor(data, 2, 4, 7));
    result = run_ranker(new_ranker("keller", LIST("times", "all")), data);
    EQUAL(grn_result_time_count(result), 4);
    EXPECT(grn_result_time(result, 2) == 3 && grn_result_time(result, 3) == 7);
    CONTAINS(logged, "the 4 of 6 samples");
    /* The differences are 1, 2, 3, 4, 6 and 7. */
    SAME_TEXT(as_text(grn_result_network(result)),
              as_text(infer("keller", LIST("times", "all", "bandwidth", "12.5"), data)));
    for (const char *const *bad = LIST("8", "3,1", "soon", ","); *bad; bad++)
        FAILS(grn_ranker_run(new_ranker("keller", LIST("times", *bad)), data, &result),
              GRN_ERROR_OPTION, "from 0 to 7");
    FAILS(grn_ranker_run(new_ranker("keller", LIST("times", "1", "resamples", "2")), data, &result),
          GRN_ERROR_OPTION, "cannot resample");
}
END_TEST

SUITE(fits_are_optimal_on_tall_wide_and_collinear_problems, the_penalty_is_that_of_the_best_bic,
      twins_share_the_closed_form_and_a_pair_takes_its_larger_direction,
      it_follows_a_network_that_rewires, times_come_from_chains_too_and_bad_ones_are_refused)
