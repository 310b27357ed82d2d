/* Steps that only pass networks on: to fewer targets, to the best edges, or to an overlay. */
#ifndef GRN_PIPELINE_SELECTION_H
#define GRN_PIPELINE_SELECTION_H

#include "pipeline/graph.h"

/* `whole` has the run's targets, or else every gene for a target. */
GRN_MUST_CHECK grn_status grn_run_selection(const grn_run *run, const grn_step *step,
                                            grn_network *whole, grn_outcome *outcome);
grn_footprint grn_plan_selection(const grn_run *run, const grn_step *step);

/* `networks` are those of the step's inputs. */
GRN_MUST_CHECK grn_status grn_run_overlay(const grn_run *run, const grn_step *step,
                                          grn_network *const *networks, grn_outcome *outcome);
grn_footprint grn_plan_overlay(const grn_run *run, const grn_step *step);

#endif
