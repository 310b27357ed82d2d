/* What surrounds a call into libhdf5: its errors, its ids, its locks, and whoever watches it. */
#ifndef GRN_IO_DATASETS_HDF5_H5_CALLS_H
#define GRN_IO_DATASETS_HDF5_H5_CALLS_H

#include <hdf5.h>

#include "core/text.h"
#include "io/datasets/reading.h"

/* A group, an array, or one field of an array of records. */
typedef struct grn_h5 {
    grn_pool *pool;
    struct grn_h5_file *file;
    const char *path;
    hid_t id;          /* negative if there is no such thing */
    const char *name;  /* from the root, for messages */
    const char *field; /* or NULL */
    double band_bytes; /* of the compressed chunks that hold one row, once they are inflated */
} grn_h5;

/* The most values to read at a time, in order to take in whole chunks. */
enum {
    GRN_H5_LARGEST_BLOCK = 1 << 23
};

#define GRN_H5_FAIL(object, ...) GRN_FAIL_AT((object)->pool->ctx, (object)->path, 0, __VA_ARGS__)

/* HDF5 prints nothing on this thread until the pool is cleared. */
GRN_MUST_CHECK grn_status grn_h5_open(grn_pool *pool, const grn_reading *reading, grn_h5 *root);

/* The same for a new file at `location`, which messages call `path`. It holds no times, so its
 * bytes follow from what is put in it. `root->file` belongs to `outer`, which outlives `pool`. */
GRN_MUST_CHECK grn_status grn_h5_create(grn_pool *outer, grn_pool *pool, const char *location,
                                        const char *path, grn_h5 *root);

/* Properties of this class, for making an object that holds no times. */
GRN_MUST_CHECK grn_status grn_h5_timeless(const grn_h5 *object, hid_t class, hid_t *properties);

/* Clears that pool. Some damage shows only now. */
GRN_MUST_CHECK grn_status grn_h5_close(const grn_h5 *root);

static inline bool grn_h5_exists(const grn_h5 *object)
{
    return object->id >= 0;
}

enum {
    GRN_H5_NAME_SIZE = 256
};

/* Fails, with HDF5's reason, if the result of a call is negative. */
GRN_MUST_CHECK grn_status grn_h5_check(const grn_h5 *object, int64_t result);

/* Whether the fault is the file's, so that the rest of it can still be read. */
static inline bool grn_h5_is_unreadable(grn_status status)
{
    return status == GRN_ERROR_FORMAT || status == GRN_ERROR_LIMIT;
}

/* Takes the result of a call that makes an id. */
GRN_MUST_CHECK grn_status grn_h5_own(grn_pool *pool, const grn_h5 *object, hid_t made, hid_t *id);

/* Gives `child` its id, with a cache that lets each chunk be inflated once. */
GRN_MUST_CHECK grn_status grn_h5_open_member(const grn_h5 *parent, const char *name, grn_h5 *child);

/* Tells the reader's watcher that libhdf5 has up to `bytes` to decode before the scope ends. */
#define GRN_H5_STEP(object, bytes) GRN_H5_STEP_AT(__LINE__, (object)->file, bytes)
#define GRN_H5_STEP_AT(line, file, bytes) GRN_H5_NAMED_STEP(line, file, bytes)
#define GRN_H5_NAMED_STEP(line, file, bytes)                                                       \
    struct grn_h5_file *step_##line __attribute__((cleanup(grn_h5_end_step), unused)) =            \
        grn_h5_begin_step(file, bytes)

struct grn_h5_file *grn_h5_begin_step(struct grn_h5_file *file, double bytes);
void grn_h5_end_step(struct grn_h5_file **file);

#endif
