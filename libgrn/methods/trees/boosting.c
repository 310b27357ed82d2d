/* GRNBoost2 (Moerman et al. 2019). */
#include "methods/trees/ensemble.h"

enum {
    TREES = GRN_ENSEMBLE_OPTION_COUNT,
    DEPTH,
    RATE,
    ROWS,
    REGULATORS,
    WINDOW
};
static const grn_option_spec OPTIONS[] = {
    GRN_DESIGN_OPTIONS,
    GRN_BINS_OPTION,
    [TREES] = {"trees", GRN_OPTION_INT, "5000", "1 to 1000000", "the most trees for each target"},
    [DEPTH] = {"depth", GRN_OPTION_INT, "3", "1 to 30", "of each tree"},
    [RATE] = {"rate", GRN_OPTION_REAL, "0.01", "1e-6 to 1",
              "the share of each tree's fit that is taken"},
    [ROWS] = {"row-share", GRN_OPTION_REAL, "0.9", "0.01 to 1",
              "the rows that each tree is fitted to"},
    [REGULATORS] = {"regulator-share", GRN_OPTION_REAL, "0.1", "0 to 1",
                    "the regulators tried at each node"},
    [WINDOW] =
        {"window", GRN_OPTION_INT, "25", "0 to 1000000",
         "stop when this many trees did harm to the rows left out of them; 0 never stops early"},
    {0},
};

typedef struct {
    const grn_ensemble_target *target;
    float rate;
    double gain; /* the squared error that this tree removed from the rows left out */
} booster;

static void take_leaf(void *user, const int32_t *rows, int64_t count, double mean)
{
    booster *state = user;
    const grn_grower *grower = state->target->grower;
    const float step = state->rate * (float)mean;
    float gain = 0;
    for (const int32_t *row = rows; row < rows + count; row++) {
        gain += (float)(state->target->counts[*row] - grower->weights[*row]) *
                (2 * grower->responses[*row] - step);
        grower->responses[*row] -= step;
    }
    state->gain += (double)(gain * step);
}

static void leave_out(const grn_ensemble_target *target, int32_t *order, int64_t count)
{
    grn_grower *grower = target->grower;
    GRN_COPY(grower->weights, target->counts, target->rows);
    for (int64_t i = 0; i < count; i++) {
        const int64_t other = i + grn_random_below(&grower->random, target->rows - i);
        const int32_t row = order[other];
        order[other] = order[i];
        order[i] = row;
        grower->weights[row] = 0;
    }
}

static grn_status boost(const grn_ensemble_target *target, double *factor)
{
    const grn_options *options = target->options;
    const int64_t most = grn_option_int(options, TREES), window = grn_option_int(options, WINDOW);
    const int64_t candidates =
        (int64_t)(grn_option_real(options, REGULATORS) * (double)target->choices);
    const int64_t fitted = (int64_t)(grn_option_real(options, ROWS) * (double)target->rows);
    booster state = {.target = target, .rate = (float)grn_option_real(options, RATE)};
    const grn_tree_settings settings = {.candidates = GRN_MAX(candidates, 1),
                                        .depth = grn_option_int(options, DEPTH),
                                        .leaf = take_leaf,
                                        .user = &state};
    int32_t *order;
    double *gains; /* gains[n] is that of the first n trees */
    GRN_NEW(target->scratch, order, target->rows);
    GRN_NEW(target->scratch, gains, most + 1);
    for (int32_t row = 0; row < target->rows; row++)
        order[row] = row;

    int64_t trees = 0;
    while (trees < most && (!window || trees < window || gains[trees] >= gains[trees - window])) {
        leave_out(target, order, target->rows - GRN_MIN(GRN_MAX(fitted, 2), target->rows));
        GRN_TRY(grn_grow_tree(target->grower, &settings));
        gains[++trees] = state.gain;
    }
    /* Each target's scores add up to its number of trees, so one that is well explained counts
     * more. */
    const double total = grn_total_importance(target);
    *factor = total > 0 ? (double)trees / total : 0;
    return GRN_OK;
}

static grn_status run_boosting(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    return grn_run_ensemble(run, options, GRN_SERIES_ONE_TAU, boost, &outcome->network);
}

const grn_method grn_method_boosting = {
    .name = "boosting",
    .summary = "GRNBoost2: the importance of each regulator in gradient-boosted trees.",
    .options = OPTIONS,
    .divisible = true,
    .plan = grn_plan_ensemble,
    .run = run_boosting,
    .without_blas = true,
};
