/* Whether the numbers in one row or column of a plain table are like those of its neighbours. */
#ifndef GRN_IO_DATASETS_LINE_CONTENT_H
#define GRN_IO_DATASETS_LINE_CONTENT_H

#include "io/datasets/parsed_table.h"

typedef enum {
    GRN_ALIKE,
    GRN_EMPTY,
    GRN_DISTANT, /* as a sample of another tissue may be */
    GRN_ODD,     /* as a failed or foreign sample may be too */
    GRN_UNLIKE,  /* as no measurement is */
    GRN_DERIVED  /* the sum or the mean of the others */
} grn_likeness;

/* Some lines that are taken to hold expression, at some positions along them. */
typedef struct grn_yardstick grn_yardstick;

/* `is_plain` is by line of this side, and marks those to compare with. */
GRN_MUST_CHECK grn_status grn_yardstick_new(grn_pool *pool, const grn_plain_table *file, int side,
                                            const bool *is_plain, grn_yardstick **yardstick);

grn_likeness grn_likeness_of(grn_yardstick *yardstick, int64_t line);

#endif
