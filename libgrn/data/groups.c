#include "data/groups.h"

#include "core/poll.h"
#include "data/views.h"

/* Whether each level of the covariate occurs in just one group. Of a number, that must also hold
 * the other way round, since any measurement has a different value in each sample. */
static grn_status determines_alone(grn_pool *pool, const grn_annotation *covariate,
                                   const grn_grouping *groups, bool *determines)
{
    int32_t *group_of; /* by the covariate's level, from 1 */
    int64_t levels = 0;
    GRN_NEW(pool, group_of, covariate->level_count);
    *determines = true;
    for (int64_t s = 0; s < covariate->count; s++) {
        const int32_t group = groups->column->codes[s] + 1;
        int32_t *earlier = &group_of[covariate->codes[s]];
        if (group == 0)
            continue;
        levels += *earlier == 0;
        *determines &= *earlier == 0 || *earlier == group;
        *earlier = group;
    }
    *determines &= covariate->labels || levels == groups->counts.count;
    return GRN_OK;
}

/* Whether membership of each group is a linear function of the covariates. */
static grn_status determine_together(grn_pool *pool, const grn_covariates *covariates,
                                     const grn_grouping *groups, bool *determine)
{
    double *indicator;
    GRN_NEW(pool, indicator, covariates->samples);
    *determine = true;
    for (int64_t group = 0; *determine && group < groups->counts.count; group++) {
        GRN_TRY(grn_poll(pool->ctx));
        for (int64_t s = 0; s < covariates->samples; s++)
            indicator[s] = groups->column->codes[s] == groups->counts.levels[group];
        *determine = !grn_covariates_remove(covariates, indicator);
    }
    return GRN_OK;
}

static grn_status check_covariates(grn_context *ctx, const grn_covariates *covariates,
                                   const grn_grouping *groups)
{
    GRN_SCRATCH(pool, ctx);
    grn_choices all = {0}, values;
    const char *culprit = NULL;
    bool found = false;
    for (int64_t c = 0; !found && c < covariates->columns.count; c++) {
        const grn_annotation *covariate = covariates->columns.items[c];
        GRN_TRY(determines_alone(&pool, covariate, groups, &found));
        grn_choices_add(&all, covariate->name);
        culprit = found ? covariate->name : NULL;
    }
    if (!found)
        GRN_TRY(determine_together(&pool, covariates, groups, &found));
    if (!found)
        return GRN_OK;
    GRN_TRY(grn_annotation_list_values(ctx, groups->column, &values, NULL));
    return GRN_FAIL(ctx, GRN_ERROR_DATA,
                    "the %s %s %s the groups of %s (%s), so the two are confounded; adjust for "
                    "something else, or take one group at a time with --where",
                    culprit ? "covariate" : "covariates", culprit ? culprit : all.text,
                    culprit ? "determines" : "together determine", groups->column->name,
                    values.text);
}

static grn_status find_groups(grn_pool *pool, const grn_dataset *data, const char *column,
                              grn_grouping **grouping)
{
    grn_grouping *groups;
    GRN_NEW_OBJECT(pool, groups);
    grn_pool *own = &groups->object.pool;
    groups->data = data;
    GRN_TRY(grn_dataset_sample_column(own, data, column, &groups->column));
    GRN_TRY(grn_annotation_count_levels(own, groups->column, &groups->counts));
    if (groups->counts.count == 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA,
                        "the column %s has no value in any of the %lld samples, so it makes no "
                        "groups",
                        column, (long long)data->samples->count);
    if (data->view.covariates && groups->counts.count > 1)
        GRN_TRY(check_covariates(pool->ctx, data->view.covariates, groups));
    GRN_TRY(grn_names_new(own, &groups->names));
    for (int64_t group = 0; group < groups->counts.count; group++) {
        char room[GRN_NUMBER_SIZE];
        GRN_TRY(grn_names_append(
            groups->names,
            grn_annotation_label(groups->column, groups->counts.levels[group], room)));
    }
    *grouping = groups;
    return GRN_OK;
}

void grn_log_ungrouped(const grn_dataset *data, const grn_annotation *column)
{
    grn_examples left_out = {0};
    for (int64_t s = 0; s < data->samples->count; s++)
        if (column->codes[s] < 0)
            grn_examples_add(&left_out, data->samples->items[s]);
    if (left_out.count)
        grn_log(data->object.pool.ctx, GRN_LOG_WARNING,
                "samples with no %s are in no group (%lld): %s", column->name,
                (long long)left_out.count, left_out.text);
}

static grn_status view_group(grn_pool *pool, const grn_grouping *groups, int64_t group,
                             grn_dataset **view)
{
    GRN_SCRATCH(scratch, pool->ctx);
    bool *wanted;
    GRN_NEW(&scratch, wanted, groups->column->level_count);
    wanted[groups->counts.levels[group]] = true;
    const grn_status status =
        grn_dataset_view_levels(pool, groups->data, groups->column, wanted, view);
    if (status == GRN_ERROR_DATA)
        grn_set_error(pool->ctx, "in the group %s = %s, %s", groups->column->name,
                      groups->names->items[group], pool->ctx->error);
    return status;
}

grn_status grn_dataset_groups(grn_pool *pool, const grn_dataset *data, const char *column,
                              grn_groups *groups)
{
    grn_grouping *found;
    GRN_TRY(find_groups(pool, data, column, &found));
    *groups = (grn_groups){.column = found->column, .names = found->names};
    GRN_NEW(pool, groups->views, found->names->count);
    for (int64_t group = 0; group < found->names->count; group++) {
        grn_dataset *view;
        GRN_TRY(grn_poll(pool->ctx));
        GRN_TRY(view_group(pool, found, group, &view));
        groups->views[group] = view;
    }
    return GRN_OK;
}

grn_status grn_grouping_new(const grn_dataset *dataset, const char *column, grn_grouping **grouping)
{
    GRN_REQUIRE(dataset, column && grouping);
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    grn_grouping *made;
    GRN_TRY(find_groups(&pool, dataset, column, &made));
    grn_log_ungrouped(dataset, made->column);
    GRN_TRY(grn_pool_hold(&made->object.pool, dataset));
    *grouping = grn_retain(made);
    return GRN_OK;
}

void grn_grouping_free(grn_grouping *grouping)
{
    grn_release(grouping);
}

int64_t grn_grouping_count(const grn_grouping *grouping)
{
    return grouping ? grouping->names->count : 0;
}

const char *grn_grouping_name(const grn_grouping *grouping, int64_t group)
{
    return grouping ? grn_names_at(grouping->names, group) : NULL;
}

int64_t grn_grouping_size(const grn_grouping *grouping, int64_t group)
{
    return grn_grouping_name(grouping, group)
               ? grouping->counts.sizes[grouping->counts.levels[group]]
               : 0;
}

grn_status grn_grouping_copy_groups(const grn_grouping *grouping, int64_t *groups)
{
    GRN_REQUIRE(grouping, groups);
    GRN_SCRATCH(pool, grouping->object.pool.ctx);
    return grn_annotation_renumber(&pool, grouping->column, &grouping->counts, groups);
}

grn_status grn_grouping_view(const grn_grouping *grouping, int64_t group, grn_dataset **view)
{
    GRN_REQUIRE(grouping, grn_in_range(group, grouping->names->count) && view);
    GRN_SCRATCH(pool, grouping->object.pool.ctx);
    grn_dataset *made;
    GRN_TRY(view_group(&pool, grouping, group, &made));
    *view = grn_retain(made);
    return GRN_OK;
}
