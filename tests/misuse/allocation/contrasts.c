#include "scripts.h"

static void compare_groups(const char *input)
{
    grn_dataset *data = small_data();
    const grn_network *network = small_network();
    const char *path = path_to("differences.tsv");
    STEP(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "arm",
                                         LIST("a", "b", "a", "b", "a", "b", "a", "b")));
    STEP(grn_dataset_set_numeric_annotation(data, GRN_AXIS_SAMPLES, "donor",
                                            (double[]){1, 1, 1, 1, 2, 2, 3, 3}));
    STEP(grn_dataset_set_numeric_annotation(data, GRN_AXIS_SAMPLES, "batch",
                                            (double[]){1, 1, 1, 1, 2, 2, 2, 2}));
    MAKE(regulons, regulons, grn_regulons_from_network(network, &regulons));
    MAKE(estimator, estimator, grn_estimator_new(own, "ulm", &estimator));
    STEP(grn_options_set_int(grn_estimator_options(estimator), "min-genes", 1));
    MAKE(activity, activity, grn_estimator_run(estimator, regulons, data, &activity));
    MAKE(contrast, contrast, grn_contrast_new(own, &contrast));
    STEP(grn_options_set_text(grn_contrast_options(contrast), "by", "arm"));
    STEP(grn_options_set_text(grn_contrast_options(contrast), "input", input));
    MAKE(differences, regulators, grn_contrast_regulators(contrast, activity, &regulators));
    MAKE(differences, edges, grn_contrast_edges(contrast, regulons, data, &edges));
    note_count(grn_differences_count(edges));
    STEP(grn_differences_write(regulators, path));
    note_file(path);
}

void exhaust_contrasts(void)
{
    exhaust(compare_groups, "cells");
    exhaust(compare_groups, "bulk");
}
