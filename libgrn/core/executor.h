/* The one place that knows of threads, progress and cancelling.
 *
 * A stage is a number of independent units. A unit reads the job and gives bytes that hold no
 * pointers, and only those bytes change the job. So a unit could be run anywhere, at any time. */
#ifndef GRN_CORE_EXECUTOR_H
#define GRN_CORE_EXECUTOR_H

#include "core/pool.h"

typedef struct grn_worker {
    grn_pool pool; /* lasts for the stage; its context is the one to use within a unit */
    void *scratch;
    void *bytes; /* the unit's result */
    int64_t size, capacity;
} grn_worker;

typedef struct grn_stage {
    const char *name;
    int64_t units;
    int64_t max_workers; /* 0: no limit. Threads left over go to the stages within a unit. */
    void *job;

    /* Optional. Sets up a worker's scratch before its first unit. */
    grn_status (*prepare)(const void *job, grn_worker *worker);
    grn_status (*compute)(const void *job, int64_t unit, grn_worker *worker);

    /* Either each unit fills `unit_size` bytes, at its place in `output`, which starts as zeros...
     */
    void *output;
    int64_t unit_size;

    /* ...or it sizes its own result, and this takes it: one at a time, in any order, on any
     * thread, with errors going to the stage's context. */
    grn_status (*absorb)(void *job, int64_t unit, const void *bytes, int64_t size);
} grn_stage;

GRN_MUST_CHECK grn_status grn_execute(grn_context *ctx, const grn_stage *stage);

/* Makes the worker's result `size` zeroed bytes. */
GRN_MUST_CHECK grn_status grn_worker_resize(grn_worker *worker, int64_t size);

/* How many cheap steps a loop may take between polls. */
enum {
    GRN_POLL_INTERVAL = 4096
};

/* Long loops call this. It reports progress when that is due, and fails once cancelled. */
GRN_MUST_CHECK grn_status grn_poll(grn_context *ctx);

#endif
