/* What else can be said of each regulon in each sample: whether it is on, and its p-value. */
#include <math.h>

#include "io/regulons/sample_table.h"
#include "regulons/activity/constants.h"
#include "regulons/activity/thresholds.h"
#include "stats/gsl.h"
#include "stats/moderation.h"
#include "stats/screen/significance.h"

typedef struct {
    const grn_activity *activity;
    bool adjusted;
    double *values;
} testing;

static double p_value_of(double score, double freedom)
{
    if (isnan(score))
        return score;
    return isinf(freedom) ? grn_two_sided_p(score) : grn_f_tail(score * score, 1, freedom);
}

/* A unit gives [sample][column]. */
static grn_status test_samples(const void *argument, int64_t unit, grn_worker *worker)
{
    const testing *job = argument;
    const grn_activity *activity = job->activity;
    const int64_t columns = activity->columns->count, samples = activity->data->samples->count,
                  first = unit * DENSE_BLOCK, count = GRN_MIN(DENSE_BLOCK, samples - first);
    GRN_TRY(grn_worker_resize(worker, count * columns * (int64_t)sizeof(double)));
    double *row = worker->bytes;
    for (int64_t s = first; s < first + count; s++, row += columns) {
        for (int64_t column = 0; column < columns; column++)
            row[column] = p_value_of(activity->values[column * samples + s], activity->freedom);
        if (job->adjusted)
            GRN_TRY(grn_adjust_p_values(worker->pool.ctx, row, columns));
    }
    return GRN_OK;
}

static grn_status take_tests(void *argument, int64_t unit, const void *bytes, int64_t size)
{
    const testing *job = argument;
    const int64_t columns = job->activity->columns->count,
                  samples = job->activity->data->samples->count,
                  count = size / (int64_t)sizeof(double) / columns;
    const double *rows = bytes;
    for (int64_t column = 0; column < columns; column++)
        for (int64_t s = 0; s < count; s++)
            job->values[column * samples + unit * DENSE_BLOCK + s] = rows[s * columns + column];
    return GRN_OK;
}

static grn_status call_on_or_off(grn_pool *pool, const grn_activity *activity, double *values)
{
    grn_switch *switches;
    GRN_TRY(grn_find_switches(pool, activity, &switches));
    for (int64_t column = 0; column < activity->columns->count; column++) {
        const double *own = grn_activity_values(activity, column);
        for (int64_t s = 0; s < activity->data->samples->count; s++)
            *values++ = isnan(own[s]) ? own[s] : own[s] > switches[column].threshold;
    }
    return GRN_OK;
}

static grn_status measure_samples(grn_pool *pool, const grn_activity *activity,
                                  grn_call_measure measure, double **values)
{
    const int64_t samples = activity->data->samples->count;
    if (measure != GRN_CALL_ON && activity->freedom == 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_OPTION, "%s gives no p-values", activity->method);
    GRN_TRY(grn_check_budget(pool->ctx, "activities and calls", 2 * activity->columns->count,
                             samples, sizeof(double)));
    GRN_NEW(pool, *values, activity->columns->count * samples);
    if (measure == GRN_CALL_ON)
        return call_on_or_off(pool, activity, *values);
    return grn_execute(pool->ctx,
                       &(grn_stage){.name = "p-values",
                                    .units = grn_blocks(samples, DENSE_BLOCK),
                                    .local = true,
                                    .job = &(testing){activity, measure == GRN_CALL_FDR, *values},
                                    .compute = test_samples,
                                    .absorb = take_tests});
}

grn_status grn_activity_by_sample(const grn_activity *activity, grn_call_measure measure,
                                  double *values)
{
    GRN_REQUIRE(activity, grn_in_range(measure, GRN_CALL_FDR + 1) && values);
    GRN_SCRATCH(pool, activity->object.pool.ctx);
    double *found;
    GRN_TRY(measure_samples(&pool, activity, measure, &found));
    GRN_COPY(values, found, activity->columns->count * activity->data->samples->count);
    return GRN_OK;
}

grn_status grn_activity_write_by_sample(const grn_activity *activity, grn_call_measure measure,
                                        const char *path)
{
    GRN_REQUIRE(activity, grn_in_range(measure, GRN_CALL_FDR + 1) && path);
    GRN_SCRATCH(pool, activity->object.pool.ctx);
    double *found;
    GRN_TRY(measure_samples(&pool, activity, measure, &found));
    return grn_write_sample_table(activity, found, path);
}
