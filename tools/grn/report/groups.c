/* What the report says of the regulons in each group of samples. */
#include "findings.h"

static double *measure_groups(const grn_activity *activity, const grn_grouping *grouping,
                              grn_group_measure measure)
{
    double *values = allocate(grn_grouping_count(grouping) * grn_activity_column_count(activity),
                              sizeof *values);
    check(grn_activity_by_group(activity, grouping, measure, values));
    return values;
}

sample_groups find_sample_groups(const grn_activity *activity, const char *column)
{
    const grn_dataset *data = grn_activity_dataset(activity);
    const grn_grouping *grouping = groups_of(data, column);
    const int64_t count = grn_grouping_count(grouping);
    double *sizes = allocate(count, sizeof *sizes);
    int64_t *of_sample = allocate(grn_dataset_sample_count(data), sizeof *of_sample);
    for (int64_t group = 0; group < count; group++)
        sizes[group] = (double)grn_grouping_size(grouping, group);
    check(grn_grouping_copy_groups(grouping, of_sample));
    return (sample_groups){column, grouping, select_largest(sizes, count, MOST_GROUPS), of_sample,
                           measure_groups(activity, grouping, GRN_GROUP_SCALED_MEAN)};
}

static void put_measure(json_t *group, const char *name, const double *values, selection columns,
                        int digits)
{
    json_t *list = put(group, name, json_array());
    for (int64_t i = 0; i < columns.count; i++)
        append(list, short_number(values[columns.items[i]], digits));
}

json_t *describe_groups(const grn_activity *activity, const sample_groups *groups,
                        selection columns, selection drawn)
{
    const grn_grouping *grouping = groups->handle;
    const int64_t width = grn_activity_column_count(activity);
    /* A few bulk samples cannot show where on ends and off begins. */
    const bool of_cells = grn_activity_is_of_cells(activity);
    const double *specificities = measure_groups(activity, grouping, GRN_GROUP_SPECIFICITY),
                 *shares = of_cells ? measure_groups(activity, grouping, GRN_GROUP_SHARE_ON) : NULL;
    int64_t *numbers = allocate(grn_grouping_count(grouping), sizeof *numbers); /* from 1 */
    json_t *described = own_json(json_object());
    put(described, "column", any_text(groups->column));
    put(described, "count", json_integer(grn_grouping_count(grouping)));
    json_t *list = put(described, "groups", json_array());
    for (int64_t i = 0; i < groups->shown.count; i++) {
        const int64_t index = groups->shown.items[i];
        json_t *group = append(list, json_object());
        numbers[index] = i + 1;
        put(group, "name", any_text(grn_grouping_name(grouping, index)));
        put(group, "size", json_integer(grn_grouping_size(grouping, index)));
        put_measure(group, "scaled", groups->scaled_means + index * width, columns, 4);
        put_measure(group, "specificity", specificities + index * width, columns, 2);
        if (shares)
            put_measure(group, "on", shares + index * width, columns, 2);
    }
    json_t *of_drawn = put(described, "of_drawn", json_array());
    for (int64_t i = 0; i < drawn.count; i++) {
        const int64_t group = groups->of_sample[drawn.items[i]];
        append(of_drawn, json_integer(group < 0 ? -1 : numbers[group] - 1));
    }
    return json_incref(described);
}
