/* A view of a dataset for each value of one of its samples' annotations. */
#ifndef GRN_DATA_GROUPS_H
#define GRN_DATA_GROUPS_H

#include "data/dataset.h"

typedef struct grn_groups {
    const char *column;        /* as the dataset spells it */
    const grn_names *names;    /* of the values that occur, in a fixed order */
    const grn_dataset **views; /* each is what grn_dataset_where() gives for that value */
} grn_groups;

/* Samples with no value are in no group, and are logged unless `quiet`. Fails on an unknown column,
 * or if a covariate that was removed determines the groups. All of it belongs to `pool`. */
GRN_MUST_CHECK grn_status grn_dataset_groups(grn_pool *pool, const grn_dataset *data,
                                             const char *column, bool quiet, grn_groups *groups);

#endif
