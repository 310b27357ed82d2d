/* Lets the benchmark time the inner computations by themselves. */
#include <grn/grn.h>

#include "core/machine.h"
#include "core/summary.h"
#include "methods/association/pruning.h"
#include "methods/inferelator/lasso_cv.h"
#include "stats/spline_mi.h"

GRN_API grn_status bench_spline_mi(grn_context *ctx, const double *first, int64_t first_count,
                                   const double *second, int64_t second_count, int64_t rows,
                                   float *information);
GRN_API grn_status bench_lasso_cv(grn_context *ctx, double *predictors, int64_t variables,
                                  double *responses, int64_t targets, int64_t rows,
                                  double *coefficients);
GRN_API grn_status bench_pruning(grn_context *ctx, const double *information, int64_t genes,
                                 bool *kept, double *seconds);

static grn_status equal_weights(grn_pool *pool, int64_t rows, double **weights)
{
    GRN_NEW(pool, *weights, rows);
    for (int64_t row = 0; row < rows; row++)
        (*weights)[row] = 1 / (double)rows;
    return GRN_OK;
}

/* Variables are [variable][row], and the result is [second][first]. */
grn_status bench_spline_mi(grn_context *ctx, const double *first, int64_t first_count,
                           const double *second, int64_t second_count, int64_t rows,
                           float *information)
{
    GRN_SCRATCH(pool, ctx);
    double *weights;
    grn_spline_regulators *regulators;
    grn_spline_tile *tile;
    GRN_TRY(equal_weights(&pool, rows, &weights));
    GRN_TRY(grn_spline_regulators_new(&pool, 10, 3, first_count, weights, rows, &regulators));
    GRN_TRY(grn_spline_tile_new(&pool, regulators, &tile));
    for (int64_t i = 0; i < first_count; i++)
        grn_spline_regulators_set(regulators, i, first + i * rows);
    for (int64_t start = 0; start < second_count; start += GRN_SPLINE_COLUMNS) {
        const int64_t columns = GRN_MIN(second_count - start, GRN_SPLINE_COLUMNS);
        for (int64_t i = 0; i < columns; i++)
            grn_spline_tile_set(tile, i, second + (start + i) * rows);
        GRN_TRY(grn_spline_tile_run(ctx, tile, columns, first_count,
                                    information + start * first_count, first_count));
    }
    return GRN_OK;
}

/* Each target has predictors of its own: [target][variable][row]. All are standardised in place. */
grn_status bench_lasso_cv(grn_context *ctx, double *predictors, int64_t variables,
                          double *responses, int64_t targets, int64_t rows, double *coefficients)
{
    GRN_SCRATCH(pool, ctx);
    double *weights;
    const double **columns;
    grn_lasso_cv *lasso;
    GRN_TRY(equal_weights(&pool, rows, &weights));
    GRN_NEW(&pool, columns, variables);
    GRN_TRY(grn_lasso_cv_new(&pool, variables, weights, rows, 10, &lasso));
    for (int64_t target = 0; target < targets; target++) {
        for (int64_t j = 0; j < variables; j++, predictors += rows) {
            grn_standardise(predictors, weights, rows);
            columns[j] = predictors;
        }
        const grn_spread spread = grn_standardise(responses + target * rows, weights, rows);
        const grn_lasso_fit fit =
            grn_lasso_cv_fit(lasso, columns, variables, responses + target * rows);
        for (int64_t j = 0; j < variables; j++)
            coefficients[target * variables + j] = fit.coefficients[j] * spread.deviation;
    }
    return GRN_OK;
}

typedef struct {
    bool *kept;
    int64_t genes;
} marks;

static grn_status mark_link(void *user, grn_link link)
{
    const marks *to = user;
    to->kept[link.column * to->genes + link.regulator] =
        to->kept[link.regulator * to->genes + link.column] = true;
    return GRN_OK;
}

/* Times only the pruning, from the matrix as aracne holds it to the list of edges. */
grn_status bench_pruning(grn_context *ctx, const double *information, int64_t genes, bool *kept,
                         double *seconds)
{
    GRN_SCRATCH(pool, ctx);
    const int64_t stride = grn_blocks(genes, 16) * 16;
    float *values;
    GRN_NEW(&pool, values, genes * stride);
    for (int64_t i = 0; i < genes * genes; i++)
        values[i / genes * stride + i % genes] = (float)information[i];
    const grn_associations matrix = {.regulators.count = genes,
                                     .gene_count = genes,
                                     .values = &(grn_spool){.memory = (void *)values},
                                     .stride = stride};
    for (int trial = 0; trial < 5; trial++) {
        const int64_t start = grn_nanoseconds();
        GRN_TRY(grn_prune(ctx, &matrix, 0, mark_link, &(marks){kept, genes}));
        const double taken = (double)(grn_nanoseconds() - start) / 1e9;
        *seconds = trial ? GRN_MIN(*seconds, taken) : taken;
    }
    return GRN_OK;
}
