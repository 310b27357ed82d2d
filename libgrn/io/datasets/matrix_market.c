/* Matrix Market: a banner, the shape, and then a line for each entry. */
#include <math.h>

#include "core/text.h"
#include "io/datasets/formats.h"
#include "io/datasets/matrix_names.h"
#include "io/datasets/sorter.h"

enum {
    MOST_DIGITS = 15 /* of a whole number that a double is sure to hold */
};

typedef struct {
    grn_reading *reading;
    grn_lines *lines;
    bool has_places, has_values; /* an array has only values, and a pattern only places */
    bool genes_in_rows;
    int64_t rows, columns, entries, taken;
    grn_sorter sorter;
} parser;

static inline const char *skip_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

static inline bool ends_line(char letter)
{
    return letter == '\n' || letter == '\r' || letter == '\0';
}

/* Moves past a whole number and the blanks after it. Gives -1, and stays, if there is none. */
static inline int64_t take_whole(const char **text)
{
    const char *next = *text;
    uint64_t sum = 0;
    for (uint64_t digit; (digit = (uint64_t)(unsigned char)*next - '0') < 10; next++)
        sum = sum * 10 + digit;
    if (next == *text || next - *text > MOST_DIGITS || (unsigned char)*next > ' ')
        return -1;
    *text = skip_blanks(next);
    return (int64_t)sum;
}

static grn_status read_banner(parser *file)
{
    char *banner;
    const char *words[5];
    const int64_t line = file->lines->line;
    GRN_TRY(grn_lines_next(file->lines, '\0', &banner));
    for (int64_t i = 0; i < GRN_COUNT(words); i++) {
        const char *word = grn_text_next_item(&banner, " \t");
        words[i] = word ? word : "";
    }
    file->has_places = grn_text_is(words[2], "coordinate");
    file->has_values = grn_text_is(words[3], "real|double|integer|unsigned-integer");
    const bool known = file->has_places ? file->has_values || grn_text_is(words[3], "pattern")
                                        : file->has_values && grn_text_is(words[2], "array");
    if (known && grn_text_is(words[1], "matrix") && grn_text_is(words[4], "general"))
        return GRN_OK;
    return GRN_READING_FAIL(file->reading, line,
                            "a Matrix Market '%.20s %.20s %.20s %.20s' cannot be expression data; "
                            "save it as 'matrix coordinate real general'",
                            words[1], words[2], words[3], words[4]);
}

static grn_status read_shape(parser *file)
{
    grn_reading *reading = file->reading;
    const char *text;
    do {
        char *line;
        reading->header_line = file->lines->line;
        GRN_TRY(grn_lines_next(file->lines, '\0', &line));
        if (!line)
            return GRN_READING_FAIL(reading, reading->header_line,
                                    "the shape is missing; the file may be truncated");
        text = skip_blanks(line);
    } while (*text == '%' || !*text);
    file->rows = take_whole(&text);
    file->columns = take_whole(&text);
    file->entries = file->has_places ? take_whole(&text) : grn_product(file->rows, file->columns);
    if (file->rows < 0 || file->columns < 0 || file->entries < 0 || *text)
        return GRN_READING_FAIL(reading, reading->header_line,
                                "expected the numbers of rows%s, each of at most %d digits",
                                file->has_places ? ", columns and entries" : " and columns",
                                MOST_DIGITS);
    return grn_reading_check_size(reading, file->rows, file->columns, file->entries,
                                  GRN_SPARSE_ENTRY_SIZE + 1);
}

/* Takes what is not a plain count. Gives NaN for a gap that is allowed. */
static grn_status take_real(const parser *file, const char **text, int64_t gene, int64_t sample,
                            double *value)
{
    const grn_reading *reading = file->reading;
    const grn_number number = grn_number_scan(reading->pool->ctx, *text, '.');
    size_t length = (size_t)number.length;
    *value = number.value;
    if (length == 0 || (unsigned char)(*text)[length] > ' ' || fabs(*value) > GRN_MAX_VALUE) {
        char word[64] = {0};
        length = strcspn(*text, " \t\r\n");
        memcpy(word, *text, GRN_MIN(length, sizeof word - 1));
        *value = (double)NAN;
        if (length == 0)
            return GRN_READING_FAIL(reading, file->lines->line,
                                    "the entry has no value; the file may be truncated");
        if (gene >= 0 && (reading->request->missing == GRN_MISSING_ERROR || !grn_is_gap(word)))
            return grn_reading_refuse_value(reading, file->lines->line, word,
                                            reading->genes->items[gene],
                                            reading->samples->items[sample]);
    }
    *text = skip_blanks(*text + length);
    return GRN_OK;
}

static inline grn_status take_entry(parser *file, const char **text)
{
    const grn_reading *reading = file->reading;
    const int64_t row = file->has_places ? take_whole(text) - 1 : file->taken % file->rows;
    const int64_t column = file->has_places ? take_whole(text) - 1 : file->taken / file->rows;
    if (file->taken++ == file->entries)
        return GRN_READING_FAIL(reading, file->lines->line,
                                "there are more entries than the %lld that line %lld gives",
                                (long long)file->entries, (long long)reading->header_line);
    if (!grn_in_range(row, file->rows) || !grn_in_range(column, file->columns))
        return GRN_READING_FAIL(
            reading, file->lines->line,
            "an entry must start with a row from 1 to %lld and a column from 1 to %lld",
            (long long)file->rows, (long long)file->columns);
    const int64_t gene = reading->places[file->genes_in_rows ? row : column],
                  sample = file->genes_in_rows ? column : row;
    double value = file->has_values ? (double)take_whole(text) : 1;
    if (value < 0)
        GRN_TRY(take_real(file, text, gene, sample, &value));
    if (!ends_line(**text))
        return GRN_READING_FAIL(reading, file->lines->line, "the entry has too many fields");
    if (gene >= 0)
        grn_sorter_add(&file->sorter, gene, sample, value);
    return GRN_OK;
}

/* Takes the whole lines that are in the buffer. There are too many to cut out one at a time. */
static grn_status take_lines(parser *file)
{
    grn_lines *lines = file->lines;
    const char *text = lines->buffer + lines->start, *end = lines->buffer + lines->end;
    /* A last CR may be half of a line end. */
    while (!lines->at_end && end > text && end[-1] != '\n' && (end[-1] != '\r' || !*end))
        end--;
    for (; text < end; lines->line++) {
        text = skip_blanks(text);
        if (*text == '%')
            text += strcspn(text, "\r\n");
        else if (!ends_line(*text))
            GRN_TRY(take_entry(file, &text));
        text += 1 + (*text == '\r' && text[1] == '\n');
    }
    lines->start = end - lines->buffer;
    return GRN_OK;
}

grn_status grn_matrix_market_read(grn_reading *reading, grn_lines *lines)
{
    GRN_SCRATCH(pool, reading->pool->ctx);
    parser file = {.reading = reading, .lines = lines};
    GRN_TRY(read_banner(&file));
    GRN_TRY(read_shape(&file));
    GRN_TRY(grn_name_matrix_axes(reading, file.rows, file.columns, &file.genes_in_rows));
    reading->matrix.rows = reading->genes->count;
    reading->matrix.columns = reading->samples->count;
    GRN_TRY(grn_sorter_start(&pool, &reading->matrix, file.entries, &file.sorter));
    for (;;) {
        GRN_TRY(take_lines(&file));
        if (lines->at_end)
            break;
        GRN_TRY(grn_lines_fill(lines));
    }
    if (file.taken < file.entries)
        return GRN_READING_FAIL(reading, lines->line - 1,
                                "the file ends after %lld of its %lld entries; it may be truncated",
                                (long long)file.taken, (long long)file.entries);
    reading->header_line = 0; /* the names are in other files */
    return grn_sorter_finish(&file.sorter);
}
