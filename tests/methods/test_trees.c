#include "methods/trees/trees.h"
#include "stats/scaling.h"
#include "support/support.h"

enum {
    PREDICTORS = 19,
    MOST_ROWS = 300
};

typedef struct {
    grn_predictor predictors[PREDICTORS];
    grn_grower grower;
    int64_t leaf_rows;
} problem;

static double squared_error(const grn_grower *grower, const int32_t *rows, int count)
{
    double weight = 0, sum = 0, squares = 0;
    for (int i = 0; i < count; i++) {
        const double w = grower->weights[rows[i]], y = grower->responses[rows[i]];
        weight += w, sum += w * y, squares += w * y * y;
    }
    return weight > 0 ? squares - sum * sum / weight : 0;
}

static int divide(const grn_predictor *predictor, int cut, const int32_t *rows, int count,
                  int32_t *divided)
{
    int left = 0;
    for (int i = 0, right = count; i < count; i++)
        divided[predictor->bins[rows[i]] <= cut ? left++ : --right] = rows[i];
    return left;
}

/* Gives the squared error that the best tree of this depth, grown greedily, removes. */
static double plain_tree(const problem *given, const int32_t *rows, int count, int depth)
{
    int32_t divided[MOST_ROWS];
    double best = 1e-9;
    int winner = -1, winning_cut = 0;
    for (int p = 1; depth > 0 && p < PREDICTORS; p++) {
        for (int cut = 0; cut < given->predictors[p].bin_count; cut++) {
            const int left = divide(&given->predictors[p], cut, rows, count, divided);
            const double gain = squared_error(&given->grower, rows, count) -
                                squared_error(&given->grower, divided, left) -
                                squared_error(&given->grower, divided + left, count - left);
            if (gain > best)
                best = gain, winner = p, winning_cut = cut;
        }
    }
    if (winner < 0)
        return 0;
    const int left = divide(&given->predictors[winner], winning_cut, rows, count, divided);
    return best + plain_tree(given, divided, left, depth - 1) +
           plain_tree(given, divided + left, count - left, depth - 1);
}

static problem *make_problem(int rows, int32_t *order)
{
    problem *made = zeroed(1, sizeof *made);
    for (int p = 0; p < PREDICTORS; p++) {
        double *x = normals(rows);
        for (int row = 0; row < rows; row++)
            x[row] = (double[]){x[row], round(x[row]), x[row] > 1 ? x[row] : 0,
                                fmin(x[row], -0.8)}[p % 4];
        OK(grn_scale(ctx, (grn_scaling){.kind = GRN_SCALE_CENTRED_RANKS}, x, rows));
        OK(grn_predictor_init(&pool, x, rows, p % 2 ? 256 : 20, &made->predictors[p]));
    }
    OK(grn_grower_init(&pool, made->predictors, PREDICTORS, rows, (int64_t)3 * rows,
                       &made->grower));
    const double *y = normals(rows);
    for (int row = 0; row < rows; row++) {
        order[row] = row;
        made->grower.responses[row] = (float)y[row];
        made->grower.weights[row] = (int32_t)grn_random_below(&seeded, 4);
    }
    return made;
}

static double grown(problem *given, grn_tree_settings settings)
{
    double total = 0;
    grn_grower_start(&given->grower, seeded, 0);
    OK(grn_grow_tree(&given->grower, &settings));
    EQUAL(given->grower.importances[0], 0);
    for (int p = 0; p < PREDICTORS; p++)
        total += given->grower.importances[p];
    return total;
}

START_TEST(trees_remove_what_an_exhaustive_search_does)
{
    for (int trial = 0; trial < 30; trial++) {
        int32_t order[MOST_ROWS];
        const int rows = (int[]){7, 24, 33, 90, MOST_ROWS}[trial % 5], depth = 1 + trial % 3;
        problem *given = make_problem(rows, order);
        const double expected = plain_tree(given, order, rows, depth);
        for (int target = 0; use_kernels(target); target++) {
            NEAR(grown(given, (grn_tree_settings){.candidates = PREDICTORS, .depth = depth}),
                 expected, 1e-4 * rows);
            /* A full tree leaves nothing, however it is grown. */
            NEAR(grown(given, (grn_tree_settings){.candidates = 1 + trial % 4,
                                                  .depth = INT64_MAX,
                                                  .random_cuts = trial % 2}),
                 squared_error(&given->grower, order, rows), 1e-4 * rows);
        }
    }
}
END_TEST

static void check_leaf(void *user, const int32_t *rows, int64_t count, double mean)
{
    problem *given = user;
    double deviation = 0;
    for (int64_t i = 0; i < count; i++)
        deviation += given->grower.weights[rows[i]] * (given->grower.responses[rows[i]] - mean);
    NEAR(deviation, 0, 1e-3);
    given->leaf_rows += count;
}

START_TEST(every_row_reaches_a_leaf_that_has_its_mean)
{
    int32_t order[MOST_ROWS];
    problem *given = make_problem(MOST_ROWS, order);
    grown(given,
          (grn_tree_settings){.candidates = 3, .depth = 4, .leaf = check_leaf, .user = given});
    EQUAL(given->leaf_rows, MOST_ROWS);
}
END_TEST

SUITE(trees_remove_what_an_exhaustive_search_does, every_row_reaches_a_leaf_that_has_its_mean)
