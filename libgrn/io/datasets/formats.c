#include "io/datasets/formats.h"

#include "io/datasets/genes.h"
#include "io/datasets/sample_files.h"
#include "io/folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text.h"

enum {
    SMALLEST_USER_BLOCK =
        512 /* which may come before HDF5's signature; others are twice as large */
};

/* A pipe is not looked at, since what was read from it would be lost. */
static bool is_hdf5(const char *path)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    char start[sizeof GRN_HDF5_MAGIC] = {0};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool found = false;
    for (off_t place = 0; !found && place < status.st_size;
         place = GRN_MAX(2 * place, SMALLEST_USER_BLOCK))
        found = pread(descriptor, start, sizeof start - 1, place) > 0 &&
                strcmp(start, GRN_HDF5_MAGIC) == 0;
    close(descriptor);
    return found;
}

typedef struct {
    const char *first_words, *name;
    grn_status (*read)(grn_reading *reading, grn_lines *lines);
} text_format;

static const text_format TEXT_FORMATS[] = {
    {"%%MatrixMarket", "Matrix Market", grn_matrix_market_read},
    {"#1.2", "GCT 1.2", grn_gct_read},
    {"#1.3", "GCT 1.3", grn_gct_read},
    {"!Series_title|!Series_geo_accession|!Sample_title|!Sample_geo_accession|!series_matrix_table_"
     "begin",
     "GEO series matrix", grn_geo_read},
    {"^DATABASE|^DATASET|^SERIES|^PLATFORM|^SAMPLE|^Annotation", "GEO SOFT data set",
     grn_soft_read},
    {NULL, "table", grn_plain_table_read},
};

static const text_format *format_of(const char *text)
{
    char word[32] = {0};
    text += strspn(text, "\" ");
    memcpy(word, text, GRN_MIN(strcspn(text, "\"=\r\n\xc2" GRN_ANY_SEPARATOR), sizeof word - 1));
    const text_format *format = TEXT_FORMATS;
    while (format->first_words && !grn_text_is(word, format->first_words))
        format++;
    return format;
}

static grn_status read_text(grn_reading *reading)
{
    grn_lines lines;
    GRN_TRY(grn_lines_open(reading->pool, reading->path, &lines));
    reading->path = lines.path;
    if (*reading->request->layer)
        return GRN_READING_FAIL(
            reading, 0,
            "this is text, and only AnnData and loom files have layers; leave out --layer");
    for (char *blank; lines.start < lines.end && strchr("\r\n", lines.buffer[lines.start]);)
        GRN_TRY(grn_lines_next(&lines, '\0', &blank));
    const text_format *format = format_of(lines.buffer + lines.start);
    GRN_TRY(GRN_READING_FACT(reading, "format", "%s", format->name));
    if (!format->first_words)
        GRN_TRY(grn_refuse_sample_file(reading, &lines));
    return format->read(reading, &lines);
}

static grn_status read_file(grn_reading *reading)
{
    GRN_TRY(grn_names_append(reading->sources, reading->path));
    return is_hdf5(reading->path) ? grn_hdf5_read(reading) : read_text(reading);
}

static grn_status read_with(grn_status (*fill)(grn_reading *reading), grn_pool *pool,
                            const char *path, const grn_request *request, grn_dataset **dataset)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_reading reading = {.pool = &scratch,
                           .request = request,
                           .path = path,
                           .matrix = {.pool = &scratch, .stays_dense = request->dense}};
    *dataset = NULL;
    GRN_TRY(grn_names_new(&scratch, &reading.sources));
    GRN_TRY(fill(&reading));
    if (!reading.genes)
        return GRN_OK;
    if (request->by_id && !grn_facts_find(&reading.facts, "gene names"))
        grn_log(pool->ctx, GRN_LOG_NOTE,
                "%s has one kind of gene name, so --gene-names changes nothing", reading.path);
    GRN_TRY(grn_resolve_duplicates(&reading));
    return grn_reading_finish(pool, &reading, dataset);
}

grn_status grn_expression_read(grn_pool *pool, const char *path, const grn_request *request,
                               grn_dataset **dataset)
{
    return read_with(read_file, pool, path, request, dataset);
}

grn_status grn_tool_folder_read(grn_pool *pool, const char *folder, const grn_request *request,
                                grn_dataset **dataset)
{
    const char *matrix;
    GRN_TRY(grn_folder_find_any_matrix(pool, folder, &matrix));
    return *matrix ? read_with(read_file, pool, matrix, request, dataset)
                   : read_with(grn_sample_files_read, pool, folder, request, dataset);
}
