#include "data/regulons.h"

#include <math.h>

#include "core/order.h"
#include "core/poll.h"

grn_status grn_regulons_new(grn_pool *pool, grn_regulons **regulons)
{
    grn_regulons *made;
    GRN_NEW_OBJECT(pool, made);
    GRN_TRY(grn_names_new(&made->object.pool, &made->names));
    GRN_TRY(grn_names_new(&made->object.pool, &made->genes));
    *regulons = made;
    return GRN_OK;
}

grn_status grn_regulons_begin(grn_regulons *regulons, const char *name, const char *regulator,
                              const char *label, int8_t sign)
{
    grn_pool *pool = &regulons->object.pool;
    const int64_t place = regulons->names->count;
    grn_regulon regulon = {.sign = sign, .first = regulons->member_count};
    if (grn_names_find(regulons->names, name) >= 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA, "two regulons are named '%s'", name);
    GRN_NEW_TEXT(pool, regulon.regulator, regulator);
    if (label)
        GRN_NEW_TEXT(pool, regulon.label, label);
    GRN_GROW(pool, regulons->items, regulons->capacity, place + 1);
    regulons->items[place] = regulon;
    return grn_names_append(regulons->names, name);
}

grn_status grn_regulons_add(grn_regulons *regulons, const char *gene, double weight,
                            double stability)
{
    grn_member member = {.weight = weight, .stability = stability};
    if (weight == 0)
        return GRN_OK;
    GRN_TRY(grn_names_intern(regulons->genes, gene, &member.gene));
    GRN_GROW(&regulons->object.pool, regulons->members, regulons->member_capacity,
             regulons->member_count + 1);
    regulons->members[regulons->member_count++] = member;
    regulons->items[regulons->names->count - 1].count++;
    return GRN_OK;
}

typedef struct {
    int64_t *ranks;   /* by gene: its place among the names in order */
    int64_t *seen_in; /* by gene: the last regulon to have it, from 1 */
    grn_entry *order;
    grn_member *members;
} sorting;

static grn_status sort_members(grn_regulons *regulons, int64_t place, const sorting *room)
{
    grn_context *ctx = regulons->object.pool.ctx;
    grn_regulon *regulon = &regulons->items[place];
    const int64_t count = regulon->count;
    if (count == 0)
        return GRN_OK;
    grn_member *members = regulons->members + regulon->first;
    GRN_COPY(room->members, members, count);
    for (int64_t i = 0; i < count; i++)
        room->order[i] = (grn_entry){-(double)room->ranks[members[i].gene], i};
    GRN_TRY(grn_sort_descending(ctx, room->order, count));
    for (int64_t i = 0; i < count; i++)
        room->order[i].value = fabs(members[room->order[i].index].weight);
    GRN_TRY(grn_sort_descending(ctx, room->order, count));
    regulon->count = 0;
    for (int64_t i = 0; i < count; i++) {
        const grn_member member = room->members[room->order[i].index];
        if (room->seen_in[member.gene] != place + 1)
            members[regulon->count++] = member;
        room->seen_in[member.gene] = place + 1;
    }
    return GRN_OK;
}

grn_status grn_regulons_finish(grn_regulons *regulons)
{
    GRN_SCRATCH(pool, regulons->object.pool.ctx);
    const int64_t genes = regulons->genes->count;
    int64_t *by_name, largest = 0;
    sorting room;
    for (int64_t r = 0; r < regulons->names->count; r++)
        largest = GRN_MAX(largest, regulons->items[r].count);
    GRN_TRY(grn_names_sorted(&pool, regulons->genes, &by_name));
    GRN_NEW(&pool, room.ranks, genes);
    GRN_NEW(&pool, room.seen_in, genes);
    GRN_NEW(&pool, room.order, largest);
    GRN_NEW(&pool, room.members, largest);
    for (int64_t rank = 0; rank < genes; rank++)
        room.ranks[by_name[rank]] = rank;
    for (int64_t r = 0; r < regulons->names->count; r++) {
        GRN_TRY(grn_poll(pool.ctx));
        GRN_TRY(sort_members(regulons, r, &room));
    }
    return GRN_OK;
}

bool grn_has_stabilities(const grn_regulons *regulons)
{
    for (int64_t i = 0; i < regulons->member_count; i++)
        if (!isnan(regulons->members[i].stability))
            return true;
    return false;
}

int64_t grn_count_of_sign(const grn_regulons *regulons, int64_t regulon, int8_t sign)
{
    int64_t count = 0;
    for (int64_t i = 0; i < regulons->items[regulon].count; i++)
        count += grn_members_of(regulons, regulon)[i].weight * sign > 0;
    return count;
}

void grn_regulons_free(grn_regulons *regulons)
{
    grn_release(regulons);
}

const grn_network *grn_regulons_source(const grn_regulons *regulons)
{
    return regulons ? regulons->source : NULL;
}

int64_t grn_regulons_count(const grn_regulons *regulons)
{
    return regulons ? regulons->names->count : 0;
}

static bool has_regulon(const grn_regulons *regulons, int64_t regulon)
{
    return grn_in_range(regulon, grn_regulons_count(regulons));
}

const char *grn_regulons_name(const grn_regulons *regulons, int64_t regulon)
{
    return has_regulon(regulons, regulon) ? regulons->names->items[regulon] : NULL;
}

const char *grn_regulons_regulator(const grn_regulons *regulons, int64_t regulon)
{
    return has_regulon(regulons, regulon) ? regulons->items[regulon].regulator : NULL;
}

int64_t grn_regulons_size(const grn_regulons *regulons, int64_t regulon)
{
    return has_regulon(regulons, regulon) ? regulons->items[regulon].count : 0;
}

grn_status grn_regulons_member(const grn_regulons *regulons, int64_t regulon, int64_t member,
                               const char **gene, double *weight, double *stability)
{
    GRN_REQUIRE(regulons, grn_in_range(member, grn_regulons_size(regulons, regulon)));
    const grn_member *found = grn_members_of(regulons, regulon) + member;
    if (gene)
        *gene = regulons->genes->items[found->gene];
    if (weight)
        *weight = found->weight;
    if (stability)
        *stability = found->stability;
    return GRN_OK;
}
