/* The record of how a result was made, as JSON. */
#ifndef GRN_JOB_PROVENANCE_H
#define GRN_JOB_PROVENANCE_H

#include <jansson.h>

#include "job/job.h"
#include "job/result.h"
#include "pipeline/graph.h"

/* Gives what is known before the run. The record belongs to `pool`. */
GRN_MUST_CHECK grn_status grn_provenance_start(grn_pool *pool, const grn_job *job, uint64_t digest,
                                               json_t **record);

/* Adds the graph, once it is resolved. */
GRN_MUST_CHECK grn_status grn_provenance_set_steps(grn_context *ctx, json_t *record,
                                                   const grn_graph *graph);

/* A listener for a context, whose `user` is the record. */
void grn_provenance_listen(void *record, grn_log_level level, const char *message);

/* Adds the device and, if there are any yet, the statuses; and gives the result its text. */
GRN_MUST_CHECK grn_status grn_provenance_finish(json_t *record, grn_result *result);

/* A record from such text. */
GRN_MUST_CHECK grn_status grn_provenance_parse(grn_pool *pool, const char *text, json_t **record);

#endif
