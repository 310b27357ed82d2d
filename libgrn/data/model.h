/* The inside of a model. */
#ifndef GRN_DATA_MODEL_H
#define GRN_DATA_MODEL_H

#include <grn/model.h>

#include "data/knockouts.h"

typedef struct grn_term {
    int64_t regulator, target; /* genes */
    double coefficient, low, high, frequency;
} grn_term;

typedef struct grn_equation {
    double intercept; /* NaN for a gene that was not a target */
    double power;
} grn_equation;

struct grn_model {
    grn_object object;
    const grn_names *genes;
    double tau;
    grn_equation *equations; /* by gene */
    grn_term *terms;         /* by target, then by regulator */
    int64_t term_count, term_capacity;
    grn_knockouts knockouts; /* filled when the run ends, unless the next is set */
    bool combines_effects;   /* the knock-outs have no noise, and predict by themselves */
};

GRN_MUST_CHECK grn_status grn_model_new(grn_pool *pool, const grn_names *genes, double tau,
                                        grn_model **model);
GRN_MUST_CHECK grn_status grn_model_add_term(grn_model *model, grn_term term);

#endif
