/* What a graph will hold in memory. Planning also checks that each method applies to its data. */
#ifndef GRN_PIPELINE_PLAN_H
#define GRN_PIPELINE_PLAN_H

#include "pipeline/graph.h"

/* Of the steps within a resampling, or with NULL of the whole graph. `shared` includes the result.
 */
GRN_MUST_CHECK grn_status grn_plan_steps(grn_context *ctx, const grn_graph *graph,
                                         const grn_step *within, grn_footprint *need);

#endif
