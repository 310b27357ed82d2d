#include "io/gene_list.h"

#include <grn/gene_list.h>

#include "data/spellings.h"

enum {
    MOST_TITLES = 5,
    WIDEST = 256 /* for a list with columns */
};

/* The rows as they were read, of which the first may prove to be a header. */
typedef struct {
    grn_names *texts;
    int64_t *ends, count, capacity, widest;
} cells;

static const char *cell_at(const cells *rows, int64_t row, int64_t place)
{
    const int64_t start = row ? rows->ends[row - 1] : 0;
    return grn_in_range(place, rows->ends[row] - start) ? rows->texts->items[start + place] : "";
}

static bool is_heading(const char *text)
{
    /* TF, TG and SRC are genes too, and so is gene1 in many a simulation. */
    if (strlen(text) <= 3 || strpbrk(text, "0123456789"))
        return grn_text_is(text, "tfs|id");
    return grn_heading_on(text, GRN_TOPIC_REGULATOR) == GRN_STATES ||
           grn_heading_on(text, GRN_TOPIC_TARGET) == GRN_STATES ||
           grn_heading_on(text, GRN_TOPIC_GENE) == GRN_STATES || grn_text_is(text, "name");
}

static bool has_heading(const grn_table *table)
{
    bool found = false;
    for (int64_t i = 0; i < GRN_MIN(table->count, WIDEST); i++)
        found = found || is_heading(table->fields[i]);
    return found;
}

/* Titles are narrower than the header below them, or have gaps. */
static bool is_below_titles(const grn_table *table, const cells *rows)
{
    if (!grn_in_range(rows->count - 1, MOST_TITLES) || table->count < 2)
        return false;
    for (int64_t row = 0; row < rows->count; row++) {
        bool has_gap = false;
        for (int64_t place = 0; place < table->count; place++)
            has_gap |= !*cell_at(rows, row, place);
        if (!has_gap)
            return false;
    }
    return has_heading(table) || grn_table_find(table, "tf") >= 0;
}

static grn_status read_cells(grn_pool *pool, grn_table *table, cells *rows, grn_list *list)
{
    GRN_TRY(grn_names_new(pool, &rows->texts));
    while (table->count > 0) {
        if (is_below_titles(table, rows)) {
            GRN_TRY(grn_names_new(pool, &rows->texts));
            rows->count = rows->widest = 0;
            list->is_ragged = false;
        }
        /* R and pandas write row numbers first, under an empty cell; and R calls a vector x. */
        if (rows->count == 0)
            list->has_header = !*table->fields[0] || has_heading(table) ||
                               (table->count == 1 && strcmp(table->fields[0], "x") == 0);
        GRN_GROW(table->lines.pool, rows->ends, rows->capacity, rows->count + 1);
        for (int64_t i = 0; i < table->count; i++)
            GRN_TRY(grn_names_append(rows->texts, table->fields[i]));
        rows->ends[rows->count++] = rows->texts->count;
        rows->widest = GRN_MAX(rows->widest, table->count);
        list->is_ragged |= table->count != rows->ends[0];
        GRN_TRY(grn_table_next(table));
    }
    return GRN_OK;
}

/* A word such as "regulator" may describe every gene, and then heads nothing. */
static bool repeats_a_heading(const grn_columns *columns)
{
    for (int64_t place = 1; place < columns->count; place++) {
        const grn_column *column = &columns->items[place];
        if (is_heading(column->heading) && grn_names_find(column->texts, column->heading) >= 0)
            return !is_heading(columns->items[0].heading) && *columns->items[0].heading;
    }
    return false;
}

static grn_status make_columns(const cells *rows, bool has_header, int64_t shift, int64_t width,
                               grn_columns *columns)
{
    for (int64_t place = 0; place < width; place++) {
        grn_names *texts;
        GRN_TRY(grn_names_new(columns->pool, &texts));
        for (int64_t row = has_header; row < rows->count; row++)
            GRN_TRY(grn_names_append(texts, cell_at(rows, row, place)));
        GRN_TRY(grn_columns_add(columns, has_header ? cell_at(rows, 0, place - shift) : "", texts));
    }
    return GRN_OK;
}

/* Below a header of unknown words, some column is of another kind than its first cell. */
static bool starts_with_headings(const grn_columns *columns)
{
    for (int64_t place = 0; columns->count > 1 && place < columns->count; place++) {
        const grn_column *column = &columns->items[place];
        if (column->texts->count > 0 && grn_text_is(column->heading, "tf"))
            return true;
        if (place > 0 && column->texts->count > 1 && grn_column_has_plain_heading(column))
            return true;
        if (place > 0 && column->texts->count > 1 && column->kind != GRN_NAME_OTHER &&
            column->kind != GRN_NAME_WORD && column->kind != GRN_NAME_MISSING &&
            grn_kind_of_name(columns->pool->ctx, column->heading) >= GRN_NAME_WORD)
            return true;
        if (place > 0 && grn_column_is_flags(column) && *column->heading &&
            grn_text_flag(column->heading) < 0)
            return true;
    }
    return false;
}

grn_status grn_list_read(grn_pool *pool, const char *path, grn_list **list)
{
    *list = NULL;
    if (!*path)
        return GRN_OK;
    GRN_SCRATCH(scratch, pool->ctx);
    grn_table table;
    cells rows = {0};
    grn_list *made;
    GRN_NEW(pool, made, 1);
    GRN_TRY(grn_table_open(&scratch, path, &table));
    const grn_columns none = {.pool = pool, .path = table.lines.path, .line = table.line};
    GRN_TRY(read_cells(pool, &table, &rows, made));
    const int64_t width = GRN_MIN(rows.widest, WIDEST), first_width = rows.count ? rows.ends[0] : 0,
                  shift = first_width == table.width - 1;
    made->all = rows.texts;
    made->columns = none;
    GRN_TRY(make_columns(&rows, rows.count > 0, shift, width, &made->columns));
    made->has_header = (made->has_header || starts_with_headings(&made->columns)) &&
                       !repeats_a_heading(&made->columns);
    if (!made->has_header) {
        made->columns = none;
        GRN_TRY(make_columns(&rows, false, 0, width, &made->columns));
    }
    if (made->has_header) {
        GRN_TRY(grn_names_from(pool, rows.texts->items + first_width,
                               rows.texts->count - first_width, NULL, &rows.texts));
        made->all = rows.texts;
    }
    *list = made;
    return GRN_OK;
}

typedef struct {
    const grn_list *list;
    grn_topic role;
    const grn_names *genes;
    int64_t *ratings;
} search;

static bool could_name_genes(const grn_list *list, int64_t place)
{
    const grn_column *column = &list->columns.items[place];
    if (list->columns.count == 1)
        return true;
    const bool numbers_rows = place == 0 && list->has_header && !*column->heading &&
                              column->kind == GRN_NAME_INTEGER &&
                              (grn_column_counts_rows(column) || is_heading(column[1].heading) ||
                               strcmp(column[1].heading, "x") == 0);
    return !numbers_rows && column->kind != GRN_NAME_DECIMAL &&
           (column->kind != GRN_NAME_MISSING || list->has_header) &&
           ((place == 0 && !list->has_header) || !grn_column_is_flags(column));
}

/* What a column's heading says of it. */
enum {
    OTHER_END = 1,
    UNHEADED,
    ANY_GENES,
    OWN_ROLE
};

static int64_t rate_heading(const search *job, const grn_column *column)
{
    const grn_statement as_regulators = grn_column_on(column, GRN_TOPIC_REGULATOR),
                        as_targets = grn_column_on(column, GRN_TOPIC_TARGET);
    if (as_regulators == GRN_STATES && !grn_text_is(column->heading, "source"))
        return job->role == GRN_TOPIC_TARGET      ? OTHER_END
               : job->role == GRN_TOPIC_REGULATOR ? OWN_ROLE
                                                  : ANY_GENES;
    if (as_targets == GRN_STATES)
        return job->role == GRN_TOPIC_REGULATOR ? OTHER_END
               : job->role == GRN_TOPIC_TARGET  ? OWN_ROLE
                                                : ANY_GENES;
    return is_heading(column->heading) ? ANY_GENES : UNHEADED;
}

/* Ids beside the column that is headed for the role are other names for the same genes. */
static bool renames(const grn_column *column, const grn_column *headed)
{
    return column->kind != headed->kind && headed->kind != GRN_NAME_MISSING &&
           grn_distinct_share(column->texts) <= grn_distinct_share(headed->texts);
}

/* Chooses by the data's genes, among the columns that hold at least half as many as any. */
static int64_t rate_by_matches(const search *job, int64_t headed)
{
    const grn_columns *columns = &job->list->columns;
    int64_t most = 0;
    for (int64_t place = 0; place < columns->count; place++) {
        const grn_column *column = &columns->items[place];
        const bool allowed = headed < 0 || rate_heading(job, column) == OWN_ROLE ||
                             renames(column, &columns->items[headed]);
        job->ratings[place] = allowed && could_name_genes(job->list, place)
                                  ? grn_column_matches(column, job->genes)
                                  : 0;
        most = GRN_MAX(most, job->ratings[place]);
    }
    for (int64_t place = 0; place < columns->count; place++) {
        const int64_t heading = rate_heading(job, &columns->items[place]);
        const bool is_enough = 2 * job->ratings[place] >= most || heading > UNHEADED || place == 0;
        job->ratings[place] = job->ratings[place] > 0 && is_enough ? heading : 0;
    }
    return most;
}

/* Sets `place` to -1 if every cell is a name. */
static grn_status choose_column(const search *job, int64_t *place)
{
    const grn_list *list = job->list;
    const grn_columns *columns = &list->columns;
    int64_t rival;
    for (int64_t i = 0; i < columns->count; i++) {
        const grn_column *column = &columns->items[i];
        job->ratings[i] =
            could_name_genes(list, i)
                ? 2 * rate_heading(job, column) +
                      (list->has_header && grn_heading_has(column->heading, "symbol|symbols"))
                : 0;
    }
    *place = GRN_MAX(grn_columns_best(columns, job->ratings, &rival), 0);
    if (!list->has_header && columns->count > 1 && columns->items[0].texts->count == 1) {
        *place = -1;
        return GRN_OK;
    }
    const bool is_headed = rate_heading(job, &columns->items[*place]) == OWN_ROLE;
    if (rate_by_matches(job, is_headed ? *place : -1) == 0)
        return GRN_OK;
    *place = grn_columns_best(columns, job->ratings, &rival);
    if (rival < 0)
        return GRN_OK;
    if (!list->has_header && list->is_ragged) {
        *place = -1;
        return GRN_OK;
    }
    /* An edge list repeats its regulators, and has them first. */
    if (job->role == GRN_TOPIC_REGULATOR && grn_names_repeat(columns->items[*place].texts) >= 0 &&
        !list->has_header)
        return GRN_OK;
    return grn_columns_refuse(columns, *place, rival, "the list's genes",
                              "list-column, or give --list-column all");
}

/* A column such as "Is TF?" says which rows belong. Any other of yes and no might too. */
static grn_status find_verdicts(const search *job, bool is_named, int64_t *place)
{
    const grn_columns *columns = &job->list->columns;
    int64_t doubtful = -1;
    for (*place = 0; job->list->has_header && columns->count > 1 && *place < columns->count;
         ++*place) {
        const grn_column *column = &columns->items[*place];
        if (!grn_column_is_flags(column))
            continue;
        if (grn_column_on(column, job->role) == GRN_STATES && job->role != GRN_TOPIC_GENE)
            return GRN_OK;
        bool seen[2] = {false, false};
        for (int64_t row = 0; row < column->texts->count; row++)
            seen[grn_text_flag(column->texts->items[row]) == 1] = true;
        if (doubtful < 0 && seen[0] && seen[1] && job->role == GRN_TOPIC_REGULATOR)
            doubtful = *place;
    }
    *place = -1;
    if (doubtful < 0 || is_named)
        return GRN_OK;
    return GRN_FAIL_AT(
        columns->pool->ctx, columns->path, columns->line,
        "the column '%.60s' may say which rows are regulators; if so, head it 'is TF', "
        "and to take every row, name the genes' column with --list-column",
        columns->items[doubtful].heading);
}

grn_status grn_list_names(grn_pool *pool, const grn_list *list, grn_topic role, const char *column,
                          const grn_names *genes, grn_names **names)
{
    *names = NULL;
    if (!list)
        return GRN_OK;
    const grn_columns *columns = &list->columns;
    search job = {.list = list, .role = role, .genes = genes};
    int64_t place = -1, verdicts;
    GRN_NEW(pool, job.ratings, columns->count);
    GRN_TRY(grn_names_new(pool, names));
    /* The option serves every list of a run, and one of a single column leaves no choice. */
    const bool is_named = *column && columns->count > 1;
    if (is_named && (!grn_text_is(column, "all") || grn_columns_find(columns, column) >= 0))
        GRN_TRY(grn_columns_named(columns, "list-column", column, &place));
    else if (!is_named && columns->count > 0)
        GRN_TRY(choose_column(&job, &place));
    GRN_TRY(find_verdicts(&job, is_named, &verdicts));
    const grn_names *texts = place < 0 ? list->all : columns->items[place].texts;
    for (int64_t row = 0; row < texts->count; row++)
        if (*texts->items[row] && (verdicts < 0 || place < 0 ||
                                   grn_text_flag(columns->items[verdicts].texts->items[row]) == 1))
            GRN_TRY(grn_names_intern(*names, texts->items[row], NULL));
    return (*names)->count ? GRN_OK
                           : GRN_FAIL_AT(pool->ctx, columns->path, 0, "the list has no names");
}

struct grn_gene_list {
    grn_object object;
    grn_names *names;
};

grn_status grn_gene_list_load(grn_context *ctx, const char *path, grn_topic role,
                              const char *column, const grn_names *genes, grn_gene_list **list)
{
    GRN_SCRATCH(pool, ctx);
    grn_gene_list *made;
    grn_list *file;
    GRN_NEW_OBJECT(&pool, made);
    GRN_TRY(grn_list_read(&pool, path, &file));
    GRN_TRY(grn_list_names(&made->object.pool, file, role, column, genes, &made->names));
    *list = grn_retain(made);
    return GRN_OK;
}

grn_status grn_gene_list_read(grn_context *context, const char *path, grn_gene_list **list)
{
    GRN_REQUIRE_IN(context, path && *path && list);
    return grn_gene_list_load(context, path, GRN_TOPIC_GENE, "", NULL, list);
}

void grn_gene_list_free(grn_gene_list *list)
{
    grn_release(list);
}

int64_t grn_gene_list_count(const grn_gene_list *list)
{
    return list ? list->names->count : 0;
}

const char *const *grn_gene_list_names(const grn_gene_list *list)
{
    return list ? list->names->items : NULL;
}

static bool is_gene(const void *genes, const char *text)
{
    return grn_names_find(genes, text) >= 0;
}

grn_status grn_gene_cell_split(const char *cell, const grn_names *genes, grn_names *pieces)
{
    return grn_label_split(cell, is_gene, genes, pieces);
}
