/* The inside of a job. */
#ifndef GRN_JOB_JOB_H
#define GRN_JOB_JOB_H

#include <grn/job.h>

#include "exec/exchange.h"
#include "exec/record.h"
#include "job/result.h"

struct grn_job {
    grn_object object;
    grn_ranker *ranker;
    const grn_dataset *data;
    int64_t top;
    const char *folder; /* of the checkpoint, or NULL */
    grn_scheduler_fn scheduler;
    void *scheduler_user;
    grn_exchange *exchange; /* set within the scheduler */
    bool running;
};

/* One run of a job. The result and its outcome belong to `pool`. */
typedef struct grn_job_state {
    grn_job *job;
    grn_result *result;
    grn_fingerprint fingerprint;
    grn_exchange exchange;
    grn_dispatcher *dispatcher; /* the exchange's if there is any need of it, and otherwise NULL */
    grn_run run;
    grn_pool *pool;
    int64_t threads; /* the context's, to be given back */
    json_t *provenance;
} grn_job_state;

/* Checks the job against the data and the budget, and until `pool` is cleared, takes the context's
 * messages for the provenance. `state` must last as long. */
GRN_MUST_CHECK grn_status grn_job_state_start(grn_pool *pool, grn_job *job, grn_job_state *state);

/* Opens the checkpoint, if there is one, and makes the result's outcome on the device or the CPU.
 */
GRN_MUST_CHECK grn_status grn_job_state_evaluate(grn_job_state *state);

#endif
