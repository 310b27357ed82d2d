/* Rules that treat their inputs alike, pair by pair. An input that does not score a pair is left
 * out of it, and a pair that none scores stays unscored. */
#include <math.h>

#include "combine/combiner.h"
#include "core/number.h"
#include "core/text.h"
#include "data/edges.h"
#include "exec/executor.h"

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
    const grn_combination *combination;
    const double **values; /* by input */
    double *weights, *ballot;
    double threshold;
} tallying;

typedef struct {
    double *values, twice_scored;
    int64_t earlier;
} ranking;

static grn_status rank_band(void *user, const grn_entry *edges, int64_t count)
{
    ranking *so_far = user;
    for (int64_t start = 0, end; start < count; start = end) {
        end = grn_tie_end(edges, start, count);
        for (int64_t rank = start; rank < end; rank++)
            so_far->values[edges[rank].index] =
                1 - (double)(2 * so_far->earlier + start + end) / so_far->twice_scored;
    }
    so_far->earlier += count;
    return GRN_OK;
}

/* Replaces each score by 1 - rank / pairs, where ranks count from 1/2 and ties share theirs. */
static grn_status rank_shares(grn_pool *pool, const grn_network *network, const double **shares)
{
    const grn_ranking pairs = grn_count_pairs(network);
    ranking made = {.twice_scored = 2 * (double)GRN_MAX(pairs.scored, 1)};
    GRN_NEW(pool, made.values, network->cells);
    for (int64_t cell = 0; cell < network->cells; cell++)
        made.values[cell] = isnan(network->scores[cell])
                                ? (double)NAN
                                : (double)(pairs.scored - pairs.count) / made.twice_scored;
    *shares = made.values;
    return grn_visit_edges(pool->ctx, network, 0, rank_band, &made);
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
        return GRN_MAX(total, value);
    case SMALLEST:
        return GRN_MIN(total, value);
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

static double median_at(const tallying *inputs, int64_t cell)
{
    int64_t count = 0;
    for (int64_t i = 0; i < inputs->combination->count; i++) {
        inputs->ballot[count] = inputs->values[i][cell];
        count += !isnan(inputs->values[i][cell]);
    }
    return grn_median(inputs->ballot, count);
}

/* Inlined for each statistic, so that its loops are vectorised. */
__attribute__((always_inline)) static inline void
tally_block(statistic kind, const tallying *inputs, int64_t first, int64_t count)
{
    const grn_combination *combination = inputs->combination;
    double totals[BLOCK], weights[BLOCK],
        best[BLOCK], *restrict out = combination->out->scores + first;
    for (int64_t j = 0; j < count; j++) {
        totals[j] = kind == SMALLEST ? HUGE_VAL : kind == PRODUCT;
        weights[j] = best[j] = 0;
    }
    for (int64_t i = 0; i < combination->count; i++) {
        const double *values = inputs->values[i] + first,
                     *scores = combination->inputs[i]->scores + first;
        const double weight = inputs->weights[i], threshold = inputs->threshold;
        for (int64_t j = 0; j < count; j++) {
            const double folded = fold(kind, totals[j], values[j], weight, threshold);
            totals[j] = isnan(values[j]) ? totals[j] : folded;
            weights[j] += isnan(values[j]) ? 0 : weight;
            best[j] = scores[j] > best[j] ? scores[j] : best[j];
        }
    }
    for (int64_t j = 0; j < count; j++) {
        const double mean = totals[j] / weights[j];
        const double score = kind == MEAN || kind == SHARE_ABOVE ? mean
                             : kind == GEOMETRIC_RANK            ? 0 - expm1(mean)
                             : kind == MEDIAN && best[j] > 0     ? median_at(inputs, first + j)
                                                                 : totals[j];
        out[j] = best[j] > 0 ? score : weights[j] > 0 ? 0 : (double)NAN;
    }
}

static grn_status start_tally(const grn_combination *combination, bool by_rank, tallying *inputs)
{
    grn_pool *pool = combination->scratch;
    const grn_option *threshold =
        grn_options_find(combination->options, VOTE_OPTIONS[THRESHOLD].name);
    *inputs = (tallying){combination, .threshold = threshold ? threshold->number : 0};
    GRN_TRY(parse_weights(combination, &inputs->weights));
    GRN_NEW(pool, inputs->values, combination->count);
    GRN_NEW(pool, inputs->ballot, combination->count);
    for (int64_t i = 0; i < combination->count; i++) {
        inputs->values[i] = combination->inputs[i]->scores;
        if (by_rank)
            GRN_TRY(rank_shares(pool, combination->inputs[i], &inputs->values[i]));
    }
    return GRN_OK;
}

__attribute__((always_inline)) static inline grn_status tally(const grn_combination *combination,
                                                              bool by_rank, statistic kind)
{
    tallying inputs;
    GRN_TRY(start_tally(combination, by_rank, &inputs));
    for (int64_t first = 0; first < combination->out->cells; first += BLOCK) {
        GRN_TRY(grn_poll(combination->scratch->ctx));
        tally_block(kind, &inputs, first, GRN_MIN(BLOCK, combination->out->cells - first));
    }
    return GRN_OK;
}

static grn_status score_mean_rank(const grn_combination *combination)
{
    return tally(combination, true, MEAN);
}

static grn_status score_rank_product(const grn_combination *combination)
{
    return tally(combination, true, GEOMETRIC_RANK);
}

static grn_status score_mean(const grn_combination *combination)
{
    return tally(combination, false, MEAN);
}

static grn_status score_median(const grn_combination *combination)
{
    return combination->count <= 2 ? score_mean(combination) : tally(combination, false, MEDIAN);
}

static grn_status score_max(const grn_combination *combination)
{
    return tally(combination, false, LARGEST);
}

static grn_status score_min(const grn_combination *combination)
{
    return tally(combination, false, SMALLEST);
}

static grn_status score_product(const grn_combination *combination)
{
    return tally(combination, false, PRODUCT);
}

static grn_status score_vote(const grn_combination *combination)
{
    return tally(combination, false, SHARE_ABOVE);
}

const grn_rule grn_rule_mean_rank = {
    "mean-rank", "The mean rank (Borda count), scaled so that the best is near 1.", WEIGHT_OPTIONS,
    false, score_mean_rank};
const grn_rule grn_rule_rank_product = {
    "rank-product", "The geometric mean rank, scaled so that the best is near 1.", WEIGHT_OPTIONS,
    false, score_rank_product};
const grn_rule grn_rule_mean = {"mean", "The mean score.", WEIGHT_OPTIONS, false, score_mean};
const grn_rule grn_rule_median = {"median", "The median score.", NULL, false, score_median};
const grn_rule grn_rule_max = {"max", "The largest score.", NULL, false, score_max};
const grn_rule grn_rule_min = {"min", "The smallest score.", NULL, false, score_min};
const grn_rule grn_rule_product = {"product", "The product of the scores.", NULL, false,
                                   score_product};
const grn_rule grn_rule_vote = {"vote", "The share of the inputs that score above a threshold.",
                                VOTE_OPTIONS, false, score_vote};
