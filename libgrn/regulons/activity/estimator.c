#include "regulons/activity/estimator.h"

#include "exec/executor.h"
#include "regulons/activity/method.h"

struct grn_estimator {
    grn_object object;
    const grn_estimator_kind *method;
    grn_options *options;
    grn_names *tie_order; /* or NULL; it has a reference of its own, so that it can be replaced */
};

static const grn_estimator_kind *const METHODS[] = {&grn_estimator_ulm, &grn_estimator_mlm,
                                                    &grn_estimator_aucell, &grn_estimator_viper};

static const grn_option_spec SHARED_OPTIONS[] = {
    {"min-genes", GRN_OPTION_INT, "5", "1 to 1000000",
     "a regulon with fewer measured genes is left out"},
    {"normalise", GRN_OPTION_FLAG, "true", NULL,
     "scale counts to one depth and take logarithms, unless they have been prepared"},
    {0}};

const char *grn_estimator_list(int64_t index)
{
    return grn_in_range(index, GRN_COUNT(METHODS)) ? METHODS[index]->name : NULL;
}

static void release_tie_order(void *estimator)
{
    grn_release(((grn_estimator *)estimator)->tie_order);
}

grn_status grn_estimator_new(grn_context *context, const char *method, grn_estimator **estimator)
{
    GRN_REQUIRE_IN(context, method && estimator);
    GRN_SCRATCH(pool, context);
    grn_estimator *made;
    int64_t index;
    GRN_TRY(grn_registry_find(context, grn_estimator_list, "method", method, &index));
    GRN_NEW_OBJECT(&pool, made);
    made->method = METHODS[index];
    GRN_TRY(grn_pool_defer(&made->object.pool, release_tie_order, made));
    GRN_TRY(grn_options_new(&made->object.pool, made->method->name, made->method->options,
                            SHARED_OPTIONS, &made->options));
    *estimator = grn_retain(made);
    return GRN_OK;
}

void grn_estimator_free(grn_estimator *estimator)
{
    grn_release(estimator);
}

const char *grn_estimator_method(const grn_estimator *estimator)
{
    return estimator ? estimator->method->name : NULL;
}

const char *grn_estimator_summary(const grn_estimator *estimator)
{
    return estimator ? estimator->method->summary : NULL;
}

grn_options *grn_estimator_options(grn_estimator *estimator)
{
    return estimator ? estimator->options : NULL;
}

bool grn_estimator_has_p_values(const grn_estimator *estimator)
{
    return estimator && estimator->method->has_p_values;
}

grn_status grn_estimator_set_tie_order(grn_estimator *estimator, const char *const *genes,
                                       int64_t count)
{
    GRN_REQUIRE(estimator, genes && count >= 0);
    GRN_SCRATCH(pool, estimator->object.pool.ctx);
    grn_names *order;
    if (!estimator->method->takes_tie_order)
        return GRN_FAIL(pool.ctx, GRN_ERROR_OPTION, "%s takes no tie order; only aucell does",
                        estimator->method->name);
    GRN_TRY(grn_names_from(&pool, genes, count, NULL, &order));
    GRN_TRY(grn_names_check_distinct(pool.ctx, order, "gene"));
    release_tie_order(estimator);
    estimator->tie_order = count ? grn_retain(order) : NULL;
    return GRN_OK;
}

typedef struct {
    const grn_estimator_kind *method;
    grn_scoring run;
    grn_activity *activity;
} estimation;

typedef struct {
    grn_block_reader block;
    void *room;
} workplace;

static grn_status prepare_worker(const void *argument, grn_worker *worker)
{
    const estimation *job = argument;
    workplace *place;
    GRN_NEW(&worker->pool, place, 1);
    worker->scratch = place;
    GRN_TRY(grn_block_reader_init(&worker->pool, &job->run.levels, &place->block));
    return job->method->prepare ? job->method->prepare(&worker->pool, &job->run, &place->room)
                                : GRN_OK;
}

static grn_status score_block(const void *argument, int64_t unit, grn_worker *worker)
{
    const estimation *job = argument;
    workplace *place = worker->scratch;
    grn_block_select(&place->block, unit);
    GRN_TRY(grn_worker_resize(worker, job->run.members.names->count * place->block.count *
                                          (int64_t)sizeof(double)));
    return job->method->score(&job->run, &place->block, place->room, worker->bytes);
}

static grn_status take_block(void *argument, int64_t unit, const void *bytes, int64_t size)
{
    const estimation *job = argument;
    const int64_t columns = job->run.members.names->count,
                  count = size / (int64_t)sizeof(double) / columns,
                  *rows = job->run.levels.rows + unit * job->run.levels.block_size;
    const double *scores = bytes;
    double *values = job->activity->values;
    for (int64_t column = 0; column < columns; column++, scores += count) {
        if (job->run.left_out[column])
            continue;
        for (int64_t s = 0; s < count; s++)
            values[rows[s]] = scores[s];
        values += job->activity->data->samples->count;
    }
    return GRN_OK;
}

static grn_status make_columns(const grn_scoring *run, grn_activity *made)
{
    grn_pool *own = &made->object.pool;
    const grn_membership *members = &run->members;
    const int64_t samples = made->data->samples->count;
    grn_names *columns;
    GRN_TRY(grn_names_new(own, &columns));
    GRN_NEW(own, made->regulon_of, members->names->count);
    GRN_NEW(own, made->measured, members->names->count);
    for (int64_t column = 0; column < members->names->count; column++) {
        if (run->left_out[column])
            continue;
        made->regulon_of[columns->count] = members->regulon_of[column];
        made->measured[columns->count] = grn_link_count(&members->by_column, column);
        GRN_TRY(grn_names_append(columns, members->names->items[column]));
    }
    made->columns = columns;
    GRN_NEW(own, made->values, columns->count * samples);
    for (int64_t i = 0; run->levels.stored.samples->count < samples && i < columns->count * samples;
         i++)
        made->values[i] = (double)NAN;
    return GRN_OK;
}

/* Those that were set aside have had their warning. */
static grn_status check_scored(const grn_levels *levels, const grn_activity *made)
{
    grn_context *ctx = made->object.pool.ctx;
    const grn_names *samples = levels->stored.samples;
    grn_examples flat = {0};
    for (int64_t s = 0; s < samples->count; s++)
        if (isnan(made->values[levels->rows[s]]))
            grn_examples_add(&flat, samples->items[s]);
    if (flat.count == samples->count)
        return GRN_FAIL(ctx, GRN_ERROR_DATA,
                        "no sample can be scored, since each has one value for all its genes");
    if (flat.count)
        grn_log(ctx, GRN_LOG_WARNING,
                "samples with one value for all their genes have no activity (%lld): %s",
                (long long)flat.count, flat.text);
    return GRN_OK;
}

static grn_status plan_run(grn_pool *pool, const grn_regulons *regulons, const grn_dataset *data,
                           estimation *job)
{
    const grn_estimator_kind *method = job->method;
    grn_scoring *run = &job->run;
    const grn_level_needs needs = {grn_options_find(run->options, "normalise")->number != 0,
                                   method->ranks, method->silent_genes};
    grn_member_rule rule = {.fewest = (int64_t)grn_options_find(run->options, "min-genes")->number};
    if (method->choose_members)
        method->choose_members(run->options, &rule);
    GRN_TRY(grn_levels_init(pool, data, needs, &run->levels));
    GRN_TRY(grn_membership_init(pool, regulons, &run->levels, rule, &run->members));
    GRN_TRY(grn_check_budget(pool->ctx, "activities", run->members.names->count,
                             data->samples->count, sizeof(double)));
    GRN_NEW(pool, run->left_out, run->members.names->count);
    return method->set_up(pool, run);
}

/* As many as the memory budget has room for, beside the data and the result. */
static int64_t most_workers(const estimation *job)
{
    const grn_levels *levels = &job->run.levels;
    const double columns = (double)job->run.members.names->count,
                 samples = (double)levels->stored.samples->count;
    const double each = job->run.worker_bytes +
                        (double)levels->block_size * columns * sizeof(double) +
                        (double)levels->block_entries * (sizeof(double) + sizeof(int32_t)),
                 left = (double)job->activity->object.pool.ctx->settings.memory_budget -
                        grn_dataset_bytes(job->activity->data) - columns * samples * sizeof(double);
    return (int64_t)fmin(fmax(left / each, 1), (double)levels->block_count);
}

/* What a contrast needs in order to score the cells again at an even depth. */
static grn_status keep_recipe(const grn_estimator *estimator, const grn_levels *levels,
                              grn_activity *made)
{
    grn_estimator *copy;
    GRN_NEW_OBJECT(&made->object.pool, copy);
    made->estimator = copy;
    copy->method = estimator->method;
    copy->tie_order = estimator->tie_order;
    if (copy->tie_order)
        GRN_TRY(grn_pool_hold(&copy->object.pool, copy->tie_order));
    const double *sizes = levels->measurement.sizes;
    if (sizes)
        GRN_NEW(&made->object.pool, made->depths, made->data->samples->count);
    for (int64_t s = 0; sizes && s < levels->stored.samples->count; s++)
        made->depths[levels->rows[s]] = sizes[s];
    return grn_options_copy(&copy->object.pool, estimator->options, &copy->options);
}

grn_status grn_estimator_run(const grn_estimator *estimator, const grn_regulons *regulons,
                             const grn_dataset *dataset, grn_activity **activity)
{
    GRN_REQUIRE(estimator, regulons && dataset && activity);
    GRN_SCRATCH(pool, estimator->object.pool.ctx);
    estimation job = {.method = estimator->method,
                      .run = {.options = estimator->options, .tie_order = estimator->tie_order}};
    GRN_TRY(plan_run(&pool, regulons, dataset, &job));
    GRN_NEW_OBJECT(&pool, job.activity);
    grn_activity *made = job.activity;
    GRN_TRY(grn_pool_hold(&made->object.pool, regulons));
    GRN_TRY(grn_pool_hold(&made->object.pool, dataset));
    made->method = job.method->name;
    made->regulons = regulons;
    made->data = dataset;
    made->cells = job.run.levels.measurement.cells;
    made->freedom = job.run.freedom;
    GRN_TRY(keep_recipe(estimator, &job.run.levels, made));
    GRN_TRY(make_columns(&job.run, made));
    GRN_TRY(grn_execute(pool.ctx, &(grn_stage){.name = "activity",
                                               .units = job.run.levels.block_count,
                                               .max_workers = most_workers(&job),
                                               .local = true,
                                               .job = &job,
                                               .prepare = prepare_worker,
                                               .compute = score_block,
                                               .absorb = take_block}));
    GRN_TRY(check_scored(&job.run.levels, made));
    *activity = grn_retain(made);
    return GRN_OK;
}

grn_status grn_estimate_again(grn_pool *pool, const grn_activity *earlier, const grn_dataset *data,
                              const grn_activity **activity)
{
    grn_activity *made;
    GRN_TRY(grn_estimator_run(earlier->estimator, earlier->regulons, data, &made));
    *activity = made;
    return grn_pool_defer(pool, grn_release, made);
}
