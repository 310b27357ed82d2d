/* The test of regulators, on activities that are given outright. */
#include "data/activity.h"
#include "regulons/differences.h"

static grn_dataset *data;

/* The regulators are R0, R1 and so on. Its samples are those of `data`. */
static grn_activity *activity_of(int64_t regulators, int64_t samples, double *values, bool cells)
{
    grn_activity *activity = zeroed(1, sizeof *activity);
    grn_names *names;
    OK(grn_names_new(&pool, &names));
    for (int r = 0; r < regulators; r++)
        OK(grn_names_append(names, format_text("R%d", r)));
    data = dense_data(1, samples, normals(samples));
    *activity = (grn_activity){.data = data, .cells = cells, .columns = names, .values = values};
    return activity;
}

static void expect_row(const grn_differences *table, const char *name, double effect, double t,
                       double p, double fdr)
{
    const int64_t row = row_of(table, GRN_DIFFERENCE_REGULATOR, name);
    NEAR(VALUE(table, row, EFFECT), effect, 1e-9);
    NEAR(effect / VALUE(table, row, ERROR), t, 1e-7);
    NEAR(VALUE(table, row, P) / p, 1, 1e-7);
    NEAR(VALUE(table, row, FDR) / fdr, 1, 1e-7);
}

static void expect_untested(const grn_differences *table, const char *words)
{
    CONTAINS(logged, words);
    EXPECT(grn_differences_count(table) > 0);
    for (int64_t row = 0; row < grn_differences_count(table); row++)
        EXPECT(isfinite(VALUE(table, row, EFFECT)) && isnan(VALUE(table, row, ERROR)) &&
               isnan(VALUE(table, row, P)) && isnan(VALUE(table, row, FDR)));
}

/* Student's t with 2 degrees of freedom has a closed form. */
static double p_of_t2(double t)
{
    return 1 - fabs(t) / sqrt(2 + t * t);
}

START_TEST(pairs_give_the_paired_t_test)
{
    const grn_activity *activity = activity_of(1, 6, (double[]){10, 11, 20, 22, 30, 36}, false);
    annotate(data, "arm", "ababab", 1);
    annotate(data, "line", "xxyyzz", 1);
    const double t = 3 / sqrt(7.0 / 3);
    const grn_differences *table = of_regulators(activity, LIST("unit", "line"));
    expect_row(table, "R0", 3, t, p_of_t2(t), p_of_t2(t));
    EXPECT(VALUE(table, 0, GROUP_UNITS) == 3 && VALUE(table, 0, REFERENCE_UNITS) == 3);
    CONTAINS(logged, "the reference is arm = a, which is the first");
    expect_row(of_regulators(activity, LIST("unit", "line", "reference", "b")), "R0", -3, -t,
               p_of_t2(t), p_of_t2(t));

    /* A covariate for each pair costs the same degrees of freedom, whoever asks for it. */
    annotate(data, "batch", "xxyyzz", 1);
    expect_row(of_regulators(activity, NULL), "R0", 3, t, p_of_t2(t), p_of_t2(t));
    EXPECT(VALUE(of_regulators(activity, LIST("batches", "false")), 0, P) > 0.5);
    grn_activity adjusted = *activity;
    grn_dataset *view;
    OK(grn_dataset_adjust(data, LIST("line"), 1, false, &view));
    adjusted.data = keep(view);
    expect_row(of_regulators(&adjusted, NULL), "R0", 3, t, p_of_t2(t), p_of_t2(t));
}
END_TEST

/* The figures are those of t.test() in R. So few samples are bulk, whatever they look like. */
START_TEST(unequal_groups_give_welchs_test)
{
    const grn_activity *activity =
        activity_of(1, 9, (double[]){1, 2, 1.5, 2.5, 2, 3, 4, 9, 14}, true);
    annotate(data, "arm", "aaaaaabbb", 1);
    expect_row(of_regulators(activity, NULL), "R0", 7, 2.41283695641, 0.134807882775,
               0.134807882775);
}
END_TEST

/* The figures are those of lmFit(), eBayes() and topTable() in limma 3.54, for the differences
 * within pairs and for the two groups. */
START_TEST(variances_are_moderated_as_by_limma)
{
    double *values = zeroed(60, 8 * sizeof *values);
    for (int f = 0; f < 60; f++)
        for (int s = 0; s < 8; s++)
            values[f * 8 + s] =
                exp(0.8 * sin(2.3 * f + 1)) * sin((f + 1) * (s + 2) * (s + 2) * 0.7 + f * f) +
                (f < 6) * (s % 2) * (1 + f / 2.0);
    const grn_activity *activity = activity_of(60, 8, values, false);
    annotate(data, "arm", "abababab", 1);
    annotate(data, "line", "wwxxyyzz", 1);
    const grn_differences *table = of_regulators(activity, LIST("unit", "line"));
    expect_row(table, "R4", 2.782221466912, 8.694153653007, 0.000191324334217, 0.0114794600530);
    expect_row(table, "R2", 1.886751855570, 6.078858113748, 0.001185924628185, 0.0221227442274);
    expect_row(table, "R27", -0.192015348735, -0.374249573653, 0.722055188793117, 0.9353063356317);
    for (int64_t row = 1; row < 60; row++)
        EXPECT(VALUE(table, row - 1, P) <= VALUE(table, row, P));

    /* The two groups' variances differ a little, which costs a trace of a degree of freedom. */
    table = of_regulators(activity, NULL);
    SAME_TEXT(LABEL(table, 0, REGULATOR), "R5");
    NEAR(VALUE(table, 0, EFFECT) / VALUE(table, 0, ERROR), 8.202615034264, 0.01);
    NEAR(VALUE(table, 0, P) / 1.81123716257e-05, 1, 0.03);
}
END_TEST

START_TEST(a_regulator_that_is_far_more_variable_keeps_its_own_variance)
{
    double *values = normals(400 * INT64_C(6));
    for (int s = 0; s < 6; s++)
        values[s] *= 100;
    const grn_activity *activity = activity_of(400, 6, values, false);
    annotate(data, "arm", "aaabbb", 1);
    const grn_differences *table = of_regulators(activity, NULL),
                          *plain = of_regulators(activity, LIST("moderate", "false"));
    NEAR(VALUE(table, row_of(table, GRN_DIFFERENCE_REGULATOR, "R0"), ERROR) /
             VALUE(plain, row_of(plain, GRN_DIFFERENCE_REGULATOR, "R0"), ERROR),
         1, 0.01);
}
END_TEST

START_TEST(cells_count_only_through_their_donors)
{
    static const double means[] = {10, 11, 20, 22, 30, 36};
    double *values = zeroed(600, sizeof *values);
    for (int s = 0; s < 600; s++)
        values[s] = means[s / 100] + (s % 2 ? 1 : -1);
    const grn_activity *activity = activity_of(1, 600, values, true);
    annotate(data, "arm", "ababab", 100);
    annotate(data, "donor_age", "aabbcc", 100);
    annotate(data, "orig.ident", "a", 600);
    const grn_differences *table = of_regulators(activity, NULL);
    expect_untested(table, "no column names the cells' donors");
    NEAR(VALUE(table, 0, EFFECT), 3, 1e-12);
    EXPECT(isnan(VALUE(table, 0, GROUP_UNITS)));

    annotate(data, "Sample", "abcdef", 100);
    EXPECT(VALUE(of_regulators(activity, NULL), 0, P) > 0.5);
    CONTAINS(logged, "the column Sample gives the units");
    annotate(data, "PatientID", "xxyyzz", 100);
    const double t = 3 / sqrt(7.0 / 3);
    expect_row(of_regulators(activity, NULL), "R0", 3, t, p_of_t2(t), p_of_t2(t));

    grn_activity unrecognised = *activity;
    unrecognised.cells = false;
    EQUAL(VALUE(of_regulators(&unrecognised, NULL), 0, GROUP_UNITS), 3);

    grn_differences *refused = NULL;
    FAILS(grn_contrast_regulators(new_contrast(LIST("unit", "sample")), activity, &refused),
          GRN_ERROR_DATA, "names cells and not their donors");
    EQUAL(VALUE(of_regulators(activity, LIST("input", "bulk")), 0, GROUP_UNITS), 300);
    CONTAINS(logged, "give --unit PatientID");
}
END_TEST

START_TEST(units_that_agree_too_well_get_the_error_of_their_cells)
{
    double *values = zeroed(40, sizeof *values);
    for (int s = 0; s < 40; s++)
        values[s] = (s >= 20) + (s % 2 ? 3 : -3);
    const grn_activity *activity = activity_of(1, 40, values, true);
    annotate(data, "arm", "ab", 20);
    annotate(data, "donor", "wxyz", 10);
    NEAR(VALUE(of_regulators(activity, NULL), 0, ERROR), sqrt(10.0 / 20 + 10.0 / 20), 1e-6);
}
END_TEST

START_TEST(a_donor_with_three_cells_has_little_say)
{
    enum {
        CELLS = 603,
        REGULATORS = 200
    };
    double *values = normals((int64_t)REGULATORS * CELLS);
    for (int s = 0; s < CELLS; s++)
        values[s] += s >= 600 ? -3 : s >= 300;
    const grn_activity *activity = activity_of(REGULATORS, CELLS, values, true);
    annotate(data, "arm", "aaabbbb", 100);
    annotate(data, "donor", "tuvwxyz", 100);
    const grn_differences *table = of_regulators(activity, NULL);
    SAME_TEXT(LABEL(table, 0, REGULATOR), "R0");
    NEAR(VALUE(table, 0, EFFECT), 1, 0.25); /* the plain mean of donors gives 0 */
    EXPECT(VALUE(table, 0, FDR) < 0.05 && VALUE(table, 0, GROUP_UNITS) == 4);
}
END_TEST

START_TEST(pairs_are_used_where_only_some_units_have_both)
{
    double *values = normals(100 * INT64_C(10)), *donors = normals(100 * INT64_C(7));
    static const char units[] = "0011223456", arms[] = "abababaabb";
    for (int i = 0; i < 100 * 10; i++)
        values[i] = 0.1 * values[i] + 10 * donors[i / 10 * 7 + units[i % 10] - '0'] +
                    (i < 10 && arms[i] == 'b');
    const grn_activity *activity = activity_of(100, 10, values, false);
    annotate(data, "arm", arms, 1);
    annotate(data, "line", units, 1);
    const grn_differences *table = of_regulators(activity, LIST("unit", "line"));
    SAME_TEXT(LABEL(table, 0, REGULATOR), "R0");
    NEAR(VALUE(table, 0, EFFECT), 1, 0.3);
    EXPECT(VALUE(table, 0, FDR) < 0.05 && VALUE(table, 0, REFERENCE_UNITS) == 5);
}
END_TEST

START_TEST(designs_that_support_no_test_give_only_effects)
{
    grn_activity *activity = activity_of(5, 6, normals(30), false);
    annotate(data, "arm", "aaaaab", 1);
    expect_untested(of_regulators(activity, NULL), "b against a: a group has fewer than two");
    annotate(data, "arm", "aaabbb", 1);
    *logged = '\0';
    expect_untested(of_regulators(activity, LIST("unit", "arm")), "fewer than two donors");
    annotate(data, "batch", "xxyzzz", 1);
    EXPECT(VALUE(of_regulators(activity, NULL), 0, P) < 1);
    CONTAINS(logged, "the batches cannot be told from the groups");

    annotate(data, "site", "xxyyzz", 1); /* only two samples tell the arms apart */
    for (int i = 0; i < 2; i++) {
        grn_dataset *view;
        OK(grn_dataset_adjust(data, LIST(i ? "site" : "batch"), 1, false, &view));
        activity->data = keep(view);
        expect_untested(of_regulators(activity, NULL), i ? "no degrees of freedom" : "confounded");
    }
}
END_TEST

START_TEST(markers_lead_against_the_rest_and_a_control_is_preferred)
{
    double *values = normals(3 * INT64_C(12));
    for (int s = 0; s < 4; s++) {
        values[s] -= 100;
        values[12 + s] += 10;
    }
    const grn_activity *activity = activity_of(3, 12, values, false);
    annotate(data, "arm", "abc", 4);
    const grn_differences *table = of_regulators(activity, NULL);
    EXPECT(grn_differences_count(table) == 9 && !LABEL(table, 0, REFERENCE));
    SAME_TEXT(LABEL(table, 0, REGULATOR), "R1");
    SAME_TEXT(LABEL(table, 2, REGULATOR), "R0");
    SAME_TEXT(LABEL(table, 3, GROUP), "b");

    for (const char *const *control = LIST("Healthy", "un-treated", "WT"); *control; control++) {
        const char *labels[12];
        for (int s = 0; s < 12; s++)
            labels[s] = LIST("A", *control, "B")[s / 4];
        OK(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "arm", labels));
        table = of_regulators(activity, NULL);
        EQUAL(grn_differences_count(table), 6);
        SAME_TEXT(LABEL(table, 5, REFERENCE), *control);
    }
    EQUAL(grn_differences_count(of_regulators(activity, LIST("reference", "rest"))), 9);
}
END_TEST

START_TEST(each_stratum_is_compared_by_itself)
{
    const grn_activity *activity =
        activity_of(1, 11, (double[]){0, 2, 5, 7, 10, 12, 9, 11, NAN, 50, 60}, false);
    annotate(data, "arm", "aabbaabbbaa", 1);
    annotate(data, "type", "xxxxyyyyyzz", 1);
    const grn_differences *table = of_regulators(activity, LIST("within", "type"));
    EQUAL(grn_differences_count(table), 2);
    CONTAINS(logged, "are left out (1): z");
    for (int row = 0; row < 2; row++) {
        SAME_TEXT(LABEL(table, row, WITHIN), row ? "y" : "x");
        NEAR(VALUE(table, row, P), p_of_t2((row ? -1 : 5) / sqrt(2)), 1e-9);
    }
    OK(grn_differences_write(table, path_to("table.csv")));
    CONTAINS(read_file(path_to("table.csv")),
             "regulator,group,reference,effect,error,p,fdr,group_units,reference_units,within\n"
             "R0,b,a,");
}
END_TEST

START_TEST(impossible_requests_are_refused)
{
    const grn_activity *activity = activity_of(1, 1002, normals(1002), false);
    grn_differences *table = NULL;
    annotate(data, "arm", "ab", 501);
    annotate(data, "same", "a", 1002);
#define REFUSES(status, words, ...)                                                                \
    FAILS(grn_contrast_regulators(new_contrast(LIST(__VA_ARGS__)), activity, &table), status, words)
    REFUSES(GRN_ERROR_OPTION, "needs the option by", "by", "");
    REFUSES(GRN_ERROR_DATA, "did you mean 'arm'", "by", "arms");
    REFUSES(GRN_ERROR_DATA, "at least two groups", "by", "same");
    REFUSES(GRN_ERROR_DATA, "the values of arm are: a, b", "reference", "c");
    REFUSES(GRN_ERROR_DATA, "nothing can be compared", "within", "arm");
    REFUSES(GRN_ERROR_LIMIT, "makes 1002 groups", "by", "sample");
}
END_TEST

SUITE(pairs_give_the_paired_t_test, unequal_groups_give_welchs_test,
      variances_are_moderated_as_by_limma,
      a_regulator_that_is_far_more_variable_keeps_its_own_variance,
      cells_count_only_through_their_donors, units_that_agree_too_well_get_the_error_of_their_cells,
      a_donor_with_three_cells_has_little_say, pairs_are_used_where_only_some_units_have_both,
      designs_that_support_no_test_give_only_effects,
      markers_lead_against_the_rest_and_a_control_is_preferred, each_stratum_is_compared_by_itself,
      impossible_requests_are_refused)
