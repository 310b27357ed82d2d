/* The annotation that names donors or replicates. */
#ifndef GRN_REGULONS_CONTRAST_UNITS_H
#define GRN_REGULONS_CONTRAST_UNITS_H

#include "regulons/contrast/study.h"

/* Sets the study's unit, once it has its other columns. With an empty `name`, cells get the column
 * that evidently names their units, if there is one. Fails on a column that names the cells. */
GRN_MUST_CHECK grn_status grn_choose_unit(grn_pool *pool, const grn_dataset *data, const char *name,
                                          grn_study *study);

#endif
