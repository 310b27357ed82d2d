/* The two ends of an edge, as genes of a dataset. */
#ifndef GRN_REGULONS_GENE_PAIR_H
#define GRN_REGULONS_GENE_PAIR_H

#include <stdint.h>

typedef struct grn_gene_pair {
    int64_t regulator, target;
} grn_gene_pair;

#endif
