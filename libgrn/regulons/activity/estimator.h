/* Estimating activities, for the rest of the library. */
#ifndef GRN_REGULONS_ACTIVITY_ESTIMATOR_H
#define GRN_REGULONS_ACTIVITY_ESTIMATOR_H

#include "data/activity.h"

/* Scores the regulons of `earlier` in other data, by the same method and options. */
GRN_MUST_CHECK grn_status grn_estimate_again(grn_pool *pool, const grn_activity *earlier,
                                             const grn_dataset *data,
                                             const grn_activity **activity);

#endif
