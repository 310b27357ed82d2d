/* The inside of a combiner, and what a rule provides. */
#ifndef GRN_COMBINE_COMBINER_H
#define GRN_COMBINE_COMBINER_H

#include <grn/combiner.h>

#include "core/options.h"
#include "data/sink.h"

/* The inputs have the same regulators and targets as `out`. */
typedef struct grn_combination {
    grn_pool *scratch;
    const grn_options *options;
    const grn_network *const *inputs;
    int64_t count;
    grn_network *out;
} grn_combination;

typedef struct grn_rule {
    const char *name, *summary;
    const grn_option_spec *options;
    bool pairwise; /* takes exactly A and B, which play different parts */
    grn_status (*score)(const grn_combination *combination);
} grn_rule;

extern const grn_rule grn_rule_rank_replace, grn_rule_mask, grn_rule_mean_rank,
    grn_rule_rank_product, grn_rule_mean, grn_rule_median, grn_rule_max, grn_rule_min,
    grn_rule_product, grn_rule_vote;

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

/* The inputs may have any storage. With `keep_columns` the result has their further columns. */
GRN_MUST_CHECK grn_status grn_combine(grn_pool *pool, const grn_combiner *combiner,
                                      const grn_network *const *inputs, int64_t count,
                                      grn_retention retention, bool keep_columns,
                                      grn_network **combined);

/* About the memory that that takes beside its inputs, if they hold every pair. */
grn_sink_bytes grn_bytes_of_combining(const grn_combiner *combiner, int64_t inputs,
                                      double regulators, double targets, grn_retention retention);

/* A network's edges, largest first, and how many pairs it scores, not counting self pairs. */
typedef struct grn_ranking {
    grn_entry *edges;
    int64_t count, scored, pairs;
} grn_ranking;

/* The first gives only the counts. */
grn_ranking grn_count_pairs(const grn_network *network);
GRN_MUST_CHECK grn_status grn_ranking_of(grn_pool *pool, const grn_network *network,
                                         grn_ranking *ranking);

#endif
