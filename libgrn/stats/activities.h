/* The regulator activities that a dataset's prior implies. */
#ifndef GRN_STATS_ACTIVITIES_H
#define GRN_STATS_ACTIVITIES_H

#include "data/dataset.h"

/* Solves X = P A by least squares (Arrieta-Ortiz et al. 2015), for X the genes' z-scores. Gives, by
 * gene, a value for each sample, or NULL for a gene with no edges in P. */
GRN_MUST_CHECK grn_status grn_activities(grn_pool *pool, const grn_dataset *data,
                                         const double ***activities);

#endif
