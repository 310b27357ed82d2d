/* How a unit's bytes are framed in checkpoints, shards and messages, and what names a run. */
#ifndef GRN_EXEC_RECORD_H
#define GRN_EXEC_RECORD_H

#include "core/context.h"
#include "core/hash.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "stored records are little-endian");

/* `size` bytes follow. */
typedef struct grn_record {
    uint64_t stage;
    int64_t unit, size;
    uint64_t checksum; /* of those three and the bytes */
} grn_record;

grn_record grn_record_of(uint64_t stage, int64_t unit, const void *bytes, int64_t size);
bool grn_record_is_intact(const grn_record *record, const void *bytes);

/* What names a run. */
typedef struct grn_fingerprint {
    uint64_t steps;   /* a hash of their methods, revisions and options */
    uint64_t data;    /* its digest */
    uint64_t request; /* a hash of the ranker and the options that were set, alike in any release */
    uint64_t seed;
} grn_fingerprint;

/* Files of format 1 have this in place of a hash of the steps. */
enum {
    GRN_STEPS_IN_FORMAT_1 = 1
};

/* Such as "other data", or NULL if they are of the same job. That may have other steps, if another
 * release ran it. */
const char *grn_fingerprint_difference(const grn_fingerprint *a, const grn_fingerprint *b);

/* What a stored file starts with. */
typedef struct grn_preamble {
    char kind[24];
    int64_t version;
    grn_fingerprint fingerprint;
} grn_preamble;

#endif
