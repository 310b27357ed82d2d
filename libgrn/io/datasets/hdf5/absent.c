/* Stands in for the other files here, in a build without HDF5. */
#include "io/datasets/formats.h"
#include "io/datasets/hdf5/anndata_writer.h"

grn_status grn_hdf5_read(grn_reading *reading)
{
    return GRN_READING_FAIL(
        reading, 0,
        "this is an HDF5 file, and libgrn was built without HDF5; install it (libhdf5-dev) and "
        "build again with -Dhdf5=enabled, or save the data as Matrix Market");
}

grn_status grn_anndata_write(const grn_activity *activity, const char *path)
{
    return GRN_FAIL(activity->object.pool.ctx, GRN_ERROR_FILE,
                    "cannot write %s: libgrn was built without HDF5; install it (libhdf5-dev) and "
                    "build again with -Dhdf5=enabled, or end the name in .tsv or .csv",
                    path);
}
