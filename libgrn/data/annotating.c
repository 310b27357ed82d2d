/* Setting, getting and looking up a dataset's annotations. */
#include <math.h>

#include "data/dataset.h"

static bool is_axis(grn_axis axis)
{
    return grn_in_range(axis, GRN_AXES);
}

static const grn_annotation *annotation_at(const grn_dataset *dataset, grn_axis axis, int64_t place)
{
    return grn_in_range(place, grn_dataset_annotation_count(dataset, axis))
               ? dataset->annotations[axis].items[place]
               : NULL;
}

int64_t grn_dataset_annotation_count(const grn_dataset *dataset, grn_axis axis)
{
    return dataset && is_axis(axis) ? dataset->annotations[axis].count : 0;
}

const char *grn_dataset_annotation_name(const grn_dataset *dataset, grn_axis axis,
                                        int64_t annotation)
{
    const grn_annotation *column = annotation_at(dataset, axis, annotation);
    return column ? column->name : NULL;
}

int64_t grn_dataset_find_annotation(const grn_dataset *dataset, grn_axis axis, const char *name)
{
    return dataset && is_axis(axis) && name
               ? grn_annotations_find(&dataset->annotations[axis], name)
               : -1;
}

bool grn_dataset_annotation_is_numeric(const grn_dataset *dataset, grn_axis axis,
                                       int64_t annotation)
{
    const grn_annotation *column = annotation_at(dataset, axis, annotation);
    return column && !column->labels;
}

const char *grn_dataset_annotation_text(const grn_dataset *dataset, grn_axis axis,
                                        int64_t annotation, int64_t index)
{
    const grn_annotation *column = annotation_at(dataset, axis, annotation);
    return column && grn_in_range(index, column->count) ? grn_annotation_text(column, index) : NULL;
}

grn_status grn_dataset_copy_annotation(const grn_dataset *dataset, grn_axis axis,
                                       int64_t annotation, double *values)
{
    GRN_REQUIRE(dataset, values && grn_dataset_annotation_is_numeric(dataset, axis, annotation));
    const grn_annotation *column = dataset->annotations[axis].items[annotation];
    for (int64_t row = 0; row < column->count; row++)
        values[row] = grn_annotation_number(column, row);
    return GRN_OK;
}

static int64_t axis_length(const grn_dataset *dataset, grn_axis axis)
{
    return (axis == GRN_AXIS_GENES ? dataset->genes : dataset->samples)->count;
}

grn_status grn_dataset_set_text_annotation(grn_dataset *dataset, grn_axis axis, const char *name,
                                           const char *const *values)
{
    GRN_REQUIRE(dataset, is_axis(axis) && name && *name && values);
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    const grn_annotation *column;
    GRN_TRY(grn_annotation_of_texts(&pool, name, values, axis_length(dataset, axis), &column));
    return grn_annotations_put(&dataset->object.pool, &dataset->annotations[axis], column);
}

grn_status grn_dataset_set_numeric_annotation(grn_dataset *dataset, grn_axis axis, const char *name,
                                              const double *values)
{
    GRN_REQUIRE(dataset, is_axis(axis) && name && *name && values);
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    const int64_t count = axis_length(dataset, axis);
    for (int64_t row = 0; row < count; row++)
        GRN_REQUIRE(dataset, !isinf(values[row]));
    const grn_annotation *column;
    GRN_TRY(grn_annotation_of_numbers(&pool, name, values, count, &column));
    return grn_annotations_put(&dataset->object.pool, &dataset->annotations[axis], column);
}

grn_status grn_dataset_sample_column(grn_pool *pool, const grn_dataset *data, const char *name,
                                     const grn_annotation **column)
{
    const grn_annotations *list = &data->annotations[GRN_AXIS_SAMPLES];
    const int64_t place = grn_annotations_find(list, name);
    if (place >= 0) {
        *column = list->items[place];
        return GRN_OK;
    }
    if (strcmp(name, "sample") == 0)
        return grn_annotation_of_texts(pool, name, data->samples->items, data->samples->count,
                                       column);
    if (list->count == 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA,
                        "unknown column '%s'; the samples have no annotations, so give a sample "
                        "sheet with --samples",
                        name);
    grn_choices known = {0};
    grn_suggestion suggestion = {.typed = name};
    for (int64_t i = 0; i < list->count; i++) {
        grn_choices_add(&known, list->items[i]->name);
        grn_suggestion_offer(&suggestion, NULL, list->items[i]->name);
    }
    return GRN_FAIL(pool->ctx, GRN_ERROR_DATA, "unknown column '%s'; the samples have: %s%s", name,
                    known.text, suggestion.text);
}
