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

typedef struct {
    double *values;
    int64_t count; /* 0 if there is one network for all the samples */
} time_list;

static grn_status parse_times(grn_pool *pool, const char *text, const grn_timeline *timeline,
                              time_list *times)
{
    if (grn_text_is(text, "all")) {
        *times = (time_list){timeline->distinct, timeline->distinct_count};
        return GRN_OK;
    }
    char *list;
    GRN_NEW_TEXT(pool, list, text);
    GRN_NEW(pool, times->values, (int64_t)strlen(text));
    const double first = timeline->distinct[0],
                 last = timeline->distinct[timeline->distinct_count - 1];
    bool valid = true;
    for (const char *item; valid && (item = grn_text_next_item(&list, ",")); times->count++) {
        double *time = &times->values[times->count];
        valid = grn_number_parse(pool->ctx, item, '.', time) && *time >= first && *time <= last &&
                (times->count == 0 || *time > time[-1]);
    }
    if (!valid || times->count == 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_OPTION,
                        "times cannot be '%s'; it takes all, or increasing numbers from %g to %g, "
                        "separated by commas",
                        text, first, last);
    return GRN_OK;
}

static grn_status choose_times(const grn_run *run, const grn_options *options, grn_design *design,
                               grn_timeline *timeline, time_list *times)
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
    return parse_times(run->pool, grn_option_text(options, TIMES), timeline, times);
}

static grn_status weigh_samples(grn_pool *pool, const grn_options *options,
                                const grn_timeline *timeline, const time_list *times,
                                grn_keller_problem *problem)
{
    const int64_t rows = problem->design->count, stride = problem->binary.stride;
    problem->times = GRN_MAX(times->count, 1);
    GRN_NEW(pool, problem->weights, grn_product(problem->times, stride));
    for (int64_t row = 0; row < rows; row++)
        problem->weights[row] = 1 / (float)rows;
    double bandwidth = grn_option_real(options, BANDWIDTH);
    if (times->count && bandwidth == 0)
        GRN_TRY(grn_timeline_bandwidth(pool->ctx, timeline, &bandwidth));
    for (int64_t i = 0; i < times->count; i++)
        grn_timeline_weights(timeline, times->values[i], bandwidth, problem->weights + i * stride);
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
    int64_t pair; /* its key */
    double value;
} coefficient;

typedef struct {
    coefficient *items;
    int64_t count, capacity;
} coefficient_list;

typedef struct {
    grn_pool *pool;
    const grn_keller_problem *problem;
    const int64_t *target_of; /* by gene */
    coefficient_list *terms;  /* by time */
} collector;

/* A coefficient counts for both directions of its pair. */
static grn_status take_term(void *user, int64_t time, int64_t regulator, int64_t target,
                            double value)
{
    const collector *to = user;
    const grn_binary *binary = &to->problem->binary;
    const grn_varying *targets = &to->problem->targets;
    const int64_t back_regulator = binary->regulator_of[targets->genes[target]],
                  back_target = to->target_of[binary->regulators.genes[regulator]];
    coefficient_list *terms = &to->terms[time];
    GRN_GROW(to->pool, terms->items, terms->capacity, terms->count + 2);
    terms->items[terms->count++] = (coefficient){
        grn_pair_key(binary->regulators.places[regulator], targets->places[target]), value};
    if (back_regulator >= 0 && back_target >= 0)
        terms->items[terms->count++] = (coefficient){
            grn_pair_key(binary->regulators.places[back_regulator], targets->places[back_target]),
            value};
    return GRN_OK;
}

/* A pair scores the largest of its coefficients. */
static grn_status add_network(const grn_dataset *data, const coefficient_list *terms,
                              const char *name, grn_network_list *list)
{
    GRN_SCRATCH(pool, list->object.pool.ctx);
    grn_network *network;
    int64_t *cells;
    GRN_NEW(&pool, cells, terms->count);
    for (int64_t i = 0; i < terms->count; i++)
        cells[i] = terms->items[i].pair;
    GRN_TRY(grn_network_new_sparse(&pool, data->regulators.names, data->targets.names, cells,
                                   terms->count, &network));
    for (int64_t i = 0; i < terms->count; i++) {
        if (fabs(terms->items[i].value) > network->scores[cells[i]]) {
            network->scores[cells[i]] = fabs(terms->items[i].value);
            network->signs[cells[i]] = grn_sign_of(terms->items[i].value);
        }
    }
    return grn_network_list_add(list, name, network);
}

static grn_status make_outcome(const grn_run *run, const time_list *times,
                               const coefficient_list *terms, grn_outcome *outcome)
{
    grn_network_list *list;
    GRN_TRY(grn_network_list_new(run->pool, "t", &list));
    GRN_NEW(&list->object.pool, list->times, times->count);
    for (int64_t i = 0; i < GRN_MAX(times->count, 1); i++) {
        char name[GRN_NUMBER_SIZE] = "";
        if (times->count)
            grn_number_format(run->pool->ctx, list->times[i] = times->values[i], name);
        GRN_TRY(add_network(run->data, &terms[i], name, list));
    }
    outcome->list = times->count && run->is_result ? list : NULL;
    GRN_TRY(grn_overlay(run->pool, list, outcome->list, 0, run->retention, &outcome->network));
    for (int64_t i = 0; outcome->list && grn_limits_any(run->retention.best) && i < times->count;
         i++)
        GRN_TRY(grn_network_best(&list->object.pool, list->networks[i], run->retention.best,
                                 &list->networks[i]));
    return GRN_OK;
}

static grn_status run_keller(const grn_run *run, const grn_options *options, grn_outcome *outcome)
{
    grn_pool *pool = run->pool;
    grn_design design;
    grn_timeline timeline = {0};
    time_list times = {0};
    grn_keller_problem problem = {.design = &design};
    coefficient_list *terms;
    int64_t *target_of;
    GRN_TRY(grn_run_samples(run, options, pool, &design));
    if (*grn_option_text(options, TIMES))
        GRN_TRY(choose_times(run, options, &design, &timeline, &times));
    GRN_NEW(pool, terms, GRN_MAX(times.count, 1));
    GRN_TRY(grn_binary_init(pool, &design, GRN_LOGISTIC_PADDING, &problem.binary));
    GRN_TRY(grn_design_varying(pool, &design, &run->data->targets, &problem.targets));
    if (problem.binary.regulators.count == 0 || problem.targets.count == 0)
        return make_outcome(run, &times, terms, outcome);
    GRN_TRY(grn_varying_by_gene(pool, run->data, &problem.targets, &target_of));
    GRN_TRY(weigh_samples(pool, options, &timeline, &times, &problem));
    GRN_TRY(list_penalties(pool, options, &problem));
    double penalty = 0;
    GRN_TRY(grn_keller_solve(pool->ctx, &problem, take_term,
                             &(collector){pool, &problem, target_of, terms}, &penalty));
    if (problem.choose)
        grn_log(pool->ctx, GRN_LOG_NOTE, "keller chose the penalty %.6g", penalty);
    return make_outcome(run, &times, terms, outcome);
}

static const double KEPT_TERMS = 30; /* of a target, for planning */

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
    need->columns = times;
    /* A few of them last, in both directions, on their way to a sparse network. */
    const double kept = KEPT_TERMS * fmax(times, 1) * size.targets;
    need->result += times > 0 ? GRN_SPARSE_PAIR_BYTES * kept : 0;
    need->shared += (2 * sizeof(coefficient) + GRN_SPARSE_PAIR_BYTES + 8) * kept;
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
