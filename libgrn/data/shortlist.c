#include "data/shortlist.h"

#include "core/poll.h"

enum {
    FIRST_ROOM = 8,
    ALLOCATION_BYTES = 128, /* what a pool adds to each */
    EACH_GENE_BYTES = 48
};

/* Drops the limits that another makes needless. If one axis lets through every edge that could be
 * kept, then neither axis matters. */
static grn_limits simplified(grn_limits limits, double regulators, double targets)
{
    const int64_t overall = limits.overall ? limits.overall : INT64_MAX;
    if ((double)limits.per_target >= regulators || (double)limits.per_regulator >= targets ||
        GRN_MAX(limits.per_target, limits.per_regulator) >= overall)
        return (grn_limits){.overall = overall};
    return limits;
}

static grn_status order_names(grn_pool *pool, const grn_names *names, int64_t **order,
                              int64_t **ranks)
{
    GRN_TRY(grn_names_sorted(pool, names, order));
    GRN_NEW(pool, *ranks, names->count);
    for (int64_t rank = 0; rank < names->count; rank++)
        (*ranks)[(*order)[rank]] = rank;
    return GRN_OK;
}

static int64_t column_count(const grn_shortlist *list)
{
    return list->columns ? list->columns->count : 0;
}

static struct grn_selection new_selection(const grn_shortlist *list, int64_t limit)
{
    struct grn_selection selection = {.best = grn_best_start(NULL, limit)};
    selection.best.extra_count = column_count(list);
    return selection;
}

grn_status grn_shortlist_init(grn_pool *pool, const grn_names *regulators, const grn_names *targets,
                              const grn_names *columns, grn_limits limits, grn_shortlist *list)
{
    limits = simplified(limits, (double)regulators->count, (double)targets->count);
    const bool by_gene = limits.per_target || limits.per_regulator;
    const int64_t for_targets = limits.per_target ? targets->count : 1,
                  for_regulators = limits.per_regulator ? regulators->count : 0;
    *list = (grn_shortlist){pool,
                            regulators,
                            targets,
                            columns,
                            .overall = by_gene ? limits.overall : 0,
                            .target_mask = limits.per_target ? -1 : 0,
                            .regulator_mask = limits.per_regulator ? -1 : 0,
                            .selection_count = for_targets + for_regulators};
    GRN_NEW(pool, list->of_targets, list->selection_count);
    list->of_regulators = list->of_targets + for_targets;
    for (int64_t t = 0; t < for_targets; t++)
        list->of_targets[t] = new_selection(list, by_gene ? limits.per_target : limits.overall);
    for (int64_t r = 0; r < for_regulators; r++)
        list->of_regulators[r] = new_selection(list, limits.per_regulator);
    GRN_NEW(pool, list->had_unscored, regulators->count);
    GRN_TRY(grn_names_locate(pool, targets, regulators, &list->self));
    GRN_TRY(order_names(pool, regulators, &list->regulator_order, &list->regulator_ranks));
    return order_names(pool, targets, &list->target_order, &list->target_ranks);
}

static grn_status enlarge(grn_pool *pool, struct grn_selection *selection, int64_t wanted)
{
    grn_best *best = &selection->best;
    const int64_t room = GRN_MIN(wanted, best->limit);
    grn_entry *entries;
    GRN_OBTAIN(entries,
               grn_pool_allocate(pool, room,
                                 sizeof *entries + (size_t)best->extra_count * sizeof(double)));
    double *extras = (void *)(entries + room);
    if (best->entries) {
        GRN_COPY(entries, best->entries, best->count);
        GRN_COPY(extras, best->extras, best->count * best->extra_count);
        grn_pool_drop(pool, best->entries);
    }
    best->entries = entries;
    best->extras = extras;
    selection->room = room;
    return GRN_OK;
}

grn_status grn_shortlist_reserve(grn_shortlist *list)
{
    const int64_t pairs = grn_product(list->regulators->count, list->targets->count);
    for (int64_t i = 0; i < list->selection_count; i++)
        if (list->of_targets[i].best.limit > 0)
            GRN_TRY(enlarge(list->pool, &list->of_targets[i], pairs));
    return GRN_OK;
}

static grn_status offer_to(grn_pool *pool, struct grn_selection *selection, grn_entry edge,
                           const double *columns)
{
    grn_best *best = &selection->best;
    if (edge.value < best->floor)
        return GRN_OK;
    if (best->count == selection->room && best->count < best->limit)
        GRN_TRY(enlarge(pool, selection, GRN_MAX(2 * selection->room, FIRST_ROOM)));
    grn_best_insert(best, edge, columns);
    return GRN_OK;
}

/* An edge's index is its place in the order of names, and its sign. */
grn_status grn_shortlist_offer(grn_shortlist *list, int64_t regulator, int64_t target, double score,
                               int8_t sign, const double *columns)
{
    if (regulator == list->self[target])
        return GRN_OK;
    if (isnan(score)) {
        list->had_unscored[regulator] = true;
        return GRN_OK;
    }
    const int64_t place =
        list->regulator_ranks[regulator] * list->targets->count + list->target_ranks[target];
    const grn_entry edge = {score, grn_with_sign(place, sign)};
    GRN_TRY(offer_to(list->pool, &list->of_targets[target & list->target_mask], edge, columns));
    return list->regulator_mask
               ? offer_to(list->pool, &list->of_regulators[regulator], edge, columns)
               : GRN_OK;
}

static int64_t key_of(const grn_shortlist *list, grn_entry edge)
{
    const int64_t place = grn_without_sign(edge.index), targets = list->targets->count;
    return grn_pair_key(list->regulator_order[place / targets],
                        list->target_order[place % targets]);
}

/* Every edge that any selection holds, once. */
static grn_status unite(grn_pool *pool, grn_shortlist *list, grn_network **network)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const struct grn_selection *first = list->of_targets, *end = first + list->selection_count;
    int64_t *cells, count = 0;
    for (const struct grn_selection *each = first; each < end; each++)
        count += each->best.count;
    GRN_NEW(&scratch, cells, count);
    count = 0;
    for (const struct grn_selection *each = first; each < end; each++)
        for (int64_t i = 0; i < each->best.count; i++)
            cells[count++] = key_of(list, each->best.entries[i]);
    grn_network *made;
    GRN_TRY(grn_network_new_sparse(pool, list->regulators, list->targets, cells, count, &made));
    GRN_TRY(grn_network_add_columns(made, list->columns));
    for (const struct grn_selection *each = first; each < end; each++) {
        const grn_best *best = &each->best;
        GRN_TRY(grn_poll(pool->ctx));
        for (int64_t i = 0; i < best->count; i++, cells++) {
            made->scores[*cells] = best->entries[i].value;
            made->signs[*cells] = grn_sign_in(best->entries[i].index);
            for (int64_t c = 0; c < best->extra_count; c++)
                made->columns[c][*cells] = best->extras[i * best->extra_count + c];
        }
        grn_pool_drop(list->pool, best->entries);
    }
    *network = made;
    return GRN_OK;
}

/* Starts again with the overall limit alone, and offers the edges that the axes let through. */
static grn_status apply_overall(grn_shortlist *list)
{
    GRN_SCRATCH(scratch, list->pool->ctx);
    grn_network *chosen;
    double *columns;
    GRN_TRY(unite(&scratch, list, &chosen));
    GRN_NEW(&scratch, columns, column_count(list));
    list->of_targets[0] = new_selection(list, list->overall);
    list->selection_count = 1;
    list->target_mask = list->regulator_mask = 0;
    for (int64_t cell = 0; cell < chosen->cells; cell++) {
        GRN_TRY(grn_poll_at(scratch.ctx, cell));
        grn_gather_columns(chosen, cell, columns);
        GRN_TRY(grn_shortlist_offer(list, chosen->sources[cell], chosen->destinations[cell],
                                    chosen->scores[cell], chosen->signs[cell], columns));
    }
    return GRN_OK;
}

grn_status grn_shortlist_finish(grn_pool *pool, grn_shortlist *list, grn_network **network)
{
    if (list->overall)
        GRN_TRY(apply_overall(list));
    GRN_TRY(unite(pool, list, network));
    GRN_NEW(&(*network)->object.pool, (*network)->had_unscored, list->regulators->count);
    GRN_COPY((*network)->had_unscored, list->had_unscored, list->regulators->count);
    return GRN_OK;
}

/* The most entries that the selections hold, given simplified limits. */
static double held(double regulators, double targets, grn_limits limits)
{
    const double by_gene =
        (double)limits.per_target * targets + (double)limits.per_regulator * regulators;
    return by_gene > 0 ? by_gene : fmin((double)limits.overall, regulators * targets);
}

double grn_shortlist_length(double regulators, double targets, grn_limits limits)
{
    limits = simplified(limits, regulators, targets);
    return fmin(fmin(held(regulators, targets, limits), regulators * targets),
                limits.overall ? (double)limits.overall : HUGE_VAL);
}

double grn_bytes_of_shortlist(double regulators, double targets, double columns, grn_limits limits)
{
    limits = simplified(limits, regulators, targets);
    const double selections =
        (limits.per_target ? targets : 1) + (limits.per_regulator ? regulators : 0);
    /* An edge is in a selection and in the network, with a key between them. */
    const double each_edge =
        sizeof(grn_entry) + GRN_SPARSE_PAIR_BYTES + sizeof(int64_t) + 2 * columns * sizeof(double);
    return held(regulators, targets, limits) * each_edge +
           selections * (sizeof(struct grn_selection) + ALLOCATION_BYTES) +
           (regulators + targets) * EACH_GENE_BYTES;
}
