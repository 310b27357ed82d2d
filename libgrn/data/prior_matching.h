/* How well a prior's names fit a dataset, and whether another reading of them would fit better. */
#ifndef GRN_DATA_PRIOR_MATCHING_H
#define GRN_DATA_PRIOR_MATCHING_H

#include "data/dataset.h"

typedef struct grn_prior_match {
    int64_t edges, matched; /* all of them, and those from a regulator to a measured gene */
    grn_names *unmeasured;  /* the regulators of matched edges that are not genes yet */
    /* The regulators that are left out since they seem to be genes by other names. */
    grn_examples misnamed;
    /* If no edge matches, or another reading would match twice as many: why. Otherwise "". */
    char objection[GRN_MESSAGE_SIZE];
} grn_prior_match;

/* With `may_add`, a regulator need not be a gene, unless a list of regulators leaves it out.
 * `noun` is what messages call the prior. */
GRN_MUST_CHECK grn_status grn_match_prior(grn_pool *pool, const grn_dataset *data,
                                          const grn_network *prior, const char *noun, bool may_add,
                                          grn_prior_match *match);

#endif
