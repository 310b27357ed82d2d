/* The calls of methods that do not write to a sink. */
#include "data/sink.h"

grn_status grn_network_new_pruned(grn_pool *pool, const grn_names *regulators,
                                  const grn_names *targets, int64_t top, grn_network **network)
{
    (void)top;
    return grn_network_new(pool, regulators, targets, network);
}

grn_network_row grn_network_open_row(grn_network *network, int64_t target)
{
    const int64_t first = grn_row_start(network, target);
    return (grn_network_row){network->scores + first, network->signs + first};
}

void grn_network_close_row(grn_network *network, int64_t target, const int64_t *places,
                           int64_t count)
{
    const grn_network_row row = grn_network_open_row(network, target);
    for (int64_t i = count - 1; i >= 0 && places[i] != i; i--) {
        grn_network_set(network, places[i], target, row.scores[i], row.signs[i]);
        row.scores[i] = row.signs[i] = 0;
    }
}

grn_status grn_network_prune(grn_pool *pool, int64_t top, grn_network **network)
{
    const grn_network *from = *network;
    if (top == 0 || top >= from->regulators->count)
        return GRN_OK;
    GRN_TRY(grn_network_best(pool, from, (grn_limits){.per_target = top}, network));
    grn_network *to = *network;
    GRN_NEW(&to->object.pool, to->times, from->time_count);
    for (; to->time_count < from->time_count; to->time_count++)
        to->times[to->time_count] = from->times[to->time_count];
    return GRN_OK;
}
