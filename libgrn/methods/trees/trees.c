#include "methods/trees/trees.h"

#include <math.h>

#include "core/poll.h"

enum {
    MAX_BINS = 256,
    DRAWS_A_WORD = 3,
    SPARSE_SHARE = 2 /* a predictor is sparse if less than half of it is outside one bin */
};
/* Responses become whole numbers, so that sums are exact in any order. This bounds a node's sum
 * eight times short of overflow, which leaves room for outliers that are drawn many times. */
static const double WHOLE_SUM = 1 << 28;

/* Bins share the distinct values about equally. The commonest value has one to itself, so that the
 * zeros of a sparse gene stay apart. Returns that value's place in `bin_of`. */
static int64_t name_bins(int32_t *bin_of, int64_t rows, int64_t bins, int32_t *bin_count)
{
    int64_t distinct = 0, common = 0;
    for (int64_t rank = 0; rank < 2 * rows; rank++) {
        distinct += bin_of[rank] > 0;
        common = bin_of[rank] > bin_of[common] ? rank : common;
    }
    const bool apart = bin_of[common] > 1;
    const int64_t shared = distinct <= bins ? distinct : bins - (int64_t)2 * apart;
    for (int64_t rank = 0, seen = 0, last = -1; seen < distinct; rank++) {
        if (bin_of[rank] == 0)
            continue;
        const int64_t group =
            seen++ * shared / distinct + (apart ? (rank >= common) + (rank > common) : 0);
        *bin_count += group != last;
        bin_of[rank] = *bin_count - 1;
        last = group;
    }
    return common;
}

grn_status grn_predictor_init(grn_pool *pool, const double *ranks, int64_t rows, int64_t bins,
                              grn_predictor *predictor)
{
    GRN_SCRATCH(scratch, pool->ctx);
    uint8_t *labels;
    int32_t *bin_of; /* by rank + rows; at first, how many values have it */
    GRN_NEW(pool, labels, rows);
    GRN_NEW(&scratch, bin_of, 2 * rows);
    for (int64_t row = 0; row < rows; row++)
        bin_of[(int64_t)ranks[row] + rows]++;
    *predictor = (grn_predictor){.bins = labels, .rare_count = INT64_MAX};
    predictor->common_bin = bin_of[name_bins(bin_of, rows, bins, &predictor->bin_count)];
    int64_t others = 0;
    for (int64_t row = 0; row < rows; row++) {
        labels[row] = (uint8_t)bin_of[(int64_t)ranks[row] + rows];
        others += labels[row] != predictor->common_bin;
    }
    if (others * SPARSE_SHARE >= rows)
        return GRN_OK;

    uint32_t *rare;
    GRN_NEW(pool, rare, others);
    predictor->rare = rare;
    predictor->rare_count = others;
    int64_t next[MAX_BINS + 1] = {0};
    for (int64_t row = 0; row < rows; row++)
        next[labels[row] + 1] += labels[row] != predictor->common_bin;
    for (int bin = 1; bin < MAX_BINS; bin++)
        next[bin] += next[bin - 1];
    for (uint32_t row = 0; row < rows; row++)
        if (labels[row] != predictor->common_bin)
            rare[next[labels[row]]++] = row << 8 | labels[row];
    return GRN_OK;
}

typedef struct {
    int32_t *rows;
    int64_t count, total, depth;
} node;

typedef struct grn_tree_room {
    grn_context *ctx;
    grn_split_task task;
    int64_t predictor_count, rows;
    int64_t fewest_rare; /* of any predictor: a larger node gains from the sparse path */
    double scale;
    int32_t *deck; /* the predictors allowed, in some order */
    int64_t deck_size;
    int32_t *order, *spare, *quantised; /* the last are the responses as whole numbers */
    int64_t *tallies, *present;
    node *waiting;
} tree_room;

grn_status grn_grower_init(grn_pool *pool, const grn_predictor *predictors, int64_t count,
                           int64_t rows, int64_t total_weight, grn_grower *grower)
{
    tree_room *room;
    GRN_NEW(pool, room, 1);
    *room = (tree_room){.ctx = pool->ctx,
                        .task.predictors = predictors,
                        .predictor_count = count,
                        .rows = rows,
                        .fewest_rare = INT64_MAX,
                        .scale = WHOLE_SUM / (double)total_weight};
    for (int64_t i = 0; i < count; i++)
        room->fewest_rare = GRN_MIN(room->fewest_rare, predictors[i].rare_count);
    GRN_NEW(pool, room->task.histogram, (int64_t)MAX_BINS * GRN_SPLIT_LANES);
    GRN_NEW(pool, room->task.table, (int64_t)GRN_SMALL_NODE * GRN_SPLIT_LANES);
    GRN_NEW(pool, room->deck, count);
    GRN_NEW(pool, room->order, rows + 1);
    GRN_NEW(pool, room->spare, rows + 1);
    GRN_NEW(pool, room->quantised, rows);
    GRN_NEW(pool, room->tallies, rows);
    GRN_NEW(pool, room->present, rows);
    GRN_NEW(pool, room->waiting, rows + 1);
    room->task.tallies = room->tallies;
    GRN_NEW(pool, grower->responses, rows);
    GRN_NEW(pool, grower->weights, rows);
    GRN_NEW(pool, grower->importances, count);
    grower->room = room;
    return GRN_OK;
}

void grn_grower_start(grn_grower *grower, grn_random random, int64_t barred)
{
    tree_room *room = grower->room;
    grower->random = random;
    GRN_ZERO(grower->importances, room->predictor_count);
    room->deck_size = 0;
    for (int32_t predictor = 0; predictor < room->predictor_count; predictor++)
        if (predictor != barred)
            room->deck[room->deck_size++] = predictor;
}

/* Shuffles `count` more cards into place, from `first`. What is left of one draw makes the next. */
static void draw(grn_grower *grower, int64_t first, int64_t count)
{
    int32_t *deck = grower->room->deck;
    uint64_t bits = 0;
    for (int64_t i = first, left = 0; i < first + count; i++, left--) {
        if (left == 0) {
            bits = grn_random_bits(&grower->random);
            left = DRAWS_A_WORD;
        }
        const __uint128_t product = (__uint128_t)bits * (uint64_t)(grower->room->deck_size - i);
        const int64_t other = i + (int64_t)(product >> 64);
        const int32_t card = deck[other];
        bits = (uint64_t)product;
        deck[other] = deck[i];
        deck[i] = card;
    }
}

static float gain_of(int64_t left, int64_t total)
{
    const double weight = grn_tally_weight(left), all = grn_tally_weight(total);
    const double excess = grn_tally_sum(left) * all - grn_tally_sum(total) * weight;
    return weight > 0 && weight < all ? (float)(excess * excess / (weight * (all - weight) * all))
                                      : 0;
}

static grn_split split_at_random(grn_grower *grower, const int32_t *candidates, int count)
{
    const grn_split_task *task = &grower->room->task;
    grn_split best = {.predictor = -1};
    for (int k = 0; k < count; k++) {
        const uint8_t *bins = task->predictors[candidates[k]].bins;
        int32_t low = MAX_BINS, high = 0;
        for (int64_t i = 0; i < task->count; i++) {
            low = GRN_MIN(low, bins[task->rows[i]]);
            high = GRN_MAX(high, bins[task->rows[i]]);
        }
        if (low == high)
            continue;
        const int32_t cut = low + (int32_t)grn_random_below(&grower->random, high - low);
        int64_t left = 0;
        for (int64_t i = 0; i < task->count; i++)
            left += task->tallies[task->rows[i]] & -(int64_t)(bins[task->rows[i]] <= cut);
        const float gain = gain_of(left, task->total);
        if (gain > best.gain)
            best = (grn_split){gain, candidates[k], cut};
    }
    return best;
}

static void mark(tree_room *room, node at, bool present)
{
    for (const int32_t *row = at.rows; row < at.rows + at.count; row++)
        room->present[*row] = present ? room->tallies[*row] : 0;
}

static grn_split find_split(grn_grower *grower, node at, const grn_tree_settings *settings)
{
    tree_room *room = grower->room;
    const grn_kernels *kernels = room->ctx->settings.kernels;
    /* Any predictor that tells two rows apart is as good as another. */
    const bool pair = at.count == 2, small = at.count <= GRN_SMALL_NODE;
    const bool plain = pair || settings->random_cuts;
    const int64_t wanted = pair ? 1 : settings->candidates;
    if (!room->task.present && !plain && !small && GRN_SPARSE_GAIN * at.count > room->fewest_rare) {
        mark(room, at, true);
        room->task.present = room->present;
    }
    room->task.rows = at.rows;
    room->task.count = at.count;
    room->task.total = at.total;
    grn_split best = {.predictor = -1};
    for (int64_t drawn = 0, count;
         drawn < room->deck_size && (drawn < wanted || best.predictor < 0); drawn += count) {
        count = GRN_MIN(GRN_MIN(drawn < wanted ? wanted - drawn : wanted, GRN_SPLIT_LANES),
                        room->deck_size - drawn);
        draw(grower, drawn, count);
        const int32_t *candidates = room->deck + drawn;
        const grn_split split =
            plain ? split_at_random(grower, candidates, (int)count)
                  : (small ? kernels->split_by_pairs
                           : kernels->split_by_histogram)(&room->task, candidates, (int)count);
        if (split.gain > best.gain)
            best = split;
    }
    return best;
}

static bool is_pure(const tree_room *room, node at)
{
    for (int64_t i = 1; i < at.count; i++)
        if (room->quantised[at.rows[i]] != room->quantised[at.rows[0]])
            return false;
    return true;
}

/* Keeps the rows in order on both sides, so that a large node reads memory in order. The larger
 * child is the second. */
static void divide(tree_room *room, node at, grn_split split, node children[2])
{
    const uint8_t *bins = room->task.predictors[split.predictor].bins;
    int32_t *restrict right_rows = room->spare;
    int64_t left = 0, total = 0;
    for (int64_t i = 0; i < at.count; i++) {
        const int32_t row = at.rows[i];
        const bool goes_left = bins[row] <= split.cut;
        at.rows[left] = right_rows[i - left] = row;
        total += room->tallies[row] & -(int64_t)goes_left;
        left += goes_left;
    }
    GRN_COPY(at.rows + left, right_rows, at.count - left);
    const bool left_is_larger = 2 * left > at.count;
    children[left_is_larger] = (node){at.rows, left, total, at.depth + 1};
    children[!left_is_larger] =
        (node){at.rows + left, at.count - left, at.total - total, at.depth + 1};
}

static node plant(grn_grower *grower, bool every_row)
{
    tree_room *room = grower->room;
    const float scale = (float)room->scale;
    node root = {.rows = room->order};
    for (int64_t row = 0; row < room->rows; row++)
        room->quantised[row] = (int32_t)(grower->responses[row] * scale);
    for (int32_t row = 0; row < room->rows; row++) {
        root.total += room->tallies[row] =
            grn_tally(grower->weights[row], grower->weights[row] * room->quantised[row]);
        root.rows[root.count] = row;
        root.count += every_row | (grower->weights[row] > 0);
    }
    return root;
}

grn_status grn_grow_tree(grn_grower *grower, const grn_tree_settings *settings)
{
    tree_room *room = grower->room;
    const double unit = 1 / (room->scale * room->scale);
    node *waiting = room->waiting;
    GRN_TRY(grn_poll(room->ctx));
    waiting[0] = plant(grower, settings->leaf != NULL);
    for (int64_t count = 1; count-- > 0;) {
        const node at = waiting[count];
        if (at.count > GRN_POLL_INTERVAL)
            GRN_TRY(grn_poll(room->ctx));
        const grn_split split = at.depth < settings->depth && !is_pure(room, at)
                                    ? find_split(grower, at, settings)
                                    : (grn_split){.predictor = -1};
        if (split.predictor >= 0) {
            grower->importances[split.predictor] += (double)split.gain * unit;
            divide(room, at, split, waiting + count);
            /* Sparse genes peel a few rows off at a time, so the larger child keeps its marks. */
            if (room->task.present)
                mark(room, waiting[count], false);
            count += 2;
            continue;
        }
        if (room->task.present)
            mark(room, at, false);
        room->task.present = NULL;
        if (settings->leaf)
            settings->leaf(settings->user, at.rows, at.count,
                           grn_tally_sum(at.total) / room->scale /
                               GRN_MAX(grn_tally_weight(at.total), 1));
    }
    return GRN_OK;
}
