/* The inside of an open device. */
#ifndef GRN_DEVICE_OPEN_DEVICE_H
#define GRN_DEVICE_OPEN_DEVICE_H

#include "device/device.h"
#include "device/loader.h"

enum {
    GRN_BUILD_OPTIONS_SIZE = 256
};

struct grn_device {
    const char *name;
    cl_device_id id;
    cl_context context;
    int64_t compute_units, largest_group, local_memory, largest_buffer;
    int64_t memory;         /* what all batches together may take */
    int64_t planned_memory; /* what they do take */
    atomic_bool out_of_memory;

    cl_program program; /* the last one built, which the next resample will want again */
    char options[GRN_BUILD_OPTIONS_SIZE];
};

/* Turns an OpenCL status into ours. `action` is such as "run a kernel". */
GRN_MUST_CHECK grn_status grn_device_check(grn_context *ctx, grn_device *device, cl_int code,
                                           const char *action);

/* Makes `source` with these options the device's program. */
GRN_MUST_CHECK grn_status grn_device_build(grn_context *ctx, grn_device *device, const char *source,
                                           const char *options);

#endif
