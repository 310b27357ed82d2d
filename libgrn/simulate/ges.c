/* Steady states of fuzzy logic rules (Di Camillo, Toffolo and Cobelli 2009). With fixed parameters
 * most samples would coincide, so each draws its own, and genes with no regulator stay at their
 * random start. */
#include "exec/executor.h"
#include "simulate/simulator.h"
#include "stats/gsl.h"

enum {
    SAMPLES,
    COOPERATION
};
static const grn_option_spec OPTIONS[] = {
    [SAMPLES] = GRN_SAMPLES_OPTION,
    [COOPERATION] = {"cooperation", GRN_OPTION_REAL, "0.5", "0 to 1",
                     "the chance that an operator of a rule is AND, and not OR"},
    {0},
};

enum {
    MAX_STEPS = 2000 /* a feedback loop may oscillate for ever */
};
static const float STEP = 0.1F, STILL = 4e-12F; /* the mean squared rate of change */

typedef struct {
    grn_rule_gene *genes;
    grn_rule_node *rules;
    int64_t rule_count;
    double cooperation;
    grn_dataset *data;
} ges_job;

typedef struct {
    int64_t node;
    bool negative;
} branch;

/* A leaf's entry holds its sign and its regulator. */
static branch grow(ges_job *job, grn_random *random, const grn_entry *leaves, int64_t count,
                   bool below_and)
{
    grn_rule_node node = {.kind = GRN_RULE_LEAF, .first = leaves->index};
    bool negative = leaves->value < 0;
    if (count > 1) {
        const bool is_and = below_and || grn_random_uniform(random) < job->cooperation;
        const int64_t split = 1 + grn_random_below(random, count - 1);
        const branch a = grow(job, random, leaves, split, is_and);
        const branch b = grow(job, random, leaves + split, count - split, is_and);
        if (a.negative == b.negative)
            node = (grn_rule_node){is_and ? GRN_RULE_BOTH : GRN_RULE_EITHER, a.node, b.node};
        else
            node = (grn_rule_node){is_and ? GRN_RULE_BUT_NOT : GRN_RULE_OR_NOT,
                                   a.negative ? b.node : a.node, a.negative ? a.node : b.node};
        negative = a.negative && b.negative;
    }
    job->rules[job->rule_count] = node;
    return (branch){job->rule_count++, negative};
}

static grn_status draw_rules(grn_pool *pool, const grn_network *truth, ges_job *job)
{
    const int64_t genes = truth->targets->count;
    grn_entry *leaves;
    GRN_NEW(pool, leaves, genes);
    GRN_NEW(pool, job->genes, genes);
    GRN_NEW(pool, job->rules, 2 * grn_network_edge_count(truth));
    for (int64_t gene = 0; gene < genes; gene++) {
        grn_random random = grn_random_stream(pool->ctx->settings.seed, GRN_STREAM_KINETICS, gene);
        const int64_t count = grn_shuffled_regulators(truth, gene, &random, leaves);
        job->genes[gene].repressed = count > 0 && grow(job, &random, leaves, count, false).negative;
        job->genes[gene].nodes_end = job->rule_count;
    }
    return GRN_OK;
}

/* Gives [gene][lane]. */
static grn_status compute_samples(const void *argument, int64_t unit, grn_worker *worker)
{
    const ges_job *job = argument;
    GRN_SCRATCH(pool, worker->pool.ctx);
    const int64_t genes = job->data->genes->count, size = genes * GRN_KINETIC_LANES;
    grn_rules_task task = {.genes = job->genes, .rules = job->rules, .gene_count = genes};
    GRN_NEW(&pool, task.levels, 5 * size);
    GRN_NEW(&pool, task.nodes, job->rule_count * GRN_KINETIC_LANES);
    task.next = task.levels + size;
    task.speeds = task.next + size;
    task.steepness = task.speeds + size;
    task.midpoints = task.steepness + size;
    grn_random random = grn_random_stream(pool.ctx->settings.seed, GRN_STREAM_EXPERIMENT, unit);
    for (int64_t i = 0; i < size; i++) {
        task.levels[i] = (float)grn_random_uniform(&random);
        task.speeds[i] = (float)grn_random_normal(&random, 1, 0.1);
        task.steepness[i] = (float)grn_random_normal(&random, 10, 0.2);
        task.midpoints[i] = (float)grn_random_normal(&random, 0.5, 0.01);
    }
    bool moving = true;
    for (int step = 0; moving && step < MAX_STEPS; step++) {
        GRN_TRY(grn_poll(pool.ctx));
        moving = pool.ctx->settings.kernels->rules_step(&task, STEP) > STILL * (float)size;
        float *before = task.levels;
        task.levels = task.next;
        task.next = before;
    }
    GRN_TRY(grn_worker_resize(worker, size * (int64_t)sizeof(float)));
    memcpy(worker->bytes, task.levels, (size_t)worker->size);
    return GRN_OK;
}

static grn_status keep_samples(void *argument, int64_t unit, const void *bytes, int64_t size)
{
    (void)size;
    const ges_job *job = argument;
    const float *levels = bytes;
    const int64_t samples = job->data->samples->count, first = unit * GRN_KINETIC_LANES;
    for (int64_t gene = 0; gene < job->data->genes->count; gene++)
        for (int64_t lane = 0; lane < GRN_MIN(GRN_KINETIC_LANES, samples - first); lane++)
            job->data->values[gene * samples + first + lane] =
                (double)levels[gene * GRN_KINETIC_LANES + lane];
    return GRN_OK;
}

static grn_status run_ges(grn_pool *pool, const grn_options *options, grn_network *truth,
                          grn_dataset **dataset)
{
    const int64_t samples = grn_option_int(options, SAMPLES);
    ges_job job = {.cooperation = grn_option_real(options, COOPERATION)};
    GRN_TRY(grn_simulated_dataset(pool, truth, samples, &job.data));
    GRN_TRY(draw_rules(pool, truth, &job));
    *dataset = job.data;
    const grn_stage stage = {.name = "steady states",
                             .units = grn_blocks(samples, GRN_KINETIC_LANES),
                             .job = &job,
                             .compute = compute_samples,
                             .absorb = keep_samples};
    return grn_execute(pool->ctx, &stage);
}

const grn_generator grn_generator_ges = {
    .name = "ges",
    .summary = "Steady states of sigmoid dynamics under random AND and OR rules.",
    .options = OPTIONS,
    .run = run_ges,
};
