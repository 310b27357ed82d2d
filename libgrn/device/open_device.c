#include "device/open_device.h"

grn_status grn_device_check(grn_context *ctx, grn_device *device, cl_int code, const char *action)
{
    if (code == CL_SUCCESS)
        return GRN_OK;
    const bool no_memory = code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                           code == CL_INVALID_BUFFER_SIZE || code == CL_OUT_OF_HOST_MEMORY;
    if (no_memory)
        device->out_of_memory = true;
    return GRN_FAIL(ctx, GRN_ERROR_DEVICE, "%s could not %s: OpenCL error %d%s", device->name,
                    action, code, no_memory ? ", out of memory" : "");
}

bool grn_device_use_less_memory(grn_device *device)
{
    if (!atomic_exchange(&device->out_of_memory, false))
        return false;
    device->memory = device->planned_memory / 2;
    return true;
}

static void forget_program(grn_device *device)
{
    if (device->program)
        grn_cl.clReleaseProgram(device->program);
    device->program = NULL;
    *device->options = '\0';
}

static void close_device(void *argument)
{
    grn_device *device = argument;
    forget_program(device);
    grn_cl.clReleaseContext(device->context);
}

static cl_int read_limits(grn_device *device)
{
    cl_uint units = 0;
    size_t group = 0, items[16] = {0};
    cl_ulong local = 0, buffer = 0;
    const struct {
        cl_device_info name;
        size_t size;
        void *value;
    } limits[] = {{CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units},
                  {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group, &group},
                  {CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof items, items},
                  {CL_DEVICE_LOCAL_MEM_SIZE, sizeof local, &local},
                  {CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof buffer, &buffer}};
    cl_int code = CL_SUCCESS;
    for (int64_t i = 0; i < GRN_COUNT(limits) && code == CL_SUCCESS; i++)
        code = grn_cl.clGetDeviceInfo(device->id, limits[i].name, limits[i].size, limits[i].value,
                                      NULL);
    device->compute_units = units;
    device->largest_group = (int64_t)GRN_MIN(group, items[0]);
    device->local_memory = (int64_t)local;
    device->largest_buffer = (int64_t)buffer;
    return code;
}

grn_status grn_opencl_open(grn_pool *pool, const grn_device_entry *entry, grn_device **device)
{
    grn_device *made;
    GRN_NEW(pool, made, 1);
    made->name = entry->name;
    made->id = entry->id;
    made->memory = entry->memory / 2; /* the rest is for the display and for other programs */
    GRN_TRY(grn_device_check(pool->ctx, made, read_limits(made), "give its limits"));

    grn_signal_state signals;
    cl_int code;
    grn_signals_hold(&signals);
    made->context = grn_cl.clCreateContext(NULL, 1, &made->id, NULL, NULL, &code);
    grn_signals_restore(&signals);
    GRN_TRY(grn_device_check(pool->ctx, made, code, "be opened"));
    *device = made;
    return grn_pool_defer(pool, close_device, made);
}

static grn_status explain_build(grn_context *ctx, const grn_device *device, cl_int code)
{
    GRN_SCRATCH(pool, ctx);
    size_t size = 0;
    char *log;
    grn_cl.clGetProgramBuildInfo(device->program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    GRN_NEW(&pool, log, (int64_t)size + 1);
    grn_cl.clGetProgramBuildInfo(device->program, device->id, CL_PROGRAM_BUILD_LOG, size, log,
                                 NULL);
    return GRN_FAIL(ctx, GRN_ERROR_DEVICE,
                    "%s could not build the kernels: OpenCL error %d%s%.1000s", device->name, code,
                    *log ? "\n" : "", log);
}

grn_status grn_device_build(grn_context *ctx, grn_device *device, const char *source,
                            const char *options)
{
    if (strcmp(options, device->options) == 0)
        return GRN_OK;
    forget_program(device);
    cl_int code;
    device->program = grn_cl.clCreateProgramWithSource(device->context, 1, &source, NULL, &code);
    GRN_TRY(grn_device_check(ctx, device, code, "take the kernels"));
    code = grn_cl.clBuildProgram(device->program, 1, &device->id, options, NULL, NULL);
    if (code != CL_SUCCESS)
        return explain_build(ctx, device, code);
    grn_format(ctx, device->options, sizeof device->options, "%s", options);
    return GRN_OK;
}
