#include "io/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "core/number.h"
#include "core/poll.h"
#include "core/text.h"

enum {
    BUFFER_SIZE = 1 << 16,
    MAX_ATTEMPTS = 1000
};

struct grn_writer {
    grn_context *ctx;
    const char *path;
    char destination[PATH_MAX];
    char temporary[PATH_MAX]; /* empty if there is none to remove */
    gzFile file;
    grn_status status;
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

static bool is_compressed(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && grn_text_is(extension + 1, "gz");
}

bool grn_path_has_extension(const char *path, const char *choices)
{
    const size_t length = strlen(path) - (is_compressed(path) ? strlen(".gz") : 0);
    const char *dot = memrchr(path, '.', length);
    char extension[16] = {0};
    if (!dot || (size_t)(path + length - dot) > sizeof extension)
        return false;
    memcpy(extension, dot + 1, (size_t)(path + length - dot) - 1);
    return grn_text_is(extension, choices);
}

static void discard(void *argument)
{
    grn_writer *writer = argument;
    if (writer->file)
        gzclose(writer->file);
    if (*writer->temporary)
        unlink(writer->temporary);
}

/* Devices, pipes and open descriptors are written in place, since renaming would replace them. */
static bool is_stream(const char *path)
{
    struct stat status;
    return strcmp(path, "-") == 0 || strncmp(path, "/dev/std", 8) == 0 ||
           strncmp(path, "/dev/fd/", 8) == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static int refuse(int reason)
{
    errno = reason;
    return -1;
}

/* Follows a symbolic link, and keeps the permissions of the file that is replaced. */
static int create_temporary(grn_writer *writer)
{
    struct stat old;
    const bool exists = stat(writer->path, &old) == 0;
    if (!*writer->path || (!exists && errno != ENOENT))
        return -1;
    if (exists && S_ISDIR(old.st_mode))
        return refuse(EISDIR);
    if (exists && (access(writer->path, W_OK) != 0 || !realpath(writer->path, writer->destination)))
        return -1;
    if (!exists)
        grn_format(writer->ctx, writer->destination, PATH_MAX, "%s", writer->path);

    const char *slash = strrchr(writer->destination, '/');
    const int folder_length = slash ? (int)(slash + 1 - writer->destination) : 0;
    char name[PATH_MAX];
    int descriptor = refuse(EEXIST);
    for (int attempt = 0; descriptor < 0 && errno == EEXIST && attempt < MAX_ATTEMPTS; attempt++) {
        grn_format(writer->ctx, name, sizeof name, "%.*s.grn-%d-%d.tmp", folder_length,
                   writer->destination, (int)getpid(), attempt);
        descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    if (descriptor >= 0) {
        memcpy(writer->temporary, name, strlen(name) + 1);
        if (exists)
            fchmod(descriptor, old.st_mode & 0777);
    }
    return descriptor;
}

grn_status grn_writer_open(grn_pool *pool, const char *path, grn_writer **writer)
{
    grn_writer *made;
    GRN_NEW(pool, made, 1);
    GRN_TRY(grn_pool_defer(pool, discard, made));
    const bool standard = strcmp(path, "-") == 0;
    made->ctx = pool->ctx;
    made->path = standard ? "standard output" : path;
    int descriptor;
    if (standard)
        descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    else
        descriptor =
            is_stream(path) ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : create_temporary(made);
    if (descriptor < 0)
        return GRN_FAIL_FILE(pool->ctx, "write", made->path);

    made->file = gzdopen(descriptor, is_compressed(path) ? "wb1" : "wbT");
    if (!made->file) {
        close(descriptor);
        return GRN_FAIL(pool->ctx, GRN_ERROR_MEMORY, "out of memory opening %s", made->path);
    }
    *writer = made;
    return GRN_OK;
}

grn_status grn_context_check_destination(grn_context *context, const char *path)
{
    GRN_REQUIRE_IN(context, path);
    GRN_SCRATCH(pool, context);
    grn_writer *writer;
    return is_stream(path) ? GRN_OK : grn_writer_open(&pool, path, &writer);
}

static void flush(grn_writer *writer)
{
    if (writer->status == GRN_OK && writer->used > 0 &&
        gzwrite(writer->file, writer->buffer, (unsigned)writer->used) == 0)
        writer->status = GRN_FAIL_FILE(writer->ctx, "write", writer->path);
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
        put(writer, '\t');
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

void grn_write_text(grn_writer *writer, const char *text)
{
    start_field(writer);
    if (!grn_needs_quotes(text)) {
        grn_write_raw(writer, text);
        return;
    }
    put(writer, '"');
    for (; *text; text++) {
        if (*text == '"')
            put(writer, '"');
        put(writer, *text);
    }
    put(writer, '"');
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
    const int closed = gzclose(writer->file);
    writer->file = NULL;
    if (closed != Z_OK ||
        (*writer->temporary && rename(writer->temporary, writer->destination) != 0))
        return GRN_FAIL_FILE(writer->ctx, "write", writer->path);
    *writer->temporary = '\0';
    return GRN_OK;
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
