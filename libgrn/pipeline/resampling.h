/* Repeats some steps on bootstrap samples, and takes medians. */
#ifndef GRN_PIPELINE_RESAMPLING_H
#define GRN_PIPELINE_RESAMPLING_H

#include "pipeline/graph.h"

typedef struct grn_resampling {
    const grn_step *step;
    grn_footprint each; /* of the steps within it */
    int64_t spare;      /* bytes that it may take beyond what it must have */

    /* Runs those steps, on any thread. The outcome belongs to `pool`. */
    grn_status (*evaluate)(const void *user, grn_pool *pool, const grn_resample *resample,
                           grn_outcome *outcome);
    const void *user;
} grn_resampling;

GRN_MUST_CHECK grn_status grn_run_resampling(const grn_run *run, const grn_resampling *how,
                                             grn_outcome *outcome);
grn_footprint grn_plan_resampling(const grn_run *run, const grn_step *step, grn_footprint each);

#endif
