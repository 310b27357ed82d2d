/* An embedding among the members of a group, such as AnnData's obsm. */
#ifndef GRN_IO_DATASETS_HDF5_COORDINATES_H
#define GRN_IO_DATASETS_HDF5_COORDINATES_H

#include "io/datasets/hdf5/h5_io.h"

/* Replaces `*best`, which may be NULL, by a better one of `count` rows in `pool`, if the group has
 * one. A member that is damaged, misshapen or costly is passed over, and so is such a group. */
GRN_MUST_CHECK grn_status grn_h5_find_embedding(grn_pool *pool, const grn_h5 *root,
                                                const char *group, int64_t count,
                                                const grn_embedding **best);

#endif
