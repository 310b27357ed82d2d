#include "io/datasets/sample_names.h"

#include <limits.h>

enum {
    LONGEST_PATH = 2 * NAME_MAX + 2
};

/* STAR adds this to a prefix with nothing between. */
static const char STAR_ENDING[] = "ReadsPerGene.out.tab";

static bool is_separator(char letter)
{
    return letter && strchr("_-. /", letter);
}

static size_t length_without(const char *text, size_t length, const char *ending)
{
    const size_t size = strlen(ending);
    return length >= size && memcmp(text + length - size, ending, size) == 0 ? length - size
                                                                             : length;
}

static size_t unzipped_length(const char *path)
{
    return length_without(path, strlen(path), ".gz");
}

/* Of the ending that all the names share, apart from .gz. */
static size_t shared_ending(const grn_names *names)
{
    const char *first = names->items[0] + unzipped_length(names->items[0]);
    size_t shared = unzipped_length(names->items[0]);
    for (int64_t i = 1; i < names->count; i++) {
        const size_t length = unzipped_length(names->items[i]);
        size_t same = 0;
        while (same < GRN_MIN(shared, length) &&
               names->items[i][length - 1 - same] == *(first - 1 - same))
            same++;
        shared = same;
    }
    return shared;
}

/* Shortens an ending of a name to whole words. */
static size_t whole_words(const char *name, size_t ending)
{
    while (ending > 0 && !is_separator(name[unzipped_length(name) - ending]))
        ending--;
    return ending;
}

/* A beginning is kept if a number follows it, since sample_1 is a better name than 1. */
static size_t shared_beginning(const grn_names *names, size_t ending)
{
    size_t shared = strlen(names->items[0]);
    for (int64_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        size_t same = 0;
        while (same < shared && same + 1 + ending < unzipped_length(name) &&
               name[same] == names->items[0][same])
            same++;
        shared = same;
    }
    for (; shared > 0; shared--) {
        bool starts_words = is_separator(names->items[0][shared - 1]);
        for (int64_t i = 0; starts_words && i < names->count; i++)
            starts_words = !strchr("0123456789", names->items[i][shared]);
        if (starts_words)
            break;
    }
    return shared;
}

bool grn_have_same_extension(const char *first, const char *second)
{
    const size_t length = unzipped_length(first);
    const char *dot = memrchr(first, '.', length);
    if (!dot)
        return !memchr(second, '.', unzipped_length(second));
    const size_t size = length - (size_t)(dot - first), other = unzipped_length(second);
    return other >= size && memcmp(second + other - size, dot, size) == 0;
}

bool grn_ends_like_samples(const char *path, const grn_names *paths)
{
    const size_t shared = shared_ending(paths), length = unzipped_length(path);
    const char *first = paths->items[0];
    char ending[LONGEST_PATH] = "";
    memcpy(ending, first + unzipped_length(first) - shared, shared);
    return !grn_text_is(ending + shared - whole_words(first, shared),
                        "|.txt|.tsv|.csv|.tab|.out") &&
           length_without(path, length, ending) < length;
}

static grn_status append_part(grn_names *names, const char *start, size_t length)
{
    char part[LONGEST_PATH] = "";
    memcpy(part, start, length);
    return grn_names_append(names, part);
}

/* A file that is alone in a folder goes by that folder's name. */
static grn_status find_stems(grn_pool *pool, const grn_names *paths, grn_names **stems)
{
    bool in_folders = true;
    GRN_TRY(grn_names_new(pool, stems));
    for (int64_t i = 0; i < paths->count; i++) {
        in_folders = in_folders && strchr(paths->items[i], '/');
        GRN_TRY(append_part(*stems, paths->items[i], strcspn(paths->items[i], "/")));
    }
    if (in_folders && grn_names_repeat(*stems) < 0)
        return GRN_OK;
    GRN_TRY(grn_names_new(pool, stems));
    for (int64_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        size_t length = length_without(path, unzipped_length(path), STAR_ENDING);
        while (length > 0 && is_separator(path[length - 1]))
            length--;
        GRN_TRY(append_part(*stems, path, length > 0 ? length : strlen(path)));
    }
    return GRN_OK;
}

static grn_status name_by_difference(grn_pool *pool, const grn_names *paths, grn_names **names)
{
    grn_names *stems;
    GRN_TRY(find_stems(pool, paths, &stems));
    size_t ending = whole_words(stems->items[0], shared_ending(stems));
    for (int64_t i = 0; i < stems->count; i++)
        if (unzipped_length(stems->items[i]) == ending)
            ending = 0;
    const size_t start = shared_beginning(stems, ending);
    GRN_TRY(grn_names_new(pool, names));
    for (int64_t i = 0; i < stems->count; i++) {
        const char *stem = stems->items[i];
        GRN_TRY(append_part(*names, stem + start, unzipped_length(stem) - ending - start));
    }
    return GRN_OK;
}

/* The longest run of whole words in the path that the sheet has, or NULL. */
static const char *find_in_sheet(const char *path, const grn_names *in_sheet)
{
    const char *longest = NULL, *star = strstr(path, STAR_ENDING);
    char copy[LONGEST_PATH];
    const size_t length = (size_t)(stpcpy(copy, path) - copy);
    for (size_t end = 1; end <= length; end++) {
        if (end < length && !is_separator(path[end]) && path + end != star)
            continue;
        copy[end] = '\0';
        for (size_t start = 0; start < end; start++) {
            if ((start > 0 && !is_separator(path[start - 1])) ||
                (longest && end - start <= strlen(longest)))
                continue;
            const char *found = grn_names_at(in_sheet, grn_names_find(in_sheet, copy + start));
            longest = found ? found : longest;
        }
        copy[end] = path[end];
    }
    return longest;
}

grn_status grn_name_samples_by_path(grn_pool *pool, const grn_names *paths,
                                    const grn_names *in_sheet, const grn_names **names)
{
    grn_names *differing, *matched;
    GRN_TRY(name_by_difference(pool, paths, &differing));
    *names = differing;
    if (!in_sheet || grn_names_overlap(differing, in_sheet) == differing->count)
        return GRN_OK;
    GRN_TRY(grn_names_new(pool, &matched));
    for (int64_t i = 0; i < paths->count; i++) {
        const char *name = find_in_sheet(paths->items[i], in_sheet);
        GRN_TRY(grn_names_append(matched, name ? name : differing->items[i]));
    }
    if (grn_names_repeat(matched) < 0)
        *names = matched;
    return GRN_OK;
}
