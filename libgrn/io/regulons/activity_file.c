#include "data/activity.h"
#include "io/regulons/sample_table.h"

grn_status grn_activity_write(const grn_activity *activity, const char *path)
{
    GRN_REQUIRE(activity, path);
    return grn_write_sample_table(activity, activity->values, path);
}
