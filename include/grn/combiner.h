/* A combiner is a rule that makes one network of several. */
#ifndef GRN_COMBINER_H
#define GRN_COMBINER_H

#include <grn/common.h>

GRN_BEGIN_DECLS

/* The name of each rule in turn, then NULL. */
GRN_API const char *grn_combiner_list(int64_t index);

/* Makes a combiner with its rule's default options. */
GRN_FALLIBLE grn_status grn_combiner_new(grn_context *context, const char *rule,
                                         grn_combiner **combiner);
GRN_API void grn_combiner_free(grn_combiner *combiner);

/* The rule's name, a line on what it does, and its options. */
GRN_API const char *grn_combiner_rule(const grn_combiner *combiner);
GRN_API const char *grn_combiner_summary(const grn_combiner *combiner);
GRN_API grn_options *grn_combiner_options(grn_combiner *combiner);

/* Matches genes by name; the result has every regulator and target of any input. A pair's sign is
 * that of the inputs that give it one, if they agree. Time and memory follow the pairs that the
 * inputs store, and the result is sparse if those are few.
 *
 * The result has every further column of every input, and never merges two. A name that several
 * have gains a dot and the input's number, as in "fdr.1" and "fdr.2". An edge has NaN in the
 * columns of an input of which it is not an edge. */
GRN_FALLIBLE grn_status grn_combiner_run(const grn_combiner *combiner,
                                         const grn_network *const *inputs, int64_t count,
                                         grn_network **combined);

GRN_END_DECLS
#endif
