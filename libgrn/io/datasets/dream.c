#include "io/datasets/dream.h"

#include <math.h>

#include "core/text.h"
#include "io/datasets/formats.h"
#include "io/datasets/series.h"
#include "io/folder.h"

typedef enum {
    WILDTYPE,
    KNOCKOUTS,
    KNOCKDOWNS,
    NULL_MUTANTS,
    HETEROZYGOUS,
    MULTIFACTORIAL,
    TIMESERIES,
    TRAJECTORIES,
    KIND_COUNT
} file_kind;

static const char *const STEMS[KIND_COUNT] = {"wildtype",     "knockouts",    "knockdowns",
                                              "null-mutants", "heterozygous", "multifactorial",
                                              "timeseries",   "trajectories"};

typedef struct {
    const char *path;
    grn_dataset *data; /* NULL if the folder has no such file */
    int64_t *places;   /* of its samples in the whole, or -1 for a repeat */
} part;

grn_status grn_apply_strain_names(grn_dataset *dataset)
{
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    for (int64_t sample = 0; sample < dataset->samples->count; sample++) {
        char *name;
        GRN_NEW_TEXT(&pool, name, dataset->samples->items[sample]);
        if (grn_text_is(name, "wt"))
            GRN_TRY(grn_dataset_set_wildtype(dataset, sample));
        char *genotype = strrchr(name, '(');
        const int kind = genotype ? grn_text_choice(genotype, "(-/-)|(+/-)") : -1;
        if (kind < 0)
            continue;
        *genotype = '\0';
        const int64_t gene = grn_names_find(dataset->genes, name);
        if (gene >= 0)
            GRN_TRY(grn_dataset_add_perturbation(
                dataset, sample, kind ? GRN_PERTURBATION_KNOCKDOWN : GRN_PERTURBATION_KNOCKOUT,
                gene));
    }
    return GRN_OK;
}

/* A file may stop early, but a choice of rows from it would be misread. */
static grn_status check_row_order(const part *file, file_kind kind)
{
    const grn_dataset *data = file->data;
    const int64_t genes = data->genes->count, rows = data->samples->count;
    bool plausible = rows <= genes;
    for (int64_t row = 0; plausible && kind == KNOCKOUTS && rows < genes && row < rows; row++) {
        double mean = 0;
        for (int64_t gene = 0; gene < genes; gene++)
            if (!isnan(data->values[gene * rows + row]))
                mean += data->values[gene * rows + row] / (double)genes;
        plausible = data->values[row * rows + row] < mean / 2;
    }
    if (plausible)
        return GRN_OK;
    return GRN_FAIL_AT(data->object.pool.ctx, file->path, 0,
                       "row i must perturb gene i, and these %lld rows for %lld genes do not; use "
                       "one table with a sample sheet instead",
                       (long long)rows, (long long)genes);
}

/* A DREAM4 series starts from the wild type, and its stimulus is lifted half way. */
static grn_status mark_stimuli(grn_dataset *data)
{
    const grn_sample *info = data->sample_info;
    for (int64_t start = 0, end = 0; start < data->samples->count; start = end) {
        while (end < data->samples->count && info[end].series == info[start].series)
            end++;
        char stimulus[32];
        grn_format(data->object.pool.ctx, stimulus, sizeof stimulus, "stimulus%lld",
                   (long long)info[start].series + 1);
        for (int64_t sample = start; sample < end; sample++) {
            if (info[sample].point == start)
                GRN_TRY(grn_dataset_set_wildtype(data, sample));
            if (2 * info[sample].time < info[start].time + info[end - 1].time)
                GRN_TRY(grn_dataset_set_stimulus(data, sample, stimulus));
        }
    }
    return GRN_OK;
}

static grn_status annotate(const part *file, file_kind kind)
{
    grn_dataset *data = file->data;
    if ((kind >= TIMESERIES) != (data->series_count > 0))
        return GRN_FAIL_AT(data->object.pool.ctx, file->path, 0, "the first column must %sbe Time",
                           kind >= TIMESERIES ? "" : "not ");
    if (grn_dataset_is_sparse(data))
        return GRN_FAIL_AT(data->object.pool.ctx, file->path, 0,
                           "a DREAM set's files must be plain tables");
    if (kind == TIMESERIES)
        return mark_stimuli(data);
    if (kind == NULL_MUTANTS || kind == HETEROZYGOUS)
        return grn_apply_strain_names(data);
    if (kind == KNOCKOUTS || kind == KNOCKDOWNS)
        GRN_TRY(check_row_order(file, kind));
    for (int64_t row = 0; kind <= KNOCKDOWNS && row < data->samples->count; row++)
        GRN_TRY(kind == WILDTYPE
                    ? grn_dataset_set_wildtype(data, row)
                    : grn_dataset_add_perturbation(data, row,
                                                   kind == KNOCKOUTS ? GRN_PERTURBATION_KNOCKOUT
                                                                     : GRN_PERTURBATION_KNOCKDOWN,
                                                   row));
    return GRN_OK;
}

static double value_of(const grn_dataset *data, const char *gene, int64_t sample)
{
    return data->values[grn_names_find(data->genes, gene) * data->samples->count + sample];
}

/* DREAM3 starts both of its mutant files with the same wild-type row. */
static bool repeats_wildtype(const part *files, file_kind kind, int64_t sample)
{
    const grn_dataset *data = files[kind].data, *nulls = files[NULL_MUTANTS].data;
    bool same = kind == HETEROZYGOUS && nulls && data->sample_info[sample].wildtype &&
                nulls->sample_info[0].wildtype;
    for (int64_t gene = 0; same && gene < data->genes->count; gene++)
        same = value_of(data, data->genes->items[gene], sample) ==
               value_of(nulls, data->genes->items[gene], 0);
    return same;
}

static grn_status name_samples(grn_pool *pool, part *files, file_kind kind, grn_names *samples)
{
    part *file = &files[kind];
    GRN_NEW(pool, file->places, file->data->samples->count);
    for (int64_t sample = 0; sample < file->data->samples->count; sample++) {
        char name[64];
        grn_format(pool->ctx, name, sizeof name, "%s_%lld", STEMS[kind], (long long)sample + 1);
        file->places[sample] = repeats_wildtype(files, kind, sample) ? -1 : samples->count;
        if (file->places[sample] >= 0)
            GRN_TRY(grn_names_append(samples, name));
    }
    return GRN_OK;
}

static grn_status copy_annotations(const part *file, const int64_t *genes, int64_t sample,
                                   grn_dataset *whole)
{
    const grn_sample *from = &file->data->sample_info[sample];
    const int64_t place = file->places[sample];
    if (from->wildtype)
        GRN_TRY(grn_dataset_set_wildtype(whole, place));
    for (int64_t i = 0; i < from->perturbed_count; i++)
        GRN_TRY(grn_dataset_add_perturbation(whole, place, from->perturbed[i].kind,
                                             genes[from->perturbed[i].gene]));
    if (from->stimulus >= 0)
        GRN_TRY(grn_dataset_set_stimulus(whole, place, file->data->stimuli->items[from->stimulus]));
    return GRN_OK;
}

static grn_status copy_part(grn_pool *pool, const part *file, grn_dataset *whole)
{
    const grn_dataset *data = file->data;
    const int64_t count = data->samples->count;
    int64_t *genes;
    double *times;
    GRN_TRY(grn_names_locate(pool, data->genes, whole->genes, &genes));
    GRN_NEW(pool, times, count);
    GRN_TRY(grn_names_intern_all(whole->sources, data->sources));
    for (int64_t gene = 0; gene < data->genes->count; gene++)
        for (int64_t sample = 0; sample < count; sample++)
            if (file->places[sample] >= 0)
                whole->values[genes[gene] * whole->samples->count + file->places[sample]] =
                    data->values[gene * count + sample];
    for (int64_t sample = 0; sample < count; sample++) {
        times[sample] = data->sample_info[sample].time;
        if (file->places[sample] >= 0)
            GRN_TRY(copy_annotations(file, genes, sample, whole));
    }
    return data->series_count ? grn_add_series_by_time(whole, file->places[0], times, count)
                              : GRN_OK;
}

grn_status grn_dream_read(grn_pool *pool, const char *folder, const grn_request *request,
                          grn_dataset **dataset)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_request hints = *request;
    hints.orientation = GRN_GENES_IN_COLUMNS;
    hints.dense = true;
    part files[KIND_COUNT] = {0};
    const part *first = NULL;
    grn_names *samples;
    GRN_TRY(grn_names_new(&scratch, &samples));
    *dataset = NULL;
    for (file_kind kind = 0; kind < KIND_COUNT; kind++) {
        part *file = &files[kind];
        GRN_TRY(grn_folder_find(&scratch, folder, STEMS[kind], true, &file->path));
        if (!*file->path)
            continue;
        GRN_TRY(grn_expression_read(&scratch, file->path, &hints, &file->data));
        first = first ? first : file;
        const grn_names *genes = file->data->genes;
        if (genes->count != first->data->genes->count ||
            grn_names_overlap(genes, first->data->genes) != genes->count)
            return GRN_FAIL_AT(pool->ctx, file->path, 0, "its genes are not those of %s",
                               first->path);
        GRN_TRY(annotate(file, kind));
        GRN_TRY(name_samples(&scratch, files, kind, samples));
    }
    if (!first)
        return GRN_OK;
    GRN_TRY(grn_dataset_new_dense(pool, first->data->genes, samples, dataset));
    grn_pool *own = &(*dataset)->object.pool;
    grn_facts *facts = &(*dataset)->facts;
    const bool dream3 =
        files[NULL_MUTANTS].data || files[HETEROZYGOUS].data || files[TRAJECTORIES].data;
    GRN_TRY(grn_facts_copy(own, &first->data->facts, facts));
    GRN_TRY(grn_facts_set(own, facts, "format", "DREAM%d folder", dream3 ? 3 : 4));
    GRN_TRY(grn_facts_set(own, facts, "orientation", "genes in columns, from the kind of folder"));
    for (file_kind kind = 0; kind < KIND_COUNT; kind++)
        if (files[kind].data)
            GRN_TRY(copy_part(&scratch, &files[kind], *dataset));
    return GRN_OK;
}
