#include "data/bins.h"

#include <math.h>

enum {
    SHARE_FACTOR = 16,
    /* Or every buffer would start in the same few sets of the processor's cache. */
    BUFFER_STRIDE = GRN_BIN_CHUNK + 64
};

grn_status grn_bins_init(grn_pool *pool, int64_t count, int64_t bytes, bool spilled, grn_bins *bins)
{
    *bins = (grn_bins){.ctx = pool->ctx};
    char *buffers;
    GRN_NEW(pool, bins->bins, count);
    GRN_NEW(pool, buffers, count * BUFFER_STRIDE);
    GRN_NEW(pool, bins->successors, bytes / GRN_BIN_CHUNK);
    for (int64_t i = 0; i < count; i++)
        bins->bins[i].buffer = buffers + i * BUFFER_STRIDE;
    return spilled ? grn_spool_new_file(pool, &bins->spool)
                   : grn_spool_new(pool, bytes, 0, &bins->spool);
}

double grn_bytes_of_bins(double count, double bytes, bool spilled)
{
    return count * (BUFFER_STRIDE + sizeof(grn_bin)) + bytes / GRN_BIN_CHUNK * sizeof(int64_t) +
           (spilled ? 0 : bytes);
}

static grn_status write_chunk(const grn_bins *bins, int64_t chunk, const char *bytes)
{
    return grn_spool_write(bins->ctx, bins->spool, chunk * GRN_BIN_CHUNK, bytes, GRN_BIN_CHUNK);
}

static grn_status read_chunk(const grn_bins *bins, int64_t chunk, char *buffer)
{
    const void *bytes;
    GRN_TRY(grn_spool_read(bins->ctx, bins->spool, chunk * GRN_BIN_CHUNK, GRN_BIN_CHUNK, buffer,
                           &bytes));
    if (bytes != buffer)
        memcpy(buffer, bytes, GRN_BIN_CHUNK);
    return GRN_OK;
}

grn_status grn_bins_flush(grn_bins *bins, grn_bin *bin)
{
    *(bin->chunks++ ? &bins->successors[bin->last] : &bin->first) = bins->chunks;
    bin->last = bins->chunks++;
    bin->used = 0;
    return write_chunk(bins, bin->last, bin->buffer);
}

grn_status grn_bins_load(const grn_bins *bins, int64_t index, void *items)
{
    const grn_bin *bin = &bins->bins[index];
    char *next = items;
    for (int64_t i = 0, chunk = bin->first; i < bin->chunks; i++, next += GRN_BIN_CHUNK) {
        GRN_TRY(read_chunk(bins, chunk, next));
        chunk = bins->successors[chunk];
    }
    memcpy(next, bin->buffer, (size_t)bin->used);
    return GRN_OK;
}

/* The items that do not fill a chunk stay in the buffer, so now they are the first ones. */
grn_status grn_bins_replace(grn_bins *bins, int64_t index, const void *items)
{
    grn_bin *bin = &bins->bins[index];
    const char *next = (const char *)items + bin->used;
    memcpy(bin->buffer + GRN_BIN_CHUNK - bin->used, items, (size_t)bin->used);
    for (int64_t i = 0, chunk = bin->first; i < bin->chunks; i++, next += GRN_BIN_CHUNK) {
        GRN_TRY(write_chunk(bins, chunk, next));
        chunk = bins->successors[chunk];
    }
    bin->used = GRN_BIN_CHUNK - bin->used;
    bin->last = bin->first;
    return GRN_OK;
}

grn_status grn_bins_refill(grn_bins *bins, grn_bin *bin)
{
    const int64_t chunk = bin->last;
    bin->last = bins->successors[chunk];
    bin->used = 0;
    return read_chunk(bins, chunk, bin->buffer);
}

int64_t grn_bin_share(double items)
{
    return SHARE_FACTOR * ((int64_t)sqrt(items) + 1);
}
