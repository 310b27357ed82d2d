#include "regulons/activity/thresholds.h"

#include <math.h>

#include "core/summary.h"
#include "io/writer.h"
#include "regulons/activity/constants.h"
#include "regulons/activity/dip.h"
#include "regulons/activity/trough.h"

int64_t grn_copy_scored(const grn_activity *activity, int64_t column, double *values)
{
    const double *all = grn_activity_values(activity, column);
    int64_t count = 0;
    for (int64_t s = 0; s < activity->data->samples->count; s++) {
        values[count] = all[s];
        count += !isnan(all[s]);
    }
    return count;
}

grn_status grn_prepare_column_room(const void *job, grn_worker *worker)
{
    const grn_activity *const *activity = job;
    double *values;
    GRN_NEW(&worker->pool, values, (*activity)->data->samples->count);
    worker->scratch = values;
    return GRN_OK;
}

static grn_status find_switch(const void *job, int64_t column, grn_worker *worker)
{
    const grn_activity *const *activity = job;
    grn_switch *found = worker->bytes;
    double *values = worker->scratch;
    const int64_t count = grn_copy_scored(*activity, column, values);
    const grn_spread spread = grn_spread_of(values, count);
    grn_dip dip;
    if (spread.deviation == 0) {
        *found = (grn_switch){.threshold = grn_range_of(values, count).high, .modes = 1};
        return GRN_OK;
    }
    GRN_TRY(grn_find_dip(worker->pool.ctx, values, count, &dip));
    found->modes = 1 + grn_dip_is_significant(dip);
    found->threshold = found->modes > 1 ? grn_find_trough(values, count)
                                        : spread.mean + ON_DEVIATIONS * spread.deviation *
                                                            sqrt(1 - 1 / (double)count);
    int64_t on = 0;
    for (int64_t s = 0; s < count; s++)
        on += values[s] > found->threshold;
    found->share_on = (double)on / (double)count;
    return GRN_OK;
}

grn_status grn_find_switches(grn_pool *pool, const grn_activity *activity, grn_switch **switches)
{
    GRN_NEW(pool, *switches, activity->columns->count);
    return grn_execute(pool->ctx, &(grn_stage){.name = "thresholds",
                                               .units = activity->columns->count,
                                               .local = true,
                                               .job = (void *)&activity,
                                               .prepare = grn_prepare_column_room,
                                               .compute = find_switch,
                                               .output = *switches,
                                               .unit_size = sizeof **switches});
}

grn_status grn_activity_thresholds(const grn_activity *activity, double *thresholds)
{
    GRN_REQUIRE(activity, thresholds);
    GRN_SCRATCH(pool, activity->object.pool.ctx);
    grn_switch *switches;
    GRN_TRY(grn_find_switches(&pool, activity, &switches));
    for (int64_t column = 0; column < activity->columns->count; column++)
        thresholds[column] = switches[column].threshold;
    return GRN_OK;
}

grn_status grn_activity_write_thresholds(const grn_activity *activity, const char *path)
{
    static const char *const HEADER[] = {"regulator", "members",   "scored",
                                         "modes",     "threshold", "share_on"};
    GRN_REQUIRE(activity, path);
    GRN_SCRATCH(pool, activity->object.pool.ctx);
    grn_switch *switches;
    grn_writer *writer;
    GRN_TRY(grn_writer_open(&pool, path, &writer));
    GRN_TRY(grn_find_switches(&pool, activity, &switches));
    for (int64_t i = 0; i < GRN_COUNT(HEADER); i++)
        grn_write_text(writer, HEADER[i]);
    GRN_TRY(grn_writer_end_row(writer));
    for (int64_t column = 0; column < activity->columns->count; column++) {
        const int64_t members = activity->regulons->items[activity->regulon_of[column]].count;
        grn_write_text(writer, activity->columns->items[column]);
        grn_write_number(writer, (double)members);
        grn_write_number(writer, (double)activity->measured[column]);
        grn_write_number(writer, (double)switches[column].modes);
        grn_write_number(writer, switches[column].threshold);
        grn_write_number(writer, switches[column].share_on);
        GRN_TRY(grn_writer_end_row(writer));
    }
    return grn_writer_commit(writer);
}
