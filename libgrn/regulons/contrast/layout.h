/* Finds a study's pseudobulks, reference and covariates from a dataset's annotations. */
#ifndef GRN_REGULONS_CONTRAST_LAYOUT_H
#define GRN_REGULONS_CONTRAST_LAYOUT_H

#include "regulons/contrast/study.h"

/* Logs what it chooses. `usable` flags the samples that can take part, and may be NULL for all. */
GRN_MUST_CHECK grn_status grn_lay_out_study(grn_pool *pool, const grn_study_request *request,
                                            const grn_dataset *data, const bool *usable,
                                            grn_study *study);

#endif
