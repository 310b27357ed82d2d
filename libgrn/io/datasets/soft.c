/* GEO's SOFT. A data set (GDS) has subsets of its samples, and then one table of probes. */
#include "io/datasets/formats.h"
#include "io/datasets/gene_naming.h"
#include "io/datasets/rows.h"

static const char BEGIN[] = "!dataset_table_begin", END[] = "!dataset_table_end";

enum {
    NAME_COLUMNS = 2, /* ID_REF and IDENTIFIER */
    MOST_SUBSETS = 1000
};

typedef struct {
    char *type, *description, *samples; /* any may be NULL */
} subset;

typedef struct {
    subset items[MOST_SUBSETS];
    int64_t count;
} subsets;

/* Cuts "label = value" at the end of its label, and returns the value. */
static char *cut_value(char *line)
{
    char *end = line + strcspn(line, " \t="), *value = end + strspn(end, " \t=");
    value[strcspn(value, "\t")] = '\0';
    *end = '\0';
    return value;
}

static grn_status keep_attribute(grn_pool *pool, const char *label, const char *value, subset *last)
{
    char **const fields[] = {&last->type, &last->description, &last->samples};
    const int place = grn_text_choice(label, "!subset_type|!subset_description|!subset_sample_id");
    if (place >= 0)
        GRN_NEW_TEXT(pool, *fields[place], value);
    return GRN_OK;
}

static grn_status read_description(grn_reading *reading, grn_lines *lines, subsets *found)
{
    for (bool is_dataset = false;;) {
        char *line;
        GRN_TRY(grn_lines_next(lines, '\0', &line));
        if (!line)
            return GRN_READING_FAIL(reading, lines->line - 1,
                                    "there is no %s; the file may be truncated", BEGIN);
        const char *value = cut_value(line);
        if (grn_text_is(line, BEGIN))
            return GRN_OK;
        is_dataset = is_dataset || grn_text_is(line, "^DATASET");
        if (!is_dataset && grn_text_is(line, "^SERIES|^PLATFORM|^SAMPLE|^Annotation"))
            return GRN_READING_FAIL(
                reading, lines->line - 1,
                "this is a GEO SOFT file of a series (family), platform or sample, and only those "
                "of "
                "data sets (GDS) are read; use the series matrix, GSE..._series_matrix.txt.gz");
        if (grn_text_is(line, "^SUBSET") && found->count++ == MOST_SUBSETS)
            return GRN_READING_FAIL(reading, lines->line - 1, "there are more than %d subsets",
                                    MOST_SUBSETS);
        if (found->count > 0)
            GRN_TRY(keep_attribute(reading->pool, line, value, &found->items[found->count - 1]));
    }
}

/* Each type of subset, such as "disease state", becomes an annotation. */
static grn_status annotate_samples(grn_reading *reading, subsets *found)
{
    const grn_names *samples = reading->samples;
    const subset *end = found->items + found->count;
    const char **texts;
    GRN_NEW(reading->pool, texts, samples->count);
    for (subset *first = found->items; first < end; first++) {
        if (!first->type || !first->samples)
            continue;
        for (int64_t sample = 0; sample < samples->count; sample++)
            texts[sample] = "";
        for (subset *next = first; next < end; next++) {
            if (!next->type || strcmp(next->type, first->type) != 0)
                continue;
            for (const char *name; (name = grn_text_next_item(&next->samples, ","));) {
                const int64_t sample = grn_names_find(samples, name);
                if (sample >= 0 && next->description)
                    texts[sample] = next->description;
            }
        }
        GRN_TRY(grn_annotations_parse(reading->pool, &reading->annotations[GRN_AXIS_SAMPLES],
                                      first->type, texts, samples->count, '\t'));
    }
    return GRN_OK;
}

/* A full SOFT file describes each probe in further columns, after those of the samples. */
static int64_t find_end_of_samples(const grn_table *table)
{
    int64_t end = NAME_COLUMNS;
    while (strncmp(grn_table_field(table, end), "GSM", 3) == 0)
        end++;
    return end > NAME_COLUMNS ? end : table->count;
}

static grn_status read_table(grn_reading *reading, grn_table *table, grn_grid *grid,
                             grn_names *symbols)
{
    const int64_t width = find_end_of_samples(table);
    const bool is_full = width < table->count;
    double *values;
    table->width = table->count = width;
    GRN_TRY(grn_rows_start(reading, table, NAME_COLUMNS - 1, grid));
    GRN_NEW(reading->pool, values, grid->columns->count);
    while (table->count > 0 && !grn_text_is(table->fields[0], END)) {
        if (is_full)
            table->count = GRN_MIN(table->count, width);
        GRN_TRY(grn_names_append(symbols, grn_table_field(table, 1)));
        GRN_TRY(grn_grid_take_row(table, grid, values));
        GRN_TRY(grn_matrix_buffer_add_row(&reading->matrix, values));
    }
    if (table->count == 0)
        return GRN_TABLE_FAIL(table, "there is no %s; the file may be truncated", END);
    GRN_TRY(grn_grid_expect_rows(table, grid));
    return grn_rows_are_genes(reading, table, grid);
}

static grn_status name_genes(grn_reading *reading, const grn_names *probes,
                             const grn_names *symbols)
{
    static const grn_gene_conventions conventions = {
        .symbols = {"IDENTIFIER"}, .ids = {"ID_REF"}, .has_only_genes = true};
    grn_annotations *list = &reading->annotations[GRN_AXIS_GENES];
    const char *used;
    GRN_TRY(grn_annotate_genes(reading, "ID_REF", probes));
    GRN_TRY(grn_annotate_genes(reading, "IDENTIFIER", symbols));
    GRN_TRY(grn_name_genes(reading, "", NULL, &conventions, &used));
    grn_drop_annotation(list, grn_annotations_find(list, used));
    return GRN_OK;
}

grn_status grn_soft_read(grn_reading *reading, grn_lines *lines)
{
    subsets *found;
    grn_table table;
    grn_grid grid;
    grn_names *symbols;
    GRN_NEW(reading->pool, found, 1);
    GRN_TRY(grn_names_new(reading->pool, &symbols));
    GRN_TRY(read_description(reading, lines, found));
    GRN_TRY(grn_table_start(lines, "\t", &table));
    if (table.count <= NAME_COLUMNS || !grn_text_is(table.fields[0], "ID_REF"))
        return GRN_TABLE_FAIL(
            &table, "expected a header of ID_REF, IDENTIFIER and the samples, between tabs");
    GRN_TRY(read_table(reading, &table, &grid, symbols));
    GRN_TRY(annotate_samples(reading, found));
    GRN_TRY(name_genes(reading, grid.labels, symbols));
    return grn_reading_orient(reading, GRN_GENES_IN_ROWS);
}
