/* Runs every comparison of a study, and makes a table of what they find. */
#ifndef GRN_REGULONS_CONTRAST_TABULATE_H
#define GRN_REGULONS_CONTRAST_TABULATE_H

#include "regulons/contrast/comparison.h"
#include "regulons/contrast/differences.h"

typedef struct grn_tabulation {
    int64_t features;
    const char **regulators, **targets; /* by feature; the table must hold them; NULL for none */
    int64_t fewest;                     /* samples of a pseudobulk that takes part */
    const double *depths;               /* by pseudobulk, if the findings depend on them; or NULL */
    grn_compare_fn compare;
    const void *job;
} grn_tabulation;

/* Warns of the comparisons that support no test. Rows that tie keep the features' order. */
GRN_MUST_CHECK grn_status grn_tabulate(grn_context *ctx, const grn_study *study,
                                       const grn_tabulation *how, grn_differences *table);

#endif
