#include "methods/regnann/training.h"

#include <math.h>

#include "core/poll.h"
#include "core/random.h"
#include "methods/regnann/schedule.h"

typedef struct {
    int64_t self;
    uint64_t key;
    double energy; /* its mean square */
    grn_nodes nodes;
    grn_schedule schedule; /* at its start */
} input;

struct grn_trainer {
    grn_context *ctx;
    const grn_training *training;
    grn_engine engine;
    grn_perceptron_batch batch;
    int64_t batch_size, count;
    input *inputs;
    float *reading_scratch, *response_scratch;

    float *values;    /* online: [input][sample]. Condensed: projections, [input][node][sample]. */
    float *responses; /* online: [step][stride]. Condensed: [input][node][stride]. */
    int64_t *order;   /* online: of the samples in this epoch */
    grn_schedule *schedules; /* condensed: of the batch */
};

grn_status grn_trainer_new(grn_pool *pool, const grn_training *training, grn_engine engine,
                           int64_t capacity, int64_t batch_size, grn_trainer **trainer)
{
    const grn_perceptron_shape *shape = &training->shape;
    grn_trainer *made;
    GRN_NEW(pool, made, 1);
    *made = (grn_trainer){
        .ctx = pool->ctx, .training = training, .engine = engine, .batch_size = batch_size};
    grn_perceptron_batch *batch = &made->batch;
    batch->shape = shape;
    const int64_t inputs = grn_perceptron_inputs(shape);
    GRN_NEW(pool, batch->weights, grn_product(batch_size, shape->size));
    GRN_NEW(pool, batch->segments, batch_size);
    GRN_NEW(pool, batch->sizes, batch_size);
    GRN_NEW(pool, batch->inputs, batch_size * inputs);
    GRN_NEW(pool, made->inputs, capacity);
    GRN_NEW(pool, made->reading_scratch, shape->rows + shape->stride);
    GRN_NEW(pool, made->response_scratch,
            training->responses.dense ? 0 : GRN_RESPONSE_LANES * training->samples);
    GRN_NEW(pool, made->values,
            (shape->online ? capacity : GRN_CONDENSED_TOGETHER * shape->nodes) * training->samples);
    GRN_NEW(pool, made->responses, (shape->online ? 1 : capacity) * inputs * shape->stride);
    GRN_NEW(pool, made->order, shape->online ? training->samples : 0);
    GRN_NEW(pool, made->schedules, batch_size);
    *trainer = made;
    return GRN_OK;
}

static grn_status condense(grn_trainer *trainer, int64_t index, const double *values)
{
    const grn_training *training = trainer->training;
    const grn_perceptron_shape *shape = &training->shape;
    const int64_t samples = training->samples, place = index % GRN_CONDENSED_TOGETHER;
    GRN_TRY(grn_condense(trainer->ctx, values, samples, shape->nodes, !shape->bias,
                         &trainer->inputs[index].nodes,
                         trainer->values + place * shape->nodes * samples));
    if (place + 1 < GRN_CONDENSED_TOGETHER && index + 1 < trainer->count)
        return GRN_OK;
    const int64_t first = index - place, rows = (place + 1) * shape->nodes;
    float *responses = trainer->responses + first * shape->nodes * shape->stride;
    grn_responses_dot(&training->responses, (grn_rows){trainer->values, rows, samples}, responses,
                      shape->stride, trainer->response_scratch);
    for (int64_t row = 0; row < rows; row++) {
        const int64_t self = trainer->inputs[first + row / shape->nodes].self;
        if (self >= 0)
            responses[row * shape->stride + self] = 0;
    }
    grn_responses_mix(&training->responses, (grn_rows){responses, rows, shape->stride},
                      trainer->values, trainer->response_scratch);
    for (int64_t row = 0; row < rows; row += shape->nodes) {
        input *given = &trainer->inputs[first + row / shape->nodes];
        const grn_response_summary summary = grn_summarise_responses(
            trainer->ctx->settings.kernels, shape, &given->nodes, responses + row * shape->stride,
            trainer->values + row * samples, samples,
            training->response_energy - (given->self >= 0 ? given->energy : 0));
        given->schedule = grn_schedule_start(shape, &given->nodes, summary,
                                             training->rate / (1 - training->momentum),
                                             (double)samples * (double)training->epochs);
    }
    return GRN_OK;
}

grn_status grn_trainer_set(grn_trainer *trainer, int64_t index, int64_t count, const double *values,
                           int64_t self, uint64_t key)
{
    const int64_t samples = trainer->training->samples;
    input *given = &trainer->inputs[index];
    *given = (input){.self = self, .key = key};
    trainer->count = count;
    for (int64_t m = 0; m < samples; m++)
        given->energy += values[m] * values[m] / (double)samples;
    if (!trainer->training->shape.online)
        return condense(trainer, index, values);
    for (int64_t m = 0; m < samples; m++)
        trainer->values[index * samples + m] = (float)values[m];
    return GRN_OK;
}

static grn_status read_batch(grn_trainer *trainer, float share, float *outputs)
{
    const grn_perceptron_batch *batch = &trainer->batch;
    GRN_TRY(trainer->engine.fetch(trainer->engine.state, batch));
    for (int64_t i = 0; i < batch->count; i++)
        grn_perceptron_read(batch->shape, batch->weights + i * batch->shape->size, share,
                            trainer->reading_scratch, outputs + i * batch->shape->outputs);
    return GRN_OK;
}

static grn_status advance(grn_trainer *trainer)
{
    GRN_TRY(grn_poll(trainer->ctx));
    return trainer->engine.advance(trainer->engine.state, &trainer->batch);
}

static grn_status train_condensed(grn_trainer *trainer, int64_t first, float *outputs)
{
    grn_perceptron_batch *batch = &trainer->batch;
    const int64_t nodes = batch->shape->nodes;
    batch->responses = trainer->responses + first * nodes * batch->shape->stride;
    for (int64_t i = 0; i < batch->count; i++) {
        const input *given = &trainer->inputs[first + i];
        batch->segments[i] = (grn_segment){.self = (int)given->self};
        GRN_COPY(batch->segments[i].masses, given->nodes.masses, nodes);
        GRN_COPY(batch->inputs + i * nodes, given->nodes.inputs, nodes);
        trainer->schedules[i] = given->schedule;
    }
    GRN_TRY(trainer->engine.start(trainer->engine.state, batch));
    /* The first segment has no steps, and only measures. */
    for (bool going = true; going;) {
        GRN_TRY(advance(trainer));
        going = false;
        for (int64_t i = 0; i < batch->count; i++) {
            grn_schedule_next(&trainer->schedules[i], batch->sizes[i], &batch->segments[i]);
            going |= batch->segments[i].steps > 0;
        }
    }
    return read_batch(trainer, 1, outputs);
}

static grn_status run_epoch(grn_trainer *trainer, int64_t first)
{
    const grn_training *training = trainer->training;
    const grn_perceptron_shape *shape = &training->shape;
    grn_perceptron_batch *batch = &trainer->batch;
    const int64_t most = grn_perceptron_inputs(shape);
    for (int64_t done = 0; done < training->samples; done += most) {
        const int64_t steps = GRN_MIN(most, training->samples - done),
                      *order = trainer->order + done;
        for (int64_t step = 0; step < steps; step++)
            GRN_COPY(trainer->responses + step * shape->stride,
                     training->responses.dense + order[step] * shape->outputs, shape->outputs);
        for (int64_t i = 0; i < batch->count; i++) {
            const float *values = trainer->values + (first + i) * training->samples;
            batch->segments[i].steps = (int)steps;
            for (int64_t step = 0; step < steps; step++)
                batch->inputs[i * most + step] = values[order[step]];
        }
        GRN_TRY(advance(trainer));
    }
    return GRN_OK;
}

static grn_status train_online(grn_trainer *trainer, uint64_t seed, int64_t first, float *outputs)
{
    const grn_training *training = trainer->training;
    grn_perceptron_batch *batch = &trainer->batch;
    batch->responses = trainer->responses;
    for (int64_t i = 0; i < batch->count; i++)
        batch->segments[i] = (grn_segment){.self = (int)trainer->inputs[first + i].self,
                                           .rate = (float)training->rate,
                                           .hidden_share = 1,

                                           .masses = {1},
                                           .momenta = {(float)training->momentum}};
    GRN_TRY(trainer->engine.start(trainer->engine.state, batch));
    for (int64_t epoch = 0; epoch < training->epochs; epoch++) {
        /* Experiments come in runs, and in a fixed order the last run would drown the others. */
        grn_random random = grn_random_stream(seed, GRN_STREAM_EPOCH, epoch);
        grn_random_permutation(&random, trainer->order, training->samples);
        GRN_TRY(run_epoch(trainer, first));
        if (epoch >= training->epochs - training->readings)
            GRN_TRY(read_batch(trainer, 1 / (float)training->readings, outputs));
    }
    return GRN_OK;
}

grn_status grn_trainer_run(grn_trainer *trainer, uint64_t seed, float *outputs)
{
    const grn_training *training = trainer->training;
    const grn_perceptron_shape *shape = &training->shape;
    grn_perceptron_batch *batch = &trainer->batch;
    GRN_ZERO(outputs, trainer->count * shape->outputs);
    for (int64_t first = 0; first < trainer->count; first += batch->count) {
        batch->count = GRN_MIN(trainer->batch_size, trainer->count - first);
        for (int64_t i = 0; i < batch->count; i++) {
            const input *given = &trainer->inputs[first + i];
            GRN_TRY(grn_poll(trainer->ctx));
            grn_perceptron_initialise(shape, grn_mix_bits(seed ^ given->key), training->output_keys,
                                      given->self, batch->weights + i * shape->size);
        }
        float *own = outputs + first * shape->outputs;
        GRN_TRY(shape->online ? train_online(trainer, seed, first, own)
                              : train_condensed(trainer, first, own));
    }
    return GRN_OK;
}
