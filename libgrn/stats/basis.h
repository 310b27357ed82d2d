/* An orthonormal basis of a small design, which grows a variable at a time. */
#ifndef GRN_STATS_BASIS_H
#define GRN_STATS_BASIS_H

#include "core/pool.h"

typedef struct grn_basis {
    double *vectors; /* [rank][length], and then room for one more */
    int64_t length, rank;
} grn_basis;

GRN_MUST_CHECK grn_status grn_basis_init(grn_pool *pool, int64_t length, int64_t variables,
                                         grn_basis *basis);

static inline double *grn_basis_vector(const grn_basis *basis, int64_t index)
{
    return basis->vectors + index * basis->length;
}

/* Takes in the variable that the caller has put in the room. False if the others explain it. */
bool grn_basis_extend(grn_basis *basis);

/* Replaces a variable by its residuals. */
void grn_basis_remove(const grn_basis *basis, double *values);

#endif
