/* Puts a target's pairs to a rule: lines up the inputs' rows, and settles the signs. */
#ifndef GRN_COMBINE_BATCHES_H
#define GRN_COMBINE_BATCHES_H

#include "combine/rule.h"
#include "data/sink.h"

typedef struct grn_batcher grn_batcher;

/* For a prepared combination, and rows of up to `width` pairs. */
GRN_MUST_CHECK grn_status grn_batcher_new(const grn_combination *combination, const grn_rule *rule,
                                          int64_t width, grn_batcher **batcher);

/* Fills `out`, which starts as zeros, for these regulators, which must include every one that an
 * input stores; NULL is all of them. Each target must come once, in order. */
GRN_MUST_CHECK grn_status grn_combine_row(grn_batcher *batcher, int64_t target,
                                          const int32_t *regulators, int64_t count,
                                          grn_row_buffer out);

double grn_bytes_of_batcher(double inputs, double regulators);

#endif
