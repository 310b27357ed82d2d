#include "io/datasets/sample_files.h"

#include <math.h>
#include <sys/stat.h>

#include "io/datasets/gene_naming.h"
#include "io/datasets/sample_layouts.h"
#include "io/datasets/sample_names.h"
#include "io/datasets/summary_rows.h"
#include "io/folder.h"
#include "io/writer.h"

enum {
    FIRST_ROWS = 20,      /* within which a sample's file has its first gene */
    FEWEST_READS = 20,    /* that say anything of a library's strand */
    LONGEST_HEADER = 1000 /* of any tool */
};

/* The share of reads on the commoner strand. */
static const double MOST_IF_UNSTRANDED = 0.65, LEAST_IF_STRANDED = 0.8;

typedef struct {
    const char *path, *name; /* the second is within the folder */
    grn_sample_layout layout;
    const char *fault; /* why it could not be read, or NULL */
} candidate;

typedef struct {
    grn_reading *reading;
    candidate *files;
    int64_t count, capacity;
    const candidate *model; /* the first of the samples' files */
    grn_names *names;       /* of those files */
    grn_strand strand;
} survey;

static bool is_side_file(const char *name)
{
    char stem[32] = "";
    memcpy(stem, name, GRN_MIN(strcspn(name, "."), sizeof stem - 1));
    return grn_text_is(stem,
                       "samples|meta-data|regulators|tf-names|targets|gene-annotations|readme");
}

static grn_status add_file(survey *all, const char *path, const char *name)
{
    grn_pool *pool = all->reading->pool;
    GRN_GROW(pool, all->files, all->capacity, all->count + 1);
    candidate *file = &all->files[all->count++];
    *file = (candidate){.path = path, .name = name};
    const grn_status status = grn_find_sample_layout(pool->ctx, path, &file->layout);
    if (status != GRN_ERROR_FORMAT && status != GRN_ERROR_FILE)
        return status;
    file->layout.tool = GRN_TOOL_NONE;
    GRN_NEW_TEXT(pool, file->fault, pool->ctx->error);
    return GRN_OK;
}

/* Looks at an entry's file, or gives the listing of its folder. A broken link is a file. */
static grn_status add_entry(survey *all, const char *name, grn_folder_entries *inner)
{
    grn_pool *pool = all->reading->pool;
    const char *path;
    struct stat status;
    GRN_TRY(grn_path_join(pool, all->reading->path, name, &path));
    if (stat(path, &status) != 0 || S_ISREG(status.st_mode))
        return add_file(all, path, name);
    return inner && S_ISDIR(status.st_mode) ? grn_folder_list(pool, path, inner) : GRN_OK;
}

static grn_status look_through(survey *all)
{
    grn_pool *pool = all->reading->pool;
    grn_folder_entries outer;
    GRN_TRY(grn_folder_list(pool, all->reading->path, &outer));
    for (int64_t i = 0; i < outer.count; i++) {
        grn_folder_entries inner = {0};
        if (is_side_file(outer.names[i]) || strcmp(outer.names[i], "lost+found") == 0)
            continue;
        GRN_TRY(add_entry(all, outer.names[i], &inner));
        for (int64_t j = 0; j < inner.count; j++) {
            const char *name;
            GRN_TRY(grn_path_join(pool, outer.names[i], inner.names[j], &name));
            GRN_TRY(add_entry(all, name, NULL));
        }
    }
    return GRN_OK;
}

/* A known tool's files go before others, and those of genes before those of transcripts. */
static int rank_of(const candidate *file)
{
    const grn_tool tool = file->layout.tool;
    return tool <= GRN_TOOL_UNKNOWN ? (int)tool
                                    : GRN_TOOL_UNKNOWN + 1 + !file->layout.of_transcripts;
}

static bool is_sample(const survey *all, const candidate *file)
{
    return file->layout.tool == all->model->layout.tool && rank_of(file) == rank_of(all->model);
}

static grn_status choose_files(survey *all)
{
    grn_reading *reading = all->reading;
    int64_t of_transcripts = 0;
    for (const candidate *file = all->files; file < all->files + all->count; file++) {
        const grn_tool tool = all->model->layout.tool;
        if (file->layout.tool > GRN_TOOL_UNKNOWN && file->layout.tool != tool)
            return GRN_READING_FAIL(
                reading, 0, "%s is from %s, but %s is from %s; give a folder with one tool's files",
                all->model->name, grn_tool_name(tool), file->name,
                grn_tool_name(file->layout.tool));
        of_transcripts += file->layout.of_transcripts;
        if (!is_sample(all, file))
            continue;
        if (!strchr(file->name, '/') != !strchr(all->model->name, '/'))
            return GRN_READING_FAIL(reading, 0,
                                    "there are samples both in the folder and below it, such as %s "
                                    "and %s; keep them at one level",
                                    all->model->name, file->name);
        GRN_TRY(grn_names_append(all->names, file->name));
    }
    if (of_transcripts > all->names->count)
        return GRN_READING_FAIL(
            reading, 0,
            "%lld samples have a file of transcripts, but only %lld have one of genes, such as %s",
            (long long)of_transcripts, (long long)all->names->count, all->model->name);
    return GRN_OK;
}

/* Whether the file has a row for `gene` near its top, with values, but no more than one sample's.
 */
static grn_status starts_like_sample(const survey *all, const candidate *file, const char *gene,
                                     bool *alike)
{
    GRN_SCRATCH(pool, all->reading->pool->ctx);
    grn_table table;
    GRN_TRY(grn_sample_file_open(&pool, file->path, &table));
    for (int row = 0; row < FIRST_ROWS && table.count > 0 && !*alike; row++) {
        for (int64_t i = 0; i < table.count; i++)
            if (strcmp(table.fields[i], gene) == 0)
                *alike = table.written > 1 && table.count <= all->model->layout.width;
        GRN_TRY(grn_table_next(&table));
    }
    return GRN_OK;
}

/* A sample whose file is empty, edited or cut short must not be passed over like a log. */
static grn_status refuse_lost_samples(const survey *all, const char *first_gene)
{
    grn_context *ctx = all->reading->pool->ctx;
    const candidate *model = all->model;
    for (const candidate *file = all->files; file < all->files + all->count; file++) {
        const bool is_merged = file->layout.width > model->layout.width;
        if (is_sample(all, file) || file->layout.of_transcripts || is_merged)
            continue;
        const bool is_beside = !strchr(file->name, '/') && !strchr(model->name, '/') &&
                               grn_have_same_extension(file->name, model->name);
        bool alike = grn_ends_like_samples(file->name, all->names);
        if (file->fault && (alike || is_beside))
            return GRN_FAIL(ctx, GRN_ERROR_FORMAT, "%s", file->fault);
        if (is_beside)
            GRN_TRY(starts_like_sample(all, file, first_gene, &alike));
        if (alike)
            return GRN_FAIL_AT(ctx, file->path, 0,
                               "it is not laid out as %s is, and may be truncated; mend it, or "
                               "move it out of the folder",
                               model->name);
    }
    return GRN_OK;
}

/* -1 if the counts fit neither kind of library. */
static int strand_of(double forward, double reverse)
{
    const double share = GRN_MAX(forward, reverse) / (forward + reverse);
    if (share >= LEAST_IF_STRANDED)
        return forward > reverse ? GRN_FORWARD : GRN_REVERSE;
    return share <= MOST_IF_UNSTRANDED ? GRN_UNSTRANDED : -1;
}

static double forward_percent(const candidate *file)
{
    return 100 * file->layout.forward / (file->layout.forward + file->layout.reverse);
}

static grn_status find_strand(survey *all)
{
    static const char advice[] = "give --layer unstranded, forward or reverse";
    const candidate *first = NULL;
    for (const candidate *file = all->files; file < all->files + all->count; file++) {
        if (!is_sample(all, file) || !(file->layout.forward + file->layout.reverse >= FEWEST_READS))
            continue;
        const int strand = strand_of(file->layout.forward, file->layout.reverse);
        if (strand < 0)
            return GRN_READING_FAIL(all->reading, 0,
                                    "%s has %.0f%% of its reads on the forward strand, which fits "
                                    "neither a stranded library nor an unstranded one; %s",
                                    file->name, forward_percent(file), advice);
        if (first && strand != (int)all->strand)
            return GRN_READING_FAIL(all->reading, 0,
                                    "the libraries differ: %s has %.0f%% of its reads on the "
                                    "forward strand, and %s has %.0f%%; %s",
                                    first->name, forward_percent(first), file->name,
                                    forward_percent(file), advice);
        first = first ? first : file;
        all->strand = (grn_strand)strand;
    }
    return first ? GRN_OK
                 : GRN_READING_FAIL(all->reading, 0, "too few reads show the libraries' strand; %s",
                                    advice);
}

static grn_status choose_strand(survey *all)
{
    static const char *const names[] = {"unstranded", "forward", "reverse"};
    const char *layer = all->reading->request->layer;
    const int given = grn_text_choice(layer, GRN_STRANDS);
    if (*layer && given < 0)
        return GRN_READING_FAIL(
            all->reading, 0,
            "STAR's counts have no layer '%s'; give --layer unstranded, forward or reverse", layer);
    if (*layer)
        all->strand = (grn_strand)given;
    else
        GRN_TRY(find_strand(all));
    return GRN_READING_FACT(all->reading, "layer", "%s", names[all->strand]);
}

/* Finds the column of values, and moves the table past any header. */
static grn_status find_values(const survey *all, const grn_sample_layout *layout, grn_table *table,
                              int64_t *column)
{
    const char *layer = all->reading->request->layer;
    *column = layout->tool == GRN_TOOL_STAR ? 1 + all->strand : layout->values;
    if (layout->tool == GRN_TOOL_STAR)
        return GRN_OK;
    const bool has_choice = layout->tool > GRN_TOOL_STAR && layout->tool != GRN_TOOL_FEATURECOUNTS;
    if (*layer && !has_choice)
        return GRN_TABLE_FAIL(table, "the file has one column of values; leave out --layer");
    if (*layer && (*column = grn_table_find(table, layer)) < 1) {
        grn_examples headings = {.all = true};
        for (int64_t i = 1; i < table->count; i++)
            grn_examples_add(&headings, table->fields[i]);
        return GRN_TABLE_FAIL(table, "there is no column '%s'; give --layer one of: %s", layer,
                              headings.text);
    }
    if (has_choice)
        GRN_TRY(GRN_READING_FACT(all->reading, "layer", "%s", grn_table_field(table, *column)));
    return layout->has_header ? grn_table_next(table) : GRN_OK;
}

/* One file's rows, in its own order. */
typedef struct {
    grn_names *ids, *symbols; /* the second is NULL unless it is wanted */
    const char *id_heading;
    double *values;
    int64_t capacity;
} sample_rows;

static grn_status read_value(const survey *all, grn_table *table, int64_t column, int64_t sample,
                             double *value)
{
    grn_reading of_file = *all->reading;
    const char *text = table->fields[column];
    if (grn_table_number_at(table, column, value) && fabs(*value) <= GRN_MAX_VALUE)
        return GRN_OK;
    *value = (double)NAN;
    if (of_file.request->missing != GRN_MISSING_ERROR && grn_is_gap(text))
        return GRN_OK;
    of_file.path = table->lines.path;
    return grn_reading_refuse_value(&of_file, table->line, text, table->fields[0],
                                    of_file.samples->items[sample]);
}

static grn_status read_rows(grn_pool *pool, const survey *all, const candidate *file,
                            int64_t sample, sample_rows *rows)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const grn_sample_layout *layout = &file->layout;
    grn_table table;
    int64_t column;
    GRN_TRY(grn_names_new(pool, &rows->ids));
    if (sample == 0 && layout->symbols > 0)
        GRN_TRY(grn_names_new(pool, &rows->symbols));
    GRN_TRY(grn_sample_file_open(&scratch, file->path, &table));
    GRN_NEW_TEXT(pool, rows->id_heading,
                 layout->has_header ? grn_table_field(&table, 0) : "gene_id");
    GRN_TRY(find_values(all, layout, &table, &column));
    while (table.count > 0) {
        if (!grn_is_summary_row(table.fields[0])) {
            GRN_TRY(grn_table_expect_width(&table, GRN_MAX(layout->width, column + 1)));
            GRN_GROW(pool, rows->values, rows->capacity, rows->ids->count + 1);
            GRN_TRY(read_value(all, &table, column, sample, &rows->values[rows->ids->count]));
            GRN_TRY(grn_names_append(rows->ids, table.fields[0]));
            if (rows->symbols)
                GRN_TRY(grn_names_append(rows->symbols, grn_table_field(&table, layout->symbols)));
        }
        GRN_TRY(grn_table_next(&table));
    }
    if (rows->ids->count == 0)
        return GRN_FAIL_AT(pool->ctx, file->path, 0, "the file has no genes; it may be truncated");
    return grn_table_check_marks(&table);
}

static grn_status refuse_other_genes(const survey *all, const candidate *file, const grn_names *own,
                                     const grn_names *wanted)
{
    const grn_examples lacking = grn_names_lacking(wanted, own),
                       extra = grn_names_lacking(own, wanted);
    if (lacking.count == 0 && extra.count == 0)
        return GRN_READING_FAIL(
            all->reading, 0,
            "%s and %s cannot be joined, since names repeat and are not in the same order",
            all->model->name, file->name);
    return GRN_READING_FAIL(
        all->reading, 0,
        "%s and %s have different genes: %lld are only in the first%s%s, and %lld only in the "
        "second%s%s; count every sample with the same annotation",
        all->model->name, file->name, (long long)lacking.count, lacking.count ? ", such as " : "",
        lacking.text, (long long)extra.count, extra.count ? ", such as " : "", extra.text);
}

static grn_status add_sample(const survey *all, const candidate *file, int64_t sample,
                             const grn_names *genes)
{
    GRN_SCRATCH(pool, all->reading->pool->ctx);
    sample_rows rows = {0};
    double *ordered;
    GRN_TRY(read_rows(&pool, all, file, sample, &rows));
    if (grn_names_are_same(rows.ids, genes))
        return grn_matrix_buffer_add_row(&all->reading->matrix, rows.values);
    if (rows.ids->count != genes->count || grn_names_repeat(genes) >= 0 ||
        grn_names_overlap(genes, rows.ids) != genes->count)
        return refuse_other_genes(all, file, rows.ids, genes);
    GRN_NEW(&pool, ordered, genes->count);
    for (int64_t i = 0; i < genes->count; i++)
        ordered[grn_names_find(genes, rows.ids->items[i])] = rows.values[i];
    return grn_matrix_buffer_add_row(&all->reading->matrix, ordered);
}

static grn_status read_samples(const survey *all)
{
    grn_reading *reading = all->reading;
    sample_rows first = {0};
    GRN_TRY(read_rows(reading->pool, all, all->model, 0, &first));
    GRN_TRY(refuse_lost_samples(all, first.ids->items[0]));
    reading->matrix.columns = first.ids->count;
    GRN_TRY(grn_matrix_buffer_add_row(&reading->matrix, first.values));
    for (const candidate *file = all->model; file < all->files + all->count; file++) {
        if (!is_sample(all, file))
            continue;
        GRN_TRY(grn_names_append(reading->sources, file->path));
        if (file != all->model)
            GRN_TRY(add_sample(all, file, reading->matrix.rows, first.ids));
    }
    GRN_TRY(grn_matrix_buffer_transpose(&reading->matrix));
    if (first.symbols)
        GRN_TRY(grn_annotate_genes(reading, "gene_name", first.symbols));
    return grn_name_genes(reading, first.id_heading, first.ids,
                          &(grn_gene_conventions){.has_only_genes = true}, NULL);
}

static grn_status refuse_one(const grn_reading *reading, grn_tool tool, const char *what)
{
    return GRN_READING_FAIL(
        reading, 0,
        "this %s one sample's output from %s; give the folder that holds that of every sample",
        what, grn_tool_name(tool));
}

grn_status grn_sample_files_read(grn_reading *reading)
{
    survey all = {.reading = reading};
    GRN_TRY(look_through(&all));
    for (int64_t i = 0; i < all.count; i++)
        if (rank_of(&all.files[i]) > (all.model ? rank_of(all.model) : 0))
            all.model = &all.files[i];
    if (!all.model)
        return GRN_OK;
    const grn_tool tool = all.model->layout.tool;
    GRN_TRY(grn_names_new(reading->pool, &all.names));
    GRN_TRY(choose_files(&all));
    if (all.names->count == 1)
        return tool == GRN_TOOL_UNKNOWN ? GRN_OK : refuse_one(reading, tool, "folder has");
    GRN_TRY(grn_name_samples_by_path(reading->pool, all.names, reading->request->samples,
                                     &reading->samples));
    const int64_t repeat = grn_names_repeat(reading->samples);
    if (repeat >= 0)
        return GRN_READING_FAIL(
            reading, 0, "%s and %s are the same sample; keep one of them in the folder",
            all.names->items[grn_names_find(reading->samples, reading->samples->items[repeat])],
            all.names->items[repeat]);
    GRN_TRY(GRN_READING_FACT(reading, "format", "%lld %s files, one for each sample",
                             (long long)all.names->count, grn_tool_name(tool)));
    if (tool == GRN_TOOL_STAR)
        GRN_TRY(choose_strand(&all));
    GRN_TRY(read_samples(&all));
    if (all.model->layout.of_transcripts)
        grn_log(reading->pool->ctx, GRN_LOG_NOTE,
                "%s: these files count transcripts, such as %s, and each is taken as a gene",
                reading->path, reading->genes->items[0]);
    return grn_reading_orient(reading, GRN_GENES_IN_ROWS);
}

grn_status grn_refuse_sample_file(const grn_reading *reading, const grn_lines *lines)
{
    const char *path = reading->sources->items[0], *text = lines->buffer + lines->start;
    struct stat status;
    grn_sample_layout layout;
    /* A wide table is not opened twice, and a pipe cannot be. */
    if ((*text != '#' && strcspn(text, "\r\n") > LONGEST_HEADER) || strcmp(path, "-") == 0 ||
        stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return GRN_OK;
    const grn_status found = grn_find_sample_layout(reading->pool->ctx, path, &layout);
    if (found != GRN_OK)
        return found == GRN_ERROR_FORMAT ? GRN_OK
                                         : found; /* the table's reader says what is wrong */
    /* Without its columns of positions, featureCounts' output is a table like any other. */
    const bool is_trimmed = layout.tool == GRN_TOOL_FEATURECOUNTS && layout.values == 2;
    return layout.tool > GRN_TOOL_UNKNOWN && !is_trimmed ? refuse_one(reading, layout.tool, "is")
                                                         : GRN_OK;
}
