/* Genes as rescaled rows of floats, which is how matrix products want them. */
#ifndef GRN_DATA_PROFILES_H
#define GRN_DATA_PROFILES_H

#include "data/design.h"
#include "math/scaling.h"

/* The members of a subset that vary over a design's rows. */
typedef struct grn_varying {
    int64_t *genes, *places; /* in the dataset, and in the subset */
    int64_t count;
} grn_varying;

GRN_MUST_CHECK grn_status grn_design_varying(grn_pool *pool, const grn_design *design,
                                             const grn_gene_subset *subset, grn_varying *varying);

/* Each gene's X after `scale`, as [gene][row]. */
GRN_MUST_CHECK grn_status grn_profiles(grn_pool *pool, const grn_design *design,
                                       const int64_t *genes, int64_t count, grn_scaling_fn scale,
                                       float **profiles);

#endif
