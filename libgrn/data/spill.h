/* Writes a spilled network. Rows go straight to its file. Single pairs are dealt into bins by their
 * cells, and each stretch of the file is then read and written once. */
#ifndef GRN_DATA_SPILL_H
#define GRN_DATA_SPILL_H

#include "data/network.h"

typedef struct grn_spill grn_spill;

/* Gives a bare network its file, in which every pair starts at 0. */
GRN_MUST_CHECK grn_status grn_spill_new(grn_pool *pool, grn_network *network, grn_spill **spill);

GRN_MUST_CHECK grn_status grn_spill_pair(grn_spill *spill, int64_t regulator, int64_t target,
                                         double score, int8_t sign);

/* Takes a score and a sign for every regulator. */
GRN_MUST_CHECK grn_status grn_spill_row(grn_spill *spill, int64_t target, const double *scores,
                                        const int8_t *signs);

GRN_MUST_CHECK grn_status grn_spill_finish(grn_spill *spill);

/* About the memory that it takes. */
double grn_bytes_of_spill(double regulators, double targets);

#endif
