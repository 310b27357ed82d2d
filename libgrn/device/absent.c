/* Takes the place of the OpenCL back end in a build without it. No device is ever found. */
#include "methods/regnann/opencl_engine.h"

static grn_status refuse(grn_context *ctx)
{
    return GRN_FAIL(ctx, GRN_ERROR_DEVICE, "this build of libgrn has no OpenCL support");
}

grn_status grn_opencl_find(grn_pool *pool, grn_device_entry **entries, int64_t *count)
{
    *entries = NULL;
    *count = 0;
    return refuse(pool->ctx);
}

grn_status grn_opencl_open(grn_pool *pool, const grn_device_entry *entry, grn_device **device)
{
    (void)entry, (void)device;
    return refuse(pool->ctx);
}

bool grn_device_use_less_memory(grn_device *device)
{
    (void)device;
    return false;
}

grn_status grn_opencl_plan(grn_context *ctx, grn_device *device, int64_t perceptrons,
                           grn_perceptron_shape *shape, grn_launch_plan *plan)
{
    (void)device, (void)perceptrons, (void)shape, (void)plan;
    return refuse(ctx);
}

grn_status grn_opencl_engine(grn_pool *pool, grn_device *device, const grn_perceptron_shape *shape,
                             const grn_launch_plan *plan, grn_engine *engine)
{
    (void)device, (void)shape, (void)plan, (void)engine;
    return refuse(pool->ctx);
}
