/* Against public benchmark sets and other implementations' results, in GRN_TEST_DATA. */
#include <unistd.h>

#include "data/network.h"
#include "stats/design.h"
#include "support/support.h"

enum {
    NETWORKS = 5,
    GENES = 100,
    SKIPPED = 77
};

static const char *shared(const char *path)
{
    return format_text("%s/%s", getenv("GRN_TEST_DATA"), path);
}

static grn_dataset *dream4(int network)
{
    return read_data(shared(format_text("data/dream4/size100/net%d", network + 1)), NULL);
}

static double dream4_aupr(const char *method, const char *const *settings, int network)
{
    const grn_network *gold = read_network(
        shared(format_text("data/dream4/size100/answers/net%d_gold.tsv", network + 1)));
    return measure("aupr", NULL, infer(method, settings, dream4(network)), gold);
}

START_TEST(mcz_and_tlclr_equal_the_reference_on_every_target)
{
    const grn_dataset *data = dream4(0);
    grn_design design;
    OK(grn_design_init(&pool, data, 0, 2, NULL, &design));
    EXPECT(design.count == 581 && design.tau == 50);
    for (const char *const *method = LIST("mcz", "tlclr"); *method; method++) {
        const grn_network *expected =
            read_network(shared(format_text("reference/dream4_size100_net1_%s.tsv.gz", *method)));
        for (int target = 0; use_kernels(target); target++) {
            const grn_network *network = infer(*method, NULL, data);
            for (int cell = 0; cell < GENES * GENES; cell++)
                NEAR(network->scores[cell], expected->scores[cell], 1e-3);
        }
    }
}
END_TEST

START_TEST(dream4_areas_match_an_independent_implementation)
{
    static const double mcz[] = {.483, .384, .381, .361, .166},
                        tlclr[] = {.226, .140, .247, .184, .194};
    double means[3] = {0};
    for (int network = 0; network < NETWORKS; network++) {
        NEAR(dream4_aupr("mcz", NULL, network), mcz[network], 0.002);
        NEAR(dream4_aupr("tlclr", NULL, network), tlclr[network], 0.002);
        means[0] += dream4_aupr("tlclr-inferelator", NULL, network) / NETWORKS;
        means[1] += dream4_aupr("tlclr-inferelator-mcz", NULL, network) / NETWORKS;
        means[2] += dream4_aupr("resampling-mcz", LIST("resamples", "9"), network) / NETWORKS;
    }
    EXPECT(means[0] >= .243 - .015 && means[1] >= .405 - .015 && means[2] >= .408 - .015);
}
END_TEST

START_TEST(mi_clr_and_aracne_equal_minet)
{
    const grn_dataset *data = read_data(shared("data/dream4/multifactorial/net1.tsv"), NULL);
    for (int target = 0; use_kernels(target); target++) {
        for (int i = 0; i < 6; i++) {
            const bool binned = i % 2, pruned = i / 2 == 2;
            const grn_network *expected = read_network(shared(
                format_text("reference/minet_%s_%s.tsv.gz", LIST("mim", "clr", "aracne")[i / 2],
                            binned ? "empirical_equalfreq10" : "spearman")));
            const grn_network *network =
                infer(LIST("mi", "clr", "aracne")[i / 2],
                      binned ? LIST("estimator", "empirical") : NULL, data);
            int different = 0;
            for (int cell = 0; cell < GENES * GENES; cell++) {
                const bool same_edge = (network->scores[cell] > 0) == (expected->scores[cell] > 0);
                different += pruned && !same_edge;
                if (same_edge || !pruned)
                    NEAR(network->scores[cell], expected->scores[cell], 1e-5);
            }
            /* Binned values can tie exactly, and minet then goes by its rounding. */
            NEAR(different, 0, binned ? 10 : 0);
        }
    }
}
END_TEST

START_TEST(dream5_gives_the_published_figures)
{
    const grn_network *gold = read_network(shared("data/dream5/net3_gold.tsv.gz"));
    const grn_network *network = read_network(shared("data/dream5/net3_prediction_MI1.txt.gz"));
    NEAR(measure("aupr", LIST("rule", "dream5"), network, gold), 0.075, 0.0005);
    NEAR(measure("auroc", LIST("rule", "dream5"), network, gold), 0.590, 0.0005);
}
END_TEST

START_TEST(double_knockouts_are_predicted)
{
    int count = 0;
    double squares = 0, state[GENES];
    for (int network = 1; network <= NETWORKS; network++) {
        const grn_model *model =
            grn_result_model(run_ranker(new_ranker("inferelator", NULL), dream4(network - 1)));
        const char *answers = read_file(
            shared(format_text("data/dream4/size100/answers/net%d_dualknockouts.tsv", network)));
        grn_gene_sets *sets = NULL;
        OK(grn_gene_sets_read_for_model(
            model,
            shared(format_text(
                "data/dream4/size100/net%d/insilico_size100_%d_dualknockouts_indexes.tsv", network,
                network)),
            &sets));
        keep(sets);
        for (int64_t set = 0; set < grn_gene_sets_count(sets); set++) {
            OK(grn_model_predict_knockout(model, grn_gene_sets_genes(sets, set), 2,
                                          GRN_START_KNOCKOUTS, state));
            for (int gene = 0; gene < GENES; gene++, count++) {
                char *end;
                squares += pow(state[gene] - strtod(answers, &end), 2);
                answers = end;
            }
        }
    }
    EQUAL(count, NETWORKS * 20 * GENES);
    NEAR(squares / count, 0, 0.0065);
}
END_TEST

START_TEST(dream3_folders_read_whole)
{
    double mean = 0;
    for (const char *const *name = LIST("Ecoli1", "Ecoli2", "Yeast1", "Yeast2", "Yeast3"); *name;
         name++) {
        const grn_dataset *data =
            read_data(shared(format_text("data/dream3/size50/%s", *name)), NULL);
        EXPECT(data->samples->count == 1 + 50 + 50 + 23 * 21 && data->series_count == 23);
        const grn_network *gold =
            read_network(shared(format_text("data/dream3/size50/answers/%s_gold.tsv", *name)));
        mean +=
            measure("aupr", LIST("all-pairs", "true"), infer("mcz", NULL, data), gold) / NETWORKS;
    }
    NEAR(mean, 0.61, 0.01);
}
END_TEST

START_TEST(project_folders_read_whole)
{
    const grn_dataset *data = read_data(shared("data/bsubtilis"), NULL);
    int64_t steps = 0;
    for (int64_t sample = 0; sample < data->samples->count; sample++)
        steps += data->sample_info[sample].previous >= 0;
    EXPECT(data->genes->count == 4218 && data->samples->count == 266 &&
           data->regulators.count == 239 && steps == 130);
    EQUAL(data->values[1], 15.1474);
    const grn_network *gold = read_network(shared("data/bsubtilis/gold_standard.tsv.gz"));
    EXPECT(gold->regulators->count == 239 && grn_network_edge_count(gold) == 3074);

    data = read_data(shared("data/ecoli"), NULL);
    EXPECT(data->genes->count == 1146 && data->samples->count == 524 &&
           data->regulators.count == 156);
    gold = read_network(shared("data/formats/inferelator_dream4/gold_standard.tsv"));
    EXPECT(measure("aupr", NULL,
                   infer("mcz", NULL, read_data(shared("data/formats/inferelator_dream4"), NULL)),
                   gold) > 0.4);
}
END_TEST

void add_tests(TCase *tests)
{
    const char *folder = getenv("GRN_TEST_DATA");
    if (!folder || access(folder, R_OK) != 0) {
        puts("skipped: GRN_TEST_DATA names no folder");
        (void)fflush(stdout);
        _exit(SKIPPED);
    }
    add_test_list(
        tests, (const TTest *const[]){
                   mcz_and_tlclr_equal_the_reference_on_every_target, mi_clr_and_aracne_equal_minet,
                   dream5_gives_the_published_figures, double_knockouts_are_predicted,
                   dream3_folders_read_whole, project_folders_read_whole,
                   UNLESS_SANITIZED(dream4_areas_match_an_independent_implementation), NULL});
}
