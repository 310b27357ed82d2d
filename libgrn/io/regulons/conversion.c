#include "io/regulons/conversion.h"

#include "core/poll.h"
#include "data/edges.h"
#include "io/regulons/set_names.h"

grn_status grn_regulons_add_network(grn_regulons *regulons, const grn_network *network,
                                    const int64_t *order, int64_t fewest)
{
    GRN_SCRATCH(pool, regulons->object.pool.ctx);
    const double *stabilities = grn_network_find_column(network, "stability");
    grn_outgoing edges;
    GRN_TRY(grn_list_outgoing(&pool, network, &edges));
    for (int64_t place = 0; place < network->regulators->count; place++) {
        const int64_t r = order ? order[place] : place;
        const char *name = network->regulators->items[r];
        if (edges.starts[r + 1] - edges.starts[r] < fewest)
            continue;
        GRN_TRY(grn_poll(pool.ctx));
        GRN_TRY(grn_regulons_begin(regulons, name, name, NULL, GRN_SIGN_UNKNOWN));
        for (int64_t i = edges.starts[r]; i < edges.starts[r + 1]; i++) {
            const int64_t cell = edges.cells[i];
            GRN_TRY(grn_regulons_add(
                regulons, network->targets->items[grn_cell_target(network, cell)],
                grn_signed_score(network, cell), stabilities ? stabilities[cell] : (double)NAN));
        }
    }
    return GRN_OK;
}

grn_status grn_regulons_of_network(grn_pool *pool, const grn_network *network,
                                   grn_regulons **regulons)
{
    GRN_TRY(grn_regulons_new(pool, regulons));
    GRN_TRY(grn_pool_hold(&(*regulons)->object.pool, network));
    (*regulons)->source = network;
    GRN_TRY(grn_regulons_add_network(*regulons, network, NULL, 1));
    if ((*regulons)->names->count == 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA, "the network has no edges, and so no regulons");
    return grn_regulons_finish(*regulons);
}

/* The sign that its name states, if all its members bear that out. */
static void settle_sign(grn_regulons *regulons, int64_t regulon)
{
    grn_regulon *item = &regulons->items[regulon];
    if (grn_count_of_sign(regulons, regulon, item->sign) < item->count)
        item->sign = GRN_SIGN_UNKNOWN;
}

grn_status grn_regulons_of_listing(grn_pool *pool, const grn_listing *list, grn_regulons **regulons)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const int64_t stability = grn_names_find(list->column_names, "stability"),
                  columns = list->column_names->count;
    grn_entry *order;
    GRN_NEW(&scratch, order, list->count);
    for (int64_t i = 0; i < list->count; i++)
        order[i] = (grn_entry){-(double)grn_key_regulator(list->ends[i]), i};
    GRN_TRY(grn_sort_descending(pool->ctx, order, list->count));
    GRN_TRY(grn_regulons_new(pool, regulons));
    for (int64_t next = 0; next < list->count;) {
        const char *name = list->regulators->items[(int64_t)-order[next].value], *regulator;
        const grn_set_name parsed = grn_parse_set_name(name);
        GRN_TRY(grn_poll(pool->ctx));
        GRN_TRY(grn_regulator_of_set(&scratch, name, &regulator));
        GRN_TRY(grn_regulons_begin(*regulons, name, regulator, parsed.label, parsed.sign));
        for (const int64_t end = grn_tie_end(order, next, list->count); next < end; next++) {
            const int64_t i = order[next].index;
            GRN_TRY(grn_regulons_add(*regulons, list->targets->items[grn_key_target(list->ends[i])],
                                     copysign(list->values[i], list->signs[i]),
                                     stability >= 0 ? list->columns[i * columns + stability]
                                                    : (double)NAN));
        }
        settle_sign(*regulons, (*regulons)->names->count - 1);
    }
    if ((*regulons)->member_count == 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA, "the regulons have no members");
    return grn_regulons_finish(*regulons);
}

grn_status grn_regulons_of_enrichments(grn_pool *pool, const grn_enrichments *found,
                                       grn_regulons **regulons)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_entry *order;
    GRN_NEW(&scratch, order, found->count);
    for (int64_t i = 0; i < found->count; i++)
        order[i] = (grn_entry){-(double)found->rows[i].regulon, i};
    GRN_TRY(grn_sort_descending(pool->ctx, order, found->count));
    GRN_TRY(grn_regulons_new(pool, regulons));
    for (int64_t i = 0; i < found->count; i++) {
        const grn_enrichment *row = &found->rows[order[i].index];
        GRN_TRY(grn_poll(pool->ctx));
        if (row->regulon == (*regulons)->names->count)
            GRN_TRY(grn_regulons_begin(*regulons, found->regulons->items[row->regulon],
                                       row->regulator, NULL, row->sign));
        for (int64_t m = row->first; m < row->first + row->count; m++)
            GRN_TRY(grn_regulons_add(*regulons, found->genes->items[found->members[m].gene],
                                     found->members[m].weight, found->members[m].stability));
    }
    GRN_TRY(grn_pool_hold(&(*regulons)->object.pool, found));
    (*regulons)->enrichments = found;
    return grn_regulons_finish(*regulons);
}

grn_status grn_network_of_regulons(grn_pool *pool, const grn_regulons *regulons,
                                   grn_network **network)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const bool stabilities = grn_has_stabilities(regulons);
    grn_listing list;
    GRN_TRY(grn_listing_start(&scratch, &list));
    if (stabilities)
        GRN_TRY(grn_names_append(list.column_names, "stability"));
    for (int64_t r = 0; r < regulons->names->count; r++) {
        const grn_member *members = grn_members_of(regulons, r);
        GRN_TRY(grn_poll(pool->ctx));
        for (int64_t i = 0; i < regulons->items[r].count; i++) {
            GRN_TRY(grn_listing_add(&list, regulons->items[r].regulator,
                                    regulons->genes->items[members[i].gene], members[i].weight,
                                    GRN_SIGN_POSITIVE));
            if (stabilities)
                list.columns[list.count - 1] = members[i].stability;
        }
    }
    if (list.count == 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA, "the regulons have no members");
    return grn_listing_finish(pool, &list, network);
}

grn_status grn_regulons_from_network(const grn_network *network, grn_regulons **regulons)
{
    GRN_REQUIRE(network, regulons);
    GRN_SCRATCH(pool, network->object.pool.ctx);
    grn_regulons *made;
    GRN_TRY(grn_regulons_of_network(&pool, network, &made));
    *regulons = grn_retain(made);
    return GRN_OK;
}

grn_status grn_regulons_to_network(const grn_regulons *regulons, grn_network **network)
{
    GRN_REQUIRE(regulons, network);
    GRN_SCRATCH(pool, regulons->object.pool.ctx);
    grn_network *made;
    GRN_TRY(grn_network_of_regulons(&pool, regulons, &made));
    *network = grn_retain(made);
    return GRN_OK;
}
