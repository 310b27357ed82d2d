#include "regulons/contrast/comparison.h"

#include <math.h>

static bool is_on_side(const grn_study *study, grn_comparison_key key, int32_t group, int side)
{
    if (side == GRN_GROUP_SIDE)
        return group == key.group;
    return study->reference < 0 ? group != key.group : group == study->reference;
}

grn_status grn_comparison_init(grn_pool *pool, const grn_study *study, grn_comparison_key key,
                               int64_t fewest, grn_comparison *comparison)
{
    const grn_pseudobulk *all = study->pseudobulks;
    int64_t *members;
    *comparison = (grn_comparison){.study = study};
    GRN_NEW(pool, comparison->observations, key.end - key.first);
    GRN_NEW(pool, members, key.end - key.first);
    for (int64_t first = key.first, end = first; first < key.end; first = end) {
        const int64_t before = comparison->count;
        while (end < key.end && all[end].unit == all[first].unit)
            end++;
        for (int side = 0; side < GRN_SIDES; side++) {
            grn_observation made = {
                .side = side, .paired = comparison->count > before, .pseudobulks = members};
            for (int64_t i = first; i < end; i++) {
                if (all[i].size < fewest || !is_on_side(study, key, all[i].group, side))
                    continue;
                members[made.pseudobulk_count++] = i;
                made.size += (double)all[i].size;
            }
            if (made.pseudobulk_count == 0)
                continue;
            members += made.pseudobulk_count;
            comparison->observations[comparison->count++] = made;
            comparison->units[side]++;
        }
    }
    return GRN_OK;
}

double grn_observed_mean(const grn_study *study, const grn_observation *observation,
                         const double *variable)
{
    double mean = 0;
    for (int64_t i = 0; i < observation->pseudobulk_count; i++) {
        const int64_t place = observation->pseudobulks[i];
        mean += variable[place] * ((double)study->pseudobulks[place].size / observation->size);
    }
    return mean;
}

grn_summary grn_observed_summary(const grn_study *study, const grn_observation *observation,
                                 const grn_summary *summaries)
{
    if (observation->pseudobulk_count == 1)
        return summaries[observation->pseudobulks[0]];
    double size = 0, estimate = 0, noise = 0, support = 0;
    for (int64_t i = 0; i < observation->pseudobulk_count; i++) {
        const int64_t place = observation->pseudobulks[i];
        const double weight = (double)study->pseudobulks[place].size;
        if (isnan(summaries[place].estimate))
            continue;
        size += weight;
        estimate += weight * summaries[place].estimate;
        noise += weight * (double)summaries[place].noise;
        support += (double)summaries[place].support;
    }
    if (size == 0)
        return (grn_summary){.estimate = (double)NAN};
    return (grn_summary){estimate / size, (float)(noise / size), (float)support};
}
