#include <grn/gene_sets.h>
#include <stdlib.h>

#include "core/text.h"
#include "data/model.h"
#include "io/gene_list.h"
#include "io/table.h"

struct grn_gene_sets {
    grn_object object;
    int64_t count, *ends, *genes;
};

typedef struct {
    grn_names *words;
    int64_t count, *ends, *lines;
} word_rows;

static bool is_number(const char *word)
{
    return *word && !word[strspn(word, "0123456789")];
}

/* Such as DREAM4's "G_i" "G_j": a first row that holds no gene and no number. */
static bool is_header(const grn_table *table, const grn_names *genes)
{
    for (int64_t i = 0; i < table->count; i++)
        if (grn_names_find(genes, table->fields[i]) >= 0 ||
            !grn_text_is(table->fields[i], "g-i|g-j|gene|genes|gene1|gene2|gene3|gene-1|gene-2|"
                                           "gene-a|gene-b|knockout|knockouts"))
            return false;
    return table->count > 0;
}

static grn_status read_words(grn_pool *pool, grn_table *table, const grn_names *genes,
                             word_rows *rows)
{
    int64_t end_capacity = 0, line_capacity = 0;
    *rows = (word_rows){0};
    GRN_TRY(grn_names_new(pool, &rows->words));
    if (is_header(table, genes))
        GRN_TRY(grn_table_next(table));
    for (; table->count > 0; rows->count++) {
        for (int64_t i = 0; i < table->count; i++)
            GRN_TRY(grn_gene_cell_split(table->fields[i], genes, rows->words));
        GRN_GROW(pool, rows->ends, end_capacity, rows->count + 1);
        GRN_GROW(pool, rows->lines, line_capacity, rows->count + 1);
        rows->ends[rows->count] = rows->words->count;
        rows->lines[rows->count] = table->line;
        GRN_TRY(grn_table_next(table));
    }
    if (rows->count == 0)
        return GRN_FAIL_AT(pool->ctx, table->lines.path, 0, "the file names no genes");
    return GRN_OK;
}

static grn_status read_sets(grn_context *ctx, const grn_names *genes, const char *path,
                            grn_gene_sets **sets)
{
    GRN_SCRATCH(pool, ctx);
    grn_table table;
    word_rows rows;
    GRN_TRY(grn_table_open(&pool, path, &table));
    GRN_TRY(read_words(&pool, &table, genes, &rows));
    /* Numbers are positions only if no gene is named by one. */
    bool numbered = true;
    for (int64_t gene = 0; gene < genes->count; gene++)
        numbered = numbered && !is_number(genes->items[gene]);

    grn_gene_sets *made;
    GRN_NEW_OBJECT(&pool, made);
    GRN_NEW(&made->object.pool, made->genes, rows.words->count);
    made->count = rows.count;
    made->ends = rows.ends;
    grn_pool_move(&pool, &made->object.pool, rows.ends);
    for (int64_t row = 0, i = 0; row < rows.count; row++) {
        for (; i < rows.ends[row]; i++) {
            const char *word = rows.words->items[i];
            made->genes[i] = numbered && is_number(word) ? strtoll(word, NULL, 10) - 1
                                                         : grn_names_find(genes, word);
            if (!grn_in_range(made->genes[i], genes->count))
                return GRN_FAIL_AT(ctx, table.lines.path, rows.lines[row],
                                   "'%s' is not one of the %lld genes", word,
                                   (long long)genes->count);
        }
    }
    *sets = grn_retain(made);
    return GRN_OK;
}

grn_status grn_gene_sets_read_for_dataset(const grn_dataset *dataset, const char *path,
                                          grn_gene_sets **sets)
{
    GRN_REQUIRE(dataset, path && sets);
    return read_sets(dataset->object.pool.ctx, dataset->genes, path, sets);
}

grn_status grn_gene_sets_read_for_model(const grn_model *model, const char *path,
                                        grn_gene_sets **sets)
{
    GRN_REQUIRE(model, path && sets);
    return read_sets(model->object.pool.ctx, model->genes, path, sets);
}

void grn_gene_sets_free(grn_gene_sets *sets)
{
    grn_release(sets);
}

int64_t grn_gene_sets_count(const grn_gene_sets *sets)
{
    return sets ? sets->count : 0;
}

const int64_t *grn_gene_sets_genes(const grn_gene_sets *sets, int64_t set)
{
    return sets && grn_in_range(set, sets->count) ? sets->genes + (set ? sets->ends[set - 1] : 0)
                                                  : NULL;
}

int64_t grn_gene_sets_size(const grn_gene_sets *sets, int64_t set)
{
    const int64_t *genes = grn_gene_sets_genes(sets, set);
    return genes ? sets->genes + sets->ends[set] - genes : 0;
}
