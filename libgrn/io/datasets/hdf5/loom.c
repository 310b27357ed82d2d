/* Loom: a dense matrix of genes x cells, with attributes of its rows and columns. The names of
 * those are conventions, of loompy and of the tools that export to it. */
#include <stdlib.h>

#include "io/datasets/hdf5/columns.h"
#include "io/datasets/hdf5/layouts.h"

static const char *const SYMBOLS[] = {"Gene", "gene", "var_names", "gene_names", "gene_name", NULL};
static const char *const IDS[] = {"Accession", "gene_ids", "ensembl_ids", NULL};
static const char *const CELLS[] = {"CellID", "obs_names", "cell_names", "cell_id", NULL};

static char *put_utf8(char *to, unsigned long code)
{
    static const unsigned long leads[] = {0, 0xc0, 0xe0, 0xf0};
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(leads[more] | code >> 6 * more);
    for (int i = more - 1; i >= 0; i--)
        *to++ = (char)(0x80 | (code >> 6 * i & 0x3f));
    return to;
}

/* Before version 3, text is ASCII, with other letters written as in "&#233;". */
static void unescape(char *text)
{
    char *to = text;
    for (char *from = text; *from;) {
        char *end = from;
        const unsigned long code =
            from[0] == '&' && from[1] == '#' ? strtoul(from + 2, &end, 10) : 0;
        if (code > 0 && code <= 0x10ffff && *end == ';') {
            to = put_utf8(to, code);
            from = end + 1;
        } else {
            *to++ = *from++;
        }
    }
    *to = '\0';
}

static grn_status unescape_all(grn_pool *pool, const char *const *escaped, int64_t count,
                               const grn_names **texts)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_names *plain;
    GRN_TRY(grn_names_new(pool, &plain));
    for (int64_t i = 0; i < count; i++) {
        char *text;
        GRN_NEW_TEXT(&scratch, text, escaped[i]);
        unescape(text);
        GRN_TRY(grn_names_append(plain, text));
    }
    *texts = plain;
    return GRN_OK;
}

/* Gives NULL if the group has none of `names`. */
static grn_status read_attribute(grn_pool *pool, const grn_h5 *group, const char *const *names,
                                 int64_t count, const grn_names **texts)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_h5 list;
    const grn_names *escaped;
    *texts = NULL;
    GRN_TRY(grn_h5_find_any(group, names, &list));
    if (!grn_h5_exists(&list))
        return GRN_OK;
    GRN_TRY(grn_h5_read_texts(&list, count, &scratch, &escaped));
    return unescape_all(pool, escaped->items, count, texts);
}

static grn_status read_annotation(const grn_h5_columns *columns, const grn_h5 *member,
                                  const char *name, const grn_annotation **column)
{
    const char **escaped;
    const grn_names *texts;
    GRN_TRY(grn_h5_read_annotation(member, name, columns->count, column));
    if (!(*column)->labels)
        return GRN_OK;
    GRN_TRY(grn_annotation_as_texts(member->pool, *column, &escaped));
    GRN_TRY(unescape_all(member->pool, escaped, columns->count, &texts));
    return grn_annotation_of_texts(member->pool, name, texts->items, texts->count, column);
}

/* The first of `names` that the group has names its rows, and so is not an annotation too. */
static grn_status annotate(grn_reading *reading, const grn_h5 *root, const grn_h5 *group,
                           const char *const *names, grn_axis axis, int64_t count)
{
    grn_h5 list;
    GRN_TRY(grn_h5_find_any(group, names, &list));
    return grn_h5_annotate(reading, &(grn_h5_columns){root, group, axis, count,
                                                      GRN_H5_NAMES(strrchr(list.name, '/') + 1),
                                                      read_annotation});
}

static grn_status read_names(grn_reading *reading, const grn_h5 *root, const grn_h5_matrix *matrix)
{
    grn_h5 rows, columns;
    grn_features features = {0};
    GRN_TRY(grn_h5_get(root, "row_attrs", &rows));
    GRN_TRY(grn_h5_find(root, "col_attrs", &columns));
    GRN_TRY(read_attribute(root->pool, &rows, SYMBOLS, matrix->genes, &features.symbols));
    GRN_TRY(read_attribute(root->pool, &rows, IDS, matrix->genes, &features.ids));
    GRN_TRY(read_attribute(reading->pool, &columns, CELLS, matrix->samples, &reading->samples));
    if (!features.symbols && !features.ids)
        return GRN_H5_FAIL(root, "no row attribute names the genes; save their names as Gene");
    if (!reading->samples) {
        grn_names *numbered;
        GRN_TRY(grn_names_from(reading->pool, NULL, matrix->samples, "S", &numbered));
        reading->samples = numbered;
    }
    const bool by_id = features.ids && (reading->request->by_id || !features.symbols);
    GRN_TRY(annotate(reading, root, &columns, CELLS, GRN_AXIS_SAMPLES, matrix->samples));
    GRN_TRY(annotate(reading, root, &rows, by_id ? IDS : SYMBOLS, GRN_AXIS_GENES, matrix->genes));
    return grn_name_features(reading, features);
}

grn_status grn_loom_read(grn_reading *reading, const grn_h5 *root)
{
    grn_h5_matrix matrix = {.by_gene = true};
    grn_h5 layers;
    int64_t shape[2];
    GRN_TRY(GRN_READING_FACT(reading, "format", "loom"));
    GRN_TRY(grn_h5_find(root, "layers", &layers));
    GRN_TRY(*reading->request->layer ? grn_h5_get_layer(reading, &layers, NULL, &matrix.object)
                                     : grn_h5_get(root, "matrix", &matrix.object));
    GRN_TRY(grn_h5_shape(&matrix.object, 2, shape));
    matrix.genes = shape[0];
    matrix.samples = shape[1];
    GRN_TRY(grn_h5_matrix_check(reading, &matrix));
    GRN_TRY(read_names(reading, root, &matrix));
    GRN_TRY(grn_h5_matrix_read(reading, &matrix));
    return grn_reading_orient(reading, GRN_GENES_IN_ROWS);
}
