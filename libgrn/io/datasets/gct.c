/* GCT: a version, the shape, and a table. Version 1.2 has one column of notes on the genes. In 1.3
 * the shape also counts such columns, and rows of notes on the samples. */
#include "io/datasets/formats.h"
#include "io/datasets/gene_naming.h"
#include "io/datasets/rows.h"

enum {
    GENES,
    SAMPLES,
    GENE_NOTES,
    SAMPLE_NOTES,
    COUNTS
};

static grn_status read_shape(grn_reading *reading, grn_table *table, int64_t given,
                             int64_t shape[COUNTS])
{
    reading->header_line = table->line;
    bool valid = table->count == given;
    for (int64_t i = 0; valid && i < given; i++) {
        double count;
        valid = grn_number_parse(reading->pool->ctx, table->fields[i], '.', &count) && count >= 0 &&
                count < 1e18 && count == (double)(int64_t)count;
        shape[i] = valid ? (int64_t)count : 0;
    }
    if (!valid)
        return GRN_TABLE_FAIL(
            table, "after its version, this GCT file needs %lld whole numbers that give its shape",
            (long long)given);
    GRN_TRY(grn_reading_check_size(reading, shape[GENES], shape[SAMPLES],
                                   grn_product(shape[GENES], shape[SAMPLES]), sizeof(double)));
    return grn_table_next(table);
}

/* The Connectivity Map's tools write -666 for a note that is missing. */
static const char *note_of(const char *text)
{
    return strcmp(text, "-666") == 0 || strcmp(text, "-666.0") == 0 ? "" : text;
}

/* The table is at a row of notes on the samples, which start at its field `first`. */
static grn_status annotate_samples(grn_reading *reading, const grn_table *table, int64_t first,
                                   int64_t samples)
{
    GRN_SCRATCH(pool, reading->pool->ctx);
    const char **texts;
    GRN_NEW(&pool, texts, samples);
    for (int64_t sample = 0; sample < samples; sample++)
        texts[sample] = note_of(grn_table_field(table, first + sample));
    return grn_annotations_parse(reading->pool, &reading->annotations[GRN_AXIS_SAMPLES],
                                 table->fields[0], texts, samples, table->separator);
}

/* The first row of `notes` is the header. */
static grn_status annotate_genes(grn_reading *reading, const grn_cells *notes, char separator)
{
    const int64_t genes = notes->count - 1;
    const char **texts;
    GRN_NEW(notes->pool, texts, genes);
    for (int64_t place = 1; place < notes->rows[0].count; place++) {
        for (int64_t gene = 0; gene < genes; gene++)
            texts[gene] = note_of(grn_cells_at(notes, gene + 1, place));
        GRN_TRY(grn_annotations_parse(reading->pool, &reading->annotations[GRN_AXIS_GENES],
                                      grn_cells_at(notes, 0, place), texts, genes, separator));
    }
    return GRN_OK;
}

grn_status grn_gct_read(grn_reading *reading, grn_lines *lines)
{
    char *version;
    grn_table table;
    grn_grid grid;
    int64_t shape[COUNTS] = {[GENE_NOTES] = 1};
    GRN_TRY(grn_lines_next(lines, '\0', &version));
    const int64_t given = strchr(version, '3') ? COUNTS : GENE_NOTES;
    GRN_TRY(grn_table_start(lines, GRN_ANY_SEPARATOR, &table));
    GRN_TRY(read_shape(reading, &table, given, shape));
    table.width = 1 + shape[GENE_NOTES] + shape[SAMPLES];
    if (table.count != table.width)
        return GRN_TABLE_FAIL(
            &table, "the header has %lld fields, but the shape on line %lld makes %lld",
            (long long)table.count, (long long)reading->header_line, (long long)table.width);
    grn_cells notes = {.pool = reading->pool};
    GRN_TRY(grn_cells_add(&notes, &table, 1 + shape[GENE_NOTES]));
    GRN_TRY(grn_rows_start(reading, &table, shape[GENE_NOTES], &grid));
    for (int64_t i = 0; i < shape[SAMPLE_NOTES] && table.count > 0; i++) {
        GRN_TRY(annotate_samples(reading, &table, 1 + shape[GENE_NOTES], shape[SAMPLES]));
        GRN_TRY(grn_table_next(&table));
    }
    GRN_TRY(grn_rows_read(reading, &table, NULL, &notes, &grid));
    if (grid.labels->count != shape[GENES])
        return GRN_TABLE_FAIL(&table, "the file has %lld rows of values, but its shape says %lld%s",
                              (long long)grid.labels->count, (long long)shape[GENES],
                              grid.labels->count < shape[GENES] ? "; it may be truncated" : "");
    GRN_TRY(grn_rows_are_genes(reading, &table, &grid));
    GRN_TRY(annotate_genes(reading, &notes, table.separator));
    GRN_TRY(grn_name_genes(reading, grn_cells_at(&notes, 0, 0), grid.labels,
                           &(grn_gene_conventions){.has_only_genes = true}, NULL));
    return grn_reading_orient(reading, GRN_GENES_IN_ROWS);
}
