#include "data/prior.h"

#include <float.h>

#include "data/network.h"

enum {
    MANY_GENES = 10000 /* to each be a regulator */
};

typedef struct {
    const grn_dataset *data;
    int64_t *regulators[GRN_MOST_PRIORS]; /* by a network's regulator: the dataset's, or -1 */
    int64_t *targets[GRN_MOST_PRIORS];    /* by measured gene: a network's target, or -1 */
    /* One gene's edges. The values sort as the dataset's regulators do, and an index is a cell x
     * GRN_MOST_PRIORS + its prior. */
    grn_entry *found;
} listing;

static int64_t find_edges(const listing *job, int64_t gene)
{
    int64_t count = 0;
    for (int64_t p = 0; p < job->data->prior_count; p++) {
        const grn_network *network = job->data->priors[p];
        const int64_t target = job->targets[p][gene];
        if (target < 0)
            continue;
        const int64_t end = grn_row_start(network, target + 1);
        for (int64_t cell = grn_row_start(network, target); cell < end; cell++) {
            const int64_t r = network->scores[cell] > 0
                                  ? job->regulators[p][grn_cell_regulator(network, cell)]
                                  : -1;
            if (r >= 0)
                job->found[count++] = (grn_entry){-(double)r, cell * GRN_MOST_PRIORS + p};
        }
    }
    return count;
}

/* Makes one edge of the entries from `entry` on that have its regulator, and returns their end. */
static const grn_entry *unite(const grn_dataset *data, const grn_entry *entry, const grn_entry *end,
                              grn_prior_edge *edge, float *weights)
{
    const int64_t regulator = (int64_t)-entry->value;
    bool activates = false, represses = false;
    GRN_ZERO(weights, data->prior_count);
    for (; entry < end && (int64_t)-entry->value == regulator; entry++) {
        const int64_t p = entry->index % GRN_MOST_PRIORS, cell = entry->index / GRN_MOST_PRIORS;
        const grn_network *network = data->priors[p];
        weights[p] = (float)fmin(fmax(network->scores[cell], (double)FLT_MIN), (double)FLT_MAX);
        activates |= network->signs[cell] > 0;
        represses |= network->signs[cell] < 0;
    }
    *edge = (grn_prior_edge){data->regulators.genes[regulator], (int8_t)(activates - represses)};
    return entry;
}

static grn_status start_listing(grn_pool *pool, const grn_dataset *data, listing *job)
{
    int64_t most = 0;
    *job = (listing){.data = data};
    for (int64_t p = 0; p < data->prior_count; p++) {
        const grn_network *network = data->priors[p];
        GRN_TRY(grn_names_locate(pool, network->regulators, data->regulators.names,
                                 &job->regulators[p]));
        GRN_TRY(grn_names_locate(pool, data->measured, network->targets, &job->targets[p]));
        most += network->regulators->count;
    }
    GRN_NEW(pool, job->found, most);
    return GRN_OK;
}

grn_status grn_prior_init(grn_pool *pool, const grn_dataset *data, grn_prior *prior)
{
    int64_t count = 0, capacities[2] = {1, 1};
    prior->count = data->prior_count;
    GRN_NEW(pool, prior->edges, capacities[0]);
    GRN_NEW(pool, prior->weights, capacities[1]);
    GRN_NEW(pool, prior->starts, data->genes->count + 1);
    if (prior->count == 0)
        return GRN_OK;
    GRN_SCRATCH(scratch, pool->ctx);
    listing job;
    GRN_TRY(start_listing(&scratch, data, &job));
    for (int64_t gene = 0; gene < data->genes->count; prior->starts[++gene] = count) {
        const int64_t found = grn_gene_is_measured(data, gene) ? find_edges(&job, gene) : 0;
        GRN_TRY(grn_sort_descending(pool->ctx, job.found, found));
        GRN_GROW(pool, prior->edges, capacities[0], count + found);
        GRN_GROW(pool, prior->weights, capacities[1], (count + found) * prior->count);
        for (const grn_entry *next = job.found; next < job.found + found; count++)
            next = unite(data, next, job.found + found, &prior->edges[count],
                         prior->weights + count * prior->count);
    }
    return GRN_OK;
}

grn_status grn_count_without_priors(grn_context *ctx, const grn_dataset *data,
                                    const grn_gene_subset *genes, double *count)
{
    GRN_SCRATCH(pool, ctx);
    int64_t *perturbing;
    GRN_TRY(grn_dataset_count_perturbed(&pool, data, &perturbing));
    *count = 0;
    for (const int64_t *gene = genes->genes; gene < genes->genes + genes->count; gene++)
        *count += grn_gene_is_measured(data, *gene) || perturbing[*gene] > 0;
    return GRN_OK;
}

grn_status grn_mark_known(grn_context *ctx, const grn_dataset *data, grn_network *network)
{
    GRN_SCRATCH(pool, ctx);
    grn_prior prior;
    int64_t *regulators; /* by gene */
    double *known;
    GRN_TRY(grn_prior_init(&pool, data, &prior));
    GRN_TRY(grn_names_locate(&pool, data->genes, network->regulators, &regulators));
    GRN_TRY(grn_network_add_column(network, "known", &known));
    for (int64_t t = 0; t < data->targets.count; t++) {
        const int64_t gene = data->targets.genes[t];
        for (int64_t i = prior.starts[gene]; i < prior.starts[gene + 1]; i++) {
            const int64_t cell = grn_find_cell(network, regulators[prior.edges[i].regulator], t);
            if (cell >= 0)
                known[cell] = network->scores[cell] > 0;
        }
    }
    return GRN_OK;
}

grn_status grn_set_regulators_with_priors(grn_dataset *data, grn_names *names)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    grn_prior prior;
    GRN_TRY(grn_prior_init(&pool, data, &prior));
    for (int64_t i = 0; i < prior.starts[data->genes->count]; i++)
        GRN_TRY(grn_names_intern(names, data->genes->items[prior.edges[i].regulator], NULL));
    return grn_dataset_match(&data->object.pool, data, names, "regulators", &data->regulators);
}

grn_status grn_dataset_narrow_regulators(grn_dataset *dataset)
{
    GRN_REQUIRE(dataset, dataset->genes);
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    if (dataset->prior_count == 0 || dataset->measured->count <= MANY_GENES ||
        !grn_regulators_are_open(dataset))
        return GRN_OK;
    grn_names *names;
    GRN_TRY(grn_names_new(&pool, &names));
    GRN_TRY(grn_set_regulators_with_priors(dataset, names));
    grn_log(pool.ctx, GRN_LOG_NOTE,
            "with no list of regulators for so many genes, the regulators are the prior's %lld; "
            "--regulators ranks others too",
            (long long)names->count);
    return GRN_OK;
}

double grn_prior_bytes(const grn_dataset *data)
{
    const double each_edge = sizeof(grn_prior_edge) + sizeof(float) * (double)data->prior_count;
    double bytes = 0;
    for (int64_t p = 0; p < data->prior_count; p++) {
        const grn_network *network = data->priors[p];
        bytes +=
            (network->starts ? GRN_SPARSE_PAIR_BYTES : GRN_PAIR_BYTES) * (double)network->cells +
            each_edge * (double)grn_network_edge_count(network);
    }
    return bytes;
}
