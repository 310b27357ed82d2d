#include "io/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include "core/poll.h"

enum {
    READ_SIZE = 1 << 17,
    MAX_RECORD = 1 << 28
};

static void close_file(void *file)
{
    gzclose(file);
}

static int64_t count_line_ends(const char *text, const char *end)
{
    int64_t count = 0;
    for (; text < end; text++)
        count += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return count;
}

static grn_status refuse(const grn_lines *lines, const char *at, const char *reason)
{
    return GRN_FAIL(lines->pool->ctx, GRN_ERROR_FORMAT, "%s, line %lld: %s", lines->path,
                    (long long)(lines->line + count_line_ends(lines->buffer + lines->start, at)),
                    reason);
}

static bool starts_with_order_mark(const char *text)
{
    return strncmp(text, "\xef\xbb\xbf", 3) == 0;
}

static const char *binary_kind(const char *text, int64_t size)
{
    static const struct {
        const char *magic, *reason;
    } kinds[] = {
        {"\xff\xfe", "this is UTF-16 text; save it as UTF-8"},
        {"\xfe\xff", "this is UTF-16 text; save it as UTF-8"},
        {"PK\3\4",
         "this is an .xlsx workbook or a zip archive; save the sheet as CSV or tab-separated text"},
        {"\xd0\xcf\x11\xe0",
         "this is an .xls workbook; save the sheet as CSV or tab-separated text"},
        {GRN_HDF5_MAGIC, "this is HDF5, which is read only as expression data, from a file that is "
                         "neither gzipped nor piped"},
    };
    for (int64_t i = 0; i < GRN_COUNT(kinds); i++)
        if (size >= (int64_t)strlen(kinds[i].magic) &&
            memcmp(text, kinds[i].magic, strlen(kinds[i].magic)) == 0)
            return kinds[i].reason;
    return NULL;
}

bool grn_is_file_mark(const char *text)
{
    return binary_kind(text, (int64_t)strlen(text)) || starts_with_order_mark(text);
}

static grn_status check_read(grn_lines *lines, const char *fresh, int size)
{
    const char *binary = fresh == lines->buffer ? binary_kind(fresh, size) : NULL;
    if (binary)
        return refuse(lines, fresh, binary);
    const char *zero = memchr(fresh, '\0', (size_t)size);
    if (zero)
        return refuse(lines, zero, "this is a binary file or UTF-16, not UTF-8 text");
    int code;
    gzerror(lines->file, &code);
    if (code == Z_ERRNO)
        return GRN_FAIL_FILE(lines->pool->ctx, "read", lines->path);
    if (code == Z_MEM_ERROR)
        return GRN_FAIL(lines->pool->ctx, GRN_ERROR_MEMORY, "out of memory reading %s",
                        lines->path);
    if (code != Z_OK)
        return refuse(lines, fresh + size,
                      code == Z_BUF_ERROR ? "the gzip data is truncated"
                                          : "the gzip data is damaged");
    return GRN_OK;
}

grn_status grn_lines_fill(grn_lines *lines)
{
    const int64_t unread = lines->end - lines->start;
    if (unread > MAX_RECORD)
        return refuse(lines, lines->buffer + lines->start,
                      "the line is longer than the limit of 256 MB");
    /* Reading as much again as is waiting keeps a long line from being scanned many times. */
    const int wanted = (int)GRN_MAX(unread, READ_SIZE);
    GRN_GROW(lines->pool, lines->buffer, lines->capacity, unread + wanted + 1);
    memmove(lines->buffer, lines->buffer + lines->start, (size_t)unread);
    char *fresh = lines->buffer + unread;
    const int got = gzread(lines->file, fresh, (unsigned)wanted);
    const int size = GRN_MAX(got, 0), reason = errno;
    lines->start = 0;
    lines->end = unread + size;
    lines->at_end = size < wanted;
    fresh[size] = '\0';
    GRN_TRY(grn_poll(lines->pool->ctx));
    errno = reason;
    return check_read(lines, fresh, size);
}

grn_status grn_lines_open(grn_pool *pool, const char *path, grn_lines *lines)
{
    const bool standard = strcmp(path, "-") == 0;
    *lines = (grn_lines){.pool = pool, .path = standard ? "standard input" : path, .line = 1};
    const int descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return GRN_FAIL_FILE(pool->ctx, "open", lines->path);
    lines->file = gzdopen(descriptor, "rb");
    if (!lines->file) {
        close(descriptor);
        return GRN_FAIL(pool->ctx, GRN_ERROR_MEMORY, "out of memory opening %s", lines->path);
    }
    GRN_TRY(grn_pool_defer(pool, close_file, lines->file));
    GRN_TRY(grn_lines_fill(lines));
    if (starts_with_order_mark(lines->buffer))
        lines->start = 3;
    return GRN_OK;
}

static bool opens_field(const char *record, const char *quote, char separator)
{
    const char *before = quote;
    while (before > record && before[-1] == ' ')
        before--;
    return before == record || before[-1] == separator ||
           (separator == ' ' && (before < quote || before[-1] == '\t'));
}

char *grn_closing_quote(const char *opening)
{
    char *next = strchr(opening + 1, '"');
    while (next && next[1] == '"')
        next = strchr(next + 2, '"');
    return next;
}

/* The first line end outside quotes, or the end of the text; NULL if a quote is left open. */
static char *record_end(char *record, char separator, int64_t *inner_line_ends)
{
    *inner_line_ends = 0;
    for (char *next = record;; next++) {
        next += strcspn(next, *record == '#' ? "\r\n" : "\r\n\"");
        if (*next != '"')
            return next;
        if (!opens_field(record, next, separator))
            continue;
        const char *opening = next;
        next = grn_closing_quote(opening);
        if (!next)
            return NULL;
        *inner_line_ends += count_line_ends(opening, next);
    }
}

grn_status grn_lines_next(grn_lines *lines, char separator, char **record)
{
    int64_t inner_line_ends;
    char *end;
    /* Seeing one byte past the line end tells CR from CRLF. */
    while (end = record_end(lines->buffer + lines->start, separator, &inner_line_ends),
           !lines->at_end && (!end || end + 1 >= lines->buffer + lines->end))
        GRN_TRY(grn_lines_fill(lines));
    if (!end)
        return refuse(lines, lines->buffer + lines->start, "a quotation mark is never closed");
    *record = lines->start < lines->end ? lines->buffer + lines->start : NULL;
    lines->start = end - lines->buffer + (*end != '\0') + (*end == '\r' && end[1] == '\n');
    lines->line += inner_line_ends + 1;
    *end = '\0';
    return GRN_OK;
}
