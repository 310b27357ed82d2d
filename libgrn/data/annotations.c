#include "data/annotations.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/order.h"
#include "core/poll.h"

enum {
    LABEL_BYTES = 80, /* a short label, with its index */
    LONGEST_LISTED = 120,
    ROOM_FOR_COUNT = 40
};

static grn_status new_column(grn_pool *pool, const char *name, int64_t count, grn_annotation **made)
{
    GRN_NEW_OBJECT(pool, *made);
    grn_pool *own = &(*made)->object.pool;
    char *copy; /* not from a block of strings, which would outweigh a short column */
    GRN_NEW(own, copy, (int64_t)strlen(name) + 1);
    GRN_NEW(own, (*made)->codes, count);
    (*made)->name = GRN_COPY(copy, name, strlen(name));
    (*made)->count = count;
    return GRN_OK;
}

/* Digits compare as numbers, so that cluster 2 comes before cluster 10. */
static int compare_labels(const void *first, const void *second)
{
    return strverscmp(*(const char *const *)first, *(const char *const *)second);
}

grn_status grn_annotation_of_texts(grn_pool *pool, const char *name, const char *const *texts,
                                   int64_t count, const grn_annotation **column)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_annotation *made;
    grn_names *seen, *labels;
    const char **sorted;
    GRN_TRY(new_column(pool, name, count, &made));
    GRN_TRY(grn_names_new(&scratch, &seen));
    for (int64_t row = 0; row < count; row++) {
        GRN_TRY(grn_poll_at(pool->ctx, row));
        if (texts[row] && *texts[row])
            GRN_TRY(grn_names_intern(seen, texts[row], NULL));
    }
    GRN_NEW(&scratch, sorted, seen->count);
    for (int64_t i = 0; i < seen->count; i++)
        sorted[i] = seen->items[i];
    qsort(sorted, (size_t)seen->count, sizeof *sorted, compare_labels);
    GRN_TRY(grn_names_from(&made->object.pool, sorted, seen->count, NULL, &labels));
    for (int64_t row = 0; row < count; row++)
        made->codes[row] = texts[row] ? (int32_t)grn_names_find(labels, texts[row]) : -1;
    made->labels = labels;
    made->level_count = labels->count;
    *column = made;
    return GRN_OK;
}

grn_status grn_annotation_of_numbers(grn_pool *pool, const char *name, const double *numbers,
                                     int64_t count, const grn_annotation **column)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_annotation *made;
    grn_entry *entries;
    double *levels;
    int64_t present = 0;
    GRN_TRY(new_column(pool, name, count, &made));
    GRN_NEW(&scratch, entries, count);
    for (int64_t row = 0; row < count; row++) {
        made->codes[row] = -1;
        if (isfinite(numbers[row]))
            entries[present++] = (grn_entry){0 - numbers[row], row};
    }
    GRN_TRY(grn_sort_descending(pool->ctx, entries, present));
    for (int64_t i = 0; i < present; i++) {
        made->level_count += i == 0 || entries[i].value != entries[i - 1].value;
        made->codes[entries[i].index] = (int32_t)made->level_count - 1;
    }
    GRN_NEW(&made->object.pool, levels, made->level_count);
    for (int64_t i = 0; i < present; i++)
        levels[made->codes[entries[i].index]] = 0 - entries[i].value;
    made->numbers = levels;
    *column = made;
    return GRN_OK;
}

const char *grn_annotation_label(const grn_annotation *column, int64_t level,
                                 char room[GRN_NUMBER_SIZE])
{
    if (column->labels)
        return column->labels->items[level];
    room[grn_number_format(column->object.pool.ctx, column->numbers[level], room)] = '\0';
    return room;
}

const char *grn_annotation_text(const grn_annotation *column, int64_t row)
{
    return column->labels ? grn_names_at(column->labels, column->codes[row]) : NULL;
}

double grn_annotation_number(const grn_annotation *column, int64_t row)
{
    return column->labels || column->codes[row] < 0 ? (double)NAN
                                                    : column->numbers[column->codes[row]];
}

grn_status grn_annotation_as_texts(grn_pool *pool, const grn_annotation *column,
                                   const char ***texts)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const char **spelled; /* by level, once it has occurred */
    GRN_NEW(&scratch, spelled, column->level_count);
    GRN_NEW(pool, *texts, column->count);
    for (int64_t row = 0; row < column->count; row++) {
        const int32_t level = column->codes[row];
        char room[GRN_NUMBER_SIZE];
        if (level >= 0 && column->labels)
            spelled[level] = column->labels->items[level];
        else if (level >= 0 && !spelled[level])
            GRN_NEW_TEXT(pool, spelled[level], grn_annotation_label(column, level, room));
        (*texts)[row] = level < 0 ? "" : spelled[level];
    }
    return GRN_OK;
}

grn_status grn_annotation_make_text(grn_pool *pool, const grn_annotation **column)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const char **texts;
    if ((*column)->labels)
        return GRN_OK;
    GRN_TRY(grn_annotation_as_texts(&scratch, *column, &texts));
    return grn_annotation_of_texts(pool, (*column)->name, texts, (*column)->count, column);
}

bool grn_annotation_equals(const grn_annotation *first, const grn_annotation *second)
{
    bool same = strcmp(first->name, second->name) == 0 && !first->labels == !second->labels;
    for (int64_t row = 0; same && row < first->count; row++) {
        const int32_t one = first->codes[row], other = second->codes[row];
        if (one < 0 || other < 0)
            same = one == other;
        else if (first->labels)
            same = strcmp(first->labels->items[one], second->labels->items[other]) == 0;
        else
            same = first->numbers[one] == second->numbers[other];
    }
    return same;
}

/* R writes TRUE, Python True and we true. */
static int64_t find_label(const grn_names *labels, const char *value)
{
    const int truth = grn_text_choice(value, "false|true");
    int64_t found = grn_names_find(labels, value);
    for (int64_t i = 0; found < 0 && truth >= 0 && i < labels->count; i++)
        if (grn_text_choice(labels->items[i], "false|true") == truth)
            found = i;
    return found;
}

static int64_t find_number(const grn_annotation *column, double number)
{
    int64_t low = 0;
    for (int64_t high = column->level_count; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (column->numbers[middle] < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low < column->level_count && column->numbers[low] == number ? low : -1;
}

bool grn_is_pseudotime(const grn_annotation *column)
{
    static const char word[] = "pseudotime";
    const locale_t locale = column->object.pool.ctx->settings.c_locale;
    bool named = false;
    for (const char *rest = column->name; *rest && !named; rest++)
        named = strncasecmp_l(rest, word, strlen(word), locale) == 0;
    return named && !column->labels;
}

bool grn_is_batch(const grn_annotation *column)
{
    return grn_text_is(column->name, "batch|batches|batch_id|batchid");
}

int64_t grn_annotation_find_level(const grn_annotation *column, const char *value)
{
    if (column->labels)
        return find_label(column->labels, value);
    double number;
    if (!grn_number_parse(column->object.pool.ctx, value, '.', &number))
        return -1;
    const int64_t level = find_number(column, number);
    if (level >= 0 || number == floor(number))
        return level;
    return find_number(column, (double)(float)number); /* a file may hold 0.1 as a float32 */
}

grn_status grn_annotation_count_levels(grn_pool *pool, const grn_annotation *column,
                                       grn_level_counts *counts)
{
    *counts = (grn_level_counts){0};
    GRN_NEW(pool, counts->levels, column->level_count);
    GRN_NEW(pool, counts->sizes, column->level_count);
    for (int64_t row = 0; row < column->count; row++)
        ++*(column->codes[row] < 0 ? &counts->missing : &counts->sizes[column->codes[row]]);
    for (int64_t level = 0; level < column->level_count; level++)
        if (counts->sizes[level] > 0)
            counts->levels[counts->count++] = level;
    return GRN_OK;
}

grn_status grn_annotation_renumber(grn_pool *pool, const grn_annotation *column,
                                   const grn_level_counts *counts, int64_t *places)
{
    int64_t *of_level;
    GRN_NEW(pool, of_level, column->level_count);
    for (int64_t place = 0; place < counts->count; place++)
        of_level[counts->levels[place]] = place;
    for (int64_t row = 0; row < column->count; row++)
        places[row] = column->codes[row] < 0 ? -1 : of_level[column->codes[row]];
    return GRN_OK;
}

void grn_choices_add(grn_choices *choices, const char *name)
{
    char *end = choices->text + choices->used;
    const size_t room = sizeof choices->text - choices->used;
    if (room > LONGEST_LISTED + ROOM_FOR_COUNT)
        choices->used +=
            (size_t)snprintf(end, room, "%s%.*s", choices->used ? ", " : "", LONGEST_LISTED, name);
    else
        (void)snprintf(end, room, " and %lld more", (long long)++choices->left_out);
}

grn_status grn_annotation_list_values(grn_context *ctx, const grn_annotation *column,
                                      grn_choices *values, grn_suggestion *suggestion)
{
    GRN_SCRATCH(pool, ctx);
    grn_level_counts counts;
    GRN_TRY(grn_annotation_count_levels(&pool, column, &counts));
    *values = (grn_choices){.text = "none"};
    for (int64_t i = 0; i < counts.count; i++) {
        char room[GRN_NUMBER_SIZE];
        const char *label = grn_annotation_label(column, counts.levels[i], room);
        grn_choices_add(values, label);
        if (suggestion && column->labels)
            grn_suggestion_offer(suggestion, NULL, label);
    }
    return GRN_OK;
}

grn_stated_type grn_type_stated_by(const char *name)
{
    const char *colon = strrchr(name, ':');
    if (!colon || colon == name)
        return GRN_TYPE_UNSTATED;
    if (grn_text_is(colon + 1, "text|factor"))
        return GRN_TYPE_TEXT;
    return grn_text_is(colon + 1, "number|numeric") ? GRN_TYPE_NUMBER : GRN_TYPE_UNSTATED;
}

int64_t grn_annotations_find(const grn_annotations *list, const char *name)
{
    for (int64_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i]->name, name) == 0)
            return i;
    return -1;
}

grn_status grn_annotations_put(grn_pool *pool, grn_annotations *list, const grn_annotation *column)
{
    GRN_GROW(pool, list->items, list->capacity, list->count + 1);
    GRN_TRY(grn_pool_hold(pool, column));
    const int64_t earlier = grn_annotations_find(list, column->name);
    list->items[earlier >= 0 ? earlier : list->count++] = column;
    return GRN_OK;
}

grn_status grn_annotation_take_rows(grn_pool *pool, const int64_t *rows, int64_t count,
                                    const grn_annotation **column)
{
    const grn_annotation *whole = *column;
    grn_annotation *part;
    GRN_TRY(new_column(pool, whole->name, count, &part));
    GRN_TRY(grn_pool_hold(&part->object.pool, whole));
    part->labels = whole->labels;
    part->numbers = whole->numbers;
    part->level_count = whole->level_count;
    for (int64_t i = 0; i < count; i++)
        part->codes[i] = rows[i] < 0 ? -1 : whole->codes[rows[i]];
    *column = part;
    return GRN_OK;
}

grn_status grn_annotations_take(grn_pool *pool, const grn_annotations *from, const int64_t *rows,
                                int64_t count, grn_annotations *to)
{
    GRN_SCRATCH(scratch, pool->ctx);
    for (int64_t i = 0; i < from->count; i++) {
        const grn_annotation *column = from->items[i];
        GRN_TRY(grn_poll(pool->ctx));
        if (rows)
            GRN_TRY(grn_annotation_take_rows(&scratch, rows, count, &column));
        GRN_TRY(grn_annotations_put(pool, to, column));
    }
    return GRN_OK;
}

double grn_annotations_bytes(const grn_annotations *list)
{
    double bytes = 0;
    for (int64_t i = 0; i < list->count; i++) {
        const grn_annotation *column = list->items[i];
        bytes += (double)column->count * sizeof *column->codes +
                 (double)column->level_count * (column->labels ? LABEL_BYTES : (int)sizeof(double));
    }
    return bytes;
}
