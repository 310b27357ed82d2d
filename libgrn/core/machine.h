/* What this process may use of the machine. */
#ifndef GRN_CORE_MACHINE_H
#define GRN_CORE_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

int64_t grn_machine_cores(void);
int64_t grn_machine_memory(void);

/* The bytes that can still be mapped under ulimit -v and -d; INT64_MAX if neither is set. */
int64_t grn_address_space_left(void);
bool grn_can_map(int64_t bytes);

/* CLOCK_MONOTONIC. */
int64_t grn_nanoseconds(void);

static inline double grn_seconds(void)
{
    return (double)grn_nanoseconds() / 1e9;
}

typedef enum {
    GRN_CGROUP_CORES,
    GRN_CGROUP_MEMORY
} grn_cgroup_resource;

/* The tightest limit on the groups in the file `membership` and their ancestors, under the
 * cgroup mount `root`; INT64_MAX if there is none. */
int64_t grn_cgroup_limit(const char *membership, const char *root, grn_cgroup_resource resource);

#endif
