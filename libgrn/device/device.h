/* Finding and opening OpenCL devices. No OpenCL type shows here, so a build can go without. */
#ifndef GRN_DEVICE_DEVICE_H
#define GRN_DEVICE_DEVICE_H

#include <grn/devices.h>

#include "core/pool.h"

typedef struct grn_device_entry {
    const char *name; /* with its platform's */
    bool gpu;
    bool integrated; /* its memory is the host's */
    int64_t memory;
    void *id;
} grn_device_entry;

/* Every usable device of every platform. If there is none it fails, saying why. */
GRN_MUST_CHECK grn_status grn_opencl_find(grn_pool *pool, grn_device_entry **entries,
                                          int64_t *count);

/* What a build without OpenCL answers. */
static inline grn_status grn_without_opencl(grn_context *ctx)
{
    return GRN_FAIL(ctx, GRN_ERROR_DEVICE, "this build of libgrn has no OpenCL support");
}

/* An open device. One run uses it at a time, from any number of threads. */
typedef struct grn_device grn_device;

GRN_MUST_CHECK grn_status grn_opencl_open(grn_pool *pool, const grn_device_entry *entry,
                                          grn_device **device);

/* True if the last failure was for want of memory, and smaller batches remain to be tried. */
bool grn_device_use_less_memory(grn_device *device);

/* Opens the device that the context asks for, and names it. Fails if there is none, which for
 * "auto" means no GPU. */
GRN_MUST_CHECK grn_status grn_device_choose(grn_pool *pool, grn_device **device, const char **name);

#endif
