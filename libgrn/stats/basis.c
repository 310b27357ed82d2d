#include "stats/basis.h"

#include <math.h>

#include "core/summary.h"

/* Residuals within this share of a variable's length are rounding errors. */
static const double ROUNDING = 1e-9;

grn_status grn_basis_init(grn_pool *pool, int64_t length, int64_t variables, grn_basis *basis)
{
    *basis = (grn_basis){.length = length};
    GRN_NEW(pool, basis->vectors, grn_product(GRN_MIN(variables, length) + 1, length));
    return GRN_OK;
}

void grn_basis_remove(const grn_basis *basis, double *values)
{
    for (int64_t k = 0; k < basis->rank; k++)
        grn_remove_direction(values, grn_basis_vector(basis, k), basis->length);
}

/* Gram-Schmidt, twice over for accuracy. */
bool grn_basis_extend(grn_basis *basis)
{
    double *variable = grn_basis_vector(basis, basis->rank);
    const double before = sqrt(grn_dot_product(variable, variable, basis->length));
    grn_basis_remove(basis, variable);
    grn_basis_remove(basis, variable);
    const double after = sqrt(grn_dot_product(variable, variable, basis->length));
    if (!(after > ROUNDING * before) || basis->rank == basis->length)
        return false;
    for (int64_t i = 0; i < basis->length; i++)
        variable[i] /= after;
    basis->rank++;
    return true;
}
