/* The annotation that names donors or replicates. */
#ifndef GRN_REGULONS_CONTRAST_UNITS_H
#define GRN_REGULONS_CONTRAST_UNITS_H

#include "regulons/contrast/study.h"

/* Sets the study's unit and whether it is of cells, once it has its other columns. If no unit is
 * asked for, cells get the column that evidently names theirs. Fails on one that names the cells.
 */
GRN_MUST_CHECK grn_status grn_choose_unit(grn_pool *pool, const grn_dataset *data,
                                          const grn_study_request *request, grn_study *study);

#endif
