#include "io/datasets/sheet.h"

#include <math.h>

#include "core/order.h"
#include "core/poll.h"
#include "core/text.h"
#include "io/datasets/cells.h"
#include "io/gene_list.h"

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

static const char WHAT_IS_NEEDED[] =
    "a sample sheet needs a header, and a column named sample or another that holds the samples' "
    "names; or the columns of a BEELINE PseudoTime.csv or of DREAM5's chip features, in their "
    "order";

typedef struct {
    const char *cells[COLUMN_COUNT];
    int64_t line;
} sheet_row;

struct grn_sheet {
    grn_table table;
    grn_cells fields;                 /* the header, and then each row */
    const grn_foreign_sheet *foreign; /* or NULL */
    int64_t shift;                    /* 1 if the header has no field over the row names */
    int64_t width, crowded;
    int64_t places[COLUMN_COUNT]; /* of each column in the file, or -1 */
    bool has_blank[COLUMN_COUNT];
    bool names_are_guessed; /* no column is headed "sample", so the first is tried */
    grn_names *samples;     /* one for each row, so they may repeat */
    sheet_row *rows;
    int64_t capacity;
};

grn_sheet_column grn_sheet_column_named(const char *name)
{
    grn_sheet_column found = SAMPLE;
    while (found < COLUMN_COUNT && !grn_text_is(name, SPELLINGS[found][0]) &&
           !grn_text_is(name, SPELLINGS[found][1]))
        found++;
    return found;
}

const char *grn_sheet_column_name(grn_sheet_column which)
{
    return SPELLINGS[which][0];
}

static const char *field_at(const grn_sheet *sheet, int64_t row, int64_t place)
{
    return grn_cells_at(&sheet->fields, row + 1, place);
}

static const char *heading_at(const grn_sheet *sheet, int64_t place)
{
    const char *heading = grn_cells_at(&sheet->fields, 0, place - sheet->shift);
    return heading + (place == sheet->shift ? strspn(heading, "# ") : 0);
}

/* A row that has a known heading is the header, unless an earlier row could be one too. Then it
 * must also show where the names are, since a value such as "WT" is spelled like a heading. */
static bool is_header(const grn_table *table, const grn_cells *earlier)
{
    const bool has_rival = earlier->count > 0;
    const bool is_over_row_names = table->written == table->width - 1 &&
                                   !(has_rival && earlier->rows[0].count >= table->width - 1);
    bool known = false, names = !*table->fields[0] || is_over_row_names;
    for (int64_t i = 0; i < table->count; i++) {
        const grn_sheet_column found = grn_sheet_column_named(table->fields[i]);
        known |= found != COLUMN_COUNT;
        names |= found == SAMPLE;
    }
    return known && table->count > table->width / 2 && (names || !has_rival);
}

/* Leaves the header as the first row of `fields`. If no heading is known, it is the first row that
 * is too wide for a title, and all the other rows have been read too. */
static grn_status find_header(grn_sheet *sheet)
{
    grn_table *table = &sheet->table;
    grn_cells *fields = &sheet->fields;
    while (table->count > 0) {
        sheet->foreign = grn_foreign_sheet_at(table);
        if (sheet->foreign || is_header(table, fields)) {
            fields->count = 0;
            GRN_TRY(grn_cells_add(fields, table, table->count));
            return grn_table_next(table);
        }
        if (fields->count > 0 || table->count > table->width / 2 ||
            table->count == table->width - 1)
            GRN_TRY(grn_cells_add(fields, table, table->count));
        GRN_TRY(grn_table_next(table));
    }
    return fields->count > 0
               ? GRN_OK
               : GRN_FAIL_AT(table->lines.pool->ctx, table->lines.path, 0, "%s", WHAT_IS_NEEDED);
}

static void read_foreign_header(grn_sheet *sheet)
{
    const grn_table *table = &sheet->table;
    for (int c = 0; c < COLUMN_COUNT; c++)
        sheet->places[c] = sheet->foreign->columns >> c & 1 ? 0 : -1;
    const int64_t named = sheet->fields.rows[0].count;
    /* The header is one field short if R wrote row names. Most rows may end in empty cells. */
    sheet->shift = !sheet->foreign->by_row && (table->width > named || table->written == named + 1);
    sheet->width = named + sheet->shift;
}

static grn_status read_header(grn_sheet *sheet)
{
    const grn_table *table = &sheet->table;
    const struct grn_cell_row *header = sheet->fields.rows;
    sheet->shift = header->count == table->width - 1;
    sheet->width = header->count + sheet->shift;
    for (int c = 0; c < COLUMN_COUNT; c++)
        sheet->places[c] = -1;
    for (int64_t place = 0; place < sheet->width; place++) {
        const grn_sheet_column found = grn_sheet_column_named(heading_at(sheet, place));
        if (found == COLUMN_COUNT)
            continue;
        if (sheet->places[found] >= 0)
            return GRN_FAIL_AT(table->lines.pool->ctx, table->lines.path, header->line,
                               "two columns are both the %s column", SPELLINGS[found][0]);
        sheet->places[found] = place;
    }
    sheet->names_are_guessed = sheet->places[SAMPLE] < 0 && *heading_at(sheet, 0);
    sheet->places[SAMPLE] = GRN_MAX(sheet->places[SAMPLE], 0);
    return GRN_OK;
}

static bool is_joined_by_row(const grn_sheet *sheet)
{
    return sheet->foreign && sheet->foreign->by_row;
}

/* A foreign sheet's row is translated while the table is still at it. */
static grn_status translate_row(grn_sheet *sheet, int64_t index, sheet_row *row)
{
    grn_pool *pool = sheet->table.lines.pool;
    char number[GRN_NUMBER_SIZE];
    grn_format(pool->ctx, number, sizeof number, "%lld", (long long)index + 1);
    for (int c = 0; c < COLUMN_COUNT; c++)
        row->cells[c] = c == SAMPLE ? number : "";
    GRN_TRY(sheet->foreign->translate(&sheet->table, sheet->width, row->cells, &sheet->crowded));
    for (int c = 0; c < COLUMN_COUNT; c++)
        GRN_NEW_TEXT(pool, row->cells[c], row->cells[c]);
    return GRN_OK;
}

static grn_status add_row(grn_sheet *sheet)
{
    grn_table *table = &sheet->table;
    const int64_t index = sheet->samples->count;
    const struct grn_cell_row *fields = &sheet->fields.rows[index + 1];
    if (fields->count > sheet->width) { /* shorter rows are usual, as most cells are empty */
        table->line = fields->line;
        table->count = fields->count;
        return grn_table_expect_width(table, sheet->width);
    }
    GRN_GROW(table->lines.pool, sheet->rows, sheet->capacity, index + 1);
    sheet_row *row = &sheet->rows[index];
    row->line = fields->line;
    if (sheet->foreign)
        GRN_TRY(translate_row(sheet, index, row));
    for (int c = 0; c < COLUMN_COUNT; c++) {
        if (!sheet->foreign)
            row->cells[c] = field_at(sheet, index, sheet->places[c]);
        sheet->has_blank[c] |= !*row->cells[c];
    }
    return grn_names_append(sheet->samples, row->cells[SAMPLE]);
}

grn_status grn_sheet_read(grn_pool *pool, const char *path, grn_sheet **sheet)
{
    grn_sheet *made;
    GRN_NEW(pool, made, 1);
    made->fields.pool = pool;
    GRN_TRY(grn_names_new(pool, &made->samples));
    GRN_TRY(grn_table_open(pool, path, &made->table));
    GRN_TRY(find_header(made));
    if (made->foreign)
        read_foreign_header(made);
    else
        GRN_TRY(read_header(made));
    while (made->samples->count + 1 < made->fields.count)
        GRN_TRY(add_row(made));
    while (made->table.count > 0) {
        GRN_TRY(grn_cells_add(&made->fields, &made->table, made->table.count));
        GRN_TRY(add_row(made));
        GRN_TRY(grn_table_next(&made->table));
    }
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

static grn_status read_number(grn_sheet *sheet, const sheet_row *row, grn_sheet_column which,
                              double *value)
{
    sheet->table.line = row->line;
    if (grn_table_number(&sheet->table, row->cells[which], value))
        return GRN_OK;
    return GRN_FAIL(sheet->table.lines.pool->ctx, GRN_ERROR_FORMAT,
                    "sample %s needs a number for its %s, and has '%s'", row->cells[SAMPLE],
                    SPELLINGS[which][0], row->cells[which]);
}

static grn_status apply_perturbations(const grn_sheet *sheet, const sheet_row *row,
                                      grn_sheet_column which, grn_dataset *data, int64_t sample)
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
    for (grn_sheet_column which = KNOCKOUT; which <= OVEREXPRESSION; which++)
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

/* Each sample's first row, or -1. Letter case counts only if it tells two names apart. */
static grn_status match_rows(grn_pool *pool, const grn_names *listed, const grn_dataset *data,
                             int64_t **row_of)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_names *rows, *samples;
    GRN_TRY(grn_names_lowered(&scratch, listed, &rows));
    GRN_TRY(grn_names_lowered(&scratch, data->samples, &samples));
    bool case_counts = grn_names_repeat(samples) >= 0;
    for (int64_t row = 0; row < rows->count; row++)
        case_counts |=
            grn_names_find(rows, rows->items[row]) != grn_names_find(listed, listed->items[row]);
    return case_counts ? grn_names_locate(pool, data->samples, listed, row_of)
                       : grn_names_locate(pool, samples, rows, row_of);
}

static int64_t count_matched(const grn_dataset *data, const int64_t *row_of)
{
    int64_t matched = 0;
    for (int64_t sample = 0; sample < data->samples->count; sample++)
        matched += row_of[sample] >= 0;
    return matched;
}

/* Takes the names from this column instead, if it has more of the samples' names. */
static grn_status try_column(grn_sheet *sheet, int64_t place, const grn_dataset *data,
                             int64_t *row_of)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    grn_names *listed;
    int64_t *matched;
    GRN_TRY(grn_poll(pool.ctx));
    GRN_TRY(grn_names_new(&pool, &listed));
    for (int64_t row = 0; row < sheet->samples->count; row++)
        GRN_TRY(grn_names_append(listed, field_at(sheet, row, place)));
    GRN_TRY(match_rows(&pool, listed, data, &matched));
    if (count_matched(data, matched) <= count_matched(data, row_of))
        return GRN_OK;
    GRN_TRY(grn_pool_hold(sheet->table.lines.pool, listed));
    GRN_COPY(row_of, matched, data->samples->count);
    sheet->samples = listed;
    sheet->places[SAMPLE] = place;
    for (int64_t row = 0; row < listed->count; row++)
        sheet->rows[row].cells[SAMPLE] = listed->items[row];
    return GRN_OK;
}

static grn_status check_repeats(grn_sheet *sheet, int64_t *distinct)
{
    grn_table *table = &sheet->table;
    grn_examples repeated = {0};
    for (int64_t index = 0; index < sheet->samples->count; index++) {
        const sheet_row *row = &sheet->rows[index],
                        *first = &sheet->rows[grn_names_find(sheet->samples, row->cells[SAMPLE])];
        table->line = row->line;
        if (!*row->cells[SAMPLE])
            return GRN_TABLE_FAIL(table, "the row names no sample");
        if (row == first)
            continue;
        for (int c = 0; c < COLUMN_COUNT; c++)
            if (strcmp(row->cells[c], first->cells[c]) != 0)
                return GRN_TABLE_FAIL(
                    table,
                    "sample %s has conflicting rows: its %s is '%s' here and '%s' on line %lld",
                    row->cells[SAMPLE], SPELLINGS[c][0], row->cells[c], first->cells[c],
                    (long long)first->line);
        grn_examples_add(&repeated, row->cells[SAMPLE]);
    }
    if (repeated.count)
        grn_log(table->lines.pool->ctx, GRN_LOG_NOTE, "%s: identical rows count once (%lld): %s",
                table->lines.path, (long long)repeated.count, repeated.text);
    *distinct = sheet->samples->count - repeated.count;
    return GRN_OK;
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
        if (!used[row] && grn_names_find(sheet->samples, sheet->samples->items[row]) == row)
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

/* In a sheet of cells, the column "sample" often says where each came from, and another names it.
 */
static grn_status join_by_name(grn_pool *pool, grn_sheet *sheet, const grn_dataset *data,
                               int64_t **row_of, int64_t *rows)
{
    const int64_t samples = data->samples->count;
    GRN_TRY(match_rows(pool, sheet->samples, data, row_of));
    for (int64_t place = 0;
         !sheet->foreign && place < sheet->width && count_matched(data, *row_of) < samples; place++)
        GRN_TRY(try_column(sheet, place, data, *row_of));
    if (sheet->names_are_guessed && count_matched(data, *row_of) == 0)
        return GRN_FAIL_AT(pool->ctx, sheet->table.lines.path, 0,
                           "no column has the name of any sample, such as %s; %s",
                           data->samples->items[0], WHAT_IS_NEEDED);
    GRN_TRY(check_repeats(sheet, rows));
    return check_join(pool, sheet, data, *row_of);
}

/* `rows` counts those that repeat only once. */
static grn_status join(grn_pool *pool, grn_sheet *sheet, const grn_dataset *data, int64_t **row_of,
                       int64_t *rows)
{
    if (!is_joined_by_row(sheet))
        return join_by_name(pool, sheet, data, row_of, rows);
    *rows = sheet->samples->count;
    if (*rows != data->samples->count)
        return GRN_FAIL_AT(pool->ctx, sheet->table.lines.path, 0,
                           "%s are joined by row, but there are %lld rows for %lld samples",
                           sheet->foreign->name, (long long)*rows, (long long)data->samples->count);
    return grn_names_locate(pool, sheet->samples, sheet->samples, row_of);
}

/* A column's cells by row. Where a sample's rows disagree, its first has no value. */
static bool merge_repeats(const grn_sheet *sheet, int64_t place, const char **by_row)
{
    bool agree = true;
    for (int64_t row = 0; row < sheet->samples->count; row++) {
        const int64_t first = grn_names_find(sheet->samples, sheet->samples->items[row]);
        by_row[row] = field_at(sheet, row, place);
        if (first < row && strcmp(by_row[row], field_at(sheet, first, place)) != 0) {
            by_row[first] = "";
            agree = false;
        }
    }
    return agree;
}

/* Of two columns with one name, the later counts. */
static grn_status annotate(const grn_sheet *sheet, const int64_t *row_of, grn_dataset *data)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    const char **by_row, **by_sample, *path = sheet->table.lines.path;
    grn_examples others = {0}, disputed = {0};
    GRN_NEW(&pool, by_row, sheet->samples->count);
    GRN_NEW(&pool, by_sample, data->samples->count);
    for (int64_t place = 0; place < sheet->width; place++) {
        const char *heading = heading_at(sheet, place);
        const bool interpreted = sheet->foreign || grn_sheet_column_named(heading) != COLUMN_COUNT;
        if (place == sheet->places[SAMPLE] || !*heading)
            continue;
        if (!merge_repeats(sheet, place, by_row))
            grn_examples_add(&disputed, heading);
        bool empty = true;
        for (int64_t sample = 0; sample < data->samples->count; sample++)
            empty &= !*(by_sample[sample] = by_row[row_of[sample]]);
        if (interpreted && empty) /* as most are in a sheet that the library wrote */
            continue;
        if (!interpreted && grn_type_stated_by(heading) == GRN_TYPE_UNSTATED &&
            !grn_text_is(heading, "ists|is1stlast"))
            grn_examples_add(&others, heading);
        GRN_TRY(grn_annotations_parse(&data->object.pool, &data->annotations[GRN_AXIS_SAMPLES],
                                      heading, by_sample, data->samples->count,
                                      sheet->table.separator));
    }
    if (others.count)
        grn_log(pool.ctx, GRN_LOG_NOTE,
                "%s: these columns serve only --where, --adjust and --by: %s", path, others.text);
    if (disputed.count)
        grn_log(pool.ctx, GRN_LOG_WARNING,
                "%s: where the rows of one sample differ, it has no value for: %s", path,
                disputed.text);
    return GRN_OK;
}

grn_status grn_sheet_apply(grn_sheet *sheet, grn_dataset *dataset)
{
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    int64_t *row_of, rows;
    GRN_TRY(join(&pool, sheet, dataset, &row_of, &rows));
    GRN_TRY(annotate(sheet, row_of, dataset));
    GRN_TRY(grn_facts_set(&dataset->object.pool, &dataset->facts, "sample sheet",
                          "%lld rows%s%s, joined by %s", (long long)rows,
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
