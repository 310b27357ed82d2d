#include "core/write_signals.h"

#include <errno.h>
#include <time.h>

#include "core/arithmetic.h"

static const int SIGNALS[] = {SIGPIPE, SIGXFSZ};

/* All of them, but for any in `except`, which may be NULL. */
static sigset_t signals_but(const sigset_t *except)
{
    sigset_t set;
    sigemptyset(&set);
    for (int64_t i = 0; i < GRN_COUNT(SIGNALS); i++)
        if (!except || !sigismember(except, SIGNALS[i]))
            sigaddset(&set, SIGNALS[i]);
    return set;
}

void grn_write_signals_hold(grn_write_signals *host)
{
    const sigset_t all = signals_but(NULL);
    pthread_sigmask(SIG_BLOCK, &all, &host->mask);
    sigpending(&host->pending);
}

/* One that was already waiting is the host's. */
void grn_write_signals_discard(const grn_write_signals *host)
{
    const int reason = errno;
    const sigset_t ours = signals_but(&host->pending);
    while (sigtimedwait(&ours, NULL, &(struct timespec){0}) > 0 || errno == EINTR)
        continue;
    pthread_sigmask(SIG_SETMASK, &host->mask, NULL);
    errno = reason;
}
