/* Reads datasets with options: genes-in, samples, regulators and targets. */
#ifndef GRN_READER_H
#define GRN_READER_H

#include <grn/common.h>

GRN_BEGIN_DECLS

GRN_FALLIBLE grn_status grn_reader_new(grn_context *context, grn_reader **reader);
GRN_API void grn_reader_free(grn_reader *reader);
GRN_API grn_options *grn_reader_options(grn_reader *reader);

/* Reads a table, a DREAM3 or DREAM4 folder, or a project folder. Fails, and asks for genes-in, if
 * nothing shows whether a table's genes are its rows or its columns. */
GRN_FALLIBLE grn_status grn_reader_read(const grn_reader *reader, const char *path,
                                        grn_dataset **dataset);

GRN_END_DECLS
#endif
