/* What every estimator does with views, counts, and regulons or samples that it cannot score. */
#include "regulons/activity_support.h"
#include "support/counts.h"

enum {
    GENES = 80,
    SAMPLES = 600, /* three blocks of sparse samples */
    REGULONS = 4
};

static const char *const AS_GIVEN[] = {"normalise", "false", NULL};

static const grn_regulons *some_regulons(void)
{
    return regulons_of(random_weights_of(REGULONS, GENES, 0.4, true), REGULONS, GENES);
}

static double *some_counts(void)
{
    return draw_counts(GENES, SAMPLES, 4, 1, 0);
}

static grn_dataset *annotated(grn_dataset *data)
{
    const char *batches[SAMPLES];
    for (int s = 0; s < SAMPLES; s++)
        batches[s] = LIST("a", "b", "c")[s * 7 % 11 % 3];
    OK(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "batch", batches));
    OK(grn_dataset_set_numeric_annotation(data, GRN_AXIS_SAMPLES, "age", normals(SAMPLES)));
    return data;
}

/* The same values, stored plainly and with no annotations. */
static grn_dataset *copy_of(const grn_dataset *data)
{
    grn_dataset *copy = NULL;
    OK(grn_dataset_from_dense(ctx, data->genes->count, data->samples->count, data->genes->items,
                              NULL, values_of(data), data->samples->count, 1, &copy));
    return keep(copy);
}

static void expect_alike(const char *const *settings, const grn_dataset *data,
                         const grn_dataset *plain, double tolerance)
{
    const grn_regulons *regulons = some_regulons();
    for (int64_t i = 0; grn_estimator_list(i); i++)
        expect_same_activity(estimate(grn_estimator_list(i), settings, regulons, data),
                             estimate(grn_estimator_list(i), AS_GIVEN, regulons, plain), tolerance);
}

static void release_nothing(void *user)
{
    (void)user;
}

START_TEST(a_view_scores_as_a_copy_of_its_values_does)
{
    const double *x = some_counts();
    grn_dataset *scaled = NULL, *borrowed = NULL;
    const grn_dataset *sparse = annotated(sparse_data_of(GENES, SAMPLES, x));
    OK(grn_dataset_prepare(sparse, "z-score", &scaled));
    OK(grn_dataset_wrap_csr(ctx, GENES, SAMPLES, NULL, NULL, sparse->offsets, GRN_INT64,
                            sparse->indexes, GRN_INT32, sparse->values, GRN_FLOAT64,
                            release_nothing, NULL, &borrowed));
    const grn_dataset *bases[] = {sparse, annotated(dense_data(GENES, SAMPLES, x)), keep(scaled),
                                  annotated(keep(borrowed))};
    for (int64_t i = 0; i < GRN_COUNT(bases); i++) {
        grn_dataset *views[3] = {0};
        OK(grn_dataset_where(bases[i], "batch", LIST("b", "c"), 2, &views[0]));
        OK(grn_dataset_keep_genes(keep(views[0]), sparse->genes->items + 9, GENES - 9, &views[1]));
        OK(grn_dataset_adjust(keep(views[1]), LIST("batch", "age"), 2, i % 2, &views[2]));
        expect_alike(AS_GIVEN, bases[i], copy_of(bases[i]), 1e-11);
        expect_alike(AS_GIVEN, views[1], copy_of(views[1]), 1e-11);
        expect_alike(AS_GIVEN, keep(views[2]), copy_of(views[2]), 0);
    }
}
END_TEST

START_TEST(counts_are_prepared_as_auto_does_but_batches_stay)
{
    const double *x = some_counts();
    grn_dataset *prepared = NULL, *adjusted = NULL;
    grn_dataset *counts = sparse_data_of(GENES, SAMPLES, x);
    OK(grn_dataset_prepare(counts, "auto", &prepared));
    keep(prepared);
    *logged = '\0';
    expect_alike(NULL, annotated(counts), prepared, 1e-11);
    CONTAINS(logged, "the values look like counts");
    EXPECT(estimate("ulm", NULL, some_regulons(), counts)->cells);

    OK(grn_dataset_adjust(counts, LIST("batch"), 1, false, &adjusted));
    OK(grn_dataset_prepare(keep(adjusted), "auto", &prepared));
    expect_alike(NULL, adjusted, keep(prepared), 1e-11);
}
END_TEST

START_TEST(logarithms_and_prepared_counts_are_left_alone)
{
    const double *x = some_counts();
    const grn_dataset *logs =
        dense_data(GENES, SAMPLES, logged_counts(x, GENES, SAMPLES, 1e4, M_E));
    grn_dataset *prepared = NULL;
    OK(grn_dataset_prepare(dense_data(GENES, SAMPLES, x), "depth", &prepared));
    expect_alike(NULL, logs, logs, 0);
    expect_alike(NULL, keep(prepared), copy_of(prepared), 0);
    EXPECT(!strstr(logged, "look like"));
}
END_TEST

START_TEST(neither_threads_nor_the_order_of_genes_matter)
{
    const double *x = some_counts();
    const grn_regulons *regulons = some_regulons();
    const grn_dataset *data = sparse_data_of(GENES, SAMPLES, x);
    const char *names[GENES];
    grn_dataset *reversed = NULL;
    for (int g = 0; g < GENES; g++)
        names[g] = data->genes->items[GENES - 1 - g];
    OK(grn_dataset_from_dense(ctx, GENES, SAMPLES, names, NULL, x + (int64_t)(GENES - 1) * SAMPLES,
                              -SAMPLES, 1, &reversed));
    keep(reversed);
    for (int64_t i = 0; grn_estimator_list(i); i++) {
        const char *method = grn_estimator_list(i);
        OK(grn_context_set_threads(ctx, 1));
        const grn_activity *expected = estimate(method, NULL, regulons, data);
        OK(grn_context_set_threads(ctx, 3));
        expect_same_activity(estimate(method, NULL, regulons, data), expected, 0);
        expect_same_activity(estimate(method, NULL, regulons, reversed), expected, 1e-11);
    }
}
END_TEST

START_TEST(an_empty_sample_keeps_its_row_and_a_copy_is_scored)
{
    double *x = some_counts();
    const grn_regulons *regulons = some_regulons();
    for (int64_t g = 0; g < GENES; g++) {
        x[g * SAMPLES + 1] = 0;
        x[g * SAMPLES + 300] = x[g * SAMPLES + 2];
    }
    for (int64_t i = 0; grn_estimator_list(i / 2); i++) {
        *logged = '\0';
        const grn_activity *activity = estimate(grn_estimator_list(i / 2), i % 2 ? AS_GIVEN : NULL,
                                                regulons, sparse_data_of(GENES, SAMPLES, x));
        CONTAINS(logged, i % 2 ? "have no activity (1): S2" : "set aside (1): S2");
        for (int64_t column = 0; column < REGULONS; column++) {
            const double *values = grn_activity_values(activity, column);
            for (int64_t s = 0; s < SAMPLES; s++)
                EQUAL(!isnan(values[s]), s != 1);
            EQUAL(values[300], values[2]);
        }
    }
}
END_TEST

START_TEST(regulons_that_are_little_measured_are_named)
{
    enum {
        LISTED = 2 * GENES
    };
    double weights[4][LISTED] = {0}, *x = normals((int64_t)GENES * 3);
    for (int g = 0; g < LISTED; g++) {
        weights[0][g] = g >= GENES - 4 && g < GENES + 6;
        weights[1][g] = g < 5;
        weights[2][g] = g >= GENES - 6 && g < GENES + 14;
        weights[3][g] = g < GENES;
    }
    const grn_regulons *regulons = regulons_of((double *)weights, 4, LISTED);
    const grn_activity *activity = estimate("ulm", NULL, regulons, dense_data(GENES, 3, x));
    CONTAINS(logged, "fewer than 5 measured genes are left out (1 of 4): R0 (4 of 10)");
    CONTAINS(logged, "mostly not measured are scored by the rest (1): R2 (6 of 20)");
    CONTAINS(logged, "the same weight are left out (1): R3");
    EQUAL(grn_activity_column_count(activity), 2);
    SAME_TEXT(grn_activity_column_name(activity, 1), "R2");
    EQUAL(activity->measured[1], 6);

    /* A gene that is 0 throughout is not measured for decoupler, and is for pySCENIC. */
    GRN_ZERO(x, 3);
    EQUAL(estimate("viper", NULL, regulons, dense_data(GENES, 3, x))->regulon_of[0], 2);
    EQUAL(estimate("aucell", NULL, regulons, dense_data(GENES, 3, x))->regulon_of[0], 1);
}
END_TEST

static void expect_refusal(const grn_estimator *estimator, const grn_regulons *regulons,
                           const grn_dataset *data, const char *words)
{
    grn_activity *activity = NULL;
    FAILS(grn_estimator_run(estimator, regulons, data, &activity), GRN_ERROR_DATA, words);
}

START_TEST(what_cannot_be_scored_is_refused_with_the_reason)
{
    const grn_dataset *data = dense_data(GENES, 2, normals((int64_t)GENES * 2));
    const grn_regulons *regulons = some_regulons();
    grn_regulons *lower_case = NULL;
    OK(grn_regulons_from_network(network_of("regulator,target\ng1,g2\ng1,g3\n"), &lower_case));
    expect_refusal(estimator_of("ulm", NULL), keep(lower_case), data, "case");
    expect_refusal(estimator_of("ulm", LIST("min-genes", "70")), regulons, data,
                   "no regulon has 70 measured genes");
    expect_refusal(estimator_of("aucell", LIST("fraction", "0.01")), regulons, data,
                   "every area would be 0");
    expect_refusal(estimator_of("mlm", NULL),
                   regulons_of(random_weights_of(GENES, GENES, 0.4, true), GENES, GENES), data,
                   "mlm needs 82 genes to fit 80 regulons");
    double flat[GENES];
    for (int g = 0; g < GENES; g++)
        flat[g] = 0.1;
    for (int64_t i = 0; grn_estimator_list(i); i++)
        expect_refusal(estimator_of(grn_estimator_list(i), NULL), regulons,
                       dense_data(GENES, 1, flat), "no sample can be scored");

    grn_estimator *aucell = estimator_of("aucell", NULL);
    FAILS(grn_estimator_set_tie_order(estimator_of("ulm", NULL), LIST("G1"), 1), GRN_ERROR_OPTION,
          "only aucell");
    FAILS(grn_estimator_set_tie_order(aucell, LIST("G1", "G1"), 2), GRN_ERROR_DATA, "G1");
    OK(grn_estimator_set_tie_order(aucell, data->genes->items, GENES - 1));
    expect_refusal(aucell, regulons, data, "lacks 1 of the 80: G80");
}
END_TEST

SUITE(a_view_scores_as_a_copy_of_its_values_does, counts_are_prepared_as_auto_does_but_batches_stay,
      logarithms_and_prepared_counts_are_left_alone, neither_threads_nor_the_order_of_genes_matter,
      an_empty_sample_keeps_its_row_and_a_copy_is_scored,
      regulons_that_are_little_measured_are_named, what_cannot_be_scored_is_refused_with_the_reason)
