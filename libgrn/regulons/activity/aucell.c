/* AUCell (Aibar et al. 2017), as pySCENIC defines it. A gene of rank r, from 0, earns
 * max(top - 1 - r, 0), and a regulon's score is the weighted mean of that over `top`. */
#include "core/poll.h"
#include "regulons/activity/constants.h"
#include "regulons/activity/credits.h"
#include "regulons/activity/method.h"
#include "regulons/activity/ties.h"

enum {
    FRACTION,
    WEIGHTS
};

static const grn_option_spec OPTIONS[] = {
    [FRACTION] = {"fraction", GRN_OPTION_REAL, "0.05", "0 to 1",
                  "the share of the ranking over which the area is taken"},
    [WEIGHTS] = {"weights", GRN_OPTION_FLAG, "false", NULL,
                 "count each member by the size of its weight"},
    {0}};

typedef struct {
    int64_t top;
    int64_t *order; /* of the genes, to break ties; NULL to average over all orders */
    double *totals; /* by column: of its weights */
    grn_bundles bundles;
} area_plan;

typedef struct {
    grn_ties ties;
    grn_credit *queue;
    double *earnings; /* by tie */
    double *sums;     /* by column */
    double *values;   /* a sample's highest, with their genes */
    int32_t *genes;
} area_room;

static void choose_members(const grn_options *options, grn_member_rule *rule)
{
    rule->one_sign = true;
    rule->equal_weights = !grn_option_int(options, WEIGHTS);
}

static grn_status order_genes(grn_pool *pool, const grn_scoring *run, area_plan *plan)
{
    const grn_names *genes = run->levels.stored.measured;
    const grn_examples lacking = grn_names_lacking(genes, run->tie_order);
    if (lacking.count)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA,
                        "the tie order must list every gene, and lacks %lld of the %lld: %s",
                        (long long)lacking.count, (long long)genes->count, lacking.text);
    GRN_TRY(grn_names_locate(pool, run->tie_order, genes, &plan->order));
    for (int64_t i = 0, count = 0; i < run->tie_order->count; i++)
        if (plan->order[i] >= 0)
            plan->order[count++] = run->levels.place_of[plan->order[i]];
    return GRN_OK;
}

static grn_status set_up(grn_pool *pool, grn_scoring *run)
{
    const grn_links *links = &run->members.by_column;
    const double fraction = grn_option_real(run->options, FRACTION);
    area_plan *plan;
    GRN_NEW(pool, plan, 1);
    run->plan = plan;
    plan->top = (int64_t)nearbyint(fraction * (double)run->levels.gene_count);
    if (plan->top < 2)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA,
                        "the top %g of %lld genes is fewer than 2, so every area would be 0; raise "
                        "the option fraction",
                        fraction, (long long)run->levels.gene_count);
    GRN_NEW(pool, plan->totals, run->members.names->count);
    for (int64_t column = 0; column < run->members.names->count; column++)
        for (int64_t i = links->starts[column]; i < links->starts[column + 1]; i++)
            plan->totals[column] += links->items[i].weight;
    GRN_TRY(grn_bundles_init(pool, &run->members, run->levels.gene_count, &plan->bundles));
    return run->tie_order ? order_genes(pool, run, plan) : GRN_OK;
}

static grn_status prepare(grn_pool *pool, const grn_scoring *run, void **room)
{
    const int64_t genes = run->levels.gene_count;
    const area_plan *plan = run->plan;
    area_room *made;
    GRN_NEW(pool, made, 1);
    GRN_NEW(pool, made->queue, plan->bundles.count + 1);
    GRN_NEW(pool, made->earnings, genes + 1);
    GRN_NEW(pool, made->sums, run->members.names->count + GRN_BUNDLE);
    GRN_NEW(pool, made->values, genes + 1);
    GRN_NEW(pool, made->genes, genes + 1);
    *room = made;
    return grn_ties_init(pool, genes, &made->ties);
}

/* Leaves out values that are too low to earn anything, so that they count as zeros. */
static grn_const_entries keep_highest(grn_const_entries levels, int64_t top, area_room *room)
{
    if (levels.count < WORTH_SELECTING * top)
        return levels;
    GRN_COPY(room->values, levels.values, levels.count);
    const double least = grn_select(room->values, levels.count, levels.count - top);
    int64_t count = 0;
    if (least <= 0)
        return levels;
    for (int64_t i = 0; i < levels.count; i++) {
        room->values[count] = levels.values[i];
        room->genes[count] = levels.indexes[i];
        count += levels.values[i] >= least;
    }
    return (grn_const_entries){room->values, room->genes, count};
}

/* The mean over the ranks that a tie shares. */
static double mean_earning(grn_tie tie, int64_t top)
{
    const int64_t best = top - 1 - tie.above, earning = GRN_MIN(best, tie.size);
    return earning > 0 ? (double)earning * (double)(2 * best - earning + 1) / 2 / tie.size : 0;
}

/* Every gene is first given what a zero earns, so that only the others need a visit. */
static void credit_on_average(const grn_scoring *run, grn_const_entries levels, area_room *room)
{
    const area_plan *plan = run->plan;
    const double of_zero = mean_earning(room->ties.items[0], plan->top);
    for (int64_t column = 0; column < run->members.names->count; column++)
        room->sums[column] = of_zero * plan->totals[column];
    for (int64_t tie = 0; tie < room->ties.count; tie++)
        room->earnings[tie] = mean_earning(room->ties.items[tie], plan->top) - of_zero;
    grn_credit *end = room->queue;
    for (int64_t i = 0; i < levels.count; i++)
        end = grn_queue_credit(&plan->bundles, end, levels.indexes[i],
                               room->earnings[room->ties.tie_of[i]]);
    grn_settle_credits(&plan->bundles, room->queue, end, room->sums);
}

/* The levels are in the tie order, so each takes the best rank that its tie has left. */
static void credit_in_order(const grn_scoring *run, grn_const_entries levels, area_room *room)
{
    const area_plan *plan = run->plan;
    grn_tie *ties = room->ties.items;
    grn_credit *end = room->queue;
    for (int64_t i = 0; i < levels.count; i++) {
        const int64_t earning = plan->top - 1 - ties[room->ties.tie_of[i]].above++;
        end = grn_queue_credit(&plan->bundles, end, levels.indexes[i], (double)GRN_MAX(earning, 0));
    }
    int64_t earning = plan->top - 1 - ties[0].above, listed = 0;
    for (int64_t place = 0; earning > 0 && place < run->levels.gene_count; place++) {
        if (listed < levels.count && levels.indexes[listed] == plan->order[place])
            listed++;
        else
            end = grn_queue_credit(&plan->bundles, end, plan->order[place], (double)earning--);
    }
    GRN_ZERO(room->sums, run->members.names->count);
    grn_settle_credits(&plan->bundles, room->queue, end, room->sums);
}

static grn_status score(const grn_scoring *run, grn_block_reader *block, void *argument,
                        double *scores)
{
    const area_plan *plan = run->plan;
    const int64_t genes = run->levels.gene_count;
    area_room *room = argument;
    GRN_TRY(grn_block_transpose(block, plan->order));
    for (int64_t s = 0; s < block->count; s++) {
        const grn_const_entries levels = keep_highest(grn_block_sample(block, s), plan->top, room);
        GRN_TRY(grn_poll(block->pool->ctx));
        GRN_TRY(grn_find_ties(block->pool->ctx, levels.values, levels.count, genes - levels.count,
                              &room->ties));
        const double top = grn_widest_offset(&room->ties, genes) ? (double)plan->top : (double)NAN;
        (plan->order ? credit_in_order : credit_on_average)(run, levels, room);
        /* Rounding could leave a sum of the wrong sign where it should be 0. */
        for (int64_t column = 0; column < run->members.names->count; column++)
            scores[column * block->count + s] =
                fabs(room->sums[column] / (top * plan->totals[column]));
    }
    return GRN_OK;
}

const grn_estimator_kind grn_estimator_aucell = {
    .name = "aucell",
    .summary =
        "The area under a regulon's recovery curve among a sample's top genes, as in SCENIC.",
    .options = OPTIONS,
    .ranks = true,
    .silent_genes = true,
    .takes_tie_order = true,
    .choose_members = choose_members,
    .set_up = set_up,
    .prepare = prepare,
    .score = score,
};
