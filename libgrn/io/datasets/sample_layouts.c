#include "io/datasets/sample_layouts.h"

#include "io/datasets/summary_rows.h"

enum {
    STAR_WIDTH = 4
};

const char *grn_tool_name(grn_tool tool)
{
    static const char *const names[GRN_TOOLS] = {[GRN_TOOL_UNKNOWN] = "two-column",
                                                 [GRN_TOOL_HTSEQ] = "HTSeq",
                                                 [GRN_TOOL_STAR] = "STAR",
                                                 [GRN_TOOL_GDC] = "GDC",
                                                 [GRN_TOOL_FEATURECOUNTS] = "featureCounts",
                                                 [GRN_TOOL_SALMON] = "salmon",
                                                 [GRN_TOOL_KALLISTO] = "kallisto",
                                                 [GRN_TOOL_RSEM] = "RSEM"};
    return names[tool];
}

/* A tool is known by the heading of its counts, and by one more. */
static const struct {
    grn_tool tool;
    const char *counts, *other;
} HEADERS[] = {
    {GRN_TOOL_GDC, "unstranded", "stranded_first"},
    {GRN_TOOL_SALMON, "NumReads", "TPM"},
    {GRN_TOOL_KALLISTO, "est_counts", "eff_length"},
    {GRN_TOOL_RSEM, "expected_count", "effective_length"},
};

grn_status grn_sample_file_open(grn_pool *pool, const char *path, grn_table *table)
{
    GRN_TRY(grn_table_open(pool, path, table));
    /* featureCounts' first line is its command, which may be as wide as the table. */
    while (strncmp(grn_table_field(table, 0), "# ", 2) == 0 && strchr(table->fields[0], ':'))
        GRN_TRY(grn_table_next(table));
    return GRN_OK;
}

static bool is_number(const grn_table *table, int64_t column, double *value)
{
    return grn_number_parse(table->lines.pool->ctx, grn_table_field(table, column), '.', value);
}

static bool has_known_header(const grn_table *table, const char *path, grn_sample_layout *layout)
{
    const char *slash = strrchr(path, '/');
    for (int64_t i = 0; i < GRN_COUNT(HEADERS) && !layout->tool; i++) {
        layout->values = grn_table_find(table, HEADERS[i].counts);
        if (layout->values > 0 && grn_table_find(table, HEADERS[i].other) > 0)
            layout->tool = HEADERS[i].tool;
    }
    layout->of_transcripts =
        layout->tool == GRN_TOOL_KALLISTO ||
        (layout->tool == GRN_TOOL_RSEM && grn_table_find(table, "transcript_id") == 0) ||
        (layout->tool == GRN_TOOL_SALMON && !strstr(slash ? slash : path, "genes.sf"));
    return layout->tool;
}

/* After Length come any attributes that were asked for, and then a column for each sample. */
static grn_status judge_featurecounts(grn_table *table, grn_sample_layout *layout)
{
    const int64_t length = grn_table_find(table, "Length");
    double value;
    layout->values = table->count - 1;
    GRN_TRY(grn_table_next(table));
    if (layout->values == length + 1 ||
        (layout->values > length && !is_number(table, layout->values - 1, &value)))
        layout->tool = GRN_TOOL_FEATURECOUNTS;
    return GRN_OK;
}

static grn_status add_up_strands(grn_table *table, grn_sample_layout *layout)
{
    layout->tool = GRN_TOOL_STAR;
    while (table->count > 0) {
        double forward, reverse;
        if (!grn_is_summary_row(table->fields[0]) && is_number(table, 1 + GRN_FORWARD, &forward) &&
            is_number(table, 1 + GRN_REVERSE, &reverse)) {
            layout->forward += forward;
            layout->reverse += reverse;
        }
        GRN_TRY(grn_table_next(table));
    }
    return GRN_OK;
}

/* HTSeq writes a name, any attributes that were asked for, and a count; and then its summary. */
static grn_status judge_counts(grn_table *table, grn_sample_layout *layout)
{
    double value;
    layout->values = layout->width - 1;
    layout->symbols = layout->width > 2 ? 1 : -1;
    layout->has_header = !is_number(table, layout->values, &value);
    if (grn_text_is(table->fields[0], "status")) /* featureCounts' summary */
        return GRN_OK;
    if (layout->has_header)
        GRN_TRY(grn_table_next(table));
    if (table->count != layout->width || !is_number(table, layout->values, &value) ||
        (layout->width > 2 && is_number(table, layout->values - 1, &value)))
        return GRN_OK;
    while (table->count > 0 && !grn_is_summary_row(table->fields[0]))
        GRN_TRY(grn_table_next(table));
    layout->tool = table->count > 0     ? GRN_TOOL_HTSEQ
                   : layout->width == 2 ? GRN_TOOL_UNKNOWN
                                        : GRN_TOOL_NONE;
    return GRN_OK;
}

grn_status grn_find_sample_layout(grn_context *ctx, const char *path, grn_sample_layout *layout)
{
    GRN_SCRATCH(scratch, ctx);
    grn_table table;
    *layout = (grn_sample_layout){0};
    GRN_TRY(grn_sample_file_open(&scratch, path, &table));
    if (table.count == 0)
        return GRN_FAIL_AT(ctx, path, 0, "the file is empty");
    layout->width = table.count;
    layout->symbols = grn_table_find(&table, "gene_name|gene_symbol");
    layout->has_header = !grn_text_is(table.fields[0], "N_unmapped");
    if (!layout->has_header && table.count == STAR_WIDTH)
        return add_up_strands(&table, layout);
    if (has_known_header(&table, path, layout))
        return GRN_OK;
    if (grn_table_find(&table, "Geneid") == 0 && grn_table_find(&table, "Length") > 0)
        return judge_featurecounts(&table, layout);
    return table.count > 1 ? judge_counts(&table, layout) : GRN_OK;
}
