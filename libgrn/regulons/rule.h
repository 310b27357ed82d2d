/* What a regulon rule provides. */
#ifndef GRN_REGULONS_RULE_H
#define GRN_REGULONS_RULE_H

#include "core/options.h"
#include "data/dataset.h"
#include "data/network.h"
#include "data/regulons.h"

typedef struct grn_regulon_method {
    const char *name, *summary;
    const grn_option_spec *options;

    /* Adds to empty regulons, and fails with the reason if it finds none. The two inputs are known
     * to name their genes alike. */
    grn_status (*run)(const grn_options *options, const grn_network *network,
                      const grn_dataset *data, grn_regulons *regulons);
} grn_regulon_method;

extern const grn_regulon_method grn_regulon_rule_stable, grn_regulon_rule_scenic;

#endif
