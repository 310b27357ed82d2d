#include "io/datasets/summary_rows.h"

#include <string.h>

#include "core/text.h"

bool grn_is_summary_row(const char *name)
{
    /* HTSeq's start with two underscores, but for its early releases; R puts an X before them. */
    const char *bare = name + (strncmp(name, "X__", 3) == 0);
    return strncmp(bare, "__", 2) == 0 ||
           grn_text_is(name, "no-feature|ambiguous|too-low-aqual|not-aligned|alignment-not-unique|"
                             "n-unmapped|n-multimapping|n-nofeature|n-ambiguous");
}
