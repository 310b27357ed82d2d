#include "io/datasets/hdf5/frames.h"

/* The lists that make up a column. A categorical one has codes, and a nullable one a mask. */
typedef struct {
    grn_h5 values, codes, mask;
} stored_column;

static grn_status find_old_categories(const grn_h5 *root, const grn_h5 *frame, const grn_h5 *column,
                                      grn_h5 *categories)
{
    grn_h5 store;
    char name[GRN_MESSAGE_SIZE];
    grn_format(root->pool->ctx, name, sizeof name, "%s%s", strrchr(column->name, '/') + 1,
               column->field ? "_categories" : "");
    GRN_TRY(column->field ? grn_h5_find(root, "uns", &store)
                          : grn_h5_find(frame, "__categories", &store));
    store.pool = column->pool;
    return grn_h5_find(&store, name, categories);
}

static grn_status find_lists(const grn_h5 *root, const grn_h5 *frame, const grn_h5 *column,
                             stored_column *lists)
{
    lists->codes.id = lists->mask.id = H5I_INVALID_HID;
    if (!grn_h5_is_group(column)) {
        GRN_TRY(find_old_categories(root, frame, column, &lists->values));
        *(grn_h5_exists(&lists->values) ? &lists->codes : &lists->values) = *column;
        return GRN_OK;
    }
    GRN_TRY(grn_h5_find(column, "codes", &lists->codes));
    if (!grn_h5_exists(&lists->codes)) {
        GRN_TRY(grn_h5_get(column, "values", &lists->values));
        return grn_h5_get(column, "mask", &lists->mask);
    }
    GRN_TRY(grn_h5_get(column, "categories", &lists->values));
    const grn_h5 categories = lists->values; /* may be nullable, though no category is null */
    return grn_h5_is_group(&categories) ? grn_h5_get(&categories, "values", &lists->values)
                                        : GRN_OK;
}

/* How many items the list of values must have, or -1 for any number. */
static int64_t values_needed(const stored_column *lists, int64_t count)
{
    return grn_h5_exists(&lists->codes) ? -1 : count;
}

/* Which of the `values` values each row has, or -1 for none. NULL if each has its own. */
static grn_status read_places(const stored_column *lists, int64_t count, int64_t values,
                              int64_t **places)
{
    const bool coded = grn_h5_exists(&lists->codes);
    *places = NULL;
    if (!coded && !grn_h5_exists(&lists->mask))
        return GRN_OK;
    GRN_TRY(grn_h5_read_integers(coded ? &lists->codes : &lists->mask, count, places));
    for (int64_t row = 0, *place = *places; row < count; row++, place++) {
        if (!coded)
            *place = *place ? -1 : row;
        if (*place >= values)
            return GRN_H5_FAIL(&lists->codes, "%s holds the code %lld, which has no category",
                               lists->codes.name, (long long)*place);
    }
    return GRN_OK;
}

static grn_status read_index(grn_pool *pool, grn_h5_frame *frame, int64_t count)
{
    grn_h5 column;
    stored_column lists;
    const grn_names *values;
    grn_names *by_row;
    int64_t *places;
    GRN_TRY(grn_h5_get_member_at(&frame->members, frame->index_place, &column));
    GRN_TRY(find_lists(frame->root, &frame->members.group, &column, &lists));
    GRN_TRY(
        grn_h5_measure_list(grn_h5_exists(&lists.codes) ? &lists.codes : &lists.values, &count));
    GRN_TRY(grn_h5_read_texts(&lists.values, values_needed(&lists, count), column.pool, &values));
    GRN_TRY(read_places(&lists, count, values->count, &places));
    if (!places) {
        frame->index = values;
        return grn_pool_hold(pool, values);
    }
    GRN_TRY(grn_names_new(pool, &by_row));
    for (int64_t row = 0; row < count; row++)
        GRN_TRY(grn_names_append(by_row, places[row] < 0 ? "" : values->items[places[row]]));
    frame->index = by_row;
    return GRN_OK;
}

static grn_status find_index(const grn_h5_members *members, int64_t *place)
{
    const char *stated;
    *place = 0;
    if (!grn_h5_is_group(&members->group))
        return GRN_OK;
    if (members->prefix)
        return grn_h5_integer_attribute(&members->group, "df:index", 1, place);
    GRN_TRY(grn_h5_text_attribute(&members->group, "_index", &stated));
    /* SeuratDisk leaves the attribute out of raw's frame. */
    *place = grn_names_find(members->names, *stated ? stated : "_index");
    if (*place < 0 && !*stated)
        *place = grn_names_find(members->names, "index");
    return GRN_OK;
}

grn_status grn_h5_open_frame(grn_pool *pool, const grn_h5 *root, const grn_h5 *group, int64_t count,
                             grn_h5_frame *frame)
{
    *frame = (grn_h5_frame){.root = root};
    GRN_TRY(grn_h5_list_members(group, &frame->members));
    GRN_TRY(find_index(&frame->members, &frame->index_place));
    frame->heading = grn_names_at(frame->members.names, frame->index_place);
    if (!frame->heading)
        return GRN_H5_FAIL(group, "%s has no index of names", group->name);
    return read_index(pool, frame, count);
}

/* Categories are labels, even if they are numbers. */
static grn_status read_annotation(const grn_h5_columns *columns, const grn_h5 *member,
                                  const char *name, const grn_annotation **column)
{
    stored_column lists;
    int64_t *places;
    GRN_TRY(find_lists(columns->root, &columns->members->group, member, &lists));
    GRN_TRY(
        grn_h5_read_annotation(&lists.values, name, values_needed(&lists, columns->count), column));
    if (grn_h5_exists(&lists.codes))
        GRN_TRY(grn_annotation_make_text(member->pool, column));
    GRN_TRY(read_places(&lists, columns->count, (*column)->count, &places));
    return places ? grn_annotation_take_rows(member->pool, places, columns->count, column) : GRN_OK;
}

grn_status grn_h5_annotate_from_frame(grn_reading *reading, const grn_h5_frame *frame,
                                      const grn_gene_conventions *needed, grn_annotations *list)
{
    return grn_h5_annotate(reading,
                           &(grn_h5_columns){frame->root, &frame->members, frame->index->count,
                                             frame->index_place, needed, read_annotation},
                           list);
}
