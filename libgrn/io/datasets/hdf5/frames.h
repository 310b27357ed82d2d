/* AnnData's data frames. Before version 0.7 one was an array of records, and until 0.8 categories
 * were kept apart from their column. */
#ifndef GRN_IO_DATASETS_HDF5_FRAMES_H
#define GRN_IO_DATASETS_HDF5_FRAMES_H

#include "io/datasets/hdf5/columns.h"

typedef struct grn_h5_frame {
    const grn_h5 *root;
    grn_h5_members members;
    int64_t index_place;    /* among the members */
    const char *heading;    /* of the index */
    const grn_names *index; /* a missing name is "" */
} grn_h5_frame;

/* Reads the index into `pool`. It must have `count` names, unless that is -1. */
GRN_MUST_CHECK grn_status grn_h5_open_frame(grn_pool *pool, const grn_h5 *root, const grn_h5 *group,
                                            int64_t count, grn_h5_frame *frame);

/* Makes annotations of the other columns, as grn_h5_annotate() does. */
GRN_MUST_CHECK grn_status grn_h5_annotate_from_frame(grn_reading *reading,
                                                     const grn_h5_frame *frame,
                                                     const grn_gene_conventions *needed,
                                                     grn_annotations *list);

#endif
