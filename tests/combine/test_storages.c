/* Holds every rule and filter, on each storage, to a plain version of its definition. */
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "combine/combiner.h"
#include "support/plain_network.h"

enum {
    PAIRS = PLAIN_GENES * PLAIN_GENES,
    MOST_INPUTS = 3
};

static bool is_pair(const plain_network *table, int r, int t)
{
    return r != t && table->regulates[r] && table->is_target[t];
}

static plain_network widened(plain_network input, const plain_network *shape, bool pairwise)
{
    FOR_EACH_PAIR (r, t)
        if (!is_pair(shape, r, t))
            input.scores[r][t] = (double)NAN;
        else if (input.edges_only && !is_pair(&input, r, t) && (input.regulates[r] || !pairwise))
            input.scores[r][t] = 0;
    return input;
}

/* Smallest first. */
static int sorted_scores(const plain_network *input, double *scores)
{
    int count = 0;
    FOR_EACH_PAIR (r, t)
        if (!isnan(input->scores[r][t]))
            scores[count++] = input->scores[r][t];
    gsl_sort(scores, 1, (size_t)count);
    return count;
}

typedef struct {
    int above, tied, scored;
} standing;

static standing standing_of(const plain_network *input, double score)
{
    standing found = {0};
    FOR_EACH_PAIR (r, t) {
        found.above += input->scores[r][t] > score;
        found.tied += input->scores[r][t] == score;
        found.scored += !isnan(input->scores[r][t]);
    }
    return found;
}

static double plain_consensus(const char *rule, const plain_network *inputs, int count, int r,
                              int t)
{
    double scores[MOST_INPUTS], product = 1, votes = 0, shares = 0, share_product = 1;
    size_t n = 0;
    for (int i = 0; i < count; i++) {
        if (isnan(inputs[i].scores[r][t]))
            continue;
        const standing place = standing_of(&inputs[i], scores[n] = inputs[i].scores[r][t]);
        const double share = (place.above + place.tied / 2.0) / place.scored;
        shares += share;
        share_product *= share;
        product *= scores[n];
        votes += scores[n++] > 0;
    }
    if (votes == 0)
        return n ? 0 : (double)NAN;
    return !strcmp(rule, "mean-rank")      ? 1 - shares / (double)n
           : !strcmp(rule, "rank-product") ? 1 - pow(share_product, 1 / (double)n)
           : !strcmp(rule, "mean")         ? gsl_stats_mean(scores, 1, n)
           : !strcmp(rule, "median")       ? gsl_stats_median(scores, 1, n)
           : !strcmp(rule, "max")          ? gsl_stats_max(scores, 1, n)
           : !strcmp(rule, "min")          ? gsl_stats_min(scores, 1, n)
           : !strcmp(rule, "product")      ? product
                                           : votes / (double)n;
}

static double plain_mask(const plain_network *inputs, double quantile, int r, int t)
{
    double scores[PAIRS];
    const int count = sorted_scores(&inputs[1], scores);
    const double position = quantile * (count - 1);
    /* Nothing lies between two neighbours, so reaching a value between them is reaching the upper.
     */
    const bool kept = !count || !(inputs[1].scores[r][t] < scores[(int)ceil(position)]);
    return inputs[0].scores[r][t] * kept;
}

static double plain_rank_replace(const plain_network *inputs, int pairs, int r, int t)
{
    double sorted[PAIRS], ladder[PAIRS + 2] = {0};
    const int scored = sorted_scores(&inputs[0], sorted);
    const double a = inputs[0].scores[r][t], b = inputs[1].scores[r][t];
    if (scored == 0 || sorted[scored - 1] == 0)
        return isnan(b) ? a : b;
    for (int i = 0; i < scored; i++)
        ladder[i] = sorted[scored - 1 - i];
    for (int start = 0, end = 0; scored < pairs && ladder[start] > 0; start = end) {
        const double top = ladder[start];
        while (ladder[end] > top * (1 - 1e-9))
            end++;
        for (int i = start; i < end; i++)
            ladder[i] = top - (top - ladder[end]) * (i - start) / (end - start);
    }
    double replaced = isnan(b) ? a : 0;
    const standing place = standing_of(&inputs[1], b);
    for (int rank = place.above; b > 0 && rank < place.above + place.tied; rank++) {
        const double at = (rank + 0.5) * scored / pairs - 0.5, part = at - floor(at);
        replaced += (at < 0 ? ladder[0] * (1 - at)
                            : ladder[(int)at] * (1 - part) + ladder[(int)at + 1] * part) /
                    place.tied;
    }
    return hypot(isnan(a) ? replaced : a, replaced);
}

static bool is_pairwise(const char *rule)
{
    return !strcmp(rule, "mask") || !strcmp(rule, "rank-replace");
}

static plain_network plain_combine(const char *rule, double quantile, const plain_network *given,
                                   int count)
{
    plain_network out = {0}, inputs[MOST_INPUTS];
    int pairs = 0;
    for (int i = 0; i < count; i++) {
        for (int gene = 0; gene < PLAIN_GENES; gene++) {
            out.regulates[gene] |= given[i].regulates[gene];
            out.is_target[gene] |= given[i].is_target[gene];
        }
    }
    for (int i = 0; i < count; i++)
        inputs[i] = widened(given[i], &out, is_pairwise(rule));
    FOR_EACH_PAIR (r, t)
        pairs += is_pair(&out, r, t);
    FOR_EACH_PAIR (r, t) {
        if (!is_pair(&out, r, t))
            continue;
        out.scores[r][t] = !is_pairwise(rule)      ? plain_consensus(rule, inputs, count, r, t)
                           : !strcmp(rule, "mask") ? plain_mask(inputs, quantile, r, t)
                                                   : plain_rank_replace(inputs, pairs, r, t);
        bool positive = false, negative = false;
        for (int i = 0; i < count; i++) {
            positive |= inputs[i].signs[r][t] > 0;
            negative |= inputs[i].signs[r][t] < 0;
        }
        out.signs[r][t] = out.scores[r][t] > 0 ? positive - negative : 0;
    }
    return out;
}

static const grn_combiner *new_combiner(const char *rule, double quantile)
{
    grn_combiner *combiner = NULL;
    OK(grn_combiner_new(ctx, rule, &combiner));
    if (!strcmp(rule, "mask"))
        OK(grn_options_set_real(grn_combiner_options(combiner), "quantile", quantile));
    return keep(combiner);
}

/* Combines the inputs as they are, and checks that no other storage or retention differs. */
static const grn_network *combine_every_way(const grn_combiner *combiner,
                                            const grn_network *const *inputs, int count)
{
    const grn_retention limited = {.best = {7, 2, 1}};
    grn_network *expected = NULL, *best = NULL, *found = NULL;
    OK(grn_combine(&pool, combiner, inputs, count, (grn_retention){0}, false, &expected));
    OK(grn_network_best(&pool, stored_whole(&pool, expected, 0), limited.best, &best));
    OK(grn_combine(&pool, combiner, inputs, count, limited, false, &found));
    expect_identical(found, best);
    EXPECT(!memcmp(found->had_unscored, best->had_unscored, (size_t)best->regulators->count));
    for (int64_t resident = 0; resident < 2; resident++) {
        GRN_SCRATCH(files, ctx);
        const grn_network *whole[MOST_INPUTS];
        for (int i = 0; i < count; i++)
            whole[i] = stored_whole(&files, inputs[i], resident);
        OK(grn_combine(&files, combiner, whole, count, (grn_retention){.resident = resident}, false,
                       &found));
        expect_identical(found, expected);
    }
    return expected;
}

static plain_network combined_at_random(const plain_network *known, int known_count)
{
    const char *rule = grn_combiner_list(draw_below(10));
    const int count = is_pairwise(rule) ? 2 : 1 + draw_below(MOST_INPUTS);
    const double quantile = draw_below(17) / 16.0;
    plain_network inputs[MOST_INPUTS];
    const grn_network *networks[MOST_INPUTS];
    for (int i = 0; i < count; i++) {
        inputs[i] = known[draw_below(known_count)];
        networks[i] = inputs[i].network;
    }
    plain_network expected = plain_combine(rule, quantile, inputs, count);
    expected.network = combine_every_way(new_combiner(rule, quantile), networks, count);
    return expected;
}

static plain_network symmetrised_at_random(const plain_network *given)
{
    const char *rule = LIST("max", "min", "mean")[draw_below(3)];
    plain_network both[2] = {*given, *given};
    FOR_EACH_PAIR (r, t) {
        both[1].regulates[r] = given->is_target[r];
        both[1].is_target[t] = given->regulates[t];
        both[1].scores[r][t] = given->scores[t][r];
        both[1].signs[r][t] = given->signs[t][r];
    }
    plain_network expected = plain_combine(rule, 0, both, 2);
    grn_network *made = NULL;
    OK(grn_network_symmetrise(given->network, rule, &made));
    expected.edges_only = given->edges_only;
    expected.network = keep(made);
    return expected;
}

static plain_network cut_at_random(plain_network table)
{
    const char *names[PLAIN_GENES];
    const double threshold = draw_below(3);
    int count = 0;
    bool any = false;
    for (int gene = 0; gene < PLAIN_GENES; gene++) {
        if (any && draw_below(4) == 0)
            table.regulates[gene] = table.is_target[gene] = false;
        else
            names[count++] = PLAIN_NAMES[gene];
        any |= table.regulates[gene] || table.is_target[gene];
    }
    FOR_EACH_PAIR (r, t)
        if (table.scores[r][t] <= threshold)
            table.scores[r][t] = table.signs[r][t] = 0;
    grn_network *made = NULL;
    OK(grn_network_keep_genes(table.network, names, count, &made));
    OK(grn_network_threshold(keep(made), threshold, &made));
    table.network = keep(made);
    return table;
}

/* Results are inputs in turn, so the pairs that are not scored come to form many blocks. */
START_TEST(chains_of_rules_and_filters_follow_their_definitions)
{
    enum {
        FRESH = 4,
        KNOWN = 16
    };
    plain_network known[KNOWN];
    int64_t sparse = 0, most_blocks = 0;
    for (int round = 0; round < 150 * KNOWN; round++) {
        const int i = round % KNOWN, step = draw_below(4);
        const plain_network expected = i < FRESH   ? random_network()
                                       : step == 0 ? symmetrised_at_random(&known[draw_below(i)])
                                       : step == 1 ? cut_at_random(known[draw_below(i)])
                                                   : combined_at_random(known, i);
        expect_plain(expected.network, &expected, 1e-11);
        known[i] = plain_of(expected.network);
        sparse += grn_network_is_sparse(expected.network);
        most_blocks = GRN_MAX(most_blocks, expected.network->coverage.count);
    }
    EXPECT(sparse > 1000 && most_blocks >= 3);
}
END_TEST

/* With few `levels` there are huge ties, and with a small `spread` the scores share their first
 * bits. */
static grn_network *large_network(int levels, double spread, int unscored_share)
{
    enum {
        GENES = 560
    };
    grn_names *genes = NULL;
    grn_network *network = NULL;
    OK(grn_names_from(&pool, NULL, GENES, "G", &genes));
    OK(grn_network_new(&pool, genes, genes, &network));
    for (int64_t cell = 0; cell < network->cells; cell++)
        grn_network_set(network, cell % GENES, cell / GENES,
                        draw_below(100) < unscored_share ? (double)NAN
                        : draw_below(20) == 0            ? 0
                                                         : 1 + spread * draw_below(levels) / levels,
                        (int8_t)(draw_below(3) - 1));
    return network;
}

/* The scores of the pairs that are scored, smallest first. */
static double *sorted_large(const grn_network *network, int64_t *count)
{
    double *sorted = zeroed(network->cells, sizeof *sorted);
    *count = 0;
    for (int64_t cell = 0; cell < network->cells; cell++)
        if (!isnan(network->scores[cell]) &&
            grn_cell_regulator(network, cell) != grn_cell_target(network, cell))
            sorted[(*count)++] = network->scores[cell];
    OK(grn_sort_values_descending(ctx, sorted, *count));
    for (int64_t i = 0, j = *count - 1; i < j; i++, j--) {
        const double held = sorted[i];
        sorted[i] = sorted[j];
        sorted[j] = held;
    }
    return sorted;
}

static int64_t count_below(const double *sorted, int64_t count, double value)
{
    int64_t low = 0;
    while (low < count) {
        if (sorted[(low + count) / 2] < value)
            low = (low + count) / 2 + 1;
        else
            count = (low + count) / 2;
    }
    return low;
}

START_TEST(ranks_and_quantiles_hold_across_many_bands)
{
    const grn_network *networks[] = {large_network(1 << 30, 1e6, 0),
                                     large_network(1 << 30, 1e-9, 2), large_network(1, 0, 0),
                                     large_network(300, 1, 5)};
    for (int i = 0; i < GRN_COUNT(networks); i++) {
        const grn_network *network = networks[i], *twice[] = {network, network};
        int64_t count;
        const double *sorted = sorted_large(network, &count), quantile = 0.3 + 0.2 * i,
                     cut = gsl_stats_quantile_from_sorted_data(sorted, 1, (size_t)count, quantile);
        const grn_network *ranks = combine_every_way(new_combiner("mean-rank", 0), twice, 1),
                          *masked = combine_every_way(new_combiner("mask", quantile), twice, 2),
                          *replaced = combine_every_way(new_combiner("rank-replace", 0), twice, 2);
        for (int64_t cell = 0; cell < network->cells; cell += 7) {
            const double score = network->scores[cell];
            if (!(score > 0))
                continue;
            NEAR(ranks->scores[cell],
                 (double)(count_below(sorted, count, score) +
                          count_below(sorted, count, nextafter(score, HUGE_VAL))) /
                     2 / (double)count,
                 1e-14);
            EQUAL(masked->scores[cell], score >= cut ? score : 0);
            if (i % 2 == 0) /* with every pair scored, a network's own ranks give back its scores */
                NEAR(replaced->scores[cell], score * M_SQRT2, 1e-14 * score);
        }
    }
}
END_TEST

#define HEADER "regulator\ttarget\tscore\tsign"

START_TEST(combining_keeps_each_inputs_columns_apart)
{
    const grn_network *a = network_of(HEADER
                                      "\tfdr\tfdr.2\na\tb\t2\t+\t0.1\t7\na\tc\t4\t+\t0.2\t8\n"),
                      *b = network_of(HEADER
                                      "\tlow\tfdr\nd\tb\t1\t-\t5\t0.3\na\tc\t2\t+\tNA\t0.4\n");
    SAME_TEXT(as_text(combine("max", NULL, a, b)), HEADER "\tfdr.1\tfdr.2\tlow\tfdr.2.2\n"
                                                          "a\tc\t4\t+\t0.2\t8\tNA\t0.4\n"
                                                          "a\tb\t2\t+\t0.1\t7\tNA\tNA\n"
                                                          "d\tb\t1\t-\tNA\tNA\t5\t0.3\n");
    const grn_network *inputs[] = {b, network_of("a c 3\ne f 1\ng h 1\n")};
    grn_network *made = NULL;
    OK(grn_combine(&pool, new_combiner("max", 0), inputs, 2, (grn_retention){.best.overall = 1},
                   true, &made));
    SAME_TEXT(as_text(made), HEADER "\tlow\tfdr\na\tc\t3\t+\tNA\t0.4\n");
    OK(grn_combine(&pool, new_combiner("max", 0), inputs, 2, (grn_retention){0}, false, &made));
    EQUAL(grn_network_column_count(made), 0);
}
END_TEST

START_TEST(a_symmetric_edge_has_the_columns_of_the_direction_that_gave_its_score)
{
    const grn_network *network =
        network_of(HEADER "\tfdr\na\tb\t4\t+\t0.1\nb\ta\t2\t+\t0.2\n"
                          "b\tc\t1\t-\t0.3\nd\te\t3\t?\t0.4\ne\td\t3\t?\t0.5\n");
    grn_network *made = NULL;
    OK(grn_network_symmetrise(network, "max", &made));
    SAME_TEXT(as_text(keep(made)),
              HEADER "\tfdr\na\tb\t4\t+\t0.1\nb\ta\t4\t+\t0.1\nd\te\t3\t?\t0.4\ne\td\t3\t?\t0.5\n"
                     "b\tc\t1\t-\t0.3\nc\tb\t1\t-\t0.3\n");
    OK(grn_network_symmetrise(network, "min", &made));
    SAME_TEXT(as_text(keep(made)),
              HEADER "\tfdr\nd\te\t3\t?\t0.4\ne\td\t3\t?\t0.5\na\tb\t2\t+\t0.2\nb\ta\t2\t+\t0.2\n");
    OK(grn_network_symmetrise(network, "mean", &made));
    CONTAINS(as_text(keep(made)), "b\ta\t3\t+\t0.1\n");
    OK(grn_network_keep_genes(made, LIST("b", "c"), 2, &made));
    SAME_TEXT(as_text(keep(made)), HEADER "\tfdr\nb\tc\t0.5\t-\t0.3\nc\tb\t0.5\t-\t0.3\n");
}
END_TEST

SUITE(chains_of_rules_and_filters_follow_their_definitions,
      ranks_and_quantiles_hold_across_many_bands, combining_keeps_each_inputs_columns_apart,
      a_symmetric_edge_has_the_columns_of_the_direction_that_gave_its_score)
