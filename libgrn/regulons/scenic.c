/* SCENIC's modules (Aibar et al. 2017), as pySCENIC forms them: several overlapping sets of targets
 * for each regulator, which motif pruning then narrows and unites. */
#include "core/number.h"
#include "core/poll.h"
#include "data/enrichments.h"
#include "regulons/edge_signs.h"
#include "regulons/rule.h"

/* The first three are also the kinds of criteria. */
enum {
    QUANTILES,
    TOP_TARGETS,
    TOP_REGULATORS,
    FEWEST,
    SIGNS,
    LEAST_CORRELATION,
    MASK_DROPOUTS,
    REPRESSING
};

enum {
    SIGNS_BY_CORRELATION,
    SIGNS_OF_NETWORK
};

enum {
    MOST_CRITERIA = 64,
    LABEL_SIZE = 64
};

static const grn_option_spec OPTIONS[] = {
    [QUANTILES] = {"quantiles", GRN_OPTION_TEXT, "0.75,0.9", NULL,
                   "a module of the edges above each of these quantiles of all scores; or none"},
    [TOP_TARGETS] = {"top-targets", GRN_OPTION_TEXT, "50", NULL,
                     "a module of so many of a regulator's best targets, for each number; or none"},
    [TOP_REGULATORS] = {"top-regulators", GRN_OPTION_TEXT, "5,10,50", NULL,
                        "a module of the targets that have it among so many best regulators; or "
                        "none"},
    [FEWEST] = {"min-size", GRN_OPTION_INT, "20", "2 to 1000000",
                "a module's fewest members, with the regulator"},
    [SIGNS] = {"signs", GRN_OPTION_CHOICE, "correlation", "correlation|network",
               "whether an edge's sign is that of its correlation, or the network's own"},
    [LEAST_CORRELATION] = {"min-correlation", GRN_OPTION_REAL, "0.03", "0 to 1",
                           "an edge is used only if its correlation is larger in size"},
    [MASK_DROPOUTS] = {"mask-dropouts", GRN_OPTION_FLAG, "false", NULL,
                       "correlate only the samples in which neither gene is 0"},
    [REPRESSING] = {"repressing", GRN_OPTION_FLAG, "false", NULL,
                    "also form modules of the negative edges"},
    {0},
};

typedef struct {
    int kind;
    double bound; /* a score to be above, or a number of edges to be among */
    char label[LABEL_SIZE];
} criterion;

typedef struct {
    const grn_options *options;
    grn_ranked_edges edges;
    criterion criteria[MOST_CRITERIA];
    int64_t criterion_count;
    int8_t *signs;
    int32_t *places; /* by edge: how many of its target's edges of its sign are better */
    int64_t *chosen; /* room for a module's edges */
    grn_regulons *modules;
} forming;

static double score_from_last(const grn_ranked_edges *edges, int64_t place)
{
    return place < edges->zeros ? 0 : edges->items[edges->count + edges->zeros - 1 - place].value;
}

static double quantile_of(const grn_ranked_edges *edges, double share)
{
    const double position = share * (double)(edges->count + edges->zeros - 1);
    return grn_between(score_from_last(edges, (int64_t)position),
                       score_from_last(edges, (int64_t)ceil(position)), position);
}

/* The labels are pySCENIC's. */
static grn_status add_criterion(grn_context *ctx, forming *job, int kind, const char *text)
{
    double value;
    if (!grn_number_parse(ctx, text, '.', &value) ||
        (kind == QUANTILES ? value < 0 || value >= 1
                           : value < 1 || value > INT32_MAX || value != floor(value)))
        return GRN_FAIL(ctx, GRN_ERROR_OPTION, "%s takes %s between commas, or none, not '%.60s'",
                        OPTIONS[kind].name,
                        kind == QUANTILES ? "numbers from 0 to below 1" : "whole numbers from 1",
                        text);
    if (job->criterion_count == MOST_CRITERIA)
        return GRN_FAIL(ctx, GRN_ERROR_OPTION, "scenic forms at most %d kinds of module",
                        MOST_CRITERIA);
    criterion *next = &job->criteria[job->criterion_count++];
    *next = (criterion){kind, kind == QUANTILES ? quantile_of(&job->edges, value) : value, ""};
    if (kind == QUANTILES)
        grn_format(ctx, next->label, LABEL_SIZE, "weight>%.15g%s%%", 100 * value,
                   100 * value == floor(100 * value) ? ".0" : "");
    else
        grn_format(ctx, next->label, LABEL_SIZE, "top%.0f%s", value,
                   kind == TOP_REGULATORS ? "perTarget" : "");
    return GRN_OK;
}

static grn_status read_criteria(grn_pool *pool, forming *job)
{
    for (int kind = QUANTILES; kind <= TOP_REGULATORS; kind++) {
        char *list;
        GRN_NEW_TEXT(pool, list, grn_option_text(job->options, kind));
        for (const char *item; (item = grn_text_next_item(&list, ","));)
            if (!grn_text_is(item, "|none"))
                GRN_TRY(add_criterion(pool->ctx, job, kind, item));
    }
    return GRN_OK;
}

static grn_status find_signs(grn_pool *pool, const grn_dataset *data, forming *job)
{
    if (grn_option_int(job->options, SIGNS) == SIGNS_OF_NETWORK) {
        GRN_NEW(pool, job->signs, job->edges.count);
        for (int64_t edge = 0; edge < job->edges.count; edge++)
            job->signs[edge] = job->edges.network->signs[job->edges.items[edge].index];
        return GRN_OK;
    }
    grn_sign_request request = {.least_correlation =
                                    grn_option_real(job->options, LEAST_CORRELATION),
                                .masks_dropouts = grn_option_int(job->options, MASK_DROPOUTS),
                                .above = HUGE_VAL,
                                .wants_negative = grn_option_int(job->options, REPRESSING)};
    for (const criterion *next = job->criteria; next < job->criteria + job->criterion_count;
         next++) {
        if (next->kind == QUANTILES)
            request.above = fmin(request.above, next->bound);
        else if (next->kind == TOP_TARGETS)
            request.per_regulator = GRN_MAX(request.per_regulator, (int64_t)next->bound);
        else
            request.per_target = GRN_MAX(request.per_target, (int64_t)next->bound);
    }
    return grn_correlate_edges(pool, &job->edges, data, &request, &job->signs);
}

static void place_edges(const forming *job)
{
    const grn_edge_lists *lists = &job->edges.of_target;
    for (int64_t target = 0; target < job->edges.network->targets->count; target++) {
        int32_t seen[2] = {0};
        for (int64_t i = lists->starts[target]; i < lists->starts[target + 1]; i++)
            if (job->signs[lists->edges[i]] != GRN_SIGN_UNKNOWN)
                job->places[lists->edges[i]] = seen[job->signs[lists->edges[i]] > 0]++;
    }
}

static int64_t choose_edges(const forming *job, int64_t regulator, int8_t sign,
                            const criterion *rule)
{
    const grn_edge_lists *lists = &job->edges.of_regulator;
    int64_t count = 0;
    for (int64_t i = lists->starts[regulator]; i < lists->starts[regulator + 1]; i++) {
        const int64_t edge = lists->edges[i];
        if (job->signs[edge] != sign)
            continue;
        if ((rule->kind == QUANTILES && job->edges.items[edge].value <= rule->bound) ||
            (rule->kind == TOP_TARGETS && (double)count == rule->bound))
            break;
        if (rule->kind != TOP_REGULATORS || job->places[edge] < rule->bound)
            job->chosen[count++] = edge;
    }
    return count;
}

static grn_status form_modules(grn_context *ctx, const forming *job, int64_t regulator, int8_t sign)
{
    GRN_SCRATCH(pool, ctx);
    const grn_network *network = job->edges.network;
    const char *gene = network->regulators->items[regulator], *name;
    for (const criterion *rule = job->criteria; rule < job->criteria + job->criterion_count;
         rule++) {
        const int64_t count = choose_edges(job, regulator, sign, rule);
        if (count + 1 < grn_option_int(job->options, FEWEST))
            continue;
        GRN_TRY(grn_signed_name(&pool, gene, sign, rule->label, &name));
        GRN_TRY(grn_regulons_begin(job->modules, name, gene, rule->label, sign));
        GRN_TRY(grn_regulons_add(job->modules, gene, sign, (double)NAN));
        for (int64_t i = 0; i < count; i++) {
            const grn_entry edge = job->edges.items[job->chosen[i]];
            GRN_TRY(grn_regulons_add(job->modules,
                                     network->targets->items[grn_cell_target(network, edge.index)],
                                     sign * edge.value, (double)NAN));
        }
    }
    return grn_poll(ctx);
}

static grn_status run_scenic(const grn_options *options, const grn_network *network,
                             const grn_dataset *data, grn_regulons *regulons)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    forming job = {.options = options, .modules = regulons};
    int64_t *by_name;
    GRN_TRY(grn_rank_edges(&pool, network, &job.edges));
    if (job.edges.count == 0)
        return GRN_FAIL(pool.ctx, GRN_ERROR_DATA, "the network has no edges");
    GRN_TRY(read_criteria(&pool, &job));
    GRN_TRY(find_signs(&pool, data, &job));
    GRN_NEW(&pool, job.places, job.edges.count);
    GRN_NEW(&pool, job.chosen, network->targets->count);
    place_edges(&job);
    GRN_TRY(grn_names_sorted(&pool, network->regulators, &by_name));
    for (int64_t r = 0; r < network->regulators->count; r++) {
        GRN_TRY(form_modules(pool.ctx, &job, by_name[r], GRN_SIGN_POSITIVE));
        if (grn_option_int(options, REPRESSING))
            GRN_TRY(form_modules(pool.ctx, &job, by_name[r], GRN_SIGN_NEGATIVE));
    }
    if (regulons->names->count > 0)
        return GRN_OK;
    return GRN_FAIL(pool.ctx, GRN_ERROR_DATA,
                    "no module has %lld genes, where an edge counts only if %s; give a larger "
                    "network, or lower min-size",
                    (long long)grn_option_int(options, FEWEST),
                    grn_option_int(options, SIGNS) == SIGNS_OF_NETWORK
                        ? "the network gives its sign"
                        : "both its genes are measured and they are correlated");
}

const grn_regulon_method grn_regulon_rule_scenic = {
    .name = "scenic",
    .summary = "SCENIC's modules: up to six sets of targets for each regulator, to be pruned.",
    .options = OPTIONS,
    .run = run_scenic,
};
