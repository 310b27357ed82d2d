#include "io/datasets/hdf5/anndata_writer.h"

#include <errno.h>
#include <fcntl.h>

#include "core/letters.h"
#include "core/write_signals.h"
#include "io/datasets/hdf5/elements.h"
#include "io/destination.h"
#include "io/writer.h"

enum {
    BLOCK = 1 << 17, /* values written at a time */
    /* The most that HDF5 adds to each of these, in bytes. */
    FILE_OVERHEAD = 1 << 17,
    COLUMN_OVERHEAD = 1 << 13,
    TEXT_OVERHEAD = 48
};

static grn_status put_values(const grn_h5 *root, const grn_activity *activity)
{
    const int64_t samples = activity->data->samples->count, columns = activity->columns->count,
                  block = GRN_MIN(grn_blocks(BLOCK, columns), samples);
    double *values;
    grn_h5 matrix;
    GRN_NEW(root->pool, values, block * columns);
    GRN_TRY(grn_h5_put_array(root, "X", H5T_NATIVE_DOUBLE, samples, columns, NULL, &matrix));
    for (int64_t first = 0; first < samples; first += block) {
        const int64_t rows = GRN_MIN(block, samples - first);
        for (int64_t column = 0; column < columns; column++)
            for (int64_t row = 0; row < rows; row++)
                values[row * columns + column] = activity->values[column * samples + first + row];
        GRN_TRY(grn_h5_write_rows(&matrix, first, rows, columns, values));
    }
    return GRN_OK;
}

static grn_status describe_regulons(grn_pool *pool, const grn_activity *activity,
                                    grn_annotations *list)
{
    const int64_t count = activity->columns->count;
    const grn_annotation *columns[3];
    const char **regulators;
    double *sizes, *measured;
    GRN_NEW(pool, regulators, count);
    GRN_NEW(pool, sizes, count);
    GRN_NEW(pool, measured, count);
    for (int64_t i = 0; i < count; i++) {
        const grn_regulon *regulon = &activity->regulons->items[activity->regulon_of[i]];
        regulators[i] = regulon->regulator;
        sizes[i] = (double)regulon->count;
        measured[i] = (double)activity->measured[i];
    }
    GRN_TRY(grn_annotation_of_texts(pool, "regulator", regulators, count, &columns[0]));
    GRN_TRY(grn_annotation_of_numbers(pool, "size", sizes, count, &columns[1]));
    GRN_TRY(grn_annotation_of_numbers(pool, "measured", measured, count, &columns[2]));
    for (int i = 0; i < GRN_COUNT(columns); i++)
        GRN_TRY(grn_annotations_put(pool, list, columns[i]));
    return GRN_OK;
}

/* Scanpy looks for X_umap, and for spatial. */
static grn_status put_embedding(const grn_h5 *root, const grn_dataset *data)
{
    grn_h5 dict, array;
    char *key, prefixed[GRN_H5_NAME_SIZE];
    GRN_TRY(grn_h5_put_dict(root, "obsm", &dict));
    if (!data->embedding)
        return GRN_OK;
    const char *name = data->embedding->name;
    if (strncmp(name, "X_", 2) != 0 && strcmp(name, "spatial") != 0) {
        grn_format(root->pool->ctx, prefixed, sizeof prefixed, "X_%s", name);
        for (char *letter = prefixed + 2; *letter; letter++)
            *letter = grn_to_lower(*letter);
        name = prefixed;
    }
    GRN_TRY(grn_h5_key_of(root->pool, name, &key));
    return grn_h5_put_array(&dict, key, H5T_NATIVE_DOUBLE, data->samples->count, 2,
                            data->embedding->points, &array);
}

static grn_status fill(grn_pool *outer, const grn_activity *activity, const grn_annotations *var,
                       const grn_destination *out)
{
    static const char *const EMPTY[] = {"layers", "obsp", "varm", "varp"};
    GRN_SCRATCH(pool, outer->ctx);
    const grn_dataset *data = activity->data;
    grn_h5 root, dict;
    GRN_TRY(grn_h5_create(outer, &pool, out->temporary, out->name, &root));
    GRN_TRY(grn_h5_mark(&root, "anndata", "0.1.0"));
    GRN_TRY(put_values(&root, activity));
    GRN_TRY(grn_h5_put_frame(&root, "obs", data->samples, &data->annotations[GRN_AXIS_SAMPLES]));
    GRN_TRY(grn_h5_put_frame(&root, "var", activity->columns, var));
    GRN_TRY(put_embedding(&root, data));
    GRN_TRY(grn_h5_put_dict(&root, "uns", &dict));
    GRN_TRY(grn_h5_put_texts(&dict, "method", &activity->method, GRN_H5_NO_AXIS));
    for (int i = 0; i < GRN_COUNT(EMPTY); i++)
        GRN_TRY(grn_h5_put_dict(&root, EMPTY[i], &dict));
    return grn_h5_close(&root);
}

static int64_t most_text_bytes(const grn_names *texts)
{
    int64_t bytes = 0;
    for (int64_t i = 0; texts && i < texts->count; i++)
        bytes += 2 * (int64_t)strlen(texts->items[i]) + TEXT_OVERHEAD;
    return bytes;
}

static int64_t most_frame_bytes(const grn_names *index, const grn_annotations *columns)
{
    int64_t bytes = most_text_bytes(index);
    for (int64_t i = 0; i < columns->count; i++)
        bytes += COLUMN_OVERHEAD + index->count * (int64_t)sizeof(double) +
                 most_text_bytes(columns->items[i]->labels);
    return bytes;
}

/* libhdf5 cannot close a file that has run out of room, and may then crash the host as it exits. So
 * the room is asked for first. */
static grn_status check_room(const grn_activity *activity, const grn_annotations *var,
                             const grn_destination *out)
{
    const grn_names *samples = activity->data->samples;
    const int64_t bytes =
        FILE_OVERHEAD + samples->count * (activity->columns->count + 2) * (int64_t)sizeof(double) +
        most_frame_bytes(samples, &activity->data->annotations[GRN_AXIS_SAMPLES]) +
        most_frame_bytes(activity->columns, var);
    if (fallocate(out->file, 0, 0, bytes) != 0 &&
        (errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
        return GRN_FAIL_FILE(out->ctx, "write", out->name);
    return GRN_OK;
}

grn_status grn_anndata_write(const grn_activity *activity, const char *path)
{
    GRN_SCRATCH(pool, activity->object.pool.ctx);
    grn_annotations var = {0};
    grn_destination *out;
    if (grn_path_is_compressed(path))
        return GRN_FAIL(pool.ctx, GRN_ERROR_FILE,
                        "cannot write %s: no program reads AnnData through gzip; leave out .gz",
                        path);
    GRN_TRY(describe_regulons(&pool, activity, &var));
    GRN_TRY(grn_destination_open(&pool, path, &out));
    if (!*out->temporary)
        return GRN_FAIL(pool.ctx, GRN_ERROR_FILE,
                        "cannot write %s: AnnData needs a file, and not a pipe or a device", path);
    grn_write_signals host;
    grn_write_signals_hold(&host);
    grn_status status = check_room(activity, &var, out);
    if (status == GRN_OK)
        status = fill(&pool, activity, &var, out);
    grn_write_signals_discard(&host);
    return status == GRN_OK ? grn_destination_commit(out) : status;
}
