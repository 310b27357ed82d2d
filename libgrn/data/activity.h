/* The inside of an activity. */
#ifndef GRN_DATA_ACTIVITY_H
#define GRN_DATA_ACTIVITY_H

#include <grn/activity.h>

#include "data/dataset.h"
#include "data/regulons.h"

struct grn_activity {
    grn_object object;
    const char *method;
    const grn_regulons *regulons;
    const grn_dataset *data; /* as it was given, with every sample */
    bool cells;              /* whether its samples look like single cells */
    const grn_names *columns;
    int64_t *regulon_of, *measured; /* by column: its regulon, and how many members were used */
    double *values;                 /* [column][sample] */
};

#endif
