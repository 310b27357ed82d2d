#include "methods/regnann/opencl_engine.h"

#include "core/machine.h"
#include "core/poll.h"
#include "device/open_device.h"

extern const char grn_perceptron_source[];

enum {
    WARP = 32,       /* rows of weights start on a multiple of this, for coalesced access */
    MAX_GROUP = 256, /* larger groups would leave each item too few registers */
    CHUNK = 16,      /* values summed over a group at a time */
    MAX_QUEUES = 4,
    GROUPS_PER_UNIT = 8,     /* in a batch, to hide the latency of memory */
    BATCH_WEIGHTS = 1 << 26, /* bounds the host's copy, and the time of the shortest launch */
    SHORTEST_LAUNCH = 2      /* steps; an odd number costs the kernel an extra pass */
};
static const int64_t LAUNCH_TIME = 50000000; /* nanoseconds, far below any display's watchdog */

/* In the order of the kernel's arguments. */
enum {
    CURRENT,
    PREVIOUS,
    SEGMENTS,
    INPUTS,
    RESPONSES,
    SIZES,
    STRENGTHS,
    BUFFER_COUNT
};

enum {
    ADVANCE,
    MEASURE,
    KERNEL_COUNT
};
static const char *const KERNEL_NAMES[KERNEL_COUNT] = {"advance", "measure"};

static void size_buffers(const grn_perceptron_shape *shape, int64_t count, int64_t *bytes)
{
    const int64_t input_bytes = grn_perceptron_inputs(shape) * (int64_t)sizeof(float);
    bytes[CURRENT] = bytes[PREVIOUS] = count * shape->size * (int64_t)sizeof(float);
    bytes[SEGMENTS] = count * (int64_t)sizeof(grn_segment);
    bytes[INPUTS] = count * input_bytes;
    bytes[RESPONSES] = (shape->online ? 1 : count) * input_bytes * shape->stride;
    bytes[SIZES] = count * (int64_t)sizeof(grn_perceptron_size);
    bytes[STRENGTHS] = count * shape->hidden_stride * (int64_t)sizeof(float);
}

static bool fits_memory(grn_device *device, const grn_perceptron_shape *shape,
                        const grn_launch_plan *plan)
{
    int64_t bytes[BUFFER_COUNT];
    bool fits = true;
    size_buffers(shape, plan->batch_size, bytes);
    device->planned_memory = 0;
    for (int i = 0; i < BUFFER_COUNT; i++) {
        fits &= bytes[i] <= device->largest_buffer;
        device->planned_memory += plan->queues * bytes[i];
    }
    return fits && device->planned_memory <= device->memory;
}

static grn_status size_batches(grn_context *ctx, grn_device *device, int64_t perceptrons,
                               const grn_perceptron_shape *shape, grn_launch_plan *plan)
{
    plan->queues = GRN_MIN(ctx->settings.threads, MAX_QUEUES);
    const int64_t affordable =
        ctx->settings.memory_budget / 4 / plan->queues / (int64_t)sizeof(float);
    const int64_t most = GRN_MIN(device->compute_units * GROUPS_PER_UNIT,
                                 GRN_MIN(BATCH_WEIGHTS, affordable) / shape->size);
    plan->batch_size = GRN_MAX(GRN_MIN(grn_blocks(perceptrons, plan->queues), most), 1);
    while (!fits_memory(device, shape, plan)) {
        if (plan->batch_size * plan->queues == 1 || shape->size > INT32_MAX)
            return GRN_FAIL(ctx, GRN_ERROR_DEVICE,
                            "%s has no room for even one perceptron, of %lld bytes; use the CPU, "
                            "or fewer targets",
                            device->name, (long long)device->planned_memory);
        if (plan->batch_size > 1)
            plan->batch_size /= 2;
        else
            plan->queues--;
    }
    return GRN_OK;
}

static grn_status build_for_group(grn_context *ctx, grn_device *device,
                                  const grn_perceptron_shape *shape, int64_t group, bool *fits)
{
    /* The kernel's local arrays. Some compilers fail outright if they are too large. */
    const int64_t local =
        shape->rows * (shape->nodes + 3) + CHUNK * (group + grn_blocks(group, CHUNK));
    *fits =
        group <= device->largest_group && local * (int64_t)sizeof(float) <= device->local_memory;
    if (!*fits)
        return GRN_OK;
    char options[GRN_BUILD_OPTIONS_SIZE];
    grn_format(
        ctx, options, sizeof options,
        "-cl-std=CL1.2 -w -DHIDDEN=%d -DNODES=%d -DINPUTS=%d -DBIAS=%d -DONLINE=%d -DSTRIDE=%d "
        "-DHIDDEN_STRIDE=%d -DSIZE=%d -DGROUP=%d -DCHUNK=%d",
        (int)shape->hidden, (int)shape->nodes, (int)grn_perceptron_inputs(shape), shape->bias,
        shape->online, (int)shape->stride, (int)shape->hidden_stride, (int)shape->size, (int)group,
        CHUNK);
    GRN_TRY(grn_device_build(ctx, device, grn_perceptron_source, options));

    for (int i = 0; i < KERNEL_COUNT; i++) {
        cl_int code;
        size_t allowed = 0;
        cl_kernel kernel = grn_cl.clCreateKernel(device->program, KERNEL_NAMES[i], &code);
        GRN_TRY(grn_device_check(ctx, device, code, "make a kernel"));
        code = grn_cl.clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                               sizeof allowed, &allowed, NULL);
        grn_cl.clReleaseKernel(kernel);
        GRN_TRY(grn_device_check(ctx, device, code, "describe a kernel"));
        *fits &= group <= (int64_t)allowed;
    }
    return GRN_OK;
}

grn_status grn_opencl_plan(grn_context *ctx, grn_device *device, int64_t perceptrons,
                           grn_perceptron_shape *shape, grn_launch_plan *plan)
{
    grn_perceptron_lay_out(shape, grn_blocks(shape->outputs, WARP) * WARP);
    GRN_TRY(size_batches(ctx, device, perceptrons, shape, plan));
    for (plan->group = GRN_MIN(shape->stride, MAX_GROUP); plan->group > 0; plan->group /= 2) {
        bool fits;
        GRN_TRY(build_for_group(ctx, device, shape, plan->group, &fits));
        if (fits)
            return GRN_OK;
    }
    return GRN_FAIL(ctx, GRN_ERROR_DEVICE,
                    "%s has too little local memory for %lld hidden units; use fewer, or the CPU",
                    device->name, (long long)shape->hidden);
}

typedef struct {
    grn_context *ctx;
    grn_device *device;
    cl_command_queue queue;
    cl_kernel kernels[KERNEL_COUNT];
    cl_mem buffers[BUFFER_COUNT];
    size_t group;
    int launch_steps; /* grows while launches are short. Results do not depend on it. */
} opencl_engine;

static void close_engine(void *argument)
{
    const opencl_engine *engine = argument;
    if (engine->queue) {
        grn_cl.clFinish(engine->queue);
        grn_cl.clReleaseCommandQueue(engine->queue);
    }
    for (int i = 0; i < KERNEL_COUNT; i++)
        if (engine->kernels[i])
            grn_cl.clReleaseKernel(engine->kernels[i]);
    for (int i = 0; i < BUFFER_COUNT; i++)
        if (engine->buffers[i])
            grn_cl.clReleaseMemObject(engine->buffers[i]);
}

static grn_status check(const opencl_engine *engine, cl_int code, const char *action)
{
    return grn_device_check(engine->ctx, engine->device, code, action);
}

static size_t bytes_of(const grn_perceptron_batch *batch, int buffer)
{
    int64_t bytes[BUFFER_COUNT];
    size_buffers(batch->shape, batch->count, bytes);
    return (size_t)bytes[buffer];
}

/* Transfers block, so that no failure can leave the device reading memory that has been freed. */
static grn_status send(const opencl_engine *engine, int buffer, const void *from, size_t bytes)
{
    return check(engine,
                 grn_cl.clEnqueueWriteBuffer(engine->queue, engine->buffers[buffer], CL_TRUE, 0,
                                             bytes, from, 0, NULL, NULL),
                 "take data");
}

static grn_status receive(const opencl_engine *engine, int buffer, void *to, size_t bytes)
{
    return check(engine,
                 grn_cl.clEnqueueReadBuffer(engine->queue, engine->buffers[buffer], CL_TRUE, 0,
                                            bytes, to, 0, NULL, NULL),
                 "give results");
}

static grn_status send_samples(const opencl_engine *engine, const grn_perceptron_batch *batch)
{
    const size_t online_bytes =
        (size_t)(batch->segments->steps * batch->shape->stride) * sizeof(float);
    GRN_TRY(send(engine, INPUTS, batch->inputs, bytes_of(batch, INPUTS)));
    return send(engine, RESPONSES, batch->responses,
                batch->shape->online ? online_bytes : bytes_of(batch, RESPONSES));
}

static grn_status start_on_device(void *state, const grn_perceptron_batch *batch)
{
    const opencl_engine *engine = state;
    GRN_TRY(send(engine, CURRENT, batch->weights, bytes_of(batch, CURRENT)));
    GRN_TRY(check(engine,
                  grn_cl.clEnqueueCopyBuffer(engine->queue, engine->buffers[CURRENT],
                                             engine->buffers[PREVIOUS], 0, 0,
                                             bytes_of(batch, CURRENT), 0, NULL, NULL),
                  "copy weights"));
    return batch->shape->online ? GRN_OK : send_samples(engine, batch);
}

static grn_status set_argument(const opencl_engine *engine, int kernel, cl_uint index, size_t size,
                               const void *value)
{
    return check(engine, grn_cl.clSetKernelArg(engine->kernels[kernel], index, size, value),
                 "set up a kernel");
}

static grn_status launch(const opencl_engine *engine, int kernel, const grn_perceptron_batch *batch)
{
    const size_t items = (size_t)batch->count * engine->group;
    return check(engine,
                 grn_cl.clEnqueueNDRangeKernel(engine->queue, engine->kernels[kernel], 1, NULL,
                                               &items, &engine->group, 0, NULL, NULL),
                 "start a kernel");
}

static grn_status take_steps(opencl_engine *engine, const grn_perceptron_batch *batch, cl_int first,
                             cl_int count)
{
    GRN_TRY(set_argument(engine, ADVANCE, BUFFER_COUNT, sizeof first, &first));
    GRN_TRY(set_argument(engine, ADVANCE, BUFFER_COUNT + 1, sizeof count, &count));
    const int64_t start = grn_nanoseconds();
    GRN_TRY(launch(engine, ADVANCE, batch));
    GRN_TRY(check(engine, grn_cl.clFinish(engine->queue), "finish a kernel"));
    const int64_t taken = grn_nanoseconds() - start;
    if (taken > LAUNCH_TIME)
        engine->launch_steps = GRN_MAX(engine->launch_steps / 2, SHORTEST_LAUNCH);
    else if (2 * taken < LAUNCH_TIME && count == engine->launch_steps)
        engine->launch_steps *= 2;
    return grn_poll(engine->ctx);
}

static grn_status advance_on_device(void *state, const grn_perceptron_batch *batch)
{
    opencl_engine *engine = state;
    int steps = 0;
    for (int64_t i = 0; i < batch->count; i++)
        steps = GRN_MAX(steps, batch->segments[i].steps);
    GRN_TRY(send(engine, SEGMENTS, batch->segments, bytes_of(batch, SEGMENTS)));
    if (batch->shape->online)
        GRN_TRY(send_samples(engine, batch));
    for (int first = 0, count; first < steps; first += count) {
        count = GRN_MIN(engine->launch_steps, steps - first);
        GRN_TRY(take_steps(engine, batch, first, count));
    }
    if (batch->shape->online)
        return GRN_OK;
    GRN_TRY(launch(engine, MEASURE, batch));
    return receive(engine, SIZES, batch->sizes, bytes_of(batch, SIZES));
}

static grn_status fetch_from_device(void *state, const grn_perceptron_batch *batch)
{
    return receive(state, CURRENT, batch->weights, bytes_of(batch, CURRENT));
}

grn_status grn_opencl_engine(grn_pool *pool, grn_device *device, const grn_perceptron_shape *shape,
                             const grn_launch_plan *plan, grn_engine *engine)
{
    opencl_engine *state;
    GRN_NEW(pool, state, 1);
    *state = (opencl_engine){.ctx = pool->ctx,
                             .device = device,
                             .group = (size_t)plan->group,
                             .launch_steps = SHORTEST_LAUNCH};
    GRN_TRY(grn_pool_defer(pool, close_engine, state));
    cl_int code;
    state->queue = grn_cl.clCreateCommandQueue(device->context, device->id, 0, &code);
    GRN_TRY(check(state, code, "make a queue"));
    for (int i = 0; i < KERNEL_COUNT; i++) {
        state->kernels[i] = grn_cl.clCreateKernel(device->program, KERNEL_NAMES[i], &code);
        GRN_TRY(check(state, code, "make a kernel"));
    }

    int64_t bytes[BUFFER_COUNT];
    size_buffers(shape, plan->batch_size, bytes);
    for (cl_uint i = 0; i < BUFFER_COUNT; i++) {
        state->buffers[i] = grn_cl.clCreateBuffer(device->context, CL_MEM_READ_WRITE,
                                                  (size_t)bytes[i], NULL, &code);
        GRN_TRY(check(state, code, "make a buffer"));
        for (int kernel = 0; kernel < KERNEL_COUNT; kernel++)
            GRN_TRY(set_argument(state, kernel, i, sizeof(cl_mem), &state->buffers[i]));
    }
    *engine = (grn_engine){state, start_on_device, advance_on_device, fetch_from_device};
    return GRN_OK;
}
