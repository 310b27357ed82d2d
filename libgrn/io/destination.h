/* Where a file's bytes go until it is whole, and how they then take their place. */
#ifndef GRN_IO_DESTINATION_H
#define GRN_IO_DESTINATION_H

#include <limits.h>

#include "core/pool.h"

typedef struct grn_destination {
    grn_context *ctx;
    const char *name; /* for messages */
    int file;
    char target[PATH_MAX];    /* with links followed */
    char temporary[PATH_MAX]; /* empty if there is none to remove */
} grn_destination;

/* "-" is standard output. Unless it was committed, a file is discarded with the pool. */
GRN_MUST_CHECK grn_status grn_destination_open(grn_pool *pool, const char *path,
                                               grn_destination **destination);
GRN_MUST_CHECK grn_status grn_destination_commit(grn_destination *out);

/* Fails if opening would, without waiting for the reader of a pipe. */
GRN_MUST_CHECK grn_status grn_destination_check(grn_context *ctx, const char *path);

#endif
