/* correlation, mi, clr and aracne against plain versions of their definitions. */
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "data/network.h"
#include "support/plain.h"
#include "support/support.h"

/* A few shared factors, with ties in every third gene. */
static double *related_genes(int64_t genes, int64_t samples)
{
    const double *factors = normals(3 * samples), *loadings = normals(3 * genes);
    double *x = normals(genes * samples);
    for (int64_t i = 0; i < genes * samples; i++) {
        for (int64_t k = 0; k < 3; k++)
            x[i] += loadings[i / samples * 3 + k] * factors[k * samples + i % samples];
        x[i] = i / samples % 3 == 2 ? fmax(round(x[i]), 0) : x[i];
    }
    return x;
}

static const char *gene(int64_t index)
{
    return format_text("G%d", (int)index + 1);
}

static void choose(grn_dataset *data,
                   grn_status (*set)(grn_dataset *, const char *const *, int64_t), int64_t first,
                   int64_t end)
{
    const char **names = zeroed(end, sizeof *names);
    for (int64_t i = first; i < end; i++)
        names[i] = gene(i);
    OK(set(data, names + first, end - first));
}

static double plain_correlation(const double *a, const double *b, int64_t samples, bool ranks)
{
    double work[2000];
    return ranks ? gsl_stats_spearman(a, 1, b, 1, (size_t)samples, work)
                 : gsl_stats_correlation(a, 1, b, 1, (size_t)samples);
}

START_TEST(correlations_and_their_information_match_gsl)
{
    enum {
        GENES = 210,
        SAMPLES = 50
    };
    double *x = related_genes(GENES, SAMPLES);
    for (int s = 0; s < SAMPLES; s++) { /* a copy, and a near opposite */
        x[SAMPLES + s] = 3 * x[s] + 1e6;
        x[3 * SAMPLES + s] = x[3 * SAMPLES + s] / 100 - x[s];
    }
    const grn_dataset *data = dense_data(GENES, SAMPLES, x);
    for (int target = 0; use_kernels(target); target++) {
        for (int ranks = 0; ranks < 2; ranks++) {
            const char *const *settings = LIST("estimator", ranks ? "spearman" : "pearson");
            const double *correlations = signed_scores(infer("correlation", settings, data)),
                         *information = signed_scores(infer("mi", settings, data));
            for (int64_t cell = 0; cell < (int64_t)GENES * GENES; cell += cell < GENES ? 1 : 11) {
                const int64_t i = cell / GENES, j = cell % GENES;
                const double r =
                    i == j ? 0
                           : plain_correlation(x + i * SAMPLES, x + j * SAMPLES, SAMPLES, ranks);
                NEAR(correlations[cell], r, 1e-6);
                NEAR(information[cell], copysign(log1p(-fmin(r * r, 0.999999)) / 2, r), 1e-5);
                EQUAL(information[cell], information[j * GENES + i]);
            }
        }
    }
}
END_TEST

static int64_t *plain_bins(const double *values, int64_t samples, int64_t bins, bool equal_width)
{
    double *sorted = zeroed(samples, sizeof *sorted);
    int64_t *labels = zeroed(samples, sizeof *labels);
    GRN_COPY(sorted, values, samples);
    gsl_sort(sorted, 1, (size_t)samples);
    for (int64_t s = 0; s < samples; s++)
        for (int64_t k = 1; k < bins; k++)
            labels[s] += equal_width
                             ? (values[s] - sorted[0]) * (double)bins >=
                                   (double)k * (sorted[samples - 1] - sorted[0])
                             : values[s] > sorted[k * (samples / bins) + (k <= samples % bins) - 1];
    return labels;
}

static double plain_entropy(const int64_t *a, const int64_t *b, int64_t samples, bool corrected)
{
    double counts[32][32] = {{0}}, entropy = -corrected / 2.0 / (double)samples;
    for (int64_t s = 0; s < samples; s++)
        counts[a[s]][b[s]]++;
    for (int cell = 0; cell < 32 * 32; cell++) {
        const double share = counts[cell / 32][cell % 32] / (double)samples;
        entropy += share > 0 ? corrected / 2.0 / (double)samples - share * log(share) : 0;
    }
    return entropy;
}

static void compare_binned(int64_t samples, int64_t bins, bool equal_width, bool corrected)
{
    enum {
        GENES = 70,
        REGULATORS = 5
    };
    const double *x = related_genes(GENES, samples);
    const int64_t used = bins ? bins : (int64_t)sqrt((double)samples), *labels[GENES];
    for (int64_t i = 0; i < GENES; i++)
        labels[i] = plain_bins(x + i * samples, samples, used, equal_width);
    grn_dataset *data = dense_data(GENES, samples, x);
    choose(data, grn_dataset_set_regulators, 0, REGULATORS);
    for (int target = 0; use_kernels(target); target++) {
        const grn_network *network =
            infer("mi",
                  LIST("estimator", corrected ? "miller-madow" : "empirical", "bins",
                       format_text("%d", (int)bins), "binning",
                       equal_width ? "equal-width" : "equal-frequency"),
                  data);
        for (int64_t cell = 0; cell < network->cells; cell++) {
            const int64_t *a = labels[cell % REGULATORS], *b = labels[cell / REGULATORS];
            const double shared = plain_entropy(a, a, samples, corrected) +
                                  plain_entropy(b, b, samples, corrected) -
                                  plain_entropy(a, b, samples, corrected);
            NEAR(network->scores[cell], a == b ? 0 : fmax(shared, 0), 3e-6);
            EQUAL(network->signs[cell], GRN_SIGN_UNKNOWN);
        }
    }
}

START_TEST(binned_information_matches_plain_histograms)
{
    compare_binned(7, 0, false, false);
    compare_binned(103, 0, false, true);
    compare_binned(103, 17, true, false);
    compare_binned(900, 0, false, false);
    compare_binned(1500, 2, false, false); /* counts past a byte */
    compare_binned(1500, 9, true, true);
}
END_TEST

START_TEST(spline_information_matches_the_plain_version)
{
    const double *x = related_genes(4, 40);
    const grn_network *network = infer("mi", LIST("estimator", "bspline"), dense_data(4, 40, x));
    for (int64_t i = 1; i < 4; i++)
        NEAR(score_of(network, "G1", gene(i)), plain_information(x, x + i * 40, NULL, 40, 10, 3),
             1e-5);
}
END_TEST

START_TEST(options_that_do_not_go_together_are_refused)
{
    grn_result *result = NULL;
    const grn_dataset *data = dense_data(3, 9, normals(27));
    FAILS(grn_ranker_run(new_ranker("clr", LIST("bins", "5")), data, &result), GRN_ERROR_OPTION,
          "spearman has no bins");
    FAILS(
        grn_ranker_run(new_ranker("mi", LIST("estimator", "bspline", "bins", "65")), data, &result),
        GRN_ERROR_OPTION, "3 to 64");
    FAILS(grn_ranker_run(new_ranker("mi", LIST("estimator", "empirical", "bins", "1")), data,
                         &result),
          GRN_ERROR_OPTION, "2 or more");
    FAILS(grn_ranker_run(new_ranker("aracne", NULL), dense_data(3, 2, normals(6)), &result),
          GRN_ERROR_DATA, "aracne needs at least 3");
}
END_TEST

enum {
    ALL = 150
};

static double plain_z(const double *row, int64_t self, int64_t count, double value)
{
    double others[ALL];
    size_t used = 0;
    for (int64_t k = 0; k < count; k++)
        if (k != self)
            others[used++] = row[k];
    return fmax((value - gsl_stats_mean(others, 1, used)) / gsl_stats_sd(others, 1, used), 0);
}

static void compare_clr_and_aracne(const char *estimator, int64_t regulators, int64_t first_target,
                                   const char *eps)
{
    grn_dataset *data = dense_data(ALL, 40, related_genes(ALL, 40));
    const double *mi = infer("mi", LIST("estimator", estimator), data)->scores;
    choose(data, grn_dataset_set_regulators, 0, regulators);
    choose(data, grn_dataset_set_targets, first_target, ALL);
    const grn_network *clr = infer("clr", LIST("estimator", estimator), data),
                      *aracne = infer("aracne", LIST("estimator", estimator, "eps", eps), data);
    EXPECT(grn_network_edge_count(aracne) > 0);
    for (int64_t cell = 0; cell < clr->cells; cell++) {
        const int64_t j = cell % regulators, i = first_target + cell / regulators;
        const double value = mi[i * ALL + j];
        double witness = 0;
        for (int64_t k = 0; k < regulators; k++)
            witness = fmax(witness, fmin(mi[i * ALL + k], mi[j * ALL + k]));
        NEAR(aracne->scores[cell], witness - value > strtod(eps, NULL) ? 0 : value, 1e-6);
        NEAR(clr->scores[cell],
             hypot(plain_z(mi + i * ALL, i, regulators, value),
                   plain_z(mi + j * ALL, j, ALL, value)),
             1e-5);
    }
}

START_TEST(clr_and_aracne_match_their_definitions_with_any_lists)
{
    for (int target = 0; use_kernels(target); target++) {
        compare_clr_and_aracne("spearman", ALL, 0, "0");
        compare_clr_and_aracne("empirical", 37, 0, "0");
        compare_clr_and_aracne("spearman", 140, 130, "0.05");
        compare_clr_and_aracne("miller-madow", 3, 10, "0");
    }
}
END_TEST

START_TEST(a_few_targets_get_the_same_information)
{
    grn_dataset *data = dense_data(30, 25, related_genes(30, 25));
    const grn_network *all = infer("mi", NULL, data);
    choose(data, grn_dataset_set_targets, 3, 7);
    expect_same_network(infer("mi", NULL, data), all, 0);
}
END_TEST

SUITE(correlations_and_their_information_match_gsl, binned_information_matches_plain_histograms,
      spline_information_matches_the_plain_version, options_that_do_not_go_together_are_refused,
      clr_and_aracne_match_their_definitions_with_any_lists, a_few_targets_get_the_same_information)
