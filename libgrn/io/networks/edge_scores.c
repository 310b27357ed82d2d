#include "io/networks/edge_scores.h"

#include <float.h>
#include <math.h>

enum {
    FEWEST_SORTED = 4 /* so many rising values are seldom in order by chance */
};
static const double TINY_P_VALUE = 1e-4;

typedef struct {
    double low, high, least_positive;
    int64_t rises, falls, tiny, fractions;
} survey;

static survey survey_values(const grn_listing *list)
{
    survey seen = {.low = DBL_MAX, .high = -DBL_MAX, .least_positive = 1};
    for (int64_t i = 0; i < list->count; i++) {
        const double value = list->values[i], before = list->values[i - (i > 0)];
        seen.low = GRN_MIN(seen.low, value);
        seen.high = GRN_MAX(seen.high, value);
        seen.least_positive = value > 0 ? GRN_MIN(seen.least_positive, value) : seen.least_positive;
        seen.fractions += value > 0 && value < 1;
        seen.rises += value > before;
        seen.falls += value < before;
        seen.tiny += value > 0 && value < TINY_P_VALUE;
    }
    return seen;
}

/* PANDA's z-scores come beside its motif prior. Others may be signed effects. */
static grn_score_order order_of_negatives(const grn_columns *columns, const grn_edge_layout *layout)
{
    const char *heading = columns->items[layout->score].heading;
    if (grn_heading_has(heading, "force") ||
        (layout->motif >= 0 &&
         grn_heading_has(columns->items[layout->motif].heading, "motif|prior")))
        return GRN_ORDER_HIGH;
    if (grn_heading_has(heading, "coef|coefficient|beta|cor|corr|correlation|pcor|rho|r|pearson|"
                                 "spearman|logfc|foldchange|lfc|nes"))
        return GRN_ORDER_SIGNED;
    return grn_heading_has(heading, "z|zscore") || layout->motif >= 0 ? GRN_ORDER_UNKNOWN
                                                                      : GRN_ORDER_SIGNED;
}

static grn_score_order order_from_evidence(const grn_columns *columns,
                                           const grn_edge_layout *layout, const survey *seen,
                                           int64_t count)
{
    const grn_column *column = &columns->items[layout->score];
    if (grn_column_on(column, GRN_TOPIC_P_VALUE) && grn_heading_has(column->heading, "log|logp"))
        return seen->high <= 0 ? GRN_ORDER_LOW : GRN_ORDER_SIGNED;
    if (grn_column_on(column, GRN_TOPIC_P_VALUE) || grn_column_on(column, GRN_TOPIC_RANK)) {
        /* "p" alone may be a probability, and a rank score is high for the best. */
        const bool doubtful = grn_heading_has(column->heading, "score|posterior") ||
                              (grn_text_is(column->heading, "p") && seen->tiny == 0);
        return doubtful ? GRN_ORDER_UNKNOWN : GRN_ORDER_LOW;
    }
    if (seen->low < 0)
        return order_of_negatives(columns, layout);
    if (grn_column_on(column, GRN_TOPIC_SCORE) && !grn_text_is(column->heading, "value"))
        return GRN_ORDER_SIGNED;
    const bool rises = seen->falls == 0 && seen->rises > 0, falls = seen->rises == 0;
    const bool like_p_values = seen->high <= 1 && 4 * seen->tiny >= count;
    const bool like_ranks = seen->low == 1 && seen->high == (double)count && count > 1 &&
                            column->kind == GRN_NAME_INTEGER;
    if (!layout->has_header)
        return rises && like_p_values ? GRN_ORDER_UNKNOWN : GRN_ORDER_SIGNED;
    return (rises && seen->rises + 1 >= FEWEST_SORTED) || (!falls && (like_p_values || like_ranks))
               ? GRN_ORDER_UNKNOWN
               : GRN_ORDER_SIGNED;
}

/* Probabilities become -log10(p), which keeps the smallest apart; 0 lies beyond them all. */
static double score_of_low(double value, const survey *seen)
{
    if (seen->low < 0)
        return seen->high <= 0 ? -value : 1 / (1 + value / 2 - seen->low / 2);
    if (seen->high <= 1 && seen->fractions > 0)
        return value > 0 ? 0.0 - log10(value) : ceil(-log10(DBL_TRUE_MIN));
    return 1 / (value + (seen->low < 1));
}

/* Values of 0 and below keep their order, under all those above it. */
static double score_of_high(double value, const survey *seen)
{
    return value > 0 || seen->low >= 0 ? value : seen->least_positive / (2 - value);
}

grn_status grn_order_scores(const grn_columns *columns, const grn_edge_layout *layout,
                            grn_score_order order, grn_listing *list)
{
    const survey seen = survey_values(list);
    if (order == GRN_ORDER_UNKNOWN && layout->score >= 0 && columns->count > 0 && list->count > 0) {
        order = order_from_evidence(columns, layout, &seen, list->count);
        if (order == GRN_ORDER_UNKNOWN)
            return GRN_FAIL_AT(
                columns->pool->ctx, columns->path, columns->line,
                seen.low < 0
                    ? "a negative value in column %lld could be a repression or the weakest of "
                      "pairs; give --score-order signed for the first, or high for the second"
                    : "the values in column %lld could be p-values or ranks, of which the lowest "
                      "is the best; give --score-order low or high",
                (long long)layout->score + 1);
    }
    if (seen.low > 0 && order != GRN_ORDER_LOW)
        return GRN_OK;
    /* Where some values are negative and nothing else gives signs, the others are positive. */
    const bool is_signed = seen.low < 0 && layout->sign < 0;
    for (int64_t i = 0; i < list->count; i++) {
        double value = list->values[i];
        if (order == GRN_ORDER_LOW && layout->score >= 0)
            value = score_of_low(value, &seen);
        else if (order == GRN_ORDER_HIGH)
            value = score_of_high(value, &seen);
        else if (is_signed && list->signs[i] == GRN_SIGN_UNKNOWN)
            list->signs[i] = GRN_SIGN_POSITIVE;
        grn_listing_set(list, i, value, list->signs[i]);
    }
    return GRN_OK;
}
