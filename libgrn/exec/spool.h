/* A block of bytes that is in memory if it is small enough, and otherwise in an unnamed file in
 * TMPDIR. It starts as zeros. Threads may read it at once, and write parts that do not overlap. */
#ifndef GRN_EXEC_SPOOL_H
#define GRN_EXEC_SPOOL_H

#include "core/pool.h"

typedef struct grn_spool {
    char *memory; /* NULL if it is in the file */
    int file;
} grn_spool;

/* Whether so many bytes go to a file, if at most `resident` may be in memory; 0 is no limit. */
static inline bool grn_spills(double bytes, int64_t resident)
{
    return resident > 0 && bytes > (double)resident;
}

/* The memory that a spool of so many bytes takes. */
static inline double grn_spool_bytes(double bytes, int64_t resident)
{
    return grn_spills(bytes, resident) ? 0 : bytes;
}

GRN_MUST_CHECK grn_status grn_spool_new(grn_pool *pool, int64_t size, int64_t resident,
                                        grn_spool **spool);

/* One that is a file from the start, and grows as it is written. */
GRN_MUST_CHECK grn_status grn_spool_new_file(grn_pool *pool, grn_spool **spool);

GRN_MUST_CHECK grn_status grn_spool_write(grn_context *ctx, const grn_spool *spool,
                                          int64_t position, const void *bytes, int64_t size);

/* Points at the bytes: where they lie if that is in memory, and otherwise in `buffer`. */
GRN_MUST_CHECK grn_status grn_spool_read(grn_context *ctx, const grn_spool *spool, int64_t position,
                                         int64_t size, void *buffer, const void **bytes);

/* TMPDIR, or /tmp. */
const char *grn_temporary_folder(void);

#endif
