/* One outcome from those of many resamples, a block of targets at a time. */
#ifndef GRN_PIPELINE_MEDIANS_H
#define GRN_PIPELINE_MEDIANS_H

#include "pipeline/packing.h"

typedef struct grn_resamples {
    grn_store *store; /* of each one, packed */
    int64_t count;
    double interval;
    bool has_model;
} grn_resamples;

/* Needs only the names of the run's data. */
GRN_MUST_CHECK grn_status grn_take_medians(const grn_run *run, const grn_resamples *resamples,
                                           grn_outcome *outcome);

/* How many further columns its network has. */
int grn_median_columns(bool has_model);

#endif
