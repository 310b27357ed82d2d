/* Finds the annotations that evidently give the samples' cell types and their conditions. */
#include "data/dataset.h"
#include "data/spellings.h"
#include "io/name_kinds.h"

enum {
    MOST_GROUPS = 100,
    /* On average. A "cell type" with fewer samples is a cell line of a bulk study. */
    FEWEST_OF_A_TYPE = 10,
    FEWEST_OF_A_CONDITION = 2
};

/* The likeliest first. */
static const char *const TYPE_WORDS[] = {"celltype|celltypes", "annotation|annotations",
                                         "cluster|clusters|leiden|louvain"};
static const char CONDITION_WORDS[] =
    "condition|treatment|stim|stimulation|disease|diagnosis|genotype";

/* Each gives how well a column fits, or 0. */
static double fit_as_types(const grn_annotation *column, const grn_level_counts *counts)
{
    for (int64_t i = 0; i < GRN_COUNT(TYPE_WORDS); i++)
        if (column->count >= FEWEST_OF_A_TYPE * counts->count &&
            grn_heading_has(column->name, TYPE_WORDS[i]) &&
            (column->labels || i + 1 == GRN_COUNT(TYPE_WORDS)))
            return (double)(GRN_COUNT(TYPE_WORDS) - i);
    return 0;
}

static double fit_as_conditions(const grn_annotation *column, const grn_level_counts *counts)
{
    int64_t references = 0;
    if (!column->labels || column->count < FEWEST_OF_A_CONDITION * counts->count)
        return 0;
    for (int64_t i = 0; i < counts->count; i++)
        references += grn_label_is_reference(column->labels->items[counts->levels[i]]);
    return 2 * grn_heading_has(column->name, CONDITION_WORDS) + (references == 1);
}

/* Of those that fit equally, the one with the fewest groups, and then the first by name. */
static grn_status find_best(const grn_dataset *data, const grn_annotation *taken,
                            double (*fit)(const grn_annotation *, const grn_level_counts *),
                            const grn_annotation **best)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    const grn_annotations *columns = &data->annotations[GRN_AXIS_SAMPLES];
    double highest = 0;
    *best = NULL;
    for (int64_t i = 0; i < columns->count; i++) {
        const grn_annotation *column = columns->items[i];
        grn_level_counts counts;
        GRN_TRY(grn_annotation_count_levels(&pool, column, &counts));
        if (column == taken || counts.count < 2 || counts.count > MOST_GROUPS)
            continue;
        const double score = fit(column, &counts) - (double)counts.count / (MOST_GROUPS + 1);
        if (score > highest ||
            (*best && score == highest && strcmp(column->name, (*best)->name) < 0)) {
            highest = score;
            *best = column;
        }
    }
    return GRN_OK;
}

grn_status grn_dataset_evident_groups(const grn_dataset *dataset, const char **types,
                                      const char **conditions)
{
    GRN_REQUIRE(dataset, types && conditions);
    const grn_annotation *type, *condition;
    GRN_TRY(find_best(dataset, NULL, fit_as_types, &type));
    GRN_TRY(find_best(dataset, type, fit_as_conditions, &condition));
    *types = type ? type->name : NULL;
    *conditions = condition ? condition->name : NULL;
    return GRN_OK;
}
