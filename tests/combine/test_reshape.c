#include "support/support.h"

#define HEADER "regulator\ttarget\tscore\tsign\n"

START_TEST(networks_are_cut_narrowed_and_made_symmetric)
{
    const grn_network *network = network_of("a b 4\nb a 2\nb c -1\n");
    grn_network *made = NULL;
    OK(grn_network_threshold(network, 2, &made));
    SAME_TEXT(as_text(keep(made)), HEADER "a\tb\t4\t+\n");
    OK(grn_network_keep_genes(network, LIST("c", "b", "z"), 3, &made));
    SAME_TEXT(as_text(keep(made)), HEADER "b\tc\t1\t-\n");
    CONTAINS(logged, "2 of 3 matched");
    OK(grn_network_symmetrise(network, "max", &made));
    SAME_TEXT(as_text(keep(made)), HEADER "a\tb\t4\t+\nb\ta\t4\t+\nb\tc\t1\t-\nc\tb\t1\t-\n");
    OK(grn_network_symmetrise(network, "min", &made));
    SAME_TEXT(as_text(keep(made)), HEADER "a\tb\t2\t+\nb\ta\t2\t+\n");

    FAILS(grn_network_symmetrise(network, "mask", &made), GRN_ERROR_OPTION, "max, min or mean");
    FAILS(grn_network_keep_genes(network, LIST("A"), 1, &made), GRN_ERROR_DATA,
          "none of the 1 genes");
    FAILS(grn_network_threshold(network, NAN, &made), GRN_ERROR_ARGUMENT, "threshold");
}
END_TEST

START_TEST(unscored_pairs_stay_so_and_columns_follow_their_edges)
{
    grn_network *made = NULL;
    OK(grn_network_from_dense(ctx, 1, 2, LIST("a"), LIST("b", "c"), (double[]){3, NAN}, NULL,
                              &made));
    OK(grn_network_threshold(keep(made), 1, &made));
    EXPECT(isnan(score_of(made, "a", "c")));
    OK(grn_network_symmetrise(keep(made), "mean", &made));
    EXPECT(score_of(keep(made), "b", "a") == 3 && isnan(score_of(made, "c", "b")));

    const grn_network *resampled =
        infer("aracne", LIST("resamples", "5"), dense_data(6, 20, normals(120)));
    OK(grn_network_threshold(resampled, 0, &made));
    SAME_TEXT(as_text(keep(made)), as_text(resampled));
}
END_TEST

SUITE(networks_are_cut_narrowed_and_made_symmetric,
      unscored_pairs_stay_so_and_columns_follow_their_edges)
