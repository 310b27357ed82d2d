/* A spreadsheet runs a field that starts with =, +, - or @, unless an apostrophe comes first. */
#ifndef GRN_IO_FORMULAS_H
#define GRN_IO_FORMULAS_H

#include <stdbool.h>

#define GRN_FORMULA_MARK "'"

bool grn_is_formula(const char *text);

/* Whether text takes the mark when it is written in quotes: a formula does, and so does one that
 * already has marks. */
bool grn_takes_formula_mark(const char *text);

/* Undoes that for the text of a quoted field, which stops at `end`, and returns its new end. */
char *grn_remove_formula_mark(char *field, char *end);

#endif
