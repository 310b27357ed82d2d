/* GENIE3 (Huynh-Thu, Irrthum, Wehenkel and Geurts 2010). On series it is dynGENIE3 (Huynh-Thu and
 * Geurts 2018). */
#include <math.h>

#include "methods/trees/ensemble.h"

enum {
    TREES = GRN_ENSEMBLE_OPTION_COUNT,
    CANDIDATES,
    SPLIT
};
static const grn_option_spec OPTIONS[] = {
    [GRN_DESIGN_TAU] =
        {"tau", GRN_OPTION_REAL, "0", "0 to 1e30",
         "the time constant of expression; 0 estimates each gene's own from the series"},
    [GRN_DESIGN_LAGS] = {"lags", GRN_OPTION_INT, "1", "1 to 100",
                         "pair the points of a series up to this many steps apart"},
    [GRN_DESIGN_ACTIVITY] = GRN_ACTIVITY_OPTION,
    [GRN_ENSEMBLE_BINS] = GRN_BINS_OPTION,
    [TREES] = {"trees", GRN_OPTION_INT, "1000", "1 to 1000000", "trees for each target"},
    [CANDIDATES] = {"candidates", GRN_OPTION_INT, "0", "0 to 1000000",
                    "regulators tried at each node; 0 takes the square root of their number"},
    [SPLIT] = {"split", GRN_OPTION_CHOICE, "best", "best|random",
               "the best cut on a bootstrap sample, or a random cut on all rows (extra trees)"},
    {0},
};

static grn_status grow_forest(const grn_ensemble_target *target, double *factor)
{
    grn_grower *grower = target->grower;
    const int64_t trees = grn_option_int(target->options, TREES),
                  candidates = grn_option_int(target->options, CANDIDATES);
    const grn_tree_settings settings = {
        .candidates = candidates ? candidates : (int64_t)sqrt((double)target->choices),
        .depth = INT64_MAX,
        .random_cuts = grn_option_int(target->options, SPLIT)};
    int32_t *population;
    GRN_NEW(target->scratch, population, target->total);
    for (int32_t row = 0, filled = 0; row < target->rows; row++)
        for (int32_t copy = 0; copy < target->counts[row]; copy++)
            population[filled++] = row;
    GRN_COPY(grower->weights, target->counts, target->rows);
    for (int64_t tree = 0; tree < trees; tree++) {
        if (!settings.random_cuts) {
            GRN_ZERO(grower->weights, target->rows);
            for (int64_t i = 0; i < target->total; i++)
                grower->weights[population[grn_random_below(&grower->random, target->total)]]++;
        }
        GRN_TRY(grn_grow_tree(grower, &settings));
    }
    *factor = 1 / ((double)trees * (double)target->total);
    return GRN_OK;
}

static grn_status run_forest(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    return grn_run_ensemble(run, options, GRN_SERIES_DYNGENIE3, grow_forest, &outcome->network);
}

const grn_method grn_method_forest = {
    .name = "forest",
    .summary =
        "GENIE3 and dynGENIE3: the variance that each regulator explains in a random forest.",
    .options = OPTIONS,
    .revision = 1,
    .divisible = true,
    .plan = grn_plan_ensemble,
    .run = run_forest,
    .without_blas = true,
};
