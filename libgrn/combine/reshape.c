/* Networks made from one other: cut at a threshold, narrowed to some genes or to its best edges, or
 * made symmetric. */
#include "combine/combiner.h"
#include "core/poll.h"
#include "core/text.h"

/* Where each regulator and target of one network is in another, or -1. */
typedef struct {
    int64_t *regulators, *targets;
} gene_map;

static grn_status map_genes(grn_pool *pool, const grn_names *regulators, const grn_names *targets,
                            const grn_names *other_regulators, const grn_names *other_targets,
                            gene_map *map)
{
    GRN_TRY(grn_names_locate(pool, regulators, other_regulators, &map->regulators));
    return grn_names_locate(pool, targets, other_targets, &map->targets);
}

/* Room for the pairs of a sparse network that `map` leads to, but for those that would score 0
 * anyway. */
static grn_status new_sparse_copy(grn_pool *pool, const grn_network *from,
                                  const grn_names *regulators, const grn_names *targets,
                                  gene_map map, double threshold, grn_network **copy)
{
    GRN_SCRATCH(scratch, pool->ctx);
    int64_t *keys, count = 0;
    GRN_NEW(&scratch, keys, from->cells);
    for (int64_t cell = 0; cell < from->cells; cell++) {
        const int64_t r = from->sources[cell], t = from->destinations[cell];
        if (map.regulators[r] >= 0 && map.targets[t] >= 0 &&
            !(from->scores[cell] <= threshold && grn_unstored_score(from, r, t) == 0))
            keys[count++] = grn_pair_key(map.regulators[r], map.targets[t]);
    }
    gene_map back;
    GRN_TRY(grn_network_new_sparse(pool, regulators, targets, keys, count, copy));
    GRN_TRY(map_genes(&scratch, regulators, targets, from->regulators, from->targets, &back));
    return grn_network_cover(*copy, &from->coverage, back.regulators, back.targets);
}

/* The pairs of `from` among these genes, with 0 for those that do not score above `threshold`. */
static grn_status copy_pairs(grn_pool *pool, const grn_network *from, const grn_names *regulators,
                             const grn_names *targets, double threshold, grn_network **copy)
{
    gene_map map;
    grn_network *to;
    GRN_TRY(map_genes(pool, from->regulators, from->targets, regulators, targets, &map));
    GRN_TRY(from->starts ? new_sparse_copy(pool, from, regulators, targets, map, threshold, &to)
                         : grn_network_new(pool, regulators, targets, &to));
    GRN_TRY(grn_network_add_columns(to, from->column_names));
    to->edges_only = from->edges_only;
    const int64_t columns = grn_network_column_count(from);
    for (int64_t t = 0; t < from->targets->count; t++) {
        GRN_TRY(grn_poll(pool->ctx));
        const int64_t first = grn_row_start(from, t), end = grn_row_start(from, t + 1);
        const int64_t target = map.targets[t], start = target < 0 ? 0 : grn_row_start(to, target);
        for (int64_t old = first; target >= 0 && old < end; old++) {
            const int64_t r = map.regulators[from->sources ? from->sources[old] : old - first];
            if (r < 0 || from->scores[old] <= threshold)
                continue;
            const int64_t cell = to->starts ? grn_find_cell(to, r, target) : start + r;
            to->scores[cell] = from->scores[old];
            to->signs[cell] = from->signs[old];
            for (int64_t c = 0; c < columns; c++)
                to->columns[c][cell] = from->columns[c][old];
        }
    }
    *copy = grn_retain(to);
    return GRN_OK;
}

grn_status grn_network_threshold(const grn_network *network, double threshold, grn_network **cut)
{
    GRN_REQUIRE(network, threshold >= 0 && cut);
    GRN_SCRATCH(pool, network->object.pool.ctx);
    return copy_pairs(&pool, network, network->regulators, network->targets, threshold, cut);
}

grn_status grn_network_keep_best(const grn_network *network, int64_t overall, int64_t per_target,
                                 int64_t per_regulator, grn_network **best)
{
    GRN_REQUIRE(network, overall >= 0 && per_target >= 0 && per_regulator >= 0 && best);
    GRN_SCRATCH(pool, network->object.pool.ctx);
    grn_network *made;
    GRN_TRY(
        grn_network_best(&pool, network, (grn_limits){overall, per_target, per_regulator}, &made));
    made->edges_only = network->edges_only;
    *best = grn_retain(made);
    return GRN_OK;
}

static grn_status common_names(grn_pool *pool, const grn_names *own, const grn_names *listed,
                               grn_names **common)
{
    GRN_TRY(grn_names_new(pool, common));
    for (int64_t i = 0; i < own->count; i++)
        if (grn_names_find(listed, own->items[i]) >= 0)
            GRN_TRY(grn_names_append(*common, own->items[i]));
    return GRN_OK;
}

grn_status grn_network_keep_genes(const grn_network *network, const char *const *names,
                                  int64_t count, grn_network **smaller)
{
    GRN_REQUIRE(network, names && count > 0 && smaller);
    GRN_SCRATCH(pool, network->object.pool.ctx);
    grn_names *listed, *regulators, *targets;
    GRN_TRY(grn_names_from(&pool, names, count, NULL, &listed));
    GRN_TRY(common_names(&pool, network->regulators, listed, &regulators));
    GRN_TRY(common_names(&pool, network->targets, listed, &targets));
    grn_examples missing = {0};
    for (int64_t i = 0; i < count; i++)
        if (grn_names_find(regulators, names[i]) < 0 && grn_names_find(targets, names[i]) < 0)
            grn_examples_add(&missing, names[i]);
    if (missing.count == count)
        return GRN_FAIL(pool.ctx, GRN_ERROR_DATA,
                        "none of the %lld genes (%s) is in the network; check that both use the "
                        "same kind of name",
                        (long long)count, missing.text);
    if (missing.count)
        grn_log(pool.ctx, GRN_LOG_WARNING, "genes: %lld of %lld matched; not in the network: %s",
                (long long)(count - missing.count), (long long)count, missing.text);
    return copy_pairs(&pool, network, regulators, targets, -1, smaller);
}

static grn_status reverse_sparse(grn_pool *pool, const grn_network *network, grn_network **reversed)
{
    GRN_SCRATCH(scratch, pool->ctx);
    int64_t *cells;
    GRN_NEW(&scratch, cells, network->cells);
    for (int64_t cell = 0; cell < network->cells; cell++)
        cells[cell] = grn_pair_key(network->destinations[cell], network->sources[cell]);
    GRN_TRY(grn_network_new_sparse(pool, network->targets, network->regulators, cells,
                                   network->cells, reversed));
    for (int64_t cell = 0; cell < network->cells; cell++) {
        (*reversed)->scores[cells[cell]] = network->scores[cell];
        (*reversed)->signs[cells[cell]] = network->signs[cell];
    }
    grn_coverage coverage;
    GRN_TRY(grn_coverage_transposed(&scratch, &network->coverage, &coverage));
    return grn_network_cover(*reversed, &coverage, NULL, NULL);
}

static grn_status reverse_dense(grn_pool *pool, const grn_network *network, grn_network **reversed)
{
    GRN_TRY(grn_network_new(pool, network->targets, network->regulators, reversed));
    GRN_TRY(grn_network_copy_scores(network, (*reversed)->scores));
    return grn_network_copy_signs(network, (*reversed)->signs);
}

/* The cell of an edge between these places, either of which may be -1; or else -1. */
static int64_t find_edge(const grn_network *network, int64_t regulator, int64_t target)
{
    const int64_t cell =
        regulator >= 0 && target >= 0 ? grn_find_cell(network, regulator, target) : -1;
    return cell >= 0 && network->scores[cell] > 0 ? cell : -1;
}

/* Each edge takes the further values of its stronger direction, or of its weaker, and its own if
 * they tie. */
static grn_status take_columns(grn_pool *pool, const grn_network *from, bool weaker,
                               grn_network *symmetric)
{
    gene_map along, against;
    GRN_TRY(grn_network_add_columns(symmetric, from->column_names));
    GRN_TRY(map_genes(pool, symmetric->regulators, symmetric->targets, from->regulators,
                      from->targets, &along));
    GRN_TRY(map_genes(pool, symmetric->regulators, symmetric->targets, from->targets,
                      from->regulators, &against));
    for (int64_t cell = 0; cell < symmetric->cells; cell++) {
        GRN_TRY(grn_poll_at(pool->ctx, cell));
        if (!(symmetric->scores[cell] > 0))
            continue;
        const int64_t r = grn_cell_regulator(symmetric, cell), t = grn_cell_target(symmetric, cell),
                      own = find_edge(from, along.regulators[r], along.targets[t]),
                      other = find_edge(from, against.targets[t], against.regulators[r]);
        const bool turned =
            own < 0 || (other >= 0 && (weaker ? from->scores[other] < from->scores[own]
                                              : from->scores[other] > from->scores[own]));
        for (int64_t c = 0; c < from->column_names->count; c++)
            symmetric->columns[c][cell] = from->columns[c][turned ? other : own];
    }
    return GRN_OK;
}

grn_status grn_network_symmetrise(const grn_network *network, const char *rule,
                                  grn_network **symmetric)
{
    GRN_REQUIRE(network, rule && symmetric);
    GRN_SCRATCH(pool, network->object.pool.ctx);
    if (!grn_text_is(rule, "max|min|mean"))
        return GRN_FAIL(pool.ctx, GRN_ERROR_OPTION,
                        "a network is made symmetric by max, min or mean, not '%s'", rule);
    grn_combiner *combiner;
    grn_network *reversed, *made;
    GRN_TRY(grn_combiner_new(pool.ctx, rule, &combiner));
    GRN_TRY(grn_pool_defer(&pool, grn_release, combiner));
    GRN_TRY((network->starts ? reverse_sparse : reverse_dense)(&pool, network, &reversed));
    reversed->edges_only = network->edges_only;
    GRN_TRY(grn_combine(&pool, combiner, (const grn_network *[]){network, reversed}, 2,
                        (grn_retention){0}, false, &made));
    if (network->column_names)
        GRN_TRY(take_columns(&pool, network, combiner->rule == &grn_rule_min, made));
    made->edges_only = network->edges_only;
    *symmetric = grn_retain(made);
    return GRN_OK;
}
