#include "io/datasets/hdf5/columns.h"

#include <math.h>

static const double LARGEST_EXACT_INTEGER = 0x1p53 - 1;

static grn_status read_as_text(const grn_h5 *list, const char *name, int64_t count,
                               const grn_annotation **column)
{
    const grn_names *texts;
    GRN_TRY(grn_h5_read_texts(list, count, list->pool, &texts));
    return grn_annotation_of_texts(list->pool, name, texts->items, texts->count, column);
}

static grn_status read_booleans(const grn_h5 *list, const char *name, int64_t count,
                                const grn_annotation **column)
{
    int64_t *flags;
    const char **texts;
    GRN_TRY(grn_h5_read_integers(list, count, &flags));
    GRN_NEW(list->pool, texts, count);
    for (int64_t row = 0; row < count; row++)
        texts[row] = flags[row] ? "true" : "false";
    return grn_annotation_of_texts(list->pool, name, texts, count, column);
}

grn_status grn_h5_read_annotation(const grn_h5 *list, const char *name, int64_t count,
                                  const grn_annotation **column)
{
    grn_h5_kind kind;
    double *numbers;
    GRN_TRY(grn_h5_measure_list(list, &count));
    GRN_TRY(grn_h5_kind_of(list, &kind));
    if (kind == GRN_H5_BOOLEANS)
        return read_booleans(list, name, count, column);
    if (kind == GRN_H5_OTHER)
        return read_as_text(list, name, count, column);
    GRN_NEW(list->pool, numbers, count);
    GRN_TRY(grn_h5_read(list, H5T_NATIVE_DOUBLE, 0, count, numbers));
    /* Such integers are identifiers, which rounding could merge. */
    for (int64_t row = 0; kind == GRN_H5_INTEGERS && row < count; row++)
        if (fabs(numbers[row]) > LARGEST_EXACT_INTEGER)
            return read_as_text(list, name, count, column);
    return grn_annotation_of_numbers(list->pool, name, numbers, count, column);
}

static grn_status add_member(grn_reading *reading, const grn_h5_columns *columns, int64_t place,
                             grn_annotations *list)
{
    GRN_SCRATCH(pool, reading->pool->ctx);
    grn_h5_members members = *columns->members;
    grn_h5 member;
    const grn_annotation *column;
    members.group.pool = &pool;
    GRN_TRY(grn_h5_get_member_at(&members, place, &member));
    GRN_TRY(columns->read(columns, &member, members.names->items[place], &column));
    return grn_annotations_put(reading->pool, list, column);
}

grn_status grn_h5_annotate(grn_reading *reading, const grn_h5_columns *columns,
                           grn_annotations *list)
{
    const grn_names *names = columns->members->names;
    grn_examples left_out = {0};
    for (int64_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        if (i == columns->skipped || !*name || strcmp(name, "__categories") == 0)
            continue;
        const grn_status status = add_member(reading, columns, i, list);
        if (grn_h5_is_unreadable(status) && reading->embedding &&
            strcmp(name, reading->embedding->name) == 0)
            continue;
        if (grn_h5_is_unreadable(status) &&
            !(columns->needed && grn_is_conventional(columns->needed, name)))
            grn_examples_add(&left_out, name);
        else
            GRN_TRY(status);
    }
    if (left_out.count)
        grn_log(reading->pool->ctx, GRN_LOG_NOTE,
                "%s: what in %s is not a readable list of text or numbers is left out: %s",
                reading->path, columns->members->group.name + 1, left_out.text);
    return GRN_OK;
}
