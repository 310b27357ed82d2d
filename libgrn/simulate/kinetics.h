/* Random rate laws for a network, after GeneNetWeaver (Schaffter et al. 2011), and their state. */
#ifndef GRN_SIMULATE_KINETICS_H
#define GRN_SIMULATE_KINETICS_H

#include "data/network.h"

typedef struct grn_kinetics {
    grn_kinetic_gene *genes;
    grn_kinetic_input *inputs;
    int64_t gene_count;
} grn_kinetics;

GRN_MUST_CHECK grn_status grn_kinetics_draw(grn_pool *pool, const grn_network *truth,
                                            grn_kinetics *kinetics);

/* Room for one batch of experiments, with nothing perturbed and no noise. */
GRN_MUST_CHECK grn_status grn_kinetics_batch(grn_pool *pool, const grn_kinetics *kinetics,
                                             grn_kinetic_task *batch);

GRN_MUST_CHECK grn_status grn_kinetics_advance(grn_context *ctx, const grn_kinetic_task *batch,
                                               double duration);

#endif
