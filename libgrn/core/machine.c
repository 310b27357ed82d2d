#include "core/machine.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "core/arithmetic.h"

static const char MEMBERSHIP[] = "/proc/self/cgroup";
static const char MOUNT[] = "/sys/fs/cgroup";

/* The number in a field of a one-line file; not positive for "max", -1 or a missing file. */
static int64_t read_field(const char *folder, const char *name, int field)
{
    char text[PATH_MAX];
    if (snprintf(text, sizeof text, "%s/%s", folder, name) >= (int)sizeof text)
        return 0;
    FILE *file = fopen(text, "re");
    if (!file)
        return 0;
    const char *start = fgets(text, sizeof text, file);
    (void)fclose(file);
    for (; start && field > 0; field--)
        start = strchr(start + 1, ' ');
    return start ? strtoll(start, NULL, 10) : 0;
}

static int64_t group_limit(const char *folder, bool unified, grn_cgroup_resource resource)
{
    if (resource == GRN_CGROUP_MEMORY)
        return read_field(folder, unified ? "memory.max" : "memory.limit_in_bytes", 0);
    const int64_t quota = read_field(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota <= 0)
        return 0;
    const int64_t period = read_field(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    return period > 0 ? grn_blocks(quota, period) : 0;
}

static bool lists_controller(char *controllers, const char *wanted)
{
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, wanted) == 0)
            return true;
    return false;
}

int64_t grn_cgroup_limit(const char *membership, const char *root, grn_cgroup_resource resource)
{
    const char *controller = resource == GRN_CGROUP_MEMORY ? "memory" : "cpu";
    int64_t tightest = INT64_MAX;
    FILE *file = fopen(membership, "re");
    if (!file)
        return tightest;
    char line[PATH_MAX], folder[PATH_MAX];
    while (fgets(line, sizeof line, file)) { /* id:controllers:path */
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        if (!group)
            continue;
        const bool unified = !*controllers;
        if (!unified && !lists_controller(controllers, controller))
            continue;
        for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
            *end = '\0';
            if (snprintf(folder, sizeof folder, "%s/%s%s", root, unified ? "" : controller,
                         group) >= (int)sizeof folder)
                continue;
            const int64_t limit = group_limit(folder, unified, resource);
            if (limit > 0 && limit < tightest)
                tightest = limit;
        }
    }
    (void)fclose(file);
    return tightest;
}

int64_t grn_machine_cores(void)
{
    cpu_set_t allowed;
    const int64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                              ? CPU_COUNT(&allowed)
                              : sysconf(_SC_NPROCESSORS_ONLN);
    const int64_t quota = grn_cgroup_limit(MEMBERSHIP, MOUNT, GRN_CGROUP_CORES);
    return cores > 1 ? GRN_MIN(cores, quota) : 1;
}

int64_t grn_machine_memory(void)
{
    const int64_t physical = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    const int64_t limit = grn_cgroup_limit(MEMBERSHIP, MOUNT, GRN_CGROUP_MEMORY);
    return physical > 0 ? GRN_MIN(physical, limit) : limit;
}

/* `field` is where statm counts the pages that the limit is on. */
static int64_t left_under(struct rlimit limit, int field)
{
    if (limit.rlim_cur >= INT64_MAX)
        return INT64_MAX;
    const int64_t used = read_field("/proc/self", "statm", field) * getpagesize();
    return GRN_MAX((int64_t)limit.rlim_cur - used, 0);
}

int64_t grn_address_space_left(void)
{
    struct rlimit space, data;
    if (getrlimit(RLIMIT_AS, &space) != 0 || getrlimit(RLIMIT_DATA, &data) != 0)
        return INT64_MAX;
    const int64_t of_space = left_under(space, 0), of_data = left_under(data, 5);
    return GRN_MIN(of_space, of_data);
}

bool grn_can_map(int64_t bytes)
{
    void *pages =
        mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages != MAP_FAILED && munmap(pages, (size_t)bytes) == 0;
}

int64_t grn_nanoseconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}
