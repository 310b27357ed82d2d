/* The model of single cells that the generators screen and cells share: a cascade of regulators,
 * and Poisson counts. docs/simulation.md describes it. */
#ifndef GRN_SIMULATE_CASCADE_H
#define GRN_SIMULATE_CASCADE_H

#include "simulate/simulator.h"

enum {
    GRN_GUIDES_IN_A_CELL = 2
};

/* Each has the meaning of the option of its name. */
typedef struct grn_cascade {
    int64_t genes, regulators, perturbed, unmeasured, batches, states;
    double links, feedback, strength, noise, depth, counts;
    grn_perturbation kind;
} grn_cascade;

/* Which genes are regulators, and which of those are perturbed. */
typedef struct grn_cascade_roles {
    int64_t regulator_count, perturbed_count;
    int64_t *regulators; /* the perturbed ones first */
    int64_t *cascade;    /* the same genes, each after its regulators but for feedback */
    int64_t *ranks;      /* by gene: its place in the cascade, or -1 */
} grn_cascade_roles;

typedef struct grn_simulated_cell {
    int64_t batch;
    int64_t hits[GRN_GUIDES_IN_A_CELL], hit_count; /* the genes on which its guides took effect */
    const float *shifts; /* by rank: what is added to each regulator's log level; or NULL */
} grn_simulated_cell;

/* Checks the numbers of genes. The same seed gives the same roles. */
GRN_MUST_CHECK grn_status grn_cascade_draw_roles(grn_pool *pool, const grn_cascade *model,
                                                 grn_cascade_roles *roles);

/* A sparse network, whose first further column holds the weights. */
GRN_MUST_CHECK grn_status grn_cascade_draw_network(grn_pool *pool, const grn_cascade *model,
                                                   grn_network **truth);

/* Gives `data`, which has no values yet, the counts of its cells, and its regulators. */
GRN_MUST_CHECK grn_status grn_cascade_draw_counts(const grn_cascade *model,
                                                  const grn_network *truth,
                                                  const grn_cascade_roles *roles,
                                                  const grn_simulated_cell *cells,
                                                  grn_dataset *data);

#endif
