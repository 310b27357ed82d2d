/* The inside of a job. */
#ifndef GRN_JOB_JOB_H
#define GRN_JOB_JOB_H

#include <grn/job.h>

#include "exec/exchange.h"
#include "pipeline/ranker.h"

struct grn_job {
    grn_object object;
    grn_ranker *ranker;
    const grn_dataset *data;
    grn_limits limits;
    const char *groups; /* the annotation that defines them, or NULL */
    const char *folder; /* of the checkpoint, or NULL */
    grn_scheduler_fn scheduler;
    void *scheduler_user;
    grn_exchange *exchange; /* set within the scheduler */
    bool running;

    /* These let small tests take the paths of large jobs. */
    bool stores_every_unit; /* even those that are sooner computed again */
    int64_t resident;       /* as for a spool, if there are limits; 0 follows the budget */
};

#endif
