#include "io/networks/gmt.h"

#include "io/networks/listing.h"

enum {
    FIRST_MEMBER = 2
};

/* Where pySCENIC's "(+)" or "(-)" starts, or NULL. */
static char *sign_mark(const char *name)
{
    char *mark = strrchr(name, '(');
    return mark && mark > name && (strcmp(mark, "(+)") == 0 || strcmp(mark, "(-)") == 0) ? mark
                                                                                         : NULL;
}

bool grn_is_gmt_row(const grn_table *table)
{
    /* A matrix's header may go on with the fly's gene na. */
    if (table->count <= FIRST_MEMBER || table->numbers[FIRST_MEMBER].length > 0 ||
        grn_text_is(table->fields[0], "|regulator|target"))
        return false;
    const char *description = table->fields[1];
    return strncmp(description, "http", 4) == 0 ||
           ((sign_mark(table->fields[0]) || table->count > FIRST_MEMBER + 2) &&
            (!*description || strcmp(description, "na") == 0));
}

/* Cuts the name down to its regulator: SCENIC adds a sign, "_extended" or a size such as "(12g)".
 */
static int8_t take_sign(char *name)
{
    char *mark = sign_mark(name), *size = strrchr(name, '(');
    const int8_t sign = (int8_t)(!mark            ? GRN_SIGN_UNKNOWN
                                 : mark[1] == '+' ? GRN_SIGN_POSITIVE
                                                  : GRN_SIGN_NEGATIVE);
    char *end = size && size > name &&
                        (mark || strcmp(size + 1 + strspn(size + 1, "0123456789"), "g)") == 0)
                    ? size
                    : strchr(name, '\0');
    while (end > name + 1 && (end[-1] == ' ' || end[-1] == '_'))
        end--;
    *end = '\0';
    char *extended = strrchr(name, '_');
    if (extended && extended > name && strcmp(extended, "_extended") == 0)
        *extended = '\0';
    return sign;
}

grn_status grn_gmt_read(grn_pool *pool, grn_table *table, grn_network **network)
{
    grn_listing list;
    GRN_TRY(grn_listing_start(table->lines.pool, &list));
    while (table->count > 0) {
        char *regulator = table->fields[0];
        if (!*regulator)
            return GRN_TABLE_FAIL(table, "the set has no name");
        const int8_t sign = take_sign(regulator);
        for (int64_t i = FIRST_MEMBER; i < table->count; i++) {
            if (table->numbers[i].length > 0 && table->numbers[i].has_mark)
                return GRN_TABLE_FAIL(table,
                                      "'%.60s' is a score, where GMT has only genes; if this "
                                      "is an edge list, give the file another extension",
                                      table->fields[i]);
            if (*table->fields[i])
                GRN_TRY(grn_listing_add(&list, regulator, table->fields[i], 1, sign));
        }
        GRN_TRY(grn_table_next(table));
    }
    if (list.count == 0)
        return GRN_FAIL_AT(pool->ctx, table->lines.path, 0,
                           "there are no edges; GMT has a name, a description and the members of a "
                           "set on each line");
    return grn_listing_finish(pool, &list, network);
}
