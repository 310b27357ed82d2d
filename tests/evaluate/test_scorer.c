#include "support/support.h"

static const char GOLD[] = "a\tb\na\tc\nb\tc\na\tb\nc\tc\n";

START_TEST(areas_follow_the_dream4_rule)
{
    /* Of 9 pairs: a hit, a miss, a tie of a hit and a miss, and five unlisted with one hit. */
    const grn_network *gold = network_of(GOLD),
                      *network = network_of("a b 9\nb a 8\na c 7\na d 7\n");
    EQUAL(measure("pairs", NULL, network, gold), 9);
    NEAR(measure("aupr", NULL, network, gold),
         (1 + 0.5 * (1 + (1 - 0.5 * 2) * log(2)) + 0.2 * (1 + (2 - 0.2 * 4) * log(9 / 4.0))) / 3,
         1e-12);
    NEAR(measure("auroc", NULL, network, gold), (6 + 4.5 + 2) / 18, 1e-12);
    NEAR(measure("random_aupr", NULL, network, gold), 1 / 3.0, 1e-12);
    EQUAL(measure("aupr", NULL, gold, gold), 1);
    NEAR(measure("aupr", NULL, network_of("regulator\ttarget\n"), gold), 0.5, 1e-12);
}
END_TEST

START_TEST(a_threshold_gives_the_confusion_measures)
{
    const grn_network *gold = network_of(GOLD),
                      *network = network_of("a b 9\nb a 8\na c 7\na d 7\n");
    const char *const *cut = LIST("threshold", "6");
    EQUAL(measure("precision", cut, network, gold), 0.5);
    NEAR(measure("recall", cut, network, gold), 2 / 3.0, 1e-12);
    NEAR(measure("f1", cut, network, gold), 4 / 7.0, 1e-12);
    NEAR(measure("mcc", cut, network, gold), (2 * 4 - 2 * 1) / sqrt(4 * 3 * 6 * 5), 1e-12);
    EQUAL(measure("mcc", LIST("threshold", "9"), network, gold), 0);
    EXPECT(isnan(measure("mcc", NULL, network, gold)));
}
END_TEST

START_TEST(the_gold_standard_and_the_options_choose_the_pairs)
{
    const grn_network *gold = network_of("a b\na c\nb e\n"),
                      *network = network_of("b a 2\nd a 1\n");
    EQUAL(measure("pairs", NULL, network, gold), 2 * 4);
    EQUAL(measure("gold_genes_missing", NULL, network, gold), 2);
    EQUAL(measure("pairs", LIST("all-pairs", "true"), network, gold), 5 * 4);
    EQUAL(measure("pairs", LIST("undirected", "true"), network, gold), 7);
    EQUAL(measure("pairs", LIST("undirected", "true", "all-pairs", "true"), network, gold), 10);
    EQUAL(measure("precision", LIST("undirected", "true", "threshold", "1"), network, gold), 1);
    EQUAL(measure("pairs", NULL, network, network_of("a b 1\nb a 0\nc d 0\n")), 3);

    grn_scorer *scorer = NULL;
    OK(grn_scorer_new(ctx, &scorer));
    OK(grn_scorer_set_regulators(keep(scorer), LIST("a"), 1));
    OK(grn_scorer_set_targets(scorer, LIST("b", "c", "d"), 3));
    OK(grn_scorer_exclude(scorer, network_of("a b\n")));
    OK(grn_scorer_run(scorer, network, gold));
    EXPECT(grn_scorer_measure(scorer, "pairs") == 2 &&
           grn_scorer_measure(scorer, "gold_edges") == 1);
    OK(grn_scorer_exclude(scorer, gold));
    FAILS(grn_scorer_run(scorer, network, gold), GRN_ERROR_DATA, "none of the 1 pairs");
}
END_TEST

START_TEST(dream5_ranks_by_file_order)
{
    /* c has no gold edge and x is unknown, so the list is a miss, a hit, and two unlisted with one
     * hit. */
    const grn_network *gold = network_of("a b 1\nb c 1\nc a 0\n"),
                      *network = network_of("c a 9\na c 1\na x 8\na b 5\n");
    const char *const *rule = LIST("rule", "dream5");
    EQUAL(measure("pairs", rule, network, gold), 4);
    NEAR(measure("aupr", rule, network, gold), (0.5 * 0.25 + 0.25 * 0.5 + 0.25 * 0.5) / (1 - 0.5),
         1e-12);
    NEAR(measure("auroc", rule, network, gold), 1.5 / 4, 1e-12);
}
END_TEST

SUITE(areas_follow_the_dream4_rule, a_threshold_gives_the_confusion_measures,
      the_gold_standard_and_the_options_choose_the_pairs, dream5_ranks_by_file_order)
