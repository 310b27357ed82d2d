/* The inputs of a rule, each seen over the genes of all of them, without being copied. */
#ifndef GRN_COMBINE_OPERANDS_H
#define GRN_COMBINE_OPERANDS_H

#include "core/options.h"
#include "data/bands.h"

typedef struct grn_operand {
    const grn_network *network;

    /* Where its regulators and targets are among those of all, and where each of those targets is
     * among its own, or -1. NULL if it has all the genes, in their order. */
    int64_t *regulators, *targets, *own_targets;
    grn_coverage coverage; /* of the pairs of all the genes that it does not store */

    /* If the rule replaces its scores: those of its edges, and what stands for 0. */
    grn_bands *replacements;
    double zero_replacement;
} grn_operand;

typedef struct grn_combination {
    grn_pool *scratch;
    const grn_options *options;
    int64_t resident; /* as in grn_retention */

    const grn_network *shape; /* only its genes are of use, which are those of all the inputs */
    grn_operand *inputs;
    int64_t count;
    const void *state; /* the rule's own */
} grn_combination;

/* Sets the shape and the inputs. What an edge list leaves out scores 0, except that to a `pairwise`
 * rule a regulator with no edge at all was not scored, as when it had no knock-out. */
GRN_MUST_CHECK grn_status grn_align_operands(grn_combination *combination,
                                             const grn_network *const *inputs, int64_t count,
                                             bool pairwise);

/* One of an input's cells, as the key of a pair of the combination. */
int64_t grn_operand_key(const grn_operand *input, int64_t cell);

/* A sparse network with a cell for each pair that any input stores. Any other pair scores 0 if the
 * first input scores it, or, unless `first_decides`, if any does. */
GRN_MUST_CHECK grn_status grn_union_of_operands(grn_pool *pool, const grn_combination *combination,
                                                bool first_decides, grn_network **network);

/* Over the genes of all the inputs, and without a gene's pair with itself. */
typedef struct grn_pair_counts {
    int64_t all, scored, edges;
} grn_pair_counts;

GRN_MUST_CHECK grn_status grn_count_pairs(const grn_combination *combination,
                                          const grn_operand *input, grn_pair_counts *counts);

/* Has the rule see other values in place of an input's scores: those that `replace` gives, and
 * `zero` for 0. */
GRN_MUST_CHECK grn_status grn_replace_scores(const grn_combination *combination, grn_operand *input,
                                             grn_replace_fn replace, void *user, double zero);

#endif
