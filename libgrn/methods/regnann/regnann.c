/* RegnANN (Grimaldi, Visintainer and Jurman 2011): for each regulator, a perceptron learns every
 * target from it, and its outputs for an input of 1 are the strengths of the links. */
#include <math.h>

#include "exec/executor.h"
#include "methods/method.h"
#include "methods/regnann/opencl_engine.h"
#include "methods/regnann/training.h"
#include "stats/profiles.h"

enum {
    TRAINER,
    HIDDEN,
    RATE,
    MOMENTUM,
    EPOCHS,
    BIAS,
    SCALING,
    RESTARTS,
    MAJORITY,
    NODES,
    AVERAGE
};
static const grn_option_spec OPTIONS[] = {
    [TRAINER] = {"trainer", GRN_OPTION_CHOICE, "condensed", "condensed|online",
                 "online updates after each sample; condensed reaches the same network far sooner"},
    [HIDDEN] = {"hidden", GRN_OPTION_INT, "0", "0 to 1024",
                "hidden units; 0 takes the square root of the number of outputs"},
    [RATE] = {"rate", GRN_OPTION_REAL, "0.01", "1e-9 to 10", "the learning rate"},
    [MOMENTUM] = {"momentum", GRN_OPTION_REAL, "0.1", "0 to 0.999",
                  "the share of each update that is repeated in the next"},
    [EPOCHS] = {"epochs", GRN_OPTION_INT, "1000", "1 to 1000000", "passes over the samples"},
    [BIAS] = {"bias", GRN_OPTION_FLAG, "false", NULL, "give the units of both layers a bias"},
    [SCALING] = {"scaling", GRN_OPTION_CHOICE, "rank", "rank|linear",
                 "what is mapped onto -1 to 1: each gene's ranks, or its range"},
    [RESTARTS] = {"restarts", GRN_OPTION_INT, "1", "1 to 1000",
                  "train each perceptron this many times, and let them vote"},
    [MAJORITY] = {"majority", GRN_OPTION_REAL, "0.7", "0 to 1",
                  "a link scores the strength that more than this share of the restarts reach"},
    [NODES] = {"nodes", GRN_OPTION_INT, "6", "2 to 8",
               "condensed: the weighted samples that stand for all of them"},
    [AVERAGE] = {"average", GRN_OPTION_REAL, "0.05", "0 to 1",
                 "online: average the outputs over this last share of the epochs"},
    {0},
};
static const grn_scaling SCALINGS[] = {{.kind = GRN_SCALE_UNIT_RANKS}, {.kind = GRN_SCALE_RANGE}};
static const double SPARSE_RESPONSES =
    0.15; /* the density below which the sparse products are faster */
enum {
    PORTABLE_INPUTS = 256 /* in a unit on a device, whatever memory that has */
};

/* Constant genes take no part. */
typedef struct {
    const grn_options *options;
    grn_design design;
    grn_varying regulators, targets;
    int64_t *output_of; /* by gene, or -1 */
    grn_training training;
    uint64_t seed;
    grn_device *device; /* or NULL */
    grn_launch_plan launch;
    int64_t unit_inputs;
    grn_sink *sink;
} regnann_job;

typedef struct {
    grn_trainer *trainer;
    grn_design_column column;
    float *outputs; /* [restart][input][output] */
    double *ballot; /* [restart] */
} regnann_scratch;

static grn_status prepare(const void *argument, grn_worker *worker)
{
    const regnann_job *job = argument;
    const grn_perceptron_shape *shape = &job->training.shape;
    const int64_t restarts = grn_option_int(job->options, RESTARTS);
    grn_pool *pool = &worker->pool;
    regnann_scratch *scratch;
    grn_engine engine;
    GRN_NEW(pool, scratch, 1);
    worker->scratch = scratch;
    GRN_TRY(job->device ? grn_opencl_engine(pool, job->device, shape, &job->launch, &engine)
                        : grn_cpu_engine(pool, shape, &engine));
    GRN_TRY(grn_trainer_new(pool, &job->training, engine, job->unit_inputs, job->launch.batch_size,
                            &scratch->trainer));
    GRN_NEW(pool, scratch->outputs, restarts * job->unit_inputs * shape->outputs);
    GRN_NEW(pool, scratch->ballot, restarts);
    return grn_design_column_init(pool, &job->design, &scratch->column);
}

/* A link passes any threshold with this strength exactly when it wins the vote at that threshold.
 */
static float vote(const float *outputs, int64_t pitch, int64_t restarts, double majority,
                  double *ballot)
{
    const int64_t needed = GRN_MIN((int64_t)(majority * (double)restarts + 1e-9) + 1, restarts);
    double sum = 0;
    for (int64_t restart = 0; restart < restarts; restart++) {
        sum += (double)outputs[restart * pitch];
        ballot[restart] = fabs((double)outputs[restart * pitch]);
    }
    return (float)copysign(fmin(grn_select(ballot, restarts, restarts - needed), 1), sum);
}

static int64_t inputs_in(const regnann_job *job, int64_t unit)
{
    return GRN_MIN(job->unit_inputs, job->regulators.count - unit * job->unit_inputs);
}

/* Gives signed strengths, [input][output]. */
static grn_status compute_inputs(const void *argument, int64_t unit, grn_worker *worker)
{
    const regnann_job *job = argument;
    const regnann_scratch *scratch = worker->scratch;
    grn_design_column column = scratch->column;
    const int64_t first = unit * job->unit_inputs;
    const int64_t count = inputs_in(job, unit);
    for (int64_t i = 0; i < count; i++) {
        const int64_t gene = job->regulators.genes[first + i];
        double *values = grn_design_predictor(&job->design, gene, &column);
        GRN_TRY(grn_poll(worker->pool.ctx));
        GRN_TRY(grn_scale(worker->pool.ctx, SCALINGS[grn_option_int(job->options, SCALING)], values,
                          job->design.count));
        GRN_TRY(grn_trainer_set(scratch->trainer, i, count, values, job->output_of[gene],
                                grn_name_hash(job->design.data->genes->items[gene])));
    }

    const int64_t restarts = grn_option_int(job->options, RESTARTS),
                  links = count * job->targets.count;
    for (int64_t restart = 0; restart < restarts; restart++)
        GRN_TRY(grn_trainer_run(scratch->trainer,
                                grn_random_stream(job->seed, GRN_STREAM_RESTART, restart).key,
                                scratch->outputs + restart * links));
    GRN_TRY(grn_worker_resize(worker, links * (int64_t)sizeof(float)));
    float *strengths = worker->bytes;
    for (int64_t link = 0; link < links; link++)
        strengths[link] = vote(scratch->outputs + link, links, restarts,
                               grn_option_real(job->options, MAJORITY), scratch->ballot);
    return GRN_OK;
}

static bool strengths_fit(const void *argument, int64_t unit, const void *bytes, int64_t size)
{
    (void)bytes;
    const regnann_job *job = argument;
    return size == inputs_in(job, unit) * job->targets.count * (int64_t)sizeof(float);
}

static grn_status keep_strengths(void *argument, int64_t unit, const void *bytes, int64_t size)
{
    const regnann_job *job = argument;
    const float *strengths = bytes;
    const int64_t outputs = job->targets.count, count = size / (int64_t)sizeof(float) / outputs;
    for (int64_t output = 0; output < outputs; output++)
        for (int64_t i = 0; i < count; i++)
            grn_sink_put(job->sink, job->regulators.places[unit * job->unit_inputs + i],
                         job->targets.places[output], (double)strengths[i * outputs + output],
                         GRN_SIGN_POSITIVE, NULL);
    return GRN_OK;
}

static bool has_sparse_responses(const grn_options *options, double density)
{
    return density < SPARSE_RESPONSES && !grn_option_int(options, TRAINER);
}

static grn_status turn_responses(grn_pool *pool, grn_responses *responses)
{
    float *by_sample;
    GRN_NEW(pool, by_sample, responses->outputs * responses->samples);
    for (int64_t output = 0; output < responses->outputs; output++) {
        GRN_TRY(grn_poll(pool->ctx));
        for (int64_t m = 0; m < responses->samples; m++)
            by_sample[m * responses->outputs + output] =
                responses->dense[output * responses->samples + m];
    }
    responses->dense = by_sample;
    return GRN_OK;
}

static grn_status load_responses(grn_pool *pool, regnann_job *job)
{
    const grn_dataset *data = job->design.data;
    const grn_scaling scaling = SCALINGS[grn_option_int(job->options, SCALING)];
    const int64_t outputs = job->targets.count;
    grn_training *training = &job->training;
    GRN_SCRATCH(scratch, pool->ctx);
    uint64_t *keys;
    GRN_NEW(pool, keys, outputs);
    for (int64_t output = 0; output < outputs; output++)
        keys[output] = grn_name_hash(data->genes->items[job->targets.genes[output]]);
    training->output_keys = keys;
    GRN_TRY(grn_varying_by_gene(pool, data, &job->targets, &job->output_of));
    if (has_sparse_responses(job->options, grn_dataset_density(data, &data->targets))) {
        GRN_TRY(
            grn_sparse_profiles(pool, &job->design, &job->targets, scaling, &training->responses));
    } else {
        float *dense;
        GRN_TRY(grn_profiles(training->shape.online ? &scratch : pool, &job->design,
                             job->targets.genes, outputs, scaling, &dense));
        training->responses =
            (grn_responses){.outputs = outputs, .samples = job->design.count, .dense = dense};
    }
    training->response_energy =
        grn_responses_energy(pool->ctx->settings.kernels, &training->responses);
    return training->shape.online ? turn_responses(pool, &training->responses) : GRN_OK;
}

static grn_training describe_training(const grn_options *options, int64_t outputs, int64_t samples)
{
    const bool bias = grn_option_int(options, BIAS), online = grn_option_int(options, TRAINER);
    const int64_t hidden = grn_option_int(options, HIDDEN), nodes = grn_option_int(options, NODES),
                  epochs = grn_option_int(options, EPOCHS);
    const int64_t usual_hidden = (int64_t)ceil(sqrt((double)GRN_MAX(outputs - 1, 1)));
    return (grn_training){
        .shape = {.hidden = hidden ? hidden : usual_hidden,
                  .outputs = outputs,
                  .nodes = online ? 1 : grn_blocks(nodes, bias ? 1 : 2),
                  .bias = bias,
                  .online = online},
        .rate = grn_option_real(options, RATE),
        .momentum = grn_option_real(options, MOMENTUM),
        .epochs = epochs,
        .samples = samples,
        .readings = GRN_MAX(llround(grn_option_real(options, AVERAGE) * (double)epochs), 1)};
}

static grn_status train(const grn_run *run, regnann_job *job, grn_network **network)
{
    grn_context *ctx = run->pool->ctx;
    GRN_SCRATCH(pool, ctx); /* a try that fails leaves nothing */
    grn_run own = *run;
    own.pool = &pool;
    GRN_TRY(grn_run_sink(&own, NULL, &job->sink));
    grn_perceptron_shape *shape = &job->training.shape;
    const int64_t together = shape->online ? 1 : GRN_CONDENSED_TOGETHER;
    job->launch = (grn_launch_plan){.batch_size = 1};
    if (job->device)
        GRN_TRY(grn_opencl_plan(ctx, job->device, job->regulators.count, shape, &job->launch));
    else
        grn_perceptron_lay_out(shape, ctx->settings.kernels->perceptron_width(shape->nodes));
    if (job->launch.batch_size > together)
        job->launch.batch_size -= job->launch.batch_size % together;
    job->unit_inputs = GRN_MAX(job->launch.batch_size, together);
    if (job->device && run->portable) {
        job->unit_inputs = PORTABLE_INPUTS;
        job->launch.batch_size = GRN_MIN(job->launch.batch_size, PORTABLE_INPUTS);
    }
    const grn_stage stage = {.name = "regnann",
                             .units = grn_blocks(job->regulators.count, job->unit_inputs),
                             .max_workers = job->launch.queues,
                             .grain = job->unit_inputs,
                             .divisible = true,
                             .job = job,
                             .prepare = prepare,
                             .compute = compute_inputs,
                             .absorb = keep_strengths,
                             .fits = strengths_fit};
    GRN_TRY(grn_execute(ctx, &stage));
    return grn_sink_finish(run->pool, job->sink, network);
}

static grn_status run_regnann(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    GRN_SCRATCH(pool, run->pool->ctx);
    regnann_job job = {.options = options, .seed = grn_run_seed(run), .device = run->device};
    GRN_TRY(grn_run_samples(run, options, &pool, &job.design));
    GRN_TRY(grn_design_varying(&pool, &job.design, &run->data->regulators, &job.regulators));
    GRN_TRY(grn_design_varying(&pool, &job.design, &run->data->targets, &job.targets));
    if (job.regulators.count == 0 || job.targets.count == 0) {
        GRN_TRY(grn_run_sink(run, NULL, &job.sink));
        return grn_sink_finish(run->pool, job.sink, &outcome->network);
    }
    job.training = describe_training(options, job.targets.count, job.design.count);
    GRN_TRY(load_responses(&pool, &job));
    grn_status status = train(run, &job, &outcome->network);
    while (status == GRN_ERROR_DEVICE && grn_device_use_less_memory(job.device))
        status = train(run, &job, &outcome->network);
    return status;
}

static grn_status plan_regnann(const grn_run *run, const grn_options *options, grn_footprint *need)
{
    grn_sizes size;
    GRN_TRY(grn_plan_rows(run, options, &size, need));
    const grn_perceptron_shape shape = describe_training(options, (int64_t)size.targets, 1).shape;
    const double density = grn_dataset_density(run->data, &run->data->targets),
                 nodes = (double)(GRN_CONDENSED_TOGETHER * shape.nodes);
    const double value_bytes = has_sparse_responses(options, density)
                                   ? sizeof(grn_departure) * density
                               : shape.online ? 8
                                              : 4;
    const double rows_of_outputs =
        2 * (double)(shape.hidden + 1) + nodes +
        GRN_CONDENSED_TOGETHER * (double)(grn_option_int(options, RESTARTS) + 1);
    need->shared += value_bytes * size.targets * size.rows;
    need->worker += 4 * (size.targets + 128) * rows_of_outputs +
                    4 * size.rows * (2 * nodes + GRN_RESPONSE_LANES);
    return GRN_OK;
}

const grn_method grn_method_regnann = {
    .name = "regnann",
    .summary = "RegnANN: a perceptron for each regulator, on the CPU or an OpenCL device.",
    .options = OPTIONS,
    .uses_device = true,
    .divisible = true,
    .plan = plan_regnann,
    .run = run_regnann,
};
