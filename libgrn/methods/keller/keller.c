/* KELLER (Song, Kolar and Xing 2009): sparse logistic regression of each binarised gene on the
 * others, with the samples weighted by how near they are to a time. */
#include <math.h>

#include "core/number.h"
#include "core/text.h"
#include "methods/keller/logistic.h"
#include "methods/keller/path.h"
#include "methods/keller/timeline.h"
#include "methods/method.h"

enum {
    TIMES,
    BANDWIDTH,
    PENALTY,
    PENALTIES,
    LOWEST,
    PATIENCE
};
static const grn_option_spec OPTIONS[] = {
    [TIMES] = {"times", GRN_OPTION_TEXT, "", NULL,
               "give a network at each of these times, separated by commas, or at all; if empty, "
               "just one"},
    [BANDWIDTH] =
        {"bandwidth", GRN_OPTION_REAL, "0", "0 to 1e60",
         "h in the weights exp(-dt^2 / h); 0 takes the median squared difference of the times"},
    [PENALTY] = {"penalty", GRN_OPTION_REAL, "0", "0 to 1",
                 "the l1 penalty; 0 chooses it from the grid by the BIC"},
    [PENALTIES] = {"penalties", GRN_OPTION_INT, "41", "2 to 1000",
                   "points of the grid, which is logarithmic and starts at 1"},
    [LOWEST] = {"lowest", GRN_OPTION_REAL, "0.01", "1e-4 to 0.99", "where the grid ends"},
    [PATIENCE] = {"patience", GRN_OPTION_INT, "5", "0 to 1000",
                  "stop this many points of the grid after the best BIC; 0 never stops early"},
    {0},
};

static grn_status parse_times(grn_pool *pool, const char *text, const grn_timeline *timeline,
                              grn_network *network)
{
    grn_pool *own = &network->object.pool;
    if (grn_text_is(text, "all")) {
        GRN_NEW(own, network->times, network->time_count = timeline->distinct_count);
        GRN_COPY(network->times, timeline->distinct, network->time_count);
        return GRN_OK;
    }
    char *list;
    GRN_NEW_TEXT(pool, list, text);
    GRN_NEW(own, network->times, (int64_t)strlen(text));
    const double first = timeline->distinct[0],
                 last = timeline->distinct[timeline->distinct_count - 1];
    bool valid = true;
    for (const char *item; valid && (item = grn_text_next_item(&list, ","));
         network->time_count++) {
        double *time = &network->times[network->time_count];
        valid = grn_number_parse(pool->ctx, item, '.', time) && *time >= first && *time <= last &&
                (network->time_count == 0 || *time > time[-1]);
    }
    if (!valid || network->time_count == 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_OPTION,
                        "times cannot be '%s'; it takes all, or increasing numbers from %g to %g, "
                        "separated by commas",
                        text, first, last);
    return GRN_OK;
}

static grn_status choose_times(const grn_run *run, const grn_options *options, grn_design *design,
                               grn_timeline *timeline, grn_network *network)
{
    grn_context *ctx = run->pool->ctx;
    if (run->resample)
        return GRN_FAIL(
            ctx, GRN_ERROR_OPTION,
            "keller cannot resample a network for each time; leave out times or resamples");
    GRN_TRY(grn_timeline_init(run->pool, design, timeline));
    if (timeline->distinct_count < 2)
        return GRN_FAIL(ctx, GRN_ERROR_DATA,
                        "keller with times needs samples from at least two times; give them in the "
                        "time column of a sample sheet");
    if (design->count < run->data->samples->count)
        grn_log(ctx, GRN_LOG_NOTE, "keller uses the %lld of %lld samples that have a time",
                (long long)design->count, (long long)run->data->samples->count);
    GRN_TRY(parse_times(run->pool, grn_option_text(options, TIMES), timeline, network));
    for (int64_t i = 0; i < network->time_count; i++) {
        char name[GRN_NUMBER_SIZE + 2] = "t=";
        double *unused;
        grn_number_format(ctx, network->times[i], name + 2);
        GRN_TRY(grn_network_add_column(network, name, &unused));
    }
    return GRN_OK;
}

static grn_status weigh_samples(grn_pool *pool, const grn_options *options,
                                const grn_timeline *timeline, const grn_network *network,
                                grn_keller_problem *problem)
{
    const int64_t rows = problem->design->count, stride = problem->binary.stride;
    problem->times = GRN_MAX(network->time_count, 1);
    GRN_NEW(pool, problem->weights, grn_product(problem->times, stride));
    for (int64_t row = 0; row < rows; row++)
        problem->weights[row] = 1 / (float)rows;
    double bandwidth = grn_option_real(options, BANDWIDTH);
    if (network->time_count && bandwidth == 0)
        GRN_TRY(grn_timeline_bandwidth(pool->ctx, timeline, &bandwidth));
    for (int64_t i = 0; i < network->time_count; i++)
        grn_timeline_weights(timeline, network->times[i], bandwidth, problem->weights + i * stride);
    return GRN_OK;
}

/* A given penalty is reached down the grid too, since each fit starts from the one before. */
static grn_status list_penalties(grn_pool *pool, const grn_options *options,
                                 grn_keller_problem *problem)
{
    const int64_t points = grn_option_int(options, PENALTIES);
    const double given = grn_option_real(options, PENALTY);
    double *penalties;
    GRN_NEW(pool, penalties, points + 1);
    for (int64_t i = 0; i < points; i++) {
        penalties[i] = pow(grn_option_real(options, LOWEST), (double)i / (double)(points - 1));
        problem->penalty_count += penalties[i] > given;
    }
    if (given > 0)
        penalties[problem->penalty_count++] = given;
    problem->penalties = penalties;
    problem->choose = given == 0;
    problem->patience = grn_option_int(options, PATIENCE);
    return GRN_OK;
}

typedef struct {
    const grn_keller_problem *problem;
    const int64_t *target_of; /* by gene */
    grn_network *network;
} collector;

static void offer(grn_network *network, int64_t time, int64_t regulator, int64_t target,
                  double value)
{
    const int64_t cell = target * network->regulators->count + regulator;
    if (fabs(value) > network->scores[cell])
        grn_network_set(network, regulator, target, value, GRN_SIGN_POSITIVE);
    if (network->time_count && fabs(value) > fabs(network->columns[time][cell]))
        network->columns[time][cell] = value;
}

/* A pair scores the larger coefficient of its two directions. */
static void take_term(void *user, int64_t time, int64_t regulator, int64_t target, double value)
{
    const collector *sink = user;
    const grn_binary *binary = &sink->problem->binary;
    const grn_varying *targets = &sink->problem->targets;
    const int64_t back_regulator = binary->regulator_of[targets->genes[target]],
                  back_target = sink->target_of[binary->regulators.genes[regulator]];
    offer(sink->network, time, binary->regulators.places[regulator], targets->places[target],
          value);
    if (back_regulator >= 0 && back_target >= 0)
        offer(sink->network, time, binary->regulators.places[back_regulator],
              targets->places[back_target], value);
}

static grn_status run_keller(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    grn_pool *pool = run->pool;
    grn_design design;
    grn_timeline timeline = {0};
    grn_keller_problem problem = {.design = &design};
    int64_t *target_of;
    GRN_TRY(grn_run_samples(run, options, pool, &design));
    GRN_TRY(grn_run_network(run, &outcome->network));
    if (*grn_option_text(options, TIMES))
        GRN_TRY(choose_times(run, options, &design, &timeline, outcome->network));
    GRN_TRY(grn_binary_init(pool, &design, GRN_LOGISTIC_PADDING, &problem.binary));
    GRN_TRY(grn_design_varying(pool, &design, &run->data->targets, &problem.targets));
    if (problem.binary.regulators.count == 0 || problem.targets.count == 0)
        return GRN_OK;
    GRN_TRY(grn_varying_by_gene(pool, run->data, &problem.targets, &target_of));
    GRN_TRY(weigh_samples(pool, options, &timeline, outcome->network, &problem));
    GRN_TRY(list_penalties(pool, options, &problem));
    double penalty = 0;
    GRN_TRY(grn_keller_solve(pool->ctx, &problem, take_term,
                             &(collector){&problem, target_of, outcome->network}, &penalty));
    if (problem.choose)
        grn_log(pool->ctx, GRN_LOG_NOTE, "keller chose the penalty %.6g", penalty);
    return GRN_OK;
}

static grn_status plan_keller(const grn_run *run, const grn_options *options, grn_footprint *need)
{
    grn_sizes size;
    GRN_TRY(grn_plan_rows(run, options, &size, need));
    const char *listed = grn_option_text(options, TIMES);
    double times = *listed != '\0';
    for (const char *comma = listed; (comma = strchr(comma, ',')); comma++)
        times++;
    if (grn_text_is(listed, "all")) {
        grn_design design;
        grn_timeline timeline;
        GRN_TRY(grn_run_samples(run, options, run->pool, &design));
        GRN_TRY(grn_timeline_init(run->pool, &design, &timeline));
        times = (double)timeline.distinct_count;
    }
    /* Three sets of fits are held, and a fit has a few dozen terms. */
    const double fits =
        3 * fmax(times, 1) * size.targets * sizeof(grn_coefficient) * fmin(size.regulators, 50);
    need->result += 8 * times * grn_run_pairs(run);
    need->shared += size.rows * (4 * (size.regulators + times) + size.targets / 8) + fits;
    need->worker += GRN_KELLER_BLOCK * (8 * size.rows + 16 * size.regulators);
    return GRN_OK;
}

const grn_method grn_method_keller = {
    .name = "keller",
    .summary = "Sparse logistic regression of binarised genes, overall or at each time.",
    .options = OPTIONS,
    .plan = plan_keller,
    .run = run_keller,
};
