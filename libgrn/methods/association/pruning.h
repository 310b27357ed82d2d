/* The data-processing inequality: an edge goes if some third gene is tied more strongly to both of
 * its ends. Every test is on the original matrix. */
#ifndef GRN_METHODS_ASSOCIATION_PRUNING_H
#define GRN_METHODS_ASSOCIATION_PRUNING_H

#include "core/pool.h"

typedef struct grn_link {
    int32_t column, regulator;
} grn_link;

/* The matrix is [column][regulator], and its first columns are the regulators, symmetric and with
 * zeros on the diagonal. Gives the edges that stand, in no order, and those among the regulators
 * only once. Signs are ignored. */
GRN_MUST_CHECK grn_status grn_prune(grn_pool *pool, grn_pruning_task matrix, int64_t regulators,
                                    int64_t columns, grn_link **links, int64_t *count);

#endif
