#ifndef GRN_TESTS_IO_DATASETS_FOLDERS_H
#define GRN_TESTS_IO_DATASETS_FOLDERS_H

#include <sys/stat.h>

#include "io/datasets/gzipped.h"

/* Writes a new folder from names and contents in turn. A name may have one folder in it, and one
 * with .gz is compressed. */
static inline const char *write_folder(const char *const *files)
{
    const char *folder = format_text("folder%lld", (long long)count_files());
    EQUAL(mkdir(path_to(folder), 0700), 0);
    for (; *files; files += 2) {
        const char *slash = strchr(*files, '/');
        if (slash)
            (void)mkdir(path_to(format_text("%s/%.*s", folder, (int)(slash - *files), *files)),
                        0700);
        (strstr(*files, ".gz") ? write_gzip : write_file)(format_text("%s/%s", folder, *files),
                                                          files[1]);
    }
    return path_to(folder);
}

#endif
