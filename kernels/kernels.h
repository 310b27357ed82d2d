/* The hot loops. Each is written once, and built for every CPU target. */
#ifndef GRN_KERNELS_KERNELS_H
#define GRN_KERNELS_KERNELS_H

#include <stdbool.h>
#include <stdint.h>

#include "kernels/perceptron.h"

/* Arrays that a kernel reads or writes in vectors are aligned to 64 bytes. */

enum {
    GRN_SPLINE_MAX_BINS = 64,
    GRN_SPLINE_COLUMNS = 64,  /* in a tile */
    GRN_SPLINE_CHUNK = 1024,  /* rows at a time, which bounds cache use and rounding error */
    GRN_SPLINE_GROUP = 16,    /* regulators at a time */
    GRN_SPLINE_LOOKAHEAD = 8, /* spare points after the last, which prefetching reads */
    GRN_BINNED_COLUMNS = 64,  /* in a tile */
    GRN_MIRROR_COLUMNS = 64,  /* in a band */
    GRN_SPLIT_LANES = 16,     /* candidate predictors at a time */
    GRN_SPARSE_GAIN = 2,      /* how much sooner a rare value is counted than a row of a node */
    GRN_SMALL_NODE = 24,      /* the most rows that are compared in pairs */
    GRN_KINETIC_LANES = 16    /* experiments in a batch */
};

/* In interval k, bin k + j has the weight c[0] + c[1] u + c[2] u^2, where c = polynomial[k][j]
 * and u runs from -1/2 to 1/2. */
typedef struct grn_spline {
    int64_t bins, intervals;
    float polynomial[GRN_SPLINE_MAX_BINS][3][3];
} grn_spline;

typedef struct grn_spline_point {
    float u, u_squared;
    int32_t row; /* within the chunk */
} grn_spline_point;

typedef struct grn_spline_task {
    const grn_spline *spline;
    int64_t rows, regulators;
    const float *weights;           /* [row], summing to 1 */
    const grn_spline_point *points; /* [regulator][row], each chunk sorted by interval */
    const int32_t *ends;            /* [regulator][chunk][interval], within the chunk */
    const float *positions;         /* [row][column], from 0 to the number of intervals */
    int64_t columns;                /* in use */
    float *plane;                   /* scratch, [row][column] */
    float *histograms;              /* scratch, [GRN_SPLINE_GROUP][bins + 2][column] */
    float *entropies;               /* [regulator][column] */
} grn_spline_task;

typedef struct grn_binned_task {
    int64_t rows, bins, regulators, columns;
    const int32_t *order;  /* [regulator][row]: the rows, grouped by bin */
    const int32_t *ends;   /* [regulator][bin], within those */
    const int32_t *labels; /* [row][column] */
    float scale;
    uint32_t *plane; /* scratch, [row][column] */
    int32_t *sums,
        *filled; /* [regulator][column]: of scale x n ln n, and the cells that are not empty */
} grn_binned_task;

enum {
    GRN_PRUNING_SLOTS = 16
};

typedef struct grn_pruning_task {
    const float *among; /* [regulator][stride], padded with zeros to whole cache lines */
    int64_t stride;
    float margin; /* by which both other edges must be stronger */

    /* Gives a regulator's row if `among` is NULL. It lasts until the same slot is asked for again.
     */
    const float *(*load)(void *user, int64_t regulator, int slot);
    void *user;
} grn_pruning_task;

typedef struct grn_coefficient {
    int32_t variable;
    float value;
} grn_coefficient;

/* Arrays have `stride` samples, a multiple of 64, and the padding has no weight. */
typedef struct grn_logistic_task {
    const float *variables, *labels, *weights;
    int64_t stride;
    float *fitted; /* <theta, x> */
    float *residuals,
        *curvatures; /* minus the first derivative of the loss by that, and the second */
} grn_logistic_task;

typedef struct grn_logistic_sums {
    float loss, curvature;
} grn_logistic_sums;

#define GRN_IMPOSSIBLE (-1e6F) /* as log odds */

/* Of `count` candidates, a multiple of 16, with two columns each: all first ones, then all second.
 */
typedef struct grn_selection_task {
    int64_t count;
    const float *gram;     /* [2 x count][2 x count] */
    const float *products; /* of the columns with the response */
    const float *diagonal; /* [3][count]: each one's own block of `gram` */
    const float *log_odds;
    float squares, half_rows;
    float *factors, *blocks; /* scratch: [2 x members][2 x count], and [3][count] */
    float *chances, *coefficients;
} grn_selection_task;

/* A weight and a weighted sum in one word, so that one addition adds both. */
static inline int64_t grn_tally(int32_t weight, int32_t sum)
{
    return sum * (INT64_C(1) << 32) + weight;
}

static inline int32_t grn_tally_weight(int64_t tally)
{
    return (int32_t)(tally & INT32_MAX);
}

static inline int32_t grn_tally_sum(int64_t tally)
{
    return (int32_t)(tally >> 32);
}

typedef struct grn_predictor {
    const uint8_t *bins; /* by row */
    int32_t bin_count;

    /* If most rows are in one bin, the others as row << 8 | bin, in order of their bins. Otherwise
     * NULL and INT64_MAX. */
    int32_t common_bin;
    const uint32_t *rare;
    int64_t rare_count;
} grn_predictor;

/* A node of a tree. */
typedef struct grn_split_task {
    const grn_predictor *predictors;
    const int32_t *rows;
    int64_t count, total;
    const int64_t *tallies; /* by row */
    const int64_t *present; /* the same, but 0 outside the node; or NULL */
    int64_t *histogram;     /* zeroed scratch, [bin][GRN_SPLIT_LANES] */
    int32_t *table;         /* scratch, [GRN_SMALL_NODE][GRN_SPLIT_LANES] */
} grn_split_task;

typedef struct grn_split {
    float gain;        /* the weighted squared error that it removes */
    int32_t predictor; /* -1 if no candidate gains anything */
    int32_t cut;       /* the last bin on the left */
} grn_split;

/* Rows of `stride` doubles, a multiple of the kernels' lasso_width, padded with zeros. */
typedef struct grn_matrix {
    double *values;
    int64_t rows, stride;
} grn_matrix;

enum {
    GRN_PRODUCT_TILE = 16
};

typedef struct grn_kinetic_input {
    int32_t regulator;
    bool inverted; /* the module works when this regulator is absent */
    float exponent, log_threshold;
    float effect; /* not 0 on the last input of a module: what the module adds when active */
} grn_kinetic_input;

typedef struct grn_kinetic_gene {
    int64_t inputs_end;
    bool regulates;
    float basal, rna_decay, protein_decay;
} grn_kinetic_gene;

/* Arrays are [gene][GRN_KINETIC_LANES]. */
typedef struct grn_kinetic_task {
    const grn_kinetic_gene *genes;
    const grn_kinetic_input *inputs;
    int64_t gene_count, lanes; /* lanes in use */
    float *rna, *protein, *log_protein;
    float *gain, *shift;   /* transcription is gain x (activation + shift) */
    uint32_t *noise_state; /* [lane], never 0 */
    float noise;
} grn_kinetic_task;

typedef enum {
    GRN_RULE_LEAF, /* the level of the gene `first` */
    GRN_RULE_BOTH,
    GRN_RULE_EITHER,
    GRN_RULE_BUT_NOT,
    GRN_RULE_OR_NOT
} grn_rule_kind;

typedef struct grn_rule_node {
    grn_rule_kind kind;
    int64_t first, second; /* earlier nodes */
} grn_rule_node;

typedef struct grn_rule_gene {
    int64_t nodes_end; /* its last node is its root */
    bool repressed;
} grn_rule_gene;

/* Arrays are [gene][GRN_KINETIC_LANES]. */
typedef struct grn_rules_task {
    const grn_rule_gene *genes;
    const grn_rule_node *rules;
    int64_t gene_count;
    float *levels, *next, *speeds, *steepness, *midpoints;
    float *nodes; /* scratch, a vector for each */
} grn_rules_task;

/* A perceptron's weights are `size` floats: the input weights and the hidden biases,
 * `hidden_stride` of each, and then the output weights as [block of outputs][row][width]. With
 * `bias`, the last row belongs to a hidden unit that is always 1. Padding is 0. */
typedef struct grn_perceptron_shape {
    int64_t hidden, outputs, nodes;
    bool bias, online;
    int64_t rows, width, hidden_stride, size;
    int64_t stride; /* the outputs, padded to whole blocks */
} grn_perceptron_shape;

typedef struct grn_perceptron_task {
    const grn_perceptron_shape *shape;
    const grn_segment *segment;
    const float *inputs;       /* one for each node, or online for each step */
    const float *responses;    /* as many rows, of `stride` */
    float *current, *previous; /* a step exchanges these */
    float *activations;        /* scratch, [node][hidden_stride] */
    float *blend;              /* scratch, [2][hidden_stride] */
    float *strengths;          /* [hidden_stride], kept from one segment to the next */
    float *feedback;           /* zeroed scratch, [row][node][16] */
} grn_perceptron_task;

/* clang-format off */
#define GRN_KERNELS(X) \
    /* Adds one bin of the columns to their joint entropy with each regulator. */ \
    X(void, spline_add_entropy, (const grn_spline_task *task, int64_t bin)) \
    /* Adds eight bins of the columns to their joint histograms with each regulator. */ \
    X(void, binned_add_cells, (const grn_binned_task *task, int64_t first_bin)) \
    /* How many values are below and above each, if none is out of order with any more than `reach` */ \
    /* places away. Infinities pad both ends. */ \
    X(void, count_neighbours, (const double *values, int64_t count, int64_t reach, int64_t *below, int64_t *above)) \
    /* Turns dot products into correlations, or into the mutual information that those imply. */ \
    X(void, finish_correlations, (float *row, const float *scales, float scale, int64_t count, bool information)) \
    /* Splits signed values into sizes and signs, or into sizes alone if `signs` is NULL. */ \
    X(void, widen, (const float *values, int64_t count, double *sizes, int8_t *signs)) \
    /* In place, in a row of whole cache lines: e^x, with x held within a limit under 80; and ln x. */ \
    X(void, exponentials, (float *row, int64_t count, float limit)) \
    X(void, logarithms, (float *row, int64_t count)) \
    /* The dot product, in double precision. */ \
    X(double, dot_floats, (const float *a, const float *b, int64_t count)) \
    /* Copies a square matrix's lower triangle to its upper one, for the band of columns from `left`. */ \
    X(void, mirror, (float *values, int64_t size, int64_t stride, int64_t left)) \
    /* Lists a gene's edges to the first `count` regulators that stand, and says how many. */ \
    X(int64_t, prune, (const grn_pruning_task *task, const float *row, int64_t count, int32_t *kept)) \
    \
    /* The first `stride` columns of Z'Z, for `count` rows of Z that are `z_stride` apart. The */ \
    /* result has stride + 2 rows. */ \
    X(void, gram, (const double *z, int64_t z_stride, int64_t count, grn_matrix result)) \
    /* result = base + scale x other + the outer product of `left` and `right`. */ \
    X(void, combine_rows, (grn_matrix result, const double *base, double scale, const double *other, const double *left, const double *right)) \
    /* The symmetric sweep operator on one pivot: direction 1 sweeps it in, and -1 out. */ \
    X(void, sweep, (grn_matrix matrix, int64_t pivot, double direction, double *scratch)) \
    /* The penalty at which each variable would enter or leave the lasso, or 0. */ \
    X(void, lasso_events, (const double *fit, const double *slope, const double *signs, int64_t stride, double penalty, double tolerance, double *events)) \
    /* product = vector' matrix, for an even number of rows. */ \
    X(void, multiply, (grn_matrix matrix, const double *vector, double *product)) \
    /* Adds left x right to the result. `left` has rows of `depth`, and `right` has the result's stride. */ \
    /* The result's rows and stride are multiples of GRN_PRODUCT_TILE. */ \
    X(void, add_product, (const double *left, int64_t depth, const double *right, grn_matrix result)) \
    \
    /* Set the task's fitted values; and from those, its residuals and curvatures. */ \
    X(void, logistic_fit, (const grn_logistic_task *task, const grn_coefficient *terms, int64_t count)) \
    X(grn_logistic_sums, logistic_linearise, (const grn_logistic_task *task)) \
    /* One round of coordinate descent on the quadratic model. Gives the largest gradient removed. */ \
    X(float, logistic_sweep, (const grn_logistic_task *task, grn_coefficient *terms, int64_t count, float penalty, float curvature, bool only_active)) \
    \
    /* Each candidate's chance to join the members, and its coefficients. Gives the chance of none. */ \
    X(float, weigh_candidates, (const grn_selection_task *task, const int32_t *members, int count, float log_places)) \
    \
    /* The best split by up to GRN_SPLIT_LANES candidates. The first is for small nodes. */ \
    X(grn_split, split_by_pairs, (const grn_split_task *task, const int32_t *candidates, int count)) \
    X(grn_split, split_by_histogram, (const grn_split_task *task, const int32_t *candidates, int count)) \
    \
    /* Takes `steps` Euler-Maruyama steps of length `step`. */ \
    X(void, kinetic_advance, (const grn_kinetic_task *task, int64_t steps, float step)) \
    /* One Euler step from `levels` to `next`. Gives the sum of the squared rates of change. */ \
    X(float, rules_step, (const grn_rules_task *task, float step)) \
    \
    /* The width of a block of outputs, and the steps of one segment. */ \
    X(int64_t, perceptron_width, (int64_t nodes)) \
    X(grn_perceptron_size, perceptron_advance, (grn_perceptron_task *task))
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the parameters bring their own */
#define GRN_KERNEL_MEMBER(result, name, parameters) result(*name) parameters;
typedef struct grn_kernels {
    const char *name;
    int64_t lasso_width;
    GRN_KERNELS(GRN_KERNEL_MEMBER)
} grn_kernels;

/* The named target, or the best one if `name` is NULL or empty. NULL if it cannot run here. */
const grn_kernels *grn_kernels_choose(const char *name);

#endif
