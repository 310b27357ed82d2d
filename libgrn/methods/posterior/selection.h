/* Bayesian selection of up to eight candidates for a linear regression, by Gibbs sampling.
 *
 * A candidate is two columns, whose coefficients have a normal prior. The model has eight places. A
 * step empties one and refills it, with any candidate or none, so it adds, drops and swaps at once.
 */
#ifndef GRN_METHODS_POSTERIOR_SELECTION_H
#define GRN_METHODS_POSTERIOR_SELECTION_H

#include "core/pool.h"
#include "core/random.h"

enum {
    GRN_PLACES = 8
};

/* Fill in `columns`, `log_odds` and `places`, and run. */
typedef struct grn_selector {
    int64_t count; /* of candidates, padded to whole cache lines. Unused ones have GRN_IMPOSSIBLE
                      odds. */
    int64_t rows;

    /* [2 x count + 2][rows]: every first column and then every second, each times its coefficient's
     * prior sd; the response; and the intercept. Rows are scaled so that the noise is about 1. */
    float *columns;
    float *log_odds;
    int32_t places[GRN_PLACES]; /* candidates, or -1 */

    float *probabilities, *coefficients; /* the posterior means, as in `columns` */
    struct grn_selector_room *room;
} grn_selector;

GRN_MUST_CHECK grn_status grn_selector_init(grn_pool *pool, int64_t candidates, int64_t rows,
                                            grn_selector *selector);

/* `worth` is the number of independent rows that the data are taken for. */
GRN_MUST_CHECK grn_status grn_selector_run(grn_context *ctx, grn_selector *selector, double worth,
                                           int64_t sweeps, grn_random *random);

#endif
