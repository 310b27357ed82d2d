#include "io/datasets/hdf5/coordinates.h"

#include "io/datasets/embeddings.h"
#include "io/datasets/hdf5/members.h"

/* Reading two columns can mean reading all of them, and inflating whole chunks. */
enum {
    MOST_COLUMNS = 256,
    MOST_BAND_BYTES = 1 << 26,
    MOST_TRIES = 8
};

/* The first `width` columns of a matrix; or a list, if that is 1. */
static grn_status read_numbers(const grn_h5 *array, int64_t count, int64_t width, double **numbers)
{
    int64_t shape[2] = {0, 1};
    grn_h5_kind kind;
    GRN_TRY(grn_h5_shape(array, width > 1 ? 2 : 1, shape));
    GRN_TRY(grn_h5_kind_of(array, &kind));
    if (shape[0] != count || shape[1] < width || shape[1] > MOST_COLUMNS ||
        array->band_bytes > MOST_BAND_BYTES || (kind != GRN_H5_REALS && kind != GRN_H5_INTEGERS))
        return GRN_H5_FAIL(array, "%s does not hold coordinates", array->name);
    GRN_NEW(array->pool, *numbers, count * width);
    return grn_h5_read_columns(array, H5T_NATIVE_DOUBLE, 0, count, width, *numbers);
}

/* Of a data frame or an array of records: a pair of axes, or else the only two columns. */
static grn_status choose_axes(const grn_h5_members *columns, int64_t axes[2])
{
    const char *index;
    int64_t found = 0;
    for (axes[0] = 0; axes[0] < columns->names->count; axes[0]++)
        if ((axes[1] = grn_second_axis(columns->names, axes[0])) >= 0)
            return GRN_OK;
    GRN_TRY(grn_h5_text_attribute(&columns->group, "_index", &index));
    for (int64_t i = 0; i < columns->names->count; i++)
        if (strcmp(columns->names->items[i], index) != 0)
            axes[found++ > 0] = i;
    return found == 2 ? GRN_OK
                      : GRN_H5_FAIL(&columns->group, "%s has no pair of axes", columns->group.name);
}

static grn_status read_member(grn_pool *pool, grn_h5_members members, int64_t place, int64_t count,
                              const grn_embedding **embedding)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_h5 member;
    grn_h5_members columns;
    double *values[2];
    int64_t axes[2];
    members.group.pool = &scratch;
    GRN_TRY(grn_h5_get_member_at(&members, place, &member));
    GRN_TRY(grn_h5_list_members(&member, &columns));
    const int64_t stride = columns.names->count ? 1 : 2;
    if (columns.names->count) {
        GRN_TRY(choose_axes(&columns, axes));
        for (int i = 0; i < 2; i++) {
            GRN_TRY(grn_h5_get_member_at(&columns, axes[i], &member));
            GRN_TRY(read_numbers(&member, count, 1, &values[i]));
        }
    } else {
        GRN_TRY(read_numbers(&member, count, 2, &values[0]));
        values[1] = values[0] + 1;
    }
    if (!grn_has_places(values[0], values[1], stride, count))
        return GRN_H5_FAIL(&member, "%s does not spread the samples out", member.name);
    return grn_embedding_new(pool, members.names->items[place], values[0], values[1], stride, count,
                             embedding);
}

static grn_status search(grn_pool *pool, grn_h5 root, const char *name, int64_t count,
                         const grn_embedding **best)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_h5 group;
    grn_h5_members members;
    int *merits;
    root.pool = &scratch;
    GRN_TRY(grn_h5_find(&root, name, &group));
    GRN_TRY(grn_h5_list_members(&group, &members));
    const grn_names *names = members.names;
    GRN_NEW(&scratch, merits, names->count);
    for (int64_t i = 0; i < names->count; i++)
        merits[i] = grn_embedding_merit(names->items[i]);
    for (int tries = 0; tries < GRN_MIN(MOST_TRIES, names->count); tries++) {
        int64_t next = 0;
        for (int64_t i = 1; i < names->count; i++)
            next = merits[i] > merits[next] ? i : next;
        if (merits[next] == 0 || !grn_embedding_beats(names->items[next], *best))
            break;
        merits[next] = 0;
        const grn_status status = read_member(pool, members, next, count, best);
        if (!grn_h5_is_unreadable(status))
            return status;
    }
    return GRN_OK;
}

grn_status grn_h5_find_embedding(grn_pool *pool, const grn_h5 *root, const char *group,
                                 int64_t count, const grn_embedding **best)
{
    const grn_status status = search(pool, *root, group, count, best);
    return grn_h5_is_unreadable(status) ? GRN_OK : status;
}
