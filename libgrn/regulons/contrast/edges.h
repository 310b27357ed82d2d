/* Edges whose target follows its regulator more closely in one group than in another. */
#ifndef GRN_REGULONS_CONTRAST_EDGES_H
#define GRN_REGULONS_CONTRAST_EDGES_H

#include "data/regulons.h"
#include "regulons/contrast/differences.h"
#include "regulons/contrast/study.h"
#include "stats/measurement.h"

GRN_MUST_CHECK grn_status grn_compare_edges(grn_pool *pool, const grn_study_request *request,
                                            const grn_regulons *regulons,
                                            const grn_measurement *measurement,
                                            grn_differences *table);

#endif
