#include "io/table.h"

#include "core/text.h"
#include "io/formulas.h"

enum {
    SAMPLE_LINES = 32,
    SAMPLE_BYTES = 1 << 26
};

void grn_locate_error(grn_context *ctx, const char *path, int64_t line)
{
    if (line > 0)
        grn_set_error(ctx, "%s, line %lld: %s", path, (long long)line, ctx->error);
    else
        grn_set_error(ctx, "%s: %s", path, ctx->error);
}

/* The length of the blank at `text`, which may be a no-break space, or 0. */
static int blank_at(const char *text, char separator)
{
    if (*text == ' ' || (*text == '\t' && separator != '\t'))
        return 1;
    return text[0] == '\xc2' && text[1] == '\xa0' ? 2 : 0;
}

/* Unquotes in place. Returns what follows the closing quote, and where the field's text ends. */
static char *unquote(char *field, char **end)
{
    char *from = field + 1, *to = field;
    while (*from && (*from != '"' || from[1] == '"')) {
        from += *from == '"';
        *to++ = *from++;
    }
    *end = to;
    return from + (*from == '"');
}

/* Ends the field that starts at `field`, and returns the next one or NULL. */
static char *cut_field(char *field, char separator)
{
    char *next = field, *end = field;
    if (*field == '"') {
        next = unquote(field, &end);
        end = grn_remove_formula_mark(field, end);
    }
    char *const plain = end;
    const int also = separator == ' ' ? '\t' : separator;
    while (*next && *next != separator && *next != also)
        *end++ = *next++;
    const bool last = !*next;
    while (end > plain) {
        if (end[-1] == ' ' || end[-1] == '\t')
            end--;
        else if (end[-1] == '\xa0' && end - 1 > plain && end[-2] == '\xc2')
            end -= 2;
        else
            break;
    }
    *end = '\0';
    return last ? NULL : next + 1;
}

static grn_status split(grn_table *table, char *record)
{
    const grn_context *ctx = table->lines.pool->ctx;
    const char separator = table->separator;
    int64_t count = 0, written = 0;
    while (record) {
        if (written == table->capacity) {
            GRN_GROW(table->lines.pool, table->numbers, table->number_capacity, written + 1);
            GRN_GROW(table->lines.pool, table->fields, table->capacity, written + 1);
            table->capacity = GRN_MIN(table->capacity, table->number_capacity);
        }
        /* Most fields are plain numbers, and reading one also finds its end. */
        const grn_number number = grn_number_scan(ctx, record, '.');
        const char after = record[number.length];
        if (number.length > 0 && (after == separator || !after)) {
            table->numbers[written] = number;
            table->fields[written++] = record;
            record[number.length] = '\0';
            record = after ? record + number.length + 1 : NULL;
            count = written;
            continue;
        }
        for (int blank; (blank = blank_at(record, separator));)
            record += blank;
        table->numbers[written].length = 0;
        char *field = table->fields[written++] = record;
        record = cut_field(field, separator);
        count = *field ? written : count;
    }
    table->count = count;
    table->written = written;
    return GRN_OK;
}

typedef struct {
    const char *starts[SAMPLE_LINES];
    int64_t lengths[SAMPLE_LINES], count, longest;
} sample;

/* With any line ends in quoted fields. The separator is not known yet, so it could be any. */
static size_t sample_length(const char *text)
{
    for (const char *next = text;; next++) {
        next += strcspn(next, *text == '#' ? "\r\n" : "\r\n\"");
        if (*next != '"')
            return (size_t)(next - text);
        if (next > text && !strchr(GRN_ANY_SEPARATOR, next[-1]))
            continue;
        const char *closing = grn_closing_quote(next);
        if (closing && strchr(GRN_ANY_SEPARATOR "\r\n", closing[1]))
            next = closing;
    }
}

/* The first lines that are neither blank nor comments. */
static grn_status take_sample(grn_lines *lines, sample *first)
{
    for (;;) {
        *first = (sample){0};
        const char *text = lines->buffer + lines->start;
        for (size_t length; first->count < SAMPLE_LINES && *text;
             text += length + (text[length] != '\0')) {
            length = sample_length(text);
            if (*text == '#' || strspn(text, " \t,;") >= length ||
                (!text[length] && !lines->at_end))
                continue;
            first->starts[first->count] = text;
            first->lengths[first->count++] = (int64_t)length;
            first->longest = GRN_MAX(first->longest, (int64_t)length);
        }
        if (lines->at_end || first->count == SAMPLE_LINES || lines->end > SAMPLE_BYTES)
            return GRN_OK;
        GRN_TRY(grn_lines_fill(lines));
    }
}

/* The commonest value, the largest if several are, and how often it occurs. */
static int64_t commonest(const int64_t *values, int64_t count, int64_t *occurrences)
{
    int64_t best = 0;
    *occurrences = 0;
    for (int64_t i = 0; i < count; i++) {
        int64_t same = 0;
        for (int64_t j = 0; j < count; j++)
            same += values[j] == values[i];
        if (same > *occurrences || (same == *occurrences && values[i] > best)) {
            best = values[i];
            *occurrences = same;
        }
    }
    return best;
}

/* Splits the sample with the table's separator, and sets its width. `fit` is how many lines agree
 * on their number of fields, or 0 if most lack the separator. */
static grn_status try_separator(grn_table *table, const sample *first, char *copy, int64_t *fit)
{
    int64_t counts[SAMPLE_LINES], written[SAMPLE_LINES], separated = 0, agreeing;
    for (int64_t i = 0; i < first->count; i++) {
        GRN_COPY(copy, first->starts[i], first->lengths[i]);
        copy[first->lengths[i]] = '\0';
        GRN_TRY(split(table, copy));
        counts[i] = table->count;
        if ((table->separator == ' ' ? table->count : table->written) > 1)
            written[separated++] = table->written;
    }
    table->width = commonest(counts, first->count, &agreeing);
    commonest(written, separated, &agreeing);
    *fit = 2 * separated >= first->count ? agreeing : 0;
    return GRN_OK;
}

static grn_status choose_separator(grn_table *table, const char *separators)
{
    sample first;
    char *copy, chosen = '\0';
    GRN_TRY(take_sample(&table->lines, &first));
    GRN_NEW(table->lines.pool, copy, first.longest + 1);
    /* A tab is never anything else, and a space is mostly part of a name. */
    int64_t best = 0, fit;
    for (const char *next = separators; *next && chosen != '\t' && !(chosen && *next == ' ');
         next++) {
        table->separator = *next;
        GRN_TRY(try_separator(table, &first, copy, &fit));
        if (fit > best) {
            best = fit;
            chosen = *next;
        }
    }
    table->separator = chosen;
    GRN_TRY(try_separator(table, &first, copy, &fit));
    grn_pool_drop(table->lines.pool, copy);
    return GRN_OK;
}

grn_status grn_table_start(const grn_lines *lines, const char *separators, grn_table *table)
{
    *table = (grn_table){.lines = *lines};
    GRN_TRY(choose_separator(table, separators));
    return grn_table_next(table);
}

grn_status grn_table_open(grn_pool *pool, const char *path, grn_table *table)
{
    grn_lines lines;
    GRN_TRY(grn_lines_open(pool, path, &lines));
    return grn_table_start(&lines, GRN_ANY_SEPARATOR, table);
}

/* A header may start with '#', and so may a name, but then the row is as wide as the others. */
static bool is_comment(const grn_table *table)
{
    const char *text = table->fields[0];
    return table->count < GRN_MAX(table->width, 2) ||
           (table->separator == ' ' && (text[1] == '\0' || table->count > table->width));
}

grn_status grn_table_next(grn_table *table)
{
    for (;;) {
        char *record;
        table->line = table->lines.line;
        GRN_TRY(grn_lines_next(&table->lines, table->separator, &record));
        if (!record) {
            table->count = table->written = 0;
            return GRN_OK;
        }
        const bool marked = *record == '#';
        GRN_TRY(split(table, record));
        if (table->count > 0 && !(marked && is_comment(table)))
            return GRN_OK;
    }
}

grn_status grn_table_skip_titles(grn_table *table)
{
    while (table->count > 0 && table->count <= table->width / 2)
        GRN_TRY(grn_table_next(table));
    if (table->count == 0)
        return GRN_FAIL_AT(table->lines.pool->ctx, table->lines.path, 0, "the file is empty");
    return GRN_OK;
}

int64_t grn_table_find(const grn_table *table, const char *choices)
{
    for (int64_t i = 0; i < table->count; i++)
        if (grn_text_is(table->fields[i] + (i == 0 ? strspn(table->fields[0], "# ") : 0), choices))
            return i;
    return -1;
}

grn_status grn_table_expect_width(const grn_table *table, int64_t width)
{
    if (table->count <= width && table->written >= width)
        return GRN_OK;
    const grn_lines *lines = &table->lines;
    const bool last = lines->at_end && lines->start == lines->end && table->count < width;
    return GRN_TABLE_FAIL(
        table, "the table is ragged: this row has %lld fields, where %lld are expected%s",
        (long long)table->count, (long long)width, last ? "; the file may be truncated" : "");
}

/* Such as 1,234, which is as likely to be a thousand and more. */
static bool could_be_thousands(const char *text)
{
    text += *text == '-' || *text == '+';
    const size_t before = strcspn(text, ",");
    return *text != '0' && before >= 1 && before <= 3 && strlen(text + before + 1) == 3;
}

static void note_line(int64_t *first, int64_t line)
{
    if (!*first)
        *first = line;
}

bool grn_table_number(grn_table *table, const char *text, double *value)
{
    const grn_context *ctx = table->lines.pool->ctx;
    if (grn_number_parse(ctx, text, '.', value)) {
        if (!table->point_line && strchr(text, '.'))
            table->point_line = table->line;
        return true;
    }
    if (!grn_number_parse(ctx, text, ',', value))
        return false;
    note_line(table->separator != ';' && could_be_thousands(text) ? &table->doubtful_comma_line
                                                                  : &table->comma_line,
              table->line);
    return true;
}

grn_status grn_table_check_marks(const grn_table *table)
{
    grn_context *ctx = table->lines.pool->ctx;
    const int64_t comma_line = table->comma_line ? table->comma_line : table->doubtful_comma_line;
    if (comma_line && table->point_line)
        return GRN_FAIL_AT(ctx, table->lines.path, comma_line,
                           "a number has a comma, but line %lld has a decimal point; save the "
                           "table with one decimal mark and no thousands separators",
                           (long long)table->point_line);
    if (comma_line && !table->comma_line)
        return GRN_FAIL_AT(ctx, table->lines.path, comma_line,
                           "a comma in a number could mark decimals or thousands; save the table "
                           "with decimal points and no thousands separators");
    return GRN_OK;
}
