/* The one place that knows of threads, progress and cancelling, and through a dispatcher, of
 * checkpoints, shards and dry runs.
 *
 * A stage is a number of independent units. A unit reads the job and gives bytes that hold no
 * pointers, and only those bytes change the job. So a unit could be run anywhere, at any time. */
#ifndef GRN_EXEC_EXECUTOR_H
#define GRN_EXEC_EXECUTOR_H

#include "core/poll.h"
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
    int64_t grain;       /* the size of a unit, if the device has a say in that */
    bool divisible;      /* shards share it out */
    bool local;          /* its units are sooner computed again than stored or sent */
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

    /* Whether stored or sent bytes have a size and indexes that this unit could have given. A stage
     * needs this if it absorbs or its units hold indexes, unless it never runs within a job. */
    bool (*fits)(const void *job, int64_t unit, const void *bytes, int64_t size);
} grn_stage;

GRN_MUST_CHECK grn_status grn_execute(grn_context *ctx, const grn_stage *stage);

/* Takes over the stages of its context, apart from local ones. */
typedef struct grn_dispatcher {
    grn_status (*dispatch)(struct grn_dispatcher *dispatcher, grn_context *ctx,
                           const grn_stage *stage);
    bool nests; /* and the stages within their units */

    /* Optional. The stages that follow are those of the step with this key. `changed` names what
     * makes the step differ from that of release 1.0, or is NULL. */
    void (*begin_step)(struct grn_dispatcher *dispatcher, uint64_t key, const char *changed);
} grn_dispatcher;

typedef struct grn_unit {
    int64_t index;
    const void *bytes;
    int64_t size;
    double seconds, skipped; /* what it took, and what a dry run passed over within it */
    bool recalled;           /* from the checkpoint */
} grn_unit;

/* Some of a stage's units. */
typedef struct grn_pass {
    const int64_t *units; /* NULL: from 0 on */
    int64_t count;
    struct grn_checkpoint *checkpoint; /* or NULL */
    uint64_t key;                      /* the stage's, in the checkpoint */
    uint64_t key_in_format_1;          /* or 0, if its units there are not to be used */

    /* Optional. Sees each unit as `absorb` does. Once it has had enough, no more are started. */
    grn_status (*observe)(void *user, const grn_unit *unit, bool *enough);
    void *user;

    /* Optional. Comes before a unit is absorbed, so that observing it need not fail afterwards. */
    grn_status (*reserve)(void *user, int64_t size);
} grn_pass;

/* What dispatchers are made of. The second hands the job a unit that was computed elsewhere. */
GRN_MUST_CHECK grn_status grn_execute_pass(grn_context *ctx, const grn_stage *stage,
                                           const grn_pass *pass);
GRN_MUST_CHECK grn_status grn_stage_deliver(const grn_stage *stage, int64_t unit, const void *bytes,
                                            int64_t size);
bool grn_stage_fits(const grn_stage *stage, int64_t unit, const void *bytes, int64_t size);
int64_t grn_stage_workers(const grn_context *ctx, const grn_stage *stage, int64_t units);

/* Makes the worker's result `size` zeroed bytes. */
GRN_MUST_CHECK grn_status grn_worker_resize(grn_worker *worker, int64_t size);

#endif
