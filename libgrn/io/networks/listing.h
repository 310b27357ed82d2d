/* Collects the edges of a file, whose genes are not all known until its end. */
#ifndef GRN_IO_NETWORKS_LISTING_H
#define GRN_IO_NETWORKS_LISTING_H

#include "data/network.h"

typedef struct grn_listing {
    grn_pool *pool;
    grn_names *regulators, *targets;
    grn_names *column_names; /* to be filled before the first edge */
    int64_t *ends;           /* by edge: the key of its pair */
    double *values;
    int8_t *signs;
    double *columns; /* [edge][column] */
    int64_t count, capacity;
    bool lists_zeros;
} grn_listing;

GRN_MUST_CHECK grn_status grn_listing_start(grn_pool *pool, grn_listing *list);

/* A negative value carries its own sign. The caller fills the new row of `columns`. */
GRN_MUST_CHECK grn_status grn_listing_add(grn_listing *list, const char *regulator,
                                          const char *target, double value, int8_t sign);

/* The same, for places among the names that the list already has. */
GRN_MUST_CHECK grn_status grn_listing_add_pair(grn_listing *list, int64_t regulator, int64_t target,
                                               double value, int8_t sign);

/* Replaces the value and sign of an edge that was added. */
void grn_listing_set(grn_listing *list, int64_t edge, double value, int8_t sign);

/* Uses up the list. A repeated edge keeps its best score, and its sign if the rows agree. The
 * network is sparse, unless a dense one is smaller. */
GRN_MUST_CHECK grn_status grn_listing_finish(grn_pool *pool, grn_listing *list,
                                             grn_network **network);

/* Reads a symbol or a word such as "represses". False, with `sign` unchanged, for other text. */
bool grn_sign_parse(const char *text, int8_t *sign);

#endif
