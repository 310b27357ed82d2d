/* Takes the place of the OpenCL engine in a build without it. */
#include "methods/regnann/opencl_engine.h"

grn_status grn_opencl_plan(grn_context *ctx, grn_device *device, int64_t perceptrons,
                           grn_perceptron_shape *shape, grn_launch_plan *plan)
{
    (void)device, (void)perceptrons, (void)shape, (void)plan;
    return grn_without_opencl(ctx);
}

grn_status grn_opencl_engine(grn_pool *pool, grn_device *device, const grn_perceptron_shape *shape,
                             const grn_launch_plan *plan, grn_engine *engine)
{
    (void)device, (void)shape, (void)plan, (void)engine;
    return grn_without_opencl(pool->ctx);
}
