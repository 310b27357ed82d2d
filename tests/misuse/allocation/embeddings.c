/* Scripts for embeddings, and for the AnnData file that carries one. */
#include "misuse/allocation/scripts.h"
#include "misuse/features.h"

static void note_embedding(const grn_dataset *data)
{
    double points[16] = {0};
    STEP(grn_dataset_copy_embedding(data, points));
    note(points, sizeof points);
}

static void embed(const char *path)
{
    MAKE(dataset, data, grn_dataset_from_dense(own, 6, 3, NULL, NULL, *VALUES, 1, 1, &data));
    STEP(grn_dataset_set_embedding(data, "umap", VALUES[1]));
    STEP(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "type", LIST("a", "\xe9", "a")));
    MAKE(dataset, view, grn_dataset_keep_samples(data, (int64_t[]){0, 2}, 2, &view));
    note_embedding(view);
    int64_t groups[3];
    MAKE(grouping, grouping, grn_grouping_new(data, "type", &grouping));
    STEP(grn_grouping_copy_groups(grouping, groups));
    note(groups, sizeof groups);
    if (!HAS_HDF5)
        return;
    MAKE(network, network,
         grn_network_from_edges(own, 5, LIST("A", "A", "A", "A", "A"),
                                LIST("G1", "G2", "G3", "G4", "G5"), NULL, NULL, &network));
    MAKE(regulons, regulons, grn_regulons_from_network(network, &regulons));
    MAKE(estimator, estimator, grn_estimator_new(own, "ulm", &estimator));
    MAKE(activity, activity, grn_estimator_run(estimator, regulons, data, &activity));
    STEP(grn_activity_write(activity, path));
}

static void read_embedding(const char *path)
{
    MAKE(dataset, data, grn_dataset_read(own, path, &data));
    note_embedding(data);
}

void exhaust_embeddings(void)
{
    exhaust(embed, path_to("activity.h5ad"));
    if (HAS_HDF5)
        exhaust(read_embedding, path_to("activity.h5ad"));
}
