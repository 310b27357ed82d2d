#include "io/regulons/motif_table.h"

#include <strings.h>

#include "core/letters.h"
#include "core/poll.h"
#include "io/regulons/conversion.h"
#include "io/regulons/literals.h"

enum {
    AUC,
    NES,
    Q_VALUE,
    IDENTITY,
    ANNOTATION,
    CONTEXT,
    TARGETS,
    RANK_AT_MAX,
    REGULATOR, /* these two are headed on the third line, and come first */
    MOTIF,
    COLUMNS
};

static const char GROUP[] = "Enrichment";
static const char *const HEADINGS[COLUMNS] = {
    "AUC",        "NES",     "MotifSimilarityQvalue", "OrthologousIdentity",
    "Annotation", "Context", "TargetGenes",           "RankAtMax",
    "TF",         "MotifID"};

bool grn_is_motif_table_start(const grn_table *table)
{
    int64_t repeats = 0;
    for (int64_t i = 0; i < table->count; i++) /* R and pandas number the repeats of a heading */
        repeats += strncasecmp_l(table->fields[i], GROUP, strlen(GROUP),
                                 table->lines.pool->ctx->settings.c_locale) == 0;
    return repeats >= REGULATOR && grn_table_find(table, GROUP) >= 0;
}

/* Releases of pySCENIC differ in the order of the columns. */
static grn_status read_headings(grn_table *table, int64_t places[COLUMNS])
{
    for (int column = 0; column < COLUMNS; column++) {
        if (column == AUC || column == REGULATOR)
            GRN_TRY(grn_table_next(table));
        places[column] = grn_table_find(table, HEADINGS[column]);
        if (places[column] < 0)
            return GRN_TABLE_FAIL(table, "pySCENIC's table of motifs has the heading %s here",
                                  HEADINGS[column]);
    }
    return grn_table_next(table);
}

static grn_status refuse_literal(const grn_table *table, int column, const char *example)
{
    return GRN_TABLE_FAIL(table,
                          "%s is not written as %s is; if a spreadsheet saved the file, it may "
                          "have cut long cells short",
                          HEADINGS[column], example);
}

static bool is_module_label(const char *text)
{
    return strncmp(text, "weight>", strlen("weight>")) == 0 ||
           (strncmp(text, "top", strlen("top")) == 0 && grn_is_digit(text[strlen("top")]));
}

/* It is a set, so its sign, database and label come in any order. */
static grn_status read_context(const grn_table *table, int64_t place, grn_enrichment *row)
{
    grn_literal_reader reader = {.ctx = table->lines.pool->ctx, .next = table->fields[place]};
    grn_literal kind;
    while ((kind = grn_next_literal(&reader)) == GRN_LITERAL_STRING) {
        if (strcmp(reader.text, "repressing") == 0)
            row->sign = GRN_SIGN_NEGATIVE;
        else if (is_module_label(reader.text))
            row->label = reader.text;
        else if (strcmp(reader.text, "activating") != 0)
            row->database = reader.text;
    }
    return kind == GRN_LITERAL_END ? GRN_OK
                                   : refuse_literal(table, CONTEXT, "frozenset({'activating'})");
}

static grn_status read_targets(const grn_table *table, int64_t place, grn_enrichments *found)
{
    grn_literal_reader reader = {.ctx = table->lines.pool->ctx, .next = table->fields[place]};
    for (grn_literal kind; (kind = grn_next_literal(&reader)) != GRN_LITERAL_END;) {
        if (kind != GRN_LITERAL_STRING || !*reader.text ||
            grn_next_literal(&reader) != GRN_LITERAL_NUMBER)
            return refuse_literal(table, TARGETS, "[('SPI1', 1.0)]");
        GRN_TRY(grn_enrichments_add(found, reader.text, reader.number, (double)NAN));
    }
    return GRN_OK;
}

static grn_status read_numbers(grn_table *table, const int64_t places[COLUMNS], grn_enrichment *row)
{
    double rank = 0;
    double *const values[COLUMNS] = {[AUC] = &row->auc,
                                     [NES] = &row->nes,
                                     [Q_VALUE] = &row->q_value,
                                     [IDENTITY] = &row->identity,
                                     [RANK_AT_MAX] = &rank};
    for (int column = 0; column < COLUMNS; column++) {
        const char *text = grn_table_field(table, places[column]);
        if (!values[column])
            continue;
        if ((column == Q_VALUE || column == IDENTITY) && grn_is_missing(text))
            *values[column] = (double)NAN;
        else if (!grn_table_number(table, text, values[column]))
            return GRN_TABLE_FAIL(table, "'%.60s' under %s is not a number", text,
                                  HEADINGS[column]);
    }
    if (rank < 0 || rank > INT32_MAX)
        return GRN_TABLE_FAIL(table, "%g is not a rank", rank);
    row->rank_at_max = (int64_t)rank;
    return GRN_OK;
}

static grn_status read_row(grn_table *table, const int64_t places[COLUMNS], grn_enrichments *found)
{
    for (int column = CONTEXT; column < COLUMNS; column++)
        if (!*grn_table_field(table, places[column]))
            return GRN_TABLE_FAIL(table, "the row has no %s", HEADINGS[column]);
    grn_enrichment row = {.regulator = table->fields[places[REGULATOR]],
                          .motif = table->fields[places[MOTIF]],
                          .annotation = grn_table_field(table, places[ANNOTATION]),
                          .database = "",
                          .label = "",
                          .sign = GRN_SIGN_POSITIVE};
    GRN_TRY(read_numbers(table, places, &row));
    GRN_TRY(read_context(table, places[CONTEXT], &row));
    GRN_TRY(grn_enrichments_begin(found, row));
    return read_targets(table, places[TARGETS], found);
}

grn_status grn_motif_table_read(grn_pool *pool, grn_table *table, grn_regulons **regulons)
{
    int64_t places[COLUMNS];
    grn_enrichments *found;
    GRN_TRY(grn_enrichments_new(table->lines.pool, &found));
    GRN_TRY(read_headings(table, places));
    while (table->count > 0) {
        GRN_TRY(read_row(table, places, found));
        GRN_TRY(grn_table_next(table));
    }
    if (found->member_count == 0)
        return GRN_FAIL_AT(pool->ctx, table->lines.path, 0,
                           "pySCENIC's table of motifs has no target genes");
    return grn_regulons_of_enrichments(pool, found, regulons);
}

static grn_status write_headings(grn_writer *writer)
{
    for (int line = 0; line < 3; line++) {
        for (int place = 0; place < COLUMNS; place++) {
            const int column = (place + REGULATOR) % COLUMNS;
            const char *heading = line == 0 ? GROUP : HEADINGS[column];
            grn_write_text(writer, (column >= REGULATOR) == (line == 2) ? heading : "");
        }
        GRN_TRY(grn_writer_end_row(writer));
    }
    return GRN_OK;
}

/* The literals have no double quotes, so each goes between a pair of them as it is. */
static void open_literal(grn_writer *writer, const char *start)
{
    grn_write_text(writer, "");
    grn_write_raw(writer, "\"");
    grn_write_raw(writer, start);
}

static grn_status write_context(grn_context *ctx, grn_writer *writer, const grn_enrichment *row)
{
    GRN_SCRATCH(pool, ctx);
    const char *const items[] = {row->database, row->label}, *spelled;
    open_literal(writer, row->sign < 0 ? "frozenset({'repressing'" : "frozenset({'activating'");
    for (int64_t i = 0; i < GRN_COUNT(items); i++) {
        if (!*items[i])
            continue;
        GRN_TRY(grn_spell_literal(&pool, items[i], &spelled));
        grn_write_raw(writer, ", ");
        grn_write_raw(writer, spelled);
    }
    grn_write_raw(writer, "})\"");
    return GRN_OK;
}

static void write_targets(const grn_context *ctx, grn_writer *writer, const grn_member *members,
                          int64_t count, const char *const *genes)
{
    open_literal(writer, "[");
    for (int64_t i = 0; i < count; i++) {
        char weight[GRN_NUMBER_SIZE];
        grn_write_raw(writer, i > 0 ? ", (" : "(");
        grn_write_raw(writer, genes[members[i].gene]);
        grn_write_raw(writer, ", ");
        grn_write_bytes(writer, weight,
                        (size_t)grn_number_format(ctx, fabs(members[i].weight), weight));
        grn_write_raw(writer, ")");
    }
    grn_write_raw(writer, "]\"");
}

grn_status grn_motif_table_write(grn_writer *writer, const grn_regulons *regulons)
{
    GRN_SCRATCH(pool, regulons->object.pool.ctx);
    const grn_enrichments *found = regulons->enrichments;
    const char **genes;
    if (!found)
        return GRN_FAIL(pool.ctx, GRN_ERROR_DATA,
                        "pySCENIC's table lists enriched motifs, so it holds only regulons that "
                        "were pruned; use the format gmt or decoupler");
    GRN_NEW(&pool, genes, found->genes->count);
    for (int64_t gene = 0; gene < found->genes->count; gene++)
        GRN_TRY(grn_spell_literal(&pool, found->genes->items[gene], &genes[gene]));
    GRN_TRY(write_headings(writer));
    for (const grn_enrichment *row = found->rows; row < found->rows + found->count; row++) {
        const double numbers[] = {row->auc, row->nes, row->q_value, row->identity};
        GRN_TRY(grn_poll(pool.ctx));
        grn_write_text(writer, row->regulator);
        grn_write_text(writer, row->motif);
        for (int64_t i = 0; i < GRN_COUNT(numbers); i++)
            grn_write_number(writer, numbers[i]);
        grn_write_text(writer, row->annotation);
        GRN_TRY(write_context(pool.ctx, writer, row));
        write_targets(pool.ctx, writer, found->members + row->first, row->count, genes);
        grn_write_number(writer, (double)row->rank_at_max);
        GRN_TRY(grn_writer_end_row(writer));
    }
    return GRN_OK;
}
