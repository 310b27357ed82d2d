/* Genes as -1 or 1, for logistic regression. Regulators that then coincide, or are opposite, are
 * twins: one stands for them all in a fit, and they share what it finds. */
#ifndef GRN_METHODS_KELLER_BINARY_H
#define GRN_METHODS_KELLER_BINARY_H

#include "stats/profiles.h"

/* Regulators are in order of their names, so that the order of the genes changes nothing. */
typedef struct grn_binary {
    grn_varying regulators;
    int64_t *regulator_of; /* by gene, or -1 */
    float *values;         /* [regulator][stride] */
    int64_t stride;
    int64_t *next_twin; /* by regulator: a later one, or -1 */
    bool *follows_twin; /* by regulator */
} grn_binary;

GRN_MUST_CHECK grn_status grn_binary_init(grn_pool *pool, const grn_design *design, int64_t padding,
                                          grn_binary *binary);

#endif
