#ifndef GRN_TESTS_IO_DATASETS_GZIPPED_H
#define GRN_TESTS_IO_DATASETS_GZIPPED_H

#include <zlib.h>

#include "support/support.h"

static inline const char *write_gzip(const char *name, const char *text)
{
    gzFile file = gzopen(path_to(name), "wb");
    EXPECT(gzputs(file, text) > 0);
    EQUAL(gzclose(file), Z_OK);
    return path_to(name);
}

#endif
