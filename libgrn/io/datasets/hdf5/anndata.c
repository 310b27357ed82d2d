/* AnnData: cells x genes in X, with the data frames obs and var. */
#include "io/datasets/hdf5/coordinates.h"
#include "io/datasets/hdf5/frames.h"
#include "io/datasets/hdf5/layouts.h"

static const char LAYERS[] = "layers/";

/* The index holds symbols, unless Scanpy or CELLxGENE has put them in a column. */
static const grn_gene_conventions CONVENTIONS = {
    .symbols = {"gene_symbols", "feature_name"},
    .ids = {"gene_ids", "gene_id", "feature_id"},
    .types = {"feature_types"},
};

static grn_status read_genes(grn_reading *reading, const grn_h5 *root, const grn_h5 *group,
                             int64_t count)
{
    grn_h5_frame frame;
    GRN_TRY(grn_h5_open_frame(root->pool, root, group, count, &frame));
    GRN_TRY(grn_h5_annotate_from_frame(reading, &frame, &CONVENTIONS,
                                       &reading->annotations[GRN_AXIS_GENES]));
    return grn_name_genes(reading, frame.heading, frame.index, &CONVENTIONS, NULL);
}

static grn_status read_cells(grn_reading *reading, const grn_h5 *root, int64_t count)
{
    grn_h5 group;
    grn_h5_frame frame;
    GRN_TRY(grn_h5_get(root, "obs", &group));
    GRN_TRY(grn_h5_open_frame(reading->pool, root, &group, count, &frame));
    reading->samples = frame.index;
    GRN_TRY(grn_h5_find_embedding(reading->pool, root, "obsm", count, &reading->embedding));
    return grn_h5_annotate_from_frame(reading, &frame, NULL,
                                      &reading->annotations[GRN_AXIS_SAMPLES]);
}

/* A matrix, and the frame of its genes. */
typedef struct {
    grn_h5_matrix matrix;
    grn_h5 genes;
} expression;

/* Its matrix may be absent. */
static grn_status find_raw(const grn_h5 *root, expression *raw)
{
    grn_h5 group;
    GRN_TRY(grn_h5_find(root, "raw", &group));
    const bool nested = grn_h5_is_group(&group);
    GRN_TRY(grn_h5_find(nested ? &group : root, nested ? "X" : "raw.X", &raw->matrix.object));
    return grn_h5_find(nested ? &group : root, nested ? "var" : "raw.var", &raw->genes);
}

static grn_status report_stand_in(grn_reading *reading, const char *layer, const char *description)
{
    grn_log(reading->pool->ctx, GRN_LOG_NOTE, "%s: %s; --layer X reads X instead", reading->path,
            description);
    return GRN_READING_FACT(reading, "layer", "%s", layer);
}

static grn_status choose_raw(grn_reading *reading, const grn_h5_members *layers,
                             const expression *raw, expression *chosen)
{
    *chosen = *raw;
    if (!grn_h5_exists(&raw->genes))
        return GRN_READING_FAIL(reading, 0, "raw has no var to name its genes");
    if (grn_names_find(layers->names, "raw") >= 0)
        grn_log(reading->pool->ctx, GRN_LOG_NOTE,
                "%s: --layer raw is AnnData's own raw; --layer %sraw reads the layer of that name",
                reading->path, LAYERS);
    return GRN_READING_FACT(reading, "layer", "raw");
}

static grn_status choose_matrix(grn_reading *reading, const grn_h5 *root, const char *wanted,
                                const expression *raw, expression *chosen)
{
    const bool has_raw = grn_h5_exists(&raw->matrix.object);
    grn_h5 group, *matrix = &chosen->matrix.object;
    grn_h5_members layers;
    GRN_TRY(grn_h5_find(root, "layers", &group));
    GRN_TRY(grn_h5_list_members(&group, &layers));
    if (strcmp(wanted, "raw") == 0 && has_raw)
        return choose_raw(reading, &layers, raw, chosen);
    GRN_TRY(grn_h5_get(root, "var", &chosen->genes));
    if (strncmp(wanted, LAYERS, strlen(LAYERS)) == 0) {
        GRN_TRY(grn_h5_get_layer(reading, &layers, wanted + strlen(LAYERS), NULL, matrix));
        return GRN_READING_FACT(reading, "layer", "%s", wanted);
    }
    if (reading->request->prefers_counts && !*wanted) {
        GRN_TRY(grn_h5_find_member(&layers, "counts", matrix));
        if (grn_h5_exists(matrix))
            return report_stand_in(reading, "counts", "the values are those of the layer counts");
    }
    if (grn_names_find(layers.names, wanted) < 0 && (!*wanted || strcmp(wanted, "X") == 0)) {
        GRN_TRY(grn_h5_find(root, "X", matrix));
        if (grn_h5_exists(matrix))
            return GRN_READING_FACT(reading, "layer", "X");
    }
    return grn_h5_get_layer(reading, &layers, wanted, has_raw ? "raw" : NULL, matrix);
}

static grn_status measure_matrix(grn_h5_matrix *matrix)
{
    const grn_h5 *object = &matrix->object;
    const char *encoding = "", *old_encoding = "";
    int64_t shape[2];
    if (grn_h5_is_group(object)) {
        GRN_TRY(grn_h5_text_attribute(object, "encoding-type", &encoding));
        GRN_TRY(grn_h5_text_attribute(object, "h5sparse_format", &old_encoding));
        const int kind = grn_text_choice(*old_encoding ? old_encoding : encoding,
                                         "csr|csc|csr_matrix|csc_matrix");
        if (kind < 0)
            return GRN_H5_FAIL(object,
                               "%s is encoded as '%s'; save it as a dense, CSR or CSC matrix",
                               object->name, encoding);
        matrix->by_gene = kind % 2;
        GRN_TRY(
            grn_h5_integer_attribute(object, *old_encoding ? "h5sparse_shape" : "shape", 2, shape));
    } else {
        GRN_TRY(grn_h5_shape(object, 2, shape));
    }
    matrix->samples = shape[0];
    matrix->genes = shape[1];
    return GRN_OK;
}

static grn_status accept_matrix(grn_reading *reading, const grn_h5_matrix *matrix)
{
    const char *compression = matrix->by_gene ? "CSC" : "CSR";
    GRN_TRY(GRN_READING_FACT(reading, "format", "AnnData, %s",
                             grn_h5_is_group(&matrix->object) ? compression : "dense"));
    return grn_h5_matrix_check(reading, matrix);
}

/* The reading's place for each of raw's features. NULL unless raw has all those of X in their
 * order, as it does after genes are filtered; a dense matrix is thinned where it lies. */
static grn_status place_raw_features(const grn_reading *reading, const grn_h5 *root,
                                     const expression *scaled, const expression *raw,
                                     const int64_t **places)
{
    grn_h5_frame of_scaled, of_raw;
    int64_t *found, matched = 0;
    GRN_TRY(grn_h5_open_frame(root->pool, root, &scaled->genes, scaled->matrix.genes, &of_scaled));
    GRN_TRY(grn_h5_open_frame(root->pool, root, &raw->genes, raw->matrix.genes, &of_raw));
    const grn_names *wanted = of_scaled.index, *offered = of_raw.index;
    GRN_NEW(reading->pool, found, offered->count);
    for (int64_t i = 0; i < offered->count; i++) {
        const bool is_next =
            matched < wanted->count && strcmp(offered->items[i], wanted->items[matched]) == 0;
        found[i] = is_next ? reading->places[matched++] : -1;
    }
    *places = matched == wanted->count ? found : NULL;
    return GRN_OK;
}

/* Scanpy keeps the values from before scaling in raw. The genes stay those of X. */
static grn_status replace_if_scaled(grn_reading *reading, const grn_h5 *root, expression *raw,
                                    expression *chosen)
{
    bool negative;
    const int64_t *places;
    if (!grn_h5_exists(&raw->matrix.object) || !grn_h5_exists(&raw->genes))
        return GRN_OK;
    GRN_TRY(grn_h5_matrix_has_negatives(&chosen->matrix, &negative));
    if (!negative)
        return GRN_OK;
    GRN_TRY(measure_matrix(&raw->matrix));
    GRN_TRY(grn_h5_matrix_check(reading, &raw->matrix));
    GRN_TRY(place_raw_features(reading, root, chosen, raw, &places));
    if (!places || raw->matrix.samples != chosen->matrix.samples)
        return GRN_OK;
    GRN_TRY(grn_h5_matrix_has_negatives(&raw->matrix, &negative));
    if (negative)
        return GRN_OK;
    reading->places = places;
    chosen->matrix = raw->matrix;
    GRN_TRY(accept_matrix(reading, &chosen->matrix));
    return report_stand_in(reading, "raw",
                           "X has negative values, so its genes take their values from raw");
}

grn_status grn_anndata_read(grn_reading *reading, const grn_h5 *root, const char *layer)
{
    expression raw = {0}, chosen = {0};
    GRN_TRY(GRN_READING_FACT(reading, "format", "AnnData"));
    GRN_TRY(find_raw(root, &raw));
    GRN_TRY(choose_matrix(reading, root, layer, &raw, &chosen));
    GRN_TRY(measure_matrix(&chosen.matrix));
    GRN_TRY(accept_matrix(reading, &chosen.matrix));
    GRN_TRY(read_cells(reading, root, chosen.matrix.samples));
    GRN_TRY(read_genes(reading, root, &chosen.genes, chosen.matrix.genes));
    if (reading->request->prefers_counts && !*layer &&
        strcmp(grn_facts_find(&reading->facts, "layer")->value, "X") == 0)
        GRN_TRY(replace_if_scaled(reading, root, &raw, &chosen));
    GRN_TRY(grn_h5_matrix_read(reading, &chosen.matrix));
    return grn_reading_orient(reading, GRN_GENES_IN_COLUMNS);
}
