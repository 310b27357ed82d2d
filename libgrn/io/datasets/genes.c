#include "io/datasets/genes.h"

#include "core/text.h"

static const char GENE_TYPE[] = "gene-expression";

bool grn_has_gene_type(const grn_names *types)
{
    for (int64_t i = 0; i < types->count; i++)
        if (grn_text_is(types->items[i], GENE_TYPE))
            return true;
    return false;
}

/* Antibodies, guides and peaks are left out, if the file tells them from genes. Joining data sets
 * leaves no type to the genes that some of them lack. */
static grn_status place_features(grn_reading *reading, const grn_names *types, int64_t count)
{
    const bool tells_genes = types && grn_has_gene_type(types);
    int64_t *places, genes = 0;
    grn_names *others;
    grn_examples kinds = {0};
    GRN_NEW(reading->pool, places, count);
    GRN_TRY(grn_names_new(reading->pool, &others));
    for (int64_t i = 0; i < count; i++) {
        const bool is_other =
            types && !grn_is_missing(types->items[i]) && !grn_text_is(types->items[i], GENE_TYPE);
        places[i] = is_other && tells_genes ? -1 : genes++;
        if (is_other)
            GRN_TRY(grn_names_intern(others, types->items[i], NULL));
    }
    reading->places = places;
    for (int64_t i = 0; i < others->count; i++)
        grn_examples_add(&kinds, others->items[i]);
    if (!tells_genes && kinds.count)
        grn_log(reading->pool->ctx, GRN_LOG_WARNING,
                "%s: no feature has the type Gene Expression, so all are used: %s", reading->path,
                kinds.text);
    if (genes == count)
        return GRN_OK;
    grn_log(reading->pool->ctx, GRN_LOG_NOTE,
            "%s: %lld of %lld features are not Gene Expression, and are left out: %s",
            reading->path, (long long)(count - genes), (long long)count, kinds.text);
    return GRN_READING_FACT(reading, "features left out", "%lld of %lld: %s",
                            (long long)(count - genes), (long long)count, kinds.text);
}

static grn_status keep_genes(const grn_reading *reading, const grn_names *all, grn_names **kept)
{
    GRN_TRY(grn_names_new(reading->pool, kept));
    for (int64_t i = 0; i < all->count; i++)
        if (reading->places[i] >= 0)
            GRN_TRY(grn_names_append(*kept, all->items[i]));
    return GRN_OK;
}

/* Each of `genes` takes the annotations of the first of the `count` rows that is placed there. */
static grn_status move_annotations(grn_reading *reading, const int64_t *places, int64_t count,
                                   int64_t genes)
{
    const grn_annotations by_row = reading->annotations[GRN_AXIS_GENES];
    int64_t *rows;
    if (genes == count || by_row.count == 0)
        return GRN_OK;
    GRN_NEW(reading->pool, rows, genes);
    for (int64_t row = count - 1; row >= 0; row--)
        if (places[row] >= 0)
            rows[places[row]] = row;
    reading->annotations[GRN_AXIS_GENES] = (grn_annotations){0};
    return grn_annotations_take(reading->pool, &by_row, rows, genes,
                                &reading->annotations[GRN_AXIS_GENES]);
}

/* How often each name occurs, at its first place; and those that occur more than once. */
static grn_status count_uses(grn_pool *pool, const grn_names *names, int64_t **uses,
                             grn_examples *repeated)
{
    GRN_NEW(pool, *uses, names->count);
    for (int64_t i = 0; i < names->count; i++)
        if (++(*uses)[grn_names_find(names, names->items[i])] == 2)
            grn_examples_add(repeated, names->items[i]);
    return GRN_OK;
}

static grn_status report_repeats(grn_reading *reading, const grn_examples *repeated,
                                 const char *action)
{
    if (repeated->count == 0)
        return GRN_OK;
    grn_log(reading->pool->ctx, GRN_LOG_NOTE, "%s: gene names that repeat are %s (%lld): %s",
            reading->path, action, (long long)repeated->count, repeated->text);
    return GRN_READING_FACT(reading, "duplicates", "%lld %s: %s", (long long)repeated->count,
                            action, repeated->text);
}

/* Every holder of a repeated symbol is renamed, so that names do not depend on the order. */
static grn_status add_ids(grn_reading *reading, const grn_names *all_ids)
{
    const grn_names *symbols = reading->genes;
    grn_names *ids, *genes;
    int64_t *uses;
    grn_examples repeated = {0};
    GRN_TRY(keep_genes(reading, all_ids, &ids));
    GRN_TRY(count_uses(reading->pool, symbols, &uses, &repeated));
    GRN_TRY(grn_names_new(reading->pool, &genes));
    for (int64_t i = 0; i < symbols->count; i++) {
        const char *name = symbols->items[i];
        char joined[GRN_MESSAGE_SIZE];
        if (uses[grn_names_find(symbols, name)] > 1 && *ids->items[i] &&
            strcmp(name, ids->items[i]) != 0) {
            grn_format(reading->pool->ctx, joined, sizeof joined, "%s_%s", name, ids->items[i]);
            name = joined;
        }
        GRN_TRY(grn_names_append(genes, name));
    }
    reading->genes = genes;
    return grn_names_repeat(genes) < 0
               ? report_repeats(reading, &repeated, "made unique as SYMBOL_ID")
               : GRN_OK;
}

/* A gene that lacks the chosen kind of name has the other, unless that is NULL. */
static grn_status take_names(grn_reading *reading, const grn_names *chosen, const grn_names *other,
                             bool has_types)
{
    grn_names *genes;
    reading->genes = chosen;
    if (!has_types && (!other || grn_names_find(chosen, "") < 0))
        return grn_pool_hold(reading->pool, chosen);
    GRN_TRY(grn_names_new(reading->pool, &genes));
    for (int64_t i = 0; i < chosen->count; i++)
        if (reading->places[i] >= 0)
            GRN_TRY(grn_names_append(genes, other && !*chosen->items[i] ? other->items[i]
                                                                        : chosen->items[i]));
    reading->genes = genes;
    return GRN_OK;
}

grn_status grn_name_features(grn_reading *reading, grn_features features)
{
    const bool both = features.symbols && features.ids;
    const bool by_id =
        both ? reading->request->by_id && !*reading->request->gene_column : !features.symbols;
    const grn_names *chosen = by_id ? features.ids : features.symbols;
    const grn_names *other = by_id ? features.symbols : features.ids;
    GRN_TRY(place_features(reading, features.types, chosen->count));
    GRN_TRY(take_names(reading, chosen, other, features.types != NULL));
    const grn_names *genes = reading->genes;
    GRN_TRY(move_annotations(reading, reading->places, chosen->count, genes->count));
    const char *column = reading->request->gene_column, *kind = by_id ? "ids" : "symbols";
    if (both || *column)
        GRN_TRY(GRN_READING_FACT(reading, "gene names", "%s, such as %s", *column ? column : kind,
                                 genes->items[0]));
    return !both || by_id || reading->request->duplicates != GRN_DUPLICATES_ERROR
               ? GRN_OK
               : add_ids(reading, features.ids);
}

static grn_status refuse_repeat(const grn_reading *reading, int64_t repeat)
{
    static const char advice[] = "rename one, or give --duplicates sum, first or suffix";
    const char *name = reading->genes->items[repeat];
    const int64_t first = grn_names_find(reading->genes, name);
    if (reading->gene_lines)
        return GRN_READING_FAIL(reading, reading->gene_lines[repeat],
                                "duplicate gene name: '%s' is also on line %lld; %s", name,
                                (long long)reading->gene_lines[first], advice);
    return GRN_READING_FAIL(reading, reading->header_line,
                            "duplicate gene name: '%s' is both gene %lld and gene %lld; %s", name,
                            (long long)first + 1, (long long)repeat + 1, advice);
}

/* NAME, NAME-1, NAME-2 and so on, passing over names that are taken. */
static grn_status add_suffixes(const grn_names *names, grn_names *distinct)
{
    GRN_SCRATCH(pool, distinct->object.pool.ctx);
    int64_t *last;
    GRN_NEW(&pool, last, names->count);
    for (int64_t i = 0; i < names->count; i++) {
        const int64_t first = grn_names_find(names, names->items[i]);
        const char *name = names->items[i];
        char numbered[GRN_MESSAGE_SIZE];
        while (first != i &&
               (grn_names_find(names, name) >= 0 || grn_names_find(distinct, name) >= 0)) {
            grn_format(pool.ctx, numbered, sizeof numbered, "%.2000s-%lld", names->items[i],
                       (long long)++last[first]);
            name = numbered;
        }
        GRN_TRY(grn_names_append(distinct, name));
    }
    return GRN_OK;
}

static grn_status merge(grn_reading *reading, grn_names *distinct)
{
    int64_t *places;
    GRN_NEW(reading->pool, places, reading->genes->count);
    for (int64_t i = 0; i < reading->genes->count; i++) {
        const int64_t earlier = distinct->count;
        GRN_TRY(grn_names_intern(distinct, reading->genes->items[i], &places[i]));
        if (places[i] < earlier && reading->request->duplicates == GRN_DUPLICATES_FIRST)
            places[i] = -1;
    }
    GRN_TRY(move_annotations(reading, places, reading->genes->count, distinct->count));
    return grn_matrix_buffer_merge_rows(&reading->matrix, places, distinct->count);
}

grn_status grn_resolve_duplicates(grn_reading *reading)
{
    static const char *const actions[] = {[GRN_DUPLICATES_SUM] = "summed",
                                          [GRN_DUPLICATES_FIRST] = "kept the first time only",
                                          [GRN_DUPLICATES_SUFFIX] = "given suffixes"};
    const grn_duplicates rule = reading->request->duplicates;
    const int64_t unnamed = grn_names_find(reading->genes, ""),
                  repeat = grn_names_repeat(reading->genes);
    if (unnamed >= 0 && reading->gene_lines)
        return GRN_READING_FAIL(reading, reading->gene_lines[unnamed], "the gene has no name");
    if (unnamed >= 0)
        return GRN_READING_FAIL(reading, reading->header_line, "gene %lld has no name",
                                (long long)unnamed + 1);
    if (repeat < 0)
        return GRN_OK;
    if (rule == GRN_DUPLICATES_ERROR)
        return refuse_repeat(reading, repeat);
    grn_names *distinct;
    int64_t *uses;
    grn_examples repeated = {0};
    GRN_TRY(count_uses(reading->pool, reading->genes, &uses, &repeated));
    GRN_TRY(grn_names_new(reading->pool, &distinct));
    GRN_TRY(rule == GRN_DUPLICATES_SUFFIX ? add_suffixes(reading->genes, distinct)
                                          : merge(reading, distinct));
    reading->genes = distinct;
    reading->gene_lines = NULL;
    return report_repeats(reading, &repeated, actions[rule]);
}
