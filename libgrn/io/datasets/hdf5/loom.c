/* Loom: a dense matrix of genes x cells, with attributes of its rows and columns. The names of
 * those are conventions, of loompy and of the tools that export to it. */
#include <stdlib.h>

#include "io/datasets/hdf5/columns.h"
#include "io/datasets/hdf5/coordinates.h"
#include "io/datasets/hdf5/layouts.h"

static const grn_gene_conventions GENES = {
    .own = {"Gene", "gene", "var_names", "gene_names", "gene_name"},
    .ids = {"Accession", "gene_ids", "ensembl_ids"},
};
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

static grn_status read_genes(grn_reading *reading, const grn_h5 *root, int64_t count)
{
    grn_annotations *list = &reading->annotations[GRN_AXIS_GENES];
    grn_h5 group;
    grn_h5_members members;
    const char *used;
    GRN_TRY(grn_h5_get(root, "row_attrs", &group));
    GRN_TRY(grn_h5_list_members(&group, &members));
    GRN_TRY(grn_h5_annotate(
        reading, &(grn_h5_columns){root, &members, count, -1, &GENES, read_annotation}, list));
    GRN_TRY(grn_name_genes(reading, "", NULL, &GENES, &used));
    grn_drop_annotation(list, grn_annotations_find(list, used));
    return GRN_OK;
}

static grn_status read_cell_names(grn_reading *reading, const grn_h5_members *members,
                                  int64_t place, int64_t count)
{
    GRN_SCRATCH(scratch, reading->pool->ctx);
    grn_h5 list;
    const grn_names *escaped;
    GRN_TRY(grn_h5_get_member_at(members, place, &list));
    GRN_TRY(grn_h5_read_texts(&list, count, &scratch, &escaped));
    return unescape_all(reading->pool, escaped->items, count, &reading->samples);
}

static grn_status read_cells(grn_reading *reading, const grn_h5 *root, int64_t count)
{
    grn_annotations *list = &reading->annotations[GRN_AXIS_SAMPLES];
    grn_h5 group;
    grn_h5_members members;
    grn_names *numbered;
    int64_t place = -1;
    GRN_TRY(grn_h5_find_embedding(reading->pool, root, "col_attrs", count, &reading->embedding));
    GRN_TRY(grn_h5_find(root, "col_attrs", &group));
    GRN_TRY(grn_h5_list_members(&group, &members));
    for (const char *const *name = CELLS; *name && place < 0; name++)
        place = grn_names_find(members.names, *name);
    GRN_TRY(grn_h5_annotate(
        reading, &(grn_h5_columns){root, &members, count, place, NULL, read_annotation}, list));
    GRN_TRY(place >= 0 ? read_cell_names(reading, &members, place, count)
                       : grn_take_cell_names(reading->pool, list, false, &reading->samples));
    if (reading->samples)
        return GRN_OK;
    GRN_TRY(grn_names_from(reading->pool, NULL, count, "S", &numbered));
    reading->samples = numbered;
    return GRN_OK;
}

static grn_status choose_matrix(grn_reading *reading, const grn_h5 *root, grn_h5 *matrix)
{
    grn_h5 group;
    grn_h5_members layers;
    if (!*reading->request->layer)
        return grn_h5_get(root, "matrix", matrix);
    GRN_TRY(grn_h5_find(root, "layers", &group));
    GRN_TRY(grn_h5_list_members(&group, &layers));
    return grn_h5_get_layer(reading, &layers, reading->request->layer, NULL, matrix);
}

grn_status grn_loom_read(grn_reading *reading, const grn_h5 *root)
{
    grn_h5_matrix matrix = {.by_gene = true};
    int64_t shape[2];
    GRN_TRY(GRN_READING_FACT(reading, "format", "loom"));
    GRN_TRY(choose_matrix(reading, root, &matrix.object));
    GRN_TRY(grn_h5_shape(&matrix.object, 2, shape));
    matrix.genes = shape[0];
    matrix.samples = shape[1];
    GRN_TRY(grn_h5_matrix_check(reading, &matrix));
    GRN_TRY(read_cells(reading, root, matrix.samples));
    GRN_TRY(read_genes(reading, root, matrix.genes));
    GRN_TRY(grn_h5_matrix_read(reading, &matrix));
    return grn_reading_orient(reading, GRN_GENES_IN_ROWS);
}
