/* The samples' places in a plane. */
#ifndef GRN_DATA_EMBEDDING_H
#define GRN_DATA_EMBEDDING_H

#include "core/pool.h"

/* Once made, it is shared and never changes. */
typedef struct grn_embedding {
    grn_object object;
    const char *name;
    double *points; /* x and then y of each sample */
} grn_embedding;

/* Sample s is at x[s * stride] and y[s * stride]. If either is not a usable number, both become
 * NaN. */
GRN_MUST_CHECK grn_status grn_embedding_new(grn_pool *pool, const char *name, const double *x,
                                            const double *y, int64_t stride, int64_t count,
                                            const grn_embedding **made);

/* Gives `pool` the `count` given rows, of which row -1 has no place, or the whole if `rows` is
 * NULL. `whole` may be NULL, and then so is the part. */
GRN_MUST_CHECK grn_status grn_embedding_take(grn_pool *pool, const grn_embedding *whole,
                                             const int64_t *rows, int64_t count,
                                             const grn_embedding **part);

#endif
