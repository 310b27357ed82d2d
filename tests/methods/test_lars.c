/* A point is on the lasso path exactly when each active variable's correlation with the residual
 * is the penalty, with the coefficient's sign, and no other's is larger. */
#include "core/summary.h"
#include "methods/inferelator/lars.h"
#include "support/support.h"

typedef enum {
    INDEPENDENT,
    CORRELATED,
    DUPLICATED,
    SUMMED,
    NEARLY_COLLINEAR,
    BINARY,
    KIND_COUNT
} design_kind;

/* The response is the last column. */
static double *make_columns(int64_t rows, int64_t variables, design_kind kind)
{
    double *x = normals((variables + 1) * rows), *weights = zeroed(rows, sizeof *weights);
    const double *common = normals(rows);
    for (int64_t i = 0; i < rows; i++)
        weights[i] = 1 / (double)rows;
    for (int64_t j = 0; j < variables; j++) {
        for (int64_t i = 0; i < rows; i++) {
            double *cell = &x[j * rows + i];
            const bool dependent = j % 3 == 2;
            const double last = dependent ? cell[-rows] : 0,
                         before = dependent ? cell[-2 * rows] : 0;
            const double choices[KIND_COUNT] = {*cell,
                                                *cell + 5 * common[i],
                                                dependent ? (j % 2 ? last : -last) : *cell,
                                                dependent ? last + before : *cell,
                                                dependent ? last + 1e-3 * *cell : *cell,
                                                *cell > 0};
            *cell = choices[kind];
            x[variables * rows + i] += j < 5 ? *cell : 0;
        }
    }
    for (int64_t i = 0; kind == BINARY && i < rows; i++) /* makes exact ties */
        x[variables * rows + i] = round(x[variables * rows + i]);
    for (int64_t j = 0; j <= variables; j++)
        grn_standardise(x + j * rows, weights, rows);
    return x;
}

static double mean_product(const double *a, const double *b, int64_t rows)
{
    double sum = 0;
    for (int64_t i = 0; i < rows; i++)
        sum += a[i] * b[i];
    return sum / (double)rows;
}

static void expect_optimal(const double *x, int64_t rows, int64_t variables, const double *b,
                           double penalty)
{
    double residual[200];
    GRN_COPY(residual, x + variables * rows, rows);
    for (int64_t j = 0; j < variables; j++)
        for (int64_t i = 0; i < rows; i++)
            residual[i] -= b[j] * x[j * rows + i];
    for (int64_t j = 0; j < variables; j++) {
        const double correlation = mean_product(x + j * rows, residual, rows);
        if (b[j] != 0)
            NEAR(correlation, copysign(penalty, b[j]), 1e-7);
        else
            NEAR(correlation, 0, penalty + 1e-7);
    }
}

/* Returns how many times a variable left the model. */
static int64_t check_path(int64_t rows, int64_t variables, design_kind kind)
{
    GRN_SCRATCH(scratch, ctx);
    const double *x = make_columns(rows, variables, kind);
    grn_lars lars;
    OK(grn_lars_init(&scratch, variables, &lars));
    grn_lars_resize(&lars, variables);
    const int64_t stride = lars.matrix.stride;
    for (int64_t row = 0; row <= variables; row++)
        for (int64_t j = 0; j < variables; j++)
            lars.matrix.values[(row < variables ? row : stride) * stride + j] =
                mean_product(x + row * rows, x + j * rows, rows);
    grn_lars_trace(&lars, variables, rows - 1);

    EQUAL(lars.norms[0], 0);
    EQUAL(lars.penalties[lars.knots - 1], 0);
    int64_t departures = 0;
    for (int64_t knot = 0; knot < lars.knots; knot++) {
        const double *b = lars.coefficients + knot * stride;
        expect_optimal(x, rows, variables, b, lars.penalties[knot]);
        if (knot == 0)
            continue;
        double middle[100];
        for (int64_t j = 0; j < variables; j++) {
            middle[j] = (b[j] + b[j - stride]) / 2;
            departures += b[j] == 0 && b[j - stride] != 0;
        }
        EXPECT(lars.penalties[knot] <= lars.penalties[knot - 1]);
        expect_optimal(x, rows, variables, middle,
                       (lars.penalties[knot] + lars.penalties[knot - 1]) / 2);
    }
    return departures;
}

static void check_paths(int64_t fewest_rows, int64_t most_rows, design_kind first, design_kind last)
{
    enum {
        TRIALS = 100
    };
    int64_t departures = 0;
    for (int target = 0; use_kernels(target); target++)
        for (design_kind kind = first; kind <= last; kind++)
            for (int trial = 0; trial < TRIALS; trial++)
                departures +=
                    check_path(fewest_rows + grn_random_below(&seeded, most_rows - fewest_rows),
                               1 + grn_random_below(&seeded, 40), kind);
    EXPECT(departures > 0);
}

START_TEST(random_problems_are_optimal)
{
    check_paths(50, 150, INDEPENDENT, CORRELATED);
}
END_TEST

START_TEST(collinear_problems_are_optimal)
{
    check_paths(50, 150, DUPLICATED, BINARY);
}
END_TEST

START_TEST(wide_problems_are_optimal)
{
    check_paths(2, 20, INDEPENDENT, BINARY);
}
END_TEST

SUITE(random_problems_are_optimal, collinear_problems_are_optimal, wide_problems_are_optimal)
