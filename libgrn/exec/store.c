#include "exec/store.h"

typedef struct {
    grn_spool spool;
    int64_t position;
} record_place;

struct grn_store {
    grn_pool *pool;
    record_place *records;
    int64_t memory_left, file_size;
    grn_spool *file; /* NULL until it is needed */
};

grn_status grn_store_new(grn_pool *pool, int64_t records, int64_t memory_limit, grn_store **store)
{
    GRN_NEW(pool, *store, 1);
    **store = (grn_store){.pool = pool, .memory_left = memory_limit};
    GRN_NEW(pool, (*store)->records, records);
    return GRN_OK;
}

void grn_store_adopt(grn_store *store, int64_t record, const grn_spool *spool, int64_t position)
{
    store->records[record] = (record_place){*spool, position};
}

grn_status grn_store_put(grn_store *store, int64_t record, const void *bytes, int64_t size)
{
    record_place *place = &store->records[record];
    if (size <= store->memory_left) {
        GRN_NEW(store->pool, place->spool.memory, size);
        store->memory_left -= size;
    } else {
        if (!store->file)
            GRN_TRY(grn_spool_new_file(store->pool, &store->file));
        grn_store_adopt(store, record, store->file, store->file_size);
        store->file_size += size;
    }
    return grn_spool_write(store->pool->ctx, &place->spool, place->position, bytes, size);
}

grn_status grn_store_get(const grn_store *store, grn_pool *pool, int64_t record, int64_t offset,
                         int64_t size, const void **bytes)
{
    const record_place *place = &store->records[record];
    char *buffer = NULL;
    if (!place->spool.memory)
        GRN_NEW(pool, buffer, size);
    return grn_spool_read(pool->ctx, &place->spool, place->position + offset, size, buffer, bytes);
}
