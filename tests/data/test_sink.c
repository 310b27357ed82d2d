#include "core/best.h"
#include "data/bands.h"
#include "data/rows.h"
#include "data/sink.h"
#include "support/support.h"

typedef struct {
    grn_names *regulators, *targets;
    int64_t width, cells;
    double *values; /* signed, by cell, with junk where a gene meets itself */
} table;

typedef enum {
    BY_ROW,
    BY_TARGET,
    BY_REGULATOR,
    SCATTERED,
    ORDERS
} order;

static grn_names *shuffled_genes(int64_t count)
{
    grn_names *names = NULL;
    int64_t *numbers = zeroed(count, sizeof *numbers);
    grn_random_permutation(&seeded, numbers, count);
    OK(grn_names_new(&pool, &names));
    for (int64_t i = 0; i < count; i++)
        OK(grn_names_append(names, format_text("g%d", (int)numbers[i])));
    return names;
}

/* With few `levels` there are many ties. Every fifth regulator scores 0 throughout. */
static table random_table(int64_t regulators, int64_t targets, int64_t levels)
{
    table made = {shuffled_genes(regulators), shuffled_genes(targets), regulators,
                  regulators * targets, zeroed(regulators * targets, sizeof(double))};
    for (int64_t cell = 0; cell < made.cells; cell++) {
        const double size = (double)grn_random_below(&seeded, levels) / 8;
        made.values[cell] = cell % regulators % 5 == 1           ? 0
                            : grn_random_below(&seeded, 99) == 0 ? (double)NAN
                            : grn_random_below(&seeded, 2)       ? size
                                                                 : -size;
    }
    return made;
}

static double score_in(const table *given, int64_t cell)
{
    return strcmp(given->regulators->items[cell % given->width],
                  given->targets->items[cell / given->width]) == 0
               ? 0
               : fabs(given->values[cell]);
}

static void put_row(grn_sink *sink, const table *given, int64_t target)
{
    int64_t *places = zeroed(given->width, sizeof *places), count = 0;
    const grn_row_buffer row = grn_sink_open_row(sink, target);
    for (int64_t r = 0; r < given->width; r++) {
        const double value = given->values[target * given->width + r];
        EXPECT(row.scores[r] == 0 && row.signs[r] == 0);
        if (r % 5 == 1 && target % 2)
            continue;
        row.scores[count] = fabs(value);
        row.signs[count] = grn_sign_of(value);
        places[count++] = r;
    }
    OK(grn_sink_close_row(sink, target, target % 2 ? places : NULL, count));
}

/* Unless it comes by row, a pair has one further column: its cell. */
static grn_network *through_sink(const table *given, order how, grn_retention retention)
{
    grn_sink *sink = NULL;
    grn_names *columns = NULL;
    grn_network *network = NULL;
    const int64_t targets = given->targets->count;
    int64_t *shuffled = zeroed(given->cells, sizeof *shuffled);
    grn_random_permutation(&seeded, shuffled, how == BY_ROW ? targets : given->cells);
    if (how != BY_ROW)
        OK(grn_names_from(&pool, LIST("cell"), 1, NULL, &columns));
    OK(grn_sink_new(&pool, given->regulators, given->targets, columns, retention, &sink));
    for (int64_t i = 0; how == BY_ROW && i < targets; i++)
        put_row(sink, given, shuffled[i]);
    for (int64_t i = 0; how != BY_ROW && i < given->cells; i++) {
        const int64_t cell = how == BY_TARGET      ? i
                             : how == BY_REGULATOR ? i % targets * given->width + i / targets
                                                   : shuffled[i];
        grn_sink_put(sink, cell % given->width, cell / given->width, given->values[cell],
                     GRN_SIGN_POSITIVE, &(double){(double)cell});
    }
    OK(grn_sink_finish(&pool, sink, &network));
    return network;
}

/* NULL `kept` is every pair. */
static void expect_pairs(const grn_network *network, const table *given, const bool *kept)
{
    grn_row_reader *reader = NULL;
    OK(grn_row_reader_new(&pool, network, &reader));
    for (int64_t t = 0; t < given->targets->count; t++) {
        grn_row row;
        OK(grn_read_whole_row(reader, t, &row));
        EXPECT(row.count == given->width && !row.regulators);
        for (int64_t r = 0, cell = t * given->width; r < given->width; r++, cell++) {
            const double score = !kept || kept[cell] ? score_in(given, cell) : 0;
            EXPECT(isnan(score) ? isnan(row.scores[r]) : row.scores[r] == score);
            EQUAL(row.signs[r], score > 0 ? grn_sign_of(given->values[cell]) : 0);
        }
        OK(grn_read_row(reader, t, &row));
        for (int64_t i = 0; network->columns && i < row.count; i++)
            if (row.scores[i] > 0)
                EQUAL(network->columns[0][row.first_cell + i],
                      t * given->width + grn_row_regulator(&row, i));
    }
}

START_TEST(every_pair_comes_back_in_whatever_order_it_was_given)
{
    const table given = random_table(150, 170, 1000);
    for (order how = 0; how < ORDERS; how++) {
        for (int64_t resident = 0; resident < 2; resident++) {
            const grn_network *network =
                through_sink(&given, how, (grn_retention){.resident = resident});
            EXPECT(!network->spilled == !resident && !network->starts && !network->had_unscored);
            expect_pairs(network, &given, NULL);
        }
    }
}
END_TEST

static bool beats(const table *given, int64_t a, int64_t b)
{
    const int by_regulator = strcmp(given->regulators->items[a % given->width],
                                    given->regulators->items[b % given->width]),
              by_target = strcmp(given->targets->items[a / given->width],
                                 given->targets->items[b / given->width]);
    return score_in(given, a) != score_in(given, b) ? score_in(given, a) > score_in(given, b)
           : by_regulator                           ? by_regulator < 0
                                                    : by_target < 0;
}

static bool *plain_best(const table *given, grn_limits limits)
{
    bool *passed = zeroed(given->cells, 1), *kept = zeroed(given->cells, 1);
    for (int64_t cell = 0; cell < given->cells; cell++) {
        int64_t of_target = 0, of_regulator = 0;
        for (int64_t other = 0; other < given->cells; other++) {
            of_target += other / given->width == cell / given->width && beats(given, other, cell);
            of_regulator +=
                other % given->width == cell % given->width && beats(given, other, cell);
        }
        passed[cell] = score_in(given, cell) > 0 &&
                       (of_target < limits.per_target || of_regulator < limits.per_regulator ||
                        limits.per_target + limits.per_regulator == 0);
    }
    for (int64_t cell = 0; cell < given->cells; cell++) {
        int64_t better = 0;
        for (int64_t other = 0; other < given->cells; other++)
            better += passed[other] && beats(given, other, cell);
        kept[cell] = passed[cell] && (!limits.overall || better < limits.overall);
    }
    return kept;
}

START_TEST(limits_keep_the_edges_that_counting_the_better_ones_does)
{
    const int64_t sizes[] = {0, 1, 3, 10, 40, INT64_MAX / 4};
    for (int round = 1; round < 6 * 6 * 6; round++) {
        const grn_limits limits = {sizes[round % 6], sizes[round / 6 % 6], sizes[round / 36]};
        const table given = random_table(14, 12, round % 5 ? 6 : 1000);
        const bool *kept = plain_best(&given, limits);
        grn_network *best[2] = {through_sink(&given, (order)grn_random_below(&seeded, ORDERS),
                                             (grn_retention){.best = limits})};
        OK(grn_network_best(
            &pool, through_sink(&given, SCATTERED, (grn_retention){.resident = round % 7 == 0}),
            limits, &best[1]));
        for (int i = 0; i < 2; i++) {
            expect_pairs(best[i], &given, kept);
            EXPECT(best[i]->starts && best[i]->cells == grn_network_edge_count(best[i]));
            EXPECT(!grn_network_has_unscored(best[i]));
            for (int64_t r = 0; r < given.width; r++) {
                bool unscored = false;
                for (int64_t cell = r; cell < given.cells; cell += given.width)
                    unscored |= isnan(score_in(&given, cell)) != 0;
                EQUAL(best[i]->had_unscored[r], unscored);
            }
        }
    }
}
END_TEST

static int compare_descending(const void *a, const void *b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

typedef struct {
    const double *next, *end;
} expected_scores;

static grn_status check_runs(void *user, const grn_entry *runs, int64_t count)
{
    expected_scores *left = user;
    for (const grn_entry *run = runs; run < runs + count; run++) {
        const double *start = left->next;
        while (left->next < left->end && *left->next == run->value)
            left->next++;
        EXPECT(run->index > 0 && left->next - start == run->index);
    }
    return GRN_OK;
}

START_TEST(scores_are_visited_as_sorting_them_all_would)
{
    const int64_t levels[] = {2, 40, 1 << 30};
    for (int round = 0; round < 6; round++) {
        const int64_t level_count = levels[round / 2];
        const table given = random_table(300, 320, level_count);
        const double lowest = round % 2 ? (double)level_count / 16 : 0;
        double *sorted = zeroed(given.cells, sizeof *sorted);
        int64_t count = 0;
        for (int64_t cell = 0; cell < given.cells; cell++)
            if (score_in(&given, cell) > 0 && score_in(&given, cell) >= lowest)
                sorted[count++] = score_in(&given, cell);
        qsort(sorted, (size_t)count, sizeof *sorted, compare_descending);
        const grn_retention storages[] = {
            {.resident = 0}, {.resident = 1}, {.best.overall = INT64_MAX}};
        for (int i = 0; i < GRN_COUNT(storages); i++) {
            expected_scores left = {sorted, sorted + count};
            OK(grn_visit_scores(ctx, through_sink(&given, BY_ROW, storages[i]), lowest, check_runs,
                                &left));
            EXPECT(count > 0 && left.next == left.end);
        }
    }
}
END_TEST

START_TEST(the_best_values_are_sorted_with_ties_to_the_lower_index)
{
    const double values[] = {2, 0, 5, (double)NAN, 2, -7, 5, 2, 1};
    const int64_t expected[] = {2, 6, 0, 4, 7, 8};
    for (int64_t limit = 0; limit < 9; limit++) {
        grn_best best = grn_best_start(zeroed(limit, sizeof(grn_entry)), limit);
        for (int64_t i = GRN_COUNT(values) - 1; i >= 0; i--)
            grn_best_offer(&best, values[i], i);
        EQUAL(grn_best_sort(&best), GRN_MIN(limit, GRN_COUNT(expected)));
        for (int64_t i = 0; i < best.count; i++)
            EXPECT(best.entries[i].index == expected[i] &&
                   best.entries[i].value == values[expected[i]]);
    }
}
END_TEST

START_TEST(a_spilled_sink_survives_repeated_pairs)
{
    grn_names *genes;
    grn_sink *sink;
    grn_network *network;
    OK(grn_names_from(&pool, NULL, 3, "G", &genes));
    OK(grn_sink_new(&pool, genes, genes, NULL, (grn_retention){.resident = 1}, &sink));
    for (int i = 0; i < 100000; i++)
        grn_sink_put(sink, 0, 1, -0.5, GRN_SIGN_POSITIVE, NULL);
    OK(grn_sink_finish(&pool, sink, &network));
    EQUAL(signed_scores(network)[3], -0.5);
}
END_TEST

SUITE(a_spilled_sink_survives_repeated_pairs, every_pair_comes_back_in_whatever_order_it_was_given,
      limits_keep_the_edges_that_counting_the_better_ones_does,
      scores_are_visited_as_sorting_them_all_would,
      the_best_values_are_sorted_with_ties_to_the_lower_index)
