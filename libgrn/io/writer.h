/* Writes a file beside its destination and renames it, so that it appears whole or not at all.
 * Writing never fails; the first error is kept for each call that gives a status. */
#ifndef GRN_IO_WRITER_H
#define GRN_IO_WRITER_H

#include "core/pool.h"

typedef struct grn_writer grn_writer;

/* The file is discarded when the pool is cleared, unless it was committed. */
GRN_MUST_CHECK grn_status grn_writer_open(grn_pool *pool, const char *path, grn_writer **writer);

/* A comma if the path ends in .csv, and otherwise a tab. */
char grn_writer_separator(const grn_writer *writer);

/* Each adds one field. Text is quoted if it would not read back otherwise, and marked if a
 * spreadsheet would run it. A cell is text unless it is a number or a lone sign. NaN is NA. */
void grn_write_text(grn_writer *writer, const char *text);
void grn_write_cell(grn_writer *writer, const char *text);
void grn_write_number(grn_writer *writer, double value);

/* Each adds exactly what it is given, with no separator and no quoting. */
void grn_write_bytes(grn_writer *writer, const void *bytes, size_t size);
void grn_write_raw(grn_writer *writer, const char *text);

GRN_MUST_CHECK grn_status grn_writer_end_row(grn_writer *writer);
GRN_MUST_CHECK grn_status grn_writer_status(const grn_writer *writer);
GRN_MUST_CHECK grn_status grn_writer_commit(grn_writer *writer);

/* Whether text must be quoted to read back as one field, whatever the separator. */
bool grn_needs_quotes(const char *text);

/* What comes before text in a table of ours: a quote and perhaps a mark, or NULL for nothing. */
const char *grn_field_opening(const char *text);

/* Whether the path ends in ".gz". */
bool grn_path_is_compressed(const char *path);

/* Whether the path ends in a dot and one of `choices`, as in "dot|gv", before any ".gz". */
bool grn_path_has_extension(const char *path, const char *choices);

/* folder/name */
GRN_MUST_CHECK grn_status grn_path_join(grn_pool *pool, const char *folder, const char *name,
                                        const char **path);

#endif
