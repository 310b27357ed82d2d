/* Which columns of a network's file are its ends, scores and signs, and which way they run. */
#include "support/support.h"

#define HEADER "regulator\ttarget\tscore\tsign\n"

enum {
    EDGES = 12,
    TRIALS = 300
};

static grn_status try_network(const char *text, const char *const *settings,
                              const grn_network *other, const char **edges)
{
    grn_reader *reader = NULL;
    grn_network *network = NULL;
    OK(grn_reader_new(ctx, &reader));
    set_options(grn_reader_options(keep(reader)), settings);
    GRN_TRY(
        grn_reader_read_network(reader, write_file("network.txt", text), NULL, other, &network));
    *edges = as_text(keep(network)) + strlen(HEADER);
    return GRN_OK;
}

static const char *edges_of(const char *text, const char *const *settings)
{
    const char *edges = "";
    OK(try_network(text, settings, NULL, &edges));
    return edges;
}

static void expect_question(const char *text, const char *option)
{
    const char *edges = "";
    FAILS(try_network(text, NULL, NULL, &edges), GRN_ERROR_FORMAT, option);
}

START_TEST(databases_keep_every_edge_and_its_sign)
{
    for (const char *const *text =
             LIST("source,target,weight\nAa,Bb,1\nAa,Cc,-1\n",
                  "tf,confidence,target,mor\nAa,A,Bb,1\nAa,D,Cc,-1\n",
                  "Aa\tBb\tActivation\t123\nAa\tCc\tRepression\t45;67\n",
                  "Aa\tBb\tactivator\t[x, y]\tWeak\nAa\tCc\trepressor\t[]\tStrong\n",
                  ("1)regulatorId\t2)regulatorName\t3)RegulatorGeneName\t4)regulatedId\t5)"
                   "regulatedName\t6)function\t7)confidenceLevel\n"
                   "R1\tAA\tAa\tT1\tBb\t+\tW\nR1\tAA\tAa\tT2\tCc\t-\tS\n"),
                  ",regulator,gene_id,effect\n0,Aa,Bb,+\n1,Aa,Cc,-\n",
                  "gene_symbol,tf_symbol,how\nBb,Aa,+\nCc,Aa,-\n",
                  ("source\ttarget\tsource_genesymbol\ttarget_genesymbol\tis_directed\tis_"
                   "stimulation\tis_inhibition\n"
                   "P1\tP2\tAa\tBb\t1\t1\t0\nP1\tP3\tAa\tCc\t1\t0\t1\n"),
                  "Aa(+)\tna\tBb\nAa(-)\tna\tCc\n", "Aa,+,Bb\nAa,-,Cc\n");
         *text; text++)
        SAME_TEXT(edges_of(*text, NULL), "Aa\tBb\t1\t+\nAa\tCc\t1\t-\n");
    for (const char *const *text =
             LIST("Aa,17,Bb,25\nAa,17,Cc,31\n", "TF\tsymbol\nAa\tBb\nAa\tCc\n",
                  "left right\nAa Bb\nAa Cc\n", "tf,target,source\nAa,Bb,HTRI\nAa,Cc,TRED\n");
         *text; text++)
        SAME_TEXT(edges_of(*text, NULL), "Aa\tBb\t1\t?\nAa\tCc\t1\t?\n");
    SAME_TEXT(
        edges_of(
            "TF,target,importance,regulation,rho\nAa,Bb,3,1,0.4\nAa,Cc,2,-1,-0.4\nAa,Dd,1,0,0\n",
            NULL),
        "Aa\tBb\t3\t+\nAa\tCc\t2\t-\nAa\tDd\t1\t?\n");
    SAME_TEXT(as_text(read_network(
                  write_file("sets.gmt", "Aa_extended (2g)\tfrom a paper\tBb\tCc\nDd\tx\tBb\n"))),
              HEADER "Aa\tBb\t1\t?\nAa\tCc\t1\t?\nDd\tBb\t1\t?\n");
}
END_TEST

START_TEST(the_best_edge_comes_first_whichever_way_the_values_run)
{
    SAME_TEXT(edges_of("TF,target,p.adj\nAa,Bb,0.01\nAa,Cc,0\nAa,Dd,1e-300\n", NULL),
              "Aa\tCc\t324\t?\nAa\tDd\t300\t?\nAa\tBb\t2\t?\n");
    for (const char *const *text = LIST(
             "TF,target,rank\nAa,Bb,2\nAa,Cc,1\n", "TF,target,Rank\nAa,Bb,1\nAa,Cc,0\n",
             "TF,target,-log10(p)\nAa,Bb,0.5\nAa,Cc,1\n", "TF,target,logP\nAa,Bb,-0.5\nAa,Cc,-1\n");
         *text; text++)
        SAME_TEXT(edges_of(*text, NULL), "Aa\tCc\t1\t?\nAa\tBb\t0.5\t?\n");
    static const char panda[] = "Aa\tBb\t4\t?\nAa\tCc\t0.25\t?\nAa\tDd\t0.125\t?\n";
    SAME_TEXT(edges_of("tf gene motif force\nAa Bb 0 4\nAa Cc 1 -2\nAa Dd 1 -6\n", NULL), panda);
    SAME_TEXT(edges_of("TF Gene Motif Score\nAa Bb 0 4\nAa Cc 1 -2\nAa Dd 1 -6\n", NULL), panda);

    const char *text = "TF,target,zscore\nAa,Bb,4\nAa,Cc,-2\nAa,Dd,-6\n";
    expect_question(text, "--score-order");
    SAME_TEXT(edges_of(text, LIST("score-order", "high")), panda);
    SAME_TEXT(edges_of(text, LIST("score-order", "signed")),
              "Aa\tDd\t6\t-\nAa\tBb\t4\t+\nAa\tCc\t2\t-\n");
    text = "TF,target,sig\nAa,Bb,0.1\nAa,Cc,1e-9\nAa,Dd,0.01\n";
    expect_question(text, "--score-order low or high");
    SAME_TEXT(edges_of(text, LIST("score-order", "low")),
              "Aa\tCc\t9\t?\nAa\tDd\t2\t?\nAa\tBb\t1\t?\n");
    expect_question("TF,target,place\nAa,Bb,1\nAa,Cc,2\n", "--score-order");
    expect_question("Aa Bb 1e-9\nAa Cc 1e-3\n", "--score-order");
}
END_TEST

START_TEST(options_and_the_other_input_settle_what_the_file_leaves_open)
{
    const char *text = "one,two,x,y,how\nBb,Aa,2,0.5,+\nCc,Aa,3,0.25,-\n", *edges = "";
    expect_question(text, "either column 'x' or column 'y' could hold the scores");
    FAILS(try_network(text, LIST("score-column", "y"), NULL, &edges), GRN_ERROR_FORMAT,
          "--regulator-column");
    FAILS(try_network(text, LIST("score-column", "w"), NULL, &edges), GRN_ERROR_FORMAT,
          "one of: one, two, x, y, how");
    SAME_TEXT(edges_of(text, LIST("regulator-column", "two", "score-column", "4")),
              "Aa\tBb\t0.5\t+\nAa\tCc\t0.25\t-\n");
    SAME_TEXT(
        edges_of(text, LIST("target-column", "one", "score-column", "x", "sign-column", "none")),
        "Aa\tCc\t3\t?\nAa\tBb\t2\t?\n");
    expect_question("TF,pvalue\nAa,0.5\n", "a regulator and a target on each row");
    expect_question("Aa Bb 1 0.5\nAa Cc 0 0.7\n", "--score-column");
    expect_question("TF,target,up,down\nAa,Bb,+,-\nAa,Cc,-,+\n", "--sign-column");

    text = "tf_id,tf_name,target_id,target_name\nE1,Aa,E2,Bb\n";
    SAME_TEXT(edges_of(text, NULL), "Aa\tBb\t1\t?\n");
    OK(try_network(text, NULL, network_of("E1 E2\n"), &edges));
    SAME_TEXT(edges, "E1\tE2\t1\t?\n");
}
END_TEST

START_TEST(a_matrix_is_read_the_right_way_round_or_not_at_all)
{
    for (const char *const *text =
             LIST(",Aa,Bb,Cc\nAa,0,0.5,0.25\n", "TF,Bb,Cc,Dd,Ee\nAa,0.5,0.25,0,0\n",
                  ",Aa\nBb,0.5\nCc,0.25\n");
         *text; text++)
        SAME_TEXT(edges_of(*text, NULL), "Aa\tBb\t0.5\t?\nAa\tCc\t0.25\t?\n");
    /* GENIE3's columns sum to 1. */
    CONTAINS(edges_of(",Aa,Bb,Cc\nAa,0,0.9,0.6\nBb,0.3,0,0.4\nCc,0.7,0.1,0\n", NULL),
             "Aa\tBb\t0.9");
    const char *square = ",Aa,Bb\nAa,0,2\nBb,3,0\n", *edges = "";
    expect_question(square, "--regulators-in");
    CONTAINS(edges_of(square, LIST("regulators-in", "rows")), "Aa\tBb\t2");
    CONTAINS(edges_of(square, LIST("regulators-in", "columns")), "Aa\tBb\t3");
    const char *named = "orf,Aa,Bb,Cc,Dd\nXx,1,0,0,0\nYy,0,1,0,0\n";
    expect_question(named, "--regulators-in");
    OK(try_network(named, NULL, network_of("Aa Xx\n"), &edges));
    SAME_TEXT(edges, "Aa\tXx\t1\t?\nBb\tYy\t1\t?\n");
}
END_TEST

START_TEST(a_gold_standard_in_another_letter_case_is_refused)
{
    grn_scorer *scorer = NULL;
    OK(grn_scorer_new(ctx, &scorer));
    FAILS(grn_scorer_run(keep(scorer), network_of("arcA icd 2\nfnr narG 1\n"),
                         network_of("ArcA icd\nFnr narG\n")),
          GRN_ERROR_DATA, "2 more would match in another letter case, as ArcA would arcA");
}
END_TEST

static const char *cell_of(int64_t kind, int edge)
{
    static const char *const sources[] = {"ChIP", "text mining", "motif"};
    const int number = (int)grn_random_below(&seeded, 90000);
    switch (kind) {
    case 0:
        return format_text("R%d", edge % 3);
    case 1:
        return format_text("T%d", edge);
    case 2:
        return format_text("%g", 1 / (1.5 + edge));
    case 3:
        return edge % 4 ? "+" : "-";
    case 4:
        return sources[number % 3];
    case 5:
        return format_text("%d", 10000000 + number);
    case 6:
        return format_text("%g", number / 1e5);
    default:
        return number % 2 ? "1" : "0";
    }
}

START_TEST(columns_that_are_added_moved_or_renamed_give_the_same_network_or_a_question)
{
    static const char *const headings[][3] = {
        {"TF", "regulator", "source"},   {"target", "gene", "Target gene"},
        {"weight", "strength", "MI"},    {"sign", "mode", "kind"},
        {"evidence", "assay", "origin"}, {"PMID", "paper", "n"},
        {"gc", "share", "misc"},         {"curated", "flag", "seen"}};
    const char *expected = "", *edges = "";
    int read = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        const int64_t width = trial ? 4 + grn_random_below(&seeded, 5) : 4;
        const char *text = "";
        int64_t order[GRN_COUNT(headings)];
        grn_random_permutation(&seeded, order, width);
        for (int edge = -1; edge < EDGES; edge++)
            for (int64_t i = 0; i < width; i++)
                text = format_text(
                    "%s%s%c", text,
                    edge < 0 ? headings[order[i]][trial ? grn_random_below(&seeded, 3) : 0]
                             : cell_of(order[i], edge),
                    i + 1 < width ? ',' : '\n');
        if (try_network(text, NULL, NULL, &edges) != GRN_OK) {
            CONTAINS(grn_context_error(ctx), "-column");
            continue;
        }
        expected = trial ? expected : edges;
        if (strcmp(edges, expected) != 0)
            fail_at(__FILE__, __LINE__, "another network from %.200s", text);
        read++;
    }
    CONTAINS(expected, "R0\tT0\t0.666667\t-\nR1\tT1\t0.4\t+\n");
    EXPECT(read > 0.9 * TRIALS);
}
END_TEST

SUITE(databases_keep_every_edge_and_its_sign,
      the_best_edge_comes_first_whichever_way_the_values_run,
      options_and_the_other_input_settle_what_the_file_leaves_open,
      a_matrix_is_read_the_right_way_round_or_not_at_all,
      a_gold_standard_in_another_letter_case_is_refused,
      columns_that_are_added_moved_or_renamed_give_the_same_network_or_a_question)
