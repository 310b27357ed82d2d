/* Runs the steps of a graph. */
#ifndef GRN_PIPELINE_EVALUATE_H
#define GRN_PIPELINE_EVALUATE_H

#include "pipeline/graph.h"

/* Runs a step that has no inputs ahead of the rest, while the graph is still being resolved. */
GRN_MUST_CHECK grn_status grn_evaluate_probe(const grn_graph *graph, grn_step *step);

/* Runs every other step. The outcome belongs to `pool`. */
GRN_MUST_CHECK grn_status grn_evaluate(grn_pool *pool, const grn_graph *graph,
                                       grn_outcome *outcome);

#endif
