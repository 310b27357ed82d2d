/* From the samples' times, and what else is known of them, to series. */
#ifndef GRN_IO_DATASETS_SERIES_H
#define GRN_IO_DATASETS_SERIES_H

#include "data/dataset.h"

typedef struct grn_courses {
    const double *times; /* by sample */
    int64_t *groups;     /* by sample: its series, from 0 and fewer than the samples; or -1 */
} grn_courses;

/* Starts a new group wherever time falls, or rises if it mostly falls. Times that never repeat and
 * are in no order are one group. */
GRN_MUST_CHECK grn_status grn_group_by_order(grn_pool *pool, int64_t count, grn_courses *courses);

/* Splits the groups into arms, by those of `columns` that set time courses apart. `named` is the
 * option series-column. */
GRN_MUST_CHECK grn_status grn_split_arms(grn_dataset *data, const grn_annotations *columns,
                                         const char *named, grn_courses *courses);

GRN_MUST_CHECK grn_status grn_add_courses(grn_dataset *data, const grn_courses *courses);

/* Makes series of `count` samples from `first` on, a new one wherever time falls. */
GRN_MUST_CHECK grn_status grn_add_series_by_time(grn_dataset *dataset, int64_t first,
                                                 const double *times, int64_t count);

#endif
