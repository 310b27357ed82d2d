/* Scripts for the estimators of activity, and for what is made of their results. */
#include "misuse/allocation/scripts.h"

static void summarise(const grn_activity *activity, const grn_dataset *data)
{
    double values[8] = {0};
    MAKE(grouping, groups, grn_grouping_new(data, "type", &groups));
    STEP(grn_activity_thresholds(activity, values));
    STEP(grn_activity_by_sample(activity, GRN_CALL_FDR, values + 2));
    note(values, sizeof values);
    STEP(grn_activity_by_group(activity, groups, GRN_GROUP_MEAN, values));
    STEP(grn_activity_write_by_sample(activity, GRN_CALL_ON, "/dev/null"));
    STEP(grn_activity_write_by_group(activity, groups, "/dev/null"));
    STEP(grn_activity_write_thresholds(activity, "/dev/null"));
    note(values, sizeof values);
}

static void estimate(const char *method)
{
    const bool plain = strcmp(method, "ulm") == 0;
    MAKE(dataset, data, grn_dataset_from_dense(own, 5, 3, NULL, NULL, *VALUES, 1, 1, &data));
    STEP(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "type", LIST("a", "b", "a")));
    MAKE(network, network,
         grn_network_from_edges(own, 4, LIST("A", "A", "B", "B"), LIST("G1", "G2", "G2", "G3"),
                                NULL, NULL, &network));
    MAKE(regulons, regulons, grn_regulons_from_network(network, &regulons));
    MAKE(estimator, estimator, grn_estimator_new(own, method, &estimator));
    grn_options *options = grn_estimator_options(estimator);
    STEP(grn_options_set_int(options, "min-genes", 2));
    if (strcmp(method, "aucell") == 0) {
        STEP(grn_options_set_real(options, "fraction", 1));
        STEP(grn_estimator_set_tie_order(estimator, LIST("G5", "G4", "G3", "G2", "G1"), 5));
    } else if (strcmp(method, "viper") == 0) {
        STEP(grn_options_set_real(options, "significance", 1));
        STEP(grn_options_set_int(options, "overlap", 0));
    } else if (!plain) {
        MAKE(dataset, view, grn_dataset_adjust(data, LIST("type"), 1, true, &view));
        data = view;
    }
    MAKE(activity, activity, grn_estimator_run(estimator, regulons, data, &activity));
    note(grn_activity_values(activity, 0), 3 * sizeof(double));
    if (plain)
        summarise(activity, data);
}

void exhaust_activities(void)
{
    exhaust_each(estimate, grn_estimator_list);
}
