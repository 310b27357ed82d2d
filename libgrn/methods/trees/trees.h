/* Regression trees on predictors that are binned to bytes. A tree is never stored: growing one adds
 * to the predictors' importances, and can report its leaves. */
#ifndef GRN_METHODS_TREES_TREES_H
#define GRN_METHODS_TREES_TREES_H

#include "core/pool.h"
#include "core/random.h"

enum {
    GRN_MAX_TREE_ROWS = 1 << 22
};

/* `ranks` are centred ranks. There are at most `bins` bins, of which there must be three or more.
 */
GRN_MUST_CHECK grn_status grn_predictor_init(grn_pool *pool, const double *ranks, int64_t rows,
                                             int64_t bins, grn_predictor *predictor);

typedef struct grn_tree_settings {
    int64_t candidates; /* drawn at each node; more are drawn until one of them splits it */
    int64_t depth;
    bool random_cuts; /* one for each candidate, instead of its best */

    /* Optional. `mean` is in the units of the responses. */
    void (*leaf)(void *user, const int32_t *rows, int64_t count, double mean);
    void *user;
} grn_tree_settings;

/* One thread's room. Set `random`, the responses and the weights, and then grow. */
typedef struct grn_grower {
    grn_random random;
    float *responses;    /* by row, with a root mean square of about 1 at most */
    int32_t *weights;    /* by row */
    double *importances; /* by predictor: the weighted squared error that its splits removed */
    struct grn_tree_room *room;
} grn_grower;

/* A tree's weights must add up to no more than `total_weight`. */
GRN_MUST_CHECK grn_status grn_grower_init(grn_pool *pool, const grn_predictor *predictors,
                                          int64_t count, int64_t rows, int64_t total_weight,
                                          grn_grower *grower);

/* Clears the importances, and lets trees use every predictor but `barred`, which may be -1. */
void grn_grower_start(grn_grower *grower, grn_random random, int64_t barred);

/* Rows of no weight take no part, but reach a leaf if leaves are reported. */
GRN_MUST_CHECK grn_status grn_grow_tree(grn_grower *grower, const grn_tree_settings *settings);

#endif
