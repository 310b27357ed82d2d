/* Datasets that read the values of another. */
#ifndef GRN_DATA_VIEWS_H
#define GRN_DATA_VIEWS_H

#include "data/dataset.h"

/* The view of the samples whose level in `column` is flagged in `wanted`. */
GRN_MUST_CHECK grn_status grn_dataset_view_levels(grn_pool *pool, const grn_dataset *data,
                                                  const grn_annotation *column, const bool *wanted,
                                                  grn_dataset **view);

#endif
