#include "io/regulons/set_names.h"

static const char EXTENDED[] = "_extended";

/* Passes back over what parts a regulator from the rest of the name. */
static size_t trimmed(const char *name, size_t length)
{
    while (length > 1 && (name[length - 1] == ' ' || name[length - 1] == '_'))
        length--;
    return length;
}

grn_set_name grn_parse_set_name(const char *name)
{
    const size_t extended = strlen(EXTENDED);
    const char *mark = *name ? strrchr(name + 1, '(') : NULL;
    grn_set_name parsed = {.regulator_length = strlen(name)};
    if (mark && (mark[1] == '+' || mark[1] == '-') && mark[2] == ')' &&
        (!mark[3] || mark[3] == ':')) {
        parsed.sign = mark[1] == '+' ? GRN_SIGN_POSITIVE : GRN_SIGN_NEGATIVE;
        parsed.label = mark[3] ? mark + 4 : NULL;
    }
    if (mark && (parsed.sign || strcmp(mark + 1 + strspn(mark + 1, "0123456789"), "g)") == 0))
        parsed.regulator_length = trimmed(name, (size_t)(mark - name));
    if (parsed.regulator_length > extended &&
        strncmp(name + parsed.regulator_length - extended, EXTENDED, extended) == 0)
        parsed.regulator_length -= extended;
    return parsed;
}

grn_status grn_regulator_of_set(grn_pool *pool, const char *name, const char **regulator)
{
    char *copy;
    GRN_NEW_TEXT(pool, copy, name);
    copy[grn_parse_set_name(name).regulator_length] = '\0';
    *regulator = copy;
    return GRN_OK;
}

grn_status grn_listing_name_regulators(grn_listing *list)
{
    const grn_names *sets = list->regulators;
    int64_t *places;
    GRN_NEW(list->pool, places, sets->count);
    GRN_TRY(grn_names_new(list->pool, &list->regulators));
    for (int64_t set = 0; set < sets->count; set++) {
        const char *regulator;
        GRN_TRY(grn_regulator_of_set(list->pool, sets->items[set], &regulator));
        GRN_TRY(grn_names_intern(list->regulators, regulator, &places[set]));
    }
    for (int64_t i = 0; i < list->count; i++)
        list->ends[i] =
            grn_pair_key(places[grn_key_regulator(list->ends[i])], grn_key_target(list->ends[i]));
    return GRN_OK;
}
