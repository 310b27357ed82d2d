#include "io/regulons/gmt.h"

#include "core/poll.h"
#include "data/enrichments.h"
#include "io/regulons/set_names.h"

enum {
    FIRST_MEMBER = 2
};

/* Our descriptions. A set has one sign, so a regulon with both is written as two parts, each with
 * its sign after the regulon's name. */
static const char WHOLE[] = "regulon", PART[] = "regulon_part";

static bool is_own_description(const char *text)
{
    return strcmp(text, WHOLE) == 0 || strcmp(text, PART) == 0;
}

/* pySCENIC's is ",tf=SPI1,score=3.2,", with a comma after the name too; or it is two fields. */
static bool is_scenic_description(const char *text)
{
    text += *text == ',';
    return strncmp(text, "tf=", strlen("tf=")) == 0 ||
           strncmp(text, "score=", strlen("score=")) == 0;
}

bool grn_is_gmt_row(const grn_table *table)
{
    /* A matrix's header may go on with the fly's gene na. */
    if (table->count <= FIRST_MEMBER || grn_text_is(table->fields[0], "|regulator|target|tf"))
        return false;
    const char *description = table->fields[1];
    if (is_own_description(description) || is_scenic_description(description))
        return true;
    return table->numbers[FIRST_MEMBER].length == 0 &&
           (strncmp(description, "http", 4) == 0 ||
            ((grn_parse_set_name(table->fields[0]).sign || table->count > FIRST_MEMBER + 2) &&
             (!*description || strcmp(description, "na") == 0)));
}

static grn_status read_set(grn_table *table, grn_listing *list)
{
    const char *description = grn_table_field(table, 1);
    char *name = table->fields[0], *end = strchr(name, '\0');
    if (*description == ',' && end > name && end[-1] == ',')
        *--end = '\0';
    if (!*name)
        return GRN_TABLE_FAIL(table, "the set has no name");
    const grn_set_name parsed = grn_parse_set_name(name);
    if (strcmp(description, PART) == 0 && parsed.sign && !parsed.label)
        *strrchr(name, '(') = '\0';
    for (int64_t i = FIRST_MEMBER; i < table->count; i++) {
        if (table->numbers[i].length > 0 && table->numbers[i].has_mark &&
            !is_own_description(description))
            return GRN_TABLE_FAIL(table,
                                  "'%.60s' is a score, where GMT has only genes; if this "
                                  "is an edge list, give the file another extension",
                                  table->fields[i]);
        if (*table->fields[i] &&
            !(is_scenic_description(description) && is_scenic_description(table->fields[i])))
            GRN_TRY(grn_listing_add(list, name, table->fields[i], 1, parsed.sign));
    }
    return GRN_OK;
}

grn_status grn_gmt_read(grn_table *table, grn_listing *list)
{
    GRN_TRY(grn_listing_start(table->lines.pool, list));
    while (table->count > 0) {
        GRN_TRY(read_set(table, list));
        GRN_TRY(grn_table_next(table));
    }
    if (list->count == 0)
        return GRN_FAIL_AT(list->pool->ctx, table->lines.path, 0,
                           "there are no edges; GMT has a name, a description and the members of a "
                           "set on each line");
    return GRN_OK;
}

static grn_status write_set(grn_writer *writer, const grn_regulons *regulons, int64_t regulon,
                            int8_t sign)
{
    GRN_SCRATCH(pool, regulons->object.pool.ctx);
    const grn_member *members = grn_members_of(regulons, regulon);
    const char *name = regulons->names->items[regulon];
    const int64_t count = grn_count_of_sign(regulons, regulon, sign);
    const bool is_whole = count == regulons->items[regulon].count &&
                          (sign < 0) == (grn_parse_set_name(name).sign < 0);
    if (count == 0)
        return GRN_OK;
    if (!is_whole)
        GRN_TRY(grn_signed_name(&pool, name, sign, NULL, &name));
    grn_write_text(writer, name);
    grn_write_text(writer, is_whole ? WHOLE : PART);
    for (int64_t i = 0; i < regulons->items[regulon].count; i++)
        if (members[i].weight * sign > 0)
            grn_write_text(writer, regulons->genes->items[members[i].gene]);
    return grn_writer_end_row(writer);
}

grn_status grn_gmt_write(grn_writer *writer, const grn_regulons *regulons)
{
    for (int64_t r = 0; r < regulons->names->count; r++) {
        GRN_TRY(grn_poll(regulons->object.pool.ctx));
        GRN_TRY(write_set(writer, regulons, r, GRN_SIGN_POSITIVE));
        GRN_TRY(write_set(writer, regulons, r, GRN_SIGN_NEGATIVE));
    }
    return GRN_OK;
}
