#include "regulons/contrast/linear_model.h"

#include <math.h>

#include "core/poll.h"
#include "core/summary.h"
#include "regulons/contrast/constants.h"

/* A share of a sum of squares that is smaller than this is a rounding error. */
static const double NEGLIGIBLE = 1e-10;

grn_status grn_linear_model_init(grn_pool *pool, const grn_comparison *comparison,
                                 grn_components components, int64_t covariates,
                                 grn_linear_model *model)
{
    const int64_t count = comparison->count, most = GRN_MIN(covariates + 2, count);
    *model = (grn_linear_model){.ctx = pool->ctx,
                                .comparison = comparison,
                                .components = components,
                                .covariates = covariates};
    GRN_NEW(pool, model->carry, count);
    GRN_NEW(pool, model->scale, count);
    GRN_NEW(pool, model->weights, count);
    GRN_NEW(pool, model->scores, count);
    GRN_NEW(pool, model->room, count);
    GRN_NEW(pool, model->gram, most * most);
    return grn_basis_init(pool, count, most, &model->basis);
}

/* Cholesky's factors of each unit's covariance. An absent observation gets a scale of 0. */
static void plan_whitening(grn_linear_model *model, const double *values)
{
    const grn_components *parts = &model->components;
    model->units[0] = model->units[1] = 0;
    for (int64_t i = 0; i < model->comparison->count; i++) {
        const grn_observation *own = &model->comparison->observations[i];
        const bool present = !values || !isnan(values[i]);
        const double variance = parts->shared + parts->own[own->side] + parts->sampling / own->size;
        model->carry[i] =
            present && own->paired ? parts->shared * model->scale[i - 1] * model->scale[i - 1] : 0;
        model->scale[i] = present ? 1 / sqrt(variance - model->carry[i] * parts->shared) : 0;
        model->units[own->side] += present;
    }
}

static void whiten(const grn_linear_model *model, double *values)
{
    for (int64_t i = model->comparison->count - 1; i >= 0; i--) {
        const double carried = model->carry[i] != 0 ? model->carry[i] * values[i - 1] : 0;
        values[i] = model->scale[i] != 0 ? model->scale[i] * (values[i] - carried) : 0;
    }
}

/* Fills the basis, with the sides last, and the weights unless the rest explains the sides. */
static grn_status plan_weights(grn_linear_model *model, int64_t covariates, bool *confounded)
{
    const grn_study *study = model->comparison->study;
    const grn_observation *observations = model->comparison->observations;
    const int64_t count = model->comparison->count;
    model->basis.rank = 0;
    for (int64_t c = -1; c < covariates; c++) {
        GRN_TRY(grn_poll(model->ctx));
        double *variable = grn_basis_vector(&model->basis, model->basis.rank);
        for (int64_t i = 0; i < count; i++)
            variable[i] = c < 0 ? 1
                                : grn_observed_mean(study, &observations[i],
                                                    study->covariates + c * study->count);
        whiten(model, variable);
        grn_basis_extend(&model->basis);
    }
    double *sides = grn_basis_vector(&model->basis, model->basis.rank);
    for (int64_t i = 0; i < count; i++)
        model->room[i] = observations[i].side == GRN_GROUP_SIDE;
    whiten(model, model->room);
    GRN_COPY(sides, model->room, count);
    *confounded = !grn_basis_extend(&model->basis);
    if (*confounded)
        return GRN_OK;
    const double length = grn_dot_product(sides, model->room, count);
    for (int64_t i = 0; i < count; i++)
        model->weights[i] = sides[i] / length;
    return GRN_OK;
}

static void plan_sampling(grn_linear_model *model)
{
    const int64_t count = model->comparison->count;
    model->sampling[0] = model->sampling[1] = 0;
    for (int64_t i = 0; i < count; i++) {
        const grn_observation *own = &model->comparison->observations[i];
        double weight = model->weights[i] * model->scale[i];
        if (i + 1 < count)
            weight -= model->weights[i + 1] * model->scale[i + 1] * model->carry[i + 1];
        model->sampling[own->side] += weight * weight / own->size;
    }
}

/* How many observations the unit that starts here has. */
static int64_t unit_length(const grn_comparison *comparison, int64_t first)
{
    return 1 + (first + 1 < comparison->count && comparison->observations[first + 1].paired);
}

/* Each unit's score is scaled so that its square is unbiased, and the degrees of freedom are
 * Satterthwaite's for the sum of those squares (Bell and McCaffrey 2002). There are none if the
 * effect rests on a unit that the model fits exactly. */
static grn_status plan_scores(grn_linear_model *model)
{
    const int64_t count = model->comparison->count, rank = model->basis.rank;
    const double total = grn_dot_product(model->weights, model->weights, count);
    double *along = model->room, squares = 0;
    model->verdict = GRN_NO_FREEDOM;
    GRN_ZERO(model->scores, count);
    GRN_ZERO(model->gram, rank * rank);
    for (int64_t first = 0, length; first < count; first += length) {
        length = unit_length(model->comparison, first);
        GRN_TRY(grn_poll(model->ctx));
        const double *weights = model->weights + first;
        const double own = grn_dot_product(weights, weights, length);
        if (own <= NEGLIGIBLE * total)
            continue;
        for (int64_t k = 0; k < rank; k++)
            along[k] = grn_dot_product(grn_basis_vector(&model->basis, k) + first, weights, length);
        const double fitted = grn_dot_product(along, along, rank);
        if (own - fitted <= NEGLIGIBLE * own)
            return GRN_OK;
        const double factor = own / (own - fitted);
        for (int64_t i = 0; i < length; i++)
            model->scores[first + i] = sqrt(factor) * weights[i];
        for (int64_t j = 0; j < rank; j++)
            for (int64_t k = 0; k < rank; k++)
                model->gram[j * rank + k] += factor * along[j] * along[k];
        squares += own * own - factor * factor * fitted * fitted;
    }
    squares += grn_dot_product(model->gram, model->gram, rank * rank);
    model->freedom = fmax(total * total / squares, 1);
    model->verdict = GRN_TESTED;
    return GRN_OK;
}

grn_status grn_linear_model_plan(grn_linear_model *model, const double *values)
{
    bool confounded;
    plan_whitening(model, values);
    GRN_TRY(plan_weights(model, model->covariates, &confounded));
    if (confounded)
        GRN_TRY(plan_weights(model, 0, &(bool){false}));
    plan_sampling(model);
    const bool too_few = GRN_MIN(model->units[0], model->units[1]) < FEWEST_UNITS;
    if (!too_few && !confounded)
        return plan_scores(model);
    model->verdict = too_few ? GRN_TOO_FEW_UNITS : GRN_CONFOUNDED;
    return GRN_OK;
}

double grn_linear_model_fit(const grn_linear_model *model, const double *values, double *variance)
{
    const int64_t count = model->comparison->count;
    double *residuals = model->room, origin = (double)NAN;
    *variance = (double)NAN;
    if (model->units[0] == 0 || model->units[1] == 0)
        return (double)NAN;
    /* Working from the first value leaves exactly 0 of a constant. */
    for (int64_t i = 0; i < count; i++) {
        origin = isnan(origin) ? values[i] : origin;
        residuals[i] = values[i] - origin;
    }
    whiten(model, residuals);
    const double effect = grn_dot_product(model->weights, residuals, count);
    if (model->verdict != GRN_TESTED)
        return effect;
    grn_basis_remove(&model->basis, residuals);
    *variance = 0;
    for (int64_t first = 0, length; first < count; first += length) {
        length = unit_length(model->comparison, first);
        const double score = grn_dot_product(model->scores + first, residuals + first, length);
        *variance += score * score;
    }
    return effect;
}
