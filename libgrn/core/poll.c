#include "core/poll.h"

grn_status grn_poll(grn_context *ctx)
{
    if (ctx->reporter)
        ctx->reporter->report_if_due(ctx->reporter);
    /* Workers leave the request standing, so that the others see it too. */
    const bool cancelled =
        ctx->root ? atomic_load(&ctx->root->cancelled) : atomic_exchange(&ctx->cancelled, false);
    return cancelled ? GRN_FAIL(ctx, GRN_CANCELLED, "cancelled") : GRN_OK;
}
