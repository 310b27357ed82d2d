/* The correlations of chosen pairs of genes, in all the samples and in random halves of them. The
 * samples are dealt into blocks, and a half is a choice of blocks, so the data are read once. */
#ifndef GRN_REGULONS_STABLE_HALVES_H
#define GRN_REGULONS_STABLE_HALVES_H

#include "regulons/gene_pair.h"
#include "stats/gene_matrix.h"

enum {
    GRN_SAMPLE_BLOCKS = 32,
    GRN_HALVES = 100
};

/* By block, a pair's share of the sum of products, and each gene's of its sum of squares. They add
 * up to the correlation and to 1, or are all 0 if either gene is absent or does not vary. */
typedef struct grn_pair_sums {
    float products[GRN_SAMPLE_BLOCKS];
    const float *squares[2];
    double correlation;
    double evidence; /* from 0 to 1: how far the two genes are measured well enough to go by */
} grn_pair_sums;

typedef struct grn_pair_halves {
    int64_t samples;
    grn_pair_sums *sums;                           /* by pair */
    float includes[GRN_SAMPLE_BLOCKS][GRN_HALVES]; /* 1 or 0 */
} grn_pair_halves;

/* A gene that the data lack is -1. Counts are measured as the method auto measures them. */
GRN_MUST_CHECK grn_status grn_pair_halves_init(grn_pool *pool, const grn_dataset *data,
                                               const grn_gene_pair *pairs, int64_t count,
                                               grn_pair_halves *halves);

/* A pair's correlation in each half. */
void grn_correlate_halves(const grn_pair_halves *halves, int64_t pair,
                          float correlations[GRN_HALVES]);

#endif
