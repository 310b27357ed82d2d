/* Datasets made from part of another. */
#ifndef GRN_DATA_DERIVED_H
#define GRN_DATA_DERIVED_H

#include "data/dataset.h"

/* Fills a gene's value in each of the new samples, from its values in all the old ones. */
typedef grn_status (*grn_derive_fn)(void *user, const double *levels, double *derived);

typedef struct grn_derivation {
    const grn_gene_subset *genes; /* NULL: all */
    const bool *kept;             /* by sample, or NULL for all. Replicates go together. */
    grn_derive_fn derive;         /* NULL: the values are copied */
    void *user;
    bool dense;     /* otherwise sparse data stay sparse */
    bool anonymous; /* forget which samples are wild types or perturbed */
} grn_derivation;

GRN_MUST_CHECK grn_status grn_dataset_derive(grn_pool *pool, const grn_dataset *from,
                                             const grn_derivation *how, grn_dataset **derived);

#endif
