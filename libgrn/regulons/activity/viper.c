/* VIPER (Alvarez et al. 2016), as decoupler defines it. */
#include "core/poll.h"
#include "regulons/activity/method.h"
#include "regulons/activity/pleiotropy.h"

enum {
    PLEIOTROPY,
    SIGNIFICANCE,
    OVERLAP,
    PENALTY
};

static const grn_option_spec OPTIONS[] = {
    [PLEIOTROPY] = {"pleiotropy", GRN_OPTION_FLAG, "true", NULL,
                    "correct the scores of regulons that share genes"},
    [SIGNIFICANCE] = {"significance", GRN_OPTION_REAL, "0.05", "1e-100 to 1",
                      "the p-value under which a regulon takes part in that"},
    [OVERLAP] = {"overlap", GRN_OPTION_INT, "10", "0 to 1000000",
                 "two regulons are compared if they share more genes than this"},
    [PENALTY] = {"penalty", GRN_OPTION_REAL, "20", "0 to 1000",
                 "how strongly shared genes are discounted"},
    {0}};

typedef struct {
    bool pleiotropy;
    grn_pleiotropy_rule rule;
    grn_tails *totals; /* by column: what its members' modes make of tails of 1 */
    double *scales;    /* by column: 1 / the root of its size */
    int64_t widest;    /* of the offsets in any sample */
    grn_tails *table;  /* by size of offset */
} viper_plan;

typedef struct {
    grn_ties ties;
    grn_tails *tails; /* by tie */
    grn_tails *sums;  /* by column */
    double *scores;

    grn_pleiotropy *pleiotropy;
    int32_t *tie_of; /* by gene; 0 between samples */
    double *offsets; /* by tie */
} viper_room;

static void choose_members(const grn_options *options, grn_member_rule *rule)
{
    (void)options;
    rule->keeps_small = true;
}

static grn_status rank_sample(const grn_block_reader *block, int64_t sample, grn_ties *ties,
                              int64_t *widest)
{
    const grn_const_entries levels = grn_block_sample(block, sample);
    const int64_t genes = block->levels->gene_count;
    GRN_TRY(grn_poll(block->pool->ctx));
    GRN_TRY(
        grn_find_ties(block->pool->ctx, levels.values, levels.count, genes - levels.count, ties));
    *widest = grn_widest_offset(ties, genes);
    return GRN_OK;
}

/* The search ends at the first sample whose highest or lowest value is not tied. */
static grn_status find_widest(grn_context *ctx, const grn_levels *levels, int64_t *widest)
{
    GRN_SCRATCH(pool, ctx);
    grn_block_reader block;
    grn_ties ties;
    int64_t own;
    GRN_TRY(grn_block_reader_init(&pool, levels, &block));
    GRN_TRY(grn_ties_init(&pool, levels->gene_count, &ties));
    for (int64_t unit = 0; unit < levels->block_count; unit++) {
        grn_block_select(&block, unit);
        GRN_TRY(grn_block_transpose(&block, NULL));
        for (int64_t s = 0; s < block.count; s++) {
            GRN_TRY(rank_sample(&block, s, &ties, &own));
            *widest = GRN_MAX(*widest, own);
            if (own == levels->gene_count - 1)
                return GRN_OK;
        }
    }
    return GRN_OK;
}

static grn_status plan_pleiotropy(grn_pool *pool, grn_scoring *run, grn_pleiotropy_rule *rule)
{
    const double columns = (double)run->members.names->count;
    double overlaps = 0, links = 0;
    for (int64_t gene = 0; gene < run->levels.gene_count; gene++) {
        const double count = (double)grn_link_count(&run->members.by_gene, gene);
        links += count;
        overlaps += count * count;
    }
    if (overlaps > MANY_OVERLAPS)
        grn_log(pool->ctx, GRN_LOG_WARNING,
                "the regulons overlap so much that correcting for pleiotropy may be very slow; "
                "keep fewer edges, or set pleiotropy=false");
    run->worker_bytes = (columns * columns + 3 * links) * sizeof(double);
    rule->least_score = -grn_normal_quantile(grn_option_real(run->options, SIGNIFICANCE) / 2);
    rule->overlap = grn_option_int(run->options, OVERLAP);
    rule->penalty = grn_option_real(run->options, PENALTY);
    return grn_names_sorted(pool, run->members.names, &rule->by_name);
}

static grn_status set_up(grn_pool *pool, grn_scoring *run)
{
    const grn_links *links = &run->members.by_column;
    const int64_t genes = run->levels.gene_count, columns = run->members.names->count;
    bool two_tailed = false;
    viper_plan *plan;
    GRN_NEW(pool, plan, 1);
    GRN_NEW(pool, plan->totals, columns);
    GRN_NEW(pool, plan->scales, columns);
    GRN_NEW(pool, plan->table, genes);
    run->plan = plan;
    run->freedom = HUGE_VAL;
    for (int64_t column = 0; column < columns; column++) {
        for (int64_t i = links->starts[column]; i < links->starts[column + 1]; i++) {
            const grn_tails part = grn_tails_of_mode((grn_tails){1, 1}, links->items[i].weight);
            plan->totals[column].one += part.one;
            plan->totals[column].two += part.two;
        }
        plan->scales[column] = 1 / sqrt((double)grn_link_count(links, column));
        two_tailed |= plan->totals[column].two > 0;
    }
    if (two_tailed)
        GRN_TRY(find_widest(pool->ctx, &run->levels, &plan->widest));
    else
        plan->widest = genes - 1;
    for (int64_t offset = 0; offset <= plan->widest; offset++)
        plan->table[offset] = grn_tails_at(offset, plan->widest, genes);
    plan->pleiotropy = grn_option_int(run->options, PLEIOTROPY);
    return plan->pleiotropy ? plan_pleiotropy(pool, run, &plan->rule) : GRN_OK;
}

static grn_status prepare(grn_pool *pool, const grn_scoring *run, void **room)
{
    const viper_plan *plan = run->plan;
    const int64_t genes = run->levels.gene_count, columns = run->members.names->count;
    viper_room *made;
    GRN_NEW(pool, made, 1);
    GRN_NEW(pool, made->tails, genes + 1);
    GRN_NEW(pool, made->sums, columns);
    GRN_NEW(pool, made->scores, columns);
    GRN_NEW(pool, made->tie_of, genes);
    GRN_NEW(pool, made->offsets, genes + 1);
    if (plan->pleiotropy)
        GRN_TRY(grn_pleiotropy_new(pool, &run->members, genes, &plan->rule, &made->pleiotropy));
    *room = made;
    return grn_ties_init(pool, genes, &made->ties);
}

static void find_tails(const grn_scoring *run, int64_t widest, viper_room *room)
{
    const viper_plan *plan = run->plan;
    const int64_t genes = run->levels.gene_count;
    for (int64_t tie = 0; tie < room->ties.count; tie++) {
        const grn_tie own = room->ties.items[tie];
        const int64_t offset = own.size ? grn_tie_offset(own, genes) : 0;
        grn_tails *tails = &room->tails[tie];
        *tails = widest == plan->widest ? plan->table[llabs(offset)]
                                        : grn_tails_at(offset, widest, genes);
        tails->one = copysign(tails->one, (double)offset);
        room->offsets[tie] = (double)offset;
    }
}

/* Every gene is first given the tails of a zero, so that only the others need a visit. */
static void enrich(const grn_scoring *run, grn_const_entries levels, viper_room *room)
{
    const viper_plan *plan = run->plan;
    const grn_links *links = &run->members.by_gene;
    const grn_tails zero = room->tails[0];
    grn_tails *sums = room->sums;
    for (int64_t column = 0; column < run->members.names->count; column++)
        sums[column] =
            (grn_tails){zero.one * plan->totals[column].one, zero.two * plan->totals[column].two};
    for (int64_t i = 0; i < levels.count; i++) {
        const grn_tails own = room->tails[room->ties.tie_of[i]],
                        extra = {own.one - zero.one, own.two - zero.two};
        const int64_t *starts = links->starts + levels.indexes[i];
        for (const grn_link *link = links->items + starts[0]; link < links->items + starts[1];
             link++) {
            const grn_tails part = grn_tails_of_mode(extra, link->weight);
            sums[link->other].one += part.one;
            sums[link->other].two += part.two;
        }
    }
    for (int64_t column = 0; column < run->members.names->count; column++)
        room->scores[column] = grn_enrichment(sums[column], 0) * plan->scales[column];
}

static grn_status correct(const grn_scoring *run, grn_const_entries levels, int64_t widest,
                          viper_room *room)
{
    find_tails(run, widest, room);
    for (int64_t i = 0; i < levels.count; i++)
        room->tie_of[levels.indexes[i]] = room->ties.tie_of[i];
    GRN_TRY(grn_correct_pleiotropy(
        room->pleiotropy, (grn_signature){room->tie_of, room->offsets, room->tails}, room->scores));
    for (int64_t i = 0; i < levels.count; i++)
        room->tie_of[levels.indexes[i]] = 0;
    return GRN_OK;
}

static grn_status score(const grn_scoring *run, grn_block_reader *block, void *argument,
                        double *scores)
{
    const viper_plan *plan = run->plan;
    viper_room *room = argument;
    GRN_TRY(grn_block_transpose(block, NULL));
    for (int64_t s = 0; s < block->count; s++) {
        int64_t widest;
        GRN_TRY(rank_sample(block, s, &room->ties, &widest));
        find_tails(run, plan->widest, room);
        enrich(run, grn_block_sample(block, s), room);
        if (plan->pleiotropy && widest > 0)
            GRN_TRY(correct(run, grn_block_sample(block, s), widest, room));
        for (int64_t column = 0; column < run->members.names->count; column++)
            scores[column * block->count + s] = widest > 0 ? room->scores[column] : (double)NAN;
    }
    return GRN_OK;
}

const grn_estimator_kind grn_estimator_viper = {
    .name = "viper",
    .summary = "VIPER's enrichment of a regulon in a sample's ranks (aREA), as in decoupler.",
    .options = OPTIONS,
    .ranks = true,
    .has_p_values = true,
    .choose_members = choose_members,
    .set_up = set_up,
    .prepare = prepare,
    .score = score,
};
