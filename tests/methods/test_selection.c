#include <gsl/gsl_linalg.h>

#include "methods/posterior/selection.h"
#include "support/support.h"

enum {
    CANDIDATES = 9,
    ROWS = 25,
    MOST = 2 * CANDIDATES + 2
};

/* The log posterior of one set, from the Cholesky factor of its intercept, columns and response. */
static double plain_log_posterior(const grn_selector *selector, unsigned set, double worth)
{
    const float *columns[MOST] = {selector->columns + (2 * selector->count + 1) * ROWS};
    size_t count = 1;
    double total = 0, gram[MOST * MOST] = {0};
    for (int64_t j = 0; j < CANDIDATES; j++) {
        for (int64_t part = 0; part < 2 && set >> j & 1; part++)
            columns[count++] = selector->columns + (part * selector->count + j) * ROWS;
        total += set >> j & 1 ? selector->log_odds[j] : 0;
    }
    columns[count++] = selector->columns + 2 * selector->count * ROWS;
    for (size_t cell = 0; cell < count * count; cell++) {
        gram[cell] = cell % (count + 1) == 0 && cell > 0 && cell + 1 < count * count;
        for (int row = 0; row < ROWS; row++)
            gram[cell] += (double)columns[cell / count][row] * columns[cell % count][row];
    }
    gsl_matrix_view view = gsl_matrix_view_array(gram, count, count);
    gsl_linalg_cholesky_decomp1(&view.matrix);
    for (size_t i = 1; i < count; i++)
        total -= (i + 1 < count ? 1 : worth) * log(gram[i * (count + 1)]);
    return total;
}

START_TEST(the_sampler_gives_the_probabilities_of_an_enumeration)
{
    for (int trial = 0; trial < 3; trial++) {
        grn_selector selector;
        OK(grn_selector_init(&pool, CANDIDATES, ROWS, &selector));
        const double *x = normals((2 * selector.count + 2) * ROWS), *shared = normals(ROWS);
        for (int64_t i = 0; i < (2 * selector.count + 2) * ROWS; i++)
            selector.columns[i] = (float)(0.4 * (x[i] + trial * shared[i % ROWS]));
        for (int row = 0; row < ROWS; row++)
            selector.columns[2 * selector.count * ROWS + row] +=
                selector.columns[row] - selector.columns[(selector.count + 1) * ROWS + row];
        for (int64_t j = 0; j < selector.count;
             j++) /* the last trial presses against the limit of eight */
            selector.log_odds[j] = j < CANDIDATES
                                       ? (float)((double)(trial * trial) - 0.2 * (double)j)
                                       : GRN_IMPOSSIBLE;

        double expected[CANDIDATES] = {0}, total = 0;
        for (unsigned set = 0; set + 1 < 1U << CANDIDATES; set++) {
            const double weight = exp(plain_log_posterior(&selector, set, 20));
            total += weight;
            for (int j = 0; j < CANDIDATES; j++)
                expected[j] += set >> j & 1 ? weight : 0;
        }
        for (int target = 0; use_kernels(target); target++) {
            memset(selector.places, -1, sizeof selector.places);
            OK(grn_selector_run(ctx, &selector, 20, 4000, &seeded));
            for (int64_t j = 0; j < selector.count; j++)
                NEAR(selector.probabilities[j], j < CANDIDATES ? expected[j] / total : 0,
                     j < CANDIDATES ? 0.025 : 0);
        }
    }
}
END_TEST

SUITE(the_sampler_gives_the_probabilities_of_an_enumeration)
