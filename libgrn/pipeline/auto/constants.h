/* Every number that auto decides by. */
#ifndef GRN_PIPELINE_AUTO_CONSTANTS_H
#define GRN_PIPELINE_AUTO_CONSTANTS_H

/* What the data are. Posterior is trusted if this share of the regulators is knocked out. Cells
 * in a series or with perturbations go to factor if fewer than this share of the values are not 0.
 */
static const double KNOCKED_OUT_SHARE = 0.25, CELLS_DENSITY = 0.5;

/* Latent confounders raise the residuals' mean squared correlation by this share of what noise
 * gives, and by as much as this many identical genes for each. */
static const double CONFOUNDED_SHARE = 0.5, CONFOUNDED_TWINS = 2;
/* Residuals are found for this many targets, each after so many regulators that are this likely. */
enum {
    TARGETS_TRIED = 200,
    MOST_REGULATORS = 8
};
static const double LIKELY = 0.3;
/* Samples of a series share causes that are no fault of the model, so confounders are looked for
 * there only if the genes correlate this many times more than chance. */
static const double EXCESS_IN_MOTION = 10;

/* Mean regulators of a target, past which the model is taken not to fit. Series and perturbations
 * show more of the true ones. */
static const double CROWDED_AT_REST = 1.8, CROWDED_IN_MOTION = 2.7;
/* The share of the likely edges that may lack a correlation of the same sign and this z-score. */
static const double UNSUPPORTED_SHARE = 0.05, SIGNIFICANT_Z = 2;

/* Sizes past which a step would take far longer, or far more memory, than the rest. For posterior,
 * a target costs as much as SAMPLER_SAMPLES more samples. */
static const double SMALL_JOB = 1e6, SAMPLER_SAMPLES = 2000, FOREST_WORK = 5e7, SPLINE_VALUES = 2e7,
                    WHITENED_SAMPLES = 8192;
/* Small jobs get a longer search, unless they have so few regulators that a short one finds all. */
static const double FEW_REGULATORS = 16;
enum {
    LONG_SWEEPS = 2000,
    SHORT_SWEEPS = 600,
    SMALL_JOB_CANDIDATES = 96,
    MANY_TREES = 500,
    FEW_TREES = 100
};

/* The members of a consensus, and their weights in it. A weight of 0 leaves a member out. */
typedef enum {
    POSTERIOR,
    RANK_CLR,
    SPLINE_CLR,
    FOREST,
    MEMBER_COUNT
} member;
static const int EQUAL_WEIGHTS[MEMBER_COUNT] = {1, 1, 1, 1},
                 WEIGHTS_IN_MOTION[MEMBER_COUNT] = {2, 2, 3, 5},
                 WEIGHTS_AT_REST[MEMBER_COUNT] = {0, 1, 2, 8};

#endif
