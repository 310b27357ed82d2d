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

static grn_status take_named(grn_pool *pool, const grn_dataset *data, const char *name,
                             grn_study *study)
{
    grn_level_counts counts;
    GRN_TRY(grn_dataset_sample_column(pool, data, name, &study->unit));
    GRN_TRY(grn_annotation_count_levels(pool, study->unit, &counts));
    if (study->cells && names_cells(study->unit, &counts))
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA,
                        "the column %s has %lld values among %lld cells, so it names cells and "
                        "not their donors or replicates; cells are not independent, and cannot be "
                        "the unit of a test; if these are bulk samples, give --set input=bulk",
                        name, (long long)counts.count, (long long)study->unit->count);
    return GRN_OK;
}

grn_status grn_choose_unit(grn_pool *pool, const grn_dataset *data, const char *name,
                           grn_study *study)
{
    const grn_annotation *evident;
    if (*name)
        return take_named(pool, data, name, study);
    GRN_TRY(find_evident(pool, data, study, study->cells ? GRN_COUNT(KINDS) : 1, &evident));
    study->unit = study->cells ? evident : NULL;
    if (study->unit)
        grn_log(pool->ctx, GRN_LOG_NOTE,
                "the column %s gives the units of the tests; --unit overrides this", evident->name);
    else if (study->cells)
        grn_log(pool->ctx, GRN_LOG_WARNING,
                "no column names the cells' donors or replicates, and cells are not independent, "
                "so effects are given without p-values; name such a column with --unit");
    else if (evident)
        grn_log(pool->ctx, GRN_LOG_WARNING,
                "each sample is taken as independent, although some share their %s; give --unit "
                "%s to allow for that",
                evident->name, evident->name);
    return GRN_OK;
}
