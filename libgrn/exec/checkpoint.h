/* Finished units, kept by key in a folder so that a later run need not compute them again.
 *
 * Each run appends to a journal of its own and reads those that were there when it started. So
 * shards and ranks can share a folder without locks, and nothing that was written is ever changed.
 * A record that is torn or damaged is just a unit to compute again. */
#ifndef GRN_EXEC_CHECKPOINT_H
#define GRN_EXEC_CHECKPOINT_H

#include "core/pool.h"
#include "exec/record.h"

typedef struct grn_checkpoint grn_checkpoint;

typedef struct grn_stored_unit {
    grn_record record;
    const char *path;
    int64_t position;
} grn_stored_unit;

typedef struct grn_checkpoint_request {
    const char *folder;
    grn_fingerprint fingerprint;
    uint64_t request_as_typed; /* format 1 hashed the options' text, and not their values */
    bool stores_every_unit;    /* even those that are sooner computed again */
} grn_checkpoint_request;

/* Makes the folder if need be. Fails if it holds the work of a different job. */
GRN_MUST_CHECK grn_status grn_checkpoint_open(grn_pool *pool, const grn_checkpoint_request *request,
                                              grn_checkpoint **checkpoint);

/* The fingerprint of its journals of format 1, from which their keys follow; or NULL. */
const grn_fingerprint *grn_checkpoint_format_1(const grn_checkpoint *checkpoint);

/* These two are for any number of threads. The first gives NULL if the unit is not stored, and the
 * second false if it cannot be read back whole. */
const grn_stored_unit *grn_checkpoint_find(const grn_checkpoint *checkpoint, uint64_t stage,
                                           int64_t unit);
bool grn_stored_unit_read(const grn_stored_unit *stored, void *bytes);

/* One thread at a time. Passes over a unit that took too few `seconds` to repay its writing. */
GRN_MUST_CHECK grn_status grn_checkpoint_add(grn_checkpoint *checkpoint, uint64_t stage,
                                             int64_t unit, const void *bytes, int64_t size,
                                             double seconds);

#endif
