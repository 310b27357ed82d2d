#include "io/datasets/matrix_names.h"

#include "io/datasets/cells.h"
#include "io/datasets/gene_naming.h"
#include "io/datasets/matrix_lists.h"
#include "io/name_kinds.h"

/* The columns of 10x's list of features. */
enum {
    ID,
    SYMBOL,
    TYPE
};
enum {
    MOST_COLUMNS = 1000
};
static const double FEWEST_DISTINCT = 0.1; /* below which a column holds no names */

/* Its first row is kept with the others, since only the matrix's shape proves it a header. */
typedef struct {
    grn_names **columns; /* NULL if there is no such file */
    int64_t width, length;
    char separator;
    bool has_header;
} name_list;

static bool is_heading(const char *text)
{
    return grn_text_is(text, "v1|x1") ||
           (!strpbrk(text, "0123456789") &&
            grn_heading_has_only(
                text, "x|gene|genes|feature|features|id|ids|geneid|name|names|symbol|symbols|"
                      "ensembl|index|cell|cells|barcode|barcodes|bc|wells|sample|type"));
}

static bool looks_headed(const name_list *list)
{
    const grn_names *first = list->columns[0];
    const grn_name_kind kind = grn_kind_of_name(first->object.pool.ctx, first->items[0]);
    for (int64_t i = 0; i < list->width; i++)
        if (is_heading(list->columns[i]->items[0]))
            return true;
    return kind != GRN_NAME_GENE_ID && kind != GRN_NAME_SAMPLE_ID &&
           kind != grn_kind_of_names(first);
}

/* Each row must have as many of the first `needed` columns as the first row has. */
static grn_status read_list(grn_reading *reading, const char *path, int64_t needed, name_list *list)
{
    GRN_SCRATCH(pool, reading->pool->ctx);
    grn_lines lines;
    grn_table table;
    *list = (name_list){0};
    if (!*path)
        return GRN_OK;
    GRN_TRY(grn_names_append(reading->sources, path));
    GRN_TRY(grn_lines_open(&pool, path, &lines));
    GRN_TRY(grn_table_start(&lines, "\t;,", &table)); /* names and types have spaces */
    int64_t shift =
        table.count > 0 && table.written == table.width - 1; /* R's header, over row names */
    list->width = GRN_MIN(GRN_MAX(table.count + shift, 1), MOST_COLUMNS);
    list->separator = table.separator;
    GRN_NEW(reading->pool, list->columns, list->width);
    for (int64_t i = 0; i < list->width; i++)
        GRN_TRY(grn_names_new(reading->pool, &list->columns[i]));
    for (; table.count > 0; shift = 0, list->length++) {
        if (table.written + shift < GRN_MIN(list->width, needed))
            return grn_table_expect_width(&table, list->width);
        GRN_TRY(
            grn_check_budget(pool.ctx, "names", list->length + 1, list->width, 4 * sizeof(char *)));
        for (int64_t i = 0; i < list->width; i++)
            GRN_TRY(grn_names_append(list->columns[i], grn_table_field(&table, i - shift)));
        GRN_TRY(grn_table_next(&table));
    }
    return GRN_OK;
}

typedef struct {
    grn_reading *reading;
    int64_t rows, columns;
    grn_matrix_lists files;
    name_list genes, symbols, cells;
    grn_orientation orientation; /* if something other than the shape has shown it */
    const char *evidence;
} matrix_axes;

static bool is_kind(const name_list *list, grn_name_kind kind)
{
    return list->columns && grn_kind_of_names(list->columns[0]) == kind;
}

/* Alevin has genes in its list of columns, and Expression Atlas in its list of rows. */
static grn_status read_lists_of_axes(matrix_axes *axes)
{
    name_list rows, columns;
    GRN_TRY(read_list(axes->reading, axes->files.paths[GRN_NAMES_OF_ROWS], 1, &rows));
    GRN_TRY(read_list(axes->reading, axes->files.paths[GRN_NAMES_OF_COLUMNS], 1, &columns));
    const bool in_rows = is_kind(&rows, GRN_NAME_GENE_ID) || is_kind(&columns, GRN_NAME_SAMPLE_ID),
               in_columns =
                   is_kind(&columns, GRN_NAME_GENE_ID) || is_kind(&rows, GRN_NAME_SAMPLE_ID);
    if (!axes->orientation && in_rows == in_columns)
        return GRN_READING_FAIL(axes->reading, 0,
                                "the lists beside it do not show whether genes are its rows or its "
                                "columns; give --genes-in rows or --genes-in columns");
    if (!axes->orientation) {
        axes->orientation = in_rows ? GRN_GENES_IN_ROWS : GRN_GENES_IN_COLUMNS;
        axes->evidence = "the names in the lists";
    }
    axes->genes = axes->orientation == GRN_GENES_IN_ROWS ? rows : columns;
    axes->cells = axes->orientation == GRN_GENES_IN_ROWS ? columns : rows;
    return GRN_OK;
}

static grn_status read_lists(matrix_axes *axes)
{
    grn_reading *reading = axes->reading;
    const char *const *paths = axes->files.paths;
    GRN_TRY(grn_find_matrix_lists(reading->pool, reading->sources->items[0], &axes->files));
    if (*paths[GRN_NAMES_OF_ROWS] || *paths[GRN_NAMES_OF_COLUMNS])
        return read_lists_of_axes(axes);
    GRN_TRY(read_list(reading,
                      paths[*paths[GRN_NAMES_OF_GENES] ? GRN_NAMES_OF_GENES : GRN_NAMES_OF_SYMBOLS],
                      axes->files.has_features ? TYPE + 1 : SYMBOL + 1, &axes->genes));
    if (*paths[GRN_NAMES_OF_GENES] && axes->genes.width == 1)
        GRN_TRY(read_list(reading, paths[GRN_NAMES_OF_SYMBOLS], 1, &axes->symbols));
    return read_list(
        reading, paths[*paths[GRN_NAMES_OF_CELLS] ? GRN_NAMES_OF_CELLS : GRN_NAMES_OF_CELL_TABLE],
        1, &axes->cells);
}

/* 2 if the list has `count` names below a header, 1 if it fits otherwise, and 0 if it does not. */
static int rate_fit(const name_list *list, int64_t count)
{
    return list->columns && list->length == count + 1 && looks_headed(list)
               ? 2
               : !list->columns || list->length == count;
}

static grn_status orient(matrix_axes *axes, bool *genes_in_rows)
{
    grn_reading *reading = axes->reading;
    const grn_orientation known = axes->orientation;
    const long long rows = axes->rows, columns = axes->columns;
    const int in_rows = known == GRN_GENES_IN_COLUMNS
                            ? 0
                            : rate_fit(&axes->genes, rows) * rate_fit(&axes->cells, columns),
              in_columns = known == GRN_GENES_IN_ROWS
                               ? 0
                               : rate_fit(&axes->genes, columns) * rate_fit(&axes->cells, rows);
    const bool has_lists = axes->genes.columns || axes->cells.columns;
    if (!in_rows && !in_columns)
        return GRN_READING_FAIL(
            reading, reading->header_line,
            "the matrix is %lld x %lld, but the lists beside it have %lld features and %lld "
            "barcodes; %s",
            rows, columns, (long long)axes->genes.length, (long long)axes->cells.length,
            reading->request->orientation ? "check them, and --genes-in"
                                          : "they need a line for each, below any header");
    if (in_rows == in_columns && !(axes->files.is_tenx && rows == columns))
        return GRN_READING_FAIL(
            reading, 0,
            "nothing shows whether genes are the %lld rows or the %lld columns; give --genes-in "
            "rows or --genes-in columns%s",
            rows, columns,
            has_lists ? "" : ", or put features.tsv and barcodes.tsv beside matrix.mtx");
    *genes_in_rows = in_rows >= in_columns;
    axes->genes.has_header = rate_fit(&axes->genes, *genes_in_rows ? rows : columns) == 2;
    axes->cells.has_header = rate_fit(&axes->cells, *genes_in_rows ? columns : rows) == 2;
    return grn_reading_note_orientation(
        reading, *genes_in_rows ? GRN_GENES_IN_ROWS : GRN_GENES_IN_COLUMNS,
        known                   ? axes->evidence
        : in_rows == in_columns ? "the format"
                                : "the lengths of the lists of names");
}

static grn_status names_below_header(grn_pool *pool, const name_list *list, const grn_names **names)
{
    grn_names *below = list->columns[0];
    if (list->has_header)
        GRN_TRY(grn_names_from(pool, below->items + 1, list->length - 1, NULL, &below));
    *names = below;
    return GRN_OK;
}

static grn_status annotate(grn_reading *reading, const name_list *list, int64_t first,
                           grn_axis axis)
{
    for (int64_t i = first; i < list->width; i++) {
        const char *const *texts = list->columns[i]->items;
        GRN_TRY(grn_annotations_parse(reading->pool, &reading->annotations[axis], texts[0],
                                      texts + 1, list->length - 1, list->separator));
    }
    return GRN_OK;
}

static grn_status name_cells(grn_reading *reading, const name_list *list, int64_t count)
{
    grn_annotations *annotations = &reading->annotations[GRN_AXIS_SAMPLES];
    const grn_names *better;
    grn_names *numbered;
    if (!list->columns) {
        GRN_TRY(grn_names_from(reading->pool, NULL, count, "S", &numbered));
        reading->samples = numbered;
        return GRN_OK;
    }
    GRN_TRY(names_below_header(reading->pool, list, &reading->samples));
    if (!list->has_header)
        return GRN_OK;
    const bool repeats = grn_names_repeat(reading->samples) >= 0;
    GRN_TRY(annotate(reading, list, !repeats, GRN_AXIS_SAMPLES));
    if (!repeats && !grn_are_row_numbers(reading->samples))
        return GRN_OK;
    GRN_TRY(grn_take_cell_names(reading->pool, annotations, true, &better));
    reading->samples = better ? better : reading->samples;
    return GRN_OK;
}

/* alevin-fry can list each gene three times, and which of those to add up depends on the assay. */
static grn_status refuse_splicing_states(const grn_reading *reading, const grn_names *ids)
{
    if (ids->count % 3 != 0)
        return GRN_OK;
    const char *first = ids->items[0], *unspliced = ids->items[ids->count / 3];
    if (strncmp(unspliced, first, strlen(first)) != 0 ||
        strcmp(unspliced + strlen(first), "-U") != 0)
        return GRN_OK;
    return GRN_READING_FAIL(
        reading, 0,
        "each gene has spliced, unspliced and ambiguous counts, such as %s and %s; add up "
        "those that you want, as pyroe's load_fry does, and save them as .h5ad",
        first, unspliced);
}

static grn_status name_genes_by_header(grn_reading *reading, const name_list *list)
{
    static const grn_gene_conventions conventions = {.types = {"feature_types"}};
    const grn_names *first;
    GRN_TRY(names_below_header(reading->pool, list, &first));
    const bool is_index = list->width == 1 || (grn_distinct_share(first) >= FEWEST_DISTINCT &&
                                               grn_kind_of_names(first) != GRN_NAME_OTHER);
    GRN_TRY(annotate(reading, list, is_index, GRN_AXIS_GENES));
    return grn_name_genes(reading, list->columns[0]->items[0], is_index ? first : NULL,
                          &conventions, NULL);
}

/* With no header the columns are 10x's, unless their content says otherwise. */
static grn_features features_by_place(const name_list *list, bool has_features)
{
    grn_features features = {.ids = list->columns[ID]};
    for (int64_t i = SYMBOL; i < list->width && !features.types; i++)
        if (grn_has_gene_type(list->columns[i]))
            features.types = list->columns[i];
    if (!features.types && has_features && list->width > TYPE)
        features.types = list->columns[TYPE];
    if (list->width == 1 || features.types == list->columns[SYMBOL] ||
        grn_distinct_share(list->columns[SYMBOL]) < FEWEST_DISTINCT)
        return features;
    const bool is_swapped = is_kind(list, GRN_NAME_WORD) &&
                            grn_kind_of_names(list->columns[SYMBOL]) == GRN_NAME_GENE_ID;
    features.symbols = list->columns[is_swapped ? ID : SYMBOL];
    features.ids = list->columns[is_swapped ? SYMBOL : ID];
    return features;
}

static grn_status name_genes(matrix_axes *axes, int64_t count)
{
    grn_reading *reading = axes->reading;
    grn_features features = {0};
    grn_names *numbered;
    if (!axes->genes.columns) {
        grn_log(reading->pool->ctx, GRN_LOG_WARNING,
                "%s has no list of features beside it, so its genes are called G1, G2...",
                reading->path);
        GRN_TRY(grn_names_from(reading->pool, NULL, count, "G", &numbered));
        return grn_name_tenx_features(reading, (grn_features){.ids = numbered});
    }
    if (axes->genes.has_header && !axes->symbols.columns)
        return name_genes_by_header(reading, &axes->genes);
    if (axes->symbols.columns) {
        if (!rate_fit(&axes->symbols, count))
            return GRN_READING_FAIL(reading, 0, "it has %lld genes, but %s has %lld lines",
                                    (long long)count, axes->files.paths[GRN_NAMES_OF_SYMBOLS],
                                    (long long)axes->symbols.length);
        axes->symbols.has_header = axes->symbols.length > count;
        GRN_TRY(names_below_header(reading->pool, &axes->genes, &features.ids));
        GRN_TRY(names_below_header(reading->pool, &axes->symbols, &features.symbols));
    } else {
        features = features_by_place(&axes->genes, axes->files.has_features);
    }
    if (axes->files.is_tenx && axes->cells.columns)
        GRN_TRY(GRN_READING_FACT(reading, "format", "Matrix Market, with 10x v%d lists of names",
                                 features.types ? 3 : 2));
    GRN_TRY(refuse_splicing_states(reading, features.ids));
    return grn_name_tenx_features(reading, features);
}

grn_status grn_name_matrix_axes(grn_reading *reading, int64_t rows, int64_t columns,
                                bool *genes_in_rows)
{
    matrix_axes axes = {.reading = reading,
                        .rows = rows,
                        .columns = columns,
                        .orientation = reading->request->orientation,
                        .evidence = "the option genes-in"};
    GRN_TRY(read_lists(&axes));
    GRN_TRY(orient(&axes, genes_in_rows));
    GRN_TRY(name_cells(reading, &axes.cells, *genes_in_rows ? columns : rows));
    return name_genes(&axes, *genes_in_rows ? rows : columns);
}
