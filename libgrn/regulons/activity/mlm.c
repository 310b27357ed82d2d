/* The multivariate linear model of Badia-i-Mompel et al. 2022. With R the correlations among the
 * regulons' weights, and r those of a sample with them, the standardised coefficients are
 * b = inverse(R) r, and they leave 1 - b'r of the variance. */
#include "core/poll.h"
#include "regulons/activity/constants.h"
#include "regulons/activity/linear.h"

enum {
    PANEL = 2 * GRN_PRODUCT_TILE /* the pivots, or the samples, that one product takes */
};

typedef struct {
    grn_weight_sums weights;
    int64_t size;    /* the columns, padded to whole panels */
    double *inverse; /* R, and then its inverse among the columns that are fitted */
    bool *fitted;    /* by column: those before it do not determine it */
    double *scales;  /* by column: the root of the degrees of freedom over its diagonal entry */
} linear_model;

static grn_status correlate_weights(grn_context *ctx, const grn_scoring *run, linear_model *model)
{
    const grn_links *genes = &run->members.by_column, *columns = &run->members.by_gene;
    const double *sums = model->weights.sums, *scales = model->weights.scales;
    for (int64_t j = 0; j < run->members.names->count; j++) {
        double *row = model->inverse + j * model->size;
        GRN_TRY(grn_poll(ctx));
        for (int64_t i = genes->starts[j]; i < genes->starts[j + 1]; i++) {
            const grn_link member = genes->items[i];
            const grn_link *link = columns->items + columns->starts[member.other];
            for (; link->other < j; link++)
                row[link->other] += member.weight * link->weight;
            row[j] += member.weight * member.weight;
        }
        for (int64_t k = 0; k <= j; k++)
            model->inverse[k * model->size + j] = row[k] =
                (row[k] - sums[j] * sums[k] / (double)run->levels.gene_count) * scales[j] *
                scales[k];
    }
    return GRN_OK;
}

/* Gauss-Jordan elimination in place, among one panel's rows alone. */
static void eliminate_within(linear_model *model, int64_t first)
{
    const int64_t size = model->size;
    for (int64_t k = first; k < first + PANEL; k++) {
        double *restrict pivot_row = model->inverse + k * size;
        const double pivot = pivot_row[k];
        model->fitted[k] = pivot > DEPENDENT_SHARE;
        if (!model->fitted[k])
            continue;
        pivot_row[k] = 1;
        for (int64_t j = 0; j < size; j++)
            pivot_row[j] /= pivot;
        for (int64_t i = first; i < first + PANEL; i++) {
            if (i == k)
                continue;
            double *restrict row = model->inverse + i * size;
            const double factor = row[k];
            row[k] = 0;
            for (int64_t j = 0; j < size; j++)
                row[j] -= factor * pivot_row[j];
        }
    }
}

/* Each panel's pivots are taken out of all other rows by one product. The column of a regulon that
 * is not fitted ends up holding its regression on those that are. */
static grn_status invert(grn_context *ctx, linear_model *model)
{
    const int64_t size = model->size;
    double factors[PANEL * PANEL];
    for (int64_t first = 0; first < size; first += PANEL) {
        eliminate_within(model, first);
        for (int64_t top = 0; top < size; top += PANEL) {
            double *rows = model->inverse + top * size;
            GRN_TRY(grn_poll(ctx));
            if (top == first)
                continue;
            for (int64_t i = 0; i < GRN_COUNT(factors); i++) {
                double *entry = &rows[i / PANEL * size + first + i % PANEL];
                factors[i] = model->fitted[first + i % PANEL] ? -*entry : 0;
                *entry += factors[i];
            }
            ctx->settings.kernels->add_product(
                factors, PANEL, model->inverse + first * size,
                (grn_matrix){.values = rows, .rows = PANEL, .stride = size});
        }
    }
    return GRN_OK;
}

/* No regulon of a dependent set has a coefficient of its own. Their span stays in the model, so
 * the other regulons' scores do not depend on which of them was fitted. */
static grn_status leave_out_dependent(grn_context *ctx, grn_scoring *run, linear_model *model)
{
    const int64_t columns = run->members.names->count, size = model->size;
    grn_examples names = {.all = true};
    for (int64_t j = 0; j < columns; j++) {
        double *row = model->inverse + j * size;
        bool dependent = !model->fitted[j];
        for (int64_t k = 0; k < columns; k++) {
            dependent |= !model->fitted[k] && fabs(row[k]) > LEAST_COEFFICIENT;
            row[k] = model->fitted[j] && model->fitted[k] ? row[k] : 0;
        }
        if (dependent && !run->left_out[j])
            grn_examples_add(&names, run->members.names->items[j]);
        run->left_out[j] |= dependent;
    }
    return grn_explain_left_out(
        ctx, run, "that mlm cannot tell apart, since their weights are linearly dependent,",
        &names);
}

static grn_status set_up(grn_pool *pool, grn_scoring *run)
{
    const int64_t columns = run->members.names->count, genes = run->levels.gene_count;
    linear_model *model;
    if (columns + 1 >= genes)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA,
                        "mlm needs %lld genes to fit %lld regulons, and %lld are measured; ulm "
                        "fits one at a time",
                        (long long)columns + 2, (long long)columns, (long long)genes);
    if (columns > MOST_JOINT_REGULONS)
        return GRN_FAIL(pool->ctx, GRN_ERROR_LIMIT,
                        "mlm fits up to %d regulons, and there are %lld; ulm has no limit",
                        MOST_JOINT_REGULONS, (long long)columns);
    GRN_NEW(pool, model, 1);
    run->plan = model;
    const int64_t size = model->size = grn_blocks(columns, PANEL) * PANEL;
    GRN_TRY(grn_check_budget(pool->ctx, "correlations of regulons", size, size, sizeof(double)));
    GRN_NEW(pool, model->inverse, size * size);
    GRN_NEW(pool, model->fitted, size);
    GRN_NEW(pool, model->scales, size);
    GRN_TRY(grn_sum_weights(pool, run, &model->weights));
    GRN_TRY(correlate_weights(pool->ctx, run, model));
    GRN_TRY(invert(pool->ctx, model));
    run->freedom = (double)genes - 1;
    for (int64_t j = 0; j < columns; j++)
        run->freedom -= model->fitted[j];
    for (int64_t j = 0; j < columns; j++)
        model->scales[j] = model->fitted[j] ? sqrt(run->freedom / model->inverse[j * size + j]) : 0;
    return leave_out_dependent(pool->ctx, run, model);
}

static grn_status prepare(grn_pool *pool, const grn_scoring *run, void **room)
{
    const linear_model *model = run->plan;
    double *panels;
    GRN_NEW(pool, panels, 2 * model->size * PANEL);
    *room = panels;
    return GRN_OK;
}

/* Replaces the correlations of `count` samples, in rows that are `stride` apart, by t-values. */
static void fit_panel(const grn_context *ctx, const grn_scoring *run, double *room, double *scores,
                      int64_t count, int64_t stride)
{
    const linear_model *model = run->plan;
    const int64_t columns = run->members.names->count, size = model->size;
    double *correlations = room, *coefficients = room + size * PANEL, explained[PANEL] = {0};
    GRN_ZERO(room, 2 * size * PANEL);
    for (int64_t j = 0; j < columns; j++)
        GRN_COPY(correlations + j * PANEL, scores + j * stride, count);
    ctx->settings.kernels->add_product(
        model->inverse, size, correlations,
        (grn_matrix){.values = coefficients, .rows = size, .stride = PANEL});
    for (int64_t j = 0; j < columns; j++)
        for (int64_t s = 0; s < PANEL; s++)
            explained[s] += coefficients[j * PANEL + s] * correlations[j * PANEL + s];
    double scales[PANEL];
    for (int64_t s = 0; s < PANEL; s++)
        scales[s] = 1 / sqrt(fmax(1 - explained[s], ROUNDING_SHARE));
    for (int64_t j = 0; j < columns; j++)
        for (int64_t s = 0; s < count; s++)
            scores[j * stride + s] = coefficients[j * PANEL + s] * model->scales[j] * scales[s];
}

static grn_status score(const grn_scoring *run, grn_block_reader *block, void *room, double *scores)
{
    const linear_model *model = run->plan;
    GRN_TRY(grn_correlate_block(run, &model->weights, block, scores));
    for (int64_t first = 0; first < block->count; first += PANEL) {
        GRN_TRY(grn_poll(block->pool->ctx));
        fit_panel(block->pool->ctx, run, room, scores + first, GRN_MIN(PANEL, block->count - first),
                  block->count);
    }
    return GRN_OK;
}

const grn_estimator_kind grn_estimator_mlm = {
    .name = "mlm",
    .summary = "The t-values of a sample's regression on all regulons at once, as in decoupler.",
    .has_p_values = true,
    .set_up = set_up,
    .prepare = prepare,
    .score = score,
};
