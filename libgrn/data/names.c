#include "data/names.h"

#include <endian.h>
#include <stdlib.h>

#include "core/random.h"

enum {
    FIRST_SLOTS = 64,
    LONGEST_IN_KEY = 15,
    NAME_BYTES = 64 /* for a short one, with its key and slots */
};

/* FNV-1a, mixed so that the low bits are good. */
uint64_t grn_name_hash(const char *name)
{
    uint64_t sum = 0xcbf29ce484222325U;
    for (; *name; name++)
        sum = (sum ^ (unsigned char)*name) * 0x100000001b3U;
    return grn_mix_bits(sum);
}

double grn_name_lot(const char *name)
{
    return (double)grn_mix_bits(grn_name_hash(name)) * 0x1p-64;
}

bool grn_is_sampled(const char *name, int64_t one_in)
{
    return grn_mix_bits(grn_name_hash(name)) % (uint64_t)one_in == 0;
}

/* Reading an edge list is mostly looking names up, so a short name is compared as two words. They
 * hold its length and up to 15 letters: all of a short name, or both ends of a longer one. */
typedef struct grn_name_key {
    uint64_t head, tail;
} name_key;

static uint64_t word_at(const char *text, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, text, size);
    return le64toh(word);
}

static inline name_key key_of(const char *name, size_t length)
{
    const uint64_t size = GRN_MIN(length, UINT8_MAX);
    if (length >= 8)
        return (name_key){word_at(name, 8),
                          (word_at(name + length - 8, 8) & ~UINT64_C(255)) | size};
    if (length >= 4)
        return (name_key){word_at(name, 4) | word_at(name + length - 4, 4) << 32, size};
    return (name_key){length > 1 ? word_at(name, 2) | word_at(name + 2, 1) << 16 : word_at(name, 1),
                      size};
}

/* The slot that holds the name, or the free one where it belongs. */
static inline int32_t *slot_for(const grn_names *names, const char *name)
{
    const size_t length = strlen(name);
    const name_key key = key_of(name, length);
    uint64_t probe = key.head;
    for (size_t done = 8; done + 7 < length; done += 8)
        probe = grn_mix_bits(probe) ^ word_at(name + done, 8);
    for (probe = grn_mix_bits(probe + __builtin_bswap64(key.tail) * 0x9e3779b97f4a7c15U);;
         probe++) {
        int32_t *slot = &names->slots[probe & (uint64_t)(names->slot_count - 1)];
        if (!*slot)
            return slot;
        const name_key *held = &names->keys[*slot - 1];
        if (((held->head ^ key.head) | (held->tail ^ key.tail)) == 0 &&
            (length <= LONGEST_IN_KEY || strcmp(names->items[*slot - 1], name) == 0))
            return slot;
    }
}

static void index_item(grn_names *names, int64_t index)
{
    int32_t *slot = slot_for(names, names->items[index]);
    if (!*slot)
        *slot = (int32_t)index + 1;
    else if (!names->first_repeat)
        names->first_repeat = index;
}

static grn_status resize_index(grn_names *names, int64_t slot_count)
{
    int32_t *old = names->slots;
    GRN_NEW(&names->object.pool, names->slots, slot_count);
    grn_pool_drop(&names->object.pool, old);
    names->slot_count = slot_count;
    for (int64_t i = 0; i < names->count; i++)
        index_item(names, i);
    return GRN_OK;
}

grn_status grn_names_new(grn_pool *pool, grn_names **names)
{
    GRN_NEW_OBJECT(pool, *names);
    return resize_index(*names, FIRST_SLOTS);
}

grn_status grn_names_from(grn_pool *pool, const char *const *items, int64_t count,
                          const char *prefix, grn_names **names)
{
    GRN_TRY(grn_check_budget(pool->ctx, "names", count, 1, NAME_BYTES));
    GRN_TRY(grn_names_new(pool, names));
    for (int64_t i = 0; i < count; i++) {
        char numbered[64];
        if (!items)
            grn_format(pool->ctx, numbered, sizeof numbered, "%s%lld", prefix, (long long)i + 1);
        else if (!items[i])
            return GRN_FAIL(pool->ctx, GRN_ERROR_ARGUMENT, "the name at index %lld is NULL",
                            (long long)i);
        GRN_TRY(grn_names_append(*names, items ? items[i] : numbered));
    }
    return GRN_OK;
}

grn_status grn_names_append(grn_names *names, const char *name)
{
    grn_pool *pool = &names->object.pool;
    if (names->count == INT32_MAX)
        return GRN_FAIL(pool->ctx, GRN_ERROR_LIMIT, "a list may have up to %d names", INT32_MAX);
    GRN_TRY(grn_check_budget(pool->ctx, "names", names->count + 1, 1, NAME_BYTES));
    if (3 * names->count >= names->slot_count)
        GRN_TRY(resize_index(names, 2 * names->slot_count));
    GRN_GROW(pool, names->items, names->capacity, names->count + 1);
    GRN_GROW(pool, names->keys, names->key_capacity, names->count + 1);
    GRN_NEW_TEXT(pool, names->items[names->count], name);
    names->keys[names->count] = key_of(name, strlen(name));
    index_item(names, names->count++);
    return GRN_OK;
}

grn_status grn_names_intern(grn_names *names, const char *name, int64_t *index)
{
    const int64_t found = grn_names_find(names, name);
    if (found < 0)
        GRN_TRY(grn_names_append(names, name));
    if (index)
        *index = found < 0 ? names->count - 1 : found;
    return GRN_OK;
}

grn_status grn_names_intern_all(grn_names *names, const grn_names *more)
{
    for (int64_t i = 0; i < more->count; i++)
        GRN_TRY(grn_names_intern(names, more->items[i], NULL));
    return GRN_OK;
}

int64_t grn_names_find(const grn_names *names, const char *name)
{
    return *slot_for(names, name) - 1;
}

grn_status grn_names_locate(grn_pool *pool, const grn_names *names, const grn_names *within,
                            int64_t **places)
{
    GRN_NEW(pool, *places, names->count);
    for (int64_t i = 0; i < names->count; i++)
        (*places)[i] = grn_names_find(within, names->items[i]);
    return GRN_OK;
}

int64_t grn_names_overlap(const grn_names *names, const grn_names *within)
{
    int64_t overlap = 0;
    for (int64_t i = 0; i < names->count; i++)
        overlap += grn_names_find(within, names->items[i]) >= 0;
    return overlap;
}

grn_examples grn_names_lacking(const grn_names *names, const grn_names *within)
{
    grn_examples lacking = {0};
    for (int64_t i = 0; i < names->count; i++)
        if (grn_names_find(within, names->items[i]) < 0)
            grn_examples_add(&lacking, names->items[i]);
    return lacking;
}

grn_status grn_names_lowered(grn_pool *pool, const grn_names *names, grn_names **lowered)
{
    GRN_SCRATCH(scratch, pool->ctx);
    GRN_TRY(grn_names_new(pool, lowered));
    for (int64_t i = 0; i < names->count; i++) {
        char *name;
        GRN_NEW_TEXT(&scratch, name, names->items[i]);
        for (char *letter = name; *letter; letter++)
            if (*letter >= 'A' && *letter <= 'Z')
                *letter = (char)(*letter - 'A' + 'a');
        GRN_TRY(grn_names_append(*lowered, name));
    }
    return GRN_OK;
}

static int compare_texts(const void *first, const void *second)
{
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

grn_status grn_names_sorted(grn_pool *pool, const grn_names *names, int64_t **order)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const char **sorted;
    GRN_NEW(&scratch, sorted, names->count);
    GRN_NEW(pool, *order, names->count);
    for (int64_t i = 0; i < names->count; i++)
        sorted[i] = names->items[i];
    qsort(sorted, (size_t)names->count, sizeof *sorted, compare_texts);
    for (int64_t i = 0; i < names->count; i++)
        (*order)[i] = grn_names_find(names, sorted[i]);
    return GRN_OK;
}

int64_t grn_names_repeat(const grn_names *names)
{
    return names->first_repeat ? names->first_repeat : -1;
}

grn_status grn_names_check_distinct(grn_context *ctx, const grn_names *names, const char *kind)
{
    const int64_t unnamed = grn_names_find(names, ""), repeat = grn_names_repeat(names);
    if (unnamed >= 0)
        return GRN_FAIL(ctx, GRN_ERROR_DATA, "%s %lld has no name", kind, (long long)unnamed + 1);
    if (repeat >= 0)
        return GRN_FAIL(ctx, GRN_ERROR_DATA,
                        "duplicate name: '%s' is both %s %lld and %s %lld; rename or merge them",
                        names->items[repeat], kind,
                        (long long)grn_names_find(names, names->items[repeat]) + 1, kind,
                        (long long)repeat + 1);
    return GRN_OK;
}
