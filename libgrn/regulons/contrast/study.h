/* How a dataset's samples fall into strata, units and groups. */
#ifndef GRN_REGULONS_CONTRAST_STUDY_H
#define GRN_REGULONS_CONTRAST_STUDY_H

#include "data/dataset.h"

/* The options of a contrast. Text is empty if it was not given. */
typedef struct grn_study_request {
    const char *by, *unit, *within, *reference;
    bool cells, guessed; /* the second is whether the first is only what the values look like */
    bool batches, moderate, thin;
} grn_study_request;

/* The samples that share a stratum, a unit and a group, which are levels of those columns. */
typedef struct grn_pseudobulk {
    int32_t stratum, unit, group;
    int64_t size;
} grn_pseudobulk;

typedef struct grn_study {
    const grn_annotation *by, *within; /* the second may be NULL */
    const grn_annotation *unit;        /* NULL for bulk samples, or cells of unknown origin */
    bool cells, moderate;
    int64_t reference; /* a level of `by`, or -1 for the rest */

    grn_pseudobulk *pseudobulks; /* in order of stratum, unit and group */
    int64_t count;
    int32_t *pseudobulk_of; /* by sample, or -1 */

    double *covariates; /* [covariate][pseudobulk] */
    int64_t covariate_count;
    const char *batches; /* the column behind them, if nobody asked for any; or NULL */
} grn_study;

static inline bool grn_study_has_units(const grn_study *study)
{
    return study->unit || !study->cells;
}

/* What is known of one regulator or edge in one pseudobulk. */
typedef struct grn_summary {
    double estimate; /* or NaN */
    float noise;     /* its variance from sampling, times the pseudobulk's size */
    float support;   /* how many of the samples bear on it */
} grn_summary;

#endif
