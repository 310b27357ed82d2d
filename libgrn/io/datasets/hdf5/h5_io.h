/* Groups and arrays of HDF5. A failure becomes a message, and each id belongs to the file's pool.
 */
#ifndef GRN_IO_DATASETS_HDF5_H5_IO_H
#define GRN_IO_DATASETS_HDF5_H5_IO_H

#include "io/datasets/hdf5/h5_calls.h"

bool grn_h5_is_group(const grn_h5 *object);

/* A member of a group, or a field of an array of records. With `find` it may be absent, and so may
 * the parent. */
GRN_MUST_CHECK grn_status grn_h5_find(const grn_h5 *parent, const char *name, grn_h5 *child);
GRN_MUST_CHECK grn_status grn_h5_get(const grn_h5 *parent, const char *name, grn_h5 *child);

/* The first of `names` that is there. */
#define GRN_H5_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
GRN_MUST_CHECK grn_status grn_h5_find_any(const grn_h5 *parent, const char *const *names,
                                          grn_h5 *child);

/* The names of its members or fields; none if it is absent. */
GRN_MUST_CHECK grn_status grn_h5_list(const grn_h5 *parent, grn_names **names);

/* Gives "" if there is no such attribute. */
GRN_MUST_CHECK grn_status grn_h5_text_attribute(const grn_h5 *object, const char *name,
                                                const char **text);
GRN_MUST_CHECK grn_status grn_h5_integer_attribute(const grn_h5 *object, const char *name,
                                                   int64_t count, int64_t *integers);

/* Fails unless it is an array of `rank` dimensions, which is 1 or 2. */
GRN_MUST_CHECK grn_status grn_h5_shape(const grn_h5 *array, int rank, int64_t *shape);

/* Sets `*count` to the length of a list, and fails if it was another, other than -1. */
GRN_MUST_CHECK grn_status grn_h5_measure_list(const grn_h5 *array, int64_t *count);

typedef enum {
    GRN_H5_INTEGERS,
    GRN_H5_REALS,
    GRN_H5_BOOLEANS, /* an enumeration of FALSE and TRUE, as h5py writes */
    GRN_H5_OTHER
} grn_h5_kind;

GRN_MUST_CHECK grn_status grn_h5_kind_of(const grn_h5 *array, grn_h5_kind *kind);

/* How many rows are compressed together, or 1. */
GRN_MUST_CHECK grn_status grn_h5_chunk_rows(const grn_h5 *array, int64_t *rows);

/* Reads `count` items, or rows of them, from `first` on. */
GRN_MUST_CHECK grn_status grn_h5_read(const grn_h5 *array, hid_t type, int64_t first, int64_t count,
                                      void *items);

/* The same for only the first `width` columns of a matrix. */
GRN_MUST_CHECK grn_status grn_h5_read_columns(const grn_h5 *array, hid_t type, int64_t first,
                                              int64_t count, int64_t width, void *items);

/* These read a whole list, and fail unless it has `count` items; for texts, -1 allows any number.
 * Numbers also serve as texts. */
GRN_MUST_CHECK grn_status grn_h5_read_integers(const grn_h5 *array, int64_t count,
                                               int64_t **integers);
GRN_MUST_CHECK grn_status grn_h5_read_texts(const grn_h5 *array, int64_t count, grn_pool *pool,
                                            const grn_names **texts);

#endif
