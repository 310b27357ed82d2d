/* Finds what grn report shows of expression data. */
#include "report.h"

/* With no fdr to cut it by, a network is taken as it is, as a prior should be. */
static const grn_regulons *choose_regulons(const invocation *call, const grn_network *network,
                                           const grn_dataset *data)
{
    grn_regulons *regulons;
    if (call->values[FLAG_REGULONS])
        return read_regulons(call, data);
    const grn_regulons *stable = cut_by_default(call, network, data);
    if (stable)
        return stable;
    check(grn_regulons_from_network(network, &regulons));
    own_regulons(regulons);
    return regulons;
}

findings find_in_expression(const invocation *call, const grn_network *network)
{
    skip_repeated_messages();
    /* As grn contrast would be called. Here the lists of genes only say how to score. */
    invocation inner = *call;
    inner.operands++;
    inner.operand_count--;
    inner.values[FLAG_REGULATORS] = inner.values[FLAG_TARGETS] = NULL;
    const grn_estimator *estimator = make_estimator(call, FLAG_ESTIMATOR);
    const grn_dataset *data = read_dataset(&inner);

    inner = *call;
    inner.values[FLAG_REGULONS] = call->values[FLAG_REGULON_FILE];
    findings found = {.input = call->operands[1],
                      .network = network,
                      .regulons = choose_regulons(&inner, network, data),
                      .columns = {call->values[FLAG_WITHIN], call->values[FLAG_BY]}};
    found.activity = run_estimator(estimator, found.regulons, data);
    if (call->values[FLAG_BY]) {
        const grn_contrast *contrast = make_contrast(call);
        found.regulators = contrast_regulators(contrast, found.activity);
        found.edges = contrast_edges(contrast, found.regulons, data);
    }
    return found;
}
