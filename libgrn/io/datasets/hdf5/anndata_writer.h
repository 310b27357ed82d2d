/* Activities as an AnnData file. */
#ifndef GRN_IO_DATASETS_HDF5_ANNDATA_WRITER_H
#define GRN_IO_DATASETS_HDF5_ANNDATA_WRITER_H

#include "data/activity.h"

/* The file appears whole or not at all. This fails in a build without HDF5. */
GRN_MUST_CHECK grn_status grn_anndata_write(const grn_activity *activity, const char *path);

#endif
