/* The pairs that a network stores are looked at one by one. All the others are counted a pair of
 * classes of genes at a time, so time follows the stored pairs. */
#include "evaluate/pairs.h"

#include "core/poll.h"
#include "data/classes.h"
#include "data/edges.h"

/* A network seen through the genes of both files. */
typedef struct {
    const grn_network *network;
    int64_t *regulators, *targets;           /* by gene, or -1 */
    int64_t *regulator_genes, *target_genes; /* the other way, or -1 */
} view;

enum {
    NETWORK,
    GOLD,
    EXCLUDED,
    VIEWS
};

typedef struct {
    grn_pair_rules rules;
    grn_names *genes; /* the gold standard's come first */
    int64_t gold_genes;
    view views[VIEWS];
    bool *can_regulate, *can_be_target;
    bool only_listed;    /* a pair counts only if the gold standard scores it */
    bool zeros_unlisted; /* a score of 0 says that the network does not list the pair */
    double *priorities;  /* by cell, for a file whose order is its ranking; otherwise NULL */
    grn_classes classes; /* of the genes that are alike, but for their stored pairs */
} universe;

static grn_status view_of(grn_pool *pool, const grn_names *genes, const grn_network *network,
                          view *seen)
{
    seen->network = network;
    GRN_TRY(grn_names_locate(pool, network->regulators, genes, &seen->regulator_genes));
    GRN_TRY(grn_names_locate(pool, network->targets, genes, &seen->target_genes));
    GRN_TRY(grn_names_locate(pool, genes, network->regulators, &seen->regulators));
    return grn_names_locate(pool, genes, network->targets, &seen->targets);
}

static inline bool has_genes(const view *seen, int64_t from, int64_t to)
{
    return seen->network && seen->regulators[from] >= 0 && seen->targets[to] >= 0;
}

static inline int64_t cell_in(const view *seen, int64_t from, int64_t to)
{
    return has_genes(seen, from, to)
               ? grn_find_cell(seen->network, seen->regulators[from], seen->targets[to])
               : -1;
}

/* `cell` is the pair's, or -1 for what it would score if it were not stored. */
static inline double score_in(const view *seen, int64_t from, int64_t to, int64_t cell)
{
    if (cell >= 0)
        return seen->network->scores[cell];
    return has_genes(seen, from, to) &&
                   grn_covers(&seen->network->coverage, seen->regulators[from], seen->targets[to])
               ? 0
               : (double)NAN;
}

/* By regulator. */
static grn_status mark_those_with_edges(grn_pool *pool, const grn_network *network, bool **marks)
{
    GRN_NEW(pool, *marks, network->regulators->count);
    for (int64_t cell = 0; cell < network->cells; cell++)
        if (network->scores[cell] > 0)
            (*marks)[grn_cell_regulator(network, cell)] = true;
    return GRN_OK;
}

static grn_status mark_roles(grn_pool *pool, universe *all)
{
    const grn_pair_rules *rules = &all->rules;
    const view *gold = &all->views[GOLD];
    bool *regulates = NULL;
    if (rules->dream5)
        GRN_TRY(mark_those_with_edges(pool, gold->network, &regulates));
    GRN_NEW(pool, all->can_regulate, all->genes->count);
    GRN_NEW(pool, all->can_be_target, all->genes->count);
    for (int64_t gene = 0; gene < all->genes->count; gene++) {
        const char *name = all->genes->items[gene];
        all->can_regulate[gene] =
            (rules->all_pairs || grn_flag_at(regulates, gold->regulators, gene)) &&
            (!rules->regulators || grn_names_find(rules->regulators, name) >= 0);
        all->can_be_target[gene] = (rules->all_pairs || !rules->dream5 || gene < all->gold_genes) &&
                                   (!rules->targets || grn_names_find(rules->targets, name) >= 0);
    }
    return GRN_OK;
}

static grn_status classify(grn_pool *pool, universe *all)
{
    grn_classes *classes = &all->classes;
    GRN_TRY(grn_classes_init(pool, all->genes->count, classes));
    grn_classes_split(classes, all->can_regulate, NULL);
    grn_classes_split(classes, all->can_be_target, NULL);
    for (const view *seen = all->views; seen < all->views + EXCLUDED; seen++) {
        const grn_coverage *coverage = &seen->network->coverage;
        grn_classes_split(classes, NULL, seen->regulators);
        grn_classes_split(classes, NULL, seen->targets);
        for (int64_t i = 0; i < coverage->count; i++) {
            grn_classes_split(classes, coverage->blocks[i].regulators, seen->regulators);
            grn_classes_split(classes, coverage->blocks[i].targets, seen->targets);
        }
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
    const grn_network *network = all->views[NETWORK].network;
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
    const grn_pair_rules *rules = &all->rules;
    GRN_TRY(grn_network_genes(pool, gold, &all->genes));
    all->gold_genes = all->genes->count;
    GRN_TRY(grn_names_intern_all(all->genes, network->regulators));
    GRN_TRY(grn_names_intern_all(all->genes, network->targets));
    GRN_TRY(view_of(pool, all->genes, network, &all->views[NETWORK]));
    GRN_TRY(view_of(pool, all->genes, gold, &all->views[GOLD]));
    if (rules->excluded)
        GRN_TRY(view_of(pool, all->genes, rules->excluded, &all->views[EXCLUDED]));
    all->only_listed = !gold->edges_only && !rules->dream5 && !rules->all_pairs;
    all->zeros_unlisted = rules->dream5 || network->edges_only;
    if (rules->dream5)
        GRN_TRY(prioritise(pool, all));
    GRN_TRY(mark_roles(pool, all));
    return classify(pool, all);
}

typedef struct {
    double key; /* what ranks it: above 0, or 0 if listed as 0, or NaN if not listed */
    double score;
    bool counts, hit, excluded;
    int first_view; /* that stores it, or VIEWS */
} pair;

static inline bool has_roles(const universe *all, int64_t from, int64_t to)
{
    return all->can_regulate[from] && all->can_be_target[to];
}

/* Unless `stored`, it is as if no network stored the pair. */
__attribute__((always_inline)) static inline pair look_up(const universe *all, int64_t from,
                                                          int64_t to, bool stored)
{
    const view *views = all->views;
    const int64_t cell = stored ? cell_in(&views[NETWORK], from, to) : -1,
                  gold_cell = stored ? cell_in(&views[GOLD], from, to) : -1,
                  excluded_cell = stored ? cell_in(&views[EXCLUDED], from, to) : -1;
    pair found = {
        .score = score_in(&views[NETWORK], from, to, cell),
        .counts = has_roles(all, from, to) &&
                  !(all->only_listed && isnan(score_in(&views[GOLD], from, to, gold_cell))),
        .hit = gold_cell >= 0 && views[GOLD].network->scores[gold_cell] > 0,
        .excluded = excluded_cell >= 0 && views[EXCLUDED].network->scores[excluded_cell] > 0,
        .first_view = cell >= 0            ? NETWORK
                      : gold_cell >= 0     ? GOLD
                      : excluded_cell >= 0 ? EXCLUDED
                                           : VIEWS};
    found.key = cell >= 0 && all->priorities ? all->priorities[cell] : found.score;
    if (found.key == 0 && all->zeros_unlisted)
        found.key = (double)NAN;
    return found;
}

static pair either_way(pair forth, pair back)
{
    return (pair){fmax(forth.key, back.key),       fmax(forth.score, back.score),
                  forth.counts || back.counts,     forth.hit || back.hit,
                  forth.excluded || back.excluded, GRN_MIN(forth.first_view, back.first_view)};
}

/* Adds so many pairs between two classes, as if they were not stored. The number may be negative.
 */
static void add_unstored(const universe *all, int64_t from_class, int64_t to_class, int64_t pairs,
                         grn_ranked_pairs *ranked)
{
    const int64_t from = all->classes.examples[from_class], to = all->classes.examples[to_class];
    pair found = look_up(all, from, to, false);
    if (all->rules.undirected)
        found = either_way(found, look_up(all, to, from, false));
    if (found.counts)
        ranked->last[found.key != 0].pairs += pairs;
}

static grn_status add_all_as_unstored(grn_context *ctx, const universe *all,
                                      grn_ranked_pairs *ranked)
{
    const grn_classes *classes = &all->classes;
    const bool undirected = all->rules.undirected;
    for (int64_t a = 0; a < classes->count; a++) {
        const int64_t size = classes->sizes[a];
        GRN_TRY(grn_poll(ctx));
        add_unstored(all, a, a, size * (size - 1) / (undirected ? 2 : 1), ranked);
        for (int64_t b = undirected ? a : 0; b < classes->count; b++)
            if (b != a)
                add_unstored(all, a, b, size * classes->sizes[b], ranked);
    }
    return GRN_OK;
}

static inline void add_pair(pair found, grn_ranked_pairs *ranked)
{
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

/* Adds a pair that a view stores, unless it is another's to add, and says whether it was its own.
 * That falls to the first view that stores it, and then to the direction from the earlier gene. */
static inline bool add_stored(const universe *all, int index, int64_t from, int64_t to,
                              grn_ranked_pairs *ranked)
{
    const bool undirected = all->rules.undirected;
    if (from == to || !(has_roles(all, from, to) || (undirected && has_roles(all, to, from))))
        return false;
    if (undirected && from > to && cell_in(&all->views[index], to, from) >= 0)
        return false;
    pair found = look_up(all, from, to, true);
    if (found.first_view < index)
        return false;
    if (undirected) {
        const pair back = look_up(all, to, from, true);
        if (back.first_view < index)
            return false;
        found = either_way(found, back);
    }
    if (found.counts && !found.excluded)
        add_pair(found, ranked);
    return true;
}

/* Whether every pair that a view stores has been met already, as when both networks are whole. */
static bool is_within_network(const universe *all, const view *seen)
{
    const grn_network *network = all->views[NETWORK].network;
    return !network->starts &&
           grn_names_overlap(seen->network->regulators, network->regulators) ==
               seen->network->regulators->count &&
           grn_names_overlap(seen->network->targets, network->targets) ==
               seen->network->targets->count;
}

/* Adds a view's pairs, and takes back each from those that were added as not stored. */
static grn_status add_view(grn_context *ctx, const universe *all, int index,
                           grn_ranked_pairs *ranked)
{
    GRN_SCRATCH(pool, ctx);
    const view *seen = &all->views[index];
    const grn_network *network = seen->network;
    if (!network || (index != NETWORK && is_within_network(all, seen)))
        return GRN_OK;
    const int64_t *class_of = all->classes.class_of;
    int64_t *met, *classes; /* of a row: how many regulators of each class, and which have any */
    GRN_NEW(&pool, met, all->classes.count);
    GRN_NEW(&pool, classes, all->classes.count);
    for (int64_t t = 0; t < network->targets->count; t++) {
        const int64_t to = seen->target_genes[t], first = grn_row_start(network, t),
                      end = grn_row_start(network, t + 1);
        int64_t count = 0;
        GRN_TRY(grn_poll(ctx));
        for (int64_t cell = first; to >= 0 && cell < end; cell++) {
            const int64_t from =
                seen->regulator_genes[network->sources ? network->sources[cell] : cell - first];
            if (from >= 0 && add_stored(all, index, from, to, ranked) && met[class_of[from]]++ == 0)
                classes[count++] = class_of[from];
        }
        for (const int64_t *each = classes; each < classes + count; each++) {
            add_unstored(all, *each, class_of[to], -met[*each], ranked);
            met[*each] = 0;
        }
    }
    return GRN_OK;
}

static grn_status tally_pairs(grn_context *ctx, const universe *all, grn_ranked_pairs *ranked)
{
    const grn_network *network = all->views[NETWORK].network;
    grn_pool *own = &ranked->object.pool;
    const int64_t most =
        GRN_MAX(grn_network_edge_count(network), all->priorities ? network->listed_count : 0);
    ranked->last[1].score = (double)NAN;
    GRN_NEW(own, ranked->misses.keys, most);
    GRN_NEW(own, ranked->hits.keys, GRN_MIN(most, all->views[GOLD].network->cells));
    if (all->priorities)
        GRN_NEW(own, ranked->scores, most + 1);
    GRN_TRY(add_all_as_unstored(ctx, all, ranked));
    for (int index = 0; index < VIEWS; index++)
        GRN_TRY(add_view(ctx, all, index, ranked));
    GRN_TRY(grn_sort_values_descending(ctx, ranked->misses.keys, ranked->misses.count));
    return grn_sort_values_descending(ctx, ranked->hits.keys, ranked->hits.count);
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
    universe all = {.rules = *rules};
    grn_ranked_pairs *made;
    GRN_NEW_OBJECT(pool, made);
    GRN_TRY(build_universe(&scratch, network, gold, &all));
    GRN_TRY(tally_pairs(pool->ctx, &all, made));
    GRN_TRY(join_ties(made));
    made->gold_genes = all.gold_genes;
    for (int64_t gene = 0; gene < all.gold_genes; gene++)
        made->gold_genes_missing +=
            all.views[NETWORK].regulators[gene] < 0 && all.views[NETWORK].targets[gene] < 0;
    *ranked = made;
    return GRN_OK;
}
