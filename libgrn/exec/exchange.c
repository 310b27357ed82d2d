#include "exec/exchange.h"

#include "exec/record.h"

enum {
    LARGE_MESSAGE = 64 << 20
};

static grn_status direct(grn_director *director, grn_context *ctx, const grn_stage *stage)
{
    grn_relay *relay = (grn_relay *)director;
    const int64_t layout[] = {stage->units, stage->unit_size, stage->grain};
    relay->key = grn_hash_bytes(grn_hash_text(relay->key, stage->name), layout, sizeof layout);
    if (!relay->schedule)
        return grn_execute_pass(
            ctx, stage,
            &(grn_pass){.count = stage->units, .checkpoint = relay->checkpoint, .key = relay->key});

    GRN_SCRATCH(pool, ctx);
    GRN_NEW(&pool, relay->done, stage->units);
    relay->stage = stage;
    relay->left = stage->units;
    relay->pool = &pool;
    relay->message = NULL;
    relay->capacity = relay->size = 0;
    ctx->director = NULL; /* what the schedule does meanwhile is no part of this run */
    const grn_status status = relay->schedule(relay);
    ctx->director = director;
    relay->stage = NULL;
    relay->pool = NULL;
    return status;
}

void grn_relay_init(grn_relay *relay)
{
    *relay = (grn_relay){.director = {.direct = direct}};
}

static void mark_done(grn_relay *relay, int64_t unit)
{
    relay->done[unit] = true;
    relay->left--;
}

static grn_status make_room(void *user, int64_t size)
{
    grn_relay *relay = user;
    GRN_GROW(relay->pool, relay->message, relay->capacity,
             relay->size + (int64_t)sizeof(grn_record) + size);
    return GRN_OK;
}

static grn_status add_to_message(void *user, const grn_unit *unit, bool *enough)
{
    grn_relay *relay = user;
    const grn_record record = grn_record_of(relay->key, unit->index, unit->bytes, unit->size);
    const int64_t start = relay->size + (int64_t)sizeof record;
    mark_done(relay, unit->index);
    memcpy(relay->message + relay->size, &record, sizeof record);
    memcpy(relay->message + start, unit->bytes, (size_t)unit->size);
    relay->size = start + unit->size;
    *enough = relay->size >= LARGE_MESSAGE;
    return GRN_OK;
}

grn_status grn_relay_compute(grn_relay *relay, int64_t share, int64_t shares)
{
    GRN_SCRATCH(pool, relay->pool->ctx);
    const grn_stage *stage = relay->stage;
    int64_t *units, count = 0;
    GRN_NEW(&pool, units, stage->units / shares + 1);
    for (int64_t unit = 0; unit < stage->units; unit++)
        if (unit % shares == share && !relay->done[unit])
            units[count++] = unit;
    /* What a failed call did finish is done here, and must still reach the others. */
    relay->size = relay->unsent ? relay->size : 0;
    const grn_status status = grn_execute_pass(
        pool.ctx, stage,
        &(grn_pass){units, count, relay->checkpoint, relay->key, add_to_message, relay, make_room});
    relay->unsent = status != GRN_OK;
    return status;
}

static grn_status damaged(const grn_relay *relay)
{
    return GRN_FAIL(relay->pool->ctx, GRN_ERROR_FORMAT, "the message is cut short or damaged");
}

static grn_status check_record(grn_relay *relay, const grn_record *record, const void *bytes)
{
    if (!grn_record_is_intact(record, bytes))
        return damaged(relay);
    if (record->stage != relay->key || !grn_in_range(record->unit, relay->stage->units))
        return GRN_FAIL(relay->pool->ctx, GRN_ERROR_DATA,
                        "the message is from another stage or another job; every process needs "
                        "the same data, options, seed and kind of device");
    return grn_stage_fits(relay->stage, record->unit, bytes, record->size) ? GRN_OK
                                                                           : damaged(relay);
}

static grn_status take_record(grn_relay *relay, const grn_record *record, const void *bytes)
{
    if (relay->done[record->unit])
        return GRN_OK;
    GRN_TRY(grn_stage_deliver(relay->stage, record->unit, bytes, record->size));
    mark_done(relay, record->unit);
    return GRN_OK;
}

static grn_status visit_records(grn_relay *relay, const char *message, int64_t size,
                                grn_status (*visit)(grn_relay *, const grn_record *, const void *))
{
    GRN_SCRATCH(pool, relay->pool->ctx);
    char *aligned = NULL;
    grn_record record;
    for (int64_t place = 0, capacity = 0; place < size; place += record.size) {
        if (size - place < (int64_t)sizeof record)
            return damaged(relay);
        memcpy(&record, message + place, sizeof record);
        place += (int64_t)sizeof record;
        if (record.size < 0 || record.size > size - place)
            return damaged(relay);
        GRN_GROW(&pool, aligned, capacity, record.size);
        memcpy(aligned, message + place, (size_t)record.size);
        GRN_TRY(visit(relay, &record, aligned));
    }
    return GRN_OK;
}

grn_status grn_relay_absorb(grn_relay *relay, const char *message, int64_t size)
{
    GRN_TRY(visit_records(relay, message, size, check_record));
    return visit_records(relay, message, size, take_record);
}
