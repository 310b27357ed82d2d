#include "exec/store.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/descriptor.h"

typedef struct {
    char *bytes; /* NULL if it is in the file */
    int64_t position;
} record_place;

struct grn_store {
    grn_pool *pool;
    record_place *records;
    int64_t memory_left, file_size;
    int file;
    char path[PATH_MAX];
};

static void close_file(void *argument)
{
    const grn_store *store = argument;
    if (store->file >= 0)
        close(store->file);
}

grn_status grn_store_new(grn_pool *pool, int64_t records, int64_t memory_limit, grn_store **store)
{
    GRN_NEW(pool, *store, 1);
    **store = (grn_store){.pool = pool, .memory_left = memory_limit, .file = -1};
    GRN_NEW(pool, (*store)->records, records);
    return grn_pool_defer(pool, close_file, *store);
}

static grn_status open_file(grn_store *store)
{
    const char *folder = getenv("TMPDIR");
    grn_format(store->pool->ctx, store->path, sizeof store->path, "%s/grn-XXXXXX",
               folder && *folder ? folder : "/tmp");
    store->file = mkostemp(store->path, O_CLOEXEC);
    if (store->file < 0)
        return GRN_FAIL_FILE(store->pool->ctx, "keep results past the memory budget in",
                             store->path);
    unlink(store->path);
    return GRN_OK;
}

grn_status grn_store_put(grn_store *store, int64_t record, const void *bytes, int64_t size)
{
    record_place *place = &store->records[record];
    if (size <= store->memory_left) {
        GRN_NEW(store->pool, place->bytes, size);
        GRN_COPY(place->bytes, bytes, size);
        store->memory_left -= size;
        return GRN_OK;
    }
    if (store->file < 0)
        GRN_TRY(open_file(store));
    place->position = store->file_size;
    if (!grn_write_at(store->file, place->position, bytes, size))
        return GRN_FAIL_FILE(store->pool->ctx, "keep results past the memory budget in",
                             store->path);
    store->file_size += size;
    return GRN_OK;
}

grn_status grn_store_get(const grn_store *store, grn_pool *pool, int64_t record, int64_t offset,
                         int64_t size, const void **bytes)
{
    const record_place *place = &store->records[record];
    if (place->bytes) {
        *bytes = place->bytes + offset;
        return GRN_OK;
    }
    char *buffer;
    GRN_NEW(pool, buffer, size);
    if (!grn_read_at(store->file, place->position + offset, buffer, size))
        return GRN_FAIL_FILE(pool->ctx, "read results back from", store->path);
    *bytes = buffer;
    return GRN_OK;
}
