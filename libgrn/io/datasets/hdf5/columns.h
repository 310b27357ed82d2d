/* Annotations from the lists of an HDF5 group, or the fields of an array of records. */
#ifndef GRN_IO_DATASETS_HDF5_COLUMNS_H
#define GRN_IO_DATASETS_HDF5_COLUMNS_H

#include "io/datasets/gene_naming.h"
#include "io/datasets/hdf5/members.h"

/* A list of text or numbers, in the list's pool. Booleans become the texts "true" and "false".
 * It must have `count` items, unless that is -1. */
GRN_MUST_CHECK grn_status grn_h5_read_annotation(const grn_h5 *list, const char *name,
                                                 int64_t count, const grn_annotation **column);

typedef struct grn_h5_columns {
    const grn_h5 *root;
    const grn_h5_members *members;
    int64_t count;                      /* of rows */
    int64_t skipped;                    /* the place of the member that names the rows, or -1 */
    const grn_gene_conventions *needed; /* columns that must not be left out, or NULL */

    /* Reads one member of the group, into that member's pool. */
    grn_status (*read)(const struct grn_h5_columns *columns, const grn_h5 *member, const char *name,
                       const grn_annotation **column);
} grn_h5_columns;

/* Puts an annotation for each member in a list that the reading's pool owns. Those that cannot be
 * read are logged. */
GRN_MUST_CHECK grn_status grn_h5_annotate(grn_reading *reading, const grn_h5_columns *columns,
                                          grn_annotations *list);

#endif
