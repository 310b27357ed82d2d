/* The data-processing inequality: an edge goes if some third gene is tied more strongly to both of
 * its ends. Every test is on the original matrix. */
#ifndef GRN_METHODS_ASSOCIATION_PRUNING_H
#define GRN_METHODS_ASSOCIATION_PRUNING_H

#include "stats/associations.h"

typedef struct grn_link {
    int32_t column, regulator;
} grn_link;

typedef grn_status (*grn_link_fn)(void *user, grn_link link);

/* The first columns must be the regulators. Hands over the edges that stand, one at a time and in
 * no order, and those among the regulators only once. Signs are ignored. */
GRN_MUST_CHECK grn_status grn_prune(grn_context *ctx, const grn_associations *matrix, float margin,
                                    grn_link_fn take, void *user);

#endif
