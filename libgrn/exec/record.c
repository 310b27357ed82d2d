#include "exec/record.h"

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

grn_record grn_record_of(uint64_t stage, int64_t unit, const void *bytes, int64_t size)
{
    grn_record record = {stage, unit, size, 0};
    record.checksum = grn_hash_bytes(grn_hash_bytes(0, &record, sizeof record), bytes, size);
    return record;
}

bool grn_record_is_intact(const grn_record *record, const void *bytes)
{
    return grn_record_of(record->stage, record->unit, bytes, record->size).checksum ==
           record->checksum;
}

const char *grn_fingerprint_difference(const grn_fingerprint *a, const grn_fingerprint *b)
{
    return a->algorithms != b->algorithms ? "another version of the algorithms"
           : a->data != b->data           ? "other data, regulators, targets or samples"
           : a->method != b->method       ? "another method or other options"
           : a->seed != b->seed           ? "another seed"
                                          : NULL;
}
