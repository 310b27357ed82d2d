/* A radix selection. Each pass counts the scores by their next bits, and keeps to the bucket that
 * has the rank, until that has few enough to collect or only one value. */
#include "data/order_statistics.h"

#include "data/rows.h"

enum {
    DIGIT_BITS = 16,
    DIGITS = 1 << DIGIT_BITS,
    MOST_COLLECTED = 1 << 18
};

/* The scores whose bits, less 1, agree with `low` above the last `free_bits`. Less 1, the bits of 0
 * are past those of every edge, as those of NaN are. */
typedef struct {
    uint64_t low;
    int free_bits;
    int64_t *sizes; /* by digit, and one more for the scores outside */

    double *collected; /* NULL if they are all one value */
    int64_t count;
    uint64_t next; /* the least offset from `low` that is outside */
} search;

static uint64_t offset_of(const search *range, double score)
{
    return grn_bits_of(fabs(score)) - 1 - range->low;
}

static int next_shift(const search *range)
{
    return GRN_MAX(range->free_bits - DIGIT_BITS, 0);
}

static grn_status count_digits(void *user, int64_t target, const grn_row *row)
{
    (void)target;
    const search range = *(const search *)user;
    const int shift = next_shift(&range);
    for (int64_t i = 0; i < row->count; i++)
        range.sizes[GRN_MIN(offset_of(&range, row->scores[i]) >> shift, DIGITS)]++;
    return GRN_OK;
}

static grn_status collect(void *user, int64_t target, const grn_row *row)
{
    (void)target;
    search range = *(search *)user;
    const uint64_t span = UINT64_C(1) << range.free_bits;
    for (int64_t i = 0; i < row->count; i++) {
        const uint64_t offset = offset_of(&range, row->scores[i]);
        range.next = GRN_MIN(range.next, offset - span); /* those inside wrap round */
        if (range.collected) {
            range.collected[range.count] = row->scores[i];
            range.count += offset < span && !isnan(row->scores[i]);
        }
    }
    *(search *)user = range;
    return GRN_OK;
}

grn_status grn_select_scores(grn_context *ctx, const grn_network *network, int64_t edges,
                             int64_t rank, double found[2])
{
    GRN_SCRATCH(pool, ctx);
    const bool last = rank == edges - 1;
    search range = {.free_bits = 63, .next = UINT64_MAX};
    int64_t inside = edges;
    if (inside > MOST_COLLECTED)
        GRN_NEW(&pool, range.sizes, DIGITS + 1);
    while (inside > MOST_COLLECTED && range.free_bits > 0) {
        GRN_ZERO(range.sizes, DIGITS + 1);
        GRN_TRY(grn_visit_rows(ctx, network, NULL, count_digits, &range));
        uint64_t digit = 0;
        for (; rank >= range.sizes[digit]; digit++)
            rank -= range.sizes[digit];
        inside = range.sizes[digit];
        range.free_bits = next_shift(&range);
        range.low += digit << range.free_bits;
    }
    if (inside <= MOST_COLLECTED)
        GRN_NEW(&pool, range.collected, inside + 1);
    GRN_TRY(grn_visit_rows(ctx, network, NULL, collect, &range));
    for (int64_t i = 0; i < 2; i++) {
        if (rank + i >= inside)
            found[i] = last ? found[0]
                            : grn_value_of_bits(range.low + 1 + (UINT64_C(1) << range.free_bits) +
                                                range.next);
        else
            found[i] = range.collected ? grn_select(range.collected, inside, rank + i)
                                       : grn_value_of_bits(range.low + 1);
    }
    return GRN_OK;
}

double grn_bytes_of_selecting_scores(double cells)
{
    return (fmin(cells, MOST_COLLECTED) + (cells > MOST_COLLECTED) * DIGITS + 2) * sizeof(double);
}
