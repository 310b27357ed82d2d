/* Writes a file beside its destination and renames it, so that it appears whole or not at all.
 * Writing never fails; the first error is kept for grn_writer_end_row() and the commit. */
#ifndef GRN_IO_WRITER_H
#define GRN_IO_WRITER_H

#include "core/pool.h"

typedef struct grn_writer grn_writer;

/* The file is discarded when the pool is cleared, unless it was committed. */
GRN_MUST_CHECK grn_status grn_writer_open(grn_pool *pool, const char *path, grn_writer **writer);

/* Each adds one tab-separated field. Text is quoted if it would not read back otherwise, and NaN
 * is written as NA. */
void grn_write_text(grn_writer *writer, const char *text);
void grn_write_number(grn_writer *writer, double value);

GRN_MUST_CHECK grn_status grn_writer_end_row(grn_writer *writer);
GRN_MUST_CHECK grn_status grn_writer_commit(grn_writer *writer);

/* folder/name */
GRN_MUST_CHECK grn_status grn_path_join(grn_pool *pool, const char *folder, const char *name,
                                        const char **path);

#endif
