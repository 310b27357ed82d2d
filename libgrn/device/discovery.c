/* Asks the drivers for their devices. */
#include "device/device.h"
#include "device/loader.h"

enum {
    MAX_PLATFORMS = 16,
    MAX_DEVICES = 64, /* of one platform */
    TEXT_SIZE = 256
};

static bool is_usable(cl_device_id id)
{
    cl_bool available = CL_FALSE, compiler = CL_FALSE;
    grn_cl.clGetDeviceInfo(id, CL_DEVICE_AVAILABLE, sizeof available, &available, NULL);
    grn_cl.clGetDeviceInfo(id, CL_DEVICE_COMPILER_AVAILABLE, sizeof compiler, &compiler, NULL);
    return available && compiler;
}

static grn_status describe(grn_pool *pool, const char *platform, cl_device_id id,
                           grn_device_entry *entry)
{
    char name[TEXT_SIZE] = "", whole[2 * TEXT_SIZE + 4];
    cl_device_type type = 0;
    cl_ulong memory = 0;
    cl_bool integrated = CL_FALSE;
    grn_cl.clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    grn_cl.clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    grn_cl.clGetDeviceInfo(id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL);
    grn_cl.clGetDeviceInfo(id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof integrated, &integrated, NULL);
    grn_format(pool->ctx, whole, sizeof whole, "%s (%s)", name, platform);
    /* A simulator claims to be every kind at once. */
    *entry = (grn_device_entry){.gpu = (type & CL_DEVICE_TYPE_GPU) && !(type & CL_DEVICE_TYPE_CPU),
                                .integrated = integrated,
                                .memory = (int64_t)memory,
                                .id = id};
    GRN_NEW_TEXT(pool, entry->name, whole);
    return GRN_OK;
}

static grn_status ask_drivers(grn_pool *pool, grn_device_entry **entries, int64_t *count)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    const cl_int code = grn_cl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
    if (code != CL_SUCCESS || platform_count == 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DEVICE,
                        "there is no OpenCL platform (error %d): no driver is listed in "
                        "/etc/OpenCL/vendors or OCL_ICD_VENDORS. A container with an NVIDIA GPU "
                        "often lacks nvidia.icd, which holds the line libnvidia-opencl.so.1",
                        code);
    char platform[TEXT_SIZE] = "";
    int64_t capacity = 0;
    for (cl_uint p = 0; p < GRN_MIN(platform_count, MAX_PLATFORMS); p++) {
        cl_device_id ids[MAX_DEVICES];
        cl_uint found = 0;
        grn_cl.clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform - 1, platform,
                                 NULL);
        if (grn_cl.clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &found))
            continue;
        for (cl_uint d = 0; d < GRN_MIN(found, MAX_DEVICES); d++) {
            if (!is_usable(ids[d]))
                continue;
            GRN_GROW(pool, *entries, capacity, *count + 1);
            GRN_TRY(describe(pool, platform, ids[d], &(*entries)[(*count)++]));
        }
    }
    if (*count == 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DEVICE,
                        "the OpenCL platform %s has no usable device. PoCL hides its own if it "
                        "cannot write its cache; set POCL_CACHE_DIR to a folder that you can write",
                        platform);
    return GRN_OK;
}

grn_status grn_opencl_find(grn_pool *pool, grn_device_entry **entries, int64_t *count)
{
    grn_signal_state signals;
    *entries = NULL;
    *count = 0;
    GRN_TRY(grn_opencl_load(pool->ctx));
    grn_signals_hold(&signals);
    const grn_status status = ask_drivers(pool, entries, count);
    grn_signals_restore(&signals);
    return status;
}
