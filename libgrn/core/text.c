#include "core/text.h"

#include <stdio.h>
#include <string.h>

enum {
    FEW_EXAMPLES = 5,
    LONGEST_NAME = 99,
    LETTERS_PER_SLIP = 3,
    UNLIKE = LONGEST_NAME + 1
};

static int fold(char letter)
{
    if (letter == ' ' || letter == '_' || letter == '.')
        return '-';
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

int grn_text_choice(const char *word, const char *choices)
{
    const int first = fold(*word);
    for (int place = 0;; place++, choices++) {
        if (!first || fold(*choices) == first) {
            const char *letter = word;
            for (; *letter && *choices != '|' && fold(*letter) == fold(*choices); letter++)
                choices++;
            if (!*letter && (!*choices || *choices == '|'))
                return place;
        }
        choices = strchr(choices, '|');
        if (!choices)
            return -1;
    }
}

int grn_text_flag(const char *word)
{
    const int place = grn_text_choice(word, "false|true|no|yes|0|1|f|t|n|y|0.0|1.0");
    return place < 0 ? -1 : place % 2;
}

bool grn_is_missing(const char *text)
{
    return !*text || grn_text_is(text, "na|nan|n/a|#n/a|null|<na>");
}

char *grn_text_next_item(char **list, const char *separators)
{
    for (char *item; (item = strsep(list, separators));) {
        item += strspn(item, " ");
        char *end = strchr(item, '\0');
        while (end > item && end[-1] == ' ')
            *--end = '\0';
        if (*item)
            return item;
    }
    return NULL;
}

void grn_examples_add(grn_examples *examples, const char *name)
{
    const int64_t earlier = examples->count++;
    if (!examples->all && earlier > FEW_EXAMPLES)
        return;
    const size_t used = strlen(examples->text);
    (void)snprintf(examples->text + used, sizeof examples->text - used, "%s%.60s",
                   earlier ? ", " : "", !examples->all && earlier == FEW_EXAMPLES ? "..." : name);
    if (strlen(examples->text) + 1 == sizeof examples->text)
        memset(examples->text + sizeof examples->text - sizeof "...", '.', strlen("..."));
}

/* The optimal string alignment distance, or UNLIKE if that is too much for words this long. */
static size_t count_slips(const char *typed, const char *name)
{
    const size_t rows = strlen(typed), columns = strlen(name), longer = GRN_MAX(rows, columns);
    if (longer > LONGEST_NAME)
        return UNLIKE;
    size_t last_rows[3][LONGEST_NAME + 1] = {0};
    for (size_t i = 0; i <= rows; i++) {
        size_t *row = last_rows[i % 3];
        const size_t *above = last_rows[(i + 2) % 3], *two_above = last_rows[(i + 1) % 3];
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            const int letter = fold(typed[i - 1]), wanted = fold(name[j - 1]);
            row[j] = GRN_MIN(above[j], row[j - 1]) + 1;
            row[j] = GRN_MIN(row[j], above[j - 1] + (letter != wanted));
            if (i > 1 && j > 1 && letter == fold(name[j - 2]) && wanted == fold(typed[i - 2]))
                row[j] = GRN_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    const size_t *last = last_rows[rows % 3];
    const bool cut_short = rows >= LETTERS_PER_SLIP && rows < columns && last[rows] == 0;
    return cut_short || last[columns] * LETTERS_PER_SLIP <= longer ? last[columns] : UNLIKE;
}

const char *grn_nearer_name(const char *typed, const char *nearest, const char *name)
{
    const size_t best = typed && nearest ? count_slips(typed, nearest) : UNLIKE;
    if (typed && name && count_slips(typed, name) < best)
        return name;
    return best < UNLIKE ? nearest : NULL;
}

void grn_suggestion_offer(grn_suggestion *suggestion, const char *part, const char *names)
{
    while (*names) {
        char name[sizeof suggestion->nearest];
        const size_t length = strcspn(names, "|");
        (void)snprintf(name, sizeof name, "%s%s%.*s", part ? part : "", part ? "." : "",
                       (int)length, names);
        if (grn_nearer_name(suggestion->typed, suggestion->nearest, name) == name) {
            memcpy(suggestion->nearest, name, strlen(name) + 1);
            (void)snprintf(suggestion->text, sizeof suggestion->text, "; did you mean '%s'?", name);
        }
        names += length + (names[length] == '|');
    }
}

grn_status grn_registry_find(grn_context *ctx, const char *(*list)(int64_t), const char *kind,
                             const char *name, int64_t *index)
{
    grn_examples known = {.all = true};
    grn_suggestion suggestion = {.typed = name};
    for (int64_t i = 0; list(i); i++) {
        if (grn_text_is(name, list(i))) {
            *index = i;
            return GRN_OK;
        }
        grn_examples_add(&known, list(i));
        grn_suggestion_offer(&suggestion, NULL, list(i));
    }
    return GRN_FAIL(ctx, GRN_ERROR_OPTION, "unknown %s '%s'; use one of: %s%s", kind, name,
                    known.text, suggestion.text);
}
