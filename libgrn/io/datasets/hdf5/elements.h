/* Writes the elements of AnnData's on-disk format, each marked with its encoding. The ids belong to
 * the parent's pool. */
#ifndef GRN_IO_DATASETS_HDF5_ELEMENTS_H
#define GRN_IO_DATASETS_HDF5_ELEMENTS_H

#include "io/datasets/hdf5/h5_calls.h"

/* For `rows`: one item, and no list. For `columns`: a list, and no matrix. */
enum {
    GRN_H5_NO_AXIS = -1
};

GRN_MUST_CHECK grn_status grn_h5_mark(const grn_h5 *object, const char *encoding,
                                      const char *version);

GRN_MUST_CHECK grn_status grn_h5_put_dict(const grn_h5 *parent, const char *name, grn_h5 *dict);

/* With NULL `items`, it is left for grn_h5_write_rows() to fill. */
GRN_MUST_CHECK grn_status grn_h5_put_array(const grn_h5 *parent, const char *name, hid_t type,
                                           int64_t rows, int64_t columns, const void *items,
                                           grn_h5 *array);
GRN_MUST_CHECK grn_status grn_h5_write_rows(const grn_h5 *matrix, int64_t first, int64_t rows,
                                            int64_t columns, const double *values);

GRN_MUST_CHECK grn_status grn_h5_put_texts(const grn_h5 *parent, const char *name,
                                           const char *const *texts, int64_t rows);

/* A data frame, in which text becomes categories. A name that HDF5 cannot hold is changed. */
GRN_MUST_CHECK grn_status grn_h5_put_frame(const grn_h5 *parent, const char *name,
                                           const grn_names *index, const grn_annotations *columns);

/* The name in UTF-8, with '_' for each slash. */
GRN_MUST_CHECK grn_status grn_h5_key_of(grn_pool *pool, const char *name, char **key);

#endif
