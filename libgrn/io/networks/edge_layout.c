#include "io/networks/edge_layout.h"

#include "io/networks/edge_tables.h"
#include "io/networks/listing.h"

enum {
    NAMED_WITHIN = 12,
    SIGNS_TRIED = 12,
    WIDEST_WITH_GENE = 4 /* a wider header with TF and gene is a matrix's */
};

static const grn_edge_layout NO_COLUMNS = {.regulator = -1,
                                           .target = -1,
                                           .score = -1,
                                           .sign = -1,
                                           .relation = -1,
                                           .raises = -1,
                                           .lowers = -1,
                                           .motif = -1};

/* Gene1, node_2 and V1 number the ends. */
static bool is_numbered(const char *heading, char digit)
{
    const char *number = strpbrk(heading, "0123456789");
    return number && number[0] == digit && !number[1] &&
           grn_heading_has_only(heading, "gene|node|protein|symbol|v|x");
}

static grn_statement on_end(const char *heading, grn_topic end)
{
    return is_numbered(heading, end == GRN_TOPIC_REGULATOR ? '1' : '2')
               ? GRN_STATES
               : grn_heading_on(heading, end);
}

static int64_t find_heading(const grn_table *table, grn_topic topic)
{
    for (int64_t i = 0; i < GRN_MIN(table->count, NAMED_WITHIN); i++)
        if (grn_heading_on(table->fields[i], topic) == GRN_STATES)
            return i;
    return -1;
}

static bool lacks_an_end(const grn_table *table)
{
    const char *second = grn_table_field(table, 1);
    return (on_end(table->fields[0], GRN_TOPIC_REGULATOR) == GRN_STATES ||
            on_end(table->fields[0], GRN_TOPIC_TARGET) == GRN_STATES) &&
           grn_text_is(second, "score|weight|importance|edgeweight|confidence|sign|type") &&
           table->count == 2;
}

/* A matrix may have genes called TF, to or gene2, so a word counts only beside its partner, and
 * not if the header goes on as a matrix's would. */
bool grn_is_edge_header(const grn_table *table)
{
    const int64_t regulator = find_heading(table, GRN_TOPIC_REGULATOR);
    const bool numbered = grn_table_find(table, "gene1|gene-1|node1|node-1") >= 0 &&
                          grn_table_find(table, "gene2|gene-2|node2|node-2") >= 0 &&
                          grn_table_find(table, "gene3|gene-3|node3|node-3|regulator|target") < 0;
    return numbered || lacks_an_end(table) ||
           (regulator >= 0 && grn_table_find(table, "target|targetgene|target-gene") >= 0) ||
           (grn_table_find(table, "from|source") >= 0 && grn_table_find(table, "to") >= 0) ||
           (regulator >= 0 && table->count <= WIDEST_WITH_GENE &&
            grn_table_find(table, "gene") >= 0);
}

/* Where these headings stand side by side, or -1. */
static int64_t find_headings(const grn_table *table, const char *const *headings, int64_t count)
{
    const int64_t first = grn_table_find(table, headings[0]);
    for (int64_t i = 0; i < count; i++)
        if (!grn_text_is(grn_table_field(table, first + i), headings[i]))
            return -1;
    return first;
}

/* Any other column could hold signs, and so needs weighing. */
static bool is_plain_decoupler_header(const grn_table *table)
{
    const int64_t first = !*table->fields[0], count = table->count - first,
                  most = GRN_COUNT(grn_decoupler_header);
    return (count == most || count == most - 1) &&
           find_headings(table, grn_decoupler_header, count) == first;
}

bool grn_is_decoupler_header(const grn_table *table)
{
    return grn_table_find(table, grn_decoupler_header[0]) >= 0 &&
           grn_table_find(table, grn_decoupler_header[1]) >= 0 &&
           grn_table_find(table, "weight|mor") >= 0;
}

bool grn_is_own_header(const grn_table *table, grn_edge_layout *layout)
{
    /* Row numbers may come before it, under an empty cell or, from R, under none. */
    const bool has_sign = !is_plain_decoupler_header(table);
    const int64_t own = GRN_COUNT(grn_own_header) - !has_sign,
                  first =
                      find_headings(table, has_sign ? grn_own_header : grn_decoupler_header, own),
                  shift = table->count == table->width - 1;
    if (first < 0)
        return false;
    *layout = NO_COLUMNS;
    layout->regulator = first + shift;
    layout->target = layout->regulator + 1;
    layout->score = layout->regulator + 2;
    layout->sign = has_sign ? layout->regulator + 3 : -1;
    layout->first_extra = layout->regulator + own;
    layout->width = table->count + shift;
    layout->has_header = layout->ends_are_stated = true;
    return true;
}

/* Whether at least a third of its values are signs, and not a gene or two that is spelled so. */
static bool has_signs(const grn_column *column)
{
    const int64_t count = column->texts->count, tried = GRN_MIN(count, SIGNS_TRIED);
    int64_t signs = 0;
    int8_t sign;
    for (int64_t i = 0; i < tried && !grn_column_is_numeric(column); i++)
        signs += grn_sign_parse(column->texts->items[i * count / tried], &sign);
    return signs > 0 && 3 * signs >= tried;
}

/* Whether its values are 1, 0 and -1, with some of the last. */
static bool has_units(const grn_column *column)
{
    bool negative = false;
    for (int64_t row = 0; row < column->texts->count; row++) {
        const char *text = column->texts->items[row];
        if (!grn_is_missing(text) &&
            !grn_text_is(text + (*text == '-' || *text == '+'), "0|1|0.0|1.0"))
            return false;
        negative |= *text == '-';
    }
    return negative;
}

bool grn_column_has_names(const grn_column *column)
{
    /* T, N and y are genes too. */
    return !grn_column_is_numeric(column) && column->kind != GRN_NAME_MISSING &&
           !has_signs(column) &&
           !(grn_column_is_flags(column) && strlen(column->texts->items[0]) > 1);
}

/* Even one that cannot be read, such as "about 5", which must then be an error and not a header. */
static bool could_be_value(const char *text)
{
    int8_t sign;
    const char *last_word = strrchr(text, ' ');
    if (grn_heading_on(text, GRN_TOPIC_P_VALUE) || grn_heading_on(text, GRN_TOPIC_SIGN))
        return false;
    return grn_is_missing(text) || strchr("0123456789+-.,#=<>~", *text) ||
           (last_word && strchr("0123456789", last_word[1])) ||
           strncmp(text, "\xef\xbc", 2) == 0 /* full-width digits */ ||
           grn_text_is(text, "inf|infinity") || grn_text_flag(text) >= 0 ||
           grn_sign_parse(text, &sign);
}

static bool has_family(const grn_context *ctx, const grn_column *column)
{
    const uint64_t family = grn_name_family(ctx, column->heading);
    for (int64_t row = 0; row < column->texts->count; row++)
        if (grn_name_family(ctx, column->texts->items[row]) == family)
            return true;
    return false;
}

/* Whether the text above a column of names is a heading, and not one more of them. */
static bool heads_names(const grn_context *ctx, const grn_column *column)
{
    const char *heading = column->heading;
    if (*heading && strchr("0123456789", heading[strlen(heading) - 1])) /* such as ENSG1 or TF7 */
        return (is_numbered(heading, '1') || is_numbered(heading, '2')) && !has_family(ctx, column);
    return grn_column_has_plain_heading(column) ||
           (!has_family(ctx, column) &&
            (on_end(column->heading, GRN_TOPIC_REGULATOR) == GRN_STATES ||
             on_end(column->heading, GRN_TOPIC_TARGET) == GRN_STATES ||
             grn_column_on(column, GRN_TOPIC_GENE) == GRN_STATES));
}

static bool has_header(const grn_table *table, const grn_columns *columns,
                       const grn_network_request *request)
{
    const char *const named[] = {request->regulator, request->target, request->score,
                                 request->sign};
    for (int64_t i = 0; i < GRN_COUNT(named); i++)
        if (named[i][strspn(named[i], "0123456789")] && grn_columns_find(columns, named[i]) >= 0)
            return true;
    int64_t headed = 0, values = 0;
    for (int64_t place = 0; place < columns->count; place++) {
        const grn_column *column = &columns->items[place];
        const bool is_third_alone = place == 2 && column->texts->count == 0;
        if (grn_column_has_names(column) || column->kind == GRN_NAME_MISSING)
            headed += heads_names(columns->pool->ctx, column);
        if (grn_column_has_names(column) || !*column->heading ||
            (column->kind == GRN_NAME_MISSING && !has_signs(column) && !is_third_alone))
            continue;
        if (could_be_value(column->heading))
            values += grn_text_flag(column->heading) < 0 || grn_column_is_flags(column);
        else if (place >= 2 || column->kind == GRN_NAME_DECIMAL ||
                 on_end(column->heading, GRN_TOPIC_TARGET) == GRN_STATES)
            return true;
    }
    /* Only a header leaves the corner empty, as pandas does above its row numbers. */
    return (headed >= 2 && values == 0) || !*table->fields[0];
}

typedef struct {
    const grn_columns *columns;
    const grn_network_request *request;
    grn_edge_layout *layout;
    int64_t *ratings;
} search;

static bool is_taken(const grn_edge_layout *layout, int64_t place)
{
    return place == layout->regulator || place == layout->target || place == layout->score ||
           place == layout->sign || place == layout->relation || place == layout->raises ||
           place == layout->lowers;
}

static bool is_row_index(const search *job, int64_t place)
{
    const grn_column *first = job->columns->items;
    if (place > 0 || job->columns->count < 3 || first->kind != GRN_NAME_INTEGER)
        return false;
    if (job->layout->has_header)
        return !*first->heading || grn_column_on(first, GRN_TOPIC_INDEX) == GRN_STATES;
    return grn_column_has_names(first + 1) && grn_column_has_names(first + 2);
}

/* What a column gains as an end of the edges. Each outweighs what follows it. */
enum {
    FOR_HEADING = 16,
    FOR_MATCHES = 8,
    FOR_SYMBOLS = 4,
    FOR_NAMES = 2
};

/* Among columns that are headed as one end, those that match the other input come first, and then
 * genes' symbols, other names and ids. "Source" may also say where an edge was found. */
static int64_t rate_stated_end(const search *job, const grn_column *column, grn_topic end)
{
    const grn_statement statement = on_end(column->heading, end);
    const bool has_names = grn_column_has_names(column);
    if (statement == GRN_SILENT || (statement == GRN_MENTIONS && !has_names) ||
        column->kind == GRN_NAME_DECIMAL || grn_heading_has(column->heading, "is"))
        return 0;
    const bool is_id =
        !has_names || column->kind != GRN_NAME_WORD || grn_heading_has(column->heading, "id|ids");
    const bool is_symbol = !is_id && grn_heading_has(column->heading, "gene|symbol|genesymbol");
    const int64_t standing = statement == GRN_MENTIONS                ? 1
                             : grn_text_is(column->heading, "source") ? 2
                                                                      : 3;
    const bool yields = standing == 2 && grn_columns_find(job->columns, "source-genesymbol") >= 0;
    const bool matches = grn_column_matches(column, job->request->genes) > 0;
    return (statement == GRN_STATES ? FOR_HEADING : 0) + (matches ? FOR_MATCHES : 0) +
           (yields ? 1 : standing) +
           (is_symbol ? FOR_SYMBOLS
            : is_id   ? 0
                      : FOR_NAMES);
}

/* For an end that no heading names. `other` is the other end, if that is known. */
static int64_t rate_unstated_end(const search *job, int64_t place, int64_t other)
{
    const grn_column *column = &job->columns->items[place];
    const bool is_headed = grn_column_on(column, GRN_TOPIC_GENE) == GRN_STATES;
    if (is_row_index(job, place) || (has_signs(column) && job->columns->count > 2))
        return 0;
    if (job->layout->has_header &&
        (column->kind == GRN_NAME_DECIMAL || grn_column_on(column, GRN_TOPIC_SCORE) == GRN_STATES ||
         grn_column_on(column, GRN_TOPIC_SIGN) == GRN_STATES))
        return 0;
    if (other < 0)
        return 1 + is_headed;
    const grn_column *partner = &job->columns->items[other];
    const bool matches = grn_column_matches(column, job->request->genes) > 0 &&
                         grn_column_has_names(column) == grn_column_has_names(partner),
               is_alike = grn_column_is_numeric(column) == grn_column_is_numeric(partner);
    return 1 + (matches ? FOR_MATCHES : 0) + (is_headed ? FOR_SYMBOLS : 0) +
           (is_alike ? FOR_NAMES : 0) + (job->layout->has_header && column->kind == partner->kind);
}

static grn_status find_stated_end(const search *job, grn_topic end, int64_t *found)
{
    int64_t rival;
    for (int64_t place = 0; place < job->columns->count; place++)
        job->ratings[place] = is_taken(job->layout, place)
                                  ? 0
                                  : rate_stated_end(job, &job->columns->items[place], end);
    *found = grn_columns_best(job->columns, job->ratings, &rival);
    if (rival < 0)
        return GRN_OK;
    return end == GRN_TOPIC_REGULATOR
               ? grn_columns_refuse(job->columns, *found, rival, "the regulators",
                                    "regulator-column")
               : grn_columns_refuse(job->columns, *found, rival, "the targets", "target-column");
}

/* Without a header the ends come first, so only under one can a later column be a rival. */
static grn_status find_unstated_end(const search *job, int64_t other, int64_t *found)
{
    int64_t rival;
    for (int64_t place = 0; place < job->columns->count; place++)
        job->ratings[place] =
            is_taken(job->layout, place) ? 0 : rate_unstated_end(job, place, other);
    *found = grn_columns_best(job->columns, job->ratings, &rival);
    if (*found < 0)
        return GRN_FAIL_AT(job->columns->pool->ctx, job->columns->path, job->columns->line,
                           "a network needs a regulator and a target on each row");
    if (other < 0 || rival < 0 || !job->layout->has_header ||
        !grn_column_has_names(&job->columns->items[rival]))
        return GRN_OK;
    return grn_columns_refuse(job->columns, *found, rival, "one end of the edges",
                              "regulator-column, and the other end with --target-column");
}

static grn_status find_ends(const search *job)
{
    grn_edge_layout *layout = job->layout;
    if (layout->regulator < 0)
        GRN_TRY(find_stated_end(job, GRN_TOPIC_REGULATOR, &layout->regulator));
    if (layout->target < 0)
        GRN_TRY(find_stated_end(job, GRN_TOPIC_TARGET, &layout->target));
    layout->ends_are_stated = layout->regulator >= 0 || layout->target >= 0;
    if (layout->regulator < 0)
        GRN_TRY(find_unstated_end(job, layout->target, &layout->regulator));
    if (layout->target < 0)
        GRN_TRY(find_unstated_end(job, layout->regulator, &layout->target));
    return GRN_OK;
}

static bool is_numbers(const grn_column *column)
{
    return grn_column_is_numeric(column) && !has_units(column) && !grn_column_is_flags(column);
}

enum {
    POSSIBLE_SIGN = 1, /* such as a type of interaction, whose signs may come later */
    UNHEADED_SIGN,
    HEADED_SIGN,
    USUAL_SIGN
};

static int64_t rate_sign(const search *job, const grn_column *column)
{
    const grn_statement statement = grn_column_on(column, GRN_TOPIC_SIGN);
    if (grn_heading_has(column->heading, "strand") ||
        grn_column_on(column, GRN_TOPIC_SCORE) == GRN_STATES)
        return 0;
    if (grn_text_is(column->heading, "sign|effect|beta-sign-sum|mor"))
        return USUAL_SIGN;
    if (statement == GRN_STATES && (has_signs(column) || has_units(column) ||
                                    (grn_column_is_numeric(column) && grn_column_is_flags(column))))
        return HEADED_SIGN;
    if (has_signs(column) || (job->layout->has_header && has_units(column)))
        return UNHEADED_SIGN;
    return statement != GRN_SILENT && !grn_column_is_numeric(column) ? POSSIBLE_SIGN : 0;
}

static int64_t find_flags(const search *job, const char *words)
{
    for (int64_t place = 0; place < job->columns->count; place++) {
        const grn_column *column = &job->columns->items[place];
        if (!is_taken(job->layout, place) && grn_heading_has(column->heading, words) &&
            grn_column_is_flags(column))
            return place;
    }
    return -1;
}

static grn_status find_sign(const search *job)
{
    grn_edge_layout *layout = job->layout;
    int64_t rival;
    for (int64_t place = 0; place < job->columns->count; place++)
        job->ratings[place] =
            is_taken(layout, place) ? 0 : rate_sign(job, &job->columns->items[place]);
    const int64_t best = grn_columns_best(job->columns, job->ratings, &rival);
    if (rival >= 0 && job->ratings[best] > POSSIBLE_SIGN)
        return grn_columns_refuse(job->columns, best, rival, "the signs", "sign-column");
    if (best >= 0 &&
        (job->ratings[best] == USUAL_SIGN || grn_column_is_numeric(&job->columns->items[best])))
        layout->sign = best;
    else
        layout->relation = best;
    if (best < 0 || job->ratings[best] == POSSIBLE_SIGN) {
        layout->raises = find_flags(job, "stimulation|activation|activates|activator");
        layout->lowers = find_flags(job, "inhibition|repression|represses|repressor|inhibits");
    }
    return GRN_OK;
}

enum {
    UNHEADED_SCORE = 1, /* and p-values and ranks, which such a column may rival */
    LIKELY_SCORE,
    USUAL_SCORE
};

static int64_t rate_score(const search *job, int64_t place)
{
    const grn_edge_layout *layout = job->layout;
    const grn_column *column = &job->columns->items[place];
    const char *heading = column->heading;
    const bool is_next = place == GRN_MAX(layout->regulator, layout->target) + 1;
    const bool has_sign =
        layout->sign >= 0 || layout->raises >= 0 ||
        (layout->relation >= 0 && has_signs(&job->columns->items[layout->relation]));
    if (grn_column_has_names(column)) /* a grade is passed over, but any other text is a fault */
        return grn_text_is(heading, "score|weight|importance") ? USUAL_SCORE : 0;
    if (grn_text_is(heading, "score|weight|importance|edgeweight|edge-weight|confidence|"
                             "combined-confidences"))
        return USUAL_SCORE;
    if (is_row_index(job, place) || grn_column_on(column, GRN_TOPIC_GENE) ||
        on_end(heading, GRN_TOPIC_REGULATOR) || on_end(heading, GRN_TOPIC_TARGET) == GRN_STATES ||
        grn_heading_has(heading, "id|ids|pmid|pmids|pubmed|reference|year|index|directed|strand"))
        return 0;
    if (grn_column_on(column, GRN_TOPIC_P_VALUE) || grn_column_on(column, GRN_TOPIC_RANK))
        return UNHEADED_SCORE;
    if (grn_column_on(column, GRN_TOPIC_SCORE))
        return LIKELY_SCORE;
    /* Where an id follows the regulator's symbol, one follows the target's. */
    if (is_next && column->kind == GRN_NAME_INTEGER && layout->target == layout->regulator + 2 &&
        is_numbers(column - 2) && column[-2].kind == GRN_NAME_INTEGER)
        return 0;
    if (!is_numbers(column))
        return is_next && (column->kind != GRN_NAME_MISSING || !layout->has_header);
    /* Whole numbers further on are mostly ids, of genes or of papers. */
    return column->kind == GRN_NAME_DECIMAL || (place > layout->target && (is_next || !has_sign));
}

static bool is_significance(const grn_column *column)
{
    return grn_column_on(column, GRN_TOPIC_P_VALUE) || grn_column_on(column, GRN_TOPIC_RANK);
}

static grn_status find_score(const search *job)
{
    const grn_columns *columns = job->columns;
    int64_t rival;
    bool seen =
        false; /* p-values, adjusted or not, and ranks give one order, so the first serves */
    for (int64_t place = 0; place < columns->count; place++) {
        job->ratings[place] = is_taken(job->layout, place) ? 0 : rate_score(job, place);
        if (job->ratings[place] == UNHEADED_SCORE && is_significance(&columns->items[place])) {
            job->ratings[place] = !seen;
            seen = true;
        }
    }
    const int64_t best = job->layout->score = grn_columns_best(columns, job->ratings, &rival);
    return rival >= 0 && job->ratings[best] < USUAL_SCORE
               ? grn_columns_refuse(columns, best, rival, "the scores", "score-column")
               : GRN_OK;
}

/* "none" says that there is no such column. */
static grn_status find_optional(const grn_columns *columns, const char *option, const char *name,
                                int64_t *place)
{
    const bool is_none = grn_text_is(name, "none") && grn_columns_find(columns, name) < 0;
    return grn_columns_named(columns, option, is_none ? "" : name, place);
}

/* Makes the first row a part of each column. */
static grn_status drop_headings(const grn_table *table, grn_columns *columns)
{
    const grn_columns below = *columns;
    *columns = (grn_columns){.pool = below.pool, .path = below.path, .line = below.line};
    for (int64_t place = 0; place < below.count; place++) {
        const grn_names *rest = below.items[place].texts;
        grn_names *texts;
        GRN_TRY(grn_names_new(below.pool, &texts));
        GRN_TRY(grn_names_append(texts, grn_table_field(table, place)));
        for (int64_t row = 0; row < rest->count; row++)
            GRN_TRY(grn_names_append(texts, rest->items[row]));
        GRN_TRY(grn_columns_add(columns, "", texts));
    }
    return GRN_OK;
}

grn_status grn_find_edge_layout(const grn_table *table, grn_columns *columns,
                                const grn_network_request *request, grn_edge_layout *layout)
{
    search job = {.columns = columns, .request = request, .layout = layout};
    *layout = NO_COLUMNS;
    if (lacks_an_end(table))
        return GRN_TABLE_FAIL(table,
                              "the header needs a column for the regulator and one for the "
                              "target, but has only '%.60s'",
                              table->fields[0]);
    layout->has_header = has_header(table, columns, request);
    layout->width = layout->has_header ? GRN_MAX(columns->count, table->count) : table->width;
    if (!layout->has_header)
        GRN_TRY(drop_headings(table, columns));
    GRN_NEW(columns->pool, job.ratings, columns->count);
    GRN_TRY(grn_columns_named(columns, "regulator-column", request->regulator, &layout->regulator));
    GRN_TRY(grn_columns_named(columns, "target-column", request->target, &layout->target));
    GRN_TRY(find_optional(columns, "score-column", request->score, &layout->score));
    GRN_TRY(find_optional(columns, "sign-column", request->sign, &layout->sign));
    GRN_TRY(find_ends(&job));
    if (layout->regulator == layout->target)
        return GRN_TABLE_FAIL(table, "one column cannot hold both the regulators and the targets");
    if (!*request->sign)
        GRN_TRY(find_sign(&job));
    if (!*request->score)
        GRN_TRY(find_score(&job));
    /* Without a header, a third column that is not understood would otherwise be passed over. */
    if (!layout->has_header && !*request->score && columns->count == 3 && !is_taken(layout, 2) &&
        could_be_value(table->count > 2 ? table->fields[2] : ""))
        layout->score = 2;
    for (int64_t place = columns->count - 1; place >= 0; place--)
        if (!is_taken(layout, place) && grn_column_is_numeric(&columns->items[place]) &&
            grn_column_is_flags(&columns->items[place]))
            layout->motif = place;
    return GRN_OK;
}
