/* What the report says of regulons and their activity. */
#include "findings.h"

#include <math.h>
#include <string.h>

/* Where there are too many regulons, those that mark some group are kept, or else the largest. */
static selection select_columns(const findings *found, const sample_groups *groupings, int count)
{
    const int64_t width = grn_activity_column_count(found->activity);
    double *claims = allocate(width, sizeof *claims);
    for (int64_t column = 0; column < width; column++) {
        if (count == 0)
            claims[column] = (double)grn_regulons_size(
                found->regulons, grn_activity_regulon(found->activity, column));
        for (const sample_groups *groups = groupings; groups < groupings + count; groups++)
            for (int64_t i = 0; i < groups->shown.count; i++)
                claims[column] = fmax(
                    claims[column], groups->scaled_means[groups->shown.items[i] * width + column]);
    }
    return select_largest(claims, width, MOST_REGULONS);
}

static void describe_members(json_t *members, const grn_regulons *regulons, int64_t regulon,
                             int64_t most)
{
    for (int64_t i = 0; i < most && i < grn_regulons_size(regulons, regulon); i++) {
        const char *gene;
        double weight, stability;
        check(grn_regulons_member(regulons, regulon, i, &gene, &weight, &stability));
        json_t *member =
            append(members, json_pack("[oo]", any_text(gene), short_number(weight, 3)));
        if (!isnan(stability))
            append(member, short_number(stability, 2));
    }
}

static void describe_regulons(json_t *list, const findings *found, selection columns)
{
    int64_t *sizes = allocate(columns.count, sizeof *sizes);
    for (int64_t i = 0; i < columns.count; i++)
        sizes[i] = grn_regulons_size(found->regulons,
                                     grn_activity_regulon(found->activity, columns.items[i]));
    const int64_t most = fair_share(sizes, columns.count, MOST_MEMBERS);
    for (int64_t i = 0; i < columns.count; i++) {
        json_t *regulon = append(list, json_object());
        put(regulon, "name", any_text(grn_activity_column_name(found->activity, columns.items[i])));
        put(regulon, "size", json_integer(sizes[i]));
        describe_members(put(regulon, "members", json_array()), found->regulons,
                         grn_activity_regulon(found->activity, columns.items[i]), most);
    }
}

void describe_findings(json_t *report, const findings *found)
{
    const grn_activity *activity = found->activity;
    const int64_t samples = grn_dataset_sample_count(grn_activity_dataset(activity));
    sample_groups groupings[GROUPINGS];
    int count = 0;
    for (const char *const *column = found->columns; column < found->columns + GROUPINGS; column++)
        if (*column && (count == 0 || strcmp(*column, groupings[0].column) != 0))
            groupings[count++] = find_sample_groups(activity, *column);
    const selection columns = select_columns(found, groupings, count),
                    drawn = select_samples(samples, columns.count, groupings, count);

    json_t *described = put(report, "findings", json_object());
    put(described, "method", any_text(grn_activity_method(activity)));
    put(described, "cells", json_boolean(grn_activity_is_of_cells(activity)));
    put(described, "samples", json_integer(samples));
    put(described, "given", json_integer(grn_regulons_count(found->regulons)));
    put(described, "scored", json_integer(grn_activity_column_count(activity)));
    describe_regulons(put(described, "regulons", json_array()), found, columns);
    describe_samples(described, activity, columns, drawn);
    json_t *list = put(described, "groupings", json_array());
    for (int i = 0; i < count; i++)
        append(list, describe_groups(activity, &groupings[i], columns, drawn));
    if (found->regulators)
        put(described, "regulators", describe_differences(found->regulators, MOST_REGULATOR_ROWS));
    if (found->edges)
        put(described, "edges", describe_differences(found->edges, MOST_EDGE_ROWS));
}
