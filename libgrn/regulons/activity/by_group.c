/* What can be said of each regulon in each group of samples. */
#include <math.h>

#include "core/poll.h"
#include "core/summary.h"
#include "data/activity.h"
#include "data/groups.h"

grn_status grn_activity_by_group(const grn_activity *activity, const grn_grouping *grouping,
                                 grn_group_measure measure, double *values)
{
    GRN_REQUIRE(activity, grouping && grouping->data == activity->data && values &&
                              grn_in_range(measure, GRN_GROUP_SCALED_MEAN + 1));
    GRN_SCRATCH(pool, activity->object.pool.ctx);
    const int64_t columns = activity->columns->count, levels = grouping->column->level_count;
    double *scored, *sums, *sizes;
    GRN_NEW(&pool, scored, activity->data->samples->count);
    GRN_NEW(&pool, sums, levels + 1);
    GRN_NEW(&pool, sizes, levels + 1);
    for (int64_t column = 0; column < columns; column++) {
        const double *own = grn_activity_values(activity, column);
        int64_t count = 0;
        GRN_ZERO(sums, levels + 1);
        GRN_ZERO(sizes, levels + 1);
        for (int64_t s = 0; s < activity->data->samples->count; s++) {
            if (isnan(own[s]))
                continue;
            sums[grouping->column->codes[s] + 1] += scored[count++] = own[s];
            sizes[grouping->column->codes[s] + 1]++;
        }
        const grn_spread spread = grn_spread_of(scored, count);
        for (int64_t group = 0; group < grouping->counts.count; group++) {
            const int64_t level = grouping->counts.levels[group] + 1;
            const double mean = sums[level] / sizes[level];
            values[group * columns + column] =
                measure == GRN_GROUP_MEAN ? mean : grn_z_score(mean, spread);
        }
    }
    return GRN_OK;
}
