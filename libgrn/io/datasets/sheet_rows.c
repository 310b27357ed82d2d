#include "io/datasets/sheet_rows.h"

#include "core/poll.h"
#include "core/text.h"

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

grn_sheet_column grn_sheet_column_named(const char *name)
{
    grn_sheet_column found = SAMPLE;
    while (found < COLUMN_COUNT && !grn_text_is(name, SPELLINGS[found][0]) &&
           !grn_text_is(name, SPELLINGS[found][1]))
        found++;
    const bool is_time =
        found == COLUMN_COUNT && grn_heading_on(name, GRN_TOPIC_TIME) == GRN_STATES;
    return is_time ? TIME : found;
}

const char *grn_sheet_column_name(grn_sheet_column which)
{
    return SPELLINGS[which][0];
}

const char *grn_sheet_field(const grn_sheet *sheet, int64_t row, int64_t place)
{
    return grn_cells_at(&sheet->fields, row + 1, place);
}

const char *grn_sheet_heading(const grn_sheet *sheet, int64_t place)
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
               : GRN_FAIL_AT(table->lines.pool->ctx, table->lines.path, 0, "%s", GRN_SHEET_NEEDS);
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

grn_status grn_sheet_columns(grn_pool *pool, const grn_sheet *sheet, grn_columns *columns)
{
    *columns = (grn_columns){
        .pool = pool, .path = sheet->table.lines.path, .line = sheet->fields.rows[0].line};
    for (int64_t place = 0; place < sheet->width; place++) {
        grn_names *texts;
        GRN_TRY(grn_poll(pool->ctx));
        GRN_TRY(grn_names_new(pool, &texts));
        for (int64_t row = 0; row < sheet->samples->count; row++)
            GRN_TRY(grn_names_append(texts, grn_sheet_field(sheet, row, place)));
        GRN_TRY(grn_columns_add(columns, grn_sheet_heading(sheet, place), texts));
    }
    return GRN_OK;
}

static bool is_named_outright(const grn_sheet *sheet, grn_sheet_column which)
{
    return (which == SAMPLE && *sheet->request.sample_column) ||
           (which == TIME && *sheet->request.time_column) ||
           (which == SERIES && *sheet->request.series_column);
}

/* Of two columns that are headed as the times, one that is plainly so wins. Which of two has the
 * samples' names shows when the sheet is joined. */
static grn_status place_column(grn_sheet *sheet, const grn_columns *columns, int64_t place)
{
    const char *heading = columns->items[place].heading;
    const grn_sheet_column found = grn_sheet_column_named(heading);
    if (found == COLUMN_COUNT || is_named_outright(sheet, found) ||
        (found == SAMPLE && sheet->places[found] >= 0))
        return GRN_OK;
    const int64_t earlier = sheet->places[found];
    if (earlier >= 0 && found != TIME)
        return GRN_FAIL_AT(columns->pool->ctx, columns->path, columns->line,
                           "two columns are both the %s column", SPELLINGS[found][0]);
    const bool is_plain = earlier < 0 || grn_text_is(heading, "time|timepoint|time-point");
    if (earlier >= 0 &&
        is_plain == grn_text_is(columns->items[earlier].heading, "time|timepoint|time-point"))
        return grn_columns_refuse(columns, earlier, place, "the times", "time-column");
    sheet->places[found] = is_plain ? place : earlier;
    return GRN_OK;
}

static grn_status read_header(grn_sheet *sheet)
{
    GRN_SCRATCH(pool, sheet->table.lines.pool->ctx);
    const grn_sheet_request *request = &sheet->request;
    grn_columns columns;
    const grn_table *table = &sheet->table;
    const struct grn_cell_row *header = sheet->fields.rows;
    sheet->shift = header->count == table->width - 1;
    sheet->width = header->count + sheet->shift;
    for (int c = 0; c < COLUMN_COUNT; c++)
        sheet->places[c] = -1;
    GRN_TRY(grn_sheet_columns(&pool, sheet, &columns));
    GRN_TRY(grn_columns_named(&columns, "sample-column", request->sample_column,
                              &sheet->places[SAMPLE]));
    if (!grn_text_is(request->time_column, "none"))
        GRN_TRY(
            grn_columns_named(&columns, "time-column", request->time_column, &sheet->places[TIME]));
    for (int64_t place = 0; place < sheet->width; place++)
        GRN_TRY(place_column(sheet, &columns, place));
    sheet->names_are_guessed = sheet->places[SAMPLE] < 0 && *grn_sheet_heading(sheet, 0);
    sheet->places[SAMPLE] = GRN_MAX(sheet->places[SAMPLE], 0);
    return GRN_OK;
}

bool grn_sheet_is_joined_by_row(const grn_sheet *sheet)
{
    return sheet->foreign && sheet->foreign->by_row;
}

/* A foreign sheet's row is translated while the table is still at it. */
static grn_status translate_row(grn_sheet *sheet, int64_t index, grn_sheet_row *row)
{
    grn_pool *pool = sheet->table.lines.pool;
    char number[GRN_NUMBER_SIZE];
    grn_format(pool->ctx, number, sizeof number, "%lld", (long long)index + 1);
    for (int c = 0; c < COLUMN_COUNT; c++)
        row->cells[c] = c == SAMPLE ? number : "";
    GRN_TRY(sheet->foreign->translate(&sheet->table, sheet->width, row->cells));
    for (int c = 0; c < COLUMN_COUNT; c++)
        GRN_NEW_TEXT(pool, row->cells[c], row->cells[c]);
    return GRN_OK;
}

static grn_status add_row(grn_sheet *sheet, grn_names *samples)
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
    grn_sheet_row *row = &sheet->rows[index];
    row->line = fields->line;
    if (sheet->foreign)
        GRN_TRY(translate_row(sheet, index, row));
    for (int c = 0; c < COLUMN_COUNT; c++) {
        if (!sheet->foreign)
            row->cells[c] = grn_sheet_field(sheet, index, sheet->places[c]);
        sheet->has_blank[c] |= !*row->cells[c];
    }
    return grn_names_append(samples, row->cells[SAMPLE]);
}

grn_status grn_sheet_read(grn_pool *pool, const char *path, const grn_sheet_request *request,
                          grn_sheet **sheet)
{
    grn_sheet *made;
    GRN_NEW(pool, made, 1);
    made->request = *request;
    made->fields.pool = pool;
    grn_names *samples;
    GRN_TRY(grn_names_new(pool, &samples));
    made->samples = samples;
    GRN_TRY(grn_table_open(pool, path, &made->table));
    GRN_TRY(find_header(made));
    if (made->foreign)
        read_foreign_header(made);
    else
        GRN_TRY(read_header(made));
    while (made->samples->count + 1 < made->fields.count)
        GRN_TRY(add_row(made, samples));
    while (made->table.count > 0) {
        GRN_TRY(grn_cells_add(&made->fields, &made->table, made->table.count));
        GRN_TRY(add_row(made, samples));
        GRN_TRY(grn_table_next(&made->table));
    }
    *sheet = made;
    return GRN_OK;
}

grn_status grn_sheet_samples(grn_pool *pool, const grn_sheet *sheet, const grn_names **samples)
{
    *samples = grn_sheet_is_joined_by_row(sheet) ? NULL : sheet->samples;
    if (sheet->foreign || *sheet->request.sample_column || sheet->samples->count < 2)
        return GRN_OK;
    /* Any column of distinct names may prove to be the one, but for those that name genes. */
    grn_names *all;
    GRN_TRY(grn_names_new(pool, &all));
    GRN_TRY(grn_names_intern_all(all, sheet->samples));
    for (int64_t place = 0; place < sheet->width; place++) {
        const char *heading = grn_sheet_heading(sheet, place),
                   *first = grn_sheet_field(sheet, 0, place);
        if (place == sheet->places[SAMPLE] ||
            strcmp(first, grn_sheet_field(sheet, 1, place)) == 0 ||
            (grn_heading_on(heading, GRN_TOPIC_SAMPLE) == GRN_SILENT &&
             grn_heading_on(heading, GRN_TOPIC_INDEX) == GRN_SILENT &&
             grn_kind_of_name(pool->ctx, first) != GRN_NAME_SAMPLE_ID) ||
            grn_heading_has(heading, "gene|strain|condition|target|guide"))
            continue;
        for (int64_t row = 0; row < sheet->samples->count; row++)
            GRN_TRY(grn_names_intern(all, grn_sheet_field(sheet, row, place), NULL));
    }
    *samples = all;
    return GRN_OK;
}

bool grn_sheet_has_genotypes(const grn_sheet *sheet)
{
    bool any = false;
    for (int c = WILDTYPE; c <= OVEREXPRESSION; c++)
        any = any || sheet->places[c] >= 0;
    return any;
}

bool grn_sheet_says_none(const char *cell)
{
    return grn_is_missing(cell) || grn_text_is(cell, "-|none");
}

grn_status grn_sheet_locate(const grn_sheet *sheet, int64_t line, grn_status status)
{
    if (status == GRN_ERROR_FORMAT || status == GRN_ERROR_DATA)
        grn_locate_error(sheet->table.lines.pool->ctx, sheet->table.lines.path, line);
    return status;
}
