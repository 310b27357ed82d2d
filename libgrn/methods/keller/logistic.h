/* Weighted logistic regression with an l1 penalty, on variables and labels that are -1 or 1:
 *
 *     minimise  sum_m w_m ln(1 + exp(-2 y_m <theta, x_m>)) + penalty x |theta|_1
 *
 * It goes down a path one penalty at a time, for a block of labels, so that one matrix product
 * checks every variable for them all. */
#ifndef GRN_METHODS_KELLER_LOGISTIC_H
#define GRN_METHODS_KELLER_LOGISTIC_H

#include "core/pool.h"

enum {
    GRN_LOGISTIC_PADDING = 64 /* rows are a multiple of this, padded with zeros */
};

typedef struct grn_logistic_problem {
    const float *variables; /* [variable][stride] */
    int64_t count, stride;
    const float *weights; /* summing to 1 */
    const bool *closed;   /* by variable: it never enters */
    double tolerance;     /* of the optimality conditions, as a share of the penalty */
} grn_logistic_problem;

typedef struct grn_logistic_fit {
    const float *labels;
    int64_t barred; /* a variable that it may not use, or -1 */

    /* In order of the variables. Those that are 0 are likely to enter at the next penalty. */
    grn_coefficient *terms;
    int64_t count, capacity;
    double loss; /* without the penalty */
} grn_logistic_fit;

/* Takes the fits from where they are to their optimum. Their terms grow in `pool`. */
GRN_MUST_CHECK grn_status grn_logistic_solve(grn_pool *pool, const grn_logistic_problem *problem,
                                             double penalty, double next_penalty,
                                             grn_logistic_fit *fits, int64_t count);

#endif
