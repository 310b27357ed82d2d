/* Names for samples, from the paths of their files. */
#ifndef GRN_IO_DATASETS_SAMPLE_NAMES_H
#define GRN_IO_DATASETS_SAMPLE_NAMES_H

#include "data/names.h"

/* `paths` are within one folder. Each name is what differs among them, unless the names in a
 * sample sheet, which may be NULL, are other parts of them. */
GRN_MUST_CHECK grn_status grn_name_samples_by_path(grn_pool *pool, const grn_names *paths,
                                                   const grn_names *in_sheet,
                                                   const grn_names **names);

/* Whether a path ends as all of `paths` do, in more than an extension such as .txt. */
bool grn_ends_like_samples(const char *path, const grn_names *paths);

/* Apart from .gz. */
bool grn_have_same_extension(const char *first, const char *second);

#endif
