/* Fits a run to the memory budget, before any of it runs. */
#ifndef GRN_PIPELINE_BUDGET_H
#define GRN_PIPELINE_BUDGET_H

#include "pipeline/resolve.h"

/* A whole run within the context's budget, or with one thread if it cannot be. Where a choice needs
 * a probe, it is that of the costliest alternative. */
typedef struct grn_allowance {
    double bytes;
    int64_t threads;
    grn_conditions conditions;
    uint64_t steps; /* a hash of all that might run */
} grn_allowance;

/* If there are limits, a `resident` of 0 is set from the budget. */
GRN_MUST_CHECK grn_status grn_allow(grn_context *ctx, const grn_request *request,
                                    grn_retention retention, bool portable, grn_allowance *allowed);

#endif
