/* Which pairs count when a network is scored, and how the network ranks them. */
#ifndef GRN_EVALUATE_PAIRS_H
#define GRN_EVALUATE_PAIRS_H

#include "data/network.h"

typedef struct grn_pair_rules {
    bool dream5, all_pairs, undirected;
    const grn_names *regulators, *targets; /* NULL: any */
    const grn_network *excluded;           /* or NULL */
} grn_pair_rules;

/* Pairs that the network ranks equally. */
typedef struct grn_tie_block {
    double score; /* NaN for the pairs that it does not list */
    int64_t pairs, hits;
} grn_tie_block;

typedef struct grn_ranked_pairs {
    grn_tie_block *blocks; /* best first, none of them empty */
    int64_t block_count;
    int64_t pairs, positives;
    int64_t gold_genes, gold_genes_missing;
} grn_ranked_pairs;

GRN_MUST_CHECK grn_status grn_rank_pairs(grn_pool *pool, const grn_pair_rules *rules,
                                         const grn_network *network, const grn_network *gold,
                                         grn_ranked_pairs *ranked);

#endif
