/* Dispatches the stages of a run that has a checkpoint, or whose units are shared with other
 * processes. Those run the same stages in the same order, and exchange units as messages of
 * records. */
#ifndef GRN_EXEC_EXCHANGE_H
#define GRN_EXEC_EXCHANGE_H

#include "exec/executor.h"

typedef struct grn_exchange {
    grn_dispatcher dispatcher;
    struct grn_checkpoint *checkpoint; /* or NULL */

    /* Optional. Called for each stage, to compute and absorb its units. */
    grn_status (*schedule)(struct grn_exchange *exchange);
    void *user;

    /* Format 1 had no key for each step: a stage's key followed from that of every earlier stage.
     */
    uint64_t chain;              /* or 0, if the checkpoint has no journal of that format */
    const char *changed, *noted; /* as given for this step, and as last logged */
    grn_context *ctx;

    /* The present stage. Its key follows from its step's, and from the step's earlier stages. */
    const grn_stage *stage;
    uint64_t key;
    int64_t left; /* units */
    bool *done;
    grn_pool *pool;
    char *message;
    int64_t size, capacity;
    bool unsent; /* the message is of a call that failed */
} grn_exchange;

/* Set any of the checkpoint and the schedule between these two. The second comes before each try at
 * the whole run. */
void grn_exchange_init(grn_exchange *exchange, grn_context *ctx);
void grn_exchange_start(grn_exchange *exchange, bool on_device);

/* Computes what is left of every `shares`-th unit from `share` on, until the message is large. The
 * message lasts until the next call. */
GRN_MUST_CHECK grn_status grn_exchange_compute(grn_exchange *exchange, int64_t share,
                                               int64_t shares);

/* Units that are done already are passed over. A faulty message changes nothing. */
GRN_MUST_CHECK grn_status grn_exchange_absorb(grn_exchange *exchange, const char *message,
                                              int64_t size);

#endif
