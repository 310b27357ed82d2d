/* The rows are read once, into each fold's sums of products. A training set's sums are the total
 * less one fold's, and a fold's squared error is a quadratic form in its own. */
#include "methods/inferelator/lasso_cv.h"

#include <math.h>

#include "core/poll.h"
#include "methods/inferelator/lars.h"

enum {
    FINE_POINTS = 100,
    COARSE_POINTS = 90,
    GRID_POINTS = FINE_POINTS + COARSE_POINTS
};

/* Errors that differ by less than this, on a response of variance 1, are equal. */
static const double ERROR_ROUNDING = 1e-12;

/* Weighted sums over some rows. `products` has a row for each variable x, then y, then 1. */
typedef struct {
    double *products;
    double yy, y, weight;
} sums;

struct grn_lasso_cv {
    grn_context *ctx;
    grn_lars lars;
    int64_t rows, folds;
    double grid[GRID_POINTS];
    double *roots; /* of the weights */
    double *fold_rows;
    sums *fold_sums, total;
    double *errors; /* [fold][grid point] */
    double *minus_means, *training_x, *residual, *gradient;
    double *coefficients;
};

grn_status grn_lasso_cv_new(grn_pool *pool, int64_t max_variables, const double *weights,
                            int64_t rows, int64_t folds, grn_lasso_cv **lasso)
{
    grn_lasso_cv *cv;
    GRN_NEW(pool, cv, 1);
    GRN_TRY(grn_lars_init(pool, max_variables, &cv->lars));
    const int64_t stride = grn_lars_stride(cv->lars.kernels, max_variables);
    cv->ctx = pool->ctx;
    cv->rows = rows;
    cv->folds = folds;
    for (int point = 0; point < FINE_POINTS; point++)
        cv->grid[point] = 0.1 * point / (FINE_POINTS - 1);
    for (int point = 0; point < COARSE_POINTS; point++)
        cv->grid[FINE_POINTS + point] = (11 + point) / 100.0;
    GRN_NEW(pool, cv->roots, rows);
    for (int64_t row = 0; row < rows; row++)
        cv->roots[row] = sqrt(weights[row]);
    GRN_NEW(pool, cv->fold_rows,
            grn_blocks(rows, folds) * grn_lars_stride(cv->lars.kernels, stride + 2));
    GRN_NEW(pool, cv->fold_sums, folds);
    for (int64_t fold = 0; fold < folds; fold++)
        GRN_NEW(pool, cv->fold_sums[fold].products, (stride + 2) * stride);
    GRN_NEW(pool, cv->total.products, (stride + 2) * stride);
    GRN_NEW(pool, cv->errors, folds * GRID_POINTS);
    GRN_NEW(pool, cv->minus_means, stride + 2);
    GRN_NEW(pool, cv->training_x, stride);
    GRN_NEW(pool, cv->residual, stride + 2);
    GRN_NEW(pool, cv->gradient, stride);
    GRN_NEW(pool, cv->coefficients, stride);
    *lasso = cv;
    return GRN_OK;
}

static int64_t fold_start(const grn_lasso_cv *cv, int64_t fold)
{
    return fold * cv->rows / cv->folds;
}

static grn_matrix as_matrix(const grn_lasso_cv *cv, const sums *of)
{
    return (grn_matrix){of->products, cv->lars.matrix.rows, cv->lars.matrix.stride};
}

static void sum_fold(grn_lasso_cv *cv, int64_t fold, const double *const *columns,
                     int64_t variables, const double *response)
{
    const int64_t stride = cv->lars.matrix.stride,
                  width = grn_lars_stride(cv->lars.kernels, stride + 2);
    const int64_t start = fold_start(cv, fold), count = fold_start(cv, fold + 1) - start;
    const double *roots = cv->roots + start;
    sums *held = &cv->fold_sums[fold];
    *held = (sums){.products = held->products};
    for (int64_t j = 0; j < stride; j++)
        for (int64_t i = 0; i < count; i++)
            cv->fold_rows[i * width + j] = j < variables ? columns[j][start + i] * roots[i] : 0;
    for (int64_t i = 0; i < count; i++) {
        const double y = response[start + i] * roots[i];
        cv->fold_rows[i * width + stride] = y;
        cv->fold_rows[i * width + stride + 1] = roots[i];
        held->yy += y * y;
        held->y += y * roots[i];
        held->weight += roots[i] * roots[i];
    }
    cv->lars.kernels->gram(cv->fold_rows, width, count, as_matrix(cv, held));
}

static grn_status sum_folds(grn_lasso_cv *cv, const double *const *columns, int64_t variables,
                            const double *response)
{
    const int64_t size = cv->lars.matrix.rows * cv->lars.matrix.stride;
    cv->total = (sums){.products = cv->total.products};
    GRN_ZERO(cv->total.products, size);
    for (int64_t fold = 0; fold < cv->folds; fold++) {
        GRN_TRY(grn_poll(cv->ctx));
        sum_fold(cv, fold, columns, variables, response);
        const sums *held = &cv->fold_sums[fold];
        for (int64_t i = 0; i < size; i++)
            cv->total.products[i] += held->products[i];
        cv->total.y += held->y;
        cv->total.weight += held->weight;
    }
    return GRN_OK;
}

/* Gives LARS the centred products of the total less `share` (0 or 1) of `held`. */
static void load_training(grn_lasso_cv *cv, const sums *held, double share)
{
    const int64_t stride = cv->lars.matrix.stride, x_row = (stride + 1) * stride;
    const double scale = -1 / (cv->total.weight - share * held->weight);
    for (int64_t j = 0; j < stride; j++) {
        cv->training_x[j] = cv->total.products[x_row + j] - share * held->products[x_row + j];
        cv->minus_means[j] = cv->training_x[j] * scale;
    }
    cv->minus_means[stride] = (cv->total.y - share * held->y) * scale;
    cv->minus_means[stride + 1] = -1; /* which leaves the last row 0, as LARS wants it */
    cv->lars.kernels->combine_rows(cv->lars.matrix, cv->total.products, -share, held->products,
                                   cv->minus_means, cv->training_x);
}

/* With r the held-out residuals at a knot, and q those at the knot before. */
typedef struct {
    double rr, rq, intercept;
} knot_error;

static knot_error error_at(grn_lasso_cv *cv, const sums *held, int64_t knot,
                           double earlier_intercept)
{
    const int64_t stride = cv->lars.matrix.stride;
    const double *b = cv->lars.coefficients + knot * stride, *earlier = knot ? b - stride : b;
    const double *xy = held->products + stride * stride, *x = xy + stride;
    double intercept = -cv->minus_means[stride], b_xy = 0, b_x = 0;
#pragma omp simd reduction(+ : intercept, b_xy, b_x)
    for (int64_t j = 0; j < stride; j++) {
        cv->residual[j] = b[j];
        intercept += b[j] * cv->minus_means[j];
        b_xy += b[j] * xy[j];
        b_x += b[j] * x[j];
    }
    cv->residual[stride] = -1;
    cv->residual[stride + 1] = intercept;
    cv->lars.kernels->multiply(as_matrix(cv, held), cv->residual, cv->gradient);

    const double r_y = b_xy - held->yy + intercept * held->y;
    const double r_1 = b_x - held->y + intercept * held->weight;
    double rr = intercept * r_1 - r_y, rq = earlier_intercept * r_1 - r_y;
#pragma omp simd reduction(+ : rr, rq)
    for (int64_t j = 0; j < stride; j++) {
        rr += b[j] * cv->gradient[j];
        rq += earlier[j] * cv->gradient[j];
    }
    return (knot_error){rr, rq, intercept};
}

static void validate_fold(grn_lasso_cv *cv, int64_t fold, int64_t variables)
{
    const sums *held = &cv->fold_sums[fold];
    const grn_lars *lars = &cv->lars;
    load_training(cv, held, 1);
    grn_lars_trace(&cv->lars, variables,
                   cv->rows - (fold_start(cv, fold + 1) - fold_start(cv, fold)) - 1);

    double *errors = cv->errors + fold * GRID_POINTS;
    const double end_norm = lars->norms[lars->knots - 1], mean = 1 / held->weight;
    knot_error from = error_at(cv, held, 0, 0);
    int point = 0;
    for (int64_t knot = 1; knot < lars->knots; knot++) {
        const knot_error to = error_at(cv, held, knot, from.intercept);
        const double start = lars->norms[knot - 1], length = lars->norms[knot] - start;
        const double linear = 2 * (to.rq - from.rr), square = from.rr - 2 * to.rq + to.rr;
        const double per_norm = length > 0 ? 1 / length : 0;
        for (; point < GRID_POINTS && cv->grid[point] * end_norm <= lars->norms[knot]; point++) {
            const double along = (cv->grid[point] * end_norm - start) * per_norm;
            errors[point] = (from.rr + along * (linear + along * square)) * mean;
        }
        from = to;
    }
    for (; point < GRID_POINTS; point++)
        errors[point] = from.rr * mean;
}

static grn_lasso_fit choose_fraction(const grn_lasso_cv *cv)
{
    const double folds = (double)cv->folds;
    double curve[GRID_POINTS] = {0};
    for (int64_t fold = 0; fold < cv->folds; fold++)
        for (int point = 0; point < GRID_POINTS; point++)
            curve[point] += cv->errors[fold * GRID_POINTS + point] * (1 / folds);
    int best = 0;
    for (int point = 1; point < GRID_POINTS; point++)
        best = curve[point] < curve[best] ? point : best;

    double squares = 0;
    for (int64_t fold = 0; fold < cv->folds; fold++) {
        const double difference = cv->errors[fold * GRID_POINTS + best] - curve[best];
        squares += difference * difference;
    }
    const double limit = curve[best] + sqrt(squares / (folds - 1) / folds) + ERROR_ROUNDING;
    int chosen = 0;
    while (chosen < best && curve[chosen] > limit)
        chosen++;
    const double power = chosen ? 1 - GRN_MAX(curve[chosen], 0) / curve[0] : 0;
    return (grn_lasso_fit){
        .coefficients = cv->coefficients, .fraction = cv->grid[chosen], .power = power};
}

/* Least squares on the variables that the full path has at `fraction`. */
static void refit(grn_lasso_cv *cv, int64_t variables, double fraction)
{
    grn_lars *lars = &cv->lars;
    const int64_t stride = lars->matrix.stride;
    load_training(cv, &cv->total, 0);
    grn_lars_trace(lars, variables, cv->rows - 1);
    const double norm = fraction * lars->norms[lars->knots - 1];
    int64_t knot = 0;
    while (knot < lars->knots - 1 && lars->norms[knot] < norm)
        knot++;
    const double *after = lars->coefficients + knot * stride;
    const double *before = knot > 0 && lars->norms[knot] > norm ? after - stride : after;

    /* The path over the kept variables alone ends at their least-squares fit. */
    load_training(cv, &cv->total, 0);
    for (int64_t j = 0; j < variables; j++)
        for (int64_t row = 0; row <= stride && before[j] == 0 && after[j] == 0; row++)
            lars->matrix.values[row * stride + j] = 0;
    grn_lars_trace(lars, variables, cv->rows - 1);
    GRN_COPY(cv->coefficients, lars->coefficients + (lars->knots - 1) * stride, variables);
}

static grn_status cross_validate(grn_lasso_cv *cv, const double *const *columns, int64_t variables,
                                 const double *response)
{
    grn_lars_resize(&cv->lars, variables);
    GRN_TRY(sum_folds(cv, columns, variables, response));
    for (int64_t fold = 0; fold < cv->folds; fold++) {
        GRN_TRY(grn_poll(cv->ctx));
        validate_fold(cv, fold, variables);
    }
    return GRN_OK;
}

grn_lasso_fit grn_lasso_cv_fit(grn_lasso_cv *lasso, const double *const *columns, int64_t variables,
                               const double *response)
{
    if (cross_validate(lasso, columns, variables, response) != GRN_OK)
        return (grn_lasso_fit){0};
    const grn_lasso_fit fit = choose_fraction(lasso);
    GRN_ZERO(lasso->coefficients, variables);
    if (fit.fraction > 0)
        refit(lasso, variables, fit.fraction);
    return fit;
}
