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

/* Whether something holds of the ranker, or of any of its parts. */
bool grn_ranker_any(const grn_ranker *ranker, bool (*holds)(const grn_ranker *));

/* Whether the ranker itself fits a model, whatever its parts do. */
bool grn_ranker_fits_own_model(const grn_ranker *ranker);

/* Whether its outcome is just that of its parts. */
static inline bool grn_ranker_is_pipeline(const grn_ranker *ranker)
{
    return !ranker->method->run && !ranker->method->resolve;
}

GRN_MUST_CHECK grn_status grn_ranker_copy(grn_pool *pool, const grn_ranker *original,
                                          grn_ranker **copy);

/* The earlier parts that feed part `index`, if its inputs were `inputs`. */
GRN_MUST_CHECK grn_status grn_ranker_resolve_inputs(grn_pool *pool, const grn_ranker *ranker,
                                                    int64_t index, const char *inputs,
                                                    int64_t **parts, int64_t *count);

#endif
