/* How a name is written in a format, and whether it can be. */
#ifndef GRN_IO_NETWORKS_SPELLING_H
#define GRN_IO_NETWORKS_SPELLING_H

#include "data/names.h"

/* Each of `letters` is written as the replacement at the same place. */
typedef struct grn_escapes {
    const char *open, *close, *letters;
    const char *replacements[8];
} grn_escapes;

GRN_MUST_CHECK grn_status grn_escape(grn_pool *pool, const grn_escapes *escapes, const char *name,
                                     const char **spelled);

/* Says what a name has that a format cannot hold, or gives NULL. */
typedef const char *(*grn_obstacle_fn)(const char *name);

/* For formats that take UTF-8 with no control characters but tabs and line ends, as XML does. */
const char *grn_text_obstacle(const char *name);

/* The text itself if it is UTF-8. Otherwise a copy, with each stray byte taken as Latin-1. */
GRN_MUST_CHECK grn_status grn_as_utf8(grn_pool *pool, const char *text, const char **converted);

/* Fails on the first name with an obstacle. `names` may be NULL, and `kind` is such as "gene". */
GRN_MUST_CHECK grn_status grn_check_spelling(grn_context *ctx, const grn_names *names,
                                             const char *kind, const char *format,
                                             grn_obstacle_fn obstacle);

#endif
