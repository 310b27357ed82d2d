/* The ways that expression is laid out in HDF5, and the matrices that they share. */
#ifndef GRN_IO_DATASETS_HDF5_LAYOUTS_H
#define GRN_IO_DATASETS_HDF5_LAYOUTS_H

#include "io/datasets/gene_naming.h"
#include "io/datasets/hdf5/members.h"

/* A dense array, or a group of data, indices and indptr. */
typedef struct grn_h5_matrix {
    grn_h5 object;
    int64_t genes, samples;
    bool by_gene; /* a row of the array, or a stretch of the group's lists, is a gene's */
} grn_h5_matrix;

/* Refuses a matrix that is too large, before its names are read. */
GRN_MUST_CHECK grn_status grn_h5_matrix_check(const grn_reading *reading,
                                              const grn_h5_matrix *matrix);

/* The reading has its genes, their places, and its samples. */
GRN_MUST_CHECK grn_status grn_h5_matrix_read(grn_reading *reading, const grn_h5_matrix *matrix);

/* Reads only as far as the first value below 0. */
GRN_MUST_CHECK grn_status grn_h5_matrix_has_negatives(const grn_h5_matrix *matrix, bool *found);

/* If `layers` lacks the one that is wanted, the error lists them, and `extra` unless it is NULL. */
GRN_MUST_CHECK grn_status grn_h5_get_layer(grn_reading *reading, const grn_h5_members *layers,
                                           const char *wanted, const char *extra, grn_h5 *layer);

GRN_MUST_CHECK grn_status grn_anndata_read(grn_reading *reading, const grn_h5 *root,
                                           const char *layer);
GRN_MUST_CHECK grn_status grn_mudata_read(grn_reading *reading, const grn_h5 *root,
                                          const grn_h5 *modalities);
GRN_MUST_CHECK grn_status grn_loom_read(grn_reading *reading, const grn_h5 *root);
GRN_MUST_CHECK grn_status grn_tenx_read(grn_reading *reading, const grn_h5 *root);

#endif
