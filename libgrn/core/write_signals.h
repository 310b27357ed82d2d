/* Writing to a closed pipe or past the limit on a file's size raises a signal that would end the
 * host. Between these two calls, on one thread, such a write only fails. Both keep errno. */
#ifndef GRN_CORE_WRITE_SIGNALS_H
#define GRN_CORE_WRITE_SIGNALS_H

#include <signal.h>

typedef struct grn_write_signals {
    sigset_t mask, pending;
} grn_write_signals;

void grn_write_signals_hold(grn_write_signals *host);
void grn_write_signals_discard(const grn_write_signals *host);

#endif
