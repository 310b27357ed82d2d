/* For a program that writes files of its own beside the library's. Every function that writes a
 * table follows the path as the first of these does, and refuses a workbook such as "*.xlsx". */
#ifndef GRN_FILES_H
#define GRN_FILES_H

#include <grn/context.h>

GRN_BEGIN_DECLS

/* Writes a table as the library writes its own: whole or not at all, with commas if the path ends
 * in .csv or .csv.gz and otherwise with tabs, and with text quoted and kept from being run by a
 * spreadsheet. A cell that is a number or a lone sign is written as it is.
 *
 * @param context     the context
 * @param path        the file, or "-" for standard output
 * @param cells       the text of every cell, row by row, with any header first
 * @param cell_count  how many cells there are, which must fill whole rows
 * @param width       how many cells a row has
 * @return GRN_ERROR_FILE if it could not be written */
GRN_FALLIBLE grn_status grn_context_write_table(grn_context *context, const char *path,
                                                const char *const *cells, int64_t cell_count,
                                                int64_t width);

/* Tells whether two paths lead to one file, through any links, even if it is yet to be written.
 *
 * @param first, second  the paths, of which "-" is not special
 * @return false also if either is NULL, or is in a folder that does not exist */
GRN_API bool grn_is_same_file(const char *first, const char *second);

GRN_END_DECLS
#endif
