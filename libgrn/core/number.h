/* Exact conversion between numbers and text, whatever the locale. */
#ifndef GRN_CORE_NUMBER_H
#define GRN_CORE_NUMBER_H

#include "core/context.h"

enum {
    GRN_NUMBER_SIZE = 32
};

/* True if all of `text` is one finite decimal number, with `mark` before its fraction. */
bool grn_number_parse(const grn_context *ctx, const char *text, char mark, double *value);

/* Writes a finite number so that it reads back the same, and returns the length. */
int grn_number_format(const grn_context *ctx, double value, char text[GRN_NUMBER_SIZE]);

#endif
