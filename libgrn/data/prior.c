#include "data/prior.h"

#include "data/network.h"

static grn_status list_edges(grn_pool *pool, const grn_dataset *data, const grn_network *network,
                             grn_prior *prior)
{
    int64_t count = 0, capacity = 1;
    GRN_NEW(pool, prior->edges, capacity);
    GRN_NEW(pool, prior->starts, data->genes->count + 1);
    if (!network)
        return GRN_OK;
    GRN_SCRATCH(scratch, pool->ctx);
    int64_t *regulators, *targets;
    grn_entry *found; /* a gene's edges, with values that sort as the dataset's regulators do */
    GRN_TRY(grn_names_locate(&scratch, network->regulators, data->regulators.names, &regulators));
    GRN_TRY(grn_names_locate(&scratch, data->genes, network->targets, &targets));
    GRN_NEW(&scratch, found, network->regulators->count);
    for (int64_t gene = 0; gene < data->genes->count; prior->starts[++gene] = count) {
        if (targets[gene] < 0)
            continue;
        int64_t edges = 0;
        const int64_t end = grn_row_start(network, targets[gene] + 1);
        for (int64_t cell = grn_row_start(network, targets[gene]); cell < end; cell++) {
            const int64_t r =
                network->scores[cell] > 0 ? regulators[grn_cell_regulator(network, cell)] : -1;
            if (r >= 0)
                found[edges++] = (grn_entry){-(double)r, cell};
        }
        GRN_TRY(grn_sort_descending(pool->ctx, found, edges));
        GRN_GROW(pool, prior->edges, capacity, count + edges);
        for (const grn_entry *edge = found; edge < found + edges; edge++)
            prior->edges[count++] = (grn_prior_edge){data->regulators.genes[(int64_t)-edge->value],
                                                     network->signs[edge->index]};
    }
    return GRN_OK;
}

grn_status grn_prior_init(grn_pool *pool, const grn_dataset *data, grn_prior *prior)
{
    return list_edges(pool, data, data->prior, prior);
}

grn_status grn_dataset_set_prior(grn_dataset *dataset, const grn_network *prior)
{
    GRN_REQUIRE(dataset, dataset->genes);
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    if (prior) {
        grn_prior listed;
        GRN_TRY(list_edges(&pool, dataset, prior, &listed));
        const long long matched = listed.starts[dataset->genes->count],
                        all = grn_network_edge_count(prior);
        if (matched == 0)
            return GRN_FAIL(
                pool.ctx, GRN_ERROR_DATA,
                "none of the prior's %lld edges leads from a regulator to a gene of the data; "
                "check that both use the same kind of name, and that the regulator comes first",
                all);
        GRN_TRY(grn_pool_hold(&dataset->object.pool, prior));
        if (matched < all)
            grn_log(pool.ctx, GRN_LOG_WARNING,
                    "prior: %lld of %lld edges lead from a regulator to a gene of the data",
                    matched, all);
    }
    dataset->prior = prior;
    return GRN_OK;
}
