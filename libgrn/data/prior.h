/* A dataset's prior network, as edges between its genes. */
#ifndef GRN_DATA_PRIOR_H
#define GRN_DATA_PRIOR_H

#include "data/dataset.h"

typedef struct grn_prior_edge {
    int64_t regulator; /* a gene */
    int8_t sign;
} grn_prior_edge;

/* The edges from the dataset's regulators to its genes. Those of gene g start at starts[g]. */
typedef struct grn_prior {
    grn_prior_edge *edges;
    int64_t *starts;
} grn_prior;

/* With no prior, there are no edges. */
GRN_MUST_CHECK grn_status grn_prior_init(grn_pool *pool, const grn_dataset *data, grn_prior *prior);

#endif
