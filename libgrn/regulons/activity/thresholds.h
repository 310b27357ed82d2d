/* Where each regulon turns on, by SCENIC's rule without its random draws. */
#ifndef GRN_REGULONS_ACTIVITY_THRESHOLDS_H
#define GRN_REGULONS_ACTIVITY_THRESHOLDS_H

#include "data/activity.h"
#include "exec/executor.h"

typedef struct grn_switch {
    double threshold, share_on;
    int64_t modes; /* 1, or 2 for more than that */
} grn_switch;

/* One for each column. */
GRN_MUST_CHECK grn_status grn_find_switches(grn_pool *pool, const grn_activity *activity,
                                            grn_switch **switches);

/* Copies a column without the samples that have no activity, and says how many are left. */
int64_t grn_copy_scored(const grn_activity *activity, int64_t column, double *values);

/* A stage's `prepare` for a job that starts with a pointer to its activity. The scratch is room for
 * one column. */
GRN_MUST_CHECK grn_status grn_prepare_column_room(const void *job, grn_worker *worker);

#endif
