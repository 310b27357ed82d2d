/* Whether a network or regulons name their genes as a dataset does. */
#ifndef GRN_REGULONS_MATCHING_H
#define GRN_REGULONS_MATCHING_H

#include "data/dataset.h"
#include "data/regulons.h"

/* Each fails with GRN_ERROR_DATA and the likely cause if no target is a measured gene, or if twice
 * as many would be under another reading of the names. A regulator need not be measured. */
GRN_MUST_CHECK grn_status grn_check_network_names(grn_context *ctx, const grn_network *network,
                                                  const grn_dataset *data);
GRN_MUST_CHECK grn_status grn_check_regulon_names(grn_context *ctx, const grn_regulons *regulons,
                                                  const grn_dataset *data);

#endif
