#include "io/datasets/gene_naming.h"

#include <math.h>

#include "io/name_kinds.h"

enum {
    ID_DIGITS = 4,      /* in a row, which few symbols have */
    MOST_TYPES = 20,    /* of features */
    ROWS_PER_NAME = 10, /* a column whose values repeat more often names nothing */
    NAMES_JUDGED = 1000,
    NO_COLUMN = -1
};
static const double NEARLY_ALL = 0.9, FEWEST_PROBED_GENES = 1.0 / 3;

/* The index, if there is one, and then the reading's annotations. */
typedef struct {
    grn_reading *reading;
    int64_t count, first_annotation;
    const char **headings;
    const grn_names **names; /* NULL until they are needed */
} columns;

void grn_drop_annotation(grn_annotations *list, int64_t place)
{
    if (place < 0)
        return;
    list->count--;
    for (int64_t i = place; i < list->count; i++)
        list->items[i] = list->items[i + 1];
}

static bool is_listed(const char *const *headings, const char *heading)
{
    while (*headings && strcmp(*headings, heading) != 0)
        headings++;
    return *headings;
}

bool grn_is_conventional(const grn_gene_conventions *conventions, const char *heading)
{
    return is_listed(conventions->own, heading) || is_listed(conventions->symbols, heading) ||
           is_listed(conventions->ids, heading) || is_listed(conventions->types, heading);
}

static grn_status names_in(grn_pool *pool, const grn_annotation *column, const grn_names **names)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const char **texts;
    grn_names *made;
    GRN_TRY(grn_annotation_as_texts(&scratch, column, &texts));
    GRN_TRY(grn_names_from(pool, texts, column->count, NULL, &made));
    *names = made;
    return GRN_OK;
}

static const grn_annotation *annotation_at(const columns *all, int64_t place)
{
    return all->reading->annotations[GRN_AXIS_GENES].items[place - all->first_annotation];
}

/* Gives NULL for NO_COLUMN. */
static grn_status names_at(const columns *all, int64_t place, const grn_names **names)
{
    if (place != NO_COLUMN && !all->names[place])
        GRN_TRY(names_in(all->reading->pool, annotation_at(all, place), &all->names[place]));
    *names = place == NO_COLUMN ? NULL : all->names[place];
    return GRN_OK;
}

static int64_t find_annotation(const columns *all, const char *const *headings)
{
    for (; *headings; headings++)
        for (int64_t i = all->first_annotation; i < all->count; i++)
            if (strcmp(all->headings[i], *headings) == 0)
                return i;
    return NO_COLUMN;
}

static int64_t find_types(const columns *all, const grn_gene_conventions *conventions)
{
    int64_t place = find_annotation(all, conventions->types);
    for (int64_t i = all->first_annotation; i < all->count && place == NO_COLUMN; i++) {
        const grn_names *labels = annotation_at(all, i)->labels;
        if (labels && labels->count <= MOST_TYPES && grn_has_gene_type(labels))
            place = i;
    }
    return conventions->has_only_genes ? NO_COLUMN : place;
}

static void list_headings(const columns *all, grn_choices *choices)
{
    for (int64_t i = 0; i < all->count; i++)
        if (*all->headings[i])
            grn_choices_add(choices, all->headings[i]);
}

static grn_status find_named(const columns *all, int64_t *place)
{
    const char *wanted = all->reading->request->gene_column;
    grn_choices choices = {0};
    *place = NO_COLUMN;
    for (int64_t i = all->count - 1; i >= 0; i--)
        if (strcmp(wanted, all->headings[i]) == 0 ||
            (*place == NO_COLUMN && grn_text_is(all->headings[i], wanted)))
            *place = i;
    if (*place != NO_COLUMN)
        return GRN_OK;
    list_headings(all, &choices);
    return GRN_READING_FAIL(all->reading, 0,
                            "the genes have no column '%s'; give --gene-column one of: %s", wanted,
                            choices.text);
}

/* The share of the names that are not missing which pass a test. */
static double share_of(const grn_names *names, bool (*passes)(const char *name, const char *first))
{
    const int64_t one_in = 1 + names->count / NAMES_JUDGED;
    int64_t present = 0, passed = 0;
    for (int64_t i = 0; i < names->count; i++) {
        if (!grn_is_sampled(names->items[i], one_in) || grn_is_missing(names->items[i]))
            continue;
        present++;
        passed += passes(names->items[i], names->items[0]);
    }
    return present ? (double)passed / (double)present : 0;
}

static bool has_long_number(const char *name, const char *first)
{
    (void)first;
    for (size_t run; *name; name += GRN_MAX(run, 1))
        if ((run = strspn(name, "0123456789")) >= ID_DIGITS)
            return true;
    return false;
}

static bool is_numbered_alike(const char *name, const char *first)
{
    return *name == *first && strpbrk(name, "0123456789");
}

static bool is_plain_word(const char *name, const char *first)
{
    (void)first;
    return !name[strspn(name, "abcdefghijklmnopqrstuvwxyz_-")];
}

static bool says_symbols(const char *heading)
{
    return grn_heading_has(heading,
                           "symbol|symbols|genesymbol|genename|genenames|featurename|shortname");
}

/* Databases that grn_kind_of_name() does not know number their genes too. */
static bool are_ids(const grn_names *names)
{
    const grn_name_kind kind = grn_kind_of_names(names);
    return kind == GRN_NAME_WORD ? share_of(names, has_long_number) >= NEARLY_ALL
                                 : kind == GRN_NAME_INTEGER || kind == GRN_NAME_GENE_ID;
}

static bool could_name_genes(const grn_annotation *column)
{
    bool could = column->level_count * ROWS_PER_NAME >= column->count &&
                 (!column->labels || grn_kind_of_names(column->labels) != GRN_NAME_OTHER);
    for (int64_t level = 0; could && !column->labels && level < column->level_count; level++)
        could = column->numbers[level] == floor(column->numbers[level]);
    return could;
}

/* Rates the annotations, once as symbols and once as ids. */
static grn_status judge_content(const columns *all, int64_t own, grn_gene_columns *found)
{
    grn_pool *pool = all->reading->pool;
    const grn_names **as_ids, **as_symbols;
    const char **headings;
    GRN_NEW(pool, as_ids, all->count);
    GRN_NEW(pool, as_symbols, all->count);
    GRN_NEW(pool, headings, all->count);
    for (int64_t i = all->first_annotation; i < all->count; i++) {
        headings[i] = all->headings[i];
        if (i == own || !could_name_genes(annotation_at(all, i)))
            continue;
        GRN_TRY(names_at(all, i, &as_ids[i]));
        if (says_symbols(headings[i]) ||
            (!are_ids(as_ids[i]) && share_of(as_ids[i], is_plain_word) < NEARLY_ALL))
            as_symbols[i] = as_ids[i];
        /* Arrays' tables give each probe's symbol under this heading, so symbols repeat there. */
        if (grn_text_is(headings[i], "description") &&
            grn_distinct_share(as_ids[i]) >= FEWEST_PROBED_GENES)
            headings[i] = "gene";
    }
    *found = grn_find_gene_columns(headings, as_symbols, all->count);
    for (int64_t i = 0; i < all->count; i++)
        if (as_ids[i] && (i == found->symbols || grn_are_row_numbers(as_ids[i])))
            as_ids[i] = NULL;
    found->ids = grn_find_gene_columns(all->headings, as_ids, all->count).ids;
    return GRN_OK;
}

static int64_t count_listed(const grn_request *request, const grn_names *names)
{
    return (request->regulators ? grn_names_overlap(request->regulators, names) : 0) +
           (request->targets ? grn_names_overlap(request->targets, names) : 0);
}

/* A file's own names give way only if they are ids, and not those that the user's lists have. */
static bool gives_way(const columns *all, const grn_names *own, int64_t symbols)
{
    const grn_request *request = all->reading->request;
    return count_listed(request, own) <= count_listed(request, all->names[symbols]) &&
           (are_ids(own) || (says_symbols(all->headings[symbols]) &&
                             share_of(own, is_numbered_alike) >= NEARLY_ALL));
}

static grn_status settle_rivals(const columns *all, grn_gene_columns *found)
{
    const grn_request *request = all->reading->request;
    const int64_t lead = count_listed(request, all->names[found->symbols]) -
                         count_listed(request, all->names[found->rival]);
    if (lead < 0)
        found->symbols = found->rival;
    if (lead != 0 || request->by_id)
        return GRN_OK;
    return GRN_READING_FAIL(all->reading, 0,
                            "both %s and %s could hold the genes' symbols, and they differ; give "
                            "--gene-column one of them, or --gene-names ids",
                            all->headings[found->symbols], all->headings[found->rival]);
}

/* Tables mark a gene that has no symbol in many ways, and such a gene goes by its id. */
static grn_status blank_missing(grn_pool *pool, const grn_names **names)
{
    grn_names *blanked;
    GRN_TRY(grn_names_new(pool, &blanked));
    for (int64_t i = 0; i < (*names)->count; i++) {
        const char *name = (*names)->items[i];
        GRN_TRY(grn_names_append(
            blanked, grn_kind_of_name(pool->ctx, name) == GRN_NAME_MISSING ? "" : name));
    }
    *names = blanked;
    return GRN_OK;
}

grn_status grn_annotate_genes(grn_reading *reading, const char *name, const grn_names *texts)
{
    const grn_annotation *column;
    GRN_TRY(grn_annotation_of_texts(reading->pool, name, texts->items, texts->count, &column));
    return grn_annotations_put(reading->pool, &reading->annotations[GRN_AXIS_GENES], column);
}

typedef struct {
    int64_t own, symbols, ids;
    bool is_inferred; /* the symbols, from their content */
} choice;

static grn_status choose(const columns *all, const grn_gene_conventions *conventions, choice *made)
{
    const grn_names *own, *usual;
    grn_gene_columns found;
    *made = (choice){all->first_annotation ? 0 : find_annotation(all, conventions->own),
                     find_annotation(all, conventions->symbols),
                     find_annotation(all, conventions->ids), false};
    if (*all->reading->request->gene_column)
        GRN_TRY(find_named(all, &made->symbols));
    GRN_TRY(names_at(all, made->own, &own));
    GRN_TRY(names_at(all, own ? made->own : made->ids, &usual));
    GRN_TRY(judge_content(all, made->own, &found));
    made->is_inferred = made->symbols == NO_COLUMN && found.symbols != NO_COLUMN &&
                        (!usual || gives_way(all, usual, found.symbols));
    if (made->is_inferred && found.rival != NO_COLUMN)
        GRN_TRY(settle_rivals(all, &found));
    if (made->is_inferred)
        made->symbols = found.symbols;
    const bool own_are_names = own && !grn_are_row_numbers(own);
    if (made->symbols == NO_COLUMN && own_are_names)
        made->symbols = made->own;
    if (made->ids == NO_COLUMN && found.ids != NO_COLUMN &&
        (!own_are_names || (made->symbols == made->own && !are_ids(own))))
        made->ids = found.ids;
    if (made->ids == NO_COLUMN && made->symbols != made->own)
        made->ids = made->own;
    return GRN_OK;
}

static grn_status gather(grn_reading *reading, const char *heading, const grn_names *index,
                         columns *all)
{
    const int64_t first = index != NULL;
    *all =
        (columns){reading, first + reading->annotations[GRN_AXIS_GENES].count, first, NULL, NULL};
    GRN_NEW(reading->pool, all->headings, all->count + 1);
    GRN_NEW(reading->pool, all->names, all->count + 1);
    all->headings[0] = heading;
    all->names[0] = index;
    for (int64_t i = first; i < all->count; i++)
        all->headings[i] = annotation_at(all, i)->name;
    return GRN_OK;
}

grn_status grn_name_genes(grn_reading *reading, const char *heading, const grn_names *index,
                          const grn_gene_conventions *conventions, const char **used)
{
    const grn_request *request = reading->request;
    columns all;
    choice made;
    grn_features features;
    GRN_TRY(gather(reading, heading, index, &all));
    GRN_TRY(choose(&all, conventions, &made));
    GRN_TRY(names_at(&all, made.symbols, &features.symbols));
    GRN_TRY(names_at(&all, made.ids, &features.ids));
    GRN_TRY(names_at(&all, find_types(&all, conventions), &features.types));
    if (!features.symbols && !features.ids) {
        grn_choices choices = {0};
        list_headings(&all, &choices);
        return GRN_READING_FAIL(reading, 0, "no column names the genes%s%s",
                                all.count ? "; give --gene-column one of: " : "", choices.text);
    }
    const bool by_id =
        features.ids && (!features.symbols || (request->by_id && !*request->gene_column));
    if (used)
        *used = all.headings[by_id ? made.ids : made.symbols];
    if (made.is_inferred && features.ids)
        GRN_TRY(blank_missing(reading->pool, &features.symbols));
    /* The index is not lost, so that a prior in its terms can be recognised. */
    if (index && made.is_inferred && !by_id && made.ids == 0 && !grn_are_row_numbers(index)) {
        const char *name =
            *heading && !grn_text_is(heading, "-index|index|name|id") ? heading : "gene_ids";
        if (grn_annotations_find(&reading->annotations[GRN_AXIS_GENES], name) < 0)
            GRN_TRY(grn_annotate_genes(reading, name, index));
    }
    return grn_name_features(reading, features);
}

grn_status grn_name_tenx_features(grn_reading *reading, grn_features features)
{
    const char *column = reading->request->gene_column;
    const bool differ = features.symbols && !grn_names_are_same(features.symbols, features.ids),
               names_ids = grn_text_is(column, "gene-ids|id"),
               names_symbols = features.symbols && grn_text_is(column, "gene-symbols|name");
    if (*column && !names_ids && !names_symbols)
        return GRN_READING_FAIL(
            reading, 0, "the genes have no column '%s'; give --gene-column one of: gene_ids%s",
            column, features.symbols ? ", gene_symbols" : "");
    if (differ && (*column ? names_ids : reading->request->by_id))
        GRN_TRY(grn_annotate_genes(reading, "gene_symbols", features.symbols));
    else if (differ)
        GRN_TRY(grn_annotate_genes(reading, "gene_ids", features.ids));
    if (features.types)
        GRN_TRY(grn_annotate_genes(reading, "feature_types", features.types));
    if (names_ids)
        features.symbols = NULL;
    return grn_name_features(reading, features);
}

grn_status grn_take_cell_names(grn_pool *pool, grn_annotations *list, bool takes_any,
                               const grn_names **names)
{
    int64_t chosen = NO_COLUMN;
    int best = takes_any ? -1 : 0;
    *names = NULL;
    for (int64_t i = 0; i < list->count; i++) {
        const grn_annotation *column = list->items[i];
        if (!column->labels || column->level_count < column->count)
            continue;
        const int rating =
            2 * grn_heading_has_only(
                    column->name,
                    "cell|cells|barcode|barcodes|bc|obs|sample|samples|index|id|ids|name|names") +
            (grn_kind_of_names(column->labels) == GRN_NAME_SAMPLE_ID);
        if (rating > best) {
            best = rating;
            chosen = i;
        }
    }
    if (chosen != NO_COLUMN)
        GRN_TRY(names_in(pool, list->items[chosen], names));
    grn_drop_annotation(list, chosen);
    return GRN_OK;
}
