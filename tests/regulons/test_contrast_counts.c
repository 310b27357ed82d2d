/* Contrasts of simulated counts: their edges, and the calibration of both tests. */
#include "regulons/differences.h"
#include "support/counts.h"

enum {
    REGULATORS = 20,
    TARGETS = 6,
    EDGES = REGULATORS * TARGETS,
    GENES = REGULATORS + EDGES,
    PLANTED = 4 /* the first regulators, or the first edge of each of them */
};

#define AS_BULK LIST("input", "bulk")

typedef struct {
    const char *arms, *donors; /* a letter for each run of `size` samples; b is treated */
    int64_t size;
    double log_mean, variation; /* the second is between donors */
    double shift, slope_change; /* of what is planted */
    bool raised; /* the treated are twice as deep, and a third of their genes higher */
    bool deeper; /* they are three times as deep, and in all cells the raised targets are higher */
} design;

static const grn_regulons *all_regulons(void)
{
    char *text = zeroed(EDGES + 2, 20), *end = text;
    grn_regulons *regulons = NULL;
    end += sprintf(end, "regulator\ttarget\tscore\tsign\nabsent\tG1\t1\t+\n");
    for (int e = 0; e < EDGES; e++)
        end += sprintf(end, "G%d\tG%d\t1\t%c\n", e / TARGETS + 1, REGULATORS + e + 1, "+-"[e % 2]);
    OK(grn_regulons_from_network(network_of(text), &regulons));
    return keep(regulons);
}

static double *draw(const design *study)
{
    const int64_t samples = study->size * (int64_t)strlen(study->arms);
    double *x = normals(GENES * samples);
    const double *depths = normals(samples), *of_donors = normals(GENES * INT64_C(26)),
                 *of_runs = normals(GENES * samples / study->size);
    for (int64_t s = 0; s < samples; s++) {
        const bool treated = study->arms[s / study->size] == 'b';
        const double *donor = of_donors + GENES * (int64_t)(study->donors[s / study->size] - 'a'),
                     *run = of_runs + GENES * (s / study->size);
        double activities[REGULATORS];
        for (int g = 0; g < GENES; g++) {
            const int e = g - REGULATORS;
            const double own = study->variation * (donor[g] + run[g]);
            double level;
            if (e < 0) {
                level = activities[g] =
                    0.5 * x[g * samples + s] + own + (treated && g < PLANTED) * study->shift;
            } else {
                const bool planted = treated && e % TARGETS == 0 && e / TARGETS < PLANTED;
                level = (e % 2 ? -1 : 1) * (1 + own + planted * study->slope_change) *
                            activities[e / TARGETS] +
                        0.3 * x[g * samples + s];
            }
            level += treated && study->raised ? log(g % 3 ? 2 : 8) : 0;
            level += study->deeper ? treated * log(3) + (e >= 0 && e % 2 == 0) : 0;
            x[g * samples + s] = draw_poisson(exp(study->log_mean + 0.3 * depths[s] + level));
        }
    }
    return x;
}

static grn_dataset *dataset_of(const design *study, const double *values)
{
    grn_dataset *data = dense_data(GENES, study->size * (int64_t)strlen(study->arms), values);
    annotate(data, "arm", study->arms, study->size);
    annotate(data, "donor", study->donors, study->size);
    return data;
}

static const grn_differences *of_edges(const grn_dataset *data, const char *const *settings)
{
    grn_differences *table = NULL;
    OK(grn_contrast_edges(new_contrast(settings), all_regulons(), data, &table));
    return keep(table);
}

static const grn_activity *activity_in(const grn_dataset *data)
{
    grn_estimator *estimator = NULL;
    grn_activity *activity = NULL;
    OK(grn_estimator_new(ctx, "ulm", &estimator));
    OK(grn_estimator_run(keep(estimator), all_regulons(), data, &activity));
    return keep(activity);
}

static int64_t discoveries(const grn_differences *table)
{
    int64_t count = 0;
    while (VALUE(table, count, FDR) <= 0.1)
        count++;
    return count;
}

static void expect_planted_edges(const grn_differences *table)
{
    for (int i = 0; i < PLANTED; i++) {
        const int64_t row =
            row_of(table, GRN_DIFFERENCE_TARGET, format_text("G%d", REGULATORS + i * TARGETS + 1));
        SAME_TEXT(LABEL(table, row, REGULATOR), format_text("G%d", i + 1));
        EXPECT(row < PLANTED && VALUE(table, row, EFFECT) < 0 && VALUE(table, row, FDR) < 0.05);
    }
    EXPECT(discoveries(table) <= PLANTED + 2);
}

START_TEST(rewired_edges_lead_in_cells_however_they_are_given)
{
    const design study = {"ababab", "aabbcc", 150, .variation = 0.05, .slope_change = -2};
    const double *counts = draw(&study);
    const grn_dataset *data = dataset_of(&study, counts);
    const grn_differences *table = of_edges(data, NULL);
    expect_planted_edges(table);
    EXPECT(grn_differences_count(table) == EDGES && VALUE(table, 0, GROUP_UNITS) == 3);
    CONTAINS(logged, "not measured have no edges to compare (1): absent");

    OK(grn_context_set_threads(ctx, 3));
    const grn_differences *threaded = of_edges(data, NULL);
    const grn_differences *logs =
        of_edges(dataset_of(&study, logged_counts(counts, GENES, 900, 1e4, 2)), NULL);
    for (int64_t row = 0; row < EDGES; row++) {
        EQUAL(VALUE(threaded, row, P), VALUE(table, row, P));
        NEAR(VALUE(logs, row, EFFECT), VALUE(table, row, EFFECT), 1e-5);
    }
    grn_dataset *prepared = NULL;
    OK(grn_dataset_prepare(data, "log1p", &prepared));
    expect_planted_edges(of_edges(keep(prepared), LIST("input", "cells")));
}
END_TEST

/* The covariance of two genes' counts per depth over the product of their means, in one arm. */
static double relative_covariance(const double *counts, int64_t size, int arm, int64_t a, int64_t b)
{
    double depth = 0, first = 0, second = 0, both = 0;
    for (int64_t s = arm * size; s < (arm + 1) * size; s++) {
        double total = 0;
        for (int64_t g = 0; g < GENES; g++)
            total += counts[g * 2 * size + s];
        depth += total;
        first += counts[a * 2 * size + s];
        second += counts[b * 2 * size + s];
        both += counts[a * 2 * size + s] * counts[b * 2 * size + s] / total;
    }
    return depth * both / (first * second) - 1;
}

START_TEST(an_edge_in_cells_has_the_effect_of_its_formula)
{
    const design study = {"ab", "aa", 200, .slope_change = -1};
    double *counts = draw(&study), change = 0, noise = 0;
    memset(counts + (GENES - 1) * INT64_C(400), 0, 195 * sizeof *counts);
    const grn_differences *table = of_edges(dataset_of(&study, counts), NULL);
    for (int arm = 0; arm < 2; arm++) {
        change += (arm ? 1 : -1) * relative_covariance(counts, 200, arm, 0, REGULATORS);
        noise += relative_covariance(counts, 200, arm, 0, 0) *
                 relative_covariance(counts, 200, arm, REGULATORS, REGULATORS) / 2;
    }
    const int64_t row = row_of(table, GRN_DIFFERENCE_TARGET, format_text("G%d", REGULATORS + 1));
    NEAR(VALUE(table, row, EFFECT), change / sqrt(noise), 1e-6);
    EXPECT(isnan(VALUE(table, row, P)) && grn_differences_count(table) == EDGES - 1);
    CONTAINS(logged, "1 of 120 rows are left out");
}
END_TEST

START_TEST(a_donor_that_lacks_a_gene_is_left_out_of_its_edge)
{
    const design study = {"abababab", "aabbccdd", 100, .slope_change = -2};
    double *counts = draw(&study);
    memset(counts + (int64_t)REGULATORS * 800, 0, 100 * sizeof *counts);
    const grn_differences *table = of_edges(dataset_of(&study, counts), NULL);
    const int64_t row = row_of(table, GRN_DIFFERENCE_TARGET, format_text("G%d", REGULATORS + 1));
    EXPECT(VALUE(table, row, GROUP_UNITS) == 4 && VALUE(table, row, REFERENCE_UNITS) == 3);
    expect_planted_edges(table);
}
END_TEST

/* Half of the cells have five times as much of G1. Its first target does the same, but only in the
 * treated cells, where that looks like a closer edge. */
START_TEST(covariates_of_cells_are_removed_from_edges)
{
    const design study = {"ababab", "aabbcc", 200, .log_mean = 0};
    double *counts = draw(&study), *kinds = zeroed(1200, sizeof *kinds);
    for (int s = 1; s < 1200; s += 2) {
        kinds[s] = 1;
        counts[s] *= 5;
        counts[REGULATORS * 1200 + s] *= s / 200 % 2 ? 5 : 1;
    }
    grn_dataset *data = dataset_of(&study, counts), *adjusted = NULL;
    OK(grn_dataset_set_numeric_annotation(data, GRN_AXIS_SAMPLES, "kind", kinds));
    OK(grn_dataset_adjust(data, LIST("kind"), 1, false, &adjusted));
    const grn_differences *plain = of_edges(data, NULL), *table = of_edges(keep(adjusted), NULL);
    const char *target = format_text("G%d", REGULATORS + 1);
    SAME_TEXT(LABEL(plain, 0, TARGET), target);
    EXPECT(VALUE(table, row_of(table, GRN_DIFFERENCE_TARGET, target), EFFECT) <
           VALUE(plain, 0, EFFECT) * 2 / 3);
}
END_TEST

START_TEST(a_change_of_level_or_depth_is_no_change_of_edge)
{
    const design cells = {"aaaabbbb", "abcdefgh", 150, -1, .raised = true},
                 bulk = {"ab", "ab", 150, 2, .raised = true};
    const grn_dataset *data = dataset_of(&cells, draw(&cells));
    EQUAL(discoveries(of_edges(data, NULL)), 0);
    EQUAL(discoveries(of_edges(dataset_of(&bulk, draw(&bulk)), AS_BULK)), 0);
    of_regulators(activity_in(data), LIST("thin", "false"));
    CONTAINS(logged, "b against a: the cells of one side detect many more genes");
}
END_TEST

START_TEST(a_deeper_group_is_thinned_and_shows_only_what_was_planted)
{
    for (int planted = 0; planted < 2; planted++) {
        const design study = {"aaaabbbb",    "abcdefgh", 300, -1, .shift = planted * 0.4,
                              .deeper = true};
        const grn_activity *activity = activity_in(dataset_of(&study, draw(&study)));
        const grn_differences *table = of_regulators(activity, NULL);
        EXPECT(planted ? discoveries(table) >= PLANTED : discoveries(table) == 0);
        for (int row = 0; planted && row < PLANTED; row++)
            EXPECT(strtol(LABEL(table, row, REGULATOR) + 1, NULL, 10) <= PLANTED);
        if (!planted) {
            CONTAINS(logged, "keep as few as 3");
            EXPECT(discoveries(of_regulators(activity, LIST("thin", "false"))) > PLANTED);
        }
    }
}
END_TEST

START_TEST(bulk_edges_compare_fishers_z)
{
    const design study = {"ab", "ab", 30, 5, .slope_change = -2},
                 few = {"ab", "ab", 4, .log_mean = 5};
    expect_planted_edges(of_edges(dataset_of(&study, draw(&study)), AS_BULK));
    const grn_differences *table = of_edges(dataset_of(&few, draw(&few)), NULL);
    EXPECT(isfinite(VALUE(table, 0, EFFECT)) && isnan(VALUE(table, 0, P)));
    CONTAINS(logged, "at least six samples on each side");

    /* Waves whose correlation is the cosine of their difference in phase. */
    double *levels = normals(GENES * INT64_C(60));
    for (int s = 0; s < 60; s++) {
        levels[s] = cos(2 * M_PI * s / 30);
        levels[REGULATORS * 60 + s] = cos(2 * M_PI * s / 30 + (s < 30 ? 2 : 0.3));
    }
    table = of_edges(dataset_of(&study, levels), AS_BULK);
    NEAR(VALUE(table, 0, EFFECT), atanh(cos(0.3)) - atanh(cos(2)), 1e-9);
    NEAR(VALUE(table, 0, ERROR), sqrt(2.0 / 27), 0.01);
}
END_TEST

START_TEST(two_outliers_make_no_bulk_edge)
{
    const design study = {"ab", "ab", .size = 20};
    double *levels = normals(GENES * INT64_C(40));
    for (int s = 0; s < 2; s++)
        levels[s] = levels[REGULATORS * 40 + s] = 50;
    const grn_differences *table = of_edges(dataset_of(&study, levels), AS_BULK);
    EXPECT(VALUE(table, row_of(table, GRN_DIFFERENCE_TARGET, format_text("G%d", REGULATORS + 1)),
                 P) > 0.001);
}
END_TEST

/* With nothing planted, the false discovery rate is the share of studies with any discovery. A
 * donor's letter may repeat, which gives it more cells. */
START_TEST(shuffled_donors_give_few_discoveries_where_cells_would_give_many)
{
    static const char *const layouts[][2] = {{"aaaabbbb", "aaabccdd"},
                                             {"aaaaabbbbb", "aaabcddeff"},
                                             {"aabbababb", "aaaabbccc"},
                                             {"ababaabb", "aabbcdef"}};
    const int studies = 48;
    int regulators = 0, edges = 0, by_cells = 0;
    for (int i = 0; i < studies; i++) {
        const design study = {layouts[i % 4][0], layouts[i % 4][1], 40, .variation = 0.15};
        const grn_dataset *data = dataset_of(&study, draw(&study));
        const grn_activity *activity = activity_in(data);
        *logged = '\0';
        regulators += discoveries(of_regulators(activity, NULL)) > 0;
        edges += discoveries(of_edges(data, NULL)) > 0;
        by_cells += discoveries(of_regulators(activity, AS_BULK)) > 0;
    }
    EXPECT(regulators <= 8 && edges <= 8 && by_cells >= 44); /* 8 is 1.5 errors above a tenth */

    const design study = {"ababab", "aabbcc", 60, .variation = 0.1, .shift = 1};
    const grn_differences *table =
        of_regulators(activity_in(dataset_of(&study, draw(&study))), NULL);
    for (int i = 0; i < PLANTED; i++)
        EXPECT(row_of(table, GRN_DIFFERENCE_REGULATOR, format_text("G%d", i + 1)) < PLANTED &&
               VALUE(table, i, FDR) < 0.05);
}
END_TEST

SUITE(rewired_edges_lead_in_cells_however_they_are_given,
      an_edge_in_cells_has_the_effect_of_its_formula,
      a_donor_that_lacks_a_gene_is_left_out_of_its_edge, covariates_of_cells_are_removed_from_edges,
      a_change_of_level_or_depth_is_no_change_of_edge,
      a_deeper_group_is_thinned_and_shows_only_what_was_planted, bulk_edges_compare_fishers_z,
      two_outliers_make_no_bulk_edge,
      UNLESS_SANITIZED(shuffled_donors_give_few_discoveries_where_cells_would_give_many))
