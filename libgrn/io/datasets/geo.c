/* A GEO series matrix: lines of description, then a table of probes between two marker lines. */
#include "io/datasets/formats.h"
#include "io/datasets/gene_naming.h"
#include "io/datasets/rows.h"

static const char BEGIN[] = "!series_matrix_table_begin", END[] = "!series_matrix_table_end";

static const char PREFIX[] = "!Sample_", ACCESSIONS[] = "!Sample_geo_accession";
static const char *const KEPT[] = {"!Sample_characteristics", "!Sample_title",
                                   "!Sample_source_name"};

enum {
    MOST_HEADINGS = 1000 /* free text with a colon in it gives each sample a heading of its own */
};

/* What the description says of the samples. Each line has a cell for each, and is kept whole. */
typedef struct {
    grn_pool *pool;
    grn_names *lines;
    grn_names *accessions; /* in the order of the cells */
    grn_names *headings;
    const char ***columns; /* for each heading, by sample */
    int64_t capacity;
} description;

/* Cuts the next tab-separated cell, without its quotation marks, off a line. NULL at the end. */
static char *next_cell(char **line)
{
    char *cell = strsep(line, "\t");
    const size_t length = cell ? strlen(cell) : 0;
    if (length < 2 || cell[0] != '"' || cell[length - 1] != '"')
        return cell;
    cell[length - 1] = '\0';
    return cell + 1;
}

static grn_status keep_line(description *found, char *line)
{
    const char *label = line + (*line == '"');
    if (strncmp(label, ACCESSIONS, strlen(ACCESSIONS)) == 0 && found->accessions->count == 0) {
        next_cell(&line);
        for (const char *cell; (cell = next_cell(&line));)
            GRN_TRY(grn_names_append(found->accessions, cell));
        return GRN_OK;
    }
    for (int64_t i = 0; i < GRN_COUNT(KEPT); i++)
        if (strncmp(label, KEPT[i], strlen(KEPT[i])) == 0)
            return grn_names_append(found->lines, line);
    return GRN_OK;
}

/* A cell of characteristics is "heading: value", and the headings of one line may differ. */
static grn_status read_line(description *found, const grn_names *samples, const char *kept)
{
    char *line;
    GRN_NEW_TEXT(found->pool, line, kept);
    const char *label = strchr(next_cell(&line), '!');
    const bool has_headings = strncmp(label, KEPT[0], strlen(KEPT[0])) == 0;
    char *cell;
    for (int64_t i = 0; i < found->accessions->count && (cell = next_cell(&line)); i++) {
        const int64_t sample = grn_names_find(samples, found->accessions->items[i]);
        char *colon = has_headings ? strstr(cell, ": ") : NULL;
        if (sample < 0 || !*cell)
            continue;
        if (colon)
            *colon = '\0';
        const char *heading = colon ? cell : label + strlen(PREFIX);
        const int64_t known = found->headings->count;
        if (known == MOST_HEADINGS && grn_names_find(found->headings, heading) < 0)
            continue;
        int64_t column;
        GRN_TRY(grn_names_intern(found->headings, heading, &column));
        if (column == known) {
            GRN_GROW(found->pool, found->columns, found->capacity, known + 1);
            GRN_NEW(found->pool, found->columns[column], samples->count);
        }
        found->columns[column][sample] = colon ? colon + 2 : cell;
    }
    return GRN_OK;
}

static grn_status annotate(grn_reading *reading, description *found)
{
    const int64_t samples = reading->samples->count;
    for (int64_t i = 0; i < found->lines->count; i++)
        GRN_TRY(read_line(found, reading->samples, found->lines->items[i]));
    for (int64_t column = 0; column < found->headings->count; column++) {
        const char **texts = found->columns[column];
        for (int64_t sample = 0; sample < samples; sample++)
            texts[sample] = texts[sample] ? texts[sample] : "";
        GRN_TRY(grn_annotations_parse(reading->pool, &reading->annotations[GRN_AXIS_SAMPLES],
                                      found->headings->items[column], texts, samples, '\t'));
    }
    return GRN_OK;
}

grn_status grn_geo_read(grn_reading *reading, grn_lines *lines)
{
    description found = {.pool = reading->pool};
    GRN_TRY(grn_names_new(found.pool, &found.lines));
    GRN_TRY(grn_names_new(found.pool, &found.accessions));
    GRN_TRY(grn_names_new(found.pool, &found.headings));
    /* The description is free text, whose quotation marks need not pair. */
    for (char *line;;) {
        GRN_TRY(grn_lines_next(lines, '\0', &line));
        if (!line)
            return GRN_READING_FAIL(reading, lines->line - 1,
                                    "there is no %s; the file may be truncated", BEGIN);
        if (strncasecmp_l(line + strspn(line, "\" "), BEGIN, strlen(BEGIN),
                          reading->pool->ctx->settings.c_locale) == 0)
            break;
        GRN_TRY(keep_line(&found, line));
    }

    grn_table table;
    grn_grid grid;
    GRN_TRY(grn_table_start(lines, GRN_ANY_SEPARATOR, &table));
    if (table.count == 0)
        return GRN_TABLE_FAIL(&table, "the table has no header; the file may be truncated");
    table.width = table.count;
    GRN_TRY(grn_rows_start(reading, &table, 0, &grid));
    if (grn_table_find(&table, END) == 0)
        return GRN_TABLE_FAIL(&table, "this series matrix has no values, as is usual for "
                                      "sequencing; use the series' supplementary files");
    GRN_TRY(grn_rows_read(reading, &table, END, NULL, &grid));
    if (table.count == 0)
        return GRN_TABLE_FAIL(&table, "there is no %s; the file may be truncated", END);
    GRN_TRY(grn_rows_are_genes(reading, &table, &grid));
    GRN_TRY(annotate(reading, &found));
    if (*reading->request->gene_column)
        GRN_TRY(grn_name_genes(reading, grid.corner ? grid.corner : "", grid.labels,
                               &(grn_gene_conventions){0}, NULL));
    return grn_reading_orient(reading, GRN_GENES_IN_ROWS);
}
