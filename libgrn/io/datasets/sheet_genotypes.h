/* Which samples a sheet says are wild types, and which are perturbed. */
#ifndef GRN_IO_DATASETS_SHEET_GENOTYPES_H
#define GRN_IO_DATASETS_SHEET_GENOTYPES_H

#include "data/dataset.h"
#include "io/datasets/sheet_rows.h"

/* Call it once the samples have their series and stimuli. `controls` are between commas; they and
 * `guide_column` may be "". */
GRN_MUST_CHECK grn_status grn_sheet_apply_genotypes(const grn_sheet *sheet, const int64_t *row_of,

                                                    grn_dataset *data);

/* Text that is the same for rows with the same perturbed genes, however those and the controls are
 * spelled. */
GRN_MUST_CHECK grn_status grn_sheet_strain(const grn_sheet *sheet, const grn_sheet_row *row,
                                           const grn_dataset *data, char strain[GRN_MESSAGE_SIZE]);

#endif
