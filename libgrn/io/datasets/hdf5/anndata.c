/* AnnData: cells x genes in X, with the data frames obs and var. Before version 0.7 a data frame
 * was an array of records, and until 0.8 categories were kept apart from their column. */
#include "io/datasets/hdf5/columns.h"
#include "io/datasets/hdf5/layouts.h"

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

/* The first of the columns `names` that the frame has, or NULL. A missing text is "". */
static grn_status read_column(grn_pool *pool, const grn_h5 *root, const grn_h5 *frame,
                              const char *const *names, int64_t count, const grn_names **texts)
{
    grn_h5 column;
    stored_column lists;
    const grn_names *values;
    grn_names *by_row;
    int64_t *places;
    *texts = NULL;
    GRN_TRY(grn_h5_find_any(frame, names, &column));
    if (!grn_h5_exists(&column))
        return GRN_OK;
    GRN_TRY(find_lists(root, frame, &column, &lists));
    GRN_TRY(grn_h5_read_texts(&lists.values, values_needed(&lists, count), column.pool, &values));
    GRN_TRY(read_places(&lists, count, values->count, &places));
    if (!places) {
        *texts = values;
        return grn_pool_hold(pool, values);
    }
    GRN_TRY(grn_names_new(pool, &by_row));
    for (int64_t row = 0; row < count; row++)
        GRN_TRY(grn_names_append(by_row, places[row] < 0 ? "" : values->items[places[row]]));
    *texts = by_row;
    return GRN_OK;
}

/* Categories are labels, even if they are numbers. */
static grn_status read_annotation(const grn_h5_columns *columns, const grn_h5 *member,
                                  const char *name, const grn_annotation **column)
{
    stored_column lists;
    int64_t *places;
    GRN_TRY(find_lists(columns->root, columns->group, member, &lists));
    GRN_TRY(
        grn_h5_read_annotation(&lists.values, name, values_needed(&lists, columns->count), column));
    if (grn_h5_exists(&lists.codes))
        GRN_TRY(grn_annotation_make_text(member->pool, column));
    GRN_TRY(read_places(&lists, columns->count, (*column)->count, &places));
    return places ? grn_annotation_take_rows(member->pool, places, columns->count, column) : GRN_OK;
}

/* Gives the index, and makes annotations of the other columns. */
static grn_status read_frame(grn_reading *reading, const grn_h5 *root, const grn_h5 *frame,
                             grn_axis axis, int64_t count, const grn_names **index)
{
    const char *name;
    GRN_TRY(grn_h5_text_attribute(frame, "_index", &name));
    if (!grn_h5_is_group(frame)) {
        grn_names *fields;
        GRN_TRY(grn_h5_list(frame, &fields));
        name = fields->count ? fields->items[0] : "";
    }
    GRN_TRY(read_column(axis == GRN_AXIS_SAMPLES ? reading->pool : root->pool, root, frame,
                        GRN_H5_NAMES(name), count, index));
    if (!*index)
        return GRN_H5_FAIL(frame, "%s has no index of names", frame->name);
    return grn_h5_annotate(reading,
                           &(grn_h5_columns){root, frame, axis, count,
                                             GRN_H5_NAMES(name, "__categories"), read_annotation});
}

/* The index holds symbols, unless Scanpy or CELLxGENE has put them in a column. */
static grn_status read_genes(grn_reading *reading, const grn_h5 *root, const grn_h5 *frame,
                             int64_t count)
{
    grn_pool *pool = root->pool;
    grn_features features;
    const grn_names *index;
    GRN_TRY(read_frame(reading, root, frame, GRN_AXIS_GENES, count, &index));
    GRN_TRY(read_column(pool, root, frame, GRN_H5_NAMES("gene_symbols", "feature_name"), count,
                        &features.symbols));
    GRN_TRY(read_column(pool, root, frame, GRN_H5_NAMES("gene_ids", "gene_id", "feature_id"), count,
                        &features.ids));
    GRN_TRY(read_column(pool, root, frame, GRN_H5_NAMES("feature_types"), count, &features.types));
    if (!features.symbols)
        features.symbols = index;
    else if (!features.ids)
        features.ids = index;
    return grn_name_features(reading, features);
}

/* Finds the matrix that was asked for, and the frame of its genes. */
static grn_status choose_matrix(grn_reading *reading, const grn_h5 *root, grn_h5 *matrix,
                                grn_h5 *genes)
{
    const char *wanted = reading->request->layer;
    grn_h5 raw_group, raw, layers;
    GRN_TRY(grn_h5_find(root, "raw", &raw_group));
    const bool nested = grn_h5_is_group(&raw_group);
    GRN_TRY(nested ? grn_h5_find(&raw_group, "X", &raw) : grn_h5_find(root, "raw.X", &raw));
    if (strcmp(wanted, "raw") == 0 && grn_h5_exists(&raw)) {
        *matrix = raw;
        GRN_TRY(GRN_READING_FACT(reading, "layer", "raw"));
        return nested ? grn_h5_get(&raw_group, "var", genes) : grn_h5_get(root, "raw.var", genes);
    }
    GRN_TRY(grn_h5_get(root, "var", genes));
    GRN_TRY(grn_h5_find(root, "X", matrix));
    if (!*wanted && grn_h5_exists(matrix))
        return GRN_READING_FACT(reading, "layer", "X");
    GRN_TRY(grn_h5_find(root, "layers", &layers));
    return grn_h5_get_layer(reading, &layers, grn_h5_exists(&raw) ? "raw" : NULL, matrix);
}

static grn_status describe_matrix(grn_reading *reading, grn_h5_matrix *matrix)
{
    const grn_h5 *object = &matrix->object;
    const char *encoding = "dense", *old_encoding = "";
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
        encoding = matrix->by_gene ? "CSC" : "CSR";
        GRN_TRY(grn_h5_pair_attribute(object, *old_encoding ? "h5sparse_shape" : "shape", shape));
    } else {
        GRN_TRY(grn_h5_shape(object, 2, shape));
    }
    matrix->samples = shape[0];
    matrix->genes = shape[1];
    GRN_TRY(GRN_READING_FACT(reading, "format", "AnnData, %s", encoding));
    return grn_h5_matrix_check(reading, matrix);
}

grn_status grn_anndata_read(grn_reading *reading, const grn_h5 *root)
{
    grn_h5_matrix matrix = {0};
    grn_h5 genes, cells;
    GRN_TRY(GRN_READING_FACT(reading, "format", "AnnData"));
    GRN_TRY(choose_matrix(reading, root, &matrix.object, &genes));
    GRN_TRY(describe_matrix(reading, &matrix));
    GRN_TRY(grn_h5_get(root, "obs", &cells));
    GRN_TRY(read_frame(reading, root, &cells, GRN_AXIS_SAMPLES, matrix.samples, &reading->samples));
    GRN_TRY(read_genes(reading, root, &genes, matrix.genes));
    GRN_TRY(grn_h5_matrix_read(reading, &matrix));
    return grn_reading_orient(reading, GRN_GENES_IN_COLUMNS);
}
