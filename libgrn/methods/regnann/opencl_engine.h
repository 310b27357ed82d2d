/* Trains batches of perceptrons on an OpenCL device. */
#ifndef GRN_METHODS_REGNANN_OPENCL_ENGINE_H
#define GRN_METHODS_REGNANN_OPENCL_ENGINE_H

#include "device/device.h"
#include "methods/regnann/perceptron.h"

/* Several threads each have a queue, so that one prepares a batch while another's runs. */
typedef struct grn_launch_plan {
    int64_t batch_size, queues;
    int64_t group; /* work-items for each perceptron */
} grn_launch_plan;

/* Lays the shape out for the device, builds its kernel, and fits batches to its memory. */
GRN_MUST_CHECK grn_status grn_opencl_plan(grn_context *ctx, grn_device *device, int64_t perceptrons,
                                          grn_perceptron_shape *shape, grn_launch_plan *plan);

GRN_MUST_CHECK grn_status grn_opencl_engine(grn_pool *pool, grn_device *device,
                                            const grn_perceptron_shape *shape,
                                            const grn_launch_plan *plan, grn_engine *engine);

#endif
