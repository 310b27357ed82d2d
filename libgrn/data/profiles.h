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

/* The same, in order of their names. */
GRN_MUST_CHECK grn_status grn_design_varying_by_name(grn_pool *pool, const grn_design *design,
                                                     const grn_gene_subset *listed,
                                                     grn_varying *sorted);

/* For each gene of the data, its index in `varying`, or -1. */
GRN_MUST_CHECK grn_status grn_varying_by_gene(grn_pool *pool, const grn_dataset *data,
                                              const grn_varying *varying, int64_t **indexes);

/* Scales `values` in place, and copies them to `profile`. */
GRN_MUST_CHECK grn_status grn_profile(grn_context *ctx, grn_scaling scaling, double *values,
                                      int64_t count, float *profile);

/* Each gene's X, scaled, as [gene][row]. */
GRN_MUST_CHECK grn_status grn_profiles(grn_pool *pool, const grn_design *design,
                                       const int64_t *genes, int64_t count, grn_scaling scaling,
                                       float **profiles);

#endif
