#include "support/support.h"

static const char *const TARGETS[] = {"t1", "t2", "t3", "t4"};
#define NONE ((double)NAN)

/* One regulator, and four targets. */
static grn_network *row(const double *scores, const int8_t *signs)
{
    grn_network *network = NULL;
    OK(grn_network_from_dense(ctx, 1, 4, LIST("r"), TARGETS, scores, signs, &network));
    return keep(network);
}
#define ROW(...) row((const double[]){__VA_ARGS__}, NULL)

static void expect_row(int line, const grn_network *network, const double *expected)
{
    for (int i = 0; i < 4; i++) {
        const double score = score_of(network, "r", TARGETS[i]);
        expect_near(__FILE__, line, isnan(score) ? -1 : score,
                    isnan(expected[i]) ? -1 : expected[i], 1e-12);
    }
}
#define EXPECT_ROW(network, ...) expect_row(__LINE__, network, (const double[]){__VA_ARGS__})

START_TEST(rank_replace_gives_b_the_values_of_a)
{
    const grn_network *a = ROW(1, 4, 0, 2);
    EXPECT_ROW(combine("rank-replace", NULL, a, ROW(90, 0, 70, 80)), hypot(1, 4), 4, 1,
               hypot(2, 2));
    EXPECT_ROW(combine("rank-replace", NULL, a, ROW(5, 0, 5, 0)), hypot(1, 3), 4, 3, 2);
    EXPECT_ROW(combine("rank-replace", NULL, ROW(NONE, NONE, NONE, NONE), a), 1, 4, 0, 2);
}
END_TEST

START_TEST(rank_replace_matches_quantiles_when_a_is_partial)
{
    /* B's ranks fall at -1/4, 1/4, 3/4 and 5/4 among A's 8 and 4. */
    EXPECT_ROW(combine("rank-replace", NULL, ROW(NONE, NONE, 8, 4), ROW(40, 30, 20, 10)),
               10 * M_SQRT2, 7 * M_SQRT2, hypot(8, 5), hypot(4, 3));
    /* A tie in A must not erase B's order. */
    const grn_network *tied =
        combine("rank-replace", NULL, ROW(NONE, NONE, 3, 3), ROW(20, 30, 40, 10));
    EXPECT(score_of(tied, "r", "t2") > score_of(tied, "r", "t1"));
}
END_TEST

START_TEST(mask_keeps_what_reaches_the_quantile_or_is_unscored)
{
    const grn_network *a = ROW(1, 2, 3, 4);
    EXPECT_ROW(combine("mask", NULL, a, ROW(5, 7, NONE, 6)), 0, 2, 3, 4);
    EXPECT_ROW(combine("mask", LIST("quantile", "1"), a, ROW(5, 7, 0, 6)), 0, 2, 0, 0);
}
END_TEST

START_TEST(pairwise_summaries_leave_out_unscored_inputs)
{
    const grn_network *a = ROW(1, 0, NONE, NONE), *b = ROW(4, 6, 3, NONE);
    EXPECT_ROW(combine("mean", NULL, a, b), 2.5, 3, 3, NONE);
    EXPECT_ROW(combine("mean", LIST("weights", "2,1"), a, b), 2, 2, 3, NONE);
    EXPECT_ROW(combine("median", NULL, a, b), 2.5, 3, 3, NONE);
    EXPECT_ROW(combine("max", NULL, a, b), 4, 6, 3, NONE);
    EXPECT_ROW(combine("product", NULL, a, b), 4, 0, 3, NONE);
    EXPECT_ROW(combine("vote", NULL, a, b), 1, 0.5, 1, NONE);
    EXPECT_ROW(combine("vote", LIST("threshold", "3"), a, b), 0.5, 0.5, 0, NONE);
}
END_TEST

START_TEST(ranks_are_shared_by_ties_and_scaled_by_the_pairs)
{
    /* Ranks from 1/2: A has 0.5, 2, 2, 3.5, and B has 1.5, 0.5, 3, 3. */
    const grn_network *a = ROW(9, 5, 5, 0), *b = ROW(1, 2, 0, 0);
    EXPECT_ROW(combine("mean-rank", NULL, a, b), 1 - 1 / 4.0, 1 - 1.25 / 4, 1 - 2.5 / 4, 0);
    EXPECT_ROW(combine("mean-rank", LIST("weights", "1,3"), a, b), 1 - 1.25 / 4, 1 - 0.875 / 4,
               1 - 2.75 / 4, 0);
    EXPECT_ROW(combine("rank-product", NULL, a, b), 1 - sqrt(0.75) / 4, 1 - 1 / 4.0,
               1 - sqrt(6) / 4, 0);
}
END_TEST

START_TEST(signs_hold_where_the_signed_inputs_agree)
{
    const double ones[] = {1, 1, 1, 1};
    const grn_network *both = combine("max", NULL, row(ones, (int8_t[]){1, -1, 1, 0}),
                                      row(ones, (int8_t[]){1, 0, -1, 0}));
    for (int i = 0; i < 4; i++)
        EQUAL(sign_of(both, "r", TARGETS[i]), ((int[]){1, -1, 0, 0})[i]);
}
END_TEST

START_TEST(edge_lists_are_matched_by_name)
{
    const grn_network *a = network_of("a b 2\na c 4\n"), *b = network_of("d b 1\na c 2\n");
    const grn_network *mean = combine("mean", NULL, a, b);
    EXPECT(score_of(mean, "a", "b") == 1 && score_of(mean, "a", "c") == 3 &&
           score_of(mean, "d", "b") == 0.5);
    /* To a pairwise rule, the regulator that A never names was not scored. */
    EQUAL(score_of(combine("mask", NULL, b, a), "d", "b"), 1);
}
END_TEST

START_TEST(wrong_inputs_are_refused)
{
    const grn_network *inputs[] = {ROW(1e200, 1, 1, 1), ROW(1e200, 1, 1, 1), ROW(1, 1, 1, 1)};
    grn_network *out = NULL;
    grn_combiner *rule = NULL;
    OK(grn_combiner_new(ctx, "rank-replace", &rule));
    FAILS(grn_combiner_run(keep(rule), inputs, 3, &out), GRN_ERROR_OPTION, "takes two networks");
    OK(grn_combiner_new(ctx, "product", &rule));
    FAILS(grn_combiner_run(keep(rule), inputs, 2, &out), GRN_ERROR_DATA, "too large");
    OK(grn_combiner_new(ctx, "mean", &rule));
    set_options(grn_combiner_options(keep(rule)), LIST("weights", "1,2"));
    FAILS(grn_combiner_run(rule, inputs, 3, &out), GRN_ERROR_OPTION, "3 positive numbers");
    EXPECT(!out);
}
END_TEST

SUITE(rank_replace_gives_b_the_values_of_a, rank_replace_matches_quantiles_when_a_is_partial,
      mask_keeps_what_reaches_the_quantile_or_is_unscored,
      pairwise_summaries_leave_out_unscored_inputs,
      ranks_are_shared_by_ties_and_scaled_by_the_pairs, signs_hold_where_the_signed_inputs_agree,
      edge_lists_are_matched_by_name, wrong_inputs_are_refused)
