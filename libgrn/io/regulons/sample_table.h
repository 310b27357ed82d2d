/* A table with a header of regulons after the corner "sample", and a row for each sample. */
#ifndef GRN_IO_REGULONS_SAMPLE_TABLE_H
#define GRN_IO_REGULONS_SAMPLE_TABLE_H

#include "data/activity.h"

/* `values` are laid out as the activity's own are. */
GRN_MUST_CHECK grn_status grn_write_sample_table(const grn_activity *activity, const double *values,
                                                 const char *path);

#endif
