/* The default regulons: each regulator's best edges among those that pass a false discovery rate.
 */
#include "data/edges.h"
#include "regulons/rule.h"

enum {
    FDR,
    FEWEST
};

static const grn_option_spec OPTIONS[] = {
    [FDR] = {"fdr", GRN_OPTION_REAL, "0.1", "0 to 1", "the cut that a member's edge must pass"},
    [FEWEST] = {"min-size", GRN_OPTION_INT, "10", "1 to 1000000", "a regulon's fewest members"},
    {0},
};

static grn_status run_stable(const grn_options *options, const grn_network *network,
                             const grn_dataset *data, grn_regulons *regulons)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    const double *rates = grn_network_find_column(network, "fdr"),
                 cut = grn_option_real(options, FDR);
    grn_outgoing edges;
    GRN_TRY(grn_list_outgoing(&pool, network, &edges));
    for (int64_t r = 0; r < network->regulators->count; r++) {
        const char *name = network->regulators->items[r];
        int64_t *cells = edges.cells + edges.starts[r], count = 0;
        for (int64_t i = edges.starts[r]; i < edges.starts[r + 1]; i++)
            if (!rates || rates[edges.cells[i]] <= cut)
                cells[count++] = edges.cells[i];
        if (count < grn_option_int(options, FEWEST))
            continue;
        GRN_TRY(grn_regulons_begin(regulons, name, name, NULL, GRN_SIGN_UNKNOWN));
        for (int64_t i = 0; i < count; i++)
            GRN_TRY(grn_regulons_add(regulons,
                                     network->targets->items[grn_cell_target(network, cells[i])],
                                     grn_signed_score(network, cells[i]), (double)NAN));
    }
    return regulons->names->count > 0
               ? GRN_OK
               : GRN_FAIL(pool.ctx, GRN_ERROR_DATA, "no regulator has enough edges for a regulon");
}

const grn_regulon_method grn_regulon_rule_stable = {
    .name = "stable",
    .summary = "Each regulator's signed edges that pass a false discovery rate.",
    .options = OPTIONS,
    .run = run_stable,
};
