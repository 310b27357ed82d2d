/* The inside of a combiner. */
#ifndef GRN_COMBINE_COMBINER_H
#define GRN_COMBINE_COMBINER_H

#include <grn/combiner.h>

#include "combine/rule.h"
#include "data/sink.h"

struct grn_combiner {
    grn_object object;
    const grn_rule *rule;
    grn_options *options;
};

GRN_MUST_CHECK grn_status grn_combiner_copy(grn_pool *pool, const grn_combiner *original,
                                            grn_combiner **copy);

/* Fails if the rule cannot take this many inputs. */
GRN_MUST_CHECK grn_status grn_combiner_check(grn_context *ctx, const grn_combiner *combiner,
                                             int64_t count);

/* The inputs may have any storage. Unless `retention` has limits, the result is sparse if the
 * inputs store few of its pairs. With `keep_columns` it has their further columns, and if there are
 * any it is not spilled. */
GRN_MUST_CHECK grn_status grn_combine(grn_pool *pool, const grn_combiner *combiner,
                                      const grn_network *const *inputs, int64_t count,
                                      grn_retention retention, bool keep_columns,
                                      grn_network **combined);

/* About the memory that that takes beside its inputs, if they hold every pair. */
grn_sink_bytes grn_bytes_of_combining(const grn_combiner *combiner, int64_t inputs,
                                      double regulators, double targets, grn_retention retention);

#endif
