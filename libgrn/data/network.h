/* The inside of a network. Regulator r and target t are the cell t x regulators + r, since work
 * is divided by target. A pruned network has only a few cells for each target. */
#ifndef GRN_DATA_NETWORK_H
#define GRN_DATA_NETWORK_H

#include <grn/network.h>

#include "core/order.h"
#include "data/names.h"

/* A score and a sign. */
#define GRN_PAIR_BYTES 9

struct grn_network {
    grn_object object;
    const grn_names *regulators, *targets;
    int64_t cells, width; /* in all, and of each target */
    int32_t *sources;     /* if it is pruned, each cell's regulator; otherwise NULL */
    double *scores;       /* NaN: not scored */
    int8_t *signs;
    int64_t *self; /* by target: its place among the regulators, or -1 */

    grn_names *column_names; /* NULL if there are none */
    double **columns;
    int64_t column_capacity;

    /* If it changes over time, the columns are its signed scores at these times. */
    double *times;
    int64_t time_count;

    /* Set for an edge list without zeros, which is silent about the genes that it does not name. */
    bool edges_only;

    /* For an edge list, its cells in the order of the file. */
    int64_t *listed;
    int64_t listed_count;
};

/* Every pair starts at 0. */
GRN_MUST_CHECK grn_status grn_network_new(grn_pool *pool, const grn_names *regulators,
                                          const grn_names *targets, grn_network **network);

/* One that keeps only the `top` best edges that each target is given; 0 keeps all. */
GRN_MUST_CHECK grn_status grn_network_new_pruned(grn_pool *pool, const grn_names *regulators,
                                                 const grn_names *targets, int64_t top,
                                                 grn_network **network);

/* Each replaces a network with a pruned one, or with a whole one, unless it is that already. Only
 * the edge writers and accessors take a pruned one. */
GRN_MUST_CHECK grn_status grn_network_prune(grn_pool *pool, int64_t top, grn_network **network);
GRN_MUST_CHECK grn_status grn_network_expand(grn_pool *pool, const grn_network **network);

/* What grn_network_set() does to a pruned network. A pair is offered once at most. */
void grn_network_offer(grn_network *network, int64_t regulator, int64_t target, double score,
                       int8_t sign);

GRN_MUST_CHECK grn_status grn_network_add_column(grn_network *network, const char *name,
                                                 double **values);

/* Sets every pair but those of a gene with itself. */
void grn_network_fill(grn_network *network, double score);

/* Stores a value from a file or a caller; a negative one carries its own sign. */
void grn_network_set(grn_network *network, int64_t regulator, int64_t target, double value,
                     int8_t sign);

/* For setting a whole target. Fill the first `count` entries of its row, and then have them moved
 * to these places among the regulators, which increase. */
typedef struct grn_network_row {
    double *scores;
    int8_t *signs;
} grn_network_row;

grn_network_row grn_network_open_row(grn_network *network, int64_t target);
void grn_network_close_row(grn_network *network, int64_t target, const int64_t *places,
                           int64_t count);

bool grn_network_has_unscored(const grn_network *network);

/* Every gene of the network, regulators first. */
GRN_MUST_CHECK grn_status grn_network_genes(grn_pool *pool, const grn_network *network,
                                            grn_names **genes);

/* A cell's two genes, as places among the regulators and among the targets. */
static inline int64_t grn_cell_regulator(const grn_network *network, int64_t cell)
{
    return network->sources ? network->sources[cell] : cell % network->width;
}

static inline int64_t grn_cell_target(const grn_network *network, int64_t cell)
{
    return cell / network->width;
}

static inline int8_t grn_sign_of(double value)
{
    return (int8_t)((value > 0) - (value < 0));
}

/* The sign to store with a value, given the one that came with it. */
static inline int8_t grn_value_sign(double value, int8_t sign)
{
    return (int8_t)(value < 0 ? GRN_SIGN_NEGATIVE : value > 0 ? sign : GRN_SIGN_UNKNOWN);
}

#endif
