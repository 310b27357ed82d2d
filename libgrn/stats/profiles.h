/* Genes as rescaled rows of floats, which is how matrix products want them. */
#ifndef GRN_STATS_PROFILES_H
#define GRN_STATS_PROFILES_H

#include "stats/design.h"
#include "stats/responses.h"
#include "stats/scaling.h"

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

/* The same for genes that are mostly 0, with the base of each being what 0 becomes. */
GRN_MUST_CHECK grn_status grn_sparse_profiles(grn_pool *pool, const grn_design *design,
                                              const grn_varying *genes, grn_scaling scaling,
                                              grn_responses *profiles);

/* Each gene's X split at its median, as a bit a row in whole bytes; and one gene's as -1 and 1. */
GRN_MUST_CHECK grn_status grn_packed_halves(grn_pool *pool, const grn_design *design,
                                            const grn_varying *genes, uint8_t **bits);
void grn_unpack_halves(const uint8_t *bits, int64_t rows, float *halves);

/* The share of these genes' values that are not 0, however they are stored. */
double grn_dataset_density(const grn_dataset *data, const grn_gene_subset *genes);

#endif
