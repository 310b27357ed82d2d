/* Regulators whose activity differs between groups. */
#ifndef GRN_REGULONS_CONTRAST_REGULATORS_H
#define GRN_REGULONS_CONTRAST_REGULATORS_H

#include "data/activity.h"
#include "regulons/contrast/differences.h"
#include "regulons/contrast/study.h"

GRN_MUST_CHECK grn_status grn_compare_regulators(grn_pool *pool, const grn_study_request *request,
                                                 const grn_activity *activity,
                                                 grn_differences *table);

#endif
