/* A view of a dataset for each value of one of its samples' annotations. */
#ifndef GRN_DATA_GROUPS_H
#define GRN_DATA_GROUPS_H

#include "data/dataset.h"

struct grn_grouping {
    grn_object object;
    const grn_dataset *data; /* held only by a caller's handle */
    const grn_annotation *column;
    grn_level_counts counts;
    grn_names *names;
};

typedef struct grn_groups {
    const grn_annotation *column;
    const grn_names *names;    /* of the values that occur, in a fixed order */
    const grn_dataset **views; /* each is what grn_dataset_where() gives for that value */
} grn_groups;

/* Samples with no value are in no group. Fails on an unknown column, or if a covariate that was
 * removed determines the groups. All of it belongs to `pool`. */
GRN_MUST_CHECK grn_status grn_dataset_groups(grn_pool *pool, const grn_dataset *data,
                                             const char *column, grn_groups *groups);

/* Warns of the samples that have no value in the column. */
void grn_log_ungrouped(const grn_dataset *data, const grn_annotation *column);

#endif
