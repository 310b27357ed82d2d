#include "exec/dry_run.h"

#include "core/machine.h"
#include "core/random.h"

enum {
    STAND_INS = 16,
    STAND_IN_BYTES = 32 << 20,
    FEWEST_TIMED = 6
};
/* Sampling stops between these times, once the mean has this relative standard error. */
static const double SHORTEST = 0.5, LONGEST = 30, PRECISION = 0.07;

typedef struct {
    grn_pool *pool;
    int64_t last; /* this unit may be short, so it is neither timed nor copied */
    bool *done;
    double started, skipped;
    double count, sum, squares; /* of seconds */
    grn_unit stand_ins[STAND_INS];
    int64_t stand_in_count, stand_in_bytes;
} sample;

static grn_status take_sample(void *user, const grn_unit *unit, bool *enough)
{
    sample *taken = user;
    taken->done[unit->index] = true;
    taken->skipped += unit->skipped;
    if (unit->index == taken->last)
        return GRN_OK;
    const double seconds = unit->seconds + unit->skipped, elapsed = grn_seconds() - taken->started;
    taken->count++;
    taken->sum += seconds;
    taken->squares += seconds * seconds;
    const double squared_error = taken->squares / (taken->sum * taken->sum) - 1 / taken->count;
    *enough = elapsed > LONGEST || (elapsed > SHORTEST && taken->count >= FEWEST_TIMED &&
                                    squared_error < PRECISION * PRECISION);
    if (taken->stand_in_count == STAND_INS || taken->stand_in_bytes > STAND_IN_BYTES)
        return GRN_OK;
    char *copy;
    GRN_NEW(taken->pool, copy, unit->size);
    GRN_COPY(copy, unit->bytes, unit->size);
    taken->stand_ins[taken->stand_in_count++] = (grn_unit){.bytes = copy, .size = unit->size};
    taken->stand_in_bytes += unit->size;
    return GRN_OK;
}

static grn_status sample_stage(grn_dispatcher *dispatcher, grn_context *ctx, const grn_stage *stage)
{
    (void)dispatcher;
    GRN_SCRATCH(pool, ctx);
    sample taken = {.pool = &pool, .last = stage->units - 1, .started = grn_seconds()};
    int64_t *order;
    GRN_NEW(&pool, order, stage->units);
    GRN_NEW(&pool, taken.done, stage->units);
    order[0] = taken.last;
    grn_random_permutation(&(grn_random){0}, order + 1, taken.last);
    GRN_TRY(grn_execute_pass(
        ctx, stage,
        &(grn_pass){
            .units = order, .count = stage->units, .observe = take_sample, .user = &taken}));
    for (int64_t unit = 0; unit < stage->units; unit++) {
        if (taken.done[unit])
            continue;
        const grn_unit *stand_in = &taken.stand_ins[unit % taken.stand_in_count];
        GRN_TRY(grn_poll(ctx));
        GRN_TRY(grn_stage_deliver(stage, unit, stand_in->bytes, stand_in->size));
        taken.skipped += taken.sum / taken.count;
    }
    ctx->skipped += taken.skipped / (double)grn_stage_workers(ctx, stage, stage->units);
    return GRN_OK;
}

grn_dispatcher grn_dry_run(void)
{
    return (grn_dispatcher){.dispatch = sample_stage, .nests = true};
}
