/* Takes the place of the OpenCL back end in a build without it. No device is ever found. */
#include "device/device.h"

grn_status grn_opencl_find(grn_pool *pool, grn_device_entry **entries, int64_t *count)
{
    *entries = NULL;
    *count = 0;
    return grn_without_opencl(pool->ctx);
}

grn_status grn_opencl_open(grn_pool *pool, const grn_device_entry *entry, grn_device **device)
{
    (void)entry, (void)device;
    return grn_without_opencl(pool->ctx);
}

bool grn_device_use_less_memory(grn_device *device)
{
    (void)device;
    return false;
}
