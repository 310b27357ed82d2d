#include <grn/scorer.h>
#include <math.h>

#include "core/options.h"
#include "evaluate/measures.h"

enum {
    RULE,
    ALL_PAIRS,
    UNDIRECTED,
    THRESHOLD
};
static const grn_option_spec OPTIONS[] = {
    [RULE] = {"rule", GRN_OPTION_CHOICE, "dream4", "dream4|dream5",
              "which challenge's way of scoring"},
    [ALL_PAIRS] = {"all-pairs", GRN_OPTION_FLAG, "false", NULL,
                   "count every ordered pair of the genes in either network"},
    [UNDIRECTED] = {"undirected", GRN_OPTION_FLAG, "false", NULL,
                    "count each pair once, with the larger of its two scores"},
    [THRESHOLD] = {"threshold", GRN_OPTION_REAL, "-1", "-1 to 1e300",
                   "also measure the edges that score above this, unless it is negative"},
    {0},
};

typedef struct {
    const char *name;
    double value;
} measure;

enum {
    AREA_MEASURES = 6,
    ALL_MEASURES = 10
};

struct grn_scorer {
    grn_object object;
    grn_options *options;
    const grn_names *regulators, *targets;
    const grn_network *excluded;
    measure measures[ALL_MEASURES];
    int64_t measure_count;
};

grn_status grn_scorer_new(grn_context *context, grn_scorer **scorer)
{
    GRN_REQUIRE_IN(context, scorer);
    GRN_SCRATCH(pool, context);
    grn_scorer *made;
    GRN_NEW_OBJECT(&pool, made);
    GRN_TRY(grn_options_new(&made->object.pool, "the scorer", OPTIONS, NULL, &made->options));
    *scorer = grn_retain(made);
    return GRN_OK;
}

void grn_scorer_free(grn_scorer *scorer)
{
    grn_release(scorer);
}

grn_options *grn_scorer_options(grn_scorer *scorer)
{
    return scorer ? scorer->options : NULL;
}

static grn_status narrow(grn_scorer *scorer, const char *const *names, int64_t count,
                         const grn_names **subset)
{
    grn_names *listed = NULL;
    if (names)
        GRN_TRY(grn_names_from(&scorer->object.pool, names, count, NULL, &listed));
    *subset = listed;
    return GRN_OK;
}

grn_status grn_scorer_set_regulators(grn_scorer *scorer, const char *const *names, int64_t count)
{
    GRN_REQUIRE(scorer, count >= 0);
    return narrow(scorer, names, count, &scorer->regulators);
}

grn_status grn_scorer_set_targets(grn_scorer *scorer, const char *const *names, int64_t count)
{
    GRN_REQUIRE(scorer, count >= 0);
    return narrow(scorer, names, count, &scorer->targets);
}

grn_status grn_scorer_exclude(grn_scorer *scorer, const grn_network *network)
{
    GRN_REQUIRE(scorer, scorer->options);
    if (network)
        GRN_TRY(grn_pool_hold(&scorer->object.pool, network));
    scorer->excluded = network;
    return GRN_OK;
}

grn_status grn_scorer_run(grn_scorer *scorer, const grn_network *network, const grn_network *gold)
{
    GRN_REQUIRE(scorer, network && gold);
    GRN_SCRATCH(pool, scorer->object.pool.ctx);
    const grn_options *options = scorer->options;
    const grn_pair_rules rules = {.dream5 = grn_option_int(options, RULE),
                                  .all_pairs = grn_option_int(options, ALL_PAIRS),
                                  .undirected = grn_option_int(options, UNDIRECTED),
                                  .regulators = scorer->regulators,
                                  .targets = scorer->targets,
                                  .excluded = scorer->excluded};
    grn_ranked_pairs ranked;
    GRN_TRY(grn_rank_pairs(&pool, &rules, network, gold, &ranked));
    if (ranked.positives == 0 || ranked.positives == ranked.pairs)
        return GRN_FAIL(pool.ctx, GRN_ERROR_DATA,
                        "%s of the %lld pairs that count is an edge of the gold standard, so there "
                        "is nothing to rank",
                        ranked.positives ? "each" : "none", (long long)ranked.pairs);
    if (ranked.gold_genes_missing == ranked.gold_genes)
        grn_log(pool.ctx, GRN_LOG_WARNING,
                "the network names none of the gold standard's genes; check that both use the same "
                "kind of name");

    const double threshold = grn_option_real(options, THRESHOLD);
    const grn_confusion cut = grn_confusion_above(&ranked, threshold);
    const measure measures[ALL_MEASURES] = {
        {"aupr", rules.dream5 ? grn_aupr_dream5(&ranked) : grn_aupr_dream4(&ranked)},
        {"auroc", grn_auroc(&ranked)},
        {"random_aupr", (double)ranked.positives / (double)ranked.pairs},
        {"pairs", (double)ranked.pairs},
        {"gold_edges", (double)ranked.positives},
        {"gold_genes_missing", (double)ranked.gold_genes_missing},
        {"precision", cut.precision},
        {"recall", cut.recall},
        {"f1", cut.f1},
        {"mcc", cut.mcc},
    };
    GRN_COPY(scorer->measures, measures, ALL_MEASURES);
    scorer->measure_count = threshold >= 0 ? ALL_MEASURES : AREA_MEASURES;
    return GRN_OK;
}

const char *grn_scorer_measure_name(const grn_scorer *scorer, int64_t index)
{
    return scorer && grn_in_range(index, scorer->measure_count) ? scorer->measures[index].name
                                                                : NULL;
}

double grn_scorer_measure(const grn_scorer *scorer, const char *name)
{
    for (int64_t i = 0; scorer && name && i < scorer->measure_count; i++)
        if (strcmp(name, scorer->measures[i].name) == 0)
            return scorer->measures[i].value;
    return (double)NAN;
}
