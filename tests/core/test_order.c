#include "core/order.h"
#include "support/support.h"

static int compare_entries(const void *first, const void *second)
{
    const grn_entry *a = first, *b = second;
    return a->value != b->value ? (a->value < b->value) - (a->value > b->value)
                                : (a->index > b->index) - (a->index < b->index);
}

/* Spread out, heavily tied, nearly equal, or of wildly different sizes. */
static grn_entry *random_entries(int64_t count, int kind)
{
    const double *draws = normals(count);
    grn_entry *entries = zeroed(count, sizeof *entries);
    for (int64_t i = 0; i < count; i++) {
        const double values[] = {draws[i], round(draws[i]), 1 + 1e-14 * draws[i],
                                 exp(100 * draws[i])};
        entries[i] = (grn_entry){values[kind % 4], i};
    }
    return entries;
}

START_TEST(sorting_is_stable_and_agrees_with_qsort)
{
    for (int trial = 0; trial < 80; trial++) {
        const int64_t count = grn_random_below(&seeded, trial < 72 ? 200 : 50000);
        grn_entry *entries = random_entries(count, trial),
                  *expected = zeroed(count, sizeof *expected);
        GRN_COPY(expected, entries, count);
        double *values = zeroed(count, sizeof *values);
        for (int64_t i = 0; i < count; i++)
            values[i] = entries[i].value;
        qsort(expected, (size_t)count, sizeof *expected, compare_entries);
        OK(grn_sort_descending(ctx, entries, count));
        OK(grn_sort_values_descending(ctx, values, count));
        for (int64_t i = 0; i < count; i++)
            EXPECT(entries[i].index == expected[i].index && values[i] == expected[i].value);
    }
}
END_TEST

START_TEST(quantiles_interpolate_between_sorted_values)
{
    for (int trial = 0; trial < 600; trial++) {
        const int64_t count = 1 + grn_random_below(&seeded, 60);
        grn_entry *entries = random_entries(count, trial % 3);
        double *values = zeroed(count, sizeof *values);
        for (int64_t i = 0; i < count; i++)
            values[i] = entries[i].value;
        qsort(entries, (size_t)count, sizeof *entries, compare_entries);
        const double share = (double)grn_random_below(&seeded, 21) / 20,
                     place = (1 - share) * (double)(count - 1);
        const double above = entries[(int64_t)floor(place)].value,
                     below = entries[(int64_t)ceil(place)].value;
        NEAR(grn_quantile(values, count, share), above + (below - above) * (place - floor(place)),
             1e-13);
    }
}
END_TEST

SUITE(sorting_is_stable_and_agrees_with_qsort, quantiles_interpolate_between_sorted_values)
