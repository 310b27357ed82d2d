/* Finding a folder's files by what they are called. */
#ifndef GRN_IO_FOLDER_H
#define GRN_IO_FOLDER_H

#include "core/pool.h"

typedef struct grn_folder_entries {
    const char **names;
    int64_t count;
} grn_folder_entries;

/* The names in a folder, but for hidden ones, sorted so that s2 comes before s10. */
GRN_MUST_CHECK grn_status grn_folder_list(grn_pool *pool, const char *folder,
                                          grn_folder_entries *files);

/* The path of the table whose name, without .tsv, .csv, .txt and .gz, is one of `stems`; or, with
 * `any_prefix`, ends in one after a '_', '-' or '.'. "" if there is none, and an error if there are
 * two.
 */
GRN_MUST_CHECK grn_status grn_folder_find(grn_pool *pool, const char *folder, const char *stems,
                                          bool any_prefix, const char **path);

/* The same for matrix.mtx, with any prefix. */
GRN_MUST_CHECK grn_status grn_folder_find_matrix(grn_pool *pool, const char *folder,
                                                 const char **path);

/* The same for a .mtx file of any name. */
GRN_MUST_CHECK grn_status grn_folder_find_any_matrix(grn_pool *pool, const char *folder,
                                                     const char **path);

#endif
