#include "io/datasets/sheet_join.h"

#include "core/text.h"
#include "data/spellings.h"

/* Letter case counts only if it tells two names apart. */
static grn_status match_by_names(grn_pool *pool, const grn_names *listed, const grn_dataset *data,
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

/* featureCounts names its columns by the paths of their BAM files, and STAR adds to those. */
static grn_status match_by_files(grn_pool *pool, const grn_names *listed, const grn_dataset *data,
                                 int64_t **row_of)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_names *stems;
    GRN_TRY(grn_names_new(&scratch, &stems));
    for (int64_t sample = 0; sample < data->samples->count; sample++) {
        const char *path = data->samples->items[sample], *slash = strrchr(path, '/');
        char *stem;
        GRN_NEW_TEXT(&scratch, stem, slash ? slash + 1 : path);
        for (char *end = strchr(stem, '\0'); end > stem && grn_names_find(listed, stem) < 0;) {
            while (--end > stem && !strchr("._-", *end) && strcmp(end, "Aligned") != 0)
                continue;
            *end = '\0';
        }
        GRN_TRY(grn_names_append(stems, stem));
    }
    return grn_names_locate(pool, grn_names_repeat(stems) < 0 ? stems : data->samples, listed,
                            row_of);
}

/* Each sample's first row, or -1. */
static grn_status match_rows(grn_pool *pool, const grn_names *listed, const grn_dataset *data,
                             int64_t **row_of)
{
    return grn_path_has_extension(data->samples->items[0], "bam|sam|cram") &&
                   grn_names_find(listed, data->samples->items[0]) < 0
               ? match_by_files(pool, listed, data, row_of)
               : match_by_names(pool, listed, data, row_of);
}

static int64_t count_matched(const grn_dataset *data, const int64_t *row_of)
{
    int64_t matched = 0;
    for (int64_t sample = 0; sample < data->samples->count; sample++)
        matched += row_of[sample] >= 0;
    return matched;
}

/* Takes the names from the column that has the most of them. Two that have all must agree. */
static grn_status choose_column(grn_sheet *sheet, const grn_dataset *data, int64_t *row_of)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    const int64_t samples = data->samples->count;
    grn_columns columns;
    GRN_TRY(grn_sheet_columns(&pool, sheet, &columns));
    for (int64_t place = 0; place < columns.count; place++) {
        const grn_column *column = &columns.items[place];
        int64_t *matched;
        GRN_TRY(match_rows(&pool, column->texts, data, &matched));
        const int64_t count = count_matched(data, matched), best = count_matched(data, row_of);
        if (count == samples && best == samples && !grn_column_counts_rows(column) &&
            grn_sheet_column_named(column->heading) == COLUMN_COUNT &&
            memcmp(matched, row_of, (size_t)samples * sizeof *row_of) != 0)
            return grn_columns_refuse(&columns, sheet->places[SAMPLE], place, "the samples' names",
                                      "sample-column");
        if (count <= best)
            continue;
        GRN_TRY(grn_pool_hold(sheet->table.lines.pool, column->texts));
        GRN_COPY(row_of, matched, samples);
        sheet->samples = column->texts;
        sheet->places[SAMPLE] = place;
        for (int64_t row = 0; row < column->texts->count; row++)
            sheet->rows[row].cells[SAMPLE] = column->texts->items[row];
    }
    return GRN_OK;
}

static grn_status check_repeats(grn_sheet *sheet, int64_t *distinct)
{
    grn_table *table = &sheet->table;
    grn_examples repeated = {0};
    for (int64_t index = 0; index < sheet->samples->count; index++) {
        const grn_sheet_row *row = &sheet->rows[index],
                            *first =
                                &sheet->rows[grn_names_find(sheet->samples, row->cells[SAMPLE])];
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
                    row->cells[SAMPLE], grn_sheet_column_name((grn_sheet_column)c), row->cells[c],
                    first->cells[c], (long long)first->line);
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
    if (!sheet->foreign && !*sheet->request.sample_column &&
        (count_matched(data, *row_of) < samples || sheet->names_are_guessed))
        GRN_TRY(choose_column(sheet, data, *row_of));
    if (sheet->names_are_guessed && count_matched(data, *row_of) == 0)
        return GRN_FAIL_AT(pool->ctx, sheet->table.lines.path, 0,
                           "no column has the name of any sample, such as %s; %s",
                           data->samples->items[0], GRN_SHEET_NEEDS);
    GRN_TRY(check_repeats(sheet, rows));
    return check_join(pool, sheet, data, *row_of);
}

grn_status grn_sheet_join(grn_pool *pool, grn_sheet *sheet, const grn_dataset *data,
                          int64_t **row_of, int64_t *rows)
{
    if (!grn_sheet_is_joined_by_row(sheet))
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
        by_row[row] = grn_sheet_field(sheet, row, place);
        if (first < row && strcmp(by_row[row], grn_sheet_field(sheet, first, place)) != 0) {
            by_row[first] = "";
            agree = false;
        }
    }
    return agree;
}

grn_status grn_sheet_annotate(grn_sheet *sheet, const int64_t *row_of, grn_dataset *data)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    const char **by_row, **by_sample, *path = sheet->table.lines.path;
    grn_examples others = {0}, disputed = {0};
    GRN_NEW(&pool, by_row, sheet->samples->count);
    GRN_NEW(&pool, by_sample, data->samples->count);
    for (int64_t place = 0; place < sheet->width; place++) {
        const char *heading = grn_sheet_heading(sheet, place);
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
        const grn_annotation *column;
        GRN_TRY(grn_annotation_parse(&pool, heading, by_sample, data->samples->count,
                                     sheet->table.separator, &column));
        GRN_TRY(
            grn_annotations_put(&data->object.pool, &data->annotations[GRN_AXIS_SAMPLES], column));
        const bool may_split =
            place != sheet->places[TIME] && !grn_names_guides(heading) &&
            (!interpreted || place == sheet->places[STIMULUS] || *sheet->request.series_column);
        if (may_split)
            GRN_TRY(grn_annotations_put(sheet->table.lines.pool, &sheet->descriptions, column));
        if (!interpreted && grn_type_stated_by(heading) == GRN_TYPE_UNSTATED &&
            !grn_text_is(heading, "ists|is1stlast") && !grn_is_pseudotime(column) &&
            !grn_is_batch(column) && !grn_names_guides(heading))
            grn_examples_add(&others, heading);
    }
    if (others.count)
        grn_log(
            pool.ctx, GRN_LOG_NOTE,
            "%s: these columns are annotations, for options such as --where, --adjust and --by: %s",
            path, others.text);
    if (disputed.count)
        grn_log(pool.ctx, GRN_LOG_WARNING,
                "%s: where the rows of one sample differ, it has no value for: %s", path,
                disputed.text);
    return GRN_OK;
}
