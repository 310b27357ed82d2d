#include "io/datasets/sheet.h"

#include "core/text.h"
#include "io/datasets/series.h"
#include "io/datasets/sheet_genotypes.h"
#include "io/datasets/sheet_join.h"
#include "io/datasets/times.h"

/* The times, or the steps, of the samples for which `wanted` is not -1. */
static grn_status read_times(grn_pool *pool, grn_sheet *sheet, const int64_t *row_of,
                             grn_sheet_column which, const int64_t *wanted, grn_dataset *data,
                             grn_times *times)
{
    const char **texts;
    GRN_NEW(pool, texts, data->samples->count);
    for (int64_t sample = 0; sample < data->samples->count; sample++)
        texts[sample] = wanted[sample] < 0 ? NULL : sheet->rows[row_of[sample]].cells[which];
    const grn_status status =
        grn_times_parse(pool, &sheet->table, texts, data->samples->count, times);
    if (status == GRN_ERROR_FORMAT)
        return GRN_FAIL_AT(pool->ctx, sheet->table.lines.path,
                           sheet->rows[row_of[times->faulty]].line, "sample %s needs a %s, but %s",
                           data->samples->items[times->faulty], grn_sheet_column_name(which),
                           pool->ctx->error);
    GRN_TRY(status);
    return times->unit
               ? grn_facts_set(&data->object.pool, &data->facts, "times", "in %s", times->unit)
               : GRN_OK;
}

static grn_status apply_links(grn_sheet *sheet, const int64_t *row_of, grn_dataset *data)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    int64_t *previous;
    grn_times steps;
    GRN_NEW(&pool, previous, data->samples->count);
    for (int64_t sample = 0; sample < data->samples->count; sample++) {
        const grn_sheet_row *row = &sheet->rows[row_of[sample]];
        const bool is_none = grn_sheet_says_none(row->cells[PREVIOUS]);
        previous[sample] = is_none && grn_sheet_says_none(row->cells[STEP])
                               ? -1
                               : grn_names_find(data->samples, row->cells[PREVIOUS]);
        if (previous[sample] < 0 && !is_none)
            return grn_sheet_locate(
                sheet, row->line,
                GRN_FAIL(pool.ctx, GRN_ERROR_DATA,
                         "sample %s follows '%s', which is not a sample of the data",
                         row->cells[SAMPLE], row->cells[PREVIOUS]));
    }
    GRN_TRY(read_times(&pool, sheet, row_of, STEP, previous, data, &steps));
    for (int64_t sample = 0; sample < data->samples->count; sample++)
        if (previous[sample] >= 0)
            GRN_TRY(grn_sheet_locate(
                sheet, sheet->rows[row_of[sample]].line,
                grn_dataset_set_predecessor(data, sample, previous[sample], steps.values[sample])));
    return GRN_OK;
}

/* The series of a row, or -1. With no series column, each strain's samples make one. */
static grn_status series_of(const grn_sheet *sheet, const grn_sheet_row *row,
                            const grn_dataset *data, grn_names *labels, int64_t *series)
{
    *series = -1;
    const char *const *cells = row->cells;
    if (sheet->places[SERIES] >= 0)
        return grn_sheet_says_none(cells[SERIES]) ? GRN_OK
                                                  : grn_names_intern(labels, cells[SERIES], series);
    if (grn_sheet_says_none(cells[TIME]) || sheet->places[PREVIOUS] >= 0)
        return GRN_OK;
    char strain[GRN_MESSAGE_SIZE];
    GRN_TRY(grn_sheet_strain(sheet, row, data, strain));
    return grn_names_intern(labels, strain, series);
}

static grn_status apply_series(grn_sheet *sheet, const int64_t *row_of, grn_dataset *data)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    grn_names *labels;
    grn_courses courses;
    grn_times times;
    GRN_TRY(grn_names_new(&pool, &labels));
    GRN_NEW(&pool, courses.groups, data->samples->count);
    for (int64_t sample = 0; sample < data->samples->count; sample++)
        GRN_TRY(
            series_of(sheet, &sheet->rows[row_of[sample]], data, labels, &courses.groups[sample]));
    if (labels->count == 0)
        return GRN_OK;
    GRN_TRY(read_times(&pool, sheet, row_of, TIME, courses.groups, data, &times));
    courses.times = times.values;
    if (sheet->places[SERIES] < 0)
        GRN_TRY(grn_sheet_locate(
            sheet, 0,
            grn_split_arms(data, &sheet->descriptions, sheet->request.series_column, &courses)));
    return grn_sheet_locate(sheet, 0, grn_add_courses(data, &courses));
}

grn_status grn_sheet_apply(grn_sheet *sheet, grn_dataset *dataset)
{
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    int64_t *row_of, rows;
    GRN_TRY(grn_sheet_join(&pool, sheet, dataset, &row_of, &rows));
    GRN_TRY(grn_sheet_annotate(sheet, row_of, dataset));
    GRN_TRY(grn_facts_set(&dataset->object.pool, &dataset->facts, "sample sheet",
                          "%lld rows%s%s, joined by %s", (long long)rows,
                          sheet->foreign ? " of " : "", sheet->foreign ? sheet->foreign->name : "",
                          grn_sheet_is_joined_by_row(sheet) ? "position" : "name"));
    GRN_TRY(apply_series(sheet, row_of, dataset));
    GRN_TRY(apply_links(sheet, row_of, dataset));
    for (int64_t sample = 0; sample < dataset->samples->count; sample++) {
        const char *stimulus = sheet->rows[row_of[sample]].cells[STIMULUS];
        if (!grn_sheet_says_none(stimulus))
            GRN_TRY(grn_dataset_set_stimulus(dataset, sample, stimulus));
    }
    GRN_TRY(grn_sheet_apply_genotypes(sheet, row_of, dataset));
    grn_examples alone = {0};
    for (int64_t sample = 0; sample < dataset->samples->count; sample++)
        if (!grn_sheet_says_none(sheet->rows[row_of[sample]].cells[TIME]) &&
            !grn_sample_in_series(&dataset->sample_info[sample]))
            grn_examples_add(&alone, dataset->samples->items[sample]);
    if (alone.count)
        grn_log(pool.ctx, GRN_LOG_WARNING,
                "%s: samples with a time, but no other time in their series, count as steady "
                "states (%lld): %s",
                sheet->table.lines.path, (long long)alone.count, alone.text);
    return grn_table_check_marks(&sheet->table);
}
