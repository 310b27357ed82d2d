#include "methods/regnann/perceptron.h"

#include <math.h>

#include "core/random.h"

enum {
    WIDEST_VECTOR = 16,
    SEGMENT_RESPONSES = 1 << 15, /* online; few enough to leave the weights in cache */
    DRAWS = 4                    /* weights from one random word */
};

void grn_perceptron_lay_out(grn_perceptron_shape *shape, int64_t width)
{
    shape->width = width;
    shape->rows = shape->hidden + shape->bias;
    shape->stride = grn_blocks(shape->outputs, width) * width;
    shape->hidden_stride = grn_blocks(shape->rows, WIDEST_VECTOR) * WIDEST_VECTOR;
    shape->size = 2 * shape->hidden_stride +
                  grn_blocks(shape->rows * shape->stride, WIDEST_VECTOR) * WIDEST_VECTOR;
}

int64_t grn_perceptron_inputs(const grn_perceptron_shape *shape)
{
    return shape->online ? 2 * grn_blocks(SEGMENT_RESPONSES / 2, GRN_MAX(shape->stride, 128))
                         : shape->nodes;
}

/* Fills `count` weights that are `pitch` apart. */
static void draw_weights(uint64_t key, float limit, float *weights, int64_t count, int64_t pitch)
{
    grn_random random = {.key = key};
    for (int64_t first = 0; first < count; first += DRAWS) {
        uint64_t bits = grn_random_bits(&random);
        for (int64_t i = first; i < GRN_MIN(first + DRAWS, count); i++, bits >>= 16)
            weights[i * pitch] = ((float)(uint16_t)bits - 32767.5F) * (limit / 32768);
    }
}

void grn_perceptron_initialise(const grn_perceptron_shape *shape, uint64_t key,
                               const uint64_t *output_keys, int64_t self, float *weights)
{
    GRN_ZERO(weights, shape->size);
    for (int64_t kind = 0; kind <= shape->bias; kind++)
        draw_weights(grn_random_stream(key, GRN_STREAM_WEIGHTS, kind).key, 0.5F,
                     weights + kind * shape->hidden_stride, shape->hidden, 1);
    const float limit = 0.5F / sqrtf((float)shape->hidden);
    float *block = weights + 2 * shape->hidden_stride;
    for (int64_t first = 0; first < shape->outputs; first += shape->width) {
        for (int64_t output = first; output < GRN_MIN(first + shape->width, shape->outputs);
             output++)
            if (output != self)
                draw_weights(grn_mix_bits(key ^ output_keys[output]), limit,
                             block + (output - first), shape->rows, shape->width);
        block += shape->rows * shape->width;
    }
}

void grn_perceptron_read(const grn_perceptron_shape *shape, const float *weights, float share,
                         float *scratch, float *outputs)
{
    float *activations = scratch, *sums = scratch + shape->rows;
    for (int64_t row = 0; row < shape->rows; row++)
        activations[row] =
            row < shape->hidden ? tanhf(weights[row] + weights[shape->hidden_stride + row]) : 1;
    GRN_ZERO(sums, shape->stride);
    const float *line = weights + 2 * shape->hidden_stride;
    for (int64_t first = 0; first < shape->stride; first += shape->width) {
        for (int64_t row = 0; row < shape->rows; row++, line += shape->width) {
#pragma omp simd
            for (int64_t i = 0; i < shape->width; i++)
                sums[first + i] += activations[row] * line[i];
        }
    }
    for (int64_t output = 0; output < shape->outputs; output++)
        outputs[output] += share * tanhf(sums[output]);
}

typedef struct {
    const grn_kernels *kernels;
    grn_perceptron_task task;
    float *spare;
} cpu_engine;

static grn_status start_on_cpu(void *state, const grn_perceptron_batch *batch)
{
    cpu_engine *engine = state;
    engine->task.current = batch->weights;
    engine->task.previous = engine->spare;
    GRN_COPY(engine->spare, batch->weights, batch->shape->size);
    return GRN_OK;
}

static grn_status advance_on_cpu(void *state, const grn_perceptron_batch *batch)
{
    cpu_engine *engine = state;
    engine->task.segment = batch->segments;
    engine->task.inputs = batch->inputs;
    engine->task.responses = batch->responses;
    batch->sizes[0] = engine->kernels->perceptron_advance(&engine->task);
    return GRN_OK;
}

static grn_status fetch_from_cpu(void *state, const grn_perceptron_batch *batch)
{
    cpu_engine *engine = state;
    if (engine->task.current == batch->weights)
        return GRN_OK;
    for (int64_t i = 0; i < batch->shape->size; i++) {
        const float previous = batch->weights[i];
        batch->weights[i] = engine->spare[i];
        engine->spare[i] = previous;
    }
    engine->task.current = batch->weights;
    engine->task.previous = engine->spare;
    return GRN_OK;
}

grn_status grn_cpu_engine(grn_pool *pool, const grn_perceptron_shape *shape, grn_engine *engine)
{
    cpu_engine *state;
    GRN_NEW(pool, state, 1);
    state->kernels = pool->ctx->settings.kernels;
    state->task.shape = shape;
    GRN_NEW(pool, state->spare, shape->size);
    GRN_NEW(pool, state->task.activations, shape->nodes * shape->hidden_stride);
    GRN_NEW(pool, state->task.blend, 2 * shape->hidden_stride);
    GRN_NEW(pool, state->task.strengths, shape->hidden_stride);
    GRN_NEW(pool, state->task.feedback, shape->rows * shape->nodes * WIDEST_VECTOR);
    *engine = (grn_engine){state, start_on_cpu, advance_on_cpu, fetch_from_cpu};
    return GRN_OK;
}
