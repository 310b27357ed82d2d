#include "io/datasets/hdf5/h5_io.h"

#include <math.h>

#include "core/poll.h"

enum {
    TEXT_BLOCK = 1 << 18
};

bool grn_h5_is_group(const grn_h5 *object)
{
    return grn_h5_exists(object) && H5Iget_type(object->id) == H5I_GROUP;
}

/* The type of an array's items, or of its field. */
static grn_status item_type(grn_pool *pool, const grn_h5 *array, hid_t *type)
{
    GRN_TRY(grn_h5_own(pool, array, H5Dget_type(array->id), type));
    if (!array->field)
        return GRN_OK;
    return grn_h5_own(pool, array,
                      H5Tget_member_type(*type, (unsigned)H5Tget_member_index(*type, array->field)),
                      type);
}

grn_status grn_h5_find(const grn_h5 *parent, const char *name, grn_h5 *child)
{
    grn_pool *pool = parent->pool;
    char whole[GRN_H5_NAME_SIZE];
    grn_format(pool->ctx, whole, sizeof whole, "%s/%s", parent->name, name);
    *child =
        (grn_h5){.pool = pool, .file = parent->file, .path = parent->path, .id = H5I_INVALID_HID};
    GRN_NEW_TEXT(pool, child->name, whole);
    if (!grn_h5_exists(parent) || !*name || strchr(name, '/'))
        return GRN_OK;
    GRN_H5_STEP(parent, 0);
    if (grn_h5_is_group(parent)) {
        const htri_t found = H5Lexists(parent->id, name, H5P_DEFAULT);
        GRN_TRY(grn_h5_check(child, found));
        return found ? grn_h5_open_member(parent, name, child) : GRN_OK;
    }
    hid_t type;
    GRN_TRY(item_type(pool, parent, &type));
    if (!parent->field && H5Tget_class(type) == H5T_COMPOUND &&
        H5Tget_member_index(type, name) >= 0) {
        GRN_NEW_TEXT(pool, child->field, name);
        child->id = parent->id;
        child->band_bytes = parent->band_bytes;
    }
    return GRN_OK;
}

grn_status grn_h5_get(const grn_h5 *parent, const char *name, grn_h5 *child)
{
    GRN_TRY(grn_h5_find(parent, name, child));
    return grn_h5_exists(child) ? GRN_OK : GRN_H5_FAIL(child, "the file has no %s", child->name);
}

grn_status grn_h5_find_any(const grn_h5 *parent, const char *const *names, grn_h5 *child)
{
    do
        GRN_TRY(grn_h5_find(parent, *names, child));
    while (!grn_h5_exists(child) && *++names);
    return GRN_OK;
}

static grn_status list_fields(const grn_h5 *array, grn_names *names)
{
    hid_t type;
    GRN_TRY(item_type(array->pool, array, &type));
    for (int i = 0; H5Tget_class(type) == H5T_COMPOUND && i < H5Tget_nmembers(type); i++) {
        char *name = H5Tget_member_name(type, (unsigned)i);
        GRN_TRY(grn_h5_check(array, name ? 0 : -1));
        const grn_status status = grn_names_append(names, name);
        H5free_memory(name);
        GRN_TRY(status);
    }
    return GRN_OK;
}

grn_status grn_h5_list(const grn_h5 *parent, grn_names **names)
{
    GRN_TRY(grn_names_new(parent->pool, names));
    if (!grn_h5_is_group(parent))
        return grn_h5_exists(parent) ? list_fields(parent, *names) : GRN_OK;
    H5G_info_t group;
    GRN_H5_STEP(parent, 0);
    GRN_TRY(grn_h5_check(parent, H5Gget_info(parent->id, &group)));
    for (hsize_t i = 0; i < group.nlinks; i++) {
        char name[GRN_H5_NAME_SIZE];
        GRN_TRY(grn_poll(parent->pool->ctx));
        GRN_H5_STEP(parent, 0);
        GRN_TRY(grn_h5_check(parent, H5Lget_name_by_idx(parent->id, ".", H5_INDEX_NAME, H5_ITER_INC,
                                                        i, name, sizeof name, H5P_DEFAULT)));
        GRN_TRY(grn_names_append(*names, name));
    }
    return GRN_OK;
}

/* How texts are read: as pointers that HDF5 allocates, or in cells of `size` with a NUL. */
typedef struct {
    hid_t type;
    size_t size;
    bool pointers;
} text_type;

static grn_status make_text_type(grn_pool *pool, const grn_h5 *object, hid_t stored,
                                 text_type *text)
{
    if (H5Tget_class(stored) != H5T_STRING)
        return GRN_H5_FAIL(object, "%s does not hold text, where text is expected", object->name);
    text->pointers = H5Tis_variable_str(stored) > 0;
    text->size = text->pointers ? sizeof(char *) : H5Tget_size(stored) + 1;
    GRN_TRY(grn_h5_own(pool, object, H5Tcopy(H5T_C_S1), &text->type));
    GRN_TRY(grn_h5_check(object, H5Tset_cset(text->type, H5Tget_cset(stored))));
    return grn_h5_check(object,
                        H5Tset_size(text->type, text->pointers ? H5T_VARIABLE : text->size));
}

/* Copies texts that have been read, and frees what HDF5 allocated for them. */
static grn_status take_texts(const text_type *text, char *cells, int64_t count, grn_names *texts)
{
    grn_status status = GRN_OK;
    for (char *cell = cells; cell < cells + (size_t)count * text->size; cell += text->size) {
        char *item = cell;
        if (text->pointers)
            memcpy(&item, cell, sizeof item);
        if (status == GRN_OK)
            status = grn_names_append(texts, item ? item : "");
        if (text->pointers)
            H5free_memory(item);
    }
    return status;
}

static grn_status open_attribute(const grn_h5 *object, const char *name, int64_t count,
                                 hid_t *attribute)
{
    hid_t space;
    GRN_TRY(grn_h5_own(object->pool, object, H5Aopen(object->id, name, H5P_DEFAULT), attribute));
    GRN_TRY(grn_h5_own(object->pool, object, H5Aget_space(*attribute), &space));
    if (H5Sget_simple_extent_npoints(space) == count)
        return GRN_OK;
    return GRN_H5_FAIL(object, "the attribute %s of %s should have %lld items", name, object->name,
                       (long long)count);
}

grn_status grn_h5_text_attribute(const grn_h5 *object, const char *name, const char **text)
{
    grn_pool *pool = object->pool;
    GRN_H5_STEP(object, 0);
    const htri_t found = H5Aexists(object->id, name);
    GRN_TRY(grn_h5_check(object, found));
    *text = "";
    if (!found)
        return GRN_OK;
    hid_t attribute, stored;
    text_type type;
    char *cell;
    grn_names *texts;
    GRN_TRY(open_attribute(object, name, 1, &attribute));
    GRN_TRY(grn_h5_own(pool, object, H5Aget_type(attribute), &stored));
    GRN_TRY(make_text_type(pool, object, stored, &type));
    GRN_TRY(grn_names_new(pool, &texts));
    GRN_NEW(pool, cell, (int64_t)type.size);
    GRN_TRY(grn_h5_check(object, H5Aread(attribute, type.type, cell)));
    GRN_TRY(take_texts(&type, cell, 1, texts));
    *text = texts->items[0];
    return GRN_OK;
}

grn_status grn_h5_integer_attribute(const grn_h5 *object, const char *name, int64_t count,
                                    int64_t *integers)
{
    hid_t attribute;
    GRN_H5_STEP(object, 0);
    GRN_TRY(open_attribute(object, name, count, &attribute));
    return grn_h5_check(object, H5Aread(attribute, H5T_NATIVE_INT64, integers));
}

grn_status grn_h5_shape(const grn_h5 *array, int rank, int64_t *shape)
{
    GRN_SCRATCH(pool, array->pool->ctx);
    hid_t space = H5I_INVALID_HID;
    hsize_t sizes[2];
    if (!grn_h5_is_group(array))
        GRN_TRY(grn_h5_own(&pool, array, H5Dget_space(array->id), &space));
    if (space < 0 || H5Sget_simple_extent_ndims(space) != rank)
        return GRN_H5_FAIL(array, "%s is not a %s", array->name, rank == 1 ? "list" : "matrix");
    GRN_TRY(grn_h5_check(array, H5Sget_simple_extent_dims(space, sizes, NULL)));
    for (int i = 0; i < rank; i++)
        shape[i] = (int64_t)GRN_MIN(sizes[i], INT64_MAX);
    return GRN_OK;
}

grn_status grn_h5_chunk_rows(const grn_h5 *array, int64_t *rows)
{
    hid_t properties;
    hsize_t sizes[2] = {1};
    GRN_H5_STEP(array, 0);
    GRN_TRY(grn_h5_own(array->pool, array, H5Dget_create_plist(array->id), &properties));
    if (H5Pget_layout(properties) == H5D_CHUNKED)
        GRN_TRY(grn_h5_check(array, H5Pget_chunk(properties, 2, sizes)));
    *rows = (int64_t)GRN_MAX(sizes[0], 1);
    return GRN_OK;
}

/* HDF5's own message for a filter that it lacks is about a folder of plug-ins. */
static grn_status explain_filters(grn_pool *pool, const grn_h5 *array, grn_status status)
{
    hid_t properties;
    GRN_TRY(grn_h5_own(pool, array, H5Dget_create_plist(array->id), &properties));
    for (int i = 0; i < H5Pget_nfilters(properties); i++) {
        char name[GRN_H5_NAME_SIZE] = "";
        const H5Z_filter_t filter =
            H5Pget_filter2(properties, (unsigned)i, NULL, NULL, NULL, sizeof name, name, NULL);
        if (H5Zfilter_avail(filter) <= 0)
            return GRN_H5_FAIL(
                array,
                "%s is compressed with the filter '%s', which this HDF5 lacks; save "
                "it with gzip, or install the filter's plug-in%s",
                array->name, name,
                strcmp(name, "lzf") == 0 ? ", which is in Debian's package bitshuffle" : "");
    }
    return status;
}

grn_status grn_h5_read(const grn_h5 *array, hid_t type, int64_t first, int64_t count, void *items)
{
    return grn_h5_read_columns(array, type, first, count, INT64_MAX, items);
}

grn_status grn_h5_read_columns(const grn_h5 *array, hid_t type, int64_t first, int64_t count,
                               int64_t width, void *items)
{
    GRN_SCRATCH(pool, array->pool->ctx);
    hid_t stored, wanted, record = type;
    hsize_t start[H5S_MAX_RANK] = {(hsize_t)first}, sizes[H5S_MAX_RANK];
    GRN_TRY(grn_poll(pool.ctx));
    if (count == 0)
        return GRN_OK;
    if (array->field) {
        GRN_TRY(grn_h5_own(&pool, array, H5Tcreate(H5T_COMPOUND, H5Tget_size(type)), &record));
        GRN_TRY(grn_h5_check(array, H5Tinsert(record, array->field, 0, type)));
    }
    GRN_TRY(grn_h5_own(&pool, array, H5Dget_space(array->id), &stored));
    const int rank = H5Sget_simple_extent_dims(stored, sizes, NULL);
    sizes[0] = (hsize_t)count;
    if (rank > 1)
        sizes[1] = GRN_MIN(sizes[1], (hsize_t)width);
    const int64_t values = grn_product(count, rank > 1 ? (int64_t)sizes[1] : 1);
    GRN_H5_STEP(array, (double)values * (double)H5Tget_size(type) + 2 * array->band_bytes);
    GRN_TRY(grn_h5_own(&pool, array, H5Screate_simple(rank, sizes, NULL), &wanted));
    GRN_TRY(
        grn_h5_check(array, H5Sselect_hyperslab(stored, H5S_SELECT_SET, start, NULL, sizes, NULL)));
    const grn_status status =
        grn_h5_check(array, H5Dread(array->id, record, wanted, stored, H5P_DEFAULT, items));
    return status == GRN_OK ? GRN_OK : explain_filters(&pool, array, status);
}

grn_status grn_h5_kind_of(const grn_h5 *array, grn_h5_kind *kind)
{
    GRN_SCRATCH(pool, array->pool->ctx);
    hid_t type;
    GRN_TRY(item_type(&pool, array, &type));
    const H5T_class_t class = H5Tget_class(type);
    if (class == H5T_ENUM && H5Tget_member_index(type, "TRUE") >= 0)
        *kind = GRN_H5_BOOLEANS;
    else
        *kind = class == H5T_INTEGER ? GRN_H5_INTEGERS
                : class == H5T_FLOAT ? GRN_H5_REALS
                                     : GRN_H5_OTHER;
    return GRN_OK;
}

grn_status grn_h5_measure_list(const grn_h5 *array, int64_t *count)
{
    int64_t length;
    GRN_TRY(grn_h5_shape(array, 1, &length));
    if (*count >= 0 && length != *count)
        return GRN_H5_FAIL(array, "%s has %lld items, where the matrix needs %lld", array->name,
                           (long long)length, (long long)*count);
    *count = length;
    return grn_check_budget(array->pool->ctx, "items of a list", length, 1, sizeof(int64_t));
}

grn_status grn_h5_read_integers(const grn_h5 *array, int64_t count, int64_t **integers)
{
    GRN_TRY(grn_h5_measure_list(array, &count));
    GRN_NEW(array->pool, *integers, count);
    return grn_h5_read(array, H5T_NATIVE_INT64, 0, count, *integers);
}

static grn_status read_integers_as_texts(const grn_h5 *array, int64_t count, grn_names *texts)
{
    int64_t *numbers;
    GRN_TRY(grn_h5_read_integers(array, count, &numbers));
    for (int64_t i = 0; i < count; i++) {
        char text[GRN_NUMBER_SIZE];
        grn_format(array->pool->ctx, text, sizeof text, "%lld", (long long)numbers[i]);
        GRN_TRY(grn_names_append(texts, text));
    }
    return GRN_OK;
}

/* R and MATLAB store whole numbers as reals, and so does pandas once one is missing. */
static grn_status read_reals_as_texts(const grn_h5 *array, int64_t count, grn_names *texts)
{
    double *numbers;
    GRN_NEW(array->pool, numbers, count);
    GRN_TRY(grn_h5_read(array, H5T_NATIVE_DOUBLE, 0, count, numbers));
    for (int64_t i = 0; i < count; i++) {
        char text[GRN_NUMBER_SIZE];
        text[isfinite(numbers[i]) ? grn_number_format(array->pool->ctx, numbers[i], text) : 0] =
            '\0';
        GRN_TRY(grn_names_append(texts, text));
    }
    return GRN_OK;
}

grn_status grn_h5_read_texts(const grn_h5 *array, int64_t count, grn_pool *pool,
                             const grn_names **texts)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_names *made;
    hid_t stored;
    GRN_TRY(grn_h5_measure_list(array, &count));
    GRN_TRY(item_type(&scratch, array, &stored));
    GRN_TRY(grn_names_new(pool, &made));
    *texts = made;
    if (H5Tget_class(stored) == H5T_INTEGER)
        return read_integers_as_texts(array, count, made);
    if (H5Tget_class(stored) == H5T_FLOAT)
        return read_reals_as_texts(array, count, made);
    text_type type;
    char *cells;
    GRN_TRY(make_text_type(&scratch, array, stored, &type));
    const int64_t block = grn_blocks(TEXT_BLOCK, (int64_t)type.size);
    GRN_NEW(&scratch, cells, block * (int64_t)type.size);
    for (int64_t first = 0; first < count; first += block) {
        const int64_t size = GRN_MIN(block, count - first);
        GRN_TRY(grn_h5_read(array, type.type, first, size, cells));
        GRN_TRY(take_texts(&type, cells, size, made));
    }
    return GRN_OK;
}
