#include "io/folder.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>

#include "core/text.h"
#include "io/table.h"
#include "io/writer.h"

static void close_folder(void *folder)
{
    closedir(folder);
}

static int compare_names(const void *first, const void *second)
{
    return strverscmp(*(const char *const *)first, *(const char *const *)second);
}

grn_status grn_folder_list(grn_pool *pool, const char *folder, grn_folder_entries *files)
{
    GRN_SCRATCH(scratch, pool->ctx);
    DIR *listing = opendir(folder);
    int64_t capacity = 0;
    if (!listing)
        return GRN_FAIL_FILE(pool->ctx, "open", folder);
    GRN_TRY(grn_pool_defer(&scratch, close_folder, listing));
    *files = (grn_folder_entries){0};
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (*entry->d_name == '.')
            continue;
        GRN_GROW(pool, files->names, capacity, files->count + 1);
        GRN_NEW_TEXT(pool, files->names[files->count++], entry->d_name);
    }
    if (files->count > 0)
        qsort(files->names, (size_t)files->count, sizeof *files->names, compare_names);
    return GRN_OK;
}

static bool cut_extension(char *name, const char *extensions)
{
    char *dot = strrchr(name, '.');
    if (!dot || !grn_text_is(dot + 1, extensions))
        return false;
    *dot = '\0';
    return true;
}

/* With NULL `stems`, any will do. */
static bool matches(const char *file, const char *stems, const char *extensions, bool any_prefix)
{
    char name[NAME_MAX + 1];
    memcpy(name, file, strlen(file) + 1);
    cut_extension(name, "gz");
    if (!cut_extension(name, extensions))
        return false;
    if (!stems)
        return true;
    for (const char *tail = name; *tail; tail++)
        if ((tail == name || (any_prefix && strchr("_-.", tail[-1]))) && grn_text_is(tail, stems))
            return true;
    return false;
}

static grn_status find(grn_pool *pool, const char *folder, const char *stems,
                       const char *extensions, bool any_prefix, const char **path)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_folder_entries files;
    GRN_TRY(grn_folder_list(&scratch, folder, &files));
    *path = "";
    for (int64_t i = 0; i < files.count; i++) {
        if (!matches(files.names[i], stems, extensions, any_prefix))
            continue;
        if (**path)
            return GRN_FAIL_AT(
                pool->ctx, folder, 0,
                "%s and %s would serve the same purpose; keep one of them in the folder",
                strrchr(*path, '/') + 1, files.names[i]);
        GRN_TRY(grn_path_join(pool, folder, files.names[i], path));
    }
    return GRN_OK;
}

grn_status grn_folder_find(grn_pool *pool, const char *folder, const char *stems, bool any_prefix,
                           const char **path)
{
    return find(pool, folder, stems, "tsv|csv|txt", any_prefix, path);
}

static grn_status find_matrix(grn_pool *pool, const char *folder, const char *stems,
                              const char **path)
{
    const grn_status status = find(pool, folder, stems, "mtx", true, path);
    if (status == GRN_ERROR_FORMAT)
        grn_set_error(pool->ctx, "%s, or give its path", pool->ctx->error);
    return status;
}

grn_status grn_folder_find_matrix(grn_pool *pool, const char *folder, const char **path)
{
    return find_matrix(pool, folder, "matrix", path);
}

grn_status grn_folder_find_any_matrix(grn_pool *pool, const char *folder, const char **path)
{
    return find_matrix(pool, folder, NULL, path);
}
