/* The network of simulated cells: a cascade of regulators, with feedback, and their targets. */
#include "core/poll.h"
#include "simulate/cascade.h"
#include "simulate/poisson.h"

static const double LEAST_WEIGHT = 0.4, GREATEST_WEIGHT = 0.9, REPRESSION = 0.3;
/* The most that the sizes of the weights into a regulator add up to. Being below 1, it makes the
 * cascade a contraction, so loops settle and no depth of cascade amplifies without bound. */
static const double MAX_GAIN = 0.9;
enum {
    GENES_PER_REGULATOR = 10,
    LONGEST_LOOP = 4
};

static grn_status check_at_most(grn_context *ctx, const char *option, int64_t count,
                                const char *what, int64_t most)
{
    return count <= most ? GRN_OK
                         : GRN_FAIL(ctx, GRN_ERROR_OPTION, "%s is %lld, and there are only %lld %s",
                                    option, (long long)count, (long long)most, what);
}

grn_status grn_cascade_draw_roles(grn_pool *pool, const grn_cascade *model,
                                  grn_cascade_roles *roles)
{
    const int64_t genes = model->genes, unmeasured = model->unmeasured;
    int64_t regulators = model->regulators, perturbed = model->perturbed, *order;
    regulators = regulators > 0 ? regulators : grn_blocks(genes, GENES_PER_REGULATOR);
    perturbed = perturbed >= 0 ? perturbed : regulators;
    GRN_TRY(check_at_most(pool->ctx, "regulators", regulators, "genes", genes));
    GRN_TRY(check_at_most(pool->ctx, "perturbed", perturbed, "regulators", regulators));
    GRN_TRY(check_at_most(pool->ctx, "unmeasured", unmeasured, "perturbed genes", perturbed));
    if (unmeasured == genes)
        return GRN_FAIL(pool->ctx, GRN_ERROR_OPTION, "the options leave no gene measured");

    *roles = (grn_cascade_roles){.regulator_count = regulators, .perturbed_count = perturbed};
    GRN_NEW(pool, roles->regulators, genes);
    GRN_NEW(pool, roles->cascade, regulators);
    GRN_NEW(pool, roles->ranks, genes);
    GRN_NEW(pool, order, regulators);
    /* A dataset keeps its unmeasured genes last. Otherwise gene order tells nothing of roles. */
    grn_random random = grn_random_stream(pool->ctx->settings.seed, GRN_STREAM_PERTURBED_GENES, 0);
    for (int64_t i = 0; i < unmeasured; i++)
        roles->regulators[i] = genes - unmeasured + i;
    grn_random_permutation(&random, roles->regulators + unmeasured, genes - unmeasured);
    grn_random_permutation(&random, order, regulators);
    for (int64_t gene = 0; gene < genes; gene++)
        roles->ranks[gene] = -1;
    for (int64_t rank = 0; rank < regulators; rank++) {
        roles->cascade[rank] = roles->regulators[order[rank]];
        roles->ranks[roles->cascade[rank]] = rank;
    }
    return GRN_OK;
}

typedef struct {
    grn_pool *pool;
    const grn_cascade_roles *roles;
    grn_random random;
    int64_t *keys, count, capacity; /* the edges, which may repeat */
    int64_t *starts;                /* by rank, and one more: its first edge from the cascade */
} edge_list;

static grn_status add_edge(edge_list *edges, int64_t regulator, int64_t target)
{
    GRN_TRY(grn_poll_at(edges->pool->ctx, edges->count));
    GRN_GROW(edges->pool, edges->keys, edges->capacity, edges->count + 1);
    edges->keys[edges->count++] = grn_pair_key(regulator, target);
    return GRN_OK;
}

/* From among the first `candidates` of the cascade. */
static grn_status add_regulators(edge_list *edges, int64_t target, int64_t candidates, double links)
{
    const int64_t count = candidates > 0 ? grn_random_poisson(&edges->random, links) : 0;
    for (int64_t i = 0; i < count; i++)
        GRN_TRY(add_edge(edges, edges->roles->cascade[grn_random_below(&edges->random, candidates)],
                         target));
    return GRN_OK;
}

/* An edge from a regulator to one of its ancestors, so that it does close a loop. */
static grn_status add_feedback(edge_list *edges)
{
    const int64_t *starts = edges->starts;
    const int64_t last =
        edges->keys[grn_random_below(&edges->random, starts[edges->roles->regulator_count])];
    int64_t ancestor = grn_key_regulator(last);
    for (int64_t steps = grn_random_below(&edges->random, LONGEST_LOOP - 1); steps > 0; steps--) {
        const int64_t rank = edges->roles->ranks[ancestor], count = starts[rank + 1] - starts[rank];
        if (count > 0)
            ancestor = grn_key_regulator(
                edges->keys[starts[rank] + grn_random_below(&edges->random, count)]);
    }
    return add_edge(edges, grn_key_target(last), ancestor);
}

static grn_status draw_edges(const grn_cascade *model, edge_list *edges)
{
    const grn_cascade_roles *roles = edges->roles;
    const double links = model->links, feedback = model->feedback;
    GRN_NEW(edges->pool, edges->starts, roles->regulator_count + 1);
    for (int64_t rank = 0; rank < roles->regulator_count; rank++) {
        GRN_TRY(add_regulators(edges, roles->cascade[rank], rank, links));
        edges->starts[rank + 1] = edges->count;
    }
    const int64_t loops = llround((double)edges->count * feedback / (1 - feedback));
    for (int64_t gene = 0; gene < model->genes; gene++)
        if (roles->ranks[gene] < 0)
            GRN_TRY(add_regulators(edges, gene, roles->regulator_count, links));
    for (int64_t loop = 0; loop < loops; loop++)
        GRN_TRY(add_feedback(edges));
    return GRN_OK;
}

static void weigh_edges(grn_random *random, int64_t target, bool is_regulator, grn_network *truth,
                        double *weights)
{
    const int64_t first = truth->starts[target], end = truth->starts[target + 1];
    double gain = 0;
    for (int64_t cell = first; cell < end; cell++) {
        truth->scores[cell] = 1;
        truth->signs[cell] = grn_random_uniform(random) < REPRESSION ? -1 : 1;
        weights[cell] =
            LEAST_WEIGHT + (GREATEST_WEIGHT - LEAST_WEIGHT) * grn_random_uniform(random);
        gain += weights[cell];
    }
    for (int64_t cell = first; cell < end; cell++)
        weights[cell] *= truth->signs[cell] * (is_regulator ? fmin(MAX_GAIN / gain, 1) : 1);
}

grn_status grn_cascade_draw_network(grn_pool *pool, const grn_cascade *model, grn_network **truth)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_cascade_roles roles;
    grn_names *genes;
    double *weights;
    GRN_TRY(grn_cascade_draw_roles(&scratch, model, &roles));
    edge_list edges = {.pool = &scratch,
                       .roles = &roles,
                       .random =
                           grn_random_stream(pool->ctx->settings.seed, GRN_STREAM_TOPOLOGY, 0)};
    GRN_TRY(draw_edges(model, &edges));
    GRN_TRY(grn_names_from(pool, NULL, model->genes, "G", &genes));
    GRN_TRY(grn_network_new_sparse(pool, genes, genes, edges.keys, edges.count, truth));
    GRN_TRY(grn_network_add_column(*truth, "coefficient", &weights));
    for (int64_t gene = 0; gene < genes->count; gene++)
        weigh_edges(&edges.random, gene, roles.ranks[gene] >= 0, *truth, weights);
    return GRN_OK;
}
