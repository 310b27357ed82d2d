/* What can be said of each regulon in each group of samples. */
#include <math.h>

#include "core/order.h"
#include "core/summary.h"
#include "data/groups.h"
#include "io/writer.h"
#include "regulons/activity/thresholds.h"

enum {
    MEASURES = GRN_GROUP_SHARE_ON + 1
};

typedef struct {
    const grn_activity *activity; /* first, for grn_prepare_column_room() */
    const grn_grouping *grouping;
    grn_group_measure measure;
    grn_switch *switches; /* only for the share that is on */
    int64_t *group_of;    /* by sample; those in no group make one more */
    double *sizes;        /* by group: its samples that were scored */
} grouped;

/* The Jensen-Shannon divergence of a regulon's shares p from a group's shares q is ln 2, less what
 * the samples that are in both take off. */
static void find_specificity(const grouped *job, const double *values, double *results)
{
    const int64_t samples = job->activity->data->samples->count;
    double total = 0;
    for (int64_t s = 0; s < samples; s++)
        total += values[s] > 0 ? values[s] : 0;
    for (int64_t s = 0; s < samples; s++) {
        const double p = values[s] / total, q = 1 / job->sizes[job->group_of[s]];
        if (values[s] > 0 && p > 0)
            results[job->group_of[s]] += (p * log(p / (p + q)) - q * log1p(p / q)) / 2;
    }
    for (int64_t group = 0; group < job->grouping->counts.count; group++)
        results[group] =
            job->sizes[group] > 0 ? 1 - sqrt(fmax(M_LN2 + results[group], 0)) : (double)NAN;
}

static grn_status measure_column(const void *argument, int64_t column, grn_worker *worker)
{
    const grouped *job = argument;
    const double *values = grn_activity_values(job->activity, column);
    double *results = worker->bytes;
    if (job->measure == GRN_GROUP_SPECIFICITY) {
        find_specificity(job, values, results);
        return GRN_OK;
    }
    grn_spread spread = {0, 1};
    if (job->measure == GRN_GROUP_SCALED_MEAN)
        spread =
            grn_spread_of(worker->scratch, grn_copy_scored(job->activity, column, worker->scratch));
    for (int64_t s = 0; s < job->activity->data->samples->count; s++)
        if (!isnan(values[s]))
            results[job->group_of[s]] += job->switches ? values[s] > job->switches[column].threshold
                                                       : grn_z_score(values[s], spread);
    for (int64_t group = 0; group < job->grouping->counts.count; group++)
        results[group] /= job->sizes[group];
    return GRN_OK;
}

static grn_status place_samples(grn_pool *pool, grouped *job)
{
    const grn_annotation *column = job->grouping->column;
    const grn_level_counts *counts = &job->grouping->counts;
    GRN_NEW(pool, job->group_of, column->count);
    GRN_NEW(pool, job->sizes, counts->count + 1);
    GRN_TRY(grn_grouping_copy_groups(job->grouping, job->group_of));
    for (int64_t s = 0; s < column->count; s++) {
        if (job->group_of[s] < 0)
            job->group_of[s] = counts->count;
        /* A sample has a value in every column, or in none. */
        job->sizes[job->group_of[s]] += !isnan(job->activity->values[s]);
    }
    return GRN_OK;
}

grn_status grn_activity_by_group(const grn_activity *activity, const grn_grouping *grouping,
                                 grn_group_measure measure, double *values)
{
    GRN_REQUIRE(activity, grouping && grouping->data == activity->data &&
                              grn_in_range(measure, MEASURES) && values);
    GRN_SCRATCH(pool, activity->object.pool.ctx);
    const int64_t columns = activity->columns->count, groups = grouping->counts.count;
    grouped job = {.activity = activity, .grouping = grouping, .measure = measure};
    double *results;
    GRN_TRY(place_samples(&pool, &job));
    if (measure == GRN_GROUP_SHARE_ON)
        GRN_TRY(grn_find_switches(&pool, activity, &job.switches));
    GRN_NEW(&pool, results, columns * (groups + 1));
    GRN_TRY(
        grn_execute(pool.ctx, &(grn_stage){.name = "groups",
                                           .units = columns,
                                           .local = true,
                                           .job = &job,
                                           .prepare = grn_prepare_column_room,
                                           .compute = measure_column,
                                           .output = results,
                                           .unit_size = (groups + 1) * (int64_t)sizeof *results}));
    for (int64_t group = 0; group < groups; group++)
        for (int64_t column = 0; column < columns; column++)
            values[group * columns + column] = results[column * (groups + 1) + group];
    return GRN_OK;
}

/* `by_name` settles ties. */
static grn_status write_group(grn_writer *writer, const grn_activity *activity, const char *name,
                              double *const measures[MEASURES], int64_t first,
                              const int64_t *by_name)
{
    GRN_SCRATCH(pool, activity->object.pool.ctx);
    const int64_t columns = activity->columns->count;
    grn_entry *order;
    GRN_NEW(&pool, order, columns);
    for (int64_t i = 0; i < columns; i++) {
        const double scaled = measures[GRN_GROUP_SCALED_MEAN][first + by_name[i]];
        order[i] = (grn_entry){isnan(scaled) ? 0 : scaled, by_name[i]};
    }
    GRN_TRY(grn_sort_descending(pool.ctx, order, columns));
    for (int64_t i = 0; i < columns; i++) {
        grn_write_cell(writer, name);
        grn_write_text(writer, activity->columns->items[order[i].index]);
        for (int measure = 0; measure < MEASURES; measure++)
            grn_write_number(writer, measures[measure][first + order[i].index]);
        GRN_TRY(grn_writer_end_row(writer));
    }
    return GRN_OK;
}

grn_status grn_activity_write_by_group(const grn_activity *activity, const grn_grouping *grouping,
                                       const char *path)
{
    static const char *const HEADER[] = {"group",       "regulator",   "mean",
                                         "scaled_mean", "specificity", "share_on"};
    GRN_REQUIRE(activity, grouping && path);
    GRN_SCRATCH(pool, activity->object.pool.ctx);
    const int64_t columns = activity->columns->count, groups = grouping->counts.count;
    double *measures[MEASURES];
    int64_t *by_name;
    grn_writer *writer;
    for (int measure = 0; measure < MEASURES; measure++) {
        GRN_NEW(&pool, measures[measure], groups * columns);
        GRN_TRY(grn_activity_by_group(activity, grouping, (grn_group_measure)measure,
                                      measures[measure]));
    }
    GRN_TRY(grn_names_sorted(&pool, activity->columns, &by_name));
    GRN_TRY(grn_writer_open(&pool, path, &writer));
    for (int64_t i = 0; i < GRN_COUNT(HEADER); i++)
        grn_write_text(writer, HEADER[i]);
    GRN_TRY(grn_writer_end_row(writer));
    for (int64_t group = 0; group < groups; group++)
        GRN_TRY(write_group(writer, activity, grouping->names->items[group], measures,
                            group * columns, by_name));
    return grn_writer_commit(writer);
}
