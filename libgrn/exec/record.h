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

/* Runs with the same fingerprint have the same units. */
typedef struct grn_fingerprint {
    uint64_t algorithms, data, method, seed;
} grn_fingerprint;

/* Such as "other data", or NULL if they are the same. */
const char *grn_fingerprint_difference(const grn_fingerprint *a, const grn_fingerprint *b);

/* What a stored file starts with. */
typedef struct grn_preamble {
    char kind[24];
    int64_t version;
    grn_fingerprint fingerprint;
} grn_preamble;

#endif
