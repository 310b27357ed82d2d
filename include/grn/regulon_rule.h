/* A regulon rule chooses each regulator's regulons among the edges of a network. */
#ifndef GRN_REGULON_RULE_H
#define GRN_REGULON_RULE_H

#include <grn/common.h>

GRN_BEGIN_DECLS

/* @param index  from 0
 * @return the name of each rule in turn, the default first, then NULL; it is never freed */
GRN_API const char *grn_regulon_rule_list(int64_t index);

/* Makes a rule with its default options.
 * @param name  "stable" or "scenic"
 * @param rule  receives a handle, which the caller frees with grn_regulon_rule_free()
 * @return GRN_ERROR_OPTION for an unknown name */
GRN_FALLIBLE grn_status grn_regulon_rule_new(grn_context *context, const char *name,
                                             grn_regulon_rule **rule);

/* @param rule  may be NULL */
GRN_API void grn_regulon_rule_free(grn_regulon_rule *rule);

/* @return the rule's name, a line on what it does, and its options, which all belong to it */
GRN_API const char *grn_regulon_rule_name(const grn_regulon_rule *rule);
GRN_API const char *grn_regulon_rule_summary(const grn_regulon_rule *rule);
GRN_API grn_options *grn_regulon_rule_options(grn_regulon_rule *rule);

/* @param network   any network, whose genes are matched to the dataset's by name
 * @param dataset   the expression from which it was inferred
 * @param regulons  receives a handle, which the caller frees with grn_regulons_free()
 * @return GRN_ERROR_DATA if the two name their genes differently, or if no regulon is found */
GRN_FALLIBLE grn_status grn_regulon_rule_run(const grn_regulon_rule *rule,
                                             const grn_network *network, const grn_dataset *dataset,
                                             grn_regulons **regulons);

GRN_END_DECLS
#endif
