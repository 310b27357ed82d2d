/* The members of a group by name. AnnData 0.14 can number them, and list their names apart. */
#ifndef GRN_IO_DATASETS_HDF5_MEMBERS_H
#define GRN_IO_DATASETS_HDF5_MEMBERS_H

#include "io/datasets/hdf5/h5_io.h"

typedef struct grn_h5_members {
    grn_h5 group; /* or an array of records; it may be absent */
    const grn_names *names;
    const char *prefix; /* before each member's number, or NULL if they go by name */
} grn_h5_members;

GRN_MUST_CHECK grn_status grn_h5_list_members(const grn_h5 *group, grn_h5_members *members);

/* A member, in the group's pool. By name, it may be absent. */
GRN_MUST_CHECK grn_status grn_h5_get_member_at(const grn_h5_members *members, int64_t place,
                                               grn_h5 *member);
GRN_MUST_CHECK grn_status grn_h5_find_member(const grn_h5_members *members, const char *name,
                                             grn_h5 *member);

#endif
