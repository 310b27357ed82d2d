#include "io/datasets/hdf5/members.h"

static const struct {
    const char *type, *version, *list, *prefix;
} NUMBERED[] = {{"dataframe", "0.3.0", "columns", "column"}, {"dict", "0.2.0", "keys", "item"}};

grn_status grn_h5_list_members(const grn_h5 *group, grn_h5_members *members)
{
    const char *type = "", *version = "";
    *members = (grn_h5_members){.group = *group};
    if (grn_h5_is_group(group)) {
        GRN_TRY(grn_h5_text_attribute(group, "encoding-type", &type));
        GRN_TRY(grn_h5_text_attribute(group, "encoding-version", &version));
    }
    for (int64_t i = 0; i < GRN_COUNT(NUMBERED); i++) {
        if (strcmp(type, NUMBERED[i].type) != 0 || strcmp(version, NUMBERED[i].version) != 0)
            continue;
        grn_h5 list;
        members->prefix = NUMBERED[i].prefix;
        GRN_TRY(grn_h5_get(group, NUMBERED[i].list, &list));
        return grn_h5_read_texts(&list, -1, group->pool, &members->names);
    }
    grn_names *names;
    GRN_TRY(grn_h5_list(group, &names));
    members->names = names;
    return GRN_OK;
}

grn_status grn_h5_get_member_at(const grn_h5_members *members, int64_t place, grn_h5 *member)
{
    if (!members->prefix)
        return grn_h5_get(&members->group, members->names->items[place], member);
    char key[GRN_NUMBER_SIZE];
    grn_format(members->group.pool->ctx, key, sizeof key, "%s_%lld", members->prefix,
               (long long)place);
    return grn_h5_get(&members->group, key, member);
}

grn_status grn_h5_find_member(const grn_h5_members *members, const char *name, grn_h5 *member)
{
    const int64_t place = grn_names_find(members->names, name);
    if (place >= 0)
        return grn_h5_get_member_at(members, place, member);
    *member = members->group;
    member->id = H5I_INVALID_HID;
    return GRN_OK;
}
