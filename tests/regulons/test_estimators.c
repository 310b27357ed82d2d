/* Each estimator against a plain version of its formula, or against decoupler 2.2.0's numbers. */
#include "regulons/activity_support.h"
#include "stats/cholesky.h"
#include "stats/gsl.h"

enum {
    GENES = 120,
    SAMPLES = 70,
    REGULONS = 37, /* more than one panel of MLM's */
    CELLS = GENES * SAMPLES
};

/* The kinds are cells with many ties, distinct values of either sign, and ties of either sign. */
static double *draw_values(int kind)
{
    double *x = normals(CELLS);
    for (int64_t i = 0; i < CELLS; i++)
        x[i] = kind == 0 ? fmax(round(2 * x[i]) - 1, 0) / 3 : kind == 1 ? x[i] : round(x[i]) / 3;
    return x;
}

static grn_dataset *stored_as(bool sparse, const double *x)
{
    return (sparse ? sparse_data_of : dense_data)(GENES, SAMPLES, x);
}

/* The t-values of one sample's regression on an intercept and `count` rows of weights. */
static double *plain_t_values(const double *x, const double *weights, int64_t count)
{
    const int64_t size = count + 1, width = size + 1;
    double *gram = zeroed(size * size, sizeof *gram), *right = zeroed(size * width, sizeof *right),
           *t = zeroed(count, sizeof *t), error = 0;
    for (int64_t j = 0; j < size; j++) {
        right[j * width + j] = 1;
        for (int64_t g = 0; g < GENES; g++) {
            const double own = j < count ? weights[j * GENES + g] : 1;
            right[j * width + size] += own * x[g * SAMPLES];
            for (int64_t k = 0; k < size; k++)
                gram[j * size + k] += own * (k < count ? weights[k * GENES + g] : 1);
        }
    }
    OK(grn_solve_with_ridge(ctx, gram, size, 0, right, width));
    for (int64_t g = 0; g < GENES; g++) {
        double residual = x[g * SAMPLES];
        for (int64_t j = 0; j < size; j++)
            residual -= right[j * width + size] * (j < count ? weights[j * GENES + g] : 1);
        error += residual * residual / (double)(GENES - size);
    }
    for (int64_t j = 0; j < count; j++)
        t[j] = right[j * width + size] / sqrt(error * right[j * width + j]);
    return t;
}

START_TEST(the_linear_models_give_the_t_values_of_least_squares)
{
    const double *weights = random_weights_of(REGULONS, GENES, 0.2, true);
    const grn_regulons *regulons = regulons_of(weights, REGULONS, GENES);
    for (int target = 0; use_kernels(target); target++) {
        for (int kind = 0; kind < 4; kind++) {
            const double *x = draw_values(kind / 2);
            const grn_dataset *data = stored_as(kind % 2, x);
            const grn_activity *single = estimate("ulm", NULL, regulons, data),
                               *joint = estimate("mlm", NULL, regulons, data);
            for (int64_t s = 0; s < SAMPLES; s += 23) {
                const double *t = plain_t_values(x + s, weights, REGULONS);
                for (int64_t r = 0; r < REGULONS; r++) {
                    NEAR(grn_activity_values(joint, r)[s], t[r], 1e-10);
                    NEAR(grn_activity_values(single, r)[s],
                         *plain_t_values(x + s, weights + r * GENES, 1), 1e-10);
                }
            }
        }
    }
}
END_TEST

START_TEST(a_large_mean_costs_the_linear_models_no_accuracy)
{
    const grn_regulons *regulons = regulons_of(random_weights_of(3, GENES, 0.2, true), 3, GENES);
    double *x = draw_values(1);
    const grn_activity *expected = estimate("ulm", NULL, regulons, stored_as(false, x));
    for (int64_t i = 0; i < CELLS; i++)
        x[i] -= 1e7;
    expect_same_activity(estimate("ulm", NULL, regulons, stored_as(false, x)), expected, 1e-7);
}
END_TEST

START_TEST(mlm_names_dependent_regulons_and_scores_the_rest_as_before)
{
    double *weights = random_weights_of(REGULONS, GENES, 0.2, true);
    const double *x = draw_values(1), *t = plain_t_values(x, weights, REGULONS - 1);
    for (int64_t g = 0; g < GENES; g++)
        weights[(int64_t)(REGULONS - 1) * GENES + g] = weights[g] - 2 * weights[GENES + g];
    const grn_activity *activity =
        estimate("mlm", NULL, regulons_of(weights, REGULONS, GENES), stored_as(false, x));
    CONTAINS(logged, "linearly dependent, are left out (3): R0, R1, R36");
    EQUAL(grn_activity_column_count(activity), REGULONS - 3);
    for (int64_t column = 0; column < REGULONS - 3; column++) {
        EQUAL(grn_activity_regulon(activity, column), column + 2);
        NEAR(grn_activity_values(activity, column)[0], t[column + 2], 1e-9);
    }

    /* A copy in the first panel, which the later ones must pass over. */
    weights = random_weights_of(REGULONS, GENES, 0.2, true);
    t = plain_t_values(x, weights + GENES, REGULONS - 1);
    GRN_COPY(weights, weights + GENES, GENES);
    activity = estimate("mlm", NULL, regulons_of(weights, REGULONS, GENES), stored_as(false, x));
    for (int64_t column = 0; column < REGULONS - 2; column++)
        NEAR(grn_activity_values(activity, column)[0], t[column + 1], 1e-9);
    grn_activity *none = NULL;
    FAILS(grn_estimator_run(estimator_of("mlm", NULL), regulons_of(weights, 2, GENES),
                            stored_as(false, x), &none),
          GRN_ERROR_DATA, "only regulons that mlm cannot tell apart");
}
END_TEST

/* How many genes are above this one in its sample, and how many equal it; with `places`, an equal
 * one counts as above if its place is earlier. */
static int64_t count_above(const double *x, int64_t gene, const int64_t *places, int64_t *equal)
{
    int64_t above = 0;
    *equal = 0;
    for (int64_t g = 0; g < GENES; g++) {
        const bool same = x[g * SAMPLES] == x[gene * SAMPLES];
        above += x[g * SAMPLES] > x[gene * SAMPLES] || (same && places && places[g] < places[gene]);
        *equal += same && (!places || g == gene);
    }
    return above;
}

static double plain_auc(const double *x, const double *weights, bool weighted, int64_t top,
                        const int64_t *places)
{
    double area = 0, total = 0;
    for (int64_t g = 0; g < GENES; g++) {
        if (weights[g] <= 0)
            continue;
        int64_t equal;
        const int64_t above = count_above(x, g, places, &equal);
        const double weight = weighted ? weights[g] : 1;
        for (int64_t rank = above; rank < above + equal; rank++)
            area += weight * fmax((double)(top - 1 - rank), 0) / (double)equal;
        total += weight;
    }
    return area / total / (double)top;
}

START_TEST(aucell_is_the_area_in_a_tie_order_or_its_mean_over_all)
{
    const double *weights = random_weights_of(9, GENES, 0.5, true);
    const grn_regulons *regulons = regulons_of(weights, 9, GENES);
    const char *order[GENES + 1] = {"not measured"};
    int64_t places[GENES];
    for (int64_t g = 0; g < GENES; g++) {
        places[g] = g * 37 % GENES;
        order[places[g] + 1] = format_text("G%d", (int)g + 1);
    }
    for (int kind = 0; kind < 12; kind++) {
        const double *x = draw_values(kind % 3);
        const bool ordered = kind / 3 % 2, wide = kind / 6;
        grn_estimator *estimator =
            estimator_of("aucell", wide ? LIST("fraction", "0.8", "weights", "true") : NULL);
        grn_activity *activity = NULL;
        OK(grn_estimator_set_tie_order(estimator, order, GENES + 1));
        if (!ordered)
            OK(grn_estimator_set_tie_order(estimator, order, 0));
        OK(grn_estimator_run(estimator, regulons, stored_as(kind % 2, x), &activity));
        keep(activity);
        for (int64_t r = 0; r < 9; r++)
            for (int64_t s = 0; s < SAMPLES; s += 5)
                NEAR(grn_activity_values(activity, r)[s],
                     plain_auc(x + s, weights + r * GENES, wide, wide ? 96 : 6,
                               ordered ? places : NULL),
                     1e-14);
    }
    CONTAINS(logged, "regulons of both signs are scored by the genes that they raise (9)");
}
END_TEST

START_TEST(aucell_scores_a_regulon_that_only_lowers_by_its_members)
{
    double *weights = random_weights_of(2, GENES, 0.2, false);
    for (int64_t g = 0; g < GENES; g++)
        weights[GENES + g] = -weights[g];
    const grn_activity *activity =
        estimate("aucell", LIST("weights", "true"), regulons_of(weights, 2, GENES),
                 stored_as(true, draw_values(0)));
    for (int64_t s = 0; s < SAMPLES; s++)
        EQUAL(grn_activity_values(activity, 1)[s], grn_activity_values(activity, 0)[s]);
    CONTAINS(logged, "only lower genes score high where those genes are high (1): R1");
}
END_TEST

START_TEST(area_follows_its_formula)
{
    const double *weights = random_weights_of(4, GENES, 0.2, true);
    for (int kind = 0; kind < 4; kind++) {
        double *x = draw_values(kind % 3), *u = zeroed(CELLS, sizeof *u), widest = 0;
        for (int64_t i = 0; kind == 3 && i < CELLS; i++) /* no sample has a lone extreme */
            x[i] = fmin(x[i], 0.5);
        for (int64_t i = 0, equal; i < CELLS; i++) {
            const int64_t above = count_above(x + i % SAMPLES, i / SAMPLES, NULL, &equal);
            u[i] = ((double)(GENES - above) - (double)(equal - 1) / 2) / (GENES + 1);
            widest = fmax(widest, fabs(2 * u[i] - 1));
        }
        const grn_activity *activity =
            estimate("viper", LIST("pleiotropy", "false"), regulons_of(weights, 4, GENES),
                     stored_as(kind % 2, x));
        for (int64_t i = 0; i < (int64_t)4 * SAMPLES; i++) {
            double one = 0, two = 0, size = 0;
            for (int64_t g = 0; g < GENES; g++) {
                const double mode = weights[i / SAMPLES * GENES + g],
                             own = u[g * SAMPLES + i % SAMPLES];
                one += mode * grn_normal_quantile(own);
                two += (mode != 0) * (1 - fabs(mode)) *
                       grn_normal_quantile(fabs(2 * own - 1) + (1 - widest) / 2);
                size += mode != 0;
            }
            NEAR(activity->values[i], copysign(fabs(one) + fmax(two, 0), one) / sqrt(size), 1e-11);
        }
    }
}
END_TEST

START_TEST(viper_divides_weights_above_one_by_the_largest)
{
    double *weights = random_weights_of(2, GENES, 0.2, true);
    const grn_dataset *data = stored_as(false, draw_values(1));
    weights[0] = -1;
    const grn_activity *expected = estimate("viper", NULL, regulons_of(weights, 2, GENES), data);
    for (int64_t g = 0; g < GENES; g++)
        weights[g] *= 32;
    expect_same_activity(estimate("viper", NULL, regulons_of(weights, 2, GENES), data), expected,
                         0);
    CONTAINS(logged, "divided by their largest (1): R0");
}
END_TEST

/* Five overlapping regulons in three samples, as decoupler was given them. */
static grn_activity *overlapping(const char *method)
{
    double x[90][3], weights[5][90] = {0};
    for (int g = 0; g < 90; g++) {
        for (int s = 0; s < 3; s++)
            x[g][s] =
                fmax((g * g * 7 + g * (s + 3) * 5 + s) % 23 - 6 + 9 * (g % 2 == s % 2 && g < 60),
                     0) /
                    4 +
                0.125 * (g % 3 == s);
        for (int r = 0; r < 5; r++)
            if (g >= 8 * r && g < 8 * r + 30)
                weights[r][g] = (g % 2 ? -1 : 1) * (1 - (g + r) % 4 / 8.0);
    }
    return estimate(method, NULL, regulons_of((double *)weights, 5, 90),
                    dense_data(90, 3, (double *)x));
}

START_TEST(pleiotropy_and_p_values_are_decouplers)
{
    static const double VIPER[] = {1.994053952,  -2.860360812, 1.292246657,  3.40350057,
                                   -1.777236464, 1.244032126,  0.704357581,  -0.895918652,
                                   2.114324836,  1.459278403,  -1.190228307, 2.873594987,
                                   1.932426528,  -1.80426262,  0.768835166},
                        ULM_FDR[] = {0.000319388404, 0.000800847949, 0.003845608560,
                                     0.000126413550, 0.000647532288, 0.003845608560},
                        MLM_P[] = {0.089322915, 0.065829999, 0.033333117,
                                   0.075877016, 0.326136945, 0.453021874};
    double values[3][15];
    const grn_activity *viper = overlapping("viper");
    OK(grn_activity_by_sample(viper, GRN_CALL_P_VALUE, values[0]));
    OK(grn_activity_by_sample(overlapping("ulm"), GRN_CALL_FDR, values[1]));
    OK(grn_activity_by_sample(overlapping("mlm"), GRN_CALL_P_VALUE, values[2]));
    for (int64_t i = 0; i < GRN_COUNT(VIPER); i++) {
        NEAR(viper->values[i], VIPER[i], 1e-8);
        NEAR(values[0][i], erfc(fabs(VIPER[i]) / sqrt(2)), 1e-8);
    }
    for (int64_t i = 0; i < GRN_COUNT(MLM_P); i++) {
        NEAR(values[1][i], ULM_FDR[i], 1e-9);
        NEAR(values[2][i], MLM_P[i], 1e-8);
    }
    FAILS(grn_activity_by_sample(overlapping("aucell"), GRN_CALL_FDR, values[0]), GRN_ERROR_OPTION,
          "aucell gives no p-values");
}
END_TEST

/* Both regulons owe so much to the genes that they share that decoupler's tails are 0. */
START_TEST(pleiotropy_stays_finite_far_in_the_tails)
{
    enum {
        MANY = 2000
    };
    double *x = zeroed(MANY, sizeof *x), *weights = zeroed((int64_t)2 * MANY, sizeof *weights);
    for (int g = 0; g < MANY; g++) {
        x[g] = -g;
        weights[g] = g < 600;
        weights[MANY + g] = g < 300 || (g >= 600 && g < 1000);
    }
    const grn_regulons *regulons = regulons_of(weights, 2, MANY);
    const grn_dataset *data = dense_data(MANY, 1, x);
    const double *plain = estimate("viper", LIST("pleiotropy", "false"), regulons, data)->values,
                 *corrected = estimate("viper", NULL, regulons, data)->values;
    EQUAL(corrected[0], plain[0]);
    EXPECT(corrected[1] > 0 && corrected[1] < plain[1] / 2);
}
END_TEST

SUITE(the_linear_models_give_the_t_values_of_least_squares,
      a_large_mean_costs_the_linear_models_no_accuracy,
      mlm_names_dependent_regulons_and_scores_the_rest_as_before,
      aucell_is_the_area_in_a_tie_order_or_its_mean_over_all,
      aucell_scores_a_regulon_that_only_lowers_by_its_members, area_follows_its_formula,
      viper_divides_weights_above_one_by_the_largest, pleiotropy_and_p_values_are_decouplers,
      pleiotropy_stays_finite_far_in_the_tails)
