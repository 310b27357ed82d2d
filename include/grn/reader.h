/* Reads datasets, networks and lists with options.
 *
 * For datasets: genes-in, samples, regulators, targets, prior, duplicates, missing, layer,
 * prefer-counts, gene-names, guides, control, guide-column, gene-column, sample-column,
 * time-column, series-column, annotation-columns and value-columns. For lists: list-column. For
 * networks and the prior: regulator-column, target-column, score-column, sign-column, score-order
 * and regulators-in. */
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

/* Reads a network as grn_network_read() does, with the reader's options for its columns.
 *
 * @param dataset  data whose genes show which columns name genes; or NULL
 * @param other    a network that shows the same, if there is no dataset; or NULL
 * @param network  receives the network, which the caller frees with grn_network_free()
 * @return GRN_ERROR_FORMAT, with the option to set, if the file could be read in two ways
 */
GRN_FALLIBLE grn_status grn_reader_read_network(const grn_reader *reader, const char *path,
                                                const grn_dataset *dataset,
                                                const grn_network *other, grn_network **network);

/* Reads regulons from GMT, pySCENIC's regulons.csv, decoupler's table or any network. Sets such as
 * "SPI1(+)" and "SPI1(-)" stay apart, and in GMT the members of the second weigh -1.
 *
 * @param dataset   data whose genes show which columns name genes; or NULL
 * @param regulons  receives a handle, which the caller frees with grn_regulons_free()
 * @return GRN_ERROR_FORMAT as for a network, or GRN_ERROR_DATA if no set has a member */
GRN_FALLIBLE grn_status grn_reader_read_regulons(const grn_reader *reader, const char *path,
                                                 const grn_dataset *dataset,
                                                 grn_regulons **regulons);

typedef enum grn_list_role {
    GRN_LIST_GENES = 0,
    GRN_LIST_REGULATORS = 1,
    GRN_LIST_TARGETS = 2
} grn_list_role;

/* Reads a list of genes from whichever column of a file holds them.
 *
 * @param role     what the list is for, which chooses between columns such as TF and target
 * @param dataset  data whose genes show which column is meant; or NULL
 * @param network  a network that shows the same, if there is no dataset; or NULL
 * @param list     receives the list, which the caller frees with grn_gene_list_free()
 * @return GRN_ERROR_FORMAT, with the option to set, if the file could be read in two ways
 */
GRN_FALLIBLE grn_status grn_reader_read_gene_list(const grn_reader *reader, const char *path,
                                                  grn_list_role role, const grn_dataset *dataset,
                                                  const grn_network *network, grn_gene_list **list);

GRN_END_DECLS
#endif
