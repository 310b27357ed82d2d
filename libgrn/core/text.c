#include "core/text.h"

#include <stdio.h>
#include <string.h>

enum {
    FEW_EXAMPLES = 5
};

static int fold(char letter)
{
    if (letter == ' ' || letter == '_' || letter == '.')
        return '-';
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

int grn_text_choice(const char *word, const char *choices)
{
    for (int place = 0;; place++) {
        const size_t length = strcspn(choices, "|");
        size_t same = 0;
        while (same < length && fold(word[same]) == fold(choices[same]))
            same++;
        if (same == length && !word[length])
            return place;
        if (!choices[length])
            return -1;
        choices += length + 1;
    }
}

int grn_text_flag(const char *word)
{
    const int place = grn_text_choice(word, "false|true|no|yes|0|1|f|t|n|y|0.0|1.0");
    return place < 0 ? -1 : place % 2;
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
}

grn_status grn_registry_find(grn_context *ctx, const char *(*list)(int64_t), const char *kind,
                             const char *name, int64_t *index)
{
    grn_examples known = {.all = true};
    for (int64_t i = 0; list(i); i++) {
        if (grn_text_is(name, list(i))) {
            *index = i;
            return GRN_OK;
        }
        grn_examples_add(&known, list(i));
    }
    return GRN_FAIL(ctx, GRN_ERROR_OPTION, "unknown %s '%s'; use one of: %s", kind, name,
                    known.text);
}
