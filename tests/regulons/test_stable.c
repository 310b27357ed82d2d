#include <gsl/gsl_statistics_double.h>

#include "data/regulons.h"
#include "regulons/stable/halves.h"
#include "support/support.h"

enum {
    GENES = 8,
    SAMPLES = 2000
};

/* G1 and G2 are two readings of one factor, which raises G4 and lowers G5. The rest are noise. */
static double *planted_values(void)
{
    double *values = normals((int64_t)GENES * SAMPLES), *factor = normals(SAMPLES);
    const double loadings[GENES] = {1, 1, 0, 1, -1};
    for (int64_t gene = 0; gene < GENES; gene++)
        for (int64_t s = 0; s < SAMPLES; s++)
            values[gene * SAMPLES + s] += loadings[gene] * factor[s];
    return values;
}

static grn_dataset *planted(void)
{
    return dense_data(GENES, SAMPLES, planted_values());
}

static grn_status try_rule(const grn_network *network, const grn_dataset *data,
                           const char *const *settings, grn_regulons **regulons)
{
    grn_regulon_rule *rule;
    OK(grn_regulon_rule_new(ctx, "stable", &rule));
    set_options(grn_regulon_rule_options(keep(rule)), settings);
    return grn_regulon_rule_run(rule, network, data, regulons);
}

static const grn_regulons *choose(const grn_network *network, const grn_dataset *data,
                                  const char *const *settings)
{
    grn_regulons *regulons = NULL;
    OK(try_rule(network, data, settings, &regulons));
    return keep(regulons);
}

static const char *listed(const grn_regulons *regulons)
{
    const char *text = "";
    for (int64_t r = 0; r < grn_regulons_count(regulons); r++)
        for (int64_t m = 0; m < grn_regulons_size(regulons, r); m++) {
            const char *gene;
            double weight;
            OK(grn_regulons_member(regulons, r, m, &gene, &weight, NULL));
            text = format_text("%s%s>%s=%g ", text, grn_regulons_name(regulons, r), gene, weight);
        }
    return text;
}

/* -1 if it is not a member. */
static double stability_of(const grn_regulons *regulons, const char *regulator, const char *gene)
{
    const int64_t r = grn_names_find(regulons->names, regulator);
    for (int64_t m = 0; m < grn_regulons_size(regulons, r); m++)
        if (strcmp(regulons->genes->items[grn_members_of(regulons, r)[m].gene], gene) == 0)
            return grn_members_of(regulons, r)[m].stability;
    return -1;
}

START_TEST(halves_scatter_by_the_standard_error_of_a_correlation)
{
    const double *values = planted_values();
    const grn_gene_pair pairs[] = {{0, 3}, {1, 4}, {2, 5}, {0, 6}, {3, 4}, {-1, 3}};
    grn_pair_halves halves;
    float correlations[GRN_HALVES];
    double ratio = 0;
    OK(grn_pair_halves_init(&pool, dense_data(GENES, SAMPLES, values), pairs, 6, &halves));
    for (int64_t i = 0; i < 5; i++) {
        const double r = gsl_stats_correlation(values + pairs[i].regulator * SAMPLES, 1,
                                               values + pairs[i].target * SAMPLES, 1, SAMPLES);
        NEAR(halves.sums[i].correlation, r, 1e-5);
        grn_correlate_halves(&halves, i, correlations);
        for (int half = 0; half < GRN_HALVES; half++)
            ratio += pow(((double)correlations[half] - r) / (1 - r * r), 2) * SAMPLES / GRN_HALVES;
    }
    NEAR(sqrt(ratio / 5), 1, 0.2);
    grn_correlate_halves(&halves, 5, correlations);
    EQUAL(halves.sums[5].evidence + fabs((double)correlations[0]), 0);
}
END_TEST

static const char RATED[] = "regulator,target,score,sign,fdr\n"
                            "G2,G4,0.45,+,0.01\nG1,G4,0.9,+,0.001\nG1,G5,0.8,?,0.002\n"
                            "G3,G6,0.1,+,0.1\nG3,G7,0.0999,+,0.2\n";

START_TEST(members_pass_the_cut_and_are_among_their_targets_best)
{
    const grn_dataset *data = planted();
    const grn_network *network = network_of(RATED);
    SAME_TEXT(listed(choose(network, data, LIST("min-size", "1", "min-stability", "0"))),
              "G1>G4=0.9 G1>G5=-0.8 G2>G4=0.45 G3>G6=0.1 ");
    SAME_TEXT(listed(choose(network, data, LIST("min-size", "1"))),
              "G1>G4=0.9 G1>G5=-0.8 G2>G4=0.45 ");
    SAME_TEXT(listed(choose(network, data, LIST("min-size", "1", "per-target", "1"))),
              "G1>G4=0.9 G1>G5=-0.8 ");
    SAME_TEXT(listed(choose(network, data, LIST("min-size", "2"))), "G1>G4=0.9 G1>G5=-0.8 ");
    FAILS(try_rule(network, data, NULL, &(grn_regulons *){0}), GRN_ERROR_DATA,
          "no regulator has enough stable edges at an fdr of 0.1");
}
END_TEST

START_TEST(an_edge_at_the_cut_or_tied_for_a_place_is_a_member_half_the_time)
{
    const char *const *all = LIST("min-size", "1", "min-stability", "0", "per-target", "1");
    const grn_regulons *regulons =
        choose(network_of("regulator,target,score,sign,fdr\nG1,G4,0.5,+,0.01\nG2,G4,0.5,+,0.01\n"
                          "G1,G5,0.9,-,0.001\nG3,G6,0.1,+,0.1\nG3,G7,0.0999,+,0.2\n"),
               planted(), all);
    EQUAL(stability_of(regulons, "G1", "G5"), 1);
    NEAR(stability_of(regulons, "G3", "G6"), 0.5, 0.05);
    NEAR(stability_of(regulons, "G1", "G4"), 0.5, 0.05);
    NEAR(stability_of(regulons, "G1", "G4") + stability_of(regulons, "G2", "G4"), 1, 1e-12);
}
END_TEST

START_TEST(a_regulator_that_is_always_second_gets_no_regulon)
{
    const char *edges = "regulator,target,score,sign,fdr\nG1,G4,0.9,+,0\nG2,G4,0.4,+,0\n";
    for (int target = 0; target < 200; target++)
        edges = format_text("%sG1,X%d,0.01,+,1\n", edges, target);
    const grn_network *network = network_of(edges);
    const grn_dataset *data = planted();
    SAME_TEXT(listed(choose(network, data, LIST("min-size", "1", "per-target", "2"))),
              "G1>G4=0.9 ");
    SAME_TEXT(
        listed(choose(network, data, LIST("min-size", "1", "per-target", "2", "min-core", "0"))),
        "G1>G4=0.9 G2>G4=0.4 ");
}
END_TEST

START_TEST(a_network_without_rates_is_cut_by_its_correlations)
{
    const grn_network *network =
        network_of("TF,target,importance\nG1,G4,7\nG1,G5,6\nG1,G6,9\nG3,G7,9\nG3,G4,8\n");
    SAME_TEXT(listed(choose(network, planted(), LIST("min-size", "1"))), "G1>G4=7 G1>G5=-6 ");
    FAILS(try_rule(network, dense_data(GENES, SAMPLES, normals((int64_t)GENES * SAMPLES)),
                   LIST("min-size", "1"), &(grn_regulons *){0}),
          GRN_ERROR_DATA, "no regulons");
}
END_TEST

START_TEST(known_edges_are_all_kept)
{
    grn_dataset *data = planted();
    const grn_network *network = network_of("regulator,target,score,sign,fdr,known\n"
                                            "G1,G4,0.99,+,0.01,0\nG1,G6,0.2,-,0.5,1\n"
                                            "G1,G7,0.1,+,0.6,0\nG2,G5,0.85,-,0.08,1\n");
    const grn_regulons *regulons = choose(network, data, LIST("min-size", "1"));
    SAME_TEXT(listed(regulons), "G1>G6=-1 G1>G4=0.99 G2>G5=-1 ");
    EXPECT(isnan(stability_of(regulons, "G1", "G6")));
    OK(grn_dataset_add_prior(data, network_of("source,target,weight\nG1,G6,-1\nG2,G5,-1\nX,G8,1")));
    SAME_TEXT(listed(choose(network, data, LIST("min-size", "1"))),
              "G1>G6=-1 G1>G4=0.99 G2>G5=-1 X>G8=1 ");
}
END_TEST

START_TEST(edges_of_an_experiment_have_no_stability)
{
    grn_dataset *data = planted();
    OK(grn_dataset_add_perturbation(data, 0, GRN_PERTURBATION_KNOCKOUT, 2));
    EXPECT(isnan(stability_of(choose(network_of(RATED), data, LIST("min-size", "1")), "G3", "G6")));
}
END_TEST

START_TEST(other_gene_names_are_refused)
{
    FAILS(try_rule(network_of("regulator,target,score\ng1,g4,1\n"), planted(), NULL,
                   &(grn_regulons *){0}),
          GRN_ERROR_DATA, "in another letter case, such as the network's 'g1'");
}
END_TEST

START_TEST(regulons_pass_through_a_network)
{
    const grn_regulons *regulons = choose(network_of(RATED), planted(), LIST("min-size", "1"));
    grn_network *network;
    grn_regulons *again;
    OK(grn_regulons_to_network(regulons, &network));
    OK(grn_regulons_from_network(keep(network), &again));
    SAME_TEXT(listed(keep(again)), listed(regulons));
    EQUAL(stability_of(again, "G1", "G5"), 1);
}
END_TEST

START_TEST(neither_order_nor_threads_change_a_stability)
{
    const double *values = planted_values();
    const char **genes = zeroed(GENES, sizeof *genes), **samples = zeroed(SAMPLES, sizeof *samples);
    const char *const *all = LIST("min-size", "1", "min-stability", "0");
    double *reversed = zeroed((int64_t)GENES * SAMPLES, sizeof *reversed);
    grn_dataset *data;
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = format_text("S%d", SAMPLES - i);
    for (int i = 0; i < GENES; i++)
        genes[i] = format_text("G%d", GENES - i);
    for (int i = 0; i < GENES * SAMPLES; i++)
        reversed[i] = values[GENES * SAMPLES - 1 - i];
    OK(grn_dataset_from_dense(ctx, GENES, SAMPLES, genes, samples, reversed, SAMPLES, 1, &data));
    OK(grn_context_set_threads(ctx, 1));
    const grn_regulons *first = choose(network_of(RATED), dense_data(GENES, SAMPLES, values), all);
    OK(grn_context_set_threads(ctx, 3));
    EQUAL(stability_of(choose(network_of(RATED), keep(data), all), "G3", "G6"),
          stability_of(first, "G3", "G6"));
}
END_TEST

START_TEST(stable_members_are_found_again_in_other_cells)
{
    const char *const *all = LIST("min-size", "1", "min-stability", "0", "min-core", "0");
    grn_dataset *halves[2];
    const grn_regulons *found[2];
    double members[2] = {0}, again[2] = {0};
    OK(grn_dataset_split(generate("cells", NULL, &(grn_network *){0}), 0.5, halves, halves + 1));
    for (int i = 0; i < 2; i++)
        found[i] = choose(infer("auto", NULL, keep(halves[i])), halves[i], all);
    for (int64_t r = 0; r < grn_regulons_count(found[0]); r++)
        for (int64_t m = 0; m < grn_regulons_size(found[0], r); m++) {
            const char *gene;
            double stability;
            OK(grn_regulons_member(found[0], r, m, &gene, NULL, &stability));
            members[stability >= 0.7]++;
            again[stability >= 0.7] +=
                stability_of(found[1], grn_regulons_name(found[0], r), gene) >= 0;
        }
    EXPECT(again[1] / members[1] > 0.8);
    EXPECT(again[0] / members[0] < 0.6);
}
END_TEST

SUITE(halves_scatter_by_the_standard_error_of_a_correlation,
      members_pass_the_cut_and_are_among_their_targets_best,
      an_edge_at_the_cut_or_tied_for_a_place_is_a_member_half_the_time,
      a_regulator_that_is_always_second_gets_no_regulon,
      a_network_without_rates_is_cut_by_its_correlations, known_edges_are_all_kept,
      edges_of_an_experiment_have_no_stability, other_gene_names_are_refused,
      regulons_pass_through_a_network, neither_order_nor_threads_change_a_stability,
      UNLESS_SANITIZED(stable_members_are_found_again_in_other_cells))
