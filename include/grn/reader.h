/* Reads datasets with options: genes-in, samples, regulators, targets, prior, duplicates, missing,
 * layer, prefer-counts, gene-names, guides, control and guide-column. */
#ifndef GRN_READER_H
#define GRN_READER_H

#include <grn/common.h>

GRN_BEGIN_DECLS

/* Makes a reader with the default options, which can read any number of inputs. */
GRN_FALLIBLE grn_status grn_reader_new(grn_context *context, grn_reader **reader);
GRN_API void grn_reader_free(grn_reader *reader);
GRN_API grn_options *grn_reader_options(grn_reader *reader);

/* libhdf5 can crash, or loop for ever, on a damaged file. A watcher is called before each of its
 * steps with the most bytes that the step has to decode, and with -1 once it is back. It runs on
 * the calling thread, and must not call libgrn. */
typedef void (*grn_watch_fn)(void *user, int64_t bytes);

/* Lets a host time libhdf5's steps, so as to end a process in which one is stuck.
 *
 * @param reader  the reader
 * @param watch   the watcher, or NULL for none
 * @param user    passed to the watcher; it stays the caller's */
GRN_API void grn_reader_set_watch(grn_reader *reader, grn_watch_fn watch, void *user);

/* Reads a table, a Matrix Market, GCT or GEO series matrix file, an AnnData, loom or 10x HDF5 file,
 * or a 10x, DREAM, BEELINE or project folder. A file's format is told from its content. Fails, and
 * asks for genes-in, if nothing shows whether genes are the rows or the columns. */
GRN_FALLIBLE grn_status grn_reader_read(const grn_reader *reader, const char *path,
                                        grn_dataset **dataset);

GRN_END_DECLS
#endif
