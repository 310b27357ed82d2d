#include "io/datasets/hdf5/layouts.h"

#include "io/datasets/formats.h"
#include "io/datasets/sorter.h"

enum {
    BLOCK = 1 << 16 /* values read at a time */
};

/* An array keeps its inflated chunks until `pool` is cleared. */
static grn_status get_list(grn_pool *pool, const grn_h5_matrix *matrix, const char *name,
                           grn_h5 *list)
{
    grn_h5 group = matrix->object;
    group.pool = pool;
    return grn_h5_get(&group, name, list);
}

grn_status grn_h5_matrix_check(const grn_reading *reading, const grn_h5_matrix *matrix)
{
    int64_t entries = 0; /* a dense array may yet prove to be mostly zeros */
    if (grn_h5_is_group(&matrix->object)) {
        GRN_SCRATCH(pool, reading->pool->ctx);
        grn_h5 data;
        GRN_TRY(get_list(&pool, matrix, "data", &data));
        GRN_TRY(grn_h5_shape(&data, 1, &entries));
    }
    return grn_reading_check_size(reading, matrix->genes, matrix->samples, entries,
                                  GRN_SPARSE_ENTRY_SIZE + 1);
}

/* How many rows of an array to read at a time. */
static grn_status rows_in_block(const grn_h5 *array, int64_t rows, int64_t columns, int64_t *block)
{
    int64_t chunk;
    GRN_TRY(grn_h5_chunk_rows(array, &chunk));
    *block = GRN_MIN(grn_blocks(grn_blocks(BLOCK, columns), chunk) * chunk,
                     GRN_MIN(grn_blocks(GRN_H5_LARGEST_BLOCK, columns), rows));
    return GRN_OK;
}

grn_status grn_h5_matrix_has_negatives(const grn_h5_matrix *matrix, bool *found)
{
    GRN_SCRATCH(pool, matrix->object.pool->ctx);
    grn_h5 array = matrix->object;
    const bool compressed = grn_h5_is_group(&array);
    int64_t shape[2] = {0, 1}, block;
    double *values;
    if (compressed)
        GRN_TRY(get_list(&pool, matrix, "data", &array));
    GRN_TRY(grn_h5_shape(&array, compressed ? 1 : 2, shape));
    GRN_TRY(rows_in_block(&array, shape[0], shape[1], &block));
    GRN_NEW(&pool, values, block * shape[1]);
    *found = false;
    for (int64_t first = 0; first < shape[0] && !*found; first += block) {
        const int64_t rows = GRN_MIN(block, shape[0] - first);
        GRN_TRY(grn_h5_read(&array, H5T_NATIVE_DOUBLE, first, rows, values));
        for (int64_t i = 0; i < rows * shape[1]; i++)
            *found |= values[i] < 0;
    }
    return GRN_OK;
}

static grn_status read_dense(grn_reading *reading, const grn_h5_matrix *stored)
{
    GRN_SCRATCH(pool, reading->pool->ctx);
    grn_matrix_buffer *matrix = &reading->matrix;
    const int64_t rows = stored->by_gene ? stored->genes : stored->samples;
    const int64_t columns = matrix->columns = stored->by_gene ? stored->samples : stored->genes;
    int64_t block;
    double *values;
    GRN_TRY(rows_in_block(&stored->object, rows, columns, &block));
    GRN_NEW(&pool, values, block * columns);
    for (int64_t row = 0; row < rows; row++) {
        if (row % block == 0)
            GRN_TRY(grn_h5_read(&stored->object, H5T_NATIVE_DOUBLE, row, GRN_MIN(block, rows - row),
                                values));
        GRN_TRY(grn_matrix_buffer_add_row(matrix, values + row % block * columns));
        if (!matrix->offsets && matrix->rows * columns >= GRN_LARGE_MATRIX)
            GRN_TRY(grn_reading_check_size(reading, stored->genes, stored->samples, rows * columns,
                                           sizeof(double)));
    }
    grn_pool_clear(&pool);
    if (!stored->by_gene)
        GRN_TRY(grn_matrix_buffer_transpose(matrix));
    return reading->genes->count < matrix->rows
               ? grn_matrix_buffer_merge_rows(matrix, reading->places, reading->genes->count)
               : GRN_OK;
}

static grn_status read_offsets(const grn_h5 *group, int64_t lines, int64_t entries,
                               int64_t **offsets)
{
    grn_h5 list;
    GRN_TRY(grn_h5_get(group, "indptr", &list));
    GRN_TRY(grn_h5_read_integers(&list, lines + 1, offsets));
    bool valid = (*offsets)[0] == 0 && (*offsets)[lines] <= entries;
    for (int64_t line = 0; line < lines; line++)
        valid = valid && (*offsets)[line] <= (*offsets)[line + 1];
    return valid ? GRN_OK
                 : GRN_H5_FAIL(group, "%s must rise from 0 to at most %lld, the number of values",
                               list.name, (long long)entries);
}

static grn_status read_compressed(grn_reading *reading, const grn_h5_matrix *stored)
{
    GRN_SCRATCH(pool, reading->pool->ctx);
    GRN_SCRATCH(lists, reading->pool->ctx);
    const bool by_gene = stored->by_gene;
    const int64_t lines = by_gene ? stored->genes : stored->samples,
                  length = by_gene ? stored->samples : stored->genes;
    grn_h5 data, indices;
    int64_t value_count, index_count, *offsets, *indexes;
    double *values;
    grn_sorter sorter;
    GRN_TRY(get_list(&lists, stored, "data", &data));
    GRN_TRY(get_list(&lists, stored, "indices", &indices));
    GRN_TRY(grn_h5_shape(&data, 1, &value_count));
    GRN_TRY(grn_h5_shape(&indices, 1, &index_count));
    GRN_TRY(read_offsets(&stored->object, lines, GRN_MIN(value_count, index_count), &offsets));
    const int64_t entries = offsets[lines];
    GRN_NEW(&pool, values, GRN_MIN(entries, BLOCK));
    GRN_NEW(&pool, indexes, GRN_MIN(entries, BLOCK));
    reading->matrix.rows = reading->genes->count;
    reading->matrix.columns = stored->samples;
    GRN_TRY(grn_sorter_start(&pool, &reading->matrix, entries, &sorter));
    for (int64_t first = 0, line = 0; first < entries; first += BLOCK) {
        const int64_t count = GRN_MIN(BLOCK, entries - first);
        GRN_TRY(grn_h5_read(&data, H5T_NATIVE_DOUBLE, first, count, values));
        GRN_TRY(grn_h5_read(&indices, H5T_NATIVE_INT64, first, count, indexes));
        for (int64_t i = 0; i < count; i++) {
            while (first + i >= offsets[line + 1])
                line++;
            if (!grn_in_range(indexes[i], length))
                return GRN_H5_FAIL(&indices, "%s holds %lld, which is outside 0 to %lld",
                                   indices.name, (long long)indexes[i], (long long)length - 1);
            const int64_t gene = reading->places[by_gene ? line : indexes[i]];
            if (gene >= 0)
                grn_sorter_add(&sorter, gene, by_gene ? indexes[i] : line, values[i]);
        }
    }
    grn_pool_clear(&lists);
    return grn_sorter_finish(&sorter);
}

grn_status grn_h5_matrix_read(grn_reading *reading, const grn_h5_matrix *matrix)
{
    return (grn_h5_is_group(&matrix->object) ? read_compressed : read_dense)(reading, matrix);
}

grn_status grn_h5_get_layer(grn_reading *reading, const grn_h5_members *layers, const char *wanted,
                            const char *extra, grn_h5 *layer)
{
    GRN_TRY(grn_h5_find_member(layers, wanted, layer));
    if (grn_h5_exists(layer))
        return GRN_READING_FACT(reading, "layer", "%s", wanted);
    grn_examples choices = {.all = true};
    for (int64_t i = 0; i < layers->names->count; i++)
        grn_examples_add(&choices, layers->names->items[i]);
    if (extra)
        grn_examples_add(&choices, extra);
    const char *advice = choices.count ? "give --layer one of: " : "it has no layers";
    if (*wanted)
        return GRN_H5_FAIL(layer, "the file has no layer '%s'; %s%s", wanted, advice, choices.text);
    return GRN_H5_FAIL(layer, "the file has no main matrix of expression; %s%s", advice,
                       choices.text);
}

static grn_status read_layout(grn_reading *reading, const grn_h5 *root)
{
    grn_h5 modalities, frame, row_attributes;
    GRN_TRY(grn_h5_find(root, "mod", &modalities));
    GRN_TRY(grn_h5_find_any(root, GRN_H5_NAMES("obs", "var"), &frame));
    GRN_TRY(grn_h5_find(root, "row_attrs", &row_attributes));
    if (grn_h5_exists(&frame) && grn_h5_is_group(&modalities))
        return grn_mudata_read(reading, root, &modalities);
    if (grn_h5_exists(&frame))
        return grn_anndata_read(reading, root, reading->request->layer);
    return (grn_h5_exists(&row_attributes) ? grn_loom_read : grn_tenx_read)(reading, root);
}

grn_status grn_hdf5_read(grn_reading *reading)
{
    GRN_SCRATCH(pool, reading->pool->ctx);
    grn_h5 root;
    GRN_TRY(grn_h5_open(&pool, reading, &root));
    GRN_TRY(read_layout(reading, &root));
    return grn_h5_close(&root);
}
