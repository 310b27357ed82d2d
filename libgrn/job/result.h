/* The inside of a result. */
#ifndef GRN_JOB_RESULT_H
#define GRN_JOB_RESULT_H

#include <grn/result.h>
#include <jansson.h>

#include "pipeline/ranker.h"

struct grn_result {
    grn_object object;
    grn_outcome outcome;
    grn_target_status *statuses;
    bool complete;            /* as far as the statuses tell */
    const grn_ranker *ranker; /* NULL if it was merged from shards */
    uint64_t seed;
    const char *device, *provenance;
};

/* Takes hold of the outcome, pruned to `top` if that is not 0; logs what could not be scored; and
 * completes the provenance. `varies` is by gene. */
GRN_MUST_CHECK grn_status grn_result_finish(grn_result *result, const grn_dataset *data,
                                            const bool *varies, int64_t top, json_t *provenance);

#endif
