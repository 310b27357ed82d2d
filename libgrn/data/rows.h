/* Reads any network a target at a time, however it is stored. */
#ifndef GRN_DATA_ROWS_H
#define GRN_DATA_ROWS_H

#include "data/network.h"

/* It lasts until its reader is used again. */
typedef struct grn_row {
    const double *scores;
    const int8_t *signs;
    const int32_t *regulators; /* increasing; NULL if every regulator is there, in order */
    int64_t count;
    int64_t first_cell; /* where the further columns of its stored pairs start */
} grn_row;

static inline int64_t grn_row_regulator(const grn_row *row, int64_t entry)
{
    return row->regulators ? row->regulators[entry] : entry;
}

/* For one thread. Errors go to the pool's context. */
typedef struct grn_row_reader grn_row_reader;

GRN_MUST_CHECK grn_status grn_row_reader_new(grn_pool *pool, const grn_network *network,
                                             grn_row_reader **reader);

/* The first gives the pairs that are stored. The second gives every regulator, with 0 or NaN for
 * the pairs that are not. */
GRN_MUST_CHECK grn_status grn_read_row(grn_row_reader *reader, int64_t target, grn_row *row);
GRN_MUST_CHECK grn_status grn_read_whole_row(grn_row_reader *reader, int64_t target, grn_row *row);

/* Calls `visit` with the stored pairs of each target in turn, and polls. `order` lists every
 * target, or is NULL for their own order. */
typedef grn_status (*grn_row_fn)(void *user, int64_t target, const grn_row *row);
GRN_MUST_CHECK grn_status grn_visit_rows(grn_context *ctx, const grn_network *network,
                                         const int64_t *order, grn_row_fn visit, void *user);

#endif
