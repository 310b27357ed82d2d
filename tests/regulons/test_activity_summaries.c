/* The dip test, thresholds, and what is said of groups. */
#include "core/summary.h"
#include "regulons/activity/dip.h"
#include "regulons/activity_support.h"

/* An activity with these values in its columns. */
static grn_activity *activity_of(const double *values, int64_t columns, grn_dataset *data)
{
    grn_activity *activity = estimate("ulm", LIST("min-genes", "1"),
                                      regulons_of(normals(columns * 3), columns, 3), data);
    GRN_COPY(activity->values, values, columns * data->samples->count);
    return activity;
}

static grn_dataset *any_data(int64_t samples)
{
    return dense_data(3, samples, normals(3 * samples));
}

static grn_dip dip_of(double *values, int64_t count)
{
    grn_dip dip = {0};
    OK(grn_find_dip(ctx, values, count, &dip));
    return dip;
}

START_TEST(the_dip_has_its_known_values)
{
    double values[60];
    for (int i = 0; i < 60; i++)
        values[i] = i;
    NEAR(dip_of(values, 60).size, 1.0 / 120, 1e-15);
    for (int i = 0; i < 60; i++)
        values[i] = i % 2;
    NEAR(dip_of(values, 60).size, 0.25, 1e-15);
    EXPECT(!grn_dip_is_significant(dip_of(values, 60))); /* too few distinct values */
    for (int i = 0; i < 60; i++)
        values[i] = i * 37 % 101 / 101.0 + (i % 3 == 0) * 1.5;
    NEAR(dip_of(values, 60).size, 0.061245674740484445, 1e-14); /* by the package diptest 0.12 */
}
END_TEST

START_TEST(one_uniform_sample_in_twenty_passes_the_dip_test)
{
    double values[300];
    for (int size = 12; size <= 300; size *= 5) {
        double passed = 0;
        for (int trial = 0; trial < 3000; trial++) {
            for (int i = 0; i < size; i++)
                values[i] = grn_random_uniform(&seeded);
            passed += grn_dip_is_significant(dip_of(values, size));
        }
        NEAR(passed / 3000, 0.05, 0.015);
    }
}
END_TEST

/* With a share of 0.3 at 6 and a variance v, the density is least near 3 + v ln(7 / 3) / (6 -
 * 2v/3).
 */
START_TEST(a_threshold_is_the_trough_or_two_deviations_up)
{
    for (int64_t count = 2000; count <= 40000; count *= 20) {
        double *values = normals(4 * count), thresholds[4];
        for (int64_t s = 0; s < count; s++) {
            values[count + s] += s % 10 < 3 ? 6 : 0;
            values[2 * count + s] += s % 2 ? 1000 : 0;
            values[3 * count + s] = 0.3;
        }
        const grn_spread spread = grn_spread_of(values, count);
        OK(grn_activity_thresholds(activity_of(values, 4, any_data(count)), thresholds));
        NEAR(thresholds[0], spread.mean + 2 * spread.deviation * sqrt(1 - 1 / (double)count),
             1e-12);
        NEAR(thresholds[1], 3.2, 0.2);
        NEAR(thresholds[2], 500, 2);
        EQUAL(thresholds[3], 0.3);
    }
}
END_TEST

static double plain_specificity(const double *values, const char *const *labels, int64_t count,
                                const char *label)
{
    double total = 0, size = 0, divergence = 0;
    for (int64_t s = 0; s < count; s++) {
        total += fmax(values[s], 0);
        size += !isnan(values[s]) && strcmp(labels[s], label) == 0;
    }
    for (int64_t s = 0; s < count; s++) {
        const double both[2] = {fmax(values[s], 0) / total,
                                (!isnan(values[s]) && strcmp(labels[s], label) == 0) / size};
        for (int i = 0; i < 2; i++)
            divergence += both[i] > 0 ? both[i] * log(2 * both[i] / (both[0] + both[1])) / 2 : 0;
    }
    return 1 - sqrt(divergence);
}

START_TEST(groups_are_measured_over_the_samples_that_were_scored)
{
    enum {
        COUNT = 90,
        COLUMNS = 3
    };
    const char *labels[COUNT];
    double *values = normals((int64_t)COLUMNS * COUNT), found[4][3][COLUMNS];
    for (int s = 0; s < COUNT; s++) {
        labels[s] = s == COUNT - 1 ? "lost" : LIST("a", "b", "")[s % 3];
        values[s] = fabs(values[s]);
        values[2 * COUNT + s] = s % 3 == 1 ? 5 + s * 1e-9 : 0;
    }
    for (int column = 0; column < COLUMNS; column++)
        values[column * COUNT + COUNT - 1] = values[(int64_t)column * COUNT] = (double)NAN;
    grn_dataset *data = any_data(COUNT);
    grn_grouping *groups = NULL;
    OK(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "type", labels));
    OK(grn_grouping_new(data, "type", &groups));
    keep(groups);
    const grn_activity *activity = activity_of(values, COLUMNS, data);
    for (grn_group_measure measure = GRN_GROUP_MEAN; measure <= GRN_GROUP_SHARE_ON; measure++) {
        OK(grn_activity_by_group(activity, groups, measure, (double *)found[measure]));
        EXPECT(isnan(found[measure][2][0]));
    }
    for (int column = 0; column < COLUMNS; column++) {
        const double *own = values + (int64_t)column * COUNT;
        const grn_spread spread = grn_spread_of(own + 1, COUNT - 2);
        double mean = 0;
        for (int s = 3; s < COUNT; s += 3)
            mean += own[s] / 29;
        NEAR(found[GRN_GROUP_MEAN][0][column], mean, 1e-14);
        NEAR(found[GRN_GROUP_SCALED_MEAN][0][column], (mean - spread.mean) / spread.deviation,
             1e-14);
        NEAR(found[GRN_GROUP_SPECIFICITY][0][column], plain_specificity(own, labels, COUNT, "a"),
             1e-14);
    }
    NEAR(found[GRN_GROUP_SPECIFICITY][1][2], 1, 1e-7);
    EQUAL(found[GRN_GROUP_SHARE_ON][0][2], 0);
    EQUAL(found[GRN_GROUP_SHARE_ON][1][2], 1);
    FAILS(grn_activity_by_group(activity_of(values, 1, any_data(COUNT)), groups, GRN_GROUP_MEAN,
                                values),
          GRN_ERROR_ARGUMENT, "");
}
END_TEST

START_TEST(the_tables_have_their_forms)
{
    grn_dataset *data = any_data(4);
    grn_grouping *groups = NULL;
    OK(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "type", LIST("a", "a", "a", "=b")));
    OK(grn_grouping_new(data, "type", &groups));
    const grn_activity *activity =
        activity_of((double[]){-1, 0, 1, (double)NAN, 2, 2, 2, (double)NAN}, 2, data);
    OK(grn_activity_write(activity, path_to("a.csv")));
    SAME_TEXT(read_file(path_to("a.csv")), "sample,R0,R1\nS1,-1,2\nS2,0,2\nS3,1,2\nS4,NA,NA\n");
    OK(grn_activity_write_by_sample(activity, GRN_CALL_ON, path_to("a.csv")));
    SAME_TEXT(read_file(path_to("a.csv")), "sample,R0,R1\nS1,0,0\nS2,0,0\nS3,0,0\nS4,NA,NA\n");
    OK(grn_activity_write_thresholds(activity, path_to("a.csv")));
    CONTAINS(read_file(path_to("a.csv")),
             "regulator,members,scored,modes,threshold,share_on\nR0,3,3,1,1.63299316");
    OK(grn_activity_write_by_group(activity, keep(groups), path_to("a.csv")));
    const char *text = read_file(path_to("a.csv"));
    CONTAINS(text, "group,regulator,mean,scaled_mean,specificity,share_on\n\"");
    CONTAINS(text, "=b\",R1,NA,NA,NA,NA\na,R0,0,0,0.43");
}
END_TEST

SUITE(the_dip_has_its_known_values, one_uniform_sample_in_twenty_passes_the_dip_test,
      a_threshold_is_the_trough_or_two_deviations_up,
      groups_are_measured_over_the_samples_that_were_scored, the_tables_have_their_forms)
