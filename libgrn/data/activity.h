/* The inside of an activity. */
#ifndef GRN_DATA_ACTIVITY_H
#define GRN_DATA_ACTIVITY_H

#include <grn/activity.h>

#include "data/dataset.h"
#include "data/regulons.h"

struct grn_activity {
    grn_object object;
    const char *method;
    const grn_estimator *estimator; /* a copy of the one that gave it */
    const grn_regulons *regulons;
    const grn_dataset *data; /* as it was given, with every sample */
    bool cells;              /* whether its samples look like single cells */
    double *depths;          /* by sample that was scored, if the values are counts; or NULL */
    const grn_names *columns;
    int64_t *regulon_of, *measured; /* by column: its regulon, and how many members were used */
    double *values;                 /* [column][sample] */

    /* Where nothing is going on, a value is Student's t with so many degrees of freedom. This is
     * infinite for a normal score, and 0 if the method has no test. */
    double freedom;
};

#endif
