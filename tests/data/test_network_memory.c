/* Memory follows a sparse network's edges, and stays bounded for a spilled one. */
#include "combine/combiner.h"
#include "support/counting.h"

enum {
    GENES = SIZED(30000, 3000),
    EDGES = SIZED(300000, 30000),
    ALLOWED = 150 * 1000 * 1000
};

/* With a further column. If it `lists_zeros`, most pairs are unscored. */
static grn_network *edge_list(int64_t regulators, bool lists_zeros)
{
    GRN_SCRATCH(scratch, ctx);
    grn_names *genes = NULL;
    int64_t *ends = grn_pool_allocate(&scratch, 2 * (int64_t)EDGES, sizeof *ends);
    double *scores = grn_pool_allocate(&scratch, EDGES, sizeof *scores);
    OK(grn_names_from(&scratch, NULL, GENES, "G", &genes));
    for (int64_t i = 0; i < EDGES; i++) {
        ends[i] = grn_random_below(&seeded, regulators);
        ends[EDGES + i] = grn_random_below(&seeded, GENES);
        scores[i] = lists_zeros && i % 2 ? 0 : grn_random_uniform(&seeded);
    }
    grn_network *network = NULL;
    OK(grn_network_from_indexes(ctx, regulators, GENES, genes->items, genes->items, EDGES, ends,
                                ends + EDGES, scores, NULL, 1, LIST("fdr"),
                                (const double *[]){scores}, &network));
    return keep(network);
}

static void write_and_free(grn_network *network)
{
    EXPECT(grn_network_is_sparse(network));
    OK(grn_network_write(network, "/dev/null", "tsv", 1000));
    grn_network_free(network);
}

START_TEST(reading_and_filtering_follow_the_edges)
{
    count_memory();
    OK(grn_network_write(edge_list(GENES, false), path_to("edges.tsv"), "tsv", 0));
    const grn_network *network = read_network(path_to("edges.tsv"));
    grn_network *symmetric = NULL, *made = NULL;
    OK(grn_network_keep_genes(network, network->targets->items, GENES - 100, &made));
    OK(grn_network_symmetrise(keep(made), "mean", &symmetric));
    OK(grn_network_threshold(keep(symmetric), 0.1, &made));
    OK(grn_network_keep_best(keep(made), 0, 5, 5, &made));
    write_and_free(made);
    EXPECT(grn_network_edge_count(symmetric) > 3 * EDGES / 2 && peak < ALLOWED);
}
END_TEST

START_TEST(combining_follows_the_edges)
{
    count_memory();
    const grn_network *inputs[] = {edge_list(GENES - 1, false), edge_list(GENES, true)};
    const char *rule;
    for (int64_t i = 0; (rule = grn_combiner_list(i)); i++) {
        grn_combiner *combiner = NULL;
        grn_network *combined = NULL;
        OK(grn_combiner_new(ctx, rule, &combiner));
        OK(grn_combiner_run(keep(combiner), inputs, 2, &combined));
        write_and_free(combined);
    }
    EXPECT(peak < ALLOWED);
}
END_TEST

START_TEST(scoring_follows_the_edges)
{
    count_memory();
    const grn_network *network = edge_list(GENES, false), *excluded = edge_list(GENES, false);
    grn_network *gold = NULL; /* all of it is ranked, so DREAM5's last block takes no steps */
    OK(grn_network_threshold(network, 0.3, &gold));
    keep(gold);
    grn_scorer *scorer = NULL;
    OK(grn_scorer_new(ctx, &scorer));
    OK(grn_scorer_exclude(keep(scorer), excluded));
    for (int flags = 0; flags < 8; flags++) {
        set_options(grn_scorer_options(scorer),
                    LIST("rule", flags & 1 ? "dream5" : "dream4", "all-pairs",
                         flags & 2 ? "true" : "false", "undirected", flags & 4 ? "true" : "false"));
        OK(grn_scorer_run(scorer, network, gold));
        EXPECT(grn_scorer_measure(scorer, "pairs") > 4.0 * GENES * GENES / 9);
    }
    EXPECT(peak < ALLOWED);
}
END_TEST

static grn_network *filled(const grn_names *genes, grn_retention retention)
{
    grn_sink *sink = NULL;
    grn_network *network = NULL;
    OK(grn_sink_new(&pool, genes, genes, NULL, retention, &sink));
    for (int64_t r = 0; r < genes->count; r++)
        for (int64_t t = 0; t < genes->count; t++) /* half of them tie */
            grn_sink_put(sink, r, t, fmax(grn_random_uniform(&seeded), 0.5), 0, NULL);
    OK(grn_sink_finish(&pool, sink, &network));
    return network;
}

/* An estimate leaves out a few small allocations, and the rounding of large ones to pages. */
static const double SLACK = 20000;

static void expect_within_estimate(long long before, grn_sink_bytes estimate)
{
    ck_assert_msg((double)(peak - before) <= estimate.peak + SLACK, "%lld is over %.0f",
                  peak - before, estimate.peak);
    /* Nor is it far too large, though mask collects nothing when its quantile is a huge tie. */
    EXPECT(estimate.peak < 3 * (double)(peak - before) + 2e6);
}

START_TEST(estimates_bound_what_sinks_and_rules_hold)
{
    enum {
        SIDE = 1000
    };
    count_memory();
    grn_names *genes = NULL;
    OK(grn_names_from(&pool, NULL, SIDE, "G", &genes));
    const grn_retention retentions[] = {
        {.resident = 0}, {.resident = 1}, {.best = {50000, 0, 0}}, {.best = {9000, 20, 10}}};
    for (int i = 0; i < GRN_COUNT(retentions); i++) {
        long long before = restart_peak();
        const grn_network *network = filled(genes, retentions[i]);
        const grn_sink_bytes estimate = grn_bytes_of_sink(SIDE, SIDE, 0, retentions[i]);
        expect_within_estimate(before, estimate);
        EXPECT((double)(held - before) <= estimate.result + SLACK);
        for (const char *const *rule = LIST("rank-replace", "mask", "mean-rank", "max");
             *rule && i < 2; rule++) {
            GRN_SCRATCH(scratch, ctx);
            grn_combiner *combiner = NULL;
            grn_network *combined = NULL;
            OK(grn_combiner_new(ctx, *rule, &combiner));
            before = restart_peak();
            OK(grn_combine(&scratch, keep(combiner), (const grn_network *[]){network, network}, 2,
                           retentions[i], false, &combined));
            expect_within_estimate(before,
                                   grn_bytes_of_combining(combiner, 2, SIDE, SIDE, retentions[i]));
            /* Spilled, that is small at any size. */
            EXPECT(grn_bytes_of_combining(combiner, 2, 20000, 20000, retentions[1]).peak < 1e8);
        }
    }
}
END_TEST

START_TEST(a_limit_past_the_edges_takes_no_memory)
{
    count_memory();
    grn_network *best = NULL;
    const grn_network *network = network_of("a b 1\nb c 2\nc d 3\n");
    const long long before = restart_peak();
    OK(grn_network_keep_best(network, INT64_C(1) << 40, 2, INT64_C(1) << 40, &best));
    EXPECT(grn_network_edge_count(keep(best)) == 3 && peak - before < 10000);
}
END_TEST

SUITE(reading_and_filtering_follow_the_edges, combining_follows_the_edges,
      scoring_follows_the_edges, a_limit_past_the_edges_takes_no_memory,
      UNLESS_SANITIZED(estimates_bound_what_sinks_and_rules_hold))
