/* Annotations from the lists of an HDF5 group, or the fields of an array of records. */
#ifndef GRN_IO_DATASETS_HDF5_COLUMNS_H
#define GRN_IO_DATASETS_HDF5_COLUMNS_H

#include "io/datasets/hdf5/h5_io.h"

/* A list of text or numbers, in the list's pool. Booleans become the texts "true" and "false".
 * It must have `count` items, unless that is -1. */
GRN_MUST_CHECK grn_status grn_h5_read_annotation(const grn_h5 *list, const char *name,
                                                 int64_t count, const grn_annotation **column);

typedef struct grn_h5_columns {
    const grn_h5 *root, *group;
    grn_axis axis;
    int64_t count;              /* of rows */
    const char *const *skipped; /* ends with NULL */

    /* Reads one member of the group, into that member's pool. */
    grn_status (*read)(const struct grn_h5_columns *columns, const grn_h5 *member, const char *name,
                       const grn_annotation **column);
} grn_h5_columns;

/* Gives the reading an annotation for each member. Those that cannot be read are logged. */
GRN_MUST_CHECK grn_status grn_h5_annotate(grn_reading *reading, const grn_h5_columns *columns);

#endif
