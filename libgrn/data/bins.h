/* Lists of items that are filled in any interleaving, and then read one at a time: the buckets of a
 * distribution sort. They lie in a spool, in chunks, so a file is read and written in large pieces.
 */
#ifndef GRN_DATA_BINS_H
#define GRN_DATA_BINS_H

#include "exec/spool.h"

enum {
    GRN_BIN_CHUNK = 8192 /* bytes, which the size of an item must divide */
};

typedef struct grn_bin {
    char *buffer;        /* room for a chunk */
    int64_t used;        /* of the buffer */
    int64_t chunks;      /* that are in the spool */
    int64_t first, last; /* of those; once rewound, `last` is the next to read */
} grn_bin;

typedef struct grn_bins {
    grn_context *ctx;
    grn_bin *bins;
    grn_spool *spool;
    int64_t *successors; /* by chunk */
    int64_t chunks;
} grn_bins;

/* For at most `bytes` in all. */
GRN_MUST_CHECK grn_status grn_bins_init(grn_pool *pool, int64_t count, int64_t bytes, bool spilled,
                                        grn_bins *bins);
double grn_bytes_of_bins(double count, double bytes, bool spilled);

/* Moves a full buffer to the spool. */
GRN_MUST_CHECK grn_status grn_bins_flush(grn_bins *bins, grn_bin *bin);

GRN_MUST_CHECK static inline grn_status grn_bins_add(grn_bins *bins, int64_t index,
                                                     const void *item, int64_t size)
{
    grn_bin *bin = &bins->bins[index];
    memcpy(bin->buffer + bin->used, item, (size_t)size);
    bin->used += size;
    return bin->used == GRN_BIN_CHUNK ? grn_bins_flush(bins, bin) : GRN_OK;
}

static inline int64_t grn_bin_bytes(const grn_bins *bins, int64_t index)
{
    return bins->bins[index].chunks * GRN_BIN_CHUNK + bins->bins[index].used;
}

/* Copies out all of a bin's items, in the order in which they were added. */
GRN_MUST_CHECK grn_status grn_bins_load(const grn_bins *bins, int64_t index, void *items);

/* Replaces all of a bin's items by as many others. From then on it is only for grn_bins_next(). */
GRN_MUST_CHECK grn_status grn_bins_replace(grn_bins *bins, int64_t index, const void *items);

/* Moves the next chunk to the buffer. */
GRN_MUST_CHECK grn_status grn_bins_refill(grn_bins *bins, grn_bin *bin);

GRN_MUST_CHECK static inline grn_status grn_bins_next(grn_bins *bins, int64_t index, void *item,
                                                      int64_t size)
{
    grn_bin *bin = &bins->bins[index];
    if (bin->used == GRN_BIN_CHUNK)
        GRN_TRY(grn_bins_refill(bins, bin));
    memcpy(item, bin->buffer + bin->used, (size_t)size);
    bin->used += size;
    return GRN_OK;
}

/* How many of so many items to give each bin, so that neither one bin nor the buffers of all take
 * much memory. Both then grow as the square root. */
int64_t grn_bin_share(double items);

#endif
