#include "exec/exchange.h"

#include "exec/record.h"

enum {
    LARGE_MESSAGE = 64 << 20
};

static grn_status dispatch(grn_dispatcher *dispatcher, grn_context *ctx, const grn_stage *stage)
{
    grn_exchange *exchange = (grn_exchange *)dispatcher;
    const int64_t layout[] = {stage->units, stage->unit_size, stage->grain};
    exchange->key =
        grn_hash_bytes(grn_hash_text(exchange->key, stage->name), layout, sizeof layout);
    if (!exchange->schedule)
        return grn_execute_pass(ctx, stage,
                                &(grn_pass){.count = stage->units,
                                            .checkpoint = exchange->checkpoint,
                                            .key = exchange->key});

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

void grn_exchange_init(grn_exchange *exchange)
{
    *exchange = (grn_exchange){.dispatcher = {.dispatch = dispatch}};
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
    const grn_status status =
        grn_execute_pass(pool.ctx, stage,
                         &(grn_pass){units, count, exchange->checkpoint, exchange->key,
                                     add_to_message, exchange, make_room});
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
