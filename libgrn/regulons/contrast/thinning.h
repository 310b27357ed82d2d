/* Activities rise with a cell's depth, so groups that were sequenced unequally would differ in all
 * of them. Binomial thinning gives the counts that shallower sequencing would have. */
#ifndef GRN_REGULONS_CONTRAST_THINNING_H
#define GRN_REGULONS_CONTRAST_THINNING_H

#include "data/activity.h"
#include "regulons/contrast/study.h"

/* If the groups of any stratum differ in depth, replaces `*activity` by that of counts in which
 * they do not, and says so. The activity must be one of counts. */
GRN_MUST_CHECK grn_status grn_even_depths(grn_pool *pool, const grn_study *study,
                                          const grn_activity **activity);

#endif
