#include "evaluate/pairs.h"

#include <math.h>

#include "data/edges.h"
#include "exec/executor.h"

/* A network seen through the genes of both files. */
typedef struct {
    const grn_network *network;
    int64_t *regulators, *targets; /* by gene, or -1 */
} view;

typedef struct {
    const grn_pair_rules *rules;
    grn_names *genes; /* the gold standard's come first */
    int64_t gold_genes;
    view network, gold, excluded;
    bool *can_regulate, *can_be_target;
    double *priorities; /* by cell, for a file whose order is its ranking; otherwise NULL */
} universe;

static grn_status view_of(grn_pool *pool, const grn_names *genes, const grn_network *network,
                          view *seen)
{
    seen->network = network;
    GRN_TRY(grn_names_locate(pool, genes, network->regulators, &seen->regulators));
    return grn_names_locate(pool, genes, network->targets, &seen->targets);
}

static int64_t cell_in(const view *seen, int64_t from, int64_t to)
{
    if (!seen->network || seen->regulators[from] < 0 || seen->targets[to] < 0)
        return -1;
    return seen->targets[to] * seen->network->regulators->count + seen->regulators[from];
}

static double score_in(const view *seen, int64_t from, int64_t to)
{
    const int64_t cell = cell_in(seen, from, to);
    return cell < 0 ? (double)NAN : seen->network->scores[cell];
}

static bool has_edge_from(const view *gold, int64_t gene)
{
    for (int64_t cell = gold->regulators[gene]; cell >= 0 && cell < gold->network->cells;
         cell += gold->network->regulators->count)
        if (gold->network->scores[cell] > 0)
            return true;
    return false;
}

static grn_status mark_roles(grn_pool *pool, universe *all)
{
    const grn_pair_rules *rules = all->rules;
    GRN_NEW(pool, all->can_regulate, all->genes->count);
    GRN_NEW(pool, all->can_be_target, all->genes->count);
    for (int64_t gene = 0; gene < all->genes->count; gene++) {
        const char *name = all->genes->items[gene];
        const bool regulates =
            rules->dream5 ? has_edge_from(&all->gold, gene) : all->gold.regulators[gene] >= 0;
        all->can_regulate[gene] =
            (rules->all_pairs || regulates) &&
            (!rules->regulators || grn_names_find(rules->regulators, name) >= 0);
        all->can_be_target[gene] = (rules->all_pairs || !rules->dream5 || gene < all->gold_genes) &&
                                   (!rules->targets || grn_names_find(rules->targets, name) >= 0);
    }
    return GRN_OK;
}

typedef struct {
    double *priorities, next;
} countdown;

static grn_status count_down(void *user, const grn_entry *edges, int64_t count)
{
    countdown *ranks = user;
    for (int64_t i = 0; i < count; i++)
        ranks->priorities[edges[i].index] = ranks->next--;
    return GRN_OK;
}

/* DREAM5 has no ties: the order of the file is the ranking, or else the order that we write. */
static grn_status prioritise(grn_pool *pool, universe *all)
{
    const grn_network *network = all->network.network;
    GRN_NEW(pool, all->priorities, network->cells);
    countdown ranks = {all->priorities, (double)grn_network_edge_count(network)};
    if (!network->listed)
        return grn_visit_edges(pool->ctx, network, 0, count_down, &ranks);
    for (int64_t rank = 0; rank < network->listed_count; rank++)
        all->priorities[network->listed[rank]] = (double)(network->listed_count - rank);
    return GRN_OK;
}

static grn_status build_universe(grn_pool *pool, const grn_network *network,
                                 const grn_network *gold, universe *all)
{
    GRN_TRY(grn_network_genes(pool, gold, &all->genes));
    all->gold_genes = all->genes->count;
    GRN_TRY(grn_names_intern_all(all->genes, network->regulators));
    GRN_TRY(grn_names_intern_all(all->genes, network->targets));
    GRN_TRY(view_of(pool, all->genes, network, &all->network));
    GRN_TRY(view_of(pool, all->genes, gold, &all->gold));
    if (all->rules->excluded)
        GRN_TRY(view_of(pool, all->genes, all->rules->excluded, &all->excluded));
    if (all->rules->dream5)
        GRN_TRY(prioritise(pool, all));
    return mark_roles(pool, all);
}

static bool counts(const universe *all, int64_t from, int64_t to)
{
    const bool only_listed =
        !all->gold.network->edges_only && !all->rules->dream5 && !all->rules->all_pairs;
    return from != to && all->can_regulate[from] && all->can_be_target[to] &&
           !(only_listed && isnan(score_in(&all->gold, from, to)));
}

typedef struct {
    double key; /* what ranks it: above 0, or 0 if listed as 0, or NaN if not listed */
    double score;
    bool hit, excluded;
} pair;

static inline pair look_up(const universe *all, int64_t from, int64_t to)
{
    const int64_t cell = cell_in(&all->network, from, to);
    pair found = {.score = score_in(&all->network, from, to),
                  .hit = score_in(&all->gold, from, to) > 0,
                  .excluded = score_in(&all->excluded, from, to) > 0};
    found.key = cell >= 0 && all->priorities ? all->priorities[cell] : found.score;
    if (found.key == 0 && (all->priorities || all->network.network->edges_only))
        found.key = (double)NAN;
    return found;
}

static void add_pair(const universe *all, int64_t from, int64_t to, grn_ranked_pairs *ranked)
{
    pair found = look_up(all, from, to);
    if (all->rules->undirected) {
        if (from > to && counts(all, to, from))
            return;
        const pair back = look_up(all, to, from);
        found = (pair){fmax(found.key, back.key), fmax(found.score, back.score),
                       found.hit || back.hit, found.excluded || back.excluded};
    }
    if (found.excluded)
        return;
    if (found.key > 0) {
        struct grn_pair_keys *kind = found.hit ? &ranked->hits : &ranked->misses;
        kind->keys[kind->count++] = found.key;
        if (ranked->scores)
            ranked->scores[(int64_t)found.key] = found.score;
        return;
    }
    grn_tie_block *block = &ranked->last[found.key != 0];
    block->pairs++;
    block->hits += found.hit;
}

static grn_status tally_pairs(grn_pool *pool, const universe *all, grn_ranked_pairs *ranked)
{
    const grn_network *network = all->network.network;
    grn_pool *own = &ranked->object.pool;
    const int64_t most =
        GRN_MAX(grn_network_edge_count(network), all->priorities ? network->listed_count : 0);
    int64_t *regulators, count = 0;
    ranked->last[1].score = (double)NAN;
    GRN_NEW(own, ranked->misses.keys, most);
    GRN_NEW(own, ranked->hits.keys, GRN_MIN(most, all->gold.network->cells));
    if (all->priorities)
        GRN_NEW(own, ranked->scores, most + 1);
    GRN_NEW(pool, regulators, all->genes->count);
    for (int64_t gene = 0; gene < all->genes->count; gene++)
        if (all->can_regulate[gene])
            regulators[count++] = gene;
    for (int64_t to = 0; to < all->genes->count; to++) {
        GRN_TRY(grn_poll(pool->ctx));
        for (int64_t i = 0; i < count; i++)
            if (counts(all, regulators[i], to))
                add_pair(all, regulators[i], to, ranked);
    }
    GRN_TRY(grn_sort_values_descending(pool->ctx, ranked->misses.keys, ranked->misses.count));
    return grn_sort_values_descending(pool->ctx, ranked->hits.keys, ranked->hits.count);
}

/* If the keys are ranks, a later score may be higher, so a threshold could fall inside a join. */
static grn_status join_ties(grn_ranked_pairs *ranked)
{
    const int64_t misses = ranked->misses.count, hits = ranked->hits.count;
    GRN_NEW(&ranked->object.pool, ranked->blocks,
            hits + (ranked->scores ? misses : GRN_MIN(misses, hits + 1)) + GRN_COUNT(ranked->last));
    grn_tie_cursor at = {0};
    bool open = false;
    for (grn_tie_block tie; (tie = grn_next_tie(ranked, &at)).pairs > 0;) {
        const bool joinable = tie.hits == 0 && tie.score > 0 && !ranked->scores;
        if (open && joinable)
            ranked->blocks[ranked->block_count - 1].pairs += tie.pairs;
        else
            ranked->blocks[ranked->block_count++] = tie;
        open = joinable;
        ranked->tie_count++;
        ranked->pairs += tie.pairs;
        ranked->positives += tie.hits;
    }
    return GRN_OK;
}

grn_status grn_rank_pairs(grn_pool *pool, const grn_pair_rules *rules, const grn_network *network,
                          const grn_network *gold, grn_ranked_pairs **ranked)
{
    GRN_SCRATCH(scratch, pool->ctx);
    universe all = {.rules = rules};
    grn_ranked_pairs *made;
    GRN_NEW_OBJECT(pool, made);
    GRN_TRY(build_universe(&scratch, network, gold, &all));
    GRN_TRY(tally_pairs(&scratch, &all, made));
    GRN_TRY(join_ties(made));
    made->gold_genes = all.gold_genes;
    for (int64_t gene = 0; gene < all.gold_genes; gene++)
        made->gold_genes_missing +=
            all.network.regulators[gene] < 0 && all.network.targets[gene] < 0;
    *ranked = made;
    return GRN_OK;
}
