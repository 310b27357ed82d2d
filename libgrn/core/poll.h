/* How long loops report progress and notice that they are cancelled. */
#ifndef GRN_CORE_POLL_H
#define GRN_CORE_POLL_H

#include "core/context.h"

/* What a running stage leaves in the calling thread's context. */
typedef struct grn_reporter {
    void (*report_if_due)(struct grn_reporter *reporter);
} grn_reporter;

/* How many cheap steps a loop may take between polls. */
enum {
    GRN_POLL_INTERVAL = 4096
};

/* Long loops call this. It reports progress when that is due, and fails once cancelled. */
GRN_MUST_CHECK grn_status grn_poll(grn_context *ctx);

/* The same for a loop of cheap steps, at step `index`. */
GRN_MUST_CHECK static inline grn_status grn_poll_at(grn_context *ctx, int64_t index)
{
    return (index + 1) % GRN_POLL_INTERVAL == 0 ? grn_poll(ctx) : GRN_OK;
}

#endif
