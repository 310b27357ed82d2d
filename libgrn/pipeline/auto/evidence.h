/* What the data, and posterior's network of them, say about whether its model fits. Every gene
 * is a target of both. */
#ifndef GRN_PIPELINE_AUTO_EVIDENCE_H
#define GRN_PIPELINE_AUTO_EVIDENCE_H

#include "data/dataset.h"
#include "data/network.h"

typedef struct grn_evidence {
    double mean_degree; /* the regulators that a target is expected to have, if it has any */

    /* Whether the regulators' numbers of targets vary more than chance would make them. In plain
     * steady states, that is all that tells an edge from its reverse. */
    bool has_hubs;

    /* The rest need the correlations. The first is whether nearly all likely edges have a
     * significant one of the same sign: an edge that only other regulators make visible is mostly
     * an artefact of the regression. The second is their mean square, over what noise and a few
     * neighbours of each gene would give. */
    bool is_supported;
    double excess_correlation;
} grn_evidence;

/* `correlations` may be NULL. */
GRN_MUST_CHECK grn_status grn_weigh_evidence(grn_context *ctx, const grn_dataset *data,
                                             const grn_network *found,
                                             const grn_network *correlations,
                                             grn_evidence *evidence);

/* Whether the targets still move together once their likely regulators are regressed out. */
GRN_MUST_CHECK grn_status grn_has_confounders(grn_context *ctx, const grn_dataset *data,
                                              const grn_network *found, bool *confounded);

#endif
