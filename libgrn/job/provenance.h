/* The record of how a result was made, as JSON, and the fingerprint that stands for it. */
#ifndef GRN_JOB_PROVENANCE_H
#define GRN_JOB_PROVENANCE_H

#include "exec/record.h"
#include "job/result.h"

/* Gives what is known before the run. The record belongs to `pool`. */
GRN_MUST_CHECK grn_status grn_provenance_start(grn_pool *pool, const grn_ranker *ranker,
                                               const grn_dataset *data, int64_t top,
                                               grn_fingerprint *fingerprint, json_t **record);

/* A listener for a context, whose `user` is the record. */
void grn_provenance_listen(void *record, grn_log_level level, const char *message);

/* Adds the device and, if there are any yet, the statuses; and gives the result its text. */
GRN_MUST_CHECK grn_status grn_provenance_finish(json_t *record, grn_result *result);

/* A record from such text. */
GRN_MUST_CHECK grn_status grn_provenance_parse(grn_pool *pool, const char *text, json_t **record);

#endif
