/* Hashes that stored files hold, so they never change. */
#ifndef GRN_CORE_HASH_H
#define GRN_CORE_HASH_H

#include <stdint.h>

/* These continue a hash. */
uint64_t grn_hash_bytes(uint64_t hash, const void *bytes, int64_t size);
uint64_t grn_hash_text(uint64_t hash, const char *text);

#endif
