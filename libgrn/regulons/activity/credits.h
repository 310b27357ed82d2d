/* Adds what genes earn, times their weights, to the sums of their regulons. A loop over each gene's
 * few links would mostly be mispredicted, so links come in bundles of one size, through a queue. */
#ifndef GRN_REGULONS_ACTIVITY_CREDITS_H
#define GRN_REGULONS_ACTIVITY_CREDITS_H

#include "regulons/activity/membership.h"

enum {
    GRN_BUNDLE = 4
};

/* Bundles are numbered from 1, and 0 is none. */
typedef struct grn_bundles {
    struct grn_bundle *items;
    int64_t count;
    int32_t *first; /* by gene */
} grn_bundles;

/* A queue has room for as many of these as there are bundles, and one more. */
typedef struct grn_credit {
    double earning;
    int64_t bundle;
} grn_credit;

GRN_MUST_CHECK grn_status grn_bundles_init(grn_pool *pool, const grn_membership *members,
                                           int64_t genes, grn_bundles *bundles);

/* Gives the new end of the queue. Call it no more than once for each gene. */
static inline grn_credit *grn_queue_credit(const grn_bundles *bundles, grn_credit *end,
                                           int64_t gene, double earning)
{
    *end = (grn_credit){earning, bundles->first[gene]};
    return end + ((bundles->first[gene] != 0) & (earning != 0));
}

/* `sums` are by column, with GRN_BUNDLE to spare. */
void grn_settle_credits(const grn_bundles *bundles, grn_credit *queue, grn_credit *end,
                        double *sums);

#endif
