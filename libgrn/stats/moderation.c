#include "stats/moderation.h"

#include <math.h>

#include "core/order.h"
#include "core/poll.h"
#include "stats/gsl.h"

/* Variables that move together have variances that agree by chance, and so would promise a prior
 * worth any number of degrees of freedom. It is given no more than the first of these, nor than so
 * many times a variable's own, nor than so many for each other variable. */
static const double MOST_PRIOR_FREEDOM = 8, TIMES_OWN_FREEDOM = 3, FREEDOM_PER_VARIABLE = 0.25;
/* A variance is taken as at least this share of the median, as in limma. */
static const double LEAST_SHARE = 1e-5;
static const double LEAST_FREEDOM = 0.02, ENDLESS_FREEDOM = 1e4;
enum {
    HALVINGS = 60
};

/* ln(variance) = level + slope x (ln(predictor) - centre), and is scaled F about that. */
typedef struct {
    double level, slope, centre, freedom;
} prior;

static bool is_informative(const grn_variance *variance)
{
    return variance->value > 0;
}

/* How far the mean logarithm of an estimate lies from that of what it estimates. */
static double log_bias(double freedom)
{
    return grn_digamma(freedom / 2) - log(freedom / 2);
}

/* The degrees of freedom at which an estimate's logarithm has this variance. */
static double freedom_for(double variance_of_log)
{
    double low = LEAST_FREEDOM, high = ENDLESS_FREEDOM;
    for (int i = 0; i < HALVINGS; i++) {
        const double middle = sqrt(low * high);
        *(grn_trigamma(middle / 2) > variance_of_log ? &low : &high) = middle;
    }
    return high;
}

static double offset_of(const prior *fit, const grn_variance *variance)
{
    return variance->predictor > 0 ? log(variance->predictor) - fit->centre : 0;
}

/* By the moments of the logarithms, about a line whose slope is from 0 to 1. */
static prior fit_prior(const grn_variance *variances, int64_t count, double least)
{
    prior fit = {0};
    double used = 0, predicted = 0, sum = 0, squares = 0, products = 0, spread = 0, by_chance = 0;
    for (const grn_variance *next = variances; next < variances + count; next++) {
        if (is_informative(next) && next->predictor > 0) {
            fit.centre += log(next->predictor);
            predicted++;
        }
    }
    fit.centre /= fmax(predicted, 1);
    for (const grn_variance *next = variances; next < variances + count; next++) {
        if (!is_informative(next))
            continue;
        const double value = log(fmax(next->value, least)) - log_bias(next->freedom),
                     offset = offset_of(&fit, next);
        used++;
        sum += value;
        squares += value * value;
        products += value * offset;
        spread += offset * offset;
        by_chance += grn_trigamma(next->freedom / 2);
    }
    fit.slope = spread > 0 ? fmin(fmax(products / spread, 0), 1) : 0;
    squares -= sum * sum / used + fit.slope * (2 * products - fit.slope * spread);
    fit.freedom = freedom_for(squares / (used - 1) - by_chance / used);
    fit.level = sum / used + log_bias(fit.freedom);
    fit.freedom = fmin(fit.freedom, fmin(MOST_PRIOR_FREEDOM, FREEDOM_PER_VARIABLE * (used - 1)));
    return fit;
}

grn_status grn_moderate_variances(grn_context *ctx, grn_variance *variances, int64_t count)
{
    GRN_SCRATCH(pool, ctx);
    double *values;
    int64_t used = 0;
    GRN_NEW(&pool, values, count);
    for (int64_t i = 0; i < count; i++)
        if (is_informative(&variances[i]))
            values[used++] = variances[i].value;
    if (used < 2)
        return GRN_OK;
    const prior fit = fit_prior(variances, count, LEAST_SHARE * grn_median(values, used));
    for (int64_t i = 0; i < count; i++) {
        grn_variance *own = &variances[i];
        GRN_TRY(grn_poll_at(ctx, i));
        if (isnan(own->value))
            continue;
        const double typical = exp(fit.level + fit.slope * offset_of(&fit, own));
        /* How many of the variances would be this large by chance. */
        const double expected =
            (double)used * grn_f_tail(own->value / typical, own->freedom, fit.freedom);
        const double lent = fmin(fit.freedom * fmin(expected, 1), TIMES_OWN_FREEDOM * own->freedom);
        own->value = (own->freedom * own->value + lent * typical) / (own->freedom + lent);
        own->freedom += lent;
    }
    return GRN_OK;
}

grn_status grn_adjust_p_values(grn_context *ctx, double *values, int64_t count)
{
    GRN_SCRATCH(pool, ctx);
    grn_entry *order;
    int64_t tests = 0;
    GRN_NEW(&pool, order, count);
    for (int64_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            order[tests++] = (grn_entry){values[i], i};
    GRN_TRY(grn_sort_descending(ctx, order, tests));
    double lowest = 1;
    for (int64_t i = 0; i < tests; i++) {
        lowest = fmin(lowest, order[i].value * (double)tests / (double)(tests - i));
        values[order[i].index] = lowest;
    }
    return GRN_OK;
}
