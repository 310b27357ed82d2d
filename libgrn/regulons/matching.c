#include "regulons/matching.h"

#include "data/prior_matching.h"
#include "io/regulons/conversion.h"

grn_status grn_check_network_names(grn_context *ctx, const grn_network *network,
                                   const grn_dataset *data)
{
    GRN_SCRATCH(pool, ctx);
    grn_dataset any_regulator = *data;
    grn_prior_match match;
    any_regulator.regulators = data->all;
    any_regulator.listed_regulators = NULL;
    GRN_TRY(grn_match_prior(&pool, &any_regulator, network, "network", true, &match));
    if (*match.objection)
        return GRN_FAIL(ctx, GRN_ERROR_DATA, "%lld of the network's %lld edges match the data; %s",
                        (long long)match.matched, (long long)match.edges, match.objection);
    return GRN_OK;
}

grn_status grn_check_regulon_names(grn_context *ctx, const grn_regulons *regulons,
                                   const grn_dataset *data)
{
    GRN_SCRATCH(pool, ctx);
    grn_network *network;
    GRN_TRY(grn_network_of_regulons(&pool, regulons, &network));
    return grn_check_network_names(ctx, network, data);
}
