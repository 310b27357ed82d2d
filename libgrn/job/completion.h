/* Completes a result, with an account of what could not be scored. */
#ifndef GRN_JOB_COMPLETION_H
#define GRN_JOB_COMPLETION_H

#include "job/provenance.h"

/* Takes hold of the outcome, logs what could not be scored, and completes the provenance. `varies`
 * is by gene. */
GRN_MUST_CHECK grn_status grn_result_finish(grn_result *result, const grn_dataset *data,
                                            const bool *varies, json_t *provenance);

#endif
