#include "data/activity.h"

void grn_activity_free(grn_activity *activity)
{
    grn_release(activity);
}

const char *grn_activity_method(const grn_activity *activity)
{
    return activity ? activity->method : NULL;
}

const grn_dataset *grn_activity_dataset(const grn_activity *activity)
{
    return activity ? activity->data : NULL;
}

bool grn_activity_is_of_cells(const grn_activity *activity)
{
    return activity && activity->cells;
}

int64_t grn_activity_column_count(const grn_activity *activity)
{
    return activity ? activity->columns->count : 0;
}

const char *grn_activity_column_name(const grn_activity *activity, int64_t column)
{
    return activity ? grn_names_at(activity->columns, column) : NULL;
}

int64_t grn_activity_regulon(const grn_activity *activity, int64_t column)
{
    return grn_activity_column_name(activity, column) ? activity->regulon_of[column] : -1;
}

const double *grn_activity_values(const grn_activity *activity, int64_t column)
{
    return grn_activity_column_name(activity, column)
               ? activity->values + column * activity->data->samples->count
               : NULL;
}
