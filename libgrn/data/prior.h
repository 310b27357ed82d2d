/* A dataset's prior networks, as edges between its genes. */
#ifndef GRN_DATA_PRIOR_H
#define GRN_DATA_PRIOR_H

#include "data/dataset.h"

typedef struct grn_prior_edge {
    int64_t regulator; /* a gene */
    int8_t sign;       /* unknown unless the priors that give one agree */
} grn_prior_edge;

/* The edges that any prior has from the dataset's regulators to its measured genes. Those of gene g
 * start at starts[g], and are in the order of the regulators. */
typedef struct grn_prior {
    grn_prior_edge *edges;
    int64_t *starts;
    int64_t count; /* of priors */
    /* [edge][count]: the edge's score in each prior, which is positive and finite, or 0 where that
     * prior lacks the edge. The digest omits the weights of a lone prior if they are all equal, so
     * no result may depend on what they are equal to. */
    float *weights;
} grn_prior;

/* With no prior, there are no edges. */
GRN_MUST_CHECK grn_status grn_prior_init(grn_pool *pool, const grn_dataset *data, grn_prior *prior);

/* Adds to `names` the regulators of those edges, and makes them the only regulators. */
GRN_MUST_CHECK grn_status grn_set_regulators_with_priors(grn_dataset *data, grn_names *names);

/* How many of these genes are measured or perturbed. Any others are there only for a prior. */
GRN_MUST_CHECK grn_status grn_count_without_priors(grn_context *ctx, const grn_dataset *data,
                                                   const grn_gene_subset *genes, double *count);

/* Adds the column "known" to a network of the data's regulators and targets: 1 for the edges of any
 * prior. */
GRN_MUST_CHECK grn_status grn_mark_known(grn_context *ctx, const grn_dataset *data,
                                         grn_network *network);

/* About the memory that the networks hold, with one grn_prior of them. */
double grn_prior_bytes(const grn_dataset *data);

#endif
