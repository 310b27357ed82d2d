/* Random regulatory networks. */
#include <math.h>

#include "core/poll.h"
#include "core/random.h"
#include "simulate/simulator.h"

enum {
    GENES,
    TOPOLOGY,
    LINKS,
    POWER,
    DEGREE,
    REPRESSION
};
const grn_option_spec grn_topology_options[] = {
    [GENES] = {"genes", GRN_OPTION_INT, "100", "2 to 1000000", "genes in a random network"},
    [TOPOLOGY] = {"topology", GRN_OPTION_CHOICE, "barabasi-albert", "barabasi-albert|erdos-renyi",
                  "the kind of random network"},
    [LINKS] = {"links", GRN_OPTION_INT, "1", "1 to 100",
               "barabasi-albert: older genes that regulate each new one"},
    [POWER] = {"power", GRN_OPTION_REAL, "1", "0 to 10",
               "barabasi-albert: a gene is chosen with weight degree^power + 1"},
    [DEGREE] = {"degree", GRN_OPTION_REAL, "2", "0 to 1000000",
                "erdos-renyi: the mean number of edges at a gene"},
    [REPRESSION] = {"repression", GRN_OPTION_REAL, "0.5", "0 to 1",
                    "the chance that an edge of unknown sign represses; slc has no such edges"},
    {0},
};

/* These options follow the generator's own. */
static double setting(const grn_options *options, int which)
{
    return grn_options_find(options, grn_topology_options[which].name)->number;
}

static int64_t draw_by_weight(grn_random *random, const double *weights, int64_t count)
{
    double total = 0;
    for (int64_t i = 0; i < count; i++)
        total += weights[i];
    double left = total * grn_random_uniform(random);
    int64_t chosen = 0;
    for (int64_t i = 0; i < count && left >= 0; i++) {
        chosen = weights[i] > 0 ? i : chosen;
        left -= weights[i];
    }
    return chosen;
}

static grn_status grow_barabasi_albert(grn_pool *pool, const grn_options *options,
                                       grn_random *random, grn_network *network)
{
    const int64_t genes = network->targets->count, links = (int64_t)setting(options, LINKS);
    const double power = setting(options, POWER);
    int64_t *gene_of, *degrees, *chosen;
    double *weights;
    GRN_NEW(pool, gene_of, genes);
    GRN_NEW(pool, degrees, genes);
    GRN_NEW(pool, chosen, links + 1);
    GRN_NEW(pool, weights, genes);
    grn_random_permutation(random, gene_of, genes); /* so that gene order tells nothing of hubs */
    for (int64_t node = 0; node < genes; node++) {
        GRN_TRY(grn_poll(pool->ctx));
        const int64_t count = GRN_MIN(links, node);
        for (int64_t link = 0; link < count; link++) {
            chosen[link] = draw_by_weight(random, weights, node);
            weights[chosen[link]] = 0;
            degrees[chosen[link]]++;
            grn_network_set(network, gene_of[chosen[link]], gene_of[node], 1, GRN_SIGN_UNKNOWN);
        }
        chosen[count] = node;
        degrees[node] = count;
        for (int64_t i = 0; i <= count; i++)
            weights[chosen[i]] = pow((double)degrees[chosen[i]], power) + 1;
    }
    return GRN_OK;
}

static grn_status draw_erdos_renyi(grn_context *ctx, const grn_options *options, grn_random *random,
                                   grn_network *network)
{
    const int64_t genes = network->targets->count;
    const double chance = setting(options, DEGREE) / (double)(genes - 1);
    for (int64_t first = 0; first < genes; first++) {
        GRN_TRY(grn_poll(ctx));
        for (int64_t second = 0; second < first; second++) {
            if (grn_random_uniform(random) >= chance)
                continue;
            const bool forward = grn_random_below(random, 2);
            grn_network_set(network, forward ? first : second, forward ? second : first, 1,
                            GRN_SIGN_UNKNOWN);
        }
    }
    return GRN_OK;
}

static grn_status copy_edges(grn_pool *pool, const grn_network *given, grn_network **network)
{
    grn_names *genes;
    int64_t *targets;
    GRN_TRY(grn_network_genes(pool, given, &genes));
    if (genes->count == 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA, "the network to simulate has no genes");
    GRN_TRY(grn_names_locate(pool, given->targets, genes, &targets));
    GRN_TRY(grn_network_new(pool, genes, genes, network));
    for (int64_t cell = 0; cell < given->cells; cell++)
        if (given->scores[cell] > 0)
            grn_network_set(*network, grn_cell_regulator(given, cell),
                            targets[grn_cell_target(given, cell)], 1, given->signs[cell]);
    return GRN_OK;
}

static grn_status draw_edges(grn_pool *pool, const grn_options *options, grn_random *random,
                             grn_network **network)
{
    const int64_t count = (int64_t)setting(options, GENES);
    grn_names *genes;
    GRN_TRY(grn_names_from(pool, NULL, count, "G", &genes));
    GRN_TRY(grn_network_new(pool, genes, genes, network));
    return setting(options, TOPOLOGY) == 0 ? grow_barabasi_albert(pool, options, random, *network)
                                           : draw_erdos_renyi(pool->ctx, options, random, *network);
}

grn_status grn_topology_make(grn_pool *pool, const grn_options *options, const grn_network *given,
                             grn_network **truth)
{
    grn_random random = grn_random_stream(pool->ctx->settings.seed, GRN_STREAM_TOPOLOGY, 0);
    GRN_TRY(given ? copy_edges(pool, given, truth) : draw_edges(pool, options, &random, truth));
    grn_network *network = *truth;
    const double repression = setting(options, REPRESSION);
    for (int64_t cell = 0; cell < network->cells; cell++)
        if (network->scores[cell] > 0 && network->signs[cell] == GRN_SIGN_UNKNOWN)
            network->signs[cell] = grn_sign_of(grn_random_uniform(&random) - repression);
    return GRN_OK;
}

int64_t grn_shuffled_regulators(const grn_network *truth, int64_t gene, grn_random *random,
                                grn_entry *regulators)
{
    const int64_t genes = truth->targets->count;
    int64_t count = 0;
    for (int64_t regulator = 0; regulator < genes; regulator++) {
        if (truth->signs[gene * genes + regulator] == GRN_SIGN_UNKNOWN)
            continue;
        const int64_t place = grn_random_below(random, count + 1);
        regulators[count++] = regulators[place];
        regulators[place] = (grn_entry){truth->signs[gene * genes + regulator], regulator};
    }
    return count;
}
