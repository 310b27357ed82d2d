/* The test across units that regulators share with the edges of cells. */
#ifndef GRN_REGULONS_CONTRAST_ACROSS_UNITS_H
#define GRN_REGULONS_CONTRAST_ACROSS_UNITS_H

#include "regulons/contrast/comparison.h"

typedef struct grn_unit_summaries {
    const grn_summary *summaries; /* [feature][pseudobulk] */
    int64_t features;
    double least_support; /* on each side, for a feature to be compared */
    bool standardise;     /* whether effects are divided by the deviation of one sample */
} grn_unit_summaries;

/* A grn_compare_fn, whose job is the struct above. */
GRN_MUST_CHECK grn_status grn_compare_units(grn_pool *pool, const void *job,
                                            const grn_comparison *comparison, grn_finding *findings,
                                            grn_verdict *verdict);

#endif
