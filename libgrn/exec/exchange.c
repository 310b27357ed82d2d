#include "exec/exchange.h"

#include "exec/checkpoint.h"

enum {
    LARGE_MESSAGE = 64 << 20
};

static void begin_step(grn_dispatcher *dispatcher, uint64_t key, const char *changed)
{
    grn_exchange *exchange = (grn_exchange *)dispatcher;
    exchange->key = key;
    exchange->changed = changed;
    if (!exchange->chain || !changed || changed == exchange->noted)
        return;
    exchange->noted = changed;
    grn_log(exchange->ctx, GRN_LOG_NOTE,
            "%s has changed since that checkpoint was begun, so its units are computed again",
            changed);
}

static uint64_t next_key(uint64_t key, const grn_stage *stage)
{
    const int64_t layout[] = {stage->units, stage->unit_size, stage->grain};
    return grn_hash_bytes(grn_hash_text(key, stage->name), layout, sizeof layout);
}

static grn_pass whole_pass(const grn_exchange *exchange, const grn_stage *stage)
{
    return (grn_pass){.count = stage->units,
                      .checkpoint = exchange->checkpoint,
                      .key = exchange->key,
                      .key_in_format_1 = exchange->changed ? 0 : exchange->chain};
}

static grn_status dispatch(grn_dispatcher *dispatcher, grn_context *ctx, const grn_stage *stage)
{
    grn_exchange *exchange = (grn_exchange *)dispatcher;
    exchange->key = next_key(exchange->key, stage);
    if (exchange->chain)
        exchange->chain = next_key(exchange->chain, stage);
    if (!exchange->schedule) {
        const grn_pass pass = whole_pass(exchange, stage);
        return grn_execute_pass(ctx, stage, &pass);
    }

    GRN_SCRATCH(pool, ctx);
    GRN_NEW(&pool, exchange->done, stage->units);
    exchange->stage = stage;
    exchange->left = stage->units;
    exchange->pool = &pool;
    exchange->message = NULL;
    exchange->capacity = exchange->size = 0;
    ctx->dispatcher = NULL; /* what the schedule does meanwhile is no part of this run */
    const grn_status status = exchange->schedule(exchange);
    ctx->dispatcher = dispatcher;
    exchange->stage = NULL;
    exchange->pool = NULL;
    return status;
}

void grn_exchange_init(grn_exchange *exchange, grn_context *ctx)
{
    *exchange =
        (grn_exchange){.dispatcher = {.dispatch = dispatch, .begin_step = begin_step}, .ctx = ctx};
}

void grn_exchange_start(grn_exchange *exchange, bool on_device)
{
    const grn_fingerprint *first =
        exchange->checkpoint ? grn_checkpoint_format_1(exchange->checkpoint) : NULL;
    exchange->chain = first ? grn_hash_bytes(on_device, first, sizeof *first) : 0;
}

static void mark_done(grn_exchange *exchange, int64_t unit)
{
    exchange->done[unit] = true;
    exchange->left--;
}

static grn_status make_room(void *user, int64_t size)
{
    grn_exchange *exchange = user;
    GRN_GROW(exchange->pool, exchange->message, exchange->capacity,
             exchange->size + (int64_t)sizeof(grn_record) + size);
    return GRN_OK;
}

static grn_status add_to_message(void *user, const grn_unit *unit, bool *enough)
{
    grn_exchange *exchange = user;
    const grn_record record = grn_record_of(exchange->key, unit->index, unit->bytes, unit->size);
    const int64_t start = exchange->size + (int64_t)sizeof record;
    mark_done(exchange, unit->index);
    memcpy(exchange->message + exchange->size, &record, sizeof record);
    memcpy(exchange->message + start, unit->bytes, (size_t)unit->size);
    exchange->size = start + unit->size;
    *enough = exchange->size >= LARGE_MESSAGE;
    return GRN_OK;
}

grn_status grn_exchange_compute(grn_exchange *exchange, int64_t share, int64_t shares)
{
    GRN_SCRATCH(pool, exchange->pool->ctx);
    const grn_stage *stage = exchange->stage;
    int64_t *units, count = 0;
    GRN_NEW(&pool, units, stage->units / shares + 1);
    for (int64_t unit = 0; unit < stage->units; unit++)
        if (unit % shares == share && !exchange->done[unit])
            units[count++] = unit;
    /* What a failed call did finish is done here, and must still reach the others. */
    exchange->size = exchange->unsent ? exchange->size : 0;
    grn_pass pass = whole_pass(exchange, stage);
    pass.units = units;
    pass.count = count;
    pass.observe = add_to_message;
    pass.reserve = make_room;
    pass.user = exchange;
    const grn_status status = grn_execute_pass(pool.ctx, stage, &pass);
    exchange->unsent = status != GRN_OK;
    return status;
}

static grn_status damaged(const grn_exchange *exchange)
{
    return GRN_FAIL(exchange->pool->ctx, GRN_ERROR_FORMAT, "the message is cut short or damaged");
}

static grn_status check_record(grn_exchange *exchange, const grn_record *record, const void *bytes)
{
    if (!grn_record_is_intact(record, bytes))
        return damaged(exchange);
    if (record->stage != exchange->key || !grn_in_range(record->unit, exchange->stage->units))
        return GRN_FAIL(exchange->pool->ctx, GRN_ERROR_DATA,
                        "the message is from another stage or another job; every process needs "
                        "the same data, options, seed and kind of device");
    return grn_stage_fits(exchange->stage, record->unit, bytes, record->size) ? GRN_OK
                                                                              : damaged(exchange);
}

static grn_status take_record(grn_exchange *exchange, const grn_record *record, const void *bytes)
{
    if (exchange->done[record->unit])
        return GRN_OK;
    GRN_TRY(grn_stage_deliver(exchange->stage, record->unit, bytes, record->size));
    mark_done(exchange, record->unit);
    return GRN_OK;
}

static grn_status visit_records(grn_exchange *exchange, const char *message, int64_t size,
                                grn_status (*visit)(grn_exchange *, const grn_record *,
                                                    const void *))
{
    GRN_SCRATCH(pool, exchange->pool->ctx);
    char *aligned = NULL;
    grn_record record;
    for (int64_t place = 0, capacity = 0; place < size; place += record.size) {
        if (size - place < (int64_t)sizeof record)
            return damaged(exchange);
        memcpy(&record, message + place, sizeof record);
        place += (int64_t)sizeof record;
        if (record.size < 0 || record.size > size - place)
            return damaged(exchange);
        GRN_GROW(&pool, aligned, capacity, record.size);
        memcpy(aligned, message + place, (size_t)record.size);
        GRN_TRY(visit(exchange, &record, aligned));
    }
    return GRN_OK;
}

grn_status grn_exchange_absorb(grn_exchange *exchange, const char *message, int64_t size)
{
    GRN_TRY(visit_records(exchange, message, size, check_record));
    return visit_records(exchange, message, size, take_record);
}
