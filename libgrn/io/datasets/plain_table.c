/* Reads a plain table, and puts it the right way round. */
#include <math.h>

#include "io/columns.h"
#include "io/datasets/formats.h"
#include "io/datasets/orientation.h"
#include "io/datasets/rows.h"
#include "io/datasets/summary_rows.h"
#include "io/datasets/table_notes.h"
#include "io/datasets/table_parts.h"

enum {
    VALUES_SCANNED = 1 << 16, /* for thousands separators */
    FEWEST_GROUPED = 3
};
static const double DISTINCT_IDS = 0.9; /* ids repeat where probes share a gene */

static bool names_rows(const char *corner)
{
    return !*corner || (grn_heading_on(corner, GRN_TOPIC_INDEX) == GRN_STATES) ||
           (!strpbrk(corner, "0123456789") &&
            (grn_heading_on(corner, GRN_TOPIC_GENE) == GRN_STATES ||
             grn_heading_on(corner, GRN_TOPIC_SAMPLE) == GRN_STATES));
}

/* A first row of numbers is a header if they rise, as days and patients' numbers do, or if they are
 * whole and distinct above values that are not, or a name that is unlike those below it. */
static grn_status has_header(const grn_reading *reading, const grn_table *table, bool *found)
{
    GRN_SCRATCH(pool, reading->pool->ctx);
    grn_names *cells;
    grn_columns below;
    int64_t numbers = 0;
    bool rises = table->count > 4, whole = true;
    for (int64_t i = 1; i < table->count; i++) {
        const grn_name_kind kind = table->numbers[i].length || strchr(table->fields[i], ',')
                                       ? grn_kind_of_name(pool.ctx, table->fields[i])
                                       : GRN_NAME_WORD;
        numbers += kind == GRN_NAME_INTEGER || kind == GRN_NAME_DECIMAL;
        whole &= kind != GRN_NAME_DECIMAL;
        rises &= table->numbers[i].length > 0 &&
                 (i == 1 || table->numbers[i].value > table->numbers[i - 1].value);
    }
    *found = 2 * numbers < table->count || table->count == table->width - 1 ||
             names_rows(table->fields[0]) ||
             grn_heading_on(table->fields[0], GRN_TOPIC_TIME) == GRN_STATES ||
             strcmp(table->fields[0], reading->request->gene_column) == 0;
    if (*found)
        return GRN_OK;
    GRN_TRY(grn_names_from(&pool, (const char *const *)table->fields + 1, table->count - 1, "",
                           &cells));
    GRN_TRY(grn_columns_preview(&pool, table, &below));
    const grn_names *listed = reading->request->samples, *labels = below.items[0].texts;
    const uint64_t family = grn_name_family(pool.ctx, table->fields[0]);
    bool is_gene = grn_is_summary_row(table->fields[0]);
    for (int64_t row = 0; row < labels->count; row++)
        is_gene |=
            family != GRN_NAME_INTEGER && grn_name_family(pool.ctx, labels->items[row]) == family;
    const bool could_be_ids = whole && grn_names_repeat(cells) < 0;
    *found = (listed && 2 * grn_names_overlap(cells, listed) > cells->count) ||
             (!is_gene && (rises || (could_be_ids && below.items[1].kind != GRN_NAME_INTEGER)));
    if (*found || is_gene || !could_be_ids)
        return GRN_OK;
    return GRN_TABLE_FAIL(
        table,
        "the first row holds numbers, so it could be a header or the gene "
        "'%.60s'; if it is a header, start it with gene or sample, and if not, add one",
        table->fields[0]);
}

static grn_status read_grid(grn_reading *reading, grn_table *table, bool headed, grn_grid *grid)
{
    if (headed) {
        GRN_TRY(grn_rows_start(reading, table, 0, grid));
    } else {
        grn_rows_prepare(reading, 0, grid);
        reading->header_line = grid->header_line = table->line;
        reading->matrix.columns = table->count - 1;
        GRN_TRY(grn_names_from(reading->pool, NULL, table->count - 1, "S", &grid->columns));
        GRN_TRY(grn_names_new(reading->pool, &grid->labels));
    }
    grid->keeps_words = true;
    GRN_NEW(reading->pool, grid->words, 0);
    return grn_rows_read(reading, table, NULL, NULL, grid);
}

typedef enum {
    NAMES,
    INTEGERS, /* which could be ids or counts */
    DATA
} first_column;

static grn_status classify_first_column(const grn_plain_table *file, const grn_grid *grid,
                                        bool headed, first_column *found)
{
    const grn_name_kind kind = grn_kind_of_names(grid->labels);
    const bool numbers = kind == GRN_NAME_INTEGER || kind == GRN_NAME_DECIMAL;
    bool whole = kind == GRN_NAME_INTEGER;
    for (int64_t row = 0; whole && row < grid->labels->count; row++)
        whole = !strpbrk(grid->labels->items[row], ".,");
    const double distinct = whole ? grn_distinct_share(grid->labels) : 0;
    *found = NAMES;
    if (!headed && numbers && distinct < DISTINCT_IDS)
        return GRN_READING_FAIL(file->reading, grid->header_line,
                                "the first row holds numbers, where a header of names is expected");
    if (headed && !grid->corner &&
        ((numbers && distinct < 1) ||
         grn_text_is(grid->columns->items[0], "gene|genes|gene-id|geneid|id-ref")))
        if (!file->sides[GRN_SAMPLE_SIDE].is_note[0])
            return GRN_READING_FAIL(
                file->reading, grid->header_line,
                "the table is ragged: the header is one field shorter than the rows");
    if (grn_heading_on(file->corner, GRN_TOPIC_TIME) == GRN_STATES) {
        *found = DATA;
    } else if (numbers && !names_rows(file->corner)) {
        /* A heading of another family than its neighbours is no gene's. */
        const grn_context *ctx = file->reading->pool->ctx;
        const int64_t count = grid->columns->count;
        const bool is_apart =
            whole && count > 2 && grn_kin_share(grid->columns) == 1 &&
            grn_name_family(ctx, file->corner) != grn_name_family(ctx, grid->columns->items[0]) &&
            grn_heading_on(file->corner, GRN_TOPIC_SAMPLE_NOTE) == GRN_SILENT;
        *found = distinct >= DISTINCT_IDS || is_apart ? INTEGERS : DATA;
    }
    return GRN_OK;
}

/* The first column was kept as text, in case it held names. It becomes the first row of the
 * turned table, whose columns are then numbered after `prefix`. */
static grn_status take_first_column(grn_plain_table *file, grn_grid *grid, const char *prefix)
{
    grn_reading *reading = file->reading;
    grn_side *genes = &file->sides[GRN_GENE_SIDE], *samples = &file->sides[GRN_SAMPLE_SIDE];
    grn_names *gene_names, *sample_names;
    double *values;
    bool *is_note;
    GRN_NEW(reading->pool, values, grid->labels->count);
    for (grn_word *word = grid->words; word < grid->words + grid->word_count; word++)
        word->places[GRN_GENE_SIDE]++;
    for (int64_t row = 0; row < grid->labels->count; row++) {
        const char *text = grid->labels->items[row];
        file->table->line = grid->lines[row];
        if (grn_table_number(file->table, text, &values[row]) && fabs(values[row]) <= GRN_MAX_VALUE)
            continue;
        values[row] = (double)NAN;
        GRN_TRY(grn_grid_keep_word(reading->pool, grid, (grn_word){{0, (int32_t)row}, true, text}));
    }
    GRN_TRY(grn_names_from(reading->pool, &file->corner, 1, NULL, &gene_names));
    for (int64_t i = 0; i < genes->names->count; i++)
        GRN_TRY(grn_names_append(gene_names, genes->names->items[i]));
    GRN_TRY(grn_names_from(reading->pool, NULL, grid->labels->count, prefix, &sample_names));
    GRN_NEW(reading->pool, is_note, gene_names->count);
    GRN_COPY(is_note + 1, genes->is_note, genes->names->count);
    *genes = (grn_side){.names = gene_names, .is_note = is_note};
    samples->names = sample_names;
    file->corner = "";
    file->words = grid->words;
    file->word_count = grid->word_count;
    return grn_matrix_buffer_add_first_row(&reading->matrix, values);
}

static grn_status turn(grn_plain_table *file)
{
    const grn_side rows = file->sides[0];
    file->sides[0] = file->sides[1];
    file->sides[1] = rows;
    for (grn_word *word = file->words; word < file->words + file->word_count; word++)
        *word = (grn_word){{word->places[1], word->places[0]}, word->is_text, word->text};
    return grn_matrix_buffer_transpose(&file->reading->matrix);
}

/* With points between thousands, 1135 reads as 1.135 beside 745. Such a table has nothing below 1
 * or from 1000 on, no fourth decimal, and whole numbers where true decimals would seldom be. */
static grn_status refuse_grouped_digits(const grn_reading *reading)
{
    const grn_matrix_buffer *matrix = &reading->matrix;
    const int64_t stored =
        matrix->offsets ? matrix->offsets[matrix->rows] : matrix->rows * matrix->columns;
    int64_t hundreds = 0, whole_hundreds = 0, grouped = 0;
    double example = 0;
    for (int64_t i = 0; i < GRN_MIN(stored, VALUES_SCANNED); i++) {
        const double value = matrix->values[i];
        if (value == 0 || isnan(value))
            continue;
        const int64_t thousandths = value < 1 || value >= 1000 ? -1 : (int64_t)(1000 * value + 0.5);
        if (thousandths < 0 || fabs(1000 * value - (double)thousandths) > 1e-6)
            return GRN_OK;
        hundreds += value >= 100;
        whole_hundreds += value >= 100 && thousandths % 1000 == 0;
        grouped += thousandths % 10 != 0;
        example = thousandths % 10 ? value : example;
    }
    if (grouped < FEWEST_GROUPED || 2 * whole_hundreds <= hundreds)
        return GRN_OK;
    return GRN_READING_FAIL(reading, 0,
                            "a value such as %.3f could be %.0f, since most from 100 to 999 "
                            "are whole numbers; save the table with no thousands separators",
                            example, 1000 * example);
}

static grn_status orient(grn_plain_table *file, grn_grid *grid, bool headed)
{
    grn_reading *reading = file->reading;
    grn_orientation orientation;
    first_column first;
    GRN_TRY(classify_first_column(file, grid, headed, &first));
    GRN_TRY(grn_find_orientation(file, first == DATA, &orientation));
    if (orientation == GRN_GENES_IN_ROWS && (first == NAMES || !grn_has_column_of_genes(file)))
        return GRN_OK;
    if (!headed)
        return GRN_READING_FAIL(reading, grid->header_line,
                                "the first row holds numbers, where a header of names is expected");
    GRN_TRY(turn(file));
    if (orientation == GRN_GENES_IN_COLUMNS) {
        file->lacks_sample_names = first != NAMES;
        return first == NAMES ? GRN_OK : take_first_column(file, grid, "S");
    }
    /* The genes are named further on, so the first column is a sample or a note. */
    GRN_TRY(take_first_column(file, grid, ""));
    return turn(file);
}

/* A value that is no number is the more useful thing to hear of. */
static grn_status prefer_fault(const grn_plain_table *file, const grn_grid *grid, grn_status status)
{
    const grn_side *rows = &file->sides[0], *columns = &file->sides[1];
    for (int64_t i = 0; status == GRN_ERROR_FORMAT && rows->are_rows && i < file->word_count; i++) {
        const grn_word *word = &file->words[i];
        if (word->is_text && !grn_is_gap(word->text) && !rows->is_note[word->places[0]] &&
            !columns->is_note[word->places[1]])
            return GRN_READING_FAIL(file->reading, grid->lines[word->places[0]],
                                    "the value '%.60s' in row %s, column %s is not a finite number",
                                    word->text, rows->names->items[word->places[0]],
                                    columns->names->items[word->places[1]]);
    }
    return status;
}

grn_status grn_plain_table_read(grn_reading *reading, grn_lines *lines)
{
    grn_table table;
    grn_grid grid;
    bool headed;
    GRN_TRY(grn_table_start(lines, GRN_ANY_SEPARATOR, &table));
    GRN_TRY(grn_table_skip_titles(&table));
    GRN_TRY(has_header(reading, &table, &headed));
    GRN_TRY(read_grid(reading, &table, headed, &grid));
    grn_plain_table file = {.reading = reading,
                            .table = &table,
                            .sides = {{.names = grid.labels, .lines = grid.lines, .are_rows = true},
                                      {.names = grid.columns}},
                            .corner = grid.corner ? grid.corner : "",
                            .words = grid.words,
                            .word_count = grid.word_count};
    for (int side = 0; side < GRN_SIDES; side++)
        GRN_NEW(reading->pool, file.sides[side].is_note, file.sides[side].names->count);
    GRN_TRY(grn_mark_text_notes(&file));
    GRN_TRY(prefer_fault(&file, &grid, orient(&file, &grid, headed)));
    GRN_TRY(grn_mark_numeric_notes(&file));
    GRN_TRY(grn_plain_table_divide(&file));
    GRN_TRY(refuse_grouped_digits(reading));
    return grn_table_check_marks(&table);
}
