/* Back-propagation in a perceptron with one input, with one output in each vector lane.
 *
 * An output's error needs only its own weights. So each block of outputs goes forward, back and
 * through its update while it is in the first-level cache, and a step reads the weights once. */
#include <string.h>

#include "kernels/vector.h"

enum {
    MAX_SPAN = 4,
    /* Registers for a block's sums: one for each node and each vector of outputs. */
    SUM_REGISTERS = GRN_VECTOR_BYTES == 64 ? 24 : 10
};

#define SPAN_FOR(nodes) (SUM_REGISTERS / (nodes) < MAX_SPAN ? SUM_REGISTERS / (nodes) : MAX_SPAN)

int64_t GRN_KERNEL(perceptron_width)(int64_t nodes)
{
    return SPAN_FOR(nodes) * FLOATS;
}

typedef struct {
    const grn_perceptron_shape *shape;
    const grn_segment *segment;
    const float *inputs, *responses;
    float *activations;    /* [node][hidden_stride] */
    floats *feedback;      /* [row][node]: the errors sent back, not yet summed over lanes */
    float *carry, *recall; /* [row]: ahead = carry x current + recall x previous, decay included */
    float *strengths;
} step;

static void activate(const step *now, const float *weights)
{
    const grn_perceptron_shape *shape = now->shape;
    const int64_t vectors = shape->hidden_stride / FLOATS;
    const floats *slopes = const_float_vectors(weights), *biases = slopes + vectors;
    for (int64_t node = 0; node < shape->nodes; node++) {
        float *activations = now->activations + node * shape->hidden_stride;
        for (int64_t v = 0; v * FLOATS < shape->hidden; v++)
            float_vectors(activations)[v] =
                hyperbolic_tangent(slopes[v] * now->inputs[node] + biases[v]);
        if (shape->bias)
            activations[shape->hidden] = 1;
    }
}

GRN_INLINE float exposure(const step *now, int64_t node)
{
    return now->inputs[node] * now->inputs[node] + (float)now->shape->bias;
}

static void blend(const step *now, float momentum)
{
    const grn_perceptron_shape *shape = now->shape;
    for (int64_t v = 0; v * FLOATS < shape->rows; v++) {
        floats keep = all_floats(1);
        for (int64_t node = 0; node < shape->nodes; node++) {
            const floats activation =
                float_vectors(now->activations + node * shape->hidden_stride)[v];
            const floats slope = 1.0F - activation * activation;
            keep -= now->segment->rate * now->segment->decay * now->segment->masses[node] *
                    exposure(now, node) * slope * slope;
        }
        const floats carry = keep * (1 + momentum);
        float_vectors(now->carry)[v] = carry;
        float_vectors(now->recall)[v] = keep - carry;
    }
}

/* `next` holds the previous weights on entry. */
GRN_INLINE void step_block(const step *now, const int nodes, const bool online, int64_t first,
                           const floats *restrict current, floats *restrict next)
{
    const int span = SPAN_FOR(nodes);
    const int64_t rows = now->shape->rows, stride = now->shape->hidden_stride;
    const float *restrict activations = now->activations;
    floats sums[GRN_MAX_NODES][MAX_SPAN] = {0};
    for (int64_t row = 0; row < rows; row++) {
        const float own_carry = now->carry[row], own_recall = now->recall[row];
        GRN_UNROLL
        for (int v = 0; v < span; v++) {
            floats weight = current[row * span + v];
            if (!online)
                next[row * span + v] = weight =
                    own_carry * weight + own_recall * next[row * span + v];
            GRN_UNROLL
            for (int node = 0; node < nodes; node++)
                sums[node][v] += activations[node * stride + row] * weight;
        }
    }

    GRN_UNROLL
    for (int node = 0; node < nodes; node++) {
        const floats *responses =
            const_float_vectors(now->responses + node * now->shape->stride + first);
        const float rate = now->segment->rate * now->segment->masses[node];
        GRN_UNROLL
        for (int v = 0; v < span; v++) {
            const floats output = hyperbolic_tangent(sums[node][v]);
            const ints live = lane_numbers() != now->segment->self - (int32_t)first - v * FLOATS;
            sums[node][v] =
                (floats)(live & (ints)((responses[v] - output) * (1.0F - output * output) * rate));
        }
    }

    floats *restrict feedback = now->feedback;
    const float carry = now->carry[0], recall = now->recall[0]; /* online, the same for every row */
    for (int64_t row = 0; row < rows; row++, feedback += nodes) {
        floats used[MAX_SPAN], moved[MAX_SPAN];
        GRN_UNROLL
        for (int v = 0; v < span; v++) {
            used[v] = online ? current[row * span + v] : next[row * span + v];
            moved[v] = used[v];
            if (online)
                moved[v] = carry * used[v] + recall * next[row * span + v];
        }
        GRN_UNROLL
        for (int node = 0; node < nodes; node++) {
            floats back = feedback[node];
            GRN_UNROLL
            for (int v = 0; v < span; v++) {
                back += used[v] * sums[node][v];
                moved[v] += activations[node * stride + row] * sums[node][v];
            }
            feedback[node] = back;
        }
        GRN_UNROLL
        for (int v = 0; v < span; v++)
            next[row * span + v] = moved[v];
    }
}

/* Adds the hidden layer's step to `next`, and clears the feedback. */
GRN_INLINE void step_hidden(const step *now, const int nodes, const bool online, float *next)
{
    const grn_perceptron_shape *shape = now->shape;
    const grn_segment *segment = now->segment;
    for (int64_t row = 0; row < shape->hidden; row++) {
        floats slope_push = {0}, bias_push = {0};
        GRN_UNROLL
        for (int node = 0; node < nodes; node++) {
            const float activation = now->activations[node * shape->hidden_stride + row];
            const float slope = 1 - activation * activation;
            floats push = now->feedback[row * nodes + node];
            if (!online)
                push -= segment->rate * segment->masses[node] / FLOATS * activation *
                        (segment->penalty -
                         2 * segment->decay * exposure(now, node) * slope * now->strengths[row]);
            push *= slope;
            now->feedback[row * nodes + node] = (floats){0};
            slope_push += push * now->inputs[node];
            bias_push += push;
        }
        next[row] += segment->hidden_share * sum_of_lanes(slope_push);
        if (shape->bias)
            next[shape->hidden_stride + row] += segment->hidden_share * sum_of_lanes(bias_push);
    }
}

GRN_INLINE void take_steps(grn_perceptron_task *task, step now, const int nodes, const bool online)
{
    const grn_perceptron_shape *shape = task->shape;
    const int64_t outer = 2 * shape->hidden_stride;
    for (int count = 0; count < now.segment->steps; count++) {
        float *current = task->current, *next = task->previous;
        const float momentum = now.segment->momenta[online ? 0 : count];
        for (int64_t v = 0; v < outer / FLOATS; v++)
            float_vectors(next)[v] =
                float_vectors(current)[v] +
                momentum * (float_vectors(current)[v] - float_vectors(next)[v]);
        activate(&now, online ? current : next);
        if (!online || count == 0)
            blend(&now, momentum);
        for (int64_t first = 0; first < shape->stride; first += shape->width)
            step_block(&now, nodes, online, first,
                       float_vectors(current + outer + first * shape->rows),
                       float_vectors(next + outer + first * shape->rows));
        step_hidden(&now, nodes, online, next);
        task->current = next;
        task->previous = current;
        now.inputs += online;
        now.responses += online * shape->stride;
    }
}

static grn_perceptron_size measure(const step *now, const float *weights)
{
    const grn_perceptron_shape *shape = now->shape;
    float activity = 0;
    activate(now, weights);
    for (int64_t node = 0; node < shape->nodes; node++) {
        const float *activations = now->activations + node * shape->hidden_stride;
        for (int64_t row = 0; row < shape->rows; row++)
            activity += now->segment->masses[node] * activations[row] * activations[row];
    }
    const floats *line = const_float_vectors(weights + 2 * shape->hidden_stride);
    const int64_t span = shape->width / FLOATS;
    for (int64_t first = 0; first < shape->stride; first += shape->width)
        for (int64_t row = 0; row < shape->rows; row++, line += span)
            for (int64_t v = 0; v < span; v++)
                now->feedback[row] += line[v] * line[v];
    float strength = 0;
    for (int64_t row = 0; row < shape->hidden; row++)
        strength += now->strengths[row] = sum_of_lanes(now->feedback[row]);
    memset(now->feedback, 0, (size_t)shape->rows * sizeof(floats));
    return (grn_perceptron_size){activity, strength};
}

grn_perceptron_size GRN_KERNEL(perceptron_advance)(grn_perceptron_task *task)
{
    const step now = {.shape = task->shape,
                      .segment = task->segment,
                      .inputs = task->inputs,
                      .responses = task->responses,
                      .activations = task->activations,
                      .carry = task->blend,
                      .recall = task->blend + task->shape->hidden_stride,
                      .strengths = task->strengths,
                      .feedback = float_vectors(task->feedback)};
    if (task->shape->online) {
        take_steps(task, now, 1, true);
        return (grn_perceptron_size){0};
    }
    /* With a constant number of nodes, the sums stay in registers. */
#define WITH_NODES(nodes)                                                                          \
    case nodes:                                                                                    \
        take_steps(task, now, nodes, false);                                                       \
        break;
    switch (task->shape->nodes) {
        WITH_NODES(1)
        WITH_NODES(2)
        WITH_NODES(3)
        WITH_NODES(4)
        WITH_NODES(5)
        WITH_NODES(6)
        WITH_NODES(7)
        WITH_NODES(8)
    }
    return measure(&now, task->current);
}
