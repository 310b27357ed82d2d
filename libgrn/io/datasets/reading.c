#include "io/datasets/reading.h"

#include <math.h>

#include "core/poll.h"
#include "core/text.h"
#include "io/datasets/series.h"

enum {
    NAME_SIZE = 64 + sizeof(grn_sample) /* a name, its index and what is kept beside it */
};

grn_status grn_reading_check_size(const grn_reading *reading, int64_t rows, int64_t columns,
                                  int64_t values, int64_t value_size)
{
    grn_context *ctx = reading->pool->ctx;
    if (rows < 1 || columns < 1)
        return GRN_READING_FAIL(reading, reading->header_line,
                                "the matrix is %lld x %lld, so it is empty", (long long)rows,
                                (long long)columns);
    const double needed =
        (double)values * (double)value_size + ((double)rows + (double)columns) * NAME_SIZE;
    const bool within_limits = rows <= INT32_MAX && columns <= INT32_MAX;
    if (within_limits && needed <= (double)ctx->settings.memory_budget)
        return GRN_OK;
    grn_set_error(ctx,
                  "a matrix of %lld x %lld needs %s%.1f MB, and the memory budget is %.1f MB; %s",
                  (long long)rows, (long long)columns, values ? "" : "more than ", needed / 1e6,
                  (double)ctx->settings.memory_budget / 1e6,
                  within_limits ? "use part of the data, or a larger budget"
                                : "it is past the limit of 2147483647 genes or samples");
    grn_locate_error(ctx, reading->path, reading->header_line);
    return GRN_ERROR_LIMIT;
}

bool grn_is_gap(const char *text)
{
    return grn_is_missing(text) || grn_text_is(text + (*text == '-' || *text == '+'),
                                               "inf|infinity|nan|#div/0!|#num!|#value!");
}

grn_status grn_reading_refuse_value(const grn_reading *reading, int64_t line, const char *text,
                                    const char *gene, const char *sample)
{
    const grn_context *ctx = reading->pool->ctx;
    double value;
    const char *fault = "is not a finite number";
    if (grn_is_missing(text))
        fault = "is missing";
    else if (grn_number_parse(ctx, text, '.', &value) || grn_number_parse(ctx, text, ',', &value))
        fault = fabs(value) > GRN_MAX_VALUE
                    ? "is past the limit of 1e30"
                    : "has a decimal comma, where this format needs a point";
    return GRN_READING_FAIL(
        reading, line, "the value '%.60s' of gene %s in sample %s %s%s", text, gene, sample, fault,
        grn_is_gap(text) ? "; correct it, or give --missing drop-genes, drop-samples, mean or zero"
                         : "");
}

static const char *axis_name(grn_orientation orientation)
{
    return orientation == GRN_GENES_IN_ROWS ? "rows" : "columns";
}

grn_status grn_reading_note_orientation(grn_reading *reading, grn_orientation orientation,
                                        const char *evidence)
{
    return GRN_READING_FACT(reading, "orientation", "genes in %s, from %s", axis_name(orientation),
                            evidence);
}

grn_status grn_reading_orient(grn_reading *reading, grn_orientation usual)
{
    const grn_orientation given = reading->request->orientation;
    if (given == GRN_GENES_UNKNOWN || given == usual)
        return grn_reading_note_orientation(reading, usual, "the format");
    const grn_names *genes = reading->samples;
    grn_log(reading->pool->ctx, GRN_LOG_WARNING,
            "%s: this format has genes in %s, but --genes-in makes genes of its %s, such as '%s'",
            reading->path, axis_name(usual), axis_name(given), genes->items[0]);
    reading->samples = reading->genes;
    reading->genes = genes;
    reading->gene_lines = NULL;
    reading->embedding = NULL;
    const grn_annotations of_genes = reading->annotations[GRN_AXIS_SAMPLES];
    reading->annotations[GRN_AXIS_SAMPLES] = reading->annotations[GRN_AXIS_GENES];
    reading->annotations[GRN_AXIS_GENES] = of_genes;
    GRN_TRY(grn_matrix_buffer_transpose(&reading->matrix));
    return grn_reading_note_orientation(reading, given, "the option genes-in, against the format");
}

/* Makes infinities NaN, if missing values are allowed. */
static grn_status check_gene(const grn_reading *reading, int64_t gene)
{
    const grn_entries entries = grn_matrix_buffer_row(&reading->matrix, gene);
    for (int64_t i = grn_entries_fault(entries); grn_in_range(i, entries.count); i++) {
        const double value = entries.values[i];
        if (fabs(value) <= GRN_MAX_VALUE)
            continue;
        if (!isfinite(value) && reading->request->missing != GRN_MISSING_ERROR) {
            entries.values[i] = (double)NAN;
            continue;
        }
        char text[GRN_NUMBER_SIZE];
        grn_format(reading->pool->ctx, text, sizeof text, "%g", isnan(value) ? (double)NAN : value);
        return grn_reading_refuse_value(reading, 0, text, reading->genes->items[gene],
                                        reading->samples->items[grn_entries_column(entries, i)]);
    }
    return GRN_OK;
}

grn_status grn_reading_finish(grn_pool *pool, grn_reading *reading, grn_dataset **dataset)
{
    for (int64_t gene = 0; gene < reading->genes->count; gene++) {
        GRN_TRY(grn_poll(pool->ctx));
        GRN_TRY(check_gene(reading, gene));
    }
    GRN_TRY(grn_dataset_new(pool, reading->genes, reading->samples, dataset));
    grn_dataset *data = *dataset;
    grn_pool *own = &data->object.pool;
    grn_pool_move(reading->pool, own, data->values = reading->matrix.values);
    if (reading->matrix.offsets) {
        grn_pool_move(reading->pool, own, data->offsets = reading->matrix.offsets);
        grn_pool_move(reading->pool, own, data->indexes = reading->matrix.indexes);
    }
    GRN_TRY(grn_names_intern_all(data->sources, reading->sources));
    GRN_TRY(grn_facts_copy(own, &reading->facts, &data->facts));
    for (int axis = 0; axis < GRN_AXES; axis++)
        GRN_TRY(grn_annotations_take(own, &reading->annotations[axis], NULL, 0,
                                     &data->annotations[axis]));
    GRN_TRY(grn_embedding_take(own, reading->embedding, NULL, 0, &data->embedding));
    if (!reading->times)
        return GRN_OK;
    grn_courses courses = {.times = reading->times};
    GRN_TRY(grn_group_by_order(reading->pool, data->samples->count, &courses));
    const grn_status status = grn_split_arms(data, &data->annotations[GRN_AXIS_SAMPLES],
                                             reading->request->series_column, &courses);
    if (status == GRN_ERROR_FORMAT)
        grn_locate_error(pool->ctx, reading->path, 0);
    GRN_TRY(status);
    GRN_TRY(grn_add_courses(data, &courses));
    return grn_dataset_set_numeric_annotation(data, GRN_AXIS_SAMPLES, "time", reading->times);
}
