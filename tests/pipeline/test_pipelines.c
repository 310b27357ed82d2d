#include "support/support.h"

static grn_dataset *experiment(void)
{
    return simulate(LIST("genes", "20", "links", "2", "series", "3"), NULL);
}

static void add_combiner(grn_ranker *pipeline, const char *name, const char *rule,
                         const char *inputs)
{
    grn_combiner *combiner = NULL;
    OK(grn_combiner_new(ctx, rule, &combiner));
    OK(grn_ranker_set_combiner(pipeline, name, keep(combiner)));
    OK(grn_ranker_set_text(pipeline, format_text("%s.inputs", name), inputs));
}

START_TEST(a_users_pipeline_equals_the_built_in_one)
{
    const grn_dataset *data = experiment();
    grn_ranker *own = new_ranker("pipeline", NULL);
    OK(grn_ranker_set_ranker(own, "z", new_ranker("mcz", NULL)));
    OK(grn_ranker_set_ranker(own, "mi", new_ranker("tlclr", NULL)));
    add_combiner(own, "t", "mask", "mi,z");
    OK(grn_ranker_set_ranker(own, "lasso", new_ranker("inferelator", NULL)));
    OK(grn_ranker_set_text(own, "lasso.inputs", "t"));
    add_combiner(own, "both", "rank-replace", "t, lasso");
    SAME_TEXT(as_text(grn_result_network(run_ranker(own, data))),
              as_text(infer("tlclr-inferelator", NULL, data)));
    add_combiner(own, "all", "rank-replace", "z,both");
    OK(grn_ranker_set_int(own, "resamples", 4));
    SAME_TEXT(as_text(grn_result_network(run_ranker(own, data))),
              as_text(infer("resampling-mcz", LIST("resamples", "4"), data)));
}
END_TEST

START_TEST(a_pipeline_equals_its_steps_taken_by_hand)
{
    const grn_dataset *data = experiment();
    const grn_network *mcz = infer("mcz", NULL, data);
    SAME_TEXT(as_text(infer("tlclr-inferelator-mcz", NULL, data)),
              as_text(combine("rank-replace", NULL, mcz, infer("tlclr-inferelator", NULL, data))));
    SAME_TEXT(
        as_text(infer("pipeline",
                      LIST("a", "mcz", "b", "tlclr", "c", "mean-rank", "c.weights", "3,1"), data)),
        as_text(combine("mean-rank", LIST("weights", "3,1"), mcz, infer("tlclr", NULL, data))));
}
END_TEST

START_TEST(any_ranker_can_supply_candidates)
{
    const grn_dataset *data = experiment();
    const grn_network *mcz = infer("mcz", NULL, data),
                      *fitted =
                          infer("inferelator", LIST("source", "mcz", "candidates", "1"), data);
    int64_t regulators[20], targets[20];
    const int64_t edges = grn_network_edge_count(fitted);
    EXPECT(edges > 3 && edges <= 20);
    OK(grn_network_copy_edges(fitted, edges, regulators, targets, NULL, NULL));
    for (int64_t i = 0; i < edges; i++) {
        const char *target = grn_dataset_gene_name(data, targets[i]);
        for (int64_t other = 0; other < 20; other++)
            EXPECT(score_of(mcz, grn_dataset_gene_name(data, other), target) <=
                   score_of(mcz, grn_dataset_gene_name(data, regulators[i]), target));
    }
}
END_TEST

static const char *option_of(const grn_ranker *ranker, int64_t part, int64_t option)
{
    return grn_options_value(grn_ranker_options(grn_ranker_part_ranker(ranker, part)), option);
}

START_TEST(names_reach_the_options_of_parts)
{
    enum {
        TLCLR = 1,
        INFERELATOR = 3,
        TAU = 0,
        BINS = 3
    };
    grn_ranker *ranker =
        new_ranker("resampling-mcz", LIST("tlclr.bins", "7", "tau", "30", "inferelator.tau", "40"));
    SAME_TEXT(option_of(ranker, TLCLR, BINS), "7");
    SAME_TEXT(option_of(ranker, TLCLR, TAU), "30");
    SAME_TEXT(option_of(ranker, INFERELATOR, TAU), "40");
    SAME_TEXT(option_of(new_ranker("inferelator", LIST("tlclr.bins", "5")), 0, BINS), "5");

    FAILS(grn_ranker_set_int(ranker, "tlclr.bin", 7), GRN_ERROR_OPTION,
          "tlclr has no option 'bin'; it has tau, lags, activity, bins");
    FAILS(grn_ranker_set_int(ranker, "resample", 7), GRN_ERROR_OPTION, "has no option 'resample'");
    FAILS(grn_ranker_set_text(ranker, "sorce", "mcz"), GRN_ERROR_OPTION, "has no option 'sorce'");
    FAILS(grn_ranker_set_int(ranker, "bins", 1), GRN_ERROR_OPTION, "3 to 64");
    FAILS(grn_ranker_set_text(ranker, "filter.inputs", "tlclr,final"), GRN_ERROR_OPTION,
          "not an earlier part");
    FAILS(grn_ranker_set_text(ranker, "filter.inputs", "tlclr"), GRN_ERROR_OPTION,
          "takes two networks");
    FAILS(grn_ranker_set_text(ranker, "tlclr.inputs", "mcz"), GRN_ERROR_OPTION, "takes no input");
    FAILS(grn_ranker_set_text(new_ranker("inferelator", NULL), "source", "mean"), GRN_ERROR_OPTION,
          "must be a ranker");
    FAILS(grn_ranker_new(ctx, "oracle", &ranker), GRN_ERROR_OPTION,
          "unknown method 'oracle'; use one of: mcz, tlclr");
    SAME_TEXT(option_of(ranker, TLCLR, BINS), "7");

    grn_result *result = NULL;
    FAILS(grn_ranker_run(new_ranker("pipeline", NULL), experiment(), &result), GRN_ERROR_OPTION,
          "no parts");
}
END_TEST

START_TEST(a_few_knockouts_do_no_harm_and_many_help)
{
    enum {
        NETWORKS = 8
    };
    double gains[3] = {0};
    for (uint64_t seed = 1; seed <= NETWORKS; seed++) {
        grn_context_set_seed(ctx, seed);
        grn_network *truth = NULL;
        const char *const *counts = LIST("0", "1", "5", "30");
        double without = 0;
        for (int i = 0; counts[i]; i++) {
            const grn_dataset *data = simulate(
                LIST("genes", "40", "links", "2", "knockdowns", "0", "knockouts", counts[i]),
                &truth);
            const double aupr = measure(
                "aupr", NULL, infer(i ? "tlclr-inferelator-mcz" : "tlclr-inferelator", NULL, data),
                truth);
            if (i == 0)
                without = aupr;
            else
                gains[i - 1] += (aupr - without) / NETWORKS;
        }
    }
    EXPECT(gains[0] > -0.002 && gains[1] > 0 && gains[2] > 0.1);
}
END_TEST

SUITE(a_users_pipeline_equals_the_built_in_one, a_pipeline_equals_its_steps_taken_by_hand,
      any_ranker_can_supply_candidates, names_reach_the_options_of_parts,
      a_few_knockouts_do_no_harm_and_many_help)
