/* Rules that treat their inputs alike, pair by pair. An input that does not score a pair is left
 * out of it, and a pair that none scores stays unscored. */
#include <math.h>

#include "combine/rule.h"
#include "core/number.h"
#include "core/text.h"

enum {
    WEIGHTS = 0,
    THRESHOLD = 0
};
static const grn_option_spec WEIGHT_OPTIONS[] = {
    [WEIGHTS] = {"weights", GRN_OPTION_TEXT, "", NULL,
                 "a positive weight for each input, separated by commas; equal if empty"},
    {0},
};
static const grn_option_spec VOTE_OPTIONS[] = {
    [THRESHOLD] = {"threshold", GRN_OPTION_REAL, "0", "0 to 1e300",
                   "an input votes for the pairs that score above this"},
    {0},
};

typedef enum {
    MEAN,
    GEOMETRIC_RANK, /* of values 1 - rank / pairs, so it gives 1 - the geometric mean rank / pairs
                     */
    MEDIAN,
    LARGEST,
    SMALLEST,
    PRODUCT,
    SHARE_ABOVE
} statistic;

enum {
    BLOCK = 512 /* pairs that are folded together, an input at a time */
};

typedef struct {
    int64_t inputs;
    double *weights, *ballot; /* by input */
    double threshold;
} tallying;

typedef struct {
    double twice_scored;
    int64_t earlier;
} ranking;

static grn_status rank_runs(void *user, grn_entry *runs, int64_t count)
{
    ranking *so_far = user;
    for (grn_entry *run = runs; run < runs + count; run++) {
        run->value = 1 - (double)(2 * so_far->earlier + run->index) / so_far->twice_scored;
        so_far->earlier += run->index;
    }
    return GRN_OK;
}

/* Replaces each score by 1 - rank / pairs, where ranks count from 1/2 and ties share theirs. */
static grn_status replace_by_shares(const grn_combination *combination, grn_operand *input)
{
    grn_pair_counts pairs;
    GRN_TRY(grn_count_pairs(combination, input, &pairs));
    ranking so_far = {.twice_scored = 2 * (double)GRN_MAX(pairs.scored, 1)};
    return grn_replace_scores(combination, input, rank_runs, &so_far,
                              (double)(pairs.scored - pairs.edges) / so_far.twice_scored);
}

static grn_status parse_weights(const grn_combination *combination, double **weights)
{
    grn_pool *pool = combination->scratch;
    const grn_option *option = grn_options_find(combination->options, WEIGHT_OPTIONS[WEIGHTS].name);
    GRN_NEW(pool, *weights, combination->count);
    for (int64_t i = 0; i < combination->count; i++)
        (*weights)[i] = 1;
    if (!option || !*option->text)
        return GRN_OK;
    char *list;
    GRN_NEW_TEXT(pool, list, option->text);
    int64_t given = 0;
    bool valid = true;
    for (const char *item; valid && (item = grn_text_next_item(&list, ",")); given++)
        valid = given < combination->count &&
                grn_number_parse(pool->ctx, item, '.', &(*weights)[given]) &&
                (*weights)[given] >= 1e-30 && (*weights)[given] <= 1e30;
    if (!valid || given != combination->count)
        return GRN_FAIL(
            pool->ctx, GRN_ERROR_OPTION,
            "weights cannot be '%s'; it takes %lld positive numbers, separated by commas",
            option->text, (long long)combination->count);
    return GRN_OK;
}

static inline double fold(statistic kind, double total, double value, double weight,
                          double threshold)
{
    switch (kind) {
    case LARGEST:
        return value >= total ? value : total;
    case SMALLEST:
        return value <= total ? value : total;
    case PRODUCT:
        return value == 0 ? 0 : total * value;
    case SHARE_ABOVE:
        return total + (value > threshold ? 1.0 : 0.0);
    case GEOMETRIC_RANK:
        return total + weight * log1p(-value);
    default:
        return total + weight * value;
    }
}

static double median_at(const tallying *tally, const grn_batch *batch, int64_t pair)
{
    int64_t count = 0;
    for (int64_t i = 0; i < tally->inputs; i++) {
        tally->ballot[count] = batch->values[i][pair];
        count += !isnan(batch->values[i][pair]);
    }
    return grn_median(tally->ballot, count);
}

/* Inlined for each statistic, so that its loops are vectorised. */
__attribute__((always_inline)) static inline void tally_block(statistic kind, const tallying *tally,
                                                              const grn_batch *batch, int64_t first,
                                                              int64_t count)
{
    double totals[BLOCK], weights[BLOCK], best[BLOCK], *restrict out = batch->out + first;
    for (int64_t j = 0; j < count; j++) {
        totals[j] = kind == SMALLEST ? HUGE_VAL : kind == PRODUCT;
        weights[j] = best[j] = 0;
    }
    for (int64_t i = 0; i < tally->inputs; i++) {
        const double *values = batch->values[i] + first, *scores = batch->scores[i] + first;
        const double weight = tally->weights[i], threshold = tally->threshold;
        for (int64_t j = 0; j < count; j++) {
            const double folded = fold(kind, totals[j], values[j], weight, threshold);
            /* A comparison passes over NaN by itself, and a second test would not vectorise. */
            totals[j] =
                kind != LARGEST && kind != SMALLEST && isnan(values[j]) ? totals[j] : folded;
            weights[j] += isnan(values[j]) ? 0 : weight;
            best[j] = scores[j] > best[j] ? scores[j] : best[j];
        }
    }
    for (int64_t j = 0; j < count; j++) {
        const double mean = totals[j] / weights[j];
        const double score = kind == MEAN || kind == SHARE_ABOVE ? mean
                             : kind == GEOMETRIC_RANK            ? 0 - expm1(mean)
                             : kind == MEDIAN && best[j] > 0 ? median_at(tally, batch, first + j)
                                                             : totals[j];
        out[j] = best[j] > 0 ? score : weights[j] > 0 ? 0 : (double)NAN;
    }
}

__attribute__((always_inline)) static inline void tally_batch(statistic kind, const void *state,
                                                              const grn_batch *batch)
{
    for (int64_t first = 0; first < batch->count; first += BLOCK)
        tally_block(kind, state, batch, first, GRN_MIN(BLOCK, batch->count - first));
}

static grn_status prepare(grn_combination *combination)
{
    const grn_option *threshold =
        grn_options_find(combination->options, VOTE_OPTIONS[THRESHOLD].name);
    tallying *tally;
    GRN_NEW(combination->scratch, tally, 1);
    *tally = (tallying){combination->count, .threshold = threshold ? threshold->number : 0};
    GRN_NEW(combination->scratch, tally->ballot, combination->count);
    combination->state = tally;
    return parse_weights(combination, &tally->weights);
}

static grn_status prepare_ranks(grn_combination *combination)
{
    GRN_TRY(prepare(combination));
    for (int64_t i = 0; i < combination->count; i++)
        GRN_TRY(replace_by_shares(combination, &combination->inputs[i]));
    return GRN_OK;
}

static double bytes_of_ranks(double inputs, double pairs, bool spilled)
{
    return inputs * grn_bytes_of_bands(pairs, spilled) + grn_bytes_of_band_sorting(pairs);
}

static void score_mean(const void *state, const grn_batch *batch)
{
    tally_batch(MEAN, state, batch);
}

static void score_rank_product(const void *state, const grn_batch *batch)
{
    tally_batch(GEOMETRIC_RANK, state, batch);
}

static void score_median(const void *state, const grn_batch *batch)
{
    if (((const tallying *)state)->inputs <= 2)
        score_mean(state, batch);
    else
        tally_batch(MEDIAN, state, batch);
}

static void score_max(const void *state, const grn_batch *batch)
{
    tally_batch(LARGEST, state, batch);
}

static void score_min(const void *state, const grn_batch *batch)
{
    tally_batch(SMALLEST, state, batch);
}

static void score_product(const void *state, const grn_batch *batch)
{
    tally_batch(PRODUCT, state, batch);
}

static void score_vote(const void *state, const grn_batch *batch)
{
    tally_batch(SHARE_ABOVE, state, batch);
}

const grn_rule grn_rule_mean_rank = {
    "mean-rank",         "The mean rank (Borda count), scaled so that the best is near 1.",
    WEIGHT_OPTIONS,      .prepare = prepare_ranks,
    .score = score_mean, .bytes = bytes_of_ranks};
const grn_rule grn_rule_rank_product = {
    "rank-product",
    "The geometric mean rank, scaled so that the best is near 1.",
    WEIGHT_OPTIONS,
    .prepare = prepare_ranks,
    .score = score_rank_product,
    .bytes = bytes_of_ranks};
const grn_rule grn_rule_mean = {"mean", "The mean score.", WEIGHT_OPTIONS, .prepare = prepare,
                                .score = score_mean};
const grn_rule grn_rule_median = {"median", "The median score.", .prepare = prepare,
                                  .score = score_median};
const grn_rule grn_rule_max = {"max", "The largest score.", .prepare = prepare, .score = score_max};
const grn_rule grn_rule_min = {"min", "The smallest score.", .prepare = prepare,
                               .score = score_min};
const grn_rule grn_rule_product = {"product", "The product of the scores.", .prepare = prepare,
                                   .score = score_product};
const grn_rule grn_rule_vote = {"vote", "The share of the inputs that score above a threshold.",
                                VOTE_OPTIONS, .prepare = prepare, .score = score_vote};
