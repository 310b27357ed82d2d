/* Dispatches a dry run. Each stage computes a sample of its units, and copies of those stand in for
 * the rest, so that later stages meet data of the usual kind. The results are nonsense. */
#ifndef GRN_EXEC_DRY_RUN_H
#define GRN_EXEC_DRY_RUN_H

#include "exec/executor.h"

/* Adds the time that it saves to its context's `skipped`. */
grn_dispatcher grn_dry_run(void);

#endif
