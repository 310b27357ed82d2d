/* Holds the scorer, on sparse and dense networks, to a plain walk over every pair. */
#include <gsl/gsl_sf_psi.h>

#include "evaluate/measures.h"
#include "support/plain_network.h"

typedef struct {
    bool dream5, all_pairs, undirected;
    bool regulators[PLAIN_GENES], targets[PLAIN_GENES];
    plain_network network, gold, excluded;
} question;

static bool names(const plain_network *table, int gene)
{
    return table->regulates[gene] || table->is_target[gene];
}

static bool counts(const question *asked, int r, int t)
{
    const plain_network *gold = &asked->gold;
    bool has_edge = false;
    for (int other = 0; other < PLAIN_GENES; other++)
        has_edge |= gold->scores[r][other] > 0;
    if (r == t || !asked->regulators[r] || !asked->targets[t] ||
        !(names(gold, r) || names(&asked->network, r)) ||
        !(names(gold, t) || names(&asked->network, t)))
        return false;
    return asked->all_pairs   ? true
           : asked->dream5    ? has_edge && names(gold, t)
           : gold->edges_only ? gold->regulates[r]
                              : !isnan(gold->scores[r][t]);
}

static double either(const question *asked, const plain_network *table, int r, int t)
{
    return asked->undirected ? fmax(table->scores[r][t], table->scores[t][r]) : table->scores[r][t];
}

/* The AUROC is the chance that a true pair outranks a false one. */
static void plain_measures(const question *asked, int *pairs, int *positives, double *auroc)
{
    double keys[PLAIN_GENES * PLAIN_GENES];
    bool hits[PLAIN_GENES * PLAIN_GENES];
    *pairs = *positives = 0;
    FOR_EACH_PAIR (r, t) {
        const bool counted = asked->undirected
                                 ? r < t && (counts(asked, r, t) || counts(asked, t, r))
                                 : counts(asked, r, t);
        if (!counted || either(asked, &asked->excluded, r, t) > 0)
            continue;
        const double score = either(asked, &asked->network, r, t);
        keys[*pairs] = isnan(score) || (score == 0 && asked->network.edges_only) ? -1 : score;
        hits[*pairs] = either(asked, &asked->gold, r, t) > 0;
        *positives += hits[(*pairs)++];
    }
    double wins = 0;
    for (int i = 0; i < *pairs; i++)
        for (int j = 0; j < *pairs; j++)
            wins += hits[i] && !hits[j] ? (keys[i] > keys[j]) + (keys[i] == keys[j]) / 2.0 : 0;
    *auroc = wins / *positives / (*pairs - *positives);
}

static int list_names(const bool *chosen, const char **listed)
{
    int count = 0;
    for (int gene = 0; gene < PLAIN_GENES; gene++)
        if (chosen[gene])
            listed[count++] = PLAIN_NAMES[gene];
    return count;
}

/* In a dense network, with the order of its file. */
static const grn_network *dense_twin(const grn_network *network)
{
    grn_network *twin = stored_whole(&pool, network, 0);
    twin->listed = network->listed ? zeroed(network->listed_count, sizeof(int64_t)) : NULL;
    for (; network->listed && twin->listed_count < network->listed_count; twin->listed_count++) {
        const int64_t cell = network->listed[twin->listed_count];
        twin->listed[twin->listed_count] =
            grn_find_cell(twin, grn_cell_regulator(network, cell), grn_cell_target(network, cell));
    }
    return twin;
}

/* NULL if there is nothing to rank. */
static const grn_scorer *scored(const question *asked, bool dense)
{
    grn_scorer *scorer = NULL;
    const char *listed[PLAIN_GENES];
    OK(grn_scorer_new(ctx, &scorer));
    set_options(grn_scorer_options(keep(scorer)),
                LIST("rule", asked->dream5 ? "dream5" : "dream4", "all-pairs",
                     asked->all_pairs ? "true" : "false", "undirected",
                     asked->undirected ? "true" : "false", "threshold", "1"));
    OK(grn_scorer_set_regulators(scorer, listed, list_names(asked->regulators, listed)));
    OK(grn_scorer_set_targets(scorer, listed, list_names(asked->targets, listed)));
    const grn_network *given[] = {asked->network.network, asked->gold.network,
                                  asked->excluded.network};
    for (int i = 0; dense && i < GRN_COUNT(given); i++)
        given[i] = given[i] ? dense_twin(given[i]) : NULL;
    OK(grn_scorer_exclude(scorer, given[2]));
    const grn_status status = grn_scorer_run(scorer, given[0], given[1]);
    if (status != GRN_OK)
        FAILS(status, GRN_ERROR_DATA, "nothing to rank");
    return status == GRN_OK ? scorer : NULL;
}

/* A combination leaves blocks of pairs unscored. */
static plain_network any_network(void)
{
    const plain_network first = random_network();
    return draw_below(3) ? first
                         : plain_of(combine(draw_below(2) ? "max" : "mask", NULL, first.network,
                                            random_network().network));
}

START_TEST(every_storage_and_flag_counts_the_pairs_that_the_rules_name)
{
    int ranked = 0;
    for (int round = 0; round < 2000; round++) {
        question asked = {round & 1, round & 2, round & 4, .network = any_network()};
        asked.gold = any_network();
        if (round & 8)
            asked.excluded = random_network();
        for (int gene = 0; gene < PLAIN_GENES; gene++) {
            asked.regulators[gene] = round & 16 || draw_below(4);
            asked.targets[gene] = round & 16 || draw_below(4);
        }
        int pairs, positives;
        double auroc;
        plain_measures(&asked, &pairs, &positives, &auroc);
        const grn_scorer *scorer = scored(&asked, false), *twin = scored(&asked, true);
        EXPECT(!scorer == (positives == 0 || positives == pairs) && !twin == !scorer);
        if (!scorer)
            continue;
        ranked++;
        EQUAL(grn_scorer_measure(scorer, "pairs"), pairs);
        EQUAL(grn_scorer_measure(scorer, "gold_edges"), positives);
        if (!asked.dream5) /* which ranks by the order of the file */
            NEAR(grn_scorer_measure(scorer, "auroc"), auroc, 1e-14);
        const char *name;
        for (int64_t i = 0; (name = grn_scorer_measure_name(scorer, i)); i++)
            EQUAL(grn_scorer_measure(scorer, name), grn_scorer_measure(twin, name));
        EQUAL(grn_scorer_curve_length(scorer), grn_scorer_curve_length(twin));
    }
    EXPECT(ranked > 1000);
}
END_TEST

START_TEST(a_vast_block_of_unlisted_pairs_has_the_area_of_its_harmonic_sum)
{
    const double first = 10, found = 4, pairs = 1e12, hits = 1e6, share = hits / pairs;
    grn_tie_block blocks[] = {{2, (int64_t)found, (int64_t)found},
                              {1, (int64_t)(first - found), 0},
                              {(double)NAN, (int64_t)pairs, (int64_t)hits}};
    const grn_ranked_pairs ranked = {
        .positives = (int64_t)(found + hits), .blocks = blocks, .block_count = 3};
    /* The precision at rank k is share + (found - share first) / k, and the ends count half. */
    const double sum = hits + (found - share * first) *
                                  (gsl_sf_psi(first + pairs + 1) - gsl_sf_psi(first + 1)),
                 ends = found / first - (found + hits) / (first + pairs);
    NEAR(grn_aupr_dream5(&ranked) * (found + hits - 1) - (found - 1), share * (sum + ends / 2),
         1e-6); /* a sum of 2^30 terms rounds by so much */
}
END_TEST

SUITE(every_storage_and_flag_counts_the_pairs_that_the_rules_name,
      a_vast_block_of_unlisted_pairs_has_the_area_of_its_harmonic_sum)
