#include "data/activity.h"
#include "io/datasets/hdf5/anndata_writer.h"
#include "io/regulons/sample_table.h"
#include "io/writer.h"

grn_status grn_activity_write(const grn_activity *activity, const char *path)
{
    GRN_REQUIRE(activity, path);
    if (grn_path_has_extension(path, "h5ad"))
        return grn_anndata_write(activity, path);
    return grn_write_sample_table(activity, activity->values, path);
}
