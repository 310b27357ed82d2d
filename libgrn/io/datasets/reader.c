/* From a path and options to a dataset. */
#include <grn/network.h>
#include <sys/stat.h>

#include "io/datasets/dream.h"
#include "io/datasets/embeddings.h"
#include "io/datasets/formats.h"
#include "io/datasets/gene_sheet.h"
#include "io/datasets/guide_calls.h"
#include "io/datasets/missing.h"
#include "io/datasets/reader_handle.h"
#include "io/datasets/sheet.h"
#include "io/folder.h"
#include "io/gene_list.h"

/* A kind of folder, and what its files are called. An option overrides a side file. */
typedef struct {
    const char *name, *table, *sides[SIDE_FILES];
    bool any_prefix;
    grn_orientation orientation;
} folder_kind;

static const folder_kind FOLDERS[] = {
    {"project",
     "expression",
     {"samples|meta-data", "regulators|tf-names", "targets"},
     false,
     GRN_GENES_UNKNOWN},
    {"BEELINE", "expressiondata", {"pseudotime", "regulators", "targets"}, true, GRN_GENES_IN_ROWS},
    {"DREAM5",
     "expression-data",
     {"chip-features", "transcription-factors", "targets"},
     true,
     GRN_GENES_UNKNOWN},
};

typedef struct {
    const char *matrix; /* "" for a DREAM3 or DREAM4 set */
    const char *sides[SIDE_FILES];
    const folder_kind *kind; /* or NULL */
} input_files;

static grn_status open_folder(grn_pool *pool, const char *folder, input_files *files)
{
    GRN_TRY(grn_folder_find_matrix(pool, folder, &files->matrix));
    for (const folder_kind *kind = FOLDERS; kind < FOLDERS + GRN_COUNT(FOLDERS); kind++) {
        const char *table;
        GRN_TRY(grn_folder_find(pool, folder, kind->table, kind->any_prefix, &table));
        if (!*table)
            continue;
        if (*files->matrix)
            return GRN_FAIL_AT(
                pool->ctx, folder, 0,
                "both %s and %s hold expression; keep one of them in the folder, or give its path",
                strrchr(files->matrix, '/') + 1, strrchr(table, '/') + 1);
        files->matrix = table;
        files->kind = kind;
    }
    const folder_kind *kind = files->kind ? files->kind : FOLDERS;
    for (int side = 0; side < SIDE_FILES; side++)
        if (!*files->sides[side])
            GRN_TRY(grn_folder_find(pool, folder, kind->sides[side], kind->any_prefix,
                                    &files->sides[side]));
    return GRN_OK;
}

/* The values, and what the file or folder itself says of the samples. */
static grn_status read_values(grn_pool *pool, const char *path, const input_files *files,
                              const grn_request *request, const grn_sheet *sheet,
                              grn_dataset **data)
{
    if (*path && !*files->matrix) {
        GRN_TRY(grn_dream_read(pool, path, request, data));
        if (!*data)
            GRN_TRY(grn_tool_folder_read(pool, path, request, data));
        if (*data)
            return GRN_OK;
        return GRN_FAIL_AT(pool->ctx, path, 0,
                           "the folder has neither an expression.tsv nor a matrix.mtx, nor the "
                           "files of a BEELINE or DREAM set, nor a file of counts for each sample; "
                           "give the path of a file");
    }
    GRN_TRY(grn_expression_read(pool, files->matrix, request, data));
    if (files->kind)
        GRN_TRY(grn_facts_set(&(*data)->object.pool, &(*data)->facts, "format",
                              "%s, in a %s folder",
                              grn_facts_find(&(*data)->facts, "format")->value, files->kind->name));
    return sheet && grn_sheet_has_genotypes(sheet) ? GRN_OK : grn_apply_strain_names(*data);
}

static grn_status read_prior(grn_pool *pool, const grn_reader *reader, grn_dataset *data)
{
    const char *path = grn_option_text(reader->options, PRIOR);
    grn_network *prior;
    GRN_TRY(grn_reader_read_network(reader, path, data, NULL, &prior));
    GRN_TRY(grn_pool_defer(pool, grn_release, prior));
    GRN_TRY(grn_dataset_set_prior(data, prior));
    return grn_names_append(data->sources, path);
}

/* The side files that are read before the values, since their names show which way round those are.
 * Any may be NULL. */
typedef struct {
    grn_sheet *sheet;
    grn_list *regulators, *targets;
} side_files;

static grn_status read_sides(grn_pool *pool, const grn_options *options, const input_files *files,
                             side_files *sides, grn_request *request)
{
    const grn_sheet_request of_sheet = {.sample_column = grn_option_text(options, SAMPLE_COLUMN),
                                        .time_column = grn_option_text(options, TIME_COLUMN),
                                        .series_column = grn_option_text(options, SERIES_COLUMN),
                                        .controls = grn_option_text(options, CONTROL),
                                        .guide_column = grn_option_text(options, GUIDE_COLUMN)};
    *sides = (side_files){0};
    if (*files->sides[SAMPLES])
        GRN_TRY(grn_sheet_read(pool, files->sides[SAMPLES], &of_sheet, &sides->sheet));
    GRN_TRY(grn_list_read(pool, files->sides[REGULATORS], &sides->regulators));
    GRN_TRY(grn_list_read(pool, files->sides[TARGETS], &sides->targets));
    *request = (grn_request){.orientation = (grn_orientation)grn_option_int(options, GENES_IN),
                             .duplicates = (grn_duplicates)grn_option_int(options, DUPLICATES),
                             .missing = (grn_missing)grn_option_int(options, MISSING),
                             .layer = grn_option_text(options, LAYER),
                             .gene_column = grn_option_text(options, GENE_COLUMN),
                             .sample_column = of_sheet.sample_column,
                             .time_column = of_sheet.time_column,
                             .series_column = of_sheet.series_column,
                             .annotation_columns = grn_option_text(options, ANNOTATION_COLUMNS),
                             .value_columns = grn_option_text(options, VALUE_COLUMNS),
                             .prefers_counts = grn_option_int(options, PREFER_COUNTS) != 0,
                             .by_id = grn_option_int(options, GENE_NAMES) != 0,
                             .sheet_has_times = sides->sheet && sides->sheet->places[TIME] >= 0,
                             .regulators = sides->regulators ? sides->regulators->all : NULL,
                             .targets = sides->targets ? sides->targets->all : NULL,
                             .folder_orientation =
                                 files->kind ? files->kind->orientation : GRN_GENES_UNKNOWN};
    return sides->sheet ? grn_sheet_samples(pool, sides->sheet, &request->samples) : GRN_OK;
}

static grn_status apply_lists(grn_pool *pool, const grn_options *options, const side_files *sides,
                              grn_dataset *data)
{
    const char *column = grn_option_text(options, LIST_COLUMN);
    grn_names *regulators, *targets;
    GRN_TRY(grn_list_names(pool, sides->regulators, GRN_TOPIC_REGULATOR, column, data->genes,
                           &regulators));
    GRN_TRY(grn_list_names(pool, sides->targets, GRN_TOPIC_TARGET, column, data->genes, &targets));
    if (regulators)
        GRN_TRY(grn_dataset_select_regulators(data, regulators));
    /* A folder that was written with no list has one of every gene, which excludes none. */
    if (regulators && !*grn_option_text(options, REGULATORS) &&
        regulators->count == data->genes->count && data->regulators.count == data->genes->count)
        data->listed_regulators = NULL;
    return targets ? grn_dataset_select_targets(data, targets) : GRN_OK;
}

grn_status grn_reader_read(const grn_reader *reader, const char *path, grn_dataset **dataset)
{
    GRN_REQUIRE(reader, path && dataset);
    GRN_SCRATCH(pool, reader->object.pool.ctx);
    const grn_options *options = reader->options;
    input_files files = {.matrix = path};
    const char **sides = files.sides;
    for (int side = 0; side < SIDE_FILES; side++)
        sides[side] = grn_option_text(options, side);
    struct stat status;
    const bool is_folder =
        strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    if (is_folder)
        GRN_TRY(open_folder(&pool, path, &files));

    side_files read;
    grn_request request;
    GRN_TRY(read_sides(&pool, options, &files, &read, &request));
    request.watch = reader->watch;
    request.watch_user = reader->watch_user;
    grn_sheet *sheet = read.sheet;
    grn_dataset *data;
    GRN_TRY(read_values(&pool, path, &files, &request, sheet, &data));
    if (*grn_option_text(options, GUIDES))
        GRN_TRY(grn_guide_calls_apply(grn_option_text(options, GUIDES), request.by_id, data));
    else if (*files.matrix)
        GRN_TRY(grn_guide_calls_find(files.matrix, request.by_id, data));
    if (sheet)
        GRN_TRY(grn_sheet_apply(sheet, data));
    GRN_TRY(grn_embed_by_annotations(data));
    if (is_folder)
        GRN_TRY(grn_gene_sheet_apply(path, data));
    GRN_TRY(grn_resolve_missing(&pool, request.missing, path, &data));
    GRN_TRY(apply_lists(&pool, options, &read, data));
    for (int side = 0; side < SIDE_FILES; side++)
        if (*sides[side])
            GRN_TRY(grn_names_append(data->sources, sides[side]));
    if (*grn_option_text(reader->options, PRIOR))
        GRN_TRY(read_prior(&pool, reader, data));
    *dataset = grn_retain(data);
    return GRN_OK;
}

grn_status grn_dataset_read(grn_context *context, const char *path, grn_dataset **dataset)
{
    grn_reader *reader = NULL;
    GRN_TRY(grn_reader_new(context, &reader));
    const grn_status status = grn_reader_read(reader, path, dataset);
    grn_reader_free(reader);
    return status;
}
