/* ARACNE (Margolin et al. 2006). */
#include "methods/association/information.h"
#include "methods/association/pruning.h"

enum {
    EPS = GRN_INFORMATION_OPTION_COUNT
};
static const grn_option_spec OPTIONS[] = {
    GRN_INFORMATION_OPTIONS,
    [EPS] = {"eps", GRN_OPTION_REAL, "0", "0 to 100",
             "a triangle's weakest edge goes only if the next exceeds it by more than this"},
    {0},
};

static grn_status run_aracne(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    grn_associations information;
    grn_link *links;
    int64_t count, *target_of;
    GRN_TRY(grn_run_information(run, options, GRN_WITH_TARGETS_AND_REGULATORS, &information));
    /* The kernel could take stored or sent padding for a neighbour. */
    for (int64_t gene = 0, used = information.regulators.count; gene < information.gene_count;
         gene++)
        GRN_ZERO(information.values + gene * information.stride + used, information.stride - used);
    const grn_pruning_task matrix = {information.values, information.stride,
                                     (float)grn_option_real(options, EPS)};
    GRN_TRY(grn_prune(run->pool, matrix, information.regulators.count, information.gene_count,
                      &links, &count));

    GRN_NEW(run->pool, target_of, information.gene_count); /* from 1 */
    for (int64_t t = 0; t < run->data->targets.count; t++)
        if (information.target_columns[t] >= 0)
            target_of[information.target_columns[t]] = t + 1;
    GRN_TRY(grn_run_network(run, &outcome->network));
    for (int64_t i = 0; i < count; i++) {
        const int64_t ends[2] = {links[i].regulator, links[i].column};
        const double value = (double)information.values[ends[1] * information.stride + ends[0]];
        for (int from = 0; from < 2; from++)
            if (ends[from] < information.regulators.count && target_of[ends[!from]])
                grn_network_set(outcome->network, information.regulators.places[ends[from]],
                                target_of[ends[!from]] - 1, value,
                                (int8_t)grn_information_has_signs(options));
    }
    return GRN_OK;
}

static grn_status plan_aracne(const grn_run *run, const grn_options *options, grn_footprint *need)
{
    return grn_plan_information(run, options, GRN_WITH_TARGETS_AND_REGULATORS, need);
}

const grn_method grn_method_aracne = {
    .name = "aracne",
    .summary = "Mutual information, without the weakest edge of each triangle.",
    .options = OPTIONS,
    .streams = true,
    .plan = plan_aracne,
    .run = run_aracne,
};
