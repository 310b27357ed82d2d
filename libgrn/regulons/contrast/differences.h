/* The inside of a table of differences. */
#ifndef GRN_REGULONS_CONTRAST_DIFFERENCES_H
#define GRN_REGULONS_CONTRAST_DIFFERENCES_H

#include <grn/contrast.h>

#include "core/pool.h"

enum {
    GRN_DIFFERENCE_LABELS = GRN_DIFFERENCE_WITHIN + 1,
    GRN_DIFFERENCE_VALUES = GRN_DIFFERENCE_REFERENCE_UNITS + 1
};

typedef struct grn_difference {
    const char *labels[GRN_DIFFERENCE_LABELS];
    double values[GRN_DIFFERENCE_VALUES];
} grn_difference;

struct grn_differences {
    grn_object object;
    bool has_targets, has_strata;
    grn_difference *rows;
    int64_t count;
};

#endif
