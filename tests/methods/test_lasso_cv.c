/* The plain version finds each point of the path by coordinate descent and bisection on the
 * penalty, and takes errors from the held-out rows themselves. */
#include <gsl/gsl_statistics_double.h>

#include "core/summary.h"
#include "methods/inferelator/lasso_cv.h"
#include "support/support.h"

enum {
    ROWS = 43,
    VARIABLES = 5,
    FOLDS = 4,
    POINTS = 190
};

typedef struct {
    double products[VARIABLES + 1][VARIABLES + 1], means[VARIABLES + 1]; /* the response is last */
} training_set;

static training_set leave_out(const double *x, const double *weights, int start, int end)
{
    training_set set = {0};
    double kept[ROWS];
    for (int i = 0; i < ROWS; i++)
        kept[i] = i >= start && i < end ? 0 : weights[i];
    for (int64_t j = 0; j <= VARIABLES; j++)
        set.means[j] = gsl_stats_wmean(kept, 1, x + j * ROWS, 1, ROWS);
    for (int j = 0; j <= VARIABLES; j++)
        for (int k = 0; k <= VARIABLES; k++)
            for (int i = 0; i < ROWS; i++)
                set.products[j][k] +=
                    kept[i] * (x[j * ROWS + i] - set.means[j]) * (x[k * ROWS + i] - set.means[k]);
    return set;
}

/* Returns the sum of sizes. NULL allows every variable. */
static double descend(const training_set *set, double penalty, const bool *allowed, double *b)
{
    double norm = 0;
    for (double change = 1; change > 1e-13;) {
        change = norm = 0;
        for (int j = 0; j < VARIABLES; j++) {
            double partial = set->products[j][VARIABLES];
            for (int k = 0; k < VARIABLES; k++)
                partial -= k == j ? 0 : set->products[j][k] * b[k];
            const double next =
                allowed && !allowed[j]
                    ? 0
                    : copysign(fmax(fabs(partial) - penalty, 0), partial) / set->products[j][j];
            change = fmax(change, fabs(next - b[j]));
            norm += fabs(b[j] = next);
        }
    }
    return norm;
}

static void solve_at(const training_set *set, double fraction, double *b)
{
    const double wanted = fraction * descend(set, 0, NULL, b);
    double low = 0, high = 2;
    while (high - low > 1e-10)
        *(descend(set, (low + high) / 2, NULL, b) > wanted ? &low : &high) = (low + high) / 2;
    descend(set, high, NULL, b);
}

static double grid(int point)
{
    return point < 100 ? point / 990.0 : (point - 89) / 100.0;
}

static void validate(const double *x, const double *weights, int fold, double errors[POINTS][FOLDS])
{
    const int start = fold * ROWS / FOLDS, end = (fold + 1) * ROWS / FOLDS;
    const training_set set = leave_out(x, weights, start, end);
    for (int point = 0; point < POINTS; point++) {
        double b[VARIABLES] = {0}, squares[ROWS];
        solve_at(&set, grid(point), b);
        for (int i = start; i < end; i++) {
            double residual = x[VARIABLES * ROWS + i] - set.means[VARIABLES];
            for (int j = 0; j < VARIABLES; j++)
                residual -= b[j] * (x[j * ROWS + i] - set.means[j]);
            squares[i] = residual * residual;
        }
        errors[point][fold] =
            gsl_stats_wmean(weights + start, 1, squares + start, 1, (size_t)(end - start));
    }
}

static grn_lasso_fit fit_plainly(const double *x, const double *weights)
{
    double errors[POINTS][FOLDS], curve[POINTS];
    for (int fold = 0; fold < FOLDS; fold++)
        validate(x, weights, fold, errors);
    for (int point = 0; point < POINTS; point++)
        curve[point] = gsl_stats_mean(errors[point], 1, FOLDS);
    const size_t best = gsl_stats_min_index(curve, 1, POINTS);
    int chosen = 0;
    while (curve[chosen] > curve[best] + gsl_stats_sd(errors[best], 1, FOLDS) / sqrt(FOLDS))
        chosen++;

    const training_set all = leave_out(x, weights, 0, 0);
    double *b = zeroed(VARIABLES, sizeof *b);
    bool kept[VARIABLES];
    solve_at(&all, grid(chosen), b);
    for (int j = 0; j < VARIABLES; j++)
        kept[j] = b[j] != 0;
    descend(&all, 0, kept, b);
    return (grn_lasso_fit){b, grid(chosen), 1 - curve[chosen] / curve[0]};
}

START_TEST(fits_match_the_plain_version)
{
    int empty = 0;
    for (int trial = 0; trial < 10; trial++) {
        double *x = normals((int64_t)(VARIABLES + 1) * ROWS);
        const double *weights = random_weights(ROWS), *columns[VARIABLES + 1];
        for (int i = 0; i < ROWS; i++) {
            x[ROWS + i] += 0.7 * x[i];
            x[VARIABLES * ROWS + i] += 0.3 * trial * (x[i] - 0.6 * x[3 * ROWS + i]);
        }
        for (int64_t j = 0; j <= VARIABLES; j++) {
            columns[j] = x + j * ROWS;
            grn_standardise(x + j * ROWS, weights, ROWS);
        }
        const grn_lasso_fit expected = fit_plainly(x, weights);
        empty += expected.fraction == 0;
        for (int target = 0; use_kernels(target); target++) {
            grn_lasso_cv *lasso = NULL;
            OK(grn_lasso_cv_new(&pool, VARIABLES + 7 * (trial % 4), weights, ROWS, FOLDS, &lasso));
            const grn_lasso_fit fit =
                grn_lasso_cv_fit(lasso, columns, VARIABLES, columns[VARIABLES]);
            NEAR(fit.fraction, expected.fraction, 1e-12);
            NEAR(fit.power, expected.power, 1e-7);
            for (int j = 0; j < VARIABLES; j++)
                NEAR(fit.coefficients[j], expected.coefficients[j], 1e-9);
        }
    }
    EXPECT(empty > 0 && empty < 5);
}
END_TEST

SUITE(fits_match_the_plain_version)
