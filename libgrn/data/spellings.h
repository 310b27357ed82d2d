/* How people spell genes, guides and controls in a column of perturbations. */
#ifndef GRN_DATA_SPELLINGS_H
#define GRN_DATA_SPELLINGS_H

#include "data/names.h"

enum {
    GRN_STEM_SIZE = 128 /* a longer label is neither a control nor a guide */
};

/* Appends the pieces of a label. It is cut at commas, semicolons or bars, and then at blanks or
 * plus signs, but never within text for which `is_whole` holds. */
GRN_MUST_CHECK grn_status grn_label_split(const char *label,
                                          bool (*is_whole)(const void *user, const char *text),
                                          const void *user, grn_names *pieces);

GRN_MUST_CHECK grn_status grn_label_join(grn_pool *pool, const char *first, const char *separator,
                                         const char *second, const char **joined);

/* Whether a label says that no guide was assigned. */
bool grn_label_is_unassigned(const char *label);

typedef enum {
    GRN_NOT_CONTROL,
    GRN_ANY_CONTROL,  /* such as ctrl or WT, which any experiment may have */
    GRN_NON_TARGETING /* such as NTg7 or safe-harbor */
} grn_control_spelling;

grn_control_spelling grn_label_as_control(const char *label);

/* Whether a group's label marks it as the one to compare others with: a control, or such as healthy
 * or baseline, which say nothing of perturbed genes. */
bool grn_label_is_reference(const char *label);

/* Whether a label is shaped like the name of a guide; if so, `stem` is its gene. `genes` settle
 * doubtful cases. */
bool grn_guide_stem(const char *label, const grn_names *genes, char stem[GRN_STEM_SIZE]);

/* Whether a column's name says that it holds guides. */
bool grn_names_guides(const char *heading);

/* The length of a name without a version such as ".12" at the end. */
size_t grn_unversioned_length(const char *name);
GRN_MUST_CHECK grn_status grn_names_unversioned(grn_pool *pool, const grn_names *names,
                                                grn_names **plain);

#endif
