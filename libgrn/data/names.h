/* A list of fewer than 2^31 names, with a hash index. Once filled it is shared, and never changes.
 */
#ifndef GRN_DATA_NAMES_H
#define GRN_DATA_NAMES_H

#include "core/pool.h"
#include "core/text.h"

typedef struct grn_names {
    grn_object object;
    const char **items;
    int64_t count, capacity;
    int32_t *slots; /* an item's index + 1, or 0 */
    int64_t slot_count;
    struct grn_name_key *keys; /* by item */
    int64_t key_capacity;
    int64_t first_repeat; /* its place, which cannot be 0; or 0 */
} grn_names;

GRN_MUST_CHECK grn_status grn_names_new(grn_pool *pool, grn_names **names);

/* With NULL `items`, the names are `prefix` and a number from 1. */
GRN_MUST_CHECK grn_status grn_names_from(grn_pool *pool, const char *const *items, int64_t count,
                                         const char *prefix, grn_names **names);

/* Adds a name, even if it is there already. */
GRN_MUST_CHECK grn_status grn_names_append(grn_names *names, const char *name);

/* Finds a name, or else adds it. `index` may be NULL. */
GRN_MUST_CHECK grn_status grn_names_intern(grn_names *names, const char *name, int64_t *index);
GRN_MUST_CHECK grn_status grn_names_intern_all(grn_names *names, const grn_names *more);

/* Random streams that are keyed by this do not depend on the order of the genes. */
uint64_t grn_name_hash(const char *name);

/* For choosing among names whatever their order: a number from 0 to 1 that is as good as random,
 * and whether a name is among about one in so many. */
double grn_name_lot(const char *name);
bool grn_is_sampled(const char *name, int64_t one_in);

/* The first place of a name, or -1. */
int64_t grn_names_find(const grn_names *names, const char *name);

/* For each of `names`, its place in `within`, or -1. */
GRN_MUST_CHECK grn_status grn_names_locate(grn_pool *pool, const grn_names *names,
                                           const grn_names *within, int64_t **places);

/* How many of `names` are in `within`. */
int64_t grn_names_overlap(const grn_names *names, const grn_names *within);

/* Those of `names` that are not, for a message. */
grn_examples grn_names_lacking(const grn_names *names, const grn_names *within);

/* The same names with their ASCII letters in lower case. */
GRN_MUST_CHECK grn_status grn_names_lowered(grn_pool *pool, const grn_names *names,
                                            grn_names **lowered);

/* The places of the names in byte order. */
GRN_MUST_CHECK grn_status grn_names_sorted(grn_pool *pool, const grn_names *names, int64_t **order);

/* The first place whose name also has an earlier one, or -1. */
int64_t grn_names_repeat(const grn_names *names);

/* Fails on an empty or repeated name, giving both positions. `kind` is such as "gene". */
GRN_MUST_CHECK grn_status grn_names_check_distinct(grn_context *ctx, const grn_names *names,
                                                   const char *kind);

static inline const char *grn_names_at(const grn_names *names, int64_t index)
{
    return grn_in_range(index, names->count) ? names->items[index] : NULL;
}

#endif
