/* The regulons that can be scored, as a sparse matrix of genes by columns. */
#ifndef GRN_REGULONS_ACTIVITY_MEMBERSHIP_H
#define GRN_REGULONS_ACTIVITY_MEMBERSHIP_H

#include "core/summary.h"
#include "data/regulons.h"
#include "regulons/activity/levels.h"

typedef struct grn_link {
    double weight;
    int64_t other; /* the gene of a column, or the column of a gene */
} grn_link;

/* Item i has the links from starts[i] to before starts[i + 1]. */
typedef struct grn_links {
    int64_t *starts;
    grn_link *items;
} grn_links;

typedef struct grn_membership {
    grn_names *names; /* of the columns, which are in the order of their regulons */
    int64_t *regulon_of;
    grn_links by_column, by_gene; /* a gene's are in the order of the columns */
} grn_membership;

typedef struct grn_member_rule {
    int64_t fewest;
    bool one_sign;    /* a regulon of both signs keeps only the members that it raises */
    bool keeps_small; /* weights are divided by the largest size only if that is above 1 */
    bool equal_weights;
} grn_member_rule;

/* Logs the regulons that are left out or are mostly not measured, and fails if none is left. */
GRN_MUST_CHECK grn_status grn_membership_init(grn_pool *pool, const grn_regulons *regulons,
                                              const grn_levels *levels, grn_member_rule rule,
                                              grn_membership *membership);

static inline int64_t grn_link_count(const grn_links *links, int64_t item)
{
    return links->starts[item + 1] - links->starts[item];
}

#endif
