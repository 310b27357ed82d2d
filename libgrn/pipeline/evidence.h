/* What the data, and posterior's network of them, say about whether its model fits. */
#ifndef GRN_PIPELINE_EVIDENCE_H
#define GRN_PIPELINE_EVIDENCE_H

#include "data/dataset.h"
#include "data/network.h"

/* The regulators that a target is expected to have, of the targets that have any. */
double grn_mean_degree(const grn_network *found);

/* Whether the regulators' numbers of targets vary more than chance would make them. In plain steady
 * states, that is all that tells an edge from its reverse. */
bool grn_has_hubs(const grn_network *found);

/* Whether nearly all likely edges have a significant correlation of the same sign. One that only
 * other regulators make visible is mostly an artefact of the regression. */
bool grn_is_supported(const grn_dataset *data, const grn_network *found,
                      const grn_network *correlations);

/* The mean squared correlation, over what noise and a few neighbours of each gene would give. */
double grn_excess_correlation(const grn_dataset *data, const grn_network *correlations);

/* Whether the targets still move together once their likely regulators are regressed out. */
GRN_MUST_CHECK grn_status grn_has_hidden_causes(grn_context *ctx, const grn_dataset *data,
                                                const grn_network *found, bool *hidden);

#endif
