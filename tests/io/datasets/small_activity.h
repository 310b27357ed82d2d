/* The least activity that there is to write. */
#ifndef GRN_TESTS_IO_DATASETS_SMALL_ACTIVITY_H
#define GRN_TESTS_IO_DATASETS_SMALL_ACTIVITY_H

#include "support/support.h"

static inline grn_dataset *three_samples(void)
{
    return dense_data(8, 3, normals(24));
}

static inline const grn_activity *activity_in(const grn_dataset *data)
{
    static const char *const regulators[] = {"A", "A", "A", "A", "A", "B", "B", "B", "B", "B", "B"},
                             *const targets[] = {"G1", "G2", "G3", "G4", "G5", "G4",
                                                 "G5", "G6", "G7", "G8", "G9"};
    grn_network *network;
    grn_regulons *regulons;
    grn_estimator *estimator;
    grn_activity *activity;
    OK(grn_network_from_edges(ctx, GRN_COUNT(targets), regulators, targets, NULL, NULL, &network));
    OK(grn_regulons_from_network(keep(network), &regulons));
    OK(grn_estimator_new(ctx, "ulm", &estimator));
    OK(grn_estimator_run(keep(estimator), keep(regulons), data, &activity));
    return keep(activity);
}

#endif
