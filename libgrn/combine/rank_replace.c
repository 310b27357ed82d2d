/* rank-replace (Greenfield et al. 2010): puts B on A's scale by rank, then takes sqrt(A^2 + B'^2).
 */
#include "combine/rule.h"
#include "core/poll.h"

static const double NEARLY_EQUAL = 1e-9;
enum {
    WINDOW = 4096
};

/* A's scores above 0, largest first. They are written and then read in order, through a window,
 * since they may be in a file. */
typedef struct {
    grn_context *ctx;
    grn_spool *rungs;
    int64_t count;
    double stretch; /* the share of the pairs that A scores */

    double buffer[WINDOW];
    const double *window;
    int64_t first, held; /* the window's */

    double top;    /* of the values that are nearly equal, and not yet written */
    int64_t tied;  /* how many those are */
    int64_t ranks; /* of B's, so far */
} ladder;

static grn_status flush(ladder *scale)
{
    GRN_TRY(grn_poll(scale->ctx));
    GRN_TRY(grn_spool_write(scale->ctx, scale->rungs, scale->first * (int64_t)sizeof(double),
                            scale->buffer, scale->held * (int64_t)sizeof(double)));
    scale->first += scale->held;
    scale->held = 0;
    return GRN_OK;
}

static grn_status add_rungs(ladder *scale, double top, double fall, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        scale->buffer[scale->held++] = top - fall * (double)i;
        if (scale->held == WINDOW)
            GRN_TRY(flush(scale));
    }
    return GRN_OK;
}

static grn_status end_tie(ladder *scale, double next)
{
    const int64_t tied = scale->tied;
    scale->tied = 0;
    return tied ? add_rungs(scale, scale->top, (scale->top - next) / (double)tied, tied) : GRN_OK;
}

/* When A scores few pairs, each of its values stands for many of B's, and a tie in A would erase
 * their order. So let tied values fall evenly towards the next. */
static grn_status spread_run(ladder *scale, grn_entry run)
{
    for (; run.index > 0 && !(scale->tied > 0 && run.value > scale->top * (1 - NEARLY_EQUAL));
         run.index--) {
        GRN_TRY(end_tie(scale, run.value));
        scale->top = run.value;
        scale->tied = 1;
    }
    scale->tied += run.index;
    return GRN_OK;
}

static grn_status add_runs(void *user, const grn_entry *runs, int64_t count)
{
    ladder *scale = user;
    for (const grn_entry *run = runs; run < runs + count; run++)
        GRN_TRY(scale->stretch < 1 ? spread_run(scale, *run)
                                   : add_rungs(scale, run->value, 0, run->index));
    return GRN_OK;
}

static grn_status build_ladder(grn_pool *pool, const grn_combination *combination, ladder *scale)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const grn_network *a = combination->inputs[0].network;
    grn_bands *bands;
    GRN_TRY(a->spilled ? grn_spool_new_file(pool, &scale->rungs)
                       : grn_spool_new(pool, scale->count * (int64_t)sizeof(double),
                                       combination->resident, &scale->rungs));
    GRN_TRY(grn_bands_new(&scratch, a, 0, combination->resident, NULL, &bands));
    GRN_TRY(grn_bands_visit(bands, add_runs, scale));
    GRN_TRY(end_tie(scale, 0));
    GRN_TRY(flush(scale));
    scale->first = 0;
    return GRN_OK;
}

/* Moves the window on, if need be, to hold a rung and the next. */
static inline grn_status reach(ladder *scale, int64_t rank)
{
    if (rank >= scale->count || GRN_MIN(rank + 1, scale->count - 1) < scale->first + scale->held)
        return GRN_OK;
    const void *window;
    scale->first = rank;
    scale->held = GRN_MIN(WINDOW, scale->count - rank);
    GRN_TRY(grn_spool_read(scale->ctx, scale->rungs, rank * (int64_t)sizeof(double),
                           scale->held * (int64_t)sizeof(double), scale->buffer, &window));
    scale->window = window;
    return GRN_OK;
}

/* Those past A's edges are 0. */
static double rung(const ladder *scale, int64_t rank)
{
    return rank < scale->count ? scale->window[rank - scale->first] : 0;
}

/* When A is partly unscored, B's ranks fall between A's, and the first few above A's first. If
 * those were all given A's largest value, the best pair of any one knock-out would outrank them. */
static double value_at(const ladder *scale, double position)
{
    if (position < 0)
        return rung(scale, 0) * (1 - position);
    const int64_t rank = (int64_t)position;
    return grn_between(rung(scale, rank), rung(scale, rank + 1), position);
}

static grn_status replace_runs(void *user, grn_entry *runs, int64_t count)
{
    ladder *scale = user;
    for (grn_entry *run = runs; run < runs + count; run++) {
        double sum = 0;
        for (const int64_t end = scale->ranks + run->index; scale->ranks < end; scale->ranks++) {
            const double position = ((double)scale->ranks + 0.5) * scale->stretch - 0.5;
            GRN_TRY(grn_poll_at(scale->ctx, scale->ranks));
            GRN_TRY(reach(scale, (int64_t)position));
            sum += value_at(scale, position);
        }
        run->value = sum / (double)run->index;
    }
    return GRN_OK;
}

/* The state is whether A has edges, and so a scale to offer. */
static grn_status prepare(grn_combination *combination)
{
    GRN_SCRATCH(pool, combination->scratch->ctx);
    grn_pair_counts pairs;
    bool *has_scale;
    GRN_TRY(grn_count_pairs(combination, &combination->inputs[0], &pairs));
    GRN_NEW(combination->scratch, has_scale, 1);
    *has_scale = pairs.edges > 0;
    combination->state = has_scale;
    if (!*has_scale)
        return GRN_OK;
    ladder *scale;
    GRN_NEW(&pool, scale, 1);
    scale->ctx = pool.ctx;
    scale->count = pairs.edges;
    scale->stretch = (double)pairs.scored / (double)pairs.all;
    GRN_TRY(build_ladder(&pool, combination, scale));
    return grn_replace_scores(combination, &combination->inputs[1], replace_runs, scale, 0);
}

/* hypot is exact at any size, and several times slower. */
static double length(double x, double y)
{
    const double squares = x * x + y * y;
    return (squares > 1e-300 && squares < 1e300) || x + y == 0 ? sqrt(squares) : hypot(x, y);
}

static void score(const void *state, const grn_batch *batch)
{
    const bool has_scale = *(const bool *)state;
    const double *a = batch->scores[0], *b = batch->scores[1];
    for (int64_t i = 0; i < batch->count; i++) {
        /* Each stands in for the other where it is missing. */
        const double replaced = isnan(b[i]) ? a[i] : batch->values[1][i];
        batch->out[i] = has_scale ? length(isnan(a[i]) ? replaced : a[i], replaced) : replaced;
    }
}

static double bytes(double inputs, double pairs, bool spilled)
{
    (void)inputs;
    return sizeof(ladder) + (spilled ? 0 : pairs * sizeof(double)) +
           grn_bytes_of_visiting_scores(pairs, spilled);
}

const grn_rule grn_rule_rank_replace = {
    .name = "rank-replace",
    .summary = "Gives B the values of A by rank, then takes sqrt(A^2 + B^2).",
    .pairwise = true,
    .prepare = prepare,
    .score = score,
    .bytes = bytes,
};
