#include "methods/keller/timeline.h"

#include <math.h>

#include "core/order.h"

enum {
    MOST_TIMES = 2000 /* for the bandwidth; beyond it an even selection stands for them all */
};

/* `path` has room for every sample. Each link is followed only once. */
static void find_time(const grn_sample *info, int64_t sample, double *times, int64_t *path)
{
    int64_t length = 0;
    for (; isnan(times[sample]) && info[sample].series < 0 && info[sample].previous >= 0;
         sample = info[sample].previous)
        path[length++] = sample;
    if (isnan(times[sample]))
        times[sample] = info[sample].series >= 0 ? info[sample].time : 0;
    while (length-- > 0)
        times[path[length]] = times[info[path[length]].previous] + info[path[length]].step;
}

grn_status grn_timeline_init(grn_pool *pool, grn_design *design, grn_timeline *timeline)
{
    const grn_dataset *data = design->data;
    GRN_SCRATCH(scratch, pool->ctx);
    double *times;
    int64_t *path, rows = 0;
    grn_entry *entries;
    GRN_NEW(&scratch, times, data->samples->count);
    GRN_NEW(&scratch, path, data->samples->count);
    GRN_NEW(&scratch, entries, design->count);
    GRN_NEW(pool, timeline->row_times, design->count);
    GRN_NEW(pool, timeline->distinct, design->count);
    for (int64_t sample = 0; sample < data->samples->count; sample++)
        times[sample] = (double)NAN;
    for (int64_t row = 0; row < design->count; row++) {
        const int64_t sample = design->rows[row].sample;
        if (data->sample_info[sample].series < 0 &&
            !grn_sample_in_series(&data->sample_info[sample]))
            continue;
        find_time(data->sample_info, sample, times, path);
        design->rows[rows] = design->rows[row];
        timeline->row_times[rows] = times[sample];
        entries[rows++].value = -times[sample];
    }
    design->plain = design->plain && rows == design->count;
    design->count = timeline->rows = rows;
    GRN_TRY(grn_sort_descending(pool->ctx, entries, rows));
    timeline->distinct_count = 0;
    for (int64_t start = 0; start < rows; start = grn_tie_end(entries, start, rows))
        timeline->distinct[timeline->distinct_count++] = 0 - entries[start].value;
    return GRN_OK;
}

grn_status grn_timeline_bandwidth(grn_context *ctx, const grn_timeline *timeline, double *bandwidth)
{
    GRN_SCRATCH(pool, ctx);
    const int64_t all = timeline->distinct_count, step = grn_blocks(all, MOST_TIMES),
                  used = grn_blocks(all, step);
    double *squares;
    int64_t count = 0;
    GRN_NEW(&pool, squares, used * (used - 1) / 2);
    for (int64_t i = 0; i < all; i += step)
        for (int64_t j = 0; j < i; j += step)
            squares[count++] = pow(timeline->distinct[i] - timeline->distinct[j], 2);
    *bandwidth = grn_median(squares, count);
    return GRN_OK;
}

void grn_timeline_weights(const grn_timeline *timeline, double time, double bandwidth,
                          float *weights)
{
    double nearest = HUGE_VAL, total = 0;
    for (int64_t row = 0; row < timeline->rows; row++)
        nearest = fmin(nearest, pow(timeline->row_times[row] - time, 2));
    for (int64_t row = 0; row < timeline->rows; row++) {
        const double weight = exp((nearest - pow(timeline->row_times[row] - time, 2)) / bandwidth);
        weights[row] = weight > 1e-12 ? (float)weight : 0; /* denormal products would be slow */
        total += (double)weights[row];
    }
    for (int64_t row = 0; row < timeline->rows; row++)
        weights[row] = (float)((double)weights[row] / total);
}
