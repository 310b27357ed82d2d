/* Plain tables, and the evidence for which way round they are. */
#include <math.h>

#include "core/text.h"
#include "io/datasets/formats.h"
#include "io/datasets/rows.h"

static const char GENE_WORDS[] =
    "gene|genes|gene-id|geneid|gene-name|gene-symbol|symbol|id-ref|probe|probe-id|"
    "feature|feature-id|transcript|transcript-id|locus|locus-tag|ensembl-gene-id|entrez-id|entrez-"
    "gene-id";
static const char SAMPLE_WORDS[] = "sample|samples|sample-id|sampleid|sample-name|cell|cells|cell-"
                                   "id|barcode|strain|condition|experiment";
static const char NEUTRAL_WORDS[] = "|id|name|index|row-names|unnamed:-0";

typedef struct {
    grn_reading *reading;
    grn_table table;
    grn_grid grid;
    bool first_column_is_data;
    bool first_column_is_integers; /* mostly distinct ones, which could be ids or counts */
} parsed;

static bool corner_is(const grn_grid *grid, const char *words)
{
    return grid->corner && grn_text_is(grid->corner, words);
}

static bool parse_either(const grn_context *ctx, const char *text, double *value)
{
    return grn_number_parse(ctx, text, '.', value) || grn_number_parse(ctx, text, ',', value);
}

/* Whether most of the names that are not missing are numbers. If so, `distinct` is the share of
 * those that differ, or 0 unless all are integers. */
static bool mostly_numbers(const grn_context *ctx, const grn_names *names, double *distinct)
{
    int64_t numbers = 0, gaps = 0, firsts = 0;
    bool integers = true;
    for (int64_t i = 0; i < names->count; i++) {
        double value;
        gaps += grn_is_gap(names->items[i]);
        if (!parse_either(ctx, names->items[i], &value))
            continue;
        numbers++;
        firsts += grn_names_find(names, names->items[i]) == i;
        integers &= !strpbrk(names->items[i], ".,");
    }
    *distinct = integers && numbers > 0 ? (double)firsts / (double)numbers : 0;
    return 2 * numbers > names->count - gaps;
}

static grn_status classify_first_column(grn_context *ctx, parsed *file)
{
    const grn_grid *grid = &file->grid;
    const char *path = file->table.lines.path;
    double distinct = 0;
    const bool named_corner = corner_is(grid, GENE_WORDS) || corner_is(grid, SAMPLE_WORDS) ||
                              corner_is(grid, NEUTRAL_WORDS);
    if (!named_corner && mostly_numbers(ctx, grid->columns, &distinct) && distinct < 1)
        return GRN_FAIL_AT(ctx, path, grid->header_line,
                           "the first row holds numbers, where a header of names is expected");
    const bool numbers = !named_corner && mostly_numbers(ctx, grid->labels, &distinct);
    const bool ids = distinct >= 0.9; /* ids repeat where probes share a gene */
    if (!grid->corner &&
        ((numbers && distinct < 1) || grn_text_is(grid->columns->items[0], GENE_WORDS)))
        return GRN_FAIL_AT(ctx, path, grid->header_line,
                           "the table is ragged: the header is one field shorter than the rows");
    file->first_column_is_data = grid->corner && (corner_is(grid, "time") || (numbers && !ids));
    file->first_column_is_integers = grid->corner && numbers && ids;
    return GRN_OK;
}

/* Whether the last row or column is a spreadsheet's total. A sample may also be called "total". */
static grn_status refuse_total(const parsed *file, bool in_row)
{
    const grn_grid *grid = &file->grid;
    const grn_names *names = in_row ? grid->labels : grid->columns;
    const int64_t last = names->count - 1, length = (in_row ? grid->columns : grid->labels)->count;
    if (last < 2 || !grn_text_is(names->items[last], "total|totals|sum|grand-total"))
        return GRN_OK;
    double *totals, *sums;
    GRN_NEW(file->reading->pool, totals, length);
    GRN_NEW(file->reading->pool, sums, length);
    for (int64_t row = 0; row < grid->labels->count; row++) {
        const grn_entries entries = grn_matrix_buffer_row(&file->reading->matrix, row);
        for (int64_t i = 0; i < entries.count; i++) {
            const int64_t column = grn_entries_column(entries, i);
            double *sum = (in_row ? row : column) == last ? totals : sums;
            sum[in_row ? column : row] += isnan(entries.values[i]) ? 0 : entries.values[i];
        }
    }
    for (int64_t i = 0; i < length; i++)
        if (fabs(totals[i] - sums[i]) > 0.01 * fabs(sums[i]))
            return GRN_OK;
    return GRN_READING_FAIL(file->reading, in_row ? grid->lines[last] : grid->header_line,
                            "the last %s, %s, is a sum of the others; remove it",
                            in_row ? "row" : "column", names->items[last]);
}

/* Such a column describes the rows, and is no bad value that could be corrected. */
static grn_status refuse_text_column(const parsed *file)
{
    const grn_grid *grid = &file->grid;
    if (!grid->bad.text || grn_is_gap(grid->bad.text) || grid->labels->count < 2)
        return GRN_OK;
    for (int64_t row = 0; row < grid->labels->count; row++) {
        const grn_entries entries = grn_matrix_buffer_row(&file->reading->matrix, row);
        if (!isnan(grn_entries_at(entries, grid->bad.column)))
            return GRN_OK;
    }
    return GRN_READING_FAIL(file->reading, grid->lines[grid->bad.row],
                            "the column '%s' holds text, such as '%.60s', and no numbers; only the "
                            "first column may hold names, so move or remove it",
                            grid->columns->items[grid->bad.column], grid->bad.text);
}

/* Counting tools put numbers that describe the genes before the samples. */
static void warn_of_notes(const parsed *file)
{
    const char *first = grn_names_at(file->grid.columns, 0);
    if (first && (grn_text_is(first, GENE_WORDS) ||
                  grn_text_is(first, "length|gene-length|effective-length|start")))
        grn_log(file->reading->pool->ctx, GRN_LOG_WARNING,
                "%s: the column '%s' is read as a sample; remove it if it describes the genes",
                file->reading->path, first);
}

/* A reason for each orientation, or NULL. */
typedef struct {
    const char *reasons[3];
} evidence;

static void weigh_names(const grn_grid *grid, const grn_names *listed, bool are_genes,
                        const char *reason, evidence *found)
{
    if (!listed)
        return;
    const int64_t in_rows = grn_names_overlap(listed, grid->labels);
    const int64_t in_columns = grn_names_overlap(listed, grid->columns) +
                               (grid->corner && grn_names_find(listed, grid->corner) >= 0);
    /* A few stray matches are usual, as when samples are named after the gene knocked out. */
    if (in_rows > 2 * in_columns || in_columns > 2 * in_rows)
        found->reasons[(in_rows > in_columns) == are_genes ? GRN_GENES_IN_ROWS
                                                           : GRN_GENES_IN_COLUMNS] = reason;
}

static grn_status orient(grn_context *ctx, const parsed *file, grn_orientation *orientation)
{
    const grn_request *hints = file->reading->request;
    *orientation = hints->orientation;
    if (*orientation != GRN_GENES_UNKNOWN)
        return grn_reading_note_orientation(file->reading, *orientation, "the option genes-in");
    const grn_grid *grid = &file->grid;
    evidence found = {0};
    const char **rows = &found.reasons[GRN_GENES_IN_ROWS],
               **columns = &found.reasons[GRN_GENES_IN_COLUMNS];
    found.reasons[hints->folder_orientation] = "the kind of folder";
    if (corner_is(grid, GENE_WORDS))
        *rows = "the corner cell";
    if (corner_is(grid, SAMPLE_WORDS))
        *columns = "the corner cell";
    if (file->first_column_is_data)
        *columns = "the lack of row names";
    if (grid->columns->count > 0 && grn_text_is(grid->columns->items[0], "time"))
        *columns = "the Time column";
    weigh_names(grid, hints->targets, true, "the list of targets", &found);
    weigh_names(grid, hints->regulators, true, "the list of regulators", &found);
    weigh_names(grid, hints->samples, false, "the sample sheet", &found);

    const char *path = file->table.lines.path;
    if (*rows && *columns)
        return GRN_FAIL_AT(ctx, path, 0,
                           "%s says that genes are rows, but %s says columns; give --genes-in rows "
                           "or --genes-in columns",
                           *rows, *columns);
    if (!*rows && !*columns)
        return GRN_FAIL_AT(ctx, path, 0,
                           "nothing shows whether genes are the rows (such as '%s') or the columns "
                           "(such as '%s'); give --genes-in rows or --genes-in columns",
                           grid->labels->items[0],
                           grid->columns->count ? grid->columns->items[0] : grid->corner);
    *orientation = *rows ? GRN_GENES_IN_ROWS : GRN_GENES_IN_COLUMNS;
    return grn_reading_note_orientation(file->reading, *orientation, *rows ? *rows : *columns);
}

/* The first column was kept as text, in case it held names. */
static grn_status take_first_column(parsed *file)
{
    grn_reading *reading = file->reading;
    const grn_grid *grid = &file->grid;
    double *values;
    GRN_NEW(reading->pool, values, grid->labels->count);
    for (int64_t row = 0; row < grid->labels->count; row++) {
        const char *text = grid->labels->items[row];
        file->table.line = grid->lines[row];
        if (grn_table_number(&file->table, text, &values[row]) &&
            fabs(values[row]) <= GRN_MAX_VALUE)
            continue;
        values[row] = (double)NAN;
        if (!grid->is_gap || !grid->is_gap(text))
            return grn_reading_refuse_value(reading, grid->lines[row], text, grid->corner,
                                            reading->samples->items[row]);
    }
    return grn_matrix_buffer_add_first_row(&reading->matrix, values);
}

/* Takes the times out of the matrix, whose first row they are. */
static grn_status take_times(const parsed *file)
{
    grn_reading *reading = file->reading;
    const grn_entries entries = grn_matrix_buffer_row(&reading->matrix, 0);
    const int64_t fault = grn_entries_fault(entries);
    if (fault >= 0)
        return GRN_READING_FAIL(reading, file->grid.lines[grn_entries_column(entries, fault)],
                                "the time is missing");
    double *times;
    int64_t *places;
    GRN_NEW(reading->pool, times, reading->matrix.columns);
    GRN_NEW(reading->pool, places, reading->matrix.rows);
    for (int64_t i = 0; i < entries.count; i++)
        times[grn_entries_column(entries, i)] = entries.values[i];
    for (int64_t row = 0; row < reading->matrix.rows; row++)
        places[row] = row - 1;
    reading->times = times;
    return grn_matrix_buffer_merge_rows(&reading->matrix, places, reading->matrix.rows - 1);
}

static grn_status from_columns(parsed *file)
{
    grn_reading *reading = file->reading;
    const grn_grid *grid = &file->grid;
    const bool unlabelled = file->first_column_is_data || file->first_column_is_integers;
    grn_names *genes, *samples = grid->labels;
    if (unlabelled)
        GRN_TRY(grn_names_from(reading->pool, NULL, grid->labels->count, "S", &samples));
    if (grid->bad.text)
        return grn_reading_refuse_value(reading, grid->lines[grid->bad.row], grid->bad.text,
                                        grid->columns->items[grid->bad.column],
                                        samples->items[grid->bad.row]);

    const int64_t leading = unlabelled ? -1 : 0;
    const char *leading_name = unlabelled ? grid->corner : grn_names_at(grid->columns, 0);
    const bool timed = leading_name && grn_text_is(leading_name, "time");
    GRN_TRY(grn_names_new(reading->pool, &genes));
    for (int64_t column = leading + timed; column < grid->columns->count; column++)
        GRN_TRY(grn_names_append(genes, column < 0 ? grid->corner : grid->columns->items[column]));
    if (genes->count == 0)
        return GRN_READING_FAIL(reading, grid->header_line,
                                "there is only one column, so there are no genes");
    reading->genes = genes;
    reading->samples = samples;
    GRN_TRY(grn_matrix_buffer_transpose(&reading->matrix));
    if (unlabelled)
        GRN_TRY(take_first_column(file));
    if (timed)
        GRN_TRY(take_times(file));
    return grn_table_check_marks(&file->table);
}

grn_status grn_plain_table_read(grn_reading *reading, grn_lines *lines)
{
    grn_context *ctx = reading->pool->ctx;
    parsed file = {.reading = reading};
    const grn_grid *grid = &file.grid;
    grn_orientation orientation;
    GRN_TRY(grn_table_start(lines, GRN_ANY_SEPARATOR, &file.table));
    GRN_TRY(grn_table_skip_titles(&file.table));
    GRN_TRY(grn_rows_start(reading, &file.table, 0, &file.grid));
    GRN_TRY(grn_rows_read(reading, &file.table, NULL, NULL, &file.grid));
    GRN_TRY(classify_first_column(ctx, &file));
    GRN_TRY(refuse_text_column(&file));
    GRN_TRY(refuse_total(&file, true));
    GRN_TRY(refuse_total(&file, false));
    const grn_status oriented = orient(ctx, &file, &orientation);
    if (oriented == GRN_ERROR_FORMAT && grid->bad.text) /* the more useful thing to hear of */
        return GRN_READING_FAIL(reading, grid->lines[grid->bad.row],
                                "the value '%.60s' in row %s, column %s is not a finite number",
                                grid->bad.text, grid->labels->items[grid->bad.row],
                                grid->columns->items[grid->bad.column]);
    GRN_TRY(oriented);
    if (orientation == GRN_GENES_IN_COLUMNS)
        return from_columns(&file);
    warn_of_notes(&file);
    return grn_rows_are_genes(reading, &file.table, grid);
}
