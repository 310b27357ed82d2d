#include "regulons/activity/ties.h"

#include <stdlib.h>

static const uint64_t GOLDEN_RATIO = 0x9e3779b97f4a7c15U; /* for Fibonacci hashing */

/* The table is under half full, and only as much of it is used as the values need. */
static int table_bits(int64_t count)
{
    return 65 - __builtin_clzll((uint64_t)count + 1);
}

grn_status grn_ties_init(grn_pool *pool, int64_t most, grn_ties *ties)
{
    GRN_NEW(pool, ties->items, most + 1);
    GRN_NEW(pool, ties->tie_of, most);
    GRN_NEW(pool, ties->distinct, most + 1);
    GRN_NEW(pool, ties->homes, most + 1);
    GRN_NEW(pool, ties->slots, INT64_C(1) << table_bits(most));
    return GRN_OK;
}

static void gather(const double *values, int64_t count, int64_t zeros, grn_ties *ties)
{
    const int bits = table_bits(count);
    const uint64_t mask = (UINT64_C(1) << bits) - 1;
    int32_t *restrict slots = ties->slots, *restrict tie_of = ties->tie_of, found = 1;
    grn_tie *restrict items = ties->items;
    grn_entry *restrict distinct = ties->distinct;
    /* An empty slot holds 0, the tie of the zeros, so that a search for 0 ends there too. */
    items[0].size = (int32_t)zeros;
    distinct[0] = (grn_entry){0, 0};
    for (int64_t i = 0; i < count; i++) {
        const double value = values[i];
        uint64_t slot = grn_bits_of(value) * GOLDEN_RATIO >> (64 - bits);
        int32_t tie = slots[slot];
        while (distinct[tie].value != value && tie != 0) {
            slot = (slot + 1) & mask;
            tie = slots[slot];
        }
        if (distinct[tie].value != value) {
            tie = slots[slot] = found++;
            ties->homes[tie] = (int32_t)slot;
            distinct[tie] = (grn_entry){value, tie};
            items[tie].size = 0;
        }
        items[tie].size++;
        tie_of[i] = tie;
    }
    for (int32_t tie = 1; tie < found; tie++)
        slots[(uint32_t)ties->homes[tie]] = 0;
    ties->count = found;
}

grn_status grn_find_ties(grn_context *ctx, const double *values, int64_t count, int64_t zeros,
                         grn_ties *ties)
{
    gather(values, count, zeros, ties);
    GRN_TRY(grn_sort_descending(ctx, ties->distinct, ties->count));
    int32_t above = 0;
    for (int64_t i = 0; i < ties->count; i++) {
        grn_tie *tie = &ties->items[ties->distinct[i].index];
        tie->above = above;
        above += tie->size;
    }
    return GRN_OK;
}

int64_t grn_widest_offset(const grn_ties *ties, int64_t total)
{
    int64_t widest = 0;
    for (const grn_tie *tie = ties->items; tie < ties->items + ties->count; tie++)
        if (tie->size > 0)
            widest = GRN_MAX(widest, llabs(grn_tie_offset(*tie, total)));
    return widest;
}
