/* The names that can be typed, for help, completion and "did you mean". */
#include <string.h>

#include "command.h"

void append_word(word_list *words, const char *word)
{
    if (words->count == words->capacity) {
        words->capacity = 2 * words->capacity + 16;
        const char **larger = allocate(words->capacity, sizeof *larger);
        for (int64_t i = 0; i < words->count; i++)
            larger[i] = words->items[i];
        words->items = larger;
    }
    words->items[words->count++] = word;
}

void append_words(word_list *words, const char *const *more, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        append_word(words, more[i]);
}

void add_word(word_list *words, const char *word)
{
    for (int64_t i = 0; i < words->count; i++)
        if (strcmp(word, words->items[i]) == 0)
            return;
    append_word(words, word);
}

void add_listed(word_list *words, const char *(*list)(int64_t))
{
    for (int64_t i = 0; list(i); i++)
        add_word(words, list(i));
}

/* `range` is like "a|b|c[:N]", and what is in brackets is left off. */
static void add_choices(word_list *words, const char *prefix, const char *range)
{
    if (!range || !strchr(range, '|'))
        return;
    for (char *rest = text_of("%s", range); rest;) {
        const char *choice = strsep(&rest, "|");
        add_word(words, text_of("%s%.*s", prefix, (int)strcspn(choice, "["), choice));
    }
}

const char *joined(word_list words, const char *separator)
{
    size_t size = 0;
    for (int64_t i = 0; i < words.count; i++)
        size += strlen(words.items[i]) + strlen(separator);
    char *text = allocate((int64_t)size, 1), *end = text;
    for (int64_t i = 0; i < words.count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), words.items[i]);
    return text;
}

word_list flag_names(const subcommand *command)
{
    word_list names = {0};
    for (flag which = 0; which < FLAG_COUNT; which++)
        if (takes(command, which))
            add_word(&names, flag_name(which));
    return names;
}

word_list flag_choices(flag which)
{
    word_list choices = {0};
    if (FLAGS[which].list)
        add_listed(&choices, FLAGS[which].list);
    add_choices(&choices, "", FLAGS[which].argument);
    return choices;
}

static void add_options(word_list *words, const char *prefix, const grn_options *options,
                        bool with_values)
{
    for (int64_t i = 0; i < grn_options_count(options); i++) {
        const char *name =
            text_of("%s%s%s", prefix, grn_options_name(options, i), with_values ? "=" : "");
        add_word(words, name);
        if (with_values)
            add_choices(words, name, grn_options_range(options, i));
    }
}

void add_settings(word_list *words, const grn_options *options, bool with_values)
{
    add_options(words, "", options, with_values);
}

void add_ranker_settings(word_list *words, const grn_ranker *ranker, bool with_values)
{
    add_settings(words, grn_ranker_options(ranker), with_values);
    for (int64_t i = 0; i < grn_ranker_part_count(ranker); i++) {
        const grn_ranker *part = grn_ranker_part_ranker(ranker, i);
        const grn_options *options = grn_ranker_part_options(ranker, i);
        add_options(words, text_of("%s.", grn_ranker_part_name(ranker, i)), options, with_values);
        if (part) {
            add_options(words, text_of("%s.", grn_ranker_method(part)), options, with_values);
            add_ranker_settings(words, part, with_values);
        } else {
            add_settings(words, options, with_values);
        }
    }
}

const char *suggestion(const char *dashes, const char *typed, word_list words)
{
    const char *nearest = NULL;
    for (int64_t i = 0; i < words.count; i++)
        nearest = grn_nearer_name(typed, nearest, words.items[i]);
    return nearest ? text_of("; did you mean '%s%s'?", dashes, nearest) : "";
}
