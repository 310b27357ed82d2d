#include <grn/ranker.h>
#include <grn/result.h>
#include <grn/scorer.h>
#include <math.h>

#include "core/options.h"
#include "core/text.h"
#include "data/near_misses.h"
#include "evaluate/measures.h"
#include "io/writer.h"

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
    RANKING_MEASURES = 10,
    CUT_MEASURES = 14,
    ALL_MEASURES = 16
};

struct grn_scorer {
    grn_object object;
    grn_options *options;
    const grn_names *regulators, *targets;
    const grn_network *excluded;
    measure measures[ALL_MEASURES];
    int64_t measure_count;
    grn_ranked_pairs *ranked; /* of the last run, for its curves; or NULL */
};

static void release_ranking(void *scorer)
{
    grn_release(((grn_scorer *)scorer)->ranked);
}

grn_status grn_scorer_new(grn_context *context, grn_scorer **scorer)
{
    GRN_REQUIRE_IN(context, scorer);
    GRN_SCRATCH(pool, context);
    grn_scorer *made;
    GRN_NEW_OBJECT(&pool, made);
    GRN_TRY(grn_pool_defer(&made->object.pool, release_ranking, made));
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

/* Databases write the protein ArcA where the network has the gene arcA, and every such edge would
 * count as missed. */
static grn_status refuse_near_misses(grn_context *ctx, const grn_names *gold, const grn_names *own,
                                     const char *role)
{
    GRN_SCRATCH(pool, ctx);
    const int64_t exact = grn_names_overlap(gold, own);
    int64_t *places, near = 0, example = 0;
    if (2 * exact >= gold->count)
        return GRN_OK;
    GRN_TRY(grn_names_near_misses(&pool, gold, own, &places));
    for (int64_t i = gold->count - 1; i >= 0; i--) {
        near += places[i] >= 0;
        example = places[i] >= 0 ? i : example;
    }
    if (near <= exact)
        return GRN_OK;
    const char *name = gold->items[example], *gene = own->items[places[example]];
    return GRN_FAIL(
        ctx, GRN_ERROR_DATA,
        "%lld of the gold standard's %s are in the network, but %lld more would match %s, "
        "as %s would %s; spell the genes alike",
        (long long)exact, role, (long long)near,
        grn_near_miss_text(grn_misses_by_version(name, gene)), name, gene);
}

static grn_status rank_pairs(grn_pool *pool, const grn_scorer *scorer, const grn_network *network,
                             const grn_network *gold, grn_ranked_pairs **made)
{
    const grn_options *options = scorer->options;
    const grn_pair_rules rules = {.dream5 = grn_option_int(options, RULE),
                                  .all_pairs = grn_option_int(options, ALL_PAIRS),
                                  .undirected = grn_option_int(options, UNDIRECTED),
                                  .regulators = scorer->regulators,
                                  .targets = scorer->targets,
                                  .excluded = scorer->excluded};
    GRN_TRY(refuse_near_misses(pool->ctx, gold->regulators, network->regulators, "regulators"));
    GRN_TRY(refuse_near_misses(pool->ctx, gold->targets, network->targets, "targets"));
    GRN_TRY(grn_rank_pairs(pool, &rules, network, gold, made));
    const grn_ranked_pairs *ranked = *made;
    if (ranked->positives == 0 || ranked->positives == ranked->pairs)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA,
                        "%s of the %lld pairs that count is an edge of the gold standard, so there "
                        "is nothing to rank",
                        ranked->positives ? "each" : "none", (long long)ranked->pairs);
    if (ranked->gold_genes_missing == ranked->gold_genes)
        grn_log(pool->ctx, GRN_LOG_WARNING,
                "the network names none of the gold standard's genes; check that both use the same "
                "kind of name");
    return GRN_OK;
}

/* Keeps the ranking. `training_mcc` is NaN unless the threshold was chosen. */
static void record(grn_scorer *scorer, const grn_ranked_pairs *ranked, double threshold,
                   double training_mcc)
{
    const grn_confusion cut =
        threshold >= 0 ? grn_confusion_above(ranked, threshold) : (grn_confusion){0};
    const double best = grn_best_threshold(ranked);
    const measure measures[ALL_MEASURES] = {
        {"aupr",
         grn_option_int(scorer->options, RULE) ? grn_aupr_dream5(ranked) : grn_aupr_dream4(ranked)},
        {"auroc", grn_auroc(ranked)},
        {"aumcc", grn_aumcc(ranked)},
        {"early_precision", grn_early_precision(ranked)},
        {"best_mcc", grn_confusion_above(ranked, best).mcc},
        {"best_threshold", best},
        {"random_aupr", (double)ranked->positives / (double)ranked->pairs},
        {"pairs", (double)ranked->pairs},
        {"gold_edges", (double)ranked->positives},
        {"gold_genes_missing", (double)ranked->gold_genes_missing},
        {"precision", cut.precision},
        {"recall", cut.recall},
        {"f1", cut.f1},
        {"mcc", cut.mcc},
        {"threshold", threshold},
        {"training_mcc", training_mcc},
    };
    GRN_COPY(scorer->measures, measures, ALL_MEASURES);
    scorer->measure_count = !isnan(training_mcc) ? ALL_MEASURES
                            : threshold >= 0     ? CUT_MEASURES
                                                 : RANKING_MEASURES;
    release_ranking(scorer);
    scorer->ranked = grn_retain(ranked);
}

grn_status grn_scorer_run(grn_scorer *scorer, const grn_network *network, const grn_network *gold)
{
    GRN_REQUIRE(scorer, network && gold);
    GRN_SCRATCH(pool, scorer->object.pool.ctx);
    grn_ranked_pairs *ranked;
    GRN_TRY(rank_pairs(&pool, scorer, network, gold, &ranked));
    record(scorer, ranked, grn_option_real(scorer->options, THRESHOLD), (double)NAN);
    return GRN_OK;
}

grn_status grn_scorer_validate(grn_scorer *scorer, const grn_ranker *ranker,
                               const grn_dataset *training, const grn_dataset *held_out,
                               const grn_network *gold)
{
    GRN_REQUIRE(scorer, ranker && training && held_out && gold);
    GRN_SCRATCH(pool, scorer->object.pool.ctx);
    grn_ranked_pairs *ranked[2];
    for (int part = 0; part < 2; part++) {
        grn_result *result;
        GRN_TRY(grn_ranker_run(ranker, part ? held_out : training, &result));
        const grn_status status =
            rank_pairs(&pool, scorer, grn_result_network(result), gold, &ranked[part]);
        grn_result_free(result);
        GRN_TRY(status);
    }
    const double threshold = grn_best_threshold(ranked[0]);
    record(scorer, ranked[1], threshold, grn_confusion_above(ranked[0], threshold).mcc);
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

static const char *const CURVES[] = {"score", "precision", "recall", "false_positive_rate", "mcc"};

const char *grn_scorer_curve_name(int64_t index)
{
    return grn_in_range(index, GRN_COUNT(CURVES)) ? CURVES[index] : NULL;
}

int64_t grn_scorer_curve_length(const grn_scorer *scorer)
{
    return scorer && scorer->ranked ? scorer->ranked->tie_count : 0;
}

typedef struct {
    double called, right, values[GRN_COUNT(CURVES)];
    grn_tie_cursor at;
} curve_point;

static void advance(const grn_ranked_pairs *ranked, curve_point *point)
{
    const grn_tie_block tie = grn_next_tie(ranked, &point->at);
    point->called += (double)tie.pairs;
    point->right += (double)tie.hits;
    const grn_confusion cut = grn_confusion_of(ranked, point->called, point->right);
    const double values[] = {fmax(tie.score, 0), cut.precision, cut.recall, cut.false_positive_rate,
                             cut.mcc};
    GRN_COPY(point->values, values, GRN_COUNT(CURVES));
}

grn_status grn_scorer_copy_curve(const grn_scorer *scorer, const char *name, double *values)
{
    GRN_REQUIRE(scorer, name && values);
    int64_t curve;
    GRN_TRY(
        grn_registry_find(scorer->object.pool.ctx, grn_scorer_curve_name, "curve", name, &curve));
    curve_point point = {0};
    for (int64_t i = 0; i < grn_scorer_curve_length(scorer); i++) {
        advance(scorer->ranked, &point);
        values[i] = point.values[curve];
    }
    return GRN_OK;
}

grn_status grn_scorer_write_curves(const grn_scorer *scorer, const char *path)
{
    GRN_REQUIRE(scorer, path && grn_scorer_curve_length(scorer) > 0);
    GRN_SCRATCH(pool, scorer->object.pool.ctx);
    grn_writer *writer;
    GRN_TRY(grn_writer_open(&pool, path, &writer));
    for (int64_t curve = 0; curve < GRN_COUNT(CURVES); curve++)
        grn_write_text(writer, CURVES[curve]);
    GRN_TRY(grn_writer_end_row(writer));
    curve_point point = {0};
    for (int64_t i = 0; i < grn_scorer_curve_length(scorer); i++) {
        advance(scorer->ranked, &point);
        for (int64_t curve = 0; curve < GRN_COUNT(CURVES); curve++)
            grn_write_number(writer, point.values[curve]);
        GRN_TRY(grn_writer_end_row(writer));
    }
    return grn_writer_commit(writer);
}
