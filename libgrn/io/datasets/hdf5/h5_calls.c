#include "io/datasets/hdf5/h5_calls.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    CHUNK_CACHE = 4 << 20,
    CACHE_SLOTS = 521,
    MOST_SLOTS = 1 << 22
};

typedef struct grn_h5_file {
    grn_watch_fn watch; /* or NULL */
    void *user;
    int steps; /* that have begun and not ended */
    bool failed_to_close, is_output;
} grn_h5_file;

grn_h5_file *grn_h5_begin_step(grn_h5_file *file, double bytes)
{
    file->steps++;
    if (file->watch)
        file->watch(file->user, (int64_t)GRN_MIN(bytes, 0x1p62));
    return file;
}

void grn_h5_end_step(grn_h5_file **file)
{
    if (--(*file)->steps == 0 && (*file)->watch)
        (*file)->watch((*file)->user, -1);
}

static herr_t take_innermost(unsigned depth, const H5E_error2_t *error, void *reason)
{
    if (depth == 0 && error->desc)
        (void)snprintf(reason, GRN_H5_NAME_SIZE, "%.*s", (int)strcspn(error->desc, "\n"),
                       error->desc);
    return 0;
}

grn_status grn_h5_check(const grn_h5 *object, int64_t result)
{
    if (result >= 0)
        return GRN_OK;
    char reason[GRN_H5_NAME_SIZE] = "no reason is given";
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_innermost, reason);
    if (object->file->is_output)
        return GRN_FAIL(object->pool->ctx, GRN_ERROR_FILE, "cannot write %s: %s", object->path,
                        reason);
    return GRN_H5_FAIL(
        object, "HDF5 cannot read %s (%s); the file may be damaged, or open in another program",
        *object->name ? object->name : "the file", reason);
}

typedef struct {
    grn_h5_file *file;
    hid_t id;
} owned_id;

static void release_id(void *argument)
{
    const owned_id *owned = argument;
    GRN_H5_STEP(owned, 0);
    if (H5Idec_ref(owned->id) < 0)
        owned->file->failed_to_close = true;
}

grn_status grn_h5_own(grn_pool *pool, const grn_h5 *object, hid_t made, hid_t *id)
{
    GRN_TRY(grn_h5_check(object, made));
    owned_id *kept = grn_pool_allocate(pool, 1, sizeof *kept);
    if (!kept) {
        H5Idec_ref(made);
        return GRN_ERROR_MEMORY;
    }
    *kept = (owned_id){object->file, made};
    *id = made;
    return grn_pool_defer(pool, release_id, kept);
}

#ifndef H5_HAVE_THREADSAFE
static pthread_mutex_t only_caller = PTHREAD_MUTEX_INITIALIZER;
#endif

/* How the host has errors reported. HDF5 has two interfaces for that, which cannot be mixed. */
typedef struct {
    unsigned is_current;
    H5E_auto2_t report;
#ifndef H5_NO_DEPRECATED_SYMBOLS
    H5E_auto1_t old_report;
#endif
    void *user;
} host_setting;

static void leave(void *argument)
{
    const host_setting *host = argument;
    if (host->is_current)
        H5Eset_auto2(H5E_DEFAULT, host->report, host->user);
#ifndef H5_NO_DEPRECATED_SYMBOLS
    else
        H5Eset_auto1(host->old_report, host->user);
#endif
#ifndef H5_HAVE_THREADSAFE
    pthread_mutex_unlock(&only_caller);
#endif
}

static grn_status enter(grn_pool *pool)
{
    host_setting *host;
    GRN_NEW(pool, host, 1);
#ifndef H5_HAVE_THREADSAFE
    pthread_mutex_lock(&only_caller);
#endif
    H5Eauto_is_v2(H5E_DEFAULT, &host->is_current);
    if (host->is_current)
        H5Eget_auto2(H5E_DEFAULT, &host->report, &host->user);
#ifndef H5_NO_DEPRECATED_SYMBOLS
    else
        H5Eget_auto1(&host->old_report, &host->user);
#endif
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    return grn_pool_defer(pool, leave, host);
}

/* A lock keeps out a file that is being written, but some cluster file systems have none. */
static grn_status lock_if_possible(const grn_h5 *root, hid_t access)
{
    const int descriptor = open(root->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return GRN_FAIL_FILE(root->pool->ctx, "open", root->path);
    const bool has_locks = flock(descriptor, LOCK_SH | LOCK_NB) == 0 || errno == EWOULDBLOCK;
    close(descriptor);
#ifdef H5_USE_FILE_LOCKING
    return has_locks ? GRN_OK : grn_h5_check(root, H5Pset_file_locking(access, false, true));
#else
    (void)access, (void)has_locks;
    return GRN_OK;
#endif
}

grn_status grn_h5_open(grn_pool *pool, const grn_reading *reading, grn_h5 *root)
{
    hid_t access, file;
    *root = (grn_h5){.pool = pool, .path = reading->path, .name = ""};
    GRN_NEW(reading->pool, root->file, 1);
    *root->file =
        (grn_h5_file){.watch = reading->request->watch, .user = reading->request->watch_user};
    GRN_TRY(enter(pool));
    GRN_H5_STEP(root, 0);
    GRN_TRY(grn_h5_own(pool, root, H5Pcreate(H5P_FILE_ACCESS), &access));
    GRN_TRY(grn_h5_check(root, H5Pset_cache(access, 0, CACHE_SLOTS, CHUNK_CACHE, 1)));
    GRN_TRY(lock_if_possible(root, access));
    GRN_TRY(grn_h5_own(pool, root, H5Fopen(root->path, H5F_ACC_RDONLY, access), &file));
    return grn_h5_own(pool, root, H5Gopen2(file, "/", H5P_DEFAULT), &root->id);
}

grn_status grn_h5_timeless(const grn_h5 *object, hid_t class, hid_t *properties)
{
    GRN_TRY(grn_h5_own(object->pool, object, H5Pcreate(class), properties));
    return grn_h5_check(object, H5Pset_obj_track_times(*properties, false));
}

grn_status grn_h5_create(grn_pool *outer, grn_pool *pool, const char *location, const char *path,
                         grn_h5 *root)
{
    hid_t creation, access, file;
    *root = (grn_h5){.pool = pool, .path = path, .name = ""};
    GRN_NEW(outer, root->file, 1);
    root->file->is_output = true;
    GRN_TRY(enter(pool));
    GRN_TRY(grn_h5_timeless(root, H5P_FILE_CREATE, &creation));
    GRN_TRY(grn_h5_own(pool, root, H5Pcreate(H5P_FILE_ACCESS), &access));
#ifdef H5_USE_FILE_LOCKING
    GRN_TRY(grn_h5_check(root, H5Pset_file_locking(access, false, true)));
#endif
    GRN_TRY(grn_h5_own(pool, root, H5Fcreate(location, H5F_ACC_TRUNC, creation, access), &file));
    return grn_h5_own(pool, root, H5Gopen2(file, "/", H5P_DEFAULT), &root->id);
}

grn_status grn_h5_close(const grn_h5 *root)
{
    grn_pool_clear(root->pool);
    if (root->file->failed_to_close && root->file->is_output)
        return GRN_FAIL(root->pool->ctx, GRN_ERROR_FILE, "cannot write %s: HDF5 cannot close it",
                        root->path);
    return root->file->failed_to_close
               ? GRN_H5_FAIL(root, "HDF5 cannot close the file, which may be damaged")
               : GRN_OK;
}

/* The compressed chunks that lie side by side in an array; none if it has no filter. */
typedef struct {
    double chunks, bytes;
    bool is_read_whole;
} band;

static grn_status measure_band(const grn_h5 *parent, const char *name, const grn_h5 *child,
                               band *found)
{
    GRN_SCRATCH(pool, child->pool->ctx);
    hid_t array, properties, space, type;
    hsize_t sizes[H5S_MAX_RANK], chunk[2] = {1, 1};
    GRN_TRY(grn_h5_own(&pool, child, H5Oopen(parent->id, name, H5P_DEFAULT), &array));
    if (H5Iget_type(array) != H5I_DATASET)
        return GRN_OK;
    GRN_TRY(grn_h5_own(&pool, child, H5Dget_create_plist(array), &properties));
    if (H5Pget_layout(properties) != H5D_CHUNKED || H5Pget_nfilters(properties) <= 0)
        return GRN_OK;
    GRN_TRY(grn_h5_own(&pool, child, H5Dget_space(array), &space));
    GRN_TRY(grn_h5_own(&pool, child, H5Dget_type(array), &type));
    GRN_TRY(grn_h5_check(child, H5Pget_chunk(properties, 2, chunk)));
    const bool is_matrix = H5Sget_simple_extent_dims(space, sizes, NULL) == 2 && chunk[1] > 0;
    const hsize_t across = is_matrix ? (sizes[1] + chunk[1] - 1) / chunk[1] : 1;
    /* A text of any length is stored as a reference, which is twice the size of a pointer. */
    const size_t item = H5Tget_size(type) * (H5Tdetect_class(type, H5T_STRING) > 0 ? 2 : 1);
    found->chunks = (double)across;
    found->bytes = found->chunks * (double)chunk[0] * (double)chunk[1] * (double)item;
    found->is_read_whole = is_matrix && (double)chunk[0] * (double)sizes[1] <= GRN_H5_LARGEST_BLOCK;
    return GRN_OK;
}

grn_status grn_h5_open_member(const grn_h5 *parent, const char *name, grn_h5 *child)
{
    grn_pool *pool = child->pool;
    band row = {0};
    hid_t access;
    GRN_TRY(measure_band(parent, name, child, &row));
    child->band_bytes = row.bytes;
    if (row.bytes <= CHUNK_CACHE || row.is_read_whole)
        return grn_h5_own(pool, child, H5Oopen(parent->id, name, H5P_DEFAULT), &child->id);
    const double slots = GRN_MIN(2 * row.chunks + CACHE_SLOTS, MOST_SLOTS),
                 bytes = GRN_MIN(row.bytes, (double)pool->ctx->settings.memory_budget / 2);
    GRN_TRY(grn_h5_own(pool, child, H5Pcreate(H5P_DATASET_ACCESS), &access));
    /* With a weight of 1, a chunk that was only partly read would never make way. */
    GRN_TRY(grn_h5_check(child, H5Pset_chunk_cache(access, (size_t)slots, (size_t)bytes, 0)));
    return grn_h5_own(pool, child, H5Dopen2(parent->id, name, access), &child->id);
}
