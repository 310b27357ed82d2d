/* The Python literals in pySCENIC's tables, such as [('SPI1', 1.0), ('CD14', np.float64(2.5))]. */
#ifndef GRN_IO_REGULONS_LITERALS_H
#define GRN_IO_REGULONS_LITERALS_H

#include "core/pool.h"

/* Gives the strings and numbers in turn, whatever brackets and calls they are in. Nothing is run.
 */
typedef struct grn_literal_reader {
    const grn_context *ctx;
    char *next; /* strings are decoded in place */
    int64_t depth;
    const char *text; /* the last string */
    double number;    /* the last number */
} grn_literal_reader;

typedef enum {
    GRN_LITERAL_STRING,
    GRN_LITERAL_NUMBER,
    GRN_LITERAL_END,
    GRN_LITERAL_FAULT
} grn_literal;

grn_literal grn_next_literal(grn_literal_reader *reader);

/* The text in single quotes. It has no double quote and no control character. */
GRN_MUST_CHECK grn_status grn_spell_literal(grn_pool *pool, const char *text, const char **spelled);

#endif
