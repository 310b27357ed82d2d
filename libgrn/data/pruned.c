/* Networks that hold only each target's best edges. A target's cells are a heap, with the weakest
 * first. Ties go by the regulators' names, so the order in which edges come does not matter. */
#include "data/network.h"
#include "exec/executor.h"

typedef struct {
    double score;
    int32_t regulator;
    int8_t sign;
} edge;

static edge edge_at(const grn_network *network, int64_t cell)
{
    return (edge){network->scores[cell], network->sources[cell], network->signs[cell]};
}

static void put_edge(grn_network *network, int64_t cell, edge given)
{
    network->scores[cell] = given.score;
    network->sources[cell] = given.regulator;
    network->signs[cell] = given.sign;
}

static bool is_weaker(const grn_network *network, edge a, edge b)
{
    return a.score < b.score || (a.score == b.score && a.score > 0 &&
                                 strcmp(network->regulators->items[a.regulator],
                                        network->regulators->items[b.regulator]) > 0);
}

void grn_network_offer(grn_network *network, int64_t regulator, int64_t target, double score,
                       int8_t sign)
{
    const edge offered = {score, (int32_t)regulator, sign};
    const int64_t first = target * network->width;
    if (!is_weaker(network, edge_at(network, first), offered))
        return;
    int64_t place = 0;
    for (int64_t child; (child = 2 * place + 1) < network->width; place = child) {
        child +=
            child + 1 < network->width && is_weaker(network, edge_at(network, first + child + 1),
                                                    edge_at(network, first + child));
        if (!is_weaker(network, edge_at(network, first + child), offered))
            break;
        put_edge(network, first + place, edge_at(network, first + child));
    }
    put_edge(network, first + place, offered);
}

/* One of the two is pruned, and says which pairs there are. */
static grn_status copy_columns(const grn_network *from, grn_network *to)
{
    const grn_network *pruned = from->sources ? from : to;
    for (int64_t c = 0; c < grn_network_column_count(from); c++) {
        double *values;
        GRN_TRY(grn_network_add_column(to, from->column_names->items[c], &values));
        for (int64_t cell = 0; cell < pruned->cells; cell++) {
            const int64_t pair =
                grn_cell_target(pruned, cell) * pruned->regulators->count + pruned->sources[cell];
            if (pruned->scores[cell] > 0)
                values[pruned == to ? cell : pair] = from->columns[c][pruned == to ? pair : cell];
        }
    }
    GRN_NEW(&to->object.pool, to->times, from->time_count);
    for (; to->time_count < from->time_count; to->time_count++)
        to->times[to->time_count] = from->times[to->time_count];
    return GRN_OK;
}

static grn_status copy_edges(grn_pool *pool, const grn_network *from, int64_t top, grn_network **to)
{
    GRN_TRY(grn_network_new_pruned(pool, from->regulators, from->targets, top, to));
    for (int64_t t = 0, cell = 0; t < from->targets->count; t++) {
        GRN_TRY(grn_poll(pool->ctx));
        for (; cell < (t + 1) * from->width; cell++)
            if (from->scores[cell] > 0)
                grn_network_set(*to, grn_cell_regulator(from, cell), t, from->scores[cell],
                                from->signs[cell]);
    }
    return copy_columns(from, *to);
}

grn_status grn_network_prune(grn_pool *pool, int64_t top, grn_network **network)
{
    const grn_network *given = *network;
    return top > 0 && top < given->width ? copy_edges(pool, given, top, network) : GRN_OK;
}

grn_status grn_network_expand(grn_pool *pool, const grn_network **network)
{
    grn_network *whole;
    if (!*network || !(*network)->sources)
        return GRN_OK;
    GRN_TRY(copy_edges(pool, *network, 0, &whole));
    *network = whole;
    return GRN_OK;
}
