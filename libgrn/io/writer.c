#include "io/writer.h"

#include <fcntl.h>
#include <grn/files.h>
#include <math.h>
#include <unistd.h>
#include <zlib.h>

#include "core/number.h"
#include "core/poll.h"
#include "core/text.h"
#include "core/write_signals.h"
#include "io/destination.h"
#include "io/formulas.h"

enum {
    BUFFER_SIZE = 1 << 16
};

struct grn_writer {
    grn_context *ctx;
    grn_destination *destination;
    gzFile file;
    grn_status status;
    char separator;
    bool row_started;
    size_t used;
    char buffer[BUFFER_SIZE];
};

grn_status grn_path_join(grn_pool *pool, const char *folder, const char *name, const char **path)
{
    const size_t length = strlen(folder), size = length + strlen(name) + 2;
    char *joined;
    GRN_NEW(pool, joined, (int64_t)size);
    grn_format(pool->ctx, joined, size, "%s%s%s", folder,
               length && folder[length - 1] == '/' ? "" : "/", name);
    *path = joined;
    return GRN_OK;
}

bool grn_path_is_compressed(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && grn_text_is(extension + 1, "gz");
}

bool grn_path_has_extension(const char *path, const char *choices)
{
    const size_t length = strlen(path) - (grn_path_is_compressed(path) ? strlen(".gz") : 0);
    const char *dot = memrchr(path, '.', length);
    char extension[16] = {0};
    if (!dot || (size_t)(path + length - dot) > sizeof extension)
        return false;
    memcpy(extension, dot + 1, (size_t)(path + length - dot) - 1);
    return grn_text_is(extension, choices);
}

/* Closing writes what zlib still holds. */
static bool close_file(grn_writer *writer)
{
    grn_write_signals host;
    grn_write_signals_hold(&host);
    const bool closed = gzclose(writer->file) == Z_OK;
    grn_write_signals_discard(&host);
    writer->file = NULL;
    return closed;
}

static void discard(void *argument)
{
    grn_writer *writer = argument;
    if (writer->file)
        (void)close_file(writer);
}

static grn_status refuse_workbook(grn_context *ctx, const char *path)
{
    if (!grn_path_has_extension(path, "xlsx|xlsm|xlsb|xls|ods"))
        return GRN_OK;
    return GRN_FAIL(ctx, GRN_ERROR_FILE,
                    "cannot write %s: libgrn writes no workbooks; end a table's name in .csv, "
                    "which any spreadsheet opens, or in .tsv",
                    path);
}

grn_status grn_writer_open(grn_pool *pool, const char *path, grn_writer **writer)
{
    grn_writer *made;
    GRN_TRY(refuse_workbook(pool->ctx, path));
    GRN_NEW(pool, made, 1);
    made->ctx = pool->ctx;
    made->separator = grn_path_has_extension(path, "csv") ? ',' : '\t';
    GRN_TRY(grn_destination_open(pool, path, &made->destination));
    GRN_TRY(grn_pool_defer(pool, discard, made));
    /* zlib closes its own, and the destination's is synced after that. */
    const int descriptor = fcntl(made->destination->file, F_DUPFD_CLOEXEC, 0);
    if (descriptor < 0)
        return GRN_FAIL_FILE(pool->ctx, "write", made->destination->name);
    made->file = gzdopen(descriptor, grn_path_is_compressed(path) ? "wb1" : "wbT");
    if (!made->file) {
        close(descriptor);
        return GRN_FAIL(pool->ctx, GRN_ERROR_MEMORY, "out of memory opening %s",
                        made->destination->name);
    }
    *writer = made;
    return GRN_OK;
}

grn_status grn_context_check_destination(grn_context *context, const char *path)
{
    GRN_REQUIRE_IN(context, path);
    GRN_TRY(refuse_workbook(context, path));
    return grn_destination_check(context, path);
}

char grn_writer_separator(const grn_writer *writer)
{
    return writer->separator;
}

static void flush(grn_writer *writer)
{
    grn_write_signals host;
    grn_write_signals_hold(&host);
    if (writer->status == GRN_OK && writer->used > 0 &&
        gzwrite(writer->file, writer->buffer, (unsigned)writer->used) == 0)
        writer->status = GRN_FAIL_FILE(writer->ctx, "write", writer->destination->name);
    grn_write_signals_discard(&host);
    if (writer->status == GRN_OK)
        writer->status = grn_poll(writer->ctx);
    writer->used = 0;
}

static void put(grn_writer *writer, char letter)
{
    if (writer->used == BUFFER_SIZE)
        flush(writer);
    writer->buffer[writer->used++] = letter;
}

static void start_field(grn_writer *writer)
{
    if (writer->row_started)
        put(writer, writer->separator);
    writer->row_started = true;
}

void grn_write_bytes(grn_writer *writer, const void *bytes, size_t size)
{
    for (const char *next = bytes; size > 0;) {
        if (writer->used == BUFFER_SIZE)
            flush(writer);
        const size_t part = GRN_MIN(size, BUFFER_SIZE - writer->used);
        memcpy(writer->buffer + writer->used, next, part);
        writer->used += part;
        next += part;
        size -= part;
    }
}

void grn_write_raw(grn_writer *writer, const char *text)
{
    grn_write_bytes(writer, text, strlen(text));
}

bool grn_needs_quotes(const char *text)
{
    /* Commas, semicolons and spaces would be taken for separators in a table of one column.
     * Readers drop a comment, a no-break space at either end and a byte-order mark. */
    return *text == '#' || strpbrk(text, "\t\r\n\",; ") || strstr(text, "\xc2\xa0") ||
           strncmp(text, "\xef\xbb\xbf", 3) == 0;
}

const char *grn_field_opening(const char *text)
{
    if (!grn_needs_quotes(text) && !grn_is_formula(text))
        return NULL;
    return grn_takes_formula_mark(text) ? "\"" GRN_FORMULA_MARK : "\"";
}

void grn_write_text(grn_writer *writer, const char *text)
{
    const char *opening = grn_field_opening(text);
    start_field(writer);
    grn_write_raw(writer, opening ? opening : text);
    if (!opening)
        return;
    for (; *text; text++) {
        if (*text == '"')
            put(writer, '"');
        put(writer, *text);
    }
    put(writer, '"');
}

static void write_unquoted(grn_writer *writer, const char *text)
{
    start_field(writer);
    grn_write_raw(writer, text);
}

void grn_write_cell(grn_writer *writer, const char *text)
{
    double value;
    if (strcmp(text, "+") == 0 || strcmp(text, "-") == 0 ||
        (!grn_needs_quotes(text) && grn_number_parse(writer->ctx, text, '.', &value)))
        write_unquoted(writer, text);
    else
        grn_write_text(writer, text);
}

void grn_write_number(grn_writer *writer, double value)
{
    start_field(writer);
    if (isnan(value)) {
        grn_write_raw(writer, "NA");
        return;
    }
    if (writer->used + GRN_NUMBER_SIZE > BUFFER_SIZE)
        flush(writer);
    writer->used += (size_t)grn_number_format(writer->ctx, value, writer->buffer + writer->used);
}

grn_status grn_writer_end_row(grn_writer *writer)
{
    put(writer, '\n');
    writer->row_started = false;
    return writer->status;
}

grn_status grn_writer_status(const grn_writer *writer)
{
    return writer->status;
}

grn_status grn_writer_commit(grn_writer *writer)
{
    flush(writer);
    GRN_TRY(writer->status);
    if (!close_file(writer))
        return GRN_FAIL_FILE(writer->ctx, "write", writer->destination->name);
    return grn_destination_commit(writer->destination);
}

grn_status grn_context_write_text(grn_context *context, const char *path, const char *text)
{
    GRN_REQUIRE_IN(context, path && text);
    GRN_SCRATCH(pool, context);
    grn_writer *writer;
    GRN_TRY(grn_writer_open(&pool, path, &writer));
    grn_write_raw(writer, text);
    return grn_writer_commit(writer);
}

/* So that cut and awk see a label such as "T cell, naive" as it is. A spreadsheet may split at
 * commas and semicolons too, so no formula may follow one. */
static bool is_plain_between_tabs(const char *text)
{
    if (*text == '#' || strpbrk(text, "\t\r\n\"") || grn_is_formula(text))
        return false;
    while ((text = strpbrk(text, ",;")))
        if (grn_is_formula(++text))
            return false;
    return true;
}

grn_status grn_context_write_table(grn_context *context, const char *path, const char *const *cells,
                                   int64_t cell_count, int64_t width)
{
    GRN_REQUIRE_IN(context,
                   path && cells && cell_count >= 0 && width > 0 && cell_count % width == 0);
    for (int64_t cell = 0; cell < cell_count; cell++)
        GRN_REQUIRE_IN(context, cells[cell]);
    GRN_SCRATCH(pool, context);
    grn_writer *writer;
    GRN_TRY(grn_writer_open(&pool, path, &writer));
    for (int64_t cell = 0; cell < cell_count; cell++) {
        if (writer->separator == '\t' && width > 1 && is_plain_between_tabs(cells[cell]))
            write_unquoted(writer, cells[cell]);
        else
            grn_write_cell(writer, cells[cell]);
        if ((cell + 1) % width == 0)
            GRN_TRY(grn_writer_end_row(writer));
    }
    return grn_writer_commit(writer);
}
