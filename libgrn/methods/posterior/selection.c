#include "methods/posterior/selection.h"

#include <math.h>

#include "core/poll.h"
#include "stats/blas.h"

enum {
    LINE = 16,
    COLUMNS_A_POLL = 256,
    BURN_IN_SHARE = 8
};

typedef struct grn_selector_room {
    grn_selection_task task;
    float *whole, *gram, *products, *diagonal;
} selector_room;

grn_status grn_selector_init(grn_pool *pool, int64_t candidates, int64_t rows,
                             grn_selector *selector)
{
    const int64_t count = grn_blocks(candidates, LINE) * LINE, all = 2 * count + 2;
    selector_room *room;
    GRN_NEW(pool, room, 1);
    *selector = (grn_selector){.count = count, .rows = rows, .room = room};
    GRN_NEW(pool, selector->columns, all * rows);
    GRN_NEW(pool, selector->log_odds, count);
    GRN_NEW(pool, selector->probabilities, count);
    GRN_NEW(pool, selector->coefficients, 2 * count);
    GRN_NEW(pool, room->whole, all * all);
    GRN_NEW(pool, room->gram, 4 * count * count);
    GRN_NEW(pool, room->products, 2 * count);
    GRN_NEW(pool, room->diagonal, 3 * count);
    room->task = (grn_selection_task){.count = count,
                                      .gram = room->gram,
                                      .products = room->products,
                                      .diagonal = room->diagonal,
                                      .log_odds = selector->log_odds};
    GRN_NEW(pool, room->task.factors, 2 * count * 2 * GRN_PLACES);
    GRN_NEW(pool, room->task.blocks, 3 * count);
    GRN_NEW(pool, room->task.coefficients, 2 * count);
    GRN_NEW(pool, room->task.chances, count);
    return GRN_OK;
}

/* The products of the columns, once the intercept is taken out of each. */
static grn_status form_products(grn_context *ctx, const grn_selector *selector)
{
    selector_room *room = selector->room;
    const int64_t count = selector->count, width = 2 * count, all = width + 2;
    const grn_rows columns = {selector->columns, all, selector->rows};
    for (int64_t first = 0; first < all; first += COLUMNS_A_POLL) {
        const grn_rows some = {selector->columns + first * selector->rows,
                               GRN_MIN(COLUMNS_A_POLL, all - first), selector->rows};
        GRN_TRY(grn_poll(ctx));
        grn_dot_rows(some, columns, selector->rows, room->whole + first * all, all);
    }
    const float *intercept = room->whole + (width + 1) * all;
    for (int64_t i = 0; i <= width; i++) {
        float *to = i < width ? room->gram + i * width : room->products;
        const float along = intercept[i] / intercept[width + 1];
        for (int64_t j = 0; j < width; j++)
            to[j] = room->whole[i * all + j] - along * intercept[j];
    }
    room->task.squares = room->whole[width * all + width] -
                         intercept[width] * intercept[width] / intercept[width + 1];
    for (int64_t i = 0; i < width; i++)
        room->diagonal[i] = ++room->gram[i * width + i];
    for (int64_t i = 0; i < count; i++)
        room->diagonal[width + i] = room->gram[i * width + count + i];
    return GRN_OK;
}

/* A set of k members can lie in the places in 8! / (8 - k)! ways, which must not favour it. */
static float weigh(const grn_kernels *kernels, const grn_selector *selector)
{
    int32_t members[GRN_PLACES];
    int count = 0;
    for (int place = 0; place < GRN_PLACES; place++)
        if (selector->places[place] >= 0)
            members[count++] = selector->places[place];
    return kernels->weigh_candidates(&selector->room->task, members, count,
                                     logf((float)(GRN_PLACES - count)));
}

static int32_t draw_candidate(const float *chances, int64_t count, float left)
{
    int32_t chosen = -1;
    for (int32_t i = 0; i < count && left > 0; i++) {
        chosen = chances[i] > 0 ? i : chosen;
        left -= chances[i];
    }
    return chosen;
}

/* Averaging the chances, and not the draws, resolves probabilities far below 1 / sweeps. */
static void average(const grn_selector *selector, float share)
{
    const grn_selection_task *task = &selector->room->task;
    const int64_t count = selector->count;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        const float chance = share * task->chances[i];
        selector->probabilities[i] += chance;
        selector->coefficients[i] += chance * task->coefficients[i];
        selector->coefficients[count + i] += chance * task->coefficients[count + i];
    }
}

grn_status grn_selector_run(grn_context *ctx, grn_selector *selector, double worth, int64_t sweeps,
                            grn_random *random)
{
    grn_selection_task *task = &selector->room->task;
    GRN_TRY(form_products(ctx, selector));
    task->half_rows = (float)worth / 2;
    GRN_ZERO(selector->probabilities, selector->count);
    GRN_ZERO(selector->coefficients, 2 * selector->count);
    float none = 0;
    bool known = false; /* every empty place has the same chances */
    for (int64_t sweep = -sweeps / BURN_IN_SHARE; sweep < sweeps && task->squares > 0; sweep++) {
        GRN_TRY(grn_poll(ctx));
        for (int32_t *place = selector->places; place < selector->places + GRN_PLACES; place++) {
            known = known && *place < 0;
            *place = -1;
            if (!known)
                none = weigh(ctx->settings.kernels, selector);
            if (sweep >= 0)
                average(selector, 1 / (float)sweeps);
            *place = draw_candidate(task->chances, selector->count,
                                    (float)grn_random_uniform(random) - none);
            known = *place < 0;
        }
    }
    return GRN_OK;
}
