/* The inside of a network. Its cells are the pairs that it stores, a target at a time since work is
 * divided by target, and with regulators increasing. There are three storages:
 *   dense    every pair: regulator r and target t are the cell t x regulators + r
 *   sparse   some pairs, and `starts` is set
 *   spilled  every pair, in a temporary file, and `spilled` is set
 * data/rows.h reads all three. */
#ifndef GRN_DATA_NETWORK_H
#define GRN_DATA_NETWORK_H

#include <grn/network.h>
#include <math.h>

#include "core/order.h"
#include "data/coverage.h"
#include "data/names.h"
#include "exec/spool.h"

/* A score and a sign. */
#define GRN_PAIR_BYTES 9
/* And its two genes, in a sparse network. */
#define GRN_SPARSE_PAIR_BYTES 17

struct grn_network {
    grn_object object;
    const grn_names *regulators, *targets;
    int64_t cells;
    double *scores; /* NaN: not scored */
    int8_t *signs;
    int64_t *self; /* by target: its place among the regulators, or -1 */

    int64_t *starts;                 /* by target, and one more: its first cell */
    int32_t *sources, *destinations; /* by cell: its regulator and its target */
    grn_coverage coverage;           /* of the pairs that are not stored */
    bool *has_gaps; /* by regulator: whether any of those is unscored; NULL if none is */

    const grn_spool *spilled; /* every score, and then every sign */

    /* By regulator: whether any of its pairs was unscored before the best edges were chosen, which
     * makes such pairs score 0. NULL if no choice was made. */
    bool *had_unscored;

    grn_names *column_names; /* NULL if there are none */
    double **columns;
    int64_t column_capacity;

    /* Set for an edge list without zeros, which is silent about the genes that it does not name. */
    bool edges_only;

    const char *path; /* of the file that it was read from, or NULL */

    /* For an edge list, its cells in the order of the file. */
    int64_t *listed;
    int64_t listed_count;
};

/* A dense one. Every pair starts at 0. */
GRN_MUST_CHECK grn_status grn_network_new(grn_pool *pool, const grn_names *regulators,
                                          const grn_names *targets, grn_network **network);

/* One that has its names and no storage yet. */
GRN_MUST_CHECK grn_status grn_network_new_bare(grn_pool *pool, const grn_names *regulators,
                                               const grn_names *targets, grn_network **network);

/* A regulator and a target in one number. */
static inline int64_t grn_pair_key(int64_t regulator, int64_t target)
{
    return target << 32 | regulator;
}

static inline int64_t grn_key_regulator(int64_t key)
{
    return key & INT32_MAX;
}

static inline int64_t grn_key_target(int64_t key)
{
    return key >> 32;
}

/* A sparse one that stores these pairs, which may repeat and start at 0. Replaces each pair's key
 * by its cell. */
GRN_MUST_CHECK grn_status grn_network_new_sparse(grn_pool *pool, const grn_names *regulators,
                                                 const grn_names *targets, int64_t *keys,
                                                 int64_t count, grn_network **network);

/* Says which of the pairs that a sparse one does not store score 0, as all do at first. The maps
 * lead from its genes to those of `coverage`. */
GRN_MUST_CHECK grn_status grn_network_cover(grn_network *network, const grn_coverage *coverage,
                                            const int64_t *regulators, const int64_t *targets);

/* Whether a dense one takes no more memory than a sparse one of so many cells. */
bool grn_dense_is_smaller(const grn_names *regulators, const grn_names *targets, int64_t cells,
                          int64_t columns);

/* The values are by cell, and start at 0. */
GRN_MUST_CHECK grn_status grn_network_add_column(grn_network *network, const char *name,
                                                 double **values);

/* Adds a column for each of the names, which may be NULL. */
GRN_MUST_CHECK grn_status grn_network_add_columns(grn_network *network, const grn_names *names);

/* Sets every cell but those of a gene with itself. */
void grn_network_fill(grn_network *network, double score);

/* Stores a value in a dense network; a negative one carries its own sign. */
void grn_network_set(grn_network *network, int64_t regulator, int64_t target, double value,
                     int8_t sign);

/* It must not be spilled. */
bool grn_network_has_unscored(const grn_network *network);

/* Every gene of the network, regulators first. */
GRN_MUST_CHECK grn_status grn_network_genes(grn_pool *pool, const grn_network *network,
                                            grn_names **genes);

/* A cell's two genes, as places among the regulators and among the targets. */
static inline int64_t grn_cell_regulator(const grn_network *network, int64_t cell)
{
    return network->sources ? network->sources[cell] : cell % network->regulators->count;
}

static inline int64_t grn_cell_target(const grn_network *network, int64_t cell)
{
    return network->destinations ? network->destinations[cell] : cell / network->regulators->count;
}

/* A target's first cell. Its last is the one before the next target's first. */
static inline int64_t grn_row_start(const grn_network *network, int64_t target)
{
    return network->starts ? network->starts[target] : target * network->regulators->count;
}

/* Where a cell's score and its sign lie in the file of a spilled network. */
static inline int64_t grn_spilled_score(int64_t cell)
{
    return cell * (int64_t)sizeof(double);
}

static inline int64_t grn_spilled_sign(const grn_network *network, int64_t cell)
{
    return grn_spilled_score(network->cells) + cell;
}

/* The score of a pair that a sparse network does not store. */
static inline double grn_unstored_score(const grn_network *network, int64_t regulator,
                                        int64_t target)
{
    return regulator == network->self[target] || grn_covers(&network->coverage, regulator, target)
               ? 0
               : (double)NAN;
}

/* A pair's cell, or -1 if it is not stored. */
static inline int64_t grn_find_cell(const grn_network *network, int64_t regulator, int64_t target)
{
    if (!network->starts)
        return target * network->regulators->count + regulator;
    int64_t cell = network->starts[target], count = network->starts[target + 1] - cell;
    for (; count > 1; count -= count / 2)
        cell += network->sources[cell + count / 2] <= regulator ? count / 2 : 0;
    return count > 0 && network->sources[cell] == regulator ? cell : -1;
}

/* Any pair's score, unless the network is spilled. */
static inline double grn_pair_score(const grn_network *network, int64_t regulator, int64_t target)
{
    const int64_t cell = grn_find_cell(network, regulator, target);
    return cell >= 0 ? network->scores[cell] : grn_unstored_score(network, regulator, target);
}

/* A cell's score, which is negative if its sign is. */
static inline double grn_signed_score(const grn_network *network, int64_t cell)
{
    return network->signs[cell] < 0 ? -network->scores[cell] : network->scores[cell];
}

/* The values of the further column of this name, by cell; or NULL. */
static inline const double *grn_network_find_column(const grn_network *network, const char *name)
{
    const int64_t place = network->column_names ? grn_names_find(network->column_names, name) : -1;
    return place >= 0 ? network->columns[place] : NULL;
}

/* Copies a cell's value in each further column. */
static inline void grn_gather_columns(const grn_network *network, int64_t cell, double *values)
{
    for (int64_t c = 0; network->column_names && c < network->column_names->count; c++)
        values[c] = network->columns[c][cell];
}

static inline int8_t grn_sign_of(double value)
{
    return (int8_t)((value > 0) - (value < 0));
}

/* An index and a sign in one number, which keeps the order of the indexes. */
static inline int64_t grn_with_sign(int64_t index, int8_t sign)
{
    return index * 4 + sign + 1;
}

static inline int64_t grn_without_sign(int64_t packed)
{
    return packed >> 2;
}

static inline int8_t grn_sign_in(int64_t packed)
{
    return (int8_t)((packed & 3) - 1);
}

/* The sign to store with a value, given the one that came with it. */
static inline int8_t grn_value_sign(double value, int8_t sign)
{
    return (int8_t)(value < 0 ? GRN_SIGN_NEGATIVE : value > 0 ? sign : GRN_SIGN_UNKNOWN);
}

#endif
