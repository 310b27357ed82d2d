#include "io/datasets/hdf5/elements.h"

#include <math.h>

#include "core/poll.h"
#include "io/networks/spelling.h"

static const char INDEX[] = "_index";

static grn_status make_space(const grn_h5 *object, int64_t rows, int64_t columns, hid_t *space)
{
    const hsize_t sizes[] = {(hsize_t)rows, (hsize_t)columns};
    return grn_h5_own(object->pool, object,
                      rows == GRN_H5_NO_AXIS
                          ? H5Screate(H5S_SCALAR)
                          : H5Screate_simple(columns == GRN_H5_NO_AXIS ? 1 : 2, sizes, NULL),
                      space);
}

static grn_status make_text_type(const grn_h5 *object, hid_t *type)
{
    GRN_TRY(grn_h5_own(object->pool, object, H5Tcopy(H5T_C_S1), type));
    GRN_TRY(grn_h5_check(object, H5Tset_cset(*type, H5T_CSET_UTF8)));
    return grn_h5_check(object, H5Tset_size(*type, H5T_VARIABLE));
}

static grn_status put_attribute(const grn_h5 *object, const char *name, hid_t type, int64_t rows,
                                const void *items)
{
    hid_t space, attribute;
    GRN_TRY(make_space(object, rows, GRN_H5_NO_AXIS, &space));
    GRN_TRY(grn_h5_own(object->pool, object,
                       H5Acreate2(object->id, name, type, space, H5P_DEFAULT, H5P_DEFAULT),
                       &attribute));
    return rows == 0 ? GRN_OK : grn_h5_check(object, H5Awrite(attribute, type, items));
}

static grn_status put_text_attribute(const grn_h5 *object, const char *name,
                                     const char *const *texts, int64_t rows)
{
    hid_t type;
    GRN_TRY(make_text_type(object, &type));
    return put_attribute(object, name, type, rows, texts);
}

grn_status grn_h5_mark(const grn_h5 *object, const char *encoding, const char *version)
{
    GRN_TRY(put_text_attribute(object, "encoding-type", &encoding, GRN_H5_NO_AXIS));
    return put_text_attribute(object, "encoding-version", &version, GRN_H5_NO_AXIS);
}

static grn_status put_group(const grn_h5 *parent, const char *name, const char *encoding,
                            const char *version, grn_h5 *group)
{
    hid_t properties;
    *group = *parent;
    GRN_TRY(grn_h5_timeless(parent, H5P_GROUP_CREATE, &properties));
    GRN_TRY(grn_h5_own(parent->pool, parent,
                       H5Gcreate2(parent->id, name, H5P_DEFAULT, properties, H5P_DEFAULT),
                       &group->id));
    return grn_h5_mark(group, encoding, version);
}

grn_status grn_h5_put_dict(const grn_h5 *parent, const char *name, grn_h5 *dict)
{
    return put_group(parent, name, "dict", "0.1.0", dict);
}

grn_status grn_h5_put_array(const grn_h5 *parent, const char *name, hid_t type, int64_t rows,
                            int64_t columns, const void *items, grn_h5 *array)
{
    hid_t space, properties;
    *array = *parent;
    GRN_TRY(grn_poll(parent->pool->ctx));
    GRN_TRY(make_space(parent, rows, columns, &space));
    GRN_TRY(grn_h5_timeless(parent, H5P_DATASET_CREATE, &properties));
    GRN_TRY(
        grn_h5_own(parent->pool, parent,
                   H5Dcreate2(parent->id, name, type, space, H5P_DEFAULT, properties, H5P_DEFAULT),
                   &array->id));
    if (items && rows != 0)
        GRN_TRY(
            grn_h5_check(array, H5Dwrite(array->id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, items)));
    const char *of_texts = rows == GRN_H5_NO_AXIS ? "string" : "string-array";
    return grn_h5_mark(array, H5Tget_class(type) == H5T_STRING ? of_texts : "array", "0.2.0");
}

grn_status grn_h5_write_rows(const grn_h5 *matrix, int64_t first, int64_t rows, int64_t columns,
                             const double *values)
{
    GRN_SCRATCH(pool, matrix->pool->ctx);
    const hsize_t start[] = {(hsize_t)first, 0}, sizes[] = {(hsize_t)rows, (hsize_t)columns};
    hid_t stored, given;
    GRN_TRY(grn_poll(pool.ctx));
    GRN_TRY(grn_h5_own(&pool, matrix, H5Dget_space(matrix->id), &stored));
    GRN_TRY(grn_h5_own(&pool, matrix, H5Screate_simple(2, sizes, NULL), &given));
    GRN_TRY(grn_h5_check(matrix,
                         H5Sselect_hyperslab(stored, H5S_SELECT_SET, start, NULL, sizes, NULL)));
    return grn_h5_check(
        matrix, H5Dwrite(matrix->id, H5T_NATIVE_DOUBLE, given, stored, H5P_DEFAULT, values));
}

grn_status grn_h5_put_texts(const grn_h5 *parent, const char *name, const char *const *texts,
                            int64_t rows)
{
    GRN_SCRATCH(pool, parent->pool->ctx);
    const int64_t count = rows == GRN_H5_NO_AXIS ? 1 : rows;
    const char **valid;
    hid_t type;
    grn_h5 array;
    GRN_NEW(&pool, valid, count);
    for (int64_t i = 0; i < count; i++)
        GRN_TRY(grn_as_utf8(&pool, texts[i], &valid[i]));
    GRN_TRY(make_text_type(parent, &type));
    return grn_h5_put_array(parent, name, type, rows, GRN_H5_NO_AXIS, valid, &array);
}

/* h5py takes this enumeration for a boolean. */
static grn_status mark_unordered(const grn_h5 *group)
{
    static const int8_t no = 0, yes = 1;
    hid_t type;
    GRN_TRY(grn_h5_own(group->pool, group, H5Tenum_create(H5T_NATIVE_INT8), &type));
    GRN_TRY(grn_h5_check(group, H5Tenum_insert(type, "FALSE", &no)));
    GRN_TRY(grn_h5_check(group, H5Tenum_insert(type, "TRUE", &yes)));
    return put_attribute(group, "ordered", type, GRN_H5_NO_AXIS, &no);
}

static grn_status put_categories(const grn_h5 *frame, const char *key, const grn_annotation *column)
{
    grn_level_counts counts;
    const char **labels;
    int64_t *codes;
    grn_h5 group, array;
    GRN_TRY(grn_annotation_count_levels(frame->pool, column, &counts));
    GRN_NEW(frame->pool, labels, counts.count);
    GRN_NEW(frame->pool, codes, column->count);
    for (int64_t i = 0; i < counts.count; i++)
        labels[i] = column->labels->items[counts.levels[i]];
    GRN_TRY(grn_annotation_renumber(frame->pool, column, &counts, codes));
    GRN_TRY(put_group(frame, key, "categorical", "0.2.0", &group));
    GRN_TRY(mark_unordered(&group));
    GRN_TRY(grn_h5_put_texts(&group, "categories", labels, counts.count));
    return grn_h5_put_array(&group, "codes", H5T_NATIVE_INT64, column->count, GRN_H5_NO_AXIS, codes,
                            &array);
}

/* Counts and cluster numbers stay integers. */
static grn_status put_numbers(const grn_h5 *frame, const char *key, const grn_annotation *column)
{
    double *numbers;
    int64_t *integers, whole = 0;
    grn_h5 array;
    GRN_NEW(frame->pool, numbers, column->count);
    GRN_NEW(frame->pool, integers, column->count);
    for (int64_t row = 0; row < column->count; row++) {
        numbers[row] = grn_annotation_number(column, row);
        if (fabs(numbers[row]) <= INT32_MAX && numbers[row] == floor(numbers[row]))
            integers[whole++] = (int64_t)numbers[row];
    }
    const bool all = whole == column->count;
    return grn_h5_put_array(frame, key, all ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE, column->count,
                            GRN_H5_NO_AXIS, all ? (void *)integers : (void *)numbers, &array);
}

grn_status grn_h5_key_of(grn_pool *pool, const char *name, char **key)
{
    GRN_TRY(grn_as_utf8(pool, name, &name));
    GRN_NEW_TEXT(pool, *key, name);
    for (char *slash = *key; (slash = strchr(slash, '/'));)
        *slash = '_';
    return GRN_OK;
}

/* Adds the column's key to `keys`. */
static grn_status put_column(grn_h5 frame, const grn_annotation *column, grn_names *keys)
{
    GRN_SCRATCH(pool, frame.pool->ctx);
    char *stem, *key;
    frame.pool = &pool;
    GRN_TRY(grn_h5_key_of(&pool, column->name, &stem));
    GRN_NEW(&pool, key, (int64_t)strlen(stem) + keys->count + 2);
    char *end = stpcpy(key, stem);
    while (strcmp(key, INDEX) == 0 || strcmp(key, ".") == 0 || grn_names_find(keys, key) >= 0)
        *end++ = '_';
    GRN_TRY(grn_names_append(keys, key));
    return (column->labels ? put_categories : put_numbers)(&frame, key, column);
}

grn_status grn_h5_put_frame(const grn_h5 *parent, const char *name, const grn_names *index,
                            const grn_annotations *columns)
{
    grn_h5 frame;
    grn_names *keys;
    GRN_TRY(grn_names_new(parent->pool, &keys));
    GRN_TRY(put_group(parent, name, "dataframe", "0.2.0", &frame));
    GRN_TRY(put_text_attribute(&frame, INDEX, (const char *[]){INDEX}, GRN_H5_NO_AXIS));
    GRN_TRY(grn_h5_put_texts(&frame, INDEX, index->items, index->count));
    for (int64_t i = 0; i < columns->count; i++)
        GRN_TRY(put_column(frame, columns->items[i], keys));
    return put_text_attribute(&frame, "column-order", keys->items, keys->count);
}
