/* KELLER's regressions of every target at every time, down a grid of penalties. */
#ifndef GRN_METHODS_KELLER_PATH_H
#define GRN_METHODS_KELLER_PATH_H

#include "methods/keller/binary.h"

enum {
    GRN_KELLER_BLOCK = 64 /* targets in a unit */
};

typedef struct grn_keller_problem {
    const grn_design *design;
    grn_binary binary;
    grn_varying targets;
    float *weights; /* [time][stride] */
    int64_t times;
    const double *penalties; /* decreasing */
    int64_t penalty_count;
    bool choose;      /* by the BIC; otherwise the last penalty is the one wanted */
    int64_t patience; /* penalties past the best before giving up, or 0 to try them all */
} grn_keller_problem;

/* Takes one coefficient that is not 0. The regulator is one of the problem's, and so is the target.
 */
typedef grn_status (*grn_keller_term_fn)(void *user, int64_t time, int64_t regulator,
                                         int64_t target, double value);

GRN_MUST_CHECK grn_status grn_keller_solve(grn_context *ctx, const grn_keller_problem *problem,
                                           grn_keller_term_fn take, void *user, double *penalty);

#endif
