/* Exact conversion between numbers and text, whatever the locale. */
#ifndef GRN_CORE_NUMBER_H
#define GRN_CORE_NUMBER_H

#include "core/context.h"

enum {
    GRN_NUMBER_SIZE = 32
};

/* The number at the start of some text. */
typedef struct grn_number {
    double value;
    int32_t length; /* 0 if there is no finite number */
    bool has_mark;
} grn_number;

grn_number grn_number_scan(const grn_context *ctx, const char *text, char mark);

/* True if all of `text` is one finite decimal number, with `mark` before its fraction. */
bool grn_number_parse(const grn_context *ctx, const char *text, char mark, double *value);

/* Writes a finite number so that it reads back the same, and returns the length. */
int grn_number_format(const grn_context *ctx, double value, char text[GRN_NUMBER_SIZE]);

#endif
