/* Fits a run within ulimit -v, which grid engines set. That counts what is mapped and never
 * touched, such as OpenBLAS's buffers and each thread's stack and heap, which no memory estimate
 * includes. */
#ifndef GRN_JOB_ADDRESS_SPACE_H
#define GRN_JOB_ADDRESS_SPACE_H

#include "job/job.h"

/* Before planning. Secures what one thread needs, and lowers the context's budget to the rest. */
GRN_MUST_CHECK grn_status grn_address_space_claim(grn_context *ctx, const grn_job *job);

/* After planning. How many of `threads` fit beside `bytes`; their buffers are then mapped. */
int64_t grn_address_space_share(const grn_job *job, double bytes, int64_t threads);

#endif
