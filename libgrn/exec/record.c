#include "exec/record.h"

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
    const bool same_steps = a->steps == b->steps && a->steps != GRN_STEPS_IN_FORMAT_1;
    return a->data != b->data                        ? "other data, regulators, targets or samples"
           : a->seed != b->seed                      ? "another seed"
           : a->request != b->request && !same_steps ? "another method or other options"
                                                     : NULL;
}
