#include "io/columns.h"

#include <stdlib.h>

#include "data/annotations.h"

enum {
    PREVIEW_ROWS = 128,
    PREVIEW_COLUMNS = 64,
    PREVIEW_BYTES = 1 << 15,
    LABEL_SIZE = 64
};

grn_status grn_columns_add(grn_columns *columns, const char *heading, const grn_names *texts)
{
    GRN_GROW(columns->pool, columns->items, columns->capacity, columns->count + 1);
    grn_column *column = &columns->items[columns->count++];
    *column = (grn_column){.heading = "", .texts = texts, .kind = grn_kind_of_names(texts)};
    GRN_NEW_TEXT(columns->pool, column->heading, heading);
    return GRN_OK;
}

/* A table of its own over a copy of the whole lines that are already in the buffer. */
static grn_status copy_start(grn_pool *pool, const grn_table *table, grn_table *copy)
{
    const grn_lines *lines = &table->lines;
    const char *text = lines->buffer + lines->start;
    int64_t size = GRN_MIN(lines->end - lines->start, PREVIEW_BYTES);
    size += (int64_t)strcspn(text + size, "\r\n");
    while (!lines->at_end && size > 0 && text[size] != '\r' && text[size] != '\n')
        size--;
    *copy = (grn_table){.lines = {.pool = pool, .path = lines->path, .end = size, .at_end = true},
                        .separator = table->separator,
                        .width = table->width};
    GRN_NEW(pool, copy->lines.buffer, size + 1);
    GRN_COPY(copy->lines.buffer, text, size);
    return GRN_OK;
}

grn_status grn_columns_preview(grn_pool *pool, const grn_table *table, grn_columns *columns)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const int64_t shift = table->count == table->width - 1 && table->written == table->count,
                  count = GRN_MIN(table->count + shift, PREVIEW_COLUMNS);
    grn_names *texts[PREVIEW_COLUMNS];
    grn_table copy;
    *columns = (grn_columns){.pool = pool, .path = table->lines.path, .line = table->line};
    for (int64_t place = 0; place < count; place++)
        GRN_TRY(grn_names_new(pool, &texts[place]));
    GRN_TRY(copy_start(&scratch, table, &copy));
    for (int64_t row = 0; row < PREVIEW_ROWS; row++) {
        /* The copy may end within quotes, and real faults are met again when the table is read. */
        const grn_status status = grn_table_next(&copy);
        if (status == GRN_ERROR_FORMAT || (status == GRN_OK && copy.count == 0))
            break;
        GRN_TRY(status);
        for (int64_t place = 0; place < count; place++)
            GRN_TRY(grn_names_append(texts[place], grn_table_field(&copy, place)));
    }
    for (int64_t place = 0; place < count; place++) {
        const char *heading = grn_table_field(table, place - shift);
        GRN_TRY(grn_columns_add(columns, heading + (place == shift ? strspn(heading, "# ") : 0),
                                texts[place]));
    }
    return GRN_OK;
}

bool grn_column_is_flags(const grn_column *column)
{
    for (int64_t row = 0; row < column->texts->count; row++) {
        const char *text = column->texts->items[row];
        if (grn_text_flag(text) < 0 && !grn_is_missing(text))
            return false;
    }
    return column->kind != GRN_NAME_MISSING;
}

bool grn_column_has_plain_heading(const grn_column *column)
{
    const char *heading = column->heading;
    bool plain = strlen(heading) > 1 &&
                 !heading[strspn(heading, "abcdefghijklmnopqrstuvwxyz_. ")] &&
                 column->texts->count > 0;
    for (int64_t row = 0; plain && row < column->texts->count; row++)
        plain = *column->texts->items[row] < 'a' || *column->texts->items[row] > 'z';
    return plain;
}

int64_t grn_column_matches(const grn_column *column, const grn_names *names)
{
    int64_t matches = 0;
    for (int64_t row = 0; names && row < column->texts->count; row++) {
        const char *text = column->texts->items[row];
        matches += grn_names_find(names, text) >= 0 && grn_names_find(column->texts, text) == row;
    }
    return matches;
}

int64_t grn_columns_find(const grn_columns *columns, const char *name)
{
    int64_t alike = -1;
    for (int64_t place = columns->count - 1; *name && place >= 0; place--) {
        const char *heading = columns->items[place].heading;
        if (strcmp(heading, name) == 0)
            return place;
        if (!strchr(name, '|') && grn_text_is(heading, name))
            alike = place;
    }
    if (alike >= 0 || name[strspn(name, "0123456789")])
        return alike;
    const int64_t number = strtoll(name, NULL, 10);
    return grn_in_range(number - 1, columns->count) ? number - 1 : -1;
}

grn_status grn_columns_named(const grn_columns *columns, const char *option, const char *name,
                             int64_t *place)
{
    *place = grn_columns_find(columns, name);
    if (*place >= 0 || !*name)
        return GRN_OK;
    grn_choices headings = {0};
    for (int64_t i = 0; i < columns->count; i++)
        if (*columns->items[i].heading)
            grn_choices_add(&headings, columns->items[i].heading);
    return GRN_FAIL_AT(columns->pool->ctx, columns->path, columns->line,
                       "--%s cannot be '%.60s'; give a column's number from 1 to %lld%s%s", option,
                       name, (long long)columns->count, headings.used ? ", or one of: " : "",
                       headings.text);
}

int64_t grn_columns_best(const grn_columns *columns, const int64_t *ratings, int64_t *rival)
{
    int64_t best = -1;
    *rival = -1;
    for (int64_t place = 0; place < columns->count; place++) {
        if (ratings[place] > (best < 0 ? 0 : ratings[best])) {
            best = place;
            *rival = -1;
        } else if (best >= 0 && *rival < 0 && ratings[place] == ratings[best] &&
                   !grn_names_are_same(columns->items[place].texts, columns->items[best].texts)) {
            *rival = place;
        }
    }
    return best;
}

static const char *label_of(const grn_columns *columns, int64_t place, char label[LABEL_SIZE])
{
    if (*columns->items[place].heading)
        grn_format(columns->pool->ctx, label, LABEL_SIZE, "'%.60s'", columns->items[place].heading);
    else
        grn_format(columns->pool->ctx, label, LABEL_SIZE, "%lld", (long long)place + 1);
    return label;
}

grn_status grn_columns_refuse(const grn_columns *columns, int64_t first, int64_t second,
                              const char *what, const char *option)
{
    char labels[2][LABEL_SIZE];
    return GRN_FAIL_AT(columns->pool->ctx, columns->path, columns->line,
                       "either column %s or column %s could hold %s; name one with --%s",
                       label_of(columns, first, labels[0]), label_of(columns, second, labels[1]),
                       what, option);
}
