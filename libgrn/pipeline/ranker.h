/* The inside of a ranker. */
#ifndef GRN_PIPELINE_RANKER_H
#define GRN_PIPELINE_RANKER_H

#include <grn/ranker.h>

#include "combine/combiner.h"
#include "methods/method.h"

typedef struct grn_part {
    const char *name;
    grn_ranker *ranker; /* one of these two */
    grn_combiner *combiner;
    const char *inputs; /* names separated by commas, or "" */
} grn_part;

grn_options *grn_part_options(const grn_part *part);

struct grn_ranker {
    grn_object object;
    const grn_method *method;
    grn_options *options;
    grn_part *parts;
    int64_t part_count, part_capacity;
};

/* The options that every ranker has. */
int64_t grn_ranker_resamples(const grn_ranker *ranker);
double grn_ranker_interval(const grn_ranker *ranker);

bool grn_ranker_is_resampled(const grn_ranker *ranker);
bool grn_ranker_streams(const grn_ranker *ranker);

/* Whether something holds of the ranker, or of any of its parts. */
bool grn_ranker_any(const grn_ranker *ranker, bool (*holds)(const grn_ranker *));

GRN_MUST_CHECK grn_status grn_ranker_copy(grn_pool *pool, const grn_ranker *original,
                                          grn_ranker **copy);

/* The earlier parts that feed part `index`, if its inputs were `inputs`. */
GRN_MUST_CHECK grn_status grn_ranker_resolve_inputs(grn_pool *pool, const grn_ranker *ranker,
                                                    int64_t index, const char *inputs,
                                                    int64_t **parts, int64_t *count);

/* Runs a ranker, resampled if it asks for that; or just once on the run's own rows. */
GRN_MUST_CHECK grn_status grn_evaluate(const grn_run *run, const grn_ranker *ranker,
                                       grn_outcome *outcome);
GRN_MUST_CHECK grn_status grn_evaluate_once(const grn_run *run, const grn_ranker *ranker,
                                            grn_outcome *outcome);
GRN_MUST_CHECK grn_status grn_evaluate_resampled(const grn_run *run, const grn_ranker *ranker,
                                                 grn_outcome *outcome);

/* What each of those three would need. Here `shared` includes the result. */
GRN_MUST_CHECK grn_status grn_plan(const grn_run *run, const grn_ranker *ranker,
                                   grn_footprint *need);
GRN_MUST_CHECK grn_status grn_plan_once(const grn_run *run, const grn_ranker *ranker,
                                        grn_footprint *need);
GRN_MUST_CHECK grn_status grn_plan_resampled(const grn_run *run, const grn_ranker *ranker,
                                             grn_footprint *need);

/* Adds a step that runs while the results so far are held. */
void grn_footprint_then(grn_footprint *so_far, grn_footprint next);

/* A whole run within the context's budget, or with one thread if it cannot be. */
typedef struct grn_allowance {
    double bytes;
    int64_t spare, threads;
} grn_allowance;

GRN_MUST_CHECK grn_status grn_allow(grn_context *ctx, const grn_ranker *ranker,
                                    const grn_dataset *data, int64_t top, grn_allowance *allowed);

#endif
