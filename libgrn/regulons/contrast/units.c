#include "regulons/contrast/units.h"

#include "io/name_kinds.h"
#include "regulons/contrast/constants.h"

#define INDIVIDUALS "donor|patient|subject|individual|ind|participant|mouse|animal|rat|embryo"
#define REPLICATES "replicate|rep|biorep"
#define LIBRARIES "sample|biosample|specimen|origident"
#define FILLERS "|id|ids|name|number|no|label|biological|bio"

/* The likeliest first: a donor's samples are not independent of each other. */
static const struct {
    const char *words, *all;
} KINDS[] = {
    {INDIVIDUALS, INDIVIDUALS FILLERS},
    {REPLICATES, REPLICATES FILLERS},
    {LIBRARIES, LIBRARIES FILLERS},
};

static bool names_cells(const grn_annotation *column, const grn_level_counts *counts)
{
    return (double)counts->count > UNITS_PER_CELL * (double)(column->count - counts->missing);
}

/* Among the first so many kinds. A column with one value counts only if it names an individual,
 * since Seurat gives every project such a column. */
static grn_status find_evident(grn_pool *pool, const grn_dataset *data, const grn_study *study,
                               int64_t kinds, const grn_annotation **found)
{
    const grn_annotations *columns = &data->annotations[GRN_AXIS_SAMPLES];
    *found = NULL;
    for (int64_t kind = 0; kind < kinds && !*found; kind++) {
        for (int64_t i = 0; i < columns->count && !*found; i++) {
            const grn_annotation *column = columns->items[i];
            grn_level_counts counts;
            if (column == study->by || column == study->within ||
                !grn_heading_has(column->name, KINDS[kind].words) ||
                !grn_heading_has_only(column->name, KINDS[kind].all))
                continue;
            GRN_TRY(grn_annotation_count_levels(pool, column, &counts));
            const bool repeats = study->cells ? !names_cells(column, &counts)
                                              : counts.count + counts.missing < column->count;
            if (repeats && counts.count > (kind > 0))
                *found = column;
        }
    }
    return GRN_OK;
}

static grn_status check_named(grn_context *ctx, const grn_study *study,
                              const grn_level_counts *counts)
{
    if (study->cells && names_cells(study->unit, counts))
        return GRN_FAIL(ctx, GRN_ERROR_DATA,
                        "the column %s has %lld values among %lld cells, so it names cells and "
                        "not their donors or replicates; cells are not independent, and cannot be "
                        "the unit of a test; if these are bulk samples, give --set input=bulk",
                        study->unit->name, (long long)counts->count, (long long)study->unit->count);
    return GRN_OK;
}

static void log_choice(grn_context *ctx, const grn_study *study, const grn_annotation *evident)
{
    if (study->unit)
        grn_log(ctx, GRN_LOG_NOTE,
                "the column %s gives the units of the tests; --unit overrides this",
                study->unit->name);
    else if (study->cells)
        grn_log(ctx, GRN_LOG_WARNING,
                "no column names the cells' donors or replicates, and cells are not independent, "
                "so effects are given without p-values; name such a column with --unit, or give "
                "--set input=bulk if these are bulk samples");
    else if (evident)
        grn_log(ctx, GRN_LOG_WARNING,
                "each sample is taken as independent, although some share their %s; give --unit "
                "%s to allow for that",
                evident->name, evident->name);
}

grn_status grn_choose_unit(grn_pool *pool, const grn_dataset *data,
                           const grn_study_request *request, grn_study *study)
{
    const int64_t samples = data->samples->count;
    const grn_annotation *column;
    grn_level_counts counts = {0};
    study->cells = request->cells && (!request->guessed || samples >= FEWEST_CELLS);
    if (*request->unit)
        GRN_TRY(grn_dataset_sample_column(pool, data, request->unit, &column));
    else
        GRN_TRY(find_evident(pool, data, study, study->cells ? GRN_COUNT(KINDS) : 1, &column));
    if (column)
        GRN_TRY(grn_annotation_count_levels(pool, column, &counts));
    study->cells |=
        request->guessed && column && samples - counts.missing >= CROWDED_UNIT * counts.count;
    study->unit = *request->unit || study->cells ? column : NULL;
    if (study->unit && *request->unit)
        return check_named(pool->ctx, study, &counts);
    log_choice(pool->ctx, study, column);
    return GRN_OK;
}
