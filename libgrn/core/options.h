/* Each method declares its options once, in a table. Setters, help and docs all read that table. */
#ifndef GRN_CORE_OPTIONS_H
#define GRN_CORE_OPTIONS_H

#include <grn/options.h>

#include "core/pool.h"

typedef struct grn_option_spec {
    const char *name; /* NULL ends a table */
    grn_option_type type;
    const char *initial;
    const char *range; /* "2 to 64" or "rows|columns"; NULL for a flag or text */
    const char *help;
} grn_option_spec;

typedef struct grn_option {
    const grn_option_spec *spec;
    const char *text;
    double number; /* for a choice, its place in the range */
} grn_option;

struct grn_options {
    grn_object object;
    const char *owner; /* for messages */
    grn_option *items;
    int64_t count;
};

/* The options of `own`, in its order, and then those of `shared`. Either table may be NULL. */
GRN_MUST_CHECK grn_status grn_options_new(grn_pool *pool, const char *owner,
                                          const grn_option_spec *own, const grn_option_spec *shared,
                                          grn_options **options);
GRN_MUST_CHECK grn_status grn_options_copy(grn_pool *pool, const grn_options *original,
                                           grn_options **copy);

/* NULL if there is no such option. */
const grn_option *grn_options_find(const grn_options *options, const char *name);

/* These take an index into the owner's own table. */
static inline double grn_option_real(const grn_options *options, int index)
{
    return options->items[index].number;
}

static inline int64_t grn_option_int(const grn_options *options, int index)
{
    return (int64_t)options->items[index].number;
}

static inline const char *grn_option_text(const grn_options *options, int index)
{
    return options->items[index].text;
}

#endif
