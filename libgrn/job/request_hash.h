/* Names what the user asked for, in a way that does not change between releases. */
#ifndef GRN_JOB_REQUEST_HASH_H
#define GRN_JOB_REQUEST_HASH_H

#include "job/job.h"

/* A hash of the ranker, its parts, the groups and the options that were set. With `as_typed` it is
 * of the options' text, as in format 1, and otherwise of their values. */
uint64_t grn_hash_request(const grn_job *job, bool as_typed);

#endif
