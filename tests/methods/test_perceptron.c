#include "methods/regnann/condense.h"
#include "methods/regnann/perceptron.h"
#include "support/support.h"

enum {
    STEPS = 3,
    OUTPUTS = 70,
    HIDDEN = 3,
    SELF = 66
};

typedef struct {
    grn_perceptron_shape shape;
    grn_segment segment;
    float *inputs, *responses;
} problem;

static int64_t outer_place(const grn_perceptron_shape *shape, int64_t row, int64_t output)
{
    return 2 * shape->hidden_stride + (output / shape->width * shape->rows + row) * shape->width +
           output % shape->width;
}

static double plain_activation(const grn_perceptron_shape *shape, const double *weights,
                               int64_t row, double input)
{
    return row < HIDDEN ? tanh(weights[row] * input + weights[shape->hidden_stride + row]) : 1;
}

static double plain_output(const grn_perceptron_shape *shape, const double *weights, int64_t output,
                           double input)
{
    double sum = 0;
    for (int64_t row = 0; row < shape->rows; row++)
        sum +=
            plain_activation(shape, weights, row, input) * weights[outer_place(shape, row, output)];
    return tanh(sum);
}

static double plain_loss(const problem *given, const double *weights, int64_t first_sample)
{
    const grn_perceptron_shape *shape = &given->shape;
    double loss = 0;
    for (int64_t node = 0; node < shape->nodes; node++) {
        const double input = given->inputs[first_sample + node];
        const float *responses = given->responses + (first_sample + node) * shape->stride;
        double sum = 0;
        for (int64_t output = 0; output < OUTPUTS; output++)
            if (output != SELF)
                sum += pow(plain_output(shape, weights, output, input) - responses[output], 2);
        for (int64_t row = 0; row < HIDDEN; row++) {
            const double squared = pow(plain_activation(shape, weights, row, input), 2);
            double strength = 0;
            for (int64_t output = 0; output < OUTPUTS; output++)
                strength += pow(weights[outer_place(shape, row, output)], 2);
            sum += given->segment.penalty * squared + given->segment.decay *
                                                          (input * input + shape->bias) *
                                                          pow(1 - squared, 2) * strength;
        }
        loss += given->segment.masses[node] * sum / 2;
    }
    return loss;
}

static double finite_difference(const problem *given, double *weights, int64_t i, int64_t sample)
{
    const double held = weights[i], nudge = 1e-6;
    weights[i] = held + nudge;
    const double above = plain_loss(given, weights, sample);
    weights[i] = held - nudge;
    const double below = plain_loss(given, weights, sample);
    weights[i] = held;
    return (above - below) / (2 * nudge);
}

static double *plain_training(const problem *given, const float *start)
{
    const grn_perceptron_shape *shape = &given->shape;
    double *current = zeroed(shape->size, sizeof *current),
           *ahead = zeroed(shape->size, sizeof *ahead),
           *previous = zeroed(shape->size, sizeof *previous);
    for (int64_t i = 0; i < shape->size; i++)
        current[i] = previous[i] = start[i];
    for (int step = 0; step < STEPS; step++) {
        for (int64_t i = 0; i < shape->size; i++) {
            ahead[i] = current[i] + given->segment.momenta[shape->online ? 0 : step] *
                                        (current[i] - previous[i]);
            previous[i] = current[i];
        }
        for (int64_t i = 0; i < shape->size; i++) {
            if (start[i] == 0) /* padding, or a bias that is turned off */
                continue;
            const double rate = given->segment.rate *
                                (i < 2 * shape->hidden_stride ? given->segment.hidden_share : 1);
            current[i] =
                ahead[i] - rate * finite_difference(given, shape->online ? previous : ahead, i,
                                                    shape->online ? step : 0);
        }
    }
    return current;
}

static float *uniform_floats(int64_t count)
{
    float *values = zeroed(count, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = (float)(2 * grn_random_uniform(&seeded) - 1);
    return values;
}

static float *initial_weights(const grn_perceptron_shape *shape)
{
    uint64_t keys[OUTPUTS];
    for (uint64_t i = 0; i < OUTPUTS; i++)
        keys[i] = grn_mix_bits(i);
    float *weights = zeroed(shape->size, sizeof *weights);
    grn_perceptron_initialise(shape, 7, keys, SELF, weights);
    return weights;
}

static void compare_steps(int64_t nodes, bool bias, bool online)
{
    const float rate = 2e-3F;
    problem given = {.shape = {.hidden = HIDDEN,
                               .outputs = OUTPUTS,
                               .nodes = nodes,
                               .bias = bias,
                               .online = online},
                     .segment = {.self = SELF,
                                 .rate = rate,
                                 .hidden_share = 0.5F,
                                 .penalty = online ? 0 : 0.3F,
                                 .decay = online ? 0 : 0.05F,
                                 .masses = {0.3F, 0.1F, 0.2F, 0.1F, 0.05F, 0.1F, 0.05F, 0.1F},
                                 .momenta = {0.5F, 0.3F, 0.8F}}};
    grn_perceptron_shape *shape = &given.shape;
    grn_perceptron_lay_out(shape, ctx->settings.kernels->perceptron_width(nodes));
    given.inputs = uniform_floats(GRN_MAX_NODES);
    given.responses = uniform_floats(GRN_MAX_NODES * shape->stride);
    for (int64_t i = 0; i < GRN_MAX_NODES * shape->stride; i++)
        given.responses[i] *= (float)(i % shape->stride < OUTPUTS);
    float *weights = initial_weights(shape);
    for (int64_t i = 0; i < shape->size; i++)
        weights[i] *= 3; /* well into the bend of tanh */
    const double *expected = plain_training(&given, weights);

    grn_engine engine;
    grn_perceptron_size size;
    const grn_perceptron_batch batch = {
        shape, 1, weights, &given.segment, &size, given.inputs, given.responses};
    OK(grn_cpu_engine(&pool, shape, &engine));
    OK(engine.start(engine.state, &batch));
    for (; given.segment.steps <= STEPS; given.segment.steps += STEPS)
        OK(engine.advance(engine.state, &batch));
    OK(engine.fetch(engine.state, &batch));
    for (int64_t i = 0; i < shape->size; i++)
        NEAR(weights[i] / rate, expected[i] / rate, 1e-3);

    float outputs[OUTPUTS] = {0};
    grn_perceptron_read(shape, weights, 1, zeroed(shape->rows + shape->stride, sizeof(float)),
                        outputs);
    for (int64_t output = 0; output < OUTPUTS; output++)
        NEAR(outputs[output], plain_output(shape, expected, output, 1), 1e-5);
}

START_TEST(steps_follow_gradients_from_finite_differences)
{
    for (int target = 0; use_kernels(target); target++) {
        compare_steps(1, false, true);
        compare_steps(1, true, true);
        for (int64_t nodes = 1; nodes <= GRN_MAX_NODES; nodes++)
            compare_steps(nodes, nodes % 2 == 0, false);
    }
}
END_TEST

START_TEST(initial_weights_fill_their_range_in_any_layout)
{
    grn_perceptron_shape narrow = {.hidden = 25, .outputs = OUTPUTS}, wide = narrow;
    grn_perceptron_lay_out(&narrow, 12);
    grn_perceptron_lay_out(&wide, 96);
    const float *a = initial_weights(&narrow), *b = initial_weights(&wide);
    double sum = 0, squares = 0;
    for (int64_t i = 0; i < narrow.hidden * OUTPUTS; i++) {
        const double weight = a[outer_place(&narrow, i / OUTPUTS, i % OUTPUTS)];
        EQUAL(weight, b[outer_place(&wide, i / OUTPUTS, i % OUTPUTS)]);
        NEAR(weight, 0, i % OUTPUTS == SELF ? 0 : 0.1);
        sum += weight / (25 * (OUTPUTS - 1));
        squares += weight * weight / (25 * (OUTPUTS - 1));
    }
    NEAR(sum, 0, 0.005);
    NEAR(squares, 0.01 / 3, 0.0003);
}
END_TEST

static double polynomial(const double *coefficients, int64_t count, bool odd, double x)
{
    double value = 0;
    for (int64_t power = count - 1; power >= 0; power--)
        value = value * (odd ? x * x : x) + coefficients[power];
    return odd ? value * x : value;
}

START_TEST(nodes_give_a_polynomial_the_loss_of_the_samples)
{
    for (int trial = 0; trial < 400; trial++) {
        const int64_t samples = 3 + grn_random_below(&seeded, 60),
                      count = 1 + trial / 8 % GRN_MAX_NODES;
        const bool odd = trial % 2;
        const double *y = normals(samples), *coefficients = normals(count);
        double *x = normals(samples), change = 0;
        for (int64_t m = 0; m < samples; m++) {
            const double shapes[] = {tanh(x[m]), x[m] > 0 ? 1 : -1, round(2 * tanh(x[m])) / 2,
                                     x[m] > 1.3 ? tanh(x[m]) : 0};
            x[m] = m == 0 ? 1 : shapes[trial / 2 % 4];
            change += (pow(polynomial(coefficients, count, odd, x[m]) - y[m], 2) - y[m] * y[m]) /
                      (double)samples;
        }
        grn_nodes nodes;
        float *projection = zeroed(count * samples, sizeof *projection);
        OK(grn_condense(ctx, x, samples, count, odd, &nodes, projection));
        for (int64_t k = 0; k < count; k++) {
            double response = 0;
            for (int64_t m = 0; m < samples; m++)
                response += projection[k * samples + m] * y[m];
            change -= nodes.masses[k] *
                      (pow(polynomial(coefficients, count, odd, nodes.inputs[k]) - response, 2) -
                       response * response);
        }
        NEAR(change, 0, 1e-4);
    }
}
END_TEST

SUITE(steps_follow_gradients_from_finite_differences,
      initial_weights_fill_their_range_in_any_layout,
      nodes_give_a_polynomial_the_loss_of_the_samples)
