#include "core/hash.h"

#include <string.h>
#include <xxhash.h>

uint64_t grn_hash_bytes(uint64_t hash, const void *bytes, int64_t size)
{
    return XXH3_64bits_withSeed(bytes, (size_t)size, hash);
}

uint64_t grn_hash_text(uint64_t hash, const char *text)
{
    return grn_hash_bytes(hash, text, (int64_t)strlen(text) + 1);
}
