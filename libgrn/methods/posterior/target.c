#include "methods/posterior/target.h"

#include <math.h>

#include "core/best.h"
#include "stats/blas.h"

/* Prior variances of a regulator's two coefficients, where the target's variance is 1. */
static const double PRIOR_VARIANCES[2] = {0.3, 0.1};
static const double LEAST_VARIANCE = 1e-3; /* of the noise; single precision resolves no less */
static const double POOLED_ROWS = 3;       /* lent to each kind of row from the other */
/* A knock-out's z-score is capped evidence: an edge may not show, and an effect may be indirect. */
static const double SILENT_SHARE = 0.1, EFFECT_SPREAD = 3, MOST_EVIDENCE = 3;
static const float DOUBT = 0.2F;
static const double KEPT = 1e3,
                    LIKELY = 0.05; /* screening never drops a regulator that is this likely */

typedef struct {
    int64_t gene;
    bool varies;
    double prior_scale, worth, weights[2];
    double *levels;                     /* by sample, transformed */
    double *response, *residual, *used; /* by row; `used` counts a row's copies, or is 0 */
} target;

struct grn_posterior_room {
    target targets[GRN_POSTERIOR_BLOCK];
    float *weighted, *products; /* for screening: [target][row], and [target][feature] */
    double *scratch, *log_odds, *effects;
    double *screened;   /* by regulator: its log odds if it alone joined the last fit */
    grn_entry *ranking; /* the candidates, best first */
    grn_selector selector;
};

grn_status grn_posterior_room_new(grn_pool *pool, const grn_posterior_round *round,
                                  grn_posterior_room **room)
{
    const grn_posterior_rows *rows = round->rows;
    const int64_t count = rows->design.count, samples = rows->design.data->samples->count,
                  regulators = rows->regulators.count;
    grn_posterior_room *made;
    GRN_NEW(pool, made, 1);
    for (target *each = made->targets; each < made->targets + GRN_POSTERIOR_BLOCK; each++) {
        GRN_NEW(pool, each->levels, samples + 3 * count);
        each->response = each->levels + samples;
        each->residual = each->response + count;
        each->used = each->residual + count;
    }
    GRN_NEW(pool, made->weighted, GRN_POSTERIOR_BLOCK * count);
    GRN_NEW(pool, made->products, 2 * regulators * GRN_POSTERIOR_BLOCK);
    GRN_NEW(pool, made->scratch, samples + count + 2 * rows->group_count);
    GRN_NEW(pool, made->log_odds, regulators);
    GRN_NEW(pool, made->effects, 2 * regulators);
    GRN_NEW(pool, made->screened, regulators);
    GRN_NEW(pool, made->ranking, round->candidates);
    *room = made;
    return grn_selector_init(pool, round->candidates, count, &made->selector);
}

static bool is_step(const grn_posterior_rows *rows, int64_t row)
{
    return rows->design.rows[row].later >= 0;
}

static bool perturbs(const grn_sample *info, int64_t gene)
{
    for (int64_t i = 0; i < info->perturbed_count; i++)
        if (info->perturbed[i].gene == gene)
            return true;
    return false;
}

static double persistence_of(const grn_posterior_rows *rows, double persistence, int64_t row)
{
    const double steps = rows->design.rows[row].span / rows->design.tau;
    return fmin(steps == 1 ? persistence : pow(persistence, steps), 0.999);
}

static double heading(const grn_posterior_rows *rows, const target *own, double persistence,
                      int64_t row)
{
    const grn_design_row *pair = &rows->design.rows[row];
    if (pair->later < 0)
        return own->levels[pair->sample];
    const double kept = persistence_of(rows, persistence, row);
    return (grn_point_level(rows->design.data, own->levels, pair->later) -
            kept * own->levels[pair->sample]) /
           (1 - kept);
}

/* The regression of each step's end on its start, both less the level that it was heading for. With
 * no fit yet that level is the mean, which makes a target seem slower than it is. */
static double estimate_persistence(const grn_posterior_rows *rows, const target *own,
                                   const grn_target_belief *fit)
{
    double across = 0, squares = 0, span = 0, count = 0;
    for (int64_t row = 0; row < rows->design.count; row++) {
        if (!is_step(rows, row))
            continue;
        const grn_design_row *pair = &rows->design.rows[row];
        const double asymptote =
            fit ? heading(rows, own, fit->persistence, row) - own->residual[row] : 0;
        const double start = own->levels[pair->sample] - asymptote;
        across += own->used[row] * start *
                  (grn_point_level(rows->design.data, own->levels, pair->later) - asymptote);
        squares += own->used[row] * start * start;
        span += own->used[row] * start * start * pair->span / rows->design.tau;
        count += own->used[row];
    }
    const double slope = squares > 0 && count > 1 ? across / squares * (fit ? 1 : 0.7) : 0;
    return fmin(fmax(slope > 0 ? pow(slope, squares / span) : 0, 0.02), 0.95);
}

static void find_residual(const grn_posterior_rows *rows, const grn_target_belief *belief,
                          target *own)
{
    const int64_t count = rows->design.count;
    double along = 0, length = 0;
    GRN_COPY(own->residual, own->response, count);
    for (int32_t i = 0; i < belief->term_count; i++) {
        const float *level = rows->features + belief->terms[i].regulator * count,
                    *square = level + rows->regulators.count * count;
        for (int64_t row = 0; row < count; row++)
            own->residual[row] -= (double)(belief->terms[i].level * level[row] +
                                           belief->terms[i].square * square[row]);
    }
    for (int64_t row = 0; row < count; row++) {
        const double weight =
            own->used[row] * own->weights[is_step(rows, row)] * (double)rows->intercept[row];
        along += weight * own->residual[row];
        length += weight * (double)rows->intercept[row];
    }
    for (int64_t row = 0; row < count; row++)
        own->residual[row] -= along / length * (double)rows->intercept[row];
}

static void weigh_rows(const grn_posterior_round *round, target *own)
{
    double squares[2] = {0}, counts[2] = {0};
    for (int64_t row = 0; row < round->rows->design.count; row++) {
        squares[is_step(round->rows, row)] +=
            own->used[row] * own->residual[row] * own->residual[row];
        counts[is_step(round->rows, row)] += own->used[row];
    }
    const double pooled = (squares[0] + squares[1]) / (counts[0] + counts[1]);
    own->worth = round->worth[0] * counts[0] + round->worth[1] * counts[1];
    for (int kind = 0; kind < 2; kind++)
        own->weights[kind] = round->worth[kind] / fmax((squares[kind] + POOLED_ROWS * pooled) /
                                                           (counts[kind] + POOLED_ROWS),
                                                       LEAST_VARIANCE);
}

/* Rows that perturb the target itself say nothing of its regulators. */
static void load_target(const grn_posterior_round *round, int64_t index, double *scratch,
                        target *own, grn_target_belief *belief)
{
    const grn_posterior_rows *rows = round->rows;
    const grn_dataset *data = rows->design.data;
    double used = 0;
    own->gene = data->targets.genes[index];
    const grn_spread spread =
        grn_spread_of(grn_noise_levels(&rows->noise, own->gene, own->levels), data->samples->count);
    for (int64_t s = 0; s < data->samples->count; s++)
        own->levels[s] = grn_z_score(own->levels[s], spread);
    for (int64_t row = 0; row < rows->design.count; row++)
        used += own->used[row] =
            perturbs(&data->sample_info[rows->design.rows[row].sample], own->gene)
                ? 0
                : rows->copies[row];
    own->varies = used > 1 && spread.deviation > 0;
    if (!own->varies)
        return;
    own->prior_scale = 1 / grn_posterior_relative_spread(rows, spread.deviation);

    *belief = round->beliefs[index];
    if (!belief->started) {
        *belief = (grn_target_belief){.started = true,
                                      .persistence = estimate_persistence(rows, own, NULL)};
        memset(belief->places, -1, sizeof belief->places);
    }
    for (int64_t row = 0; row < rows->design.count; row++)
        own->response[row] = heading(rows, own, belief->persistence, row);
    grn_posterior_rows_offset(rows, own->response, scratch);
    own->weights[0] = own->weights[1] = 1;
    find_residual(rows, belief, own);
    weigh_rows(round, own);
    find_residual(rows, belief, own);
}

static void find_prior_odds(const grn_posterior_round *round, const target *own,
                            grn_posterior_room *room)
{
    const grn_posterior_rows *rows = round->rows;
    const int64_t regulators = rows->regulators.count;
    double *sums = room->effects, *counts = room->effects + regulators;
    GRN_ZERO(room->effects, 2 * regulators);
    for (const int64_t *s = rows->noise.quiet; s < rows->noise.quiet + rows->noise.quiet_count;
         s++) {
        const int64_t gene = grn_sample_knockout(&rows->design.data->sample_info[*s]);
        if (gene >= 0 && rows->regulator_of[gene] >= 0) {
            sums[rows->regulator_of[gene]] += own->levels[*s];
            counts[rows->regulator_of[gene]]++;
        }
    }
    const grn_spread usual = grn_noise_spread(&rows->noise, own->levels, room->scratch);
    for (int64_t r = 0; r < regulators; r++) {
        room->log_odds[r] =
            round->log_odds[r] + (round->prior_is_mask ? (double)GRN_IMPOSSIBLE : 0);
        if (counts[r] > 0 && usual.deviation > 0) {
            const double evidence =
                grn_effect_evidence(grn_z_score(sums[r] / counts[r], usual), EFFECT_SPREAD);
            room->log_odds[r] +=
                fmin(log(SILENT_SHARE + (1 - SILENT_SHARE) * exp(evidence)), MOST_EVIDENCE);
        }
    }
    for (int64_t i = round->prior.starts[own->gene]; i < round->prior.starts[own->gene + 1]; i++)
        if (rows->regulator_of[round->prior.edges[i].regulator] >= 0)
            room->log_odds[rows->regulator_of[round->prior.edges[i].regulator]] +=
                round->prior_is_mask ? round->prior_log_odds - (double)GRN_IMPOSSIBLE
                                     : round->prior_log_odds;
    if (rows->regulator_of[own->gene] >= 0)
        room->log_odds[rows->regulator_of[own->gene]] = (double)GRN_IMPOSSIBLE;
}

static void screen(const grn_posterior_round *round, const target *own, const float *products,
                   grn_posterior_room *room, const grn_target_belief *belief)
{
    const int64_t regulators = round->rows->regulators.count;
    for (int64_t r = 0; r < regulators; r++) {
        double odds = room->log_odds[r];
        for (int64_t part = 0, feature = r; part < 2; part++, feature += regulators) {
            const float *energies = round->rows->energies + 2 * feature;
            const double variance = PRIOR_VARIANCES[part] * own->prior_scale,
                         product = (double)products[feature];
            const double precision = 1 + variance * (own->weights[0] * (double)energies[0] +
                                                     own->weights[1] * (double)energies[1]);
            odds += (variance * product * product / precision - log(precision)) / 2;
        }
        room->screened[r] =
            room->log_odds[r] > (double)GRN_IMPOSSIBLE / 2 ? odds : (double)GRN_IMPOSSIBLE;
    }
    for (int32_t i = 0; i < belief->term_count; i++)
        room->screened[belief->terms[i].regulator] += KEPT;
    grn_best best = grn_best_start(room->ranking, round->candidates);
    best.floor = -HUGE_VAL; /* log odds may be negative */
    for (int64_t r = 0; r < regulators; r++)
        grn_best_offer(&best, isnan(room->screened[r]) ? -HUGE_VAL : room->screened[r], r);
    grn_best_sort(&best);
}

static void fill_selector(const grn_posterior_round *round, const target *own,
                          const grn_target_belief *belief, grn_posterior_room *room)
{
    const grn_posterior_rows *rows = round->rows;
    grn_selector *selector = &room->selector;
    const int64_t count = rows->design.count;
    float *response = selector->columns + 2 * selector->count * count, *roots = response + count;
    for (int64_t row = 0; row < count; row++) {
        roots[row] = (float)sqrt(own->used[row] * own->weights[is_step(rows, row)]);
        response[row] = roots[row] * (float)own->response[row];
    }
    memset(selector->places, -1, sizeof selector->places);
    for (int32_t i = 0; i < selector->count; i++) {
        const int64_t r = room->ranking[GRN_MIN(i, round->candidates - 1)].index;
        selector->log_odds[i] = i < round->candidates ? (float)room->log_odds[r] : GRN_IMPOSSIBLE;
        for (int place = 0; place < GRN_PLACES && i < round->candidates; place++)
            selector->places[place] = belief->places[place] == r ? i : selector->places[place];
        for (int64_t part = 0; part < 2 && i < round->candidates; part++) {
            const float *feature = rows->features + (part * rows->regulators.count + r) * count;
            const float scale = (float)sqrt(PRIOR_VARIANCES[part] * own->prior_scale);
            float *restrict column = selector->columns + (part * selector->count + i) * count;
            for (int64_t row = 0; row < count; row++)
                column[row] = scale * roots[row] * feature[row];
        }
    }
    for (int64_t row = 0; row < count; row++)
        roots[row] *= rows->intercept[row];
}

/* Enough rows make any misfit of the model look certain. So a small effect, as a share of the
 * prior's sd, keeps some doubt, which also orders the edges that the sampler is sure of. */
static float signed_probability(const grn_selector *selector, int64_t i)
{
    const float chance = fminf(selector->probabilities[i], 1), level = selector->coefficients[i];
    const float effect =
        hypotf(level, selector->coefficients[selector->count + i] / 2) / fmaxf(chance, 1e-20F);
    return copysignf(chance * (1 - DOUBT / (1 + 2 * effect * effect)), level);
}

/* A regulator that was screened out keeps the odds that it had there, below those that were not. */
static void read_selector(const grn_posterior_round *round, const target *own,
                          const float *products, const grn_posterior_room *room,
                          grn_target_belief *belief, float *probabilities)
{
    const grn_selector *selector = &room->selector;
    belief->term_count = 0;
    for (int place = 0; place < GRN_PLACES; place++)
        belief->places[place] = selector->places[place] < 0
                                    ? -1
                                    : (int32_t)room->ranking[selector->places[place]].index;
    for (int64_t r = 0; r < round->rows->regulators.count; r++)
        probabilities[r] = copysignf((float)fmin(exp(room->screened[r]), LIKELY), products[r]);
    for (int64_t i = 0; i < round->candidates; i++) {
        const int64_t r = room->ranking[i].index;
        probabilities[r] = signed_probability(selector, i);
        if ((double)selector->probabilities[i] < LIKELY ||
            belief->term_count == GRN_POSTERIOR_TERMS)
            continue;
        belief->terms[belief->term_count].regulator = (int32_t)r;
        belief->terms[belief->term_count].level =
            selector->coefficients[i] * (float)sqrt(PRIOR_VARIANCES[0] * own->prior_scale);
        belief->terms[belief->term_count++].square =
            selector->coefficients[selector->count + i] *
            (float)sqrt(PRIOR_VARIANCES[1] * own->prior_scale);
    }
}

grn_status grn_posterior_update(grn_context *ctx, const grn_posterior_round *round,
                                grn_posterior_room *room, int64_t first, int64_t count,
                                grn_target_belief *beliefs, float *probabilities)
{
    const grn_posterior_rows *rows = round->rows;
    const int64_t length = rows->design.count, regulators = rows->regulators.count;
    for (int64_t i = 0; i < count; i++) {
        target *own = &room->targets[i];
        load_target(round, first + i, room->scratch, own, &beliefs[i]);
        for (int64_t row = 0; row < length; row++)
            room->weighted[i * length + row] =
                own->varies ? (float)(own->used[row] * own->weights[is_step(rows, row)] *
                                      own->residual[row])
                            : 0;
    }
    grn_dot_rows((grn_rows){room->weighted, count, length},
                 (grn_rows){rows->features, 2 * regulators, length}, length, room->products,
                 2 * regulators);

    for (int64_t i = 0; i < count; i++) {
        target *own = &room->targets[i];
        const float *products = room->products + i * 2 * regulators;
        if (!own->varies)
            continue;
        grn_random random = grn_random_stream(
            round->seed ^ grn_name_hash(rows->design.data->genes->items[own->gene]),
            GRN_STREAM_SAMPLER, 0);
        find_prior_odds(round, own, room);
        screen(round, own, products, room, &beliefs[i]);
        fill_selector(round, own, &beliefs[i], room);
        GRN_TRY(grn_selector_run(ctx, &room->selector, own->worth, round->sweeps, &random));
        read_selector(round, own, products, room, &beliefs[i], probabilities + i * regulators);
        find_residual(rows, &beliefs[i], own);
        beliefs[i].persistence = estimate_persistence(rows, own, &beliefs[i]);
    }
    return GRN_OK;
}
