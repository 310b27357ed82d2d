/* What a rule provides. It sees a batch of pairs at a time, however its inputs are stored. */
#ifndef GRN_COMBINE_RULE_H
#define GRN_COMBINE_RULE_H

#include "combine/operands.h"

typedef struct grn_batch {
    /* By input and then by pair. The values are the scores, unless the rule replaced them. */
    const double *const *scores, *const *values;
    int64_t count;
    double *out;
} grn_batch;

/* A pair that is an edge of no input must come out as 0 if any input scores it, and otherwise as
 * NaN, since such pairs of sparse inputs are never put to the rule. */
typedef struct grn_rule {
    const char *name, *summary;
    const grn_option_spec *options;
    bool pairwise;             /* takes exactly A and B, which play different parts */
    bool first_decides_scored; /* what A does not score is NaN, whatever the others say */

    /* Looks at the inputs as a whole, and sets the combination's state. */
    grn_status (*prepare)(grn_combination *combination);
    void (*score)(const void *state, const grn_batch *batch);

    /* About the memory that preparing takes, if what it sorts is `spilled` or not; NULL if none. */
    double (*bytes)(double inputs, double pairs, bool spilled);

    /* How often its results have changed since release 1.0. Stored units that followed from another
     * revision are computed again. */
    int revision;
} grn_rule;

extern const grn_rule grn_rule_rank_replace, grn_rule_mask, grn_rule_mean_rank,
    grn_rule_rank_product, grn_rule_mean, grn_rule_median, grn_rule_max, grn_rule_min,
    grn_rule_product, grn_rule_vote;

#endif
