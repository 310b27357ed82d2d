/* A dataset's prior network, and the regulator activities that it implies. */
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

/* Solves X = P A by least squares (Arrieta-Ortiz et al. 2015), for X the genes' z-scores. Gives, by
 * gene, a value for each sample, or NULL for a gene with no edges in P. */
GRN_MUST_CHECK grn_status grn_activities(grn_pool *pool, const grn_dataset *data,
                                         const double ***activities);

#endif
