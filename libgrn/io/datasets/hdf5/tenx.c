/* Cell Ranger's HDF5: genes x barcodes, compressed by barcode. Version 3 has one group, called
 * matrix. Version 2 has one for each genome, and those serve as layers. */
#include "io/datasets/hdf5/layouts.h"

static grn_status choose_group(grn_reading *reading, const grn_h5 *root, grn_h5 *group)
{
    grn_h5_members members;
    const char *wanted = reading->request->layer;
    int64_t matrices = 0;
    GRN_TRY(grn_h5_list_members(root, &members));
    for (int64_t i = 0; i < members.names->count; i++) {
        grn_h5 member, offsets;
        GRN_TRY(grn_h5_get_member_at(&members, i, &member));
        if (!grn_h5_is_group(&member))
            continue;
        GRN_TRY(grn_h5_find(&member, "indptr", &offsets));
        if (grn_h5_exists(&offsets) && matrices++ == 0)
            *group = member;
    }
    if (matrices == 0)
        return GRN_H5_FAIL(root, "this HDF5 file is not AnnData, loom or a 10x matrix of counts");
    return matrices > 1 || *wanted ? grn_h5_get_layer(reading, &members, wanted, NULL, group)
                                   : GRN_OK;
}

static grn_status read_list(grn_pool *pool, const grn_h5 *group, const char *name, int64_t count,
                            const grn_names **texts)
{
    grn_h5 list;
    GRN_TRY(grn_h5_get(group, name, &list));
    return grn_h5_read_texts(&list, count, pool, texts);
}

grn_status grn_tenx_read(grn_reading *reading, const grn_h5 *root)
{
    grn_h5_matrix matrix = {0};
    const grn_h5 *group = &matrix.object;
    grn_h5 shape_list, described;
    int64_t *shape;
    GRN_TRY(GRN_READING_FACT(reading, "format", "10x HDF5"));
    GRN_TRY(choose_group(reading, root, &matrix.object));
    GRN_TRY(grn_h5_get(group, "shape", &shape_list));
    GRN_TRY(grn_h5_read_integers(&shape_list, 2, &shape));
    matrix.genes = shape[0];
    matrix.samples = shape[1];
    GRN_TRY(grn_h5_matrix_check(reading, &matrix));

    grn_features features = {0};
    GRN_TRY(grn_h5_find(group, "features", &described));
    const bool typed = grn_h5_exists(&described);
    const grn_h5 *lists = typed ? &described : group;
    GRN_TRY(GRN_READING_FACT(reading, "format", "10x HDF5, v%d", typed ? 3 : 2));
    GRN_TRY(read_list(root->pool, lists, typed ? "name" : "gene_names", matrix.genes,
                      &features.symbols));
    GRN_TRY(read_list(root->pool, lists, typed ? "id" : "genes", matrix.genes, &features.ids));
    if (typed)
        GRN_TRY(read_list(root->pool, lists, "feature_type", matrix.genes, &features.types));
    GRN_TRY(read_list(reading->pool, group, "barcodes", matrix.samples, &reading->samples));
    GRN_TRY(grn_name_tenx_features(reading, features));
    GRN_TRY(grn_h5_matrix_read(reading, &matrix));
    return grn_reading_orient(reading, GRN_GENES_IN_ROWS);
}
