#include "io/formulas.h"

#include <string.h>

/* Some spreadsheets trim a field before they look at it. */
bool grn_is_formula(const char *text)
{
    text += strspn(text, " \t\r\n");
    return *text && strchr("=+-@", *text);
}

bool grn_takes_formula_mark(const char *text)
{
    return grn_is_formula(text + strspn(text, GRN_FORMULA_MARK));
}

char *grn_remove_formula_mark(char *field, char *end)
{
    *end = '\0';
    if (*field != *GRN_FORMULA_MARK || !grn_takes_formula_mark(field))
        return end;
    memmove(field, field + 1, (size_t)(end - field));
    return end - 1;
}
