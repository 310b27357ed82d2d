#include "combine/batches.h"

#include "core/poll.h"
#include "data/rows.h"

/* While a row is combined, its signs hold which of these the inputs gave. */
enum {
    SEEN_POSITIVE = 1,
    SEEN_NEGATIVE = 2
};

typedef struct {
    grn_row_reader *reader;
    double *scores, *values; /* room for a batch */
} lane;

struct grn_batcher {
    const grn_combination *combination;
    const grn_rule *rule;
    lane *lanes;                     /* by input */
    const double **scores, **values; /* by input: the batch */
    int32_t *places;  /* by regulator: its place in the batch, if not all are in it */
    double *replaced; /* one input's values, in its own order */
};

typedef struct {
    int64_t target, count;
    const int32_t *regulators;
    int64_t self; /* the target's own place, or -1 */
    int8_t *seen;
} row_layout;

grn_status grn_batcher_new(const grn_combination *combination, const grn_rule *rule, int64_t width,
                           grn_batcher **batcher)
{
    grn_pool *pool = combination->scratch;
    grn_batcher *made;
    GRN_NEW(pool, made, 1);
    *made = (grn_batcher){.combination = combination, .rule = rule};
    GRN_NEW(pool, made->lanes, combination->count);
    GRN_NEW(pool, made->scores, combination->count);
    GRN_NEW(pool, made->values, combination->count);
    GRN_NEW(pool, made->places, combination->shape->regulators->count);
    GRN_NEW(pool, made->replaced, width);
    for (int64_t i = 0; i < combination->count; i++) {
        GRN_TRY(grn_row_reader_new(pool, combination->inputs[i].network, &made->lanes[i].reader));
        GRN_NEW(pool, made->lanes[i].scores, width);
        GRN_NEW(pool, made->lanes[i].values, combination->inputs[i].replacements ? width : 0);
    }
    *batcher = made;
    return GRN_OK;
}

static int8_t with_sign(int8_t seen, int8_t sign)
{
    return (int8_t)(seen | (sign > 0) * SEEN_POSITIVE | (sign < 0) * SEEN_NEGATIVE);
}

static grn_status translate(const grn_operand *input, const grn_row *row, double *values)
{
    return input->replacements ? grn_bands_translate(input->replacements, row->scores, row->count,
                                                     input->zero_replacement, values)
                               : GRN_OK;
}

/* For a row that lacks some of the batch's pairs, or has them in another order. */
static grn_status spread_row(grn_batcher *batcher, int64_t index, const grn_row *row,
                             const row_layout *layout)
{
    const grn_operand *input = &batcher->combination->inputs[index];
    const lane *room = &batcher->lanes[index];
    for (int64_t i = 0; i < layout->count; i++) {
        const bool scored =
            i == layout->self ||
            grn_covers(&input->coverage, layout->regulators ? layout->regulators[i] : i,
                       layout->target);
        room->scores[i] = scored ? 0 : (double)NAN;
        if (input->replacements)
            room->values[i] = scored ? input->zero_replacement : (double)NAN;
    }
    GRN_TRY(translate(input, row, batcher->replaced));
    for (int64_t i = 0; i < row->count; i++) {
        const int64_t own = grn_row_regulator(row, i),
                      regulator = input->regulators ? input->regulators[own] : own,
                      place = layout->regulators ? batcher->places[regulator] : regulator;
        room->scores[place] = row->scores[i];
        if (input->replacements)
            room->values[place] = batcher->replaced[i];
        layout->seen[place] =
            with_sign(layout->seen[place], grn_value_sign(row->scores[i], row->signs[i]));
    }
    return GRN_OK;
}

static void note_signs(int8_t *restrict seen, const int8_t *signs, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        seen[i] = with_sign(seen[i], signs[i]);
}

static grn_status line_up(grn_batcher *batcher, int64_t index, const row_layout *layout)
{
    const grn_operand *input = &batcher->combination->inputs[index];
    const lane *room = &batcher->lanes[index];
    const int64_t target = input->own_targets ? input->own_targets[layout->target] : layout->target;
    grn_row row = {0};
    if (target >= 0)
        GRN_TRY(grn_read_row(room->reader, target, &row));
    const bool lined_up = !input->regulators && row.count == layout->count;
    batcher->scores[index] = lined_up ? row.scores : room->scores;
    batcher->values[index] = input->replacements ? room->values : batcher->scores[index];
    if (!lined_up)
        return spread_row(batcher, index, &row, layout);
    note_signs(layout->seen, row.signs, row.count);
    return translate(input, &row, room->values);
}

static void agree_on_signs(int8_t *restrict seen, const double *scores, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        seen[i] = (int8_t)((seen[i] == SEEN_POSITIVE) - (seen[i] == SEEN_NEGATIVE));
    for (int64_t i = 0; i < count; i++)
        seen[i] = (int8_t)(seen[i] * (scores[i] > 0));
}

static bool all_finite(const double *scores, int64_t count)
{
    double largest = 0;
#pragma omp simd reduction(max : largest)
    for (int64_t i = 0; i < count; i++)
        largest = scores[i] > largest ? scores[i] : largest;
    return !isinf(largest);
}

grn_status grn_combine_row(grn_batcher *batcher, int64_t target, const int32_t *regulators,
                           int64_t count, grn_row_buffer out)
{
    const grn_combination *combination = batcher->combination;
    grn_context *ctx = combination->scratch->ctx;
    const int64_t self = combination->shape->self[target];
    row_layout layout = {target, count, regulators, regulators ? -1 : self, out.signs};
    GRN_TRY(grn_poll(ctx));
    for (int32_t i = 0; regulators && i < count; i++) {
        batcher->places[regulators[i]] = i;
        layout.self = regulators[i] == self ? i : layout.self;
    }
    for (int64_t i = 0; i < combination->count; i++)
        GRN_TRY(line_up(batcher, i, &layout));
    batcher->rule->score(combination->state,
                         &(grn_batch){batcher->scores, batcher->values, count, out.scores});
    if (layout.self >= 0)
        out.scores[layout.self] = 0;
    if (!all_finite(out.scores, count))
        return GRN_FAIL(ctx, GRN_ERROR_DATA,
                        "the scores are too large for the rule %s; rescale them, or use mean-rank",
                        batcher->rule->name);
    agree_on_signs(out.signs, out.scores, count);
    return GRN_OK;
}

double grn_bytes_of_batcher(double inputs, double regulators)
{
    return regulators *
           (inputs * (GRN_PAIR_BYTES + 2 * sizeof(double)) + sizeof(int32_t) + sizeof(double));
}
