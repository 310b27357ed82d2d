#include "io/datasets/sheet.h"

#include <math.h>

#include "core/order.h"
#include "core/text.h"
#include "io/datasets/foreign_sheets.h"
#include "io/gene_list.h"
#include "io/table.h"

/* The first spelling is the one that is written. */
static const char *const SPELLINGS[COLUMN_COUNT][2] = {
    {"sample", "samples|sample-id|sampleid|sample-name|condname"},
    {"wildtype", "wild-type|wt"},
    {"knockout", "knockouts|knock-out|knock-outs|ko"},
    {"knockdown", "knockdowns|knock-down|knock-downs|kd"},
    {"overexpression", "over-expression|overexpressed|oe"},
    {"stimulus", "stimuli"},
    {"series", "time-series"},
    {"time", "timepoint|time-point"},
    {"previous", "prevcol"},
    {"step", "del-t"},
};

typedef struct {
    const char *cells[COLUMN_COUNT];
    int64_t line;
} sheet_row;

struct grn_sheet {
    grn_table table;
    const grn_foreign_sheet *foreign; /* or NULL */
    int64_t width, crowded;
    int64_t places[COLUMN_COUNT]; /* of each column in the file, or -1 */
    bool has_blank[COLUMN_COUNT];
    grn_names *samples;
    sheet_row *rows; /* one for each of `samples` */
    int64_t capacity;
};

static column column_named(const char *name)
{
    column found = SAMPLE;
    while (found < COLUMN_COUNT && !grn_text_is(name, SPELLINGS[found][0]) &&
           !grn_text_is(name, SPELLINGS[found][1]))
        found++;
    return found;
}

static bool is_header(const grn_table *table)
{
    int known = 0;
    for (int64_t i = 0; i < table->count; i++)
        known += column_named(table->fields[i]) != COLUMN_COUNT;
    return known > 0 && (table->count > table->width / 2);
}

static grn_status read_foreign_header(grn_sheet *sheet)
{
    grn_table *table = &sheet->table;
    for (int c = 0; c < COLUMN_COUNT; c++)
        sheet->places[c] = sheet->foreign->columns >> c & 1 ? 0 : -1;
    const int64_t named = table->count;
    GRN_TRY(grn_table_next(table));
    /* The header is one field short if R wrote row names. Most rows may end in empty cells. */
    const bool shifted =
        !sheet->foreign->by_row && (table->width > named || table->written == named + 1);
    sheet->width = named + shifted;
    return GRN_OK;
}

/* Row names, under an empty corner cell or R's short header, serve if no column is "sample". */
static grn_status read_header(grn_sheet *sheet)
{
    grn_table *table = &sheet->table;
    grn_context *ctx = table->lines.pool->ctx;
    while (!(sheet->foreign = grn_foreign_sheet_at(table)) && table->count > 0 && !is_header(table))
        GRN_TRY(grn_table_next(table));
    if (sheet->foreign)
        return read_foreign_header(sheet);
    const int64_t shift = table->count == table->width - 1;
    grn_examples unused = {0};
    for (int c = 0; c < COLUMN_COUNT; c++)
        sheet->places[c] = -1;
    for (int64_t i = 0; i < table->count; i++) {
        const char *name = table->fields[i] + (i == 0 ? strspn(table->fields[0], "# ") : 0);
        const column found = column_named(name);
        if (found == COLUMN_COUNT && !grn_text_is(name, "|ists|is1stlast"))
            grn_examples_add(&unused, name);
        if (found != COLUMN_COUNT && sheet->places[found] >= 0)
            return GRN_TABLE_FAIL(table, "two columns are both the %s column", SPELLINGS[found][0]);
        if (found != COLUMN_COUNT)
            sheet->places[found] = i + shift;
    }
    if (sheet->places[SAMPLE] < 0 && table->count > 0 && (shift || !*table->fields[0]))
        sheet->places[SAMPLE] = 0;
    if (sheet->places[SAMPLE] < 0)
        return GRN_FAIL_AT(
            ctx, table->lines.path, 0,
            "a sample sheet needs a header with a column named sample, and any of wildtype, "
            "knockout, knockdown, overexpression, series, time and stimulus; or the columns of a "
            "BEELINE PseudoTime.csv or of DREAM5's chip features, in their order");
    if (unused.count)
        grn_log(ctx, GRN_LOG_NOTE, "%s: these columns are not used: %s", table->lines.path,
                unused.text);
    sheet->width = table->count + shift;
    return grn_table_next(table);
}

static bool is_joined_by_row(const grn_sheet *sheet)
{
    return sheet->foreign && sheet->foreign->by_row;
}

static grn_status add_row(grn_sheet *sheet, grn_examples *repeated)
{
    const grn_table *table = &sheet->table;
    grn_pool *pool = table->lines.pool;
    sheet_row row = {.line = table->line};
    char number[GRN_NUMBER_SIZE];
    for (int c = 0; c < COLUMN_COUNT; c++)
        row.cells[c] = sheet->foreign ? "" : grn_table_field(table, sheet->places[c]);
    if (is_joined_by_row(sheet)) {
        grn_format(pool->ctx, number, sizeof number, "%lld", (long long)sheet->samples->count + 1);
        row.cells[SAMPLE] = number;
    }
    if (sheet->foreign)
        GRN_TRY(sheet->foreign->translate(table, sheet->width, row.cells, &sheet->crowded));
    for (int c = 0; c < COLUMN_COUNT; c++) {
        GRN_NEW_TEXT(pool, row.cells[c], row.cells[c]);
        sheet->has_blank[c] |= !*row.cells[c];
    }
    if (!*row.cells[SAMPLE])
        return GRN_TABLE_FAIL(table, "the row names no sample");
    const int64_t earlier = grn_names_find(sheet->samples, row.cells[SAMPLE]);
    if (earlier < 0) {
        GRN_GROW(pool, sheet->rows, sheet->capacity, sheet->samples->count + 1);
        sheet->rows[sheet->samples->count] = row;
        return grn_names_append(sheet->samples, row.cells[SAMPLE]);
    }
    for (int c = 0; c < COLUMN_COUNT; c++)
        if (strcmp(row.cells[c], sheet->rows[earlier].cells[c]) != 0)
            return GRN_TABLE_FAIL(
                table, "sample %s has conflicting rows: its %s is '%s' here and '%s' on line %lld",
                row.cells[SAMPLE], SPELLINGS[c][0], row.cells[c], sheet->rows[earlier].cells[c],
                (long long)sheet->rows[earlier].line);
    grn_examples_add(repeated, row.cells[SAMPLE]);
    return GRN_OK;
}

grn_status grn_sheet_read(grn_pool *pool, const char *path, grn_sheet **sheet)
{
    grn_sheet *made;
    grn_examples repeated = {0};
    GRN_NEW(pool, made, 1);
    GRN_TRY(grn_names_new(pool, &made->samples));
    GRN_TRY(grn_table_open(pool, path, &made->table));
    GRN_TRY(read_header(made));
    while (made->table.count > 0) {
        if (made->table.count > made->width) /* shorter rows are usual, as most cells are empty */
            return grn_table_expect_width(&made->table, made->width);
        GRN_TRY(add_row(made, &repeated));
        GRN_TRY(grn_table_next(&made->table));
    }
    if (repeated.count)
        grn_log(pool->ctx, GRN_LOG_NOTE, "%s: identical rows count once (%lld): %s",
                made->table.lines.path, (long long)repeated.count, repeated.text);
    if (made->crowded)
        grn_log(pool->ctx, GRN_LOG_NOTE,
                "%s: cells that lie on several trajectories are placed on the first (%lld)",
                made->table.lines.path, (long long)made->crowded);
    *sheet = made;
    return GRN_OK;
}

const grn_names *grn_sheet_samples(const grn_sheet *sheet)
{
    return is_joined_by_row(sheet) ? NULL : sheet->samples;
}

bool grn_sheet_has_genotypes(const grn_sheet *sheet)
{
    bool any = false;
    for (int c = WILDTYPE; c <= OVEREXPRESSION; c++)
        any = any || sheet->places[c] >= 0;
    return any;
}

static bool says_none(const char *cell)
{
    return grn_is_missing(cell) || grn_text_is(cell, "-|none");
}

static grn_status read_number(grn_sheet *sheet, const sheet_row *row, column which, double *value)
{
    sheet->table.line = row->line;
    if (grn_table_number(&sheet->table, row->cells[which], value))
        return GRN_OK;
    return GRN_FAIL(sheet->table.lines.pool->ctx, GRN_ERROR_FORMAT,
                    "sample %s needs a number for its %s, and has '%s'", row->cells[SAMPLE],
                    SPELLINGS[which][0], row->cells[which]);
}

static grn_status apply_perturbations(const grn_sheet *sheet, const sheet_row *row, column which,
                                      grn_dataset *data, int64_t sample)
{
    const char *cell = row->cells[which];
    const bool is_gene = grn_names_find(data->genes, cell) >= 0;
    const bool none = says_none(cell) || grn_text_is(cell, "wt|wildtype|wild-type|control");
    if (none && !is_gene)
        return GRN_OK;
    GRN_SCRATCH(pool, data->object.pool.ctx);
    if (none && !sheet->has_blank[which])
        return GRN_FAIL(
            pool.ctx, GRN_ERROR_FORMAT,
            "the %s '%s' could be the gene of that name or no gene; leave the cell empty for none",
            SPELLINGS[which][0], cell);
    grn_names *names;
    GRN_TRY(grn_names_new(&pool, &names));
    GRN_TRY(grn_gene_cell_split(cell, data->genes, names));
    for (int64_t i = 0; i < names->count; i++) {
        const int64_t gene = grn_names_find(data->genes, names->items[i]);
        if (gene < 0)
            return GRN_FAIL(pool.ctx, GRN_ERROR_DATA,
                            "the %s '%s' of sample %s is not a gene of the data",
                            SPELLINGS[which][0], names->items[i], row->cells[SAMPLE]);
        GRN_TRY(
            grn_dataset_add_perturbation(data, sample, (grn_perturbation)(which - KNOCKOUT), gene));
    }
    return GRN_OK;
}

static grn_status apply_row(grn_sheet *sheet, const sheet_row *row, grn_dataset *data,
                            int64_t sample)
{
    grn_context *ctx = data->object.pool.ctx;
    for (column which = KNOCKOUT; which <= OVEREXPRESSION; which++)
        GRN_TRY(apply_perturbations(sheet, row, which, data, sample));
    if (!says_none(row->cells[STIMULUS]))
        GRN_TRY(grn_dataset_set_stimulus(data, sample, row->cells[STIMULUS]));

    const char *mark = row->cells[WILDTYPE];
    const int wildtype = says_none(mark)                                ? 0
                         : grn_text_is(mark, "x|wt|wildtype|wild-type") ? 1
                                                                        : grn_text_flag(mark);
    if (wildtype < 0)
        return GRN_FAIL(ctx, GRN_ERROR_FORMAT, "wildtype cannot be '%s'; it takes true or false",
                        mark);
    if (wildtype)
        GRN_TRY(grn_dataset_set_wildtype(data, sample));

    const int64_t previous = grn_names_find(data->samples, row->cells[PREVIOUS]);
    if (says_none(row->cells[PREVIOUS]) && (previous < 0 || says_none(row->cells[STEP])))
        return GRN_OK;
    if (previous < 0)
        return GRN_FAIL(ctx, GRN_ERROR_DATA,
                        "sample %s follows '%s', which is not a sample of the data",
                        row->cells[SAMPLE], row->cells[PREVIOUS]);
    double step;
    GRN_TRY(read_number(sheet, row, STEP, &step));
    return grn_dataset_set_predecessor(data, sample, previous, step);
}

static grn_status locate(const grn_sheet *sheet, int64_t line, grn_status status)
{
    if (status == GRN_ERROR_FORMAT || status == GRN_ERROR_DATA)
        grn_locate_error(sheet->table.lines.pool->ctx, sheet->table.lines.path, line);
    return status;
}

/* The series of a row, or -1. With no series column, each strain's samples make one. */
static grn_status series_of(const grn_sheet *sheet, const sheet_row *row, grn_names *labels,
                            int64_t *series)
{
    *series = -1;
    const char *const *cells = row->cells;
    if (sheet->places[SERIES] >= 0)
        return says_none(cells[SERIES]) ? GRN_OK : grn_names_intern(labels, cells[SERIES], series);
    if (says_none(cells[TIME]) || sheet->places[PREVIOUS] >= 0)
        return GRN_OK;
    char strain[GRN_MESSAGE_SIZE];
    grn_format(labels->object.pool.ctx, strain, sizeof strain, "%s\n%s\n%s", cells[KNOCKOUT],
               cells[KNOCKDOWN], cells[OVEREXPRESSION]);
    return grn_names_intern(labels, strain, series);
}

static grn_status apply_series(grn_sheet *sheet, const int64_t *row_of, grn_dataset *data)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    grn_names *labels;
    grn_entry *members;
    int64_t *samples, count = 0;
    double *times;
    GRN_TRY(grn_names_new(&pool, &labels));
    GRN_NEW(&pool, members, data->samples->count);
    GRN_NEW(&pool, samples, data->samples->count);
    GRN_NEW(&pool, times, data->samples->count);
    for (int64_t sample = 0; sample < data->samples->count; sample++) {
        int64_t series;
        GRN_TRY(series_of(sheet, &sheet->rows[row_of[sample]], labels, &series));
        if (series >= 0)
            members[count++] = (grn_entry){-(double)series, sample};
    }
    GRN_TRY(grn_sort_descending(pool.ctx, members, count));
    for (int64_t i = 0; i < count; i++) {
        const sheet_row *row = &sheet->rows[row_of[members[i].index]];
        samples[i] = members[i].index;
        GRN_TRY(locate(sheet, row->line, read_number(sheet, row, TIME, &times[i])));
    }
    for (int64_t start = 0, end; start < count; start = end) {
        end = grn_tie_end(members, start, count);
        GRN_TRY(locate(sheet, 0,
                       grn_dataset_add_series(data, samples + start, times + start, end - start)));
    }
    return GRN_OK;
}

/* Each sample's row, or -1. Letter case counts only if it tells two names apart. */
static grn_status match_rows(grn_pool *pool, const grn_sheet *sheet, const grn_dataset *data,
                             int64_t **row_of)
{
    grn_names *rows, *samples;
    GRN_TRY(grn_names_locate(pool, data->samples, sheet->samples, row_of));
    GRN_TRY(grn_names_lowered(pool, sheet->samples, &rows));
    GRN_TRY(grn_names_lowered(pool, data->samples, &samples));
    if (grn_names_repeat(rows) >= 0 || grn_names_repeat(samples) >= 0)
        return GRN_OK;
    return grn_names_locate(pool, samples, rows, row_of);
}

static grn_status check_join(grn_pool *pool, const grn_sheet *sheet, const grn_dataset *data,
                             const int64_t *row_of)
{
    grn_context *ctx = pool->ctx;
    grn_examples absent = {0}, extra = {0};
    bool *used;
    GRN_NEW(pool, used, sheet->samples->count);
    for (int64_t sample = 0; sample < data->samples->count; sample++) {
        if (row_of[sample] < 0)
            grn_examples_add(&absent, data->samples->items[sample]);
        else
            used[row_of[sample]] = true;
    }
    for (int64_t row = 0; row < sheet->samples->count; row++)
        if (!used[row])
            grn_examples_add(&extra, sheet->samples->items[row]);
    if (absent.count)
        return GRN_FAIL_AT(ctx, sheet->table.lines.path, 0,
                           "%lld of %lld samples have no row: %s%s%s", (long long)absent.count,
                           (long long)data->samples->count, absent.text,
                           extra.count ? "; rows that match no sample: " : "", extra.text);
    if (extra.count)
        grn_log(ctx, GRN_LOG_NOTE, "%s: rows that match no sample are not used (%lld): %s",
                sheet->table.lines.path, (long long)extra.count, extra.text);
    return GRN_OK;
}

static grn_status join(grn_pool *pool, const grn_sheet *sheet, const grn_dataset *data,
                       int64_t **row_of)
{
    if (!is_joined_by_row(sheet)) {
        GRN_TRY(match_rows(pool, sheet, data, row_of));
        return check_join(pool, sheet, data, *row_of);
    }
    if (sheet->samples->count != data->samples->count)
        return GRN_FAIL_AT(pool->ctx, sheet->table.lines.path, 0,
                           "%s are joined by row, but there are %lld rows for %lld samples",
                           sheet->foreign->name, (long long)sheet->samples->count,
                           (long long)data->samples->count);
    return grn_names_locate(pool, sheet->samples, sheet->samples, row_of);
}

grn_status grn_sheet_apply(grn_sheet *sheet, grn_dataset *dataset)
{
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    int64_t *row_of;
    GRN_TRY(join(&pool, sheet, dataset, &row_of));
    GRN_TRY(grn_facts_set(&dataset->object.pool, &dataset->facts, "sample sheet",
                          "%lld rows%s%s, joined by %s", (long long)sheet->samples->count,
                          sheet->foreign ? " of " : "", sheet->foreign ? sheet->foreign->name : "",
                          is_joined_by_row(sheet) ? "position" : "name"));
    GRN_TRY(apply_series(sheet, row_of, dataset));
    for (int64_t sample = 0; sample < dataset->samples->count; sample++) {
        const sheet_row *row = &sheet->rows[row_of[sample]];
        GRN_TRY(locate(sheet, row->line, apply_row(sheet, row, dataset, sample)));
    }
    /* A sheet that lists perturbations but not wild types means the untouched steady states. */
    const bool implied = sheet->places[WILDTYPE] < 0 && grn_sheet_has_genotypes(sheet);
    for (int64_t sample = 0; implied && sample < dataset->samples->count; sample++)
        dataset->sample_info[sample].wildtype_if_steady =
            dataset->sample_info[sample].perturbed_count == 0;
    grn_dataset_imply_wildtypes(dataset);
    grn_examples alone = {0};
    for (int64_t sample = 0; sample < dataset->samples->count; sample++)
        if (!says_none(sheet->rows[row_of[sample]].cells[TIME]) &&
            !grn_sample_in_series(&dataset->sample_info[sample]))
            grn_examples_add(&alone, dataset->samples->items[sample]);
    if (alone.count)
        grn_log(pool.ctx, GRN_LOG_WARNING,
                "%s: samples with a time, but no other time in their series, count as steady "
                "states (%lld): %s",
                sheet->table.lines.path, (long long)alone.count, alone.text);
    return grn_table_check_marks(&sheet->table);
}

const char *grn_sheet_column_name(int place)
{
    return place < COLUMN_COUNT ? SPELLINGS[place][0] : NULL;
}
