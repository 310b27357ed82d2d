#include "regulons/contrast/layout.h"

#include <math.h>

#include "core/order.h"
#include "core/poll.h"
#include "core/summary.h"
#include "data/groups.h"
#include "data/spellings.h"
#include "regulons/contrast/constants.h"
#include "regulons/contrast/units.h"

static grn_pseudobulk place_of(const grn_study *study, int64_t sample)
{
    const int32_t own_unit = study->cells ? 0 : (int32_t)sample;
    return (grn_pseudobulk){.stratum = study->within ? study->within->codes[sample] : 0,
                            .unit = study->unit ? study->unit->codes[sample] : own_unit,
                            .group = study->by->codes[sample]};
}

static grn_status form_pseudobulks(grn_pool *pool, const bool *usable, grn_study *study)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_entry *order;
    int64_t count = 0, capacity = 0;
    GRN_NEW(&scratch, order, study->by->count);
    GRN_NEW(pool, study->pseudobulk_of, study->by->count);
    for (int64_t s = 0; s < study->by->count; s++) {
        const grn_pseudobulk place = place_of(study, s);
        study->pseudobulk_of[s] = -1;
        if ((!usable || usable[s]) && place.stratum >= 0 && place.unit >= 0 && place.group >= 0)
            order[count++].index = s;
    }
    for (int key = 0; key < 3; key++) {
        for (int64_t i = 0; i < count; i++) {
            const grn_pseudobulk place = place_of(study, order[i].index);
            order[i].value = -1.0 - (const int32_t[]){place.group, place.unit, place.stratum}[key];
        }
        GRN_TRY(grn_sort_descending(pool->ctx, order, count));
    }
    grn_pseudobulk last = {.group = -1};
    for (int64_t i = 0; i < count; i++) {
        const grn_pseudobulk place = place_of(study, order[i].index);
        if (place.stratum != last.stratum || place.unit != last.unit || place.group != last.group) {
            GRN_GROW(pool, study->pseudobulks, capacity, study->count + 1);
            study->pseudobulks[study->count++] = last = place;
        }
        study->pseudobulks[study->count - 1].size++;
        study->pseudobulk_of[order[i].index] = (int32_t)study->count - 1;
    }
    return GRN_OK;
}

static grn_status find_named_reference(grn_context *ctx, const char *name, const bool *occurs,
                                       grn_study *study)
{
    study->reference = grn_annotation_find_level(study->by, name);
    if (study->reference >= 0 ? occurs[study->reference] : grn_text_is(name, "rest"))
        return GRN_OK;
    grn_choices values;
    grn_suggestion suggestion = {.typed = name};
    GRN_TRY(grn_annotation_list_values(ctx, study->by, &values, &suggestion));
    return GRN_FAIL(ctx, GRN_ERROR_DATA,
                    "the reference '%s' is not a group that has samples; the values of %s are: "
                    "%s%s",
                    name, study->by->name, values.text,
                    study->reference < 0 ? suggestion.text : "");
}

static void guess_reference(grn_context *ctx, const bool *occurs, int64_t groups, grn_study *study)
{
    char room[GRN_NUMBER_SIZE];
    int64_t first = -1, control = -1, controls = 0;
    for (int64_t level = study->by->level_count - 1; level >= 0; level--) {
        if (!occurs[level])
            continue;
        first = level;
        if (grn_label_is_reference(grn_annotation_label(study->by, level, room))) {
            control = level;
            controls++;
        }
    }
    study->reference = controls == 1 ? control : groups == 2 ? first : -1;
    if (study->reference < 0)
        grn_log(ctx, GRN_LOG_NOTE,
                "each group of %s is compared with the rest; --reference overrides this",
                study->by->name);
    else
        grn_log(ctx, GRN_LOG_NOTE, "the reference is %s = %s, which %s; --reference overrides this",
                study->by->name, grn_annotation_label(study->by, study->reference, room),
                controls == 1 ? "looks like a control" : "is the first in order");
}

static grn_status choose_reference(grn_context *ctx, const char *name, grn_study *study)
{
    GRN_SCRATCH(pool, ctx);
    bool *occurs;
    int64_t groups = 0;
    GRN_NEW(&pool, occurs, study->by->level_count);
    for (int64_t i = 0; i < study->count; i++) {
        groups += !occurs[study->pseudobulks[i].group];
        occurs[study->pseudobulks[i].group] = true;
    }
    if (groups < 2)
        return GRN_FAIL(ctx, GRN_ERROR_DATA,
                        "a contrast needs at least two groups, but the column %s makes %lld among "
                        "the samples that can be used",
                        study->by->name, (long long)groups);
    if (*name)
        GRN_TRY(find_named_reference(ctx, name, occurs, study));
    else
        guess_reference(ctx, occurs, groups, study);
    if (study->reference < 0 && groups > MOST_GROUPS)
        return GRN_FAIL(ctx, GRN_ERROR_LIMIT,
                        "the column %s makes %lld groups, and at most %d can each be compared with "
                        "the rest; choose another column, or give --reference",
                        study->by->name, (long long)groups, MOST_GROUPS);
    return GRN_OK;
}

/* Adds the pseudobulks' means of a variable, which is overwritten, if they hold enough of it. */
static void add_covariate(double *variable, grn_study *study)
{
    double *means = study->covariates + study->covariate_count * study->count;
    const grn_spread spread = grn_spread_of(variable, study->by->count);
    double total = 0, between = 0;
    GRN_ZERO(means, study->count);
    for (int64_t s = 0; s < study->by->count; s++) {
        const int32_t place = study->pseudobulk_of[s];
        const double value = grn_z_score(variable[s], spread);
        if (place < 0)
            continue;
        means[place] += value / (double)study->pseudobulks[place].size;
        total += value * value;
    }
    for (int64_t i = 0; i < study->count; i++)
        between += means[i] * means[i] * (double)study->pseudobulks[i].size;
    study->covariate_count += between > (study->cells ? BETWEEN_SHARE * total : 0);
}

static grn_status add_covariates(grn_pool *pool, const grn_annotations *columns, grn_study *study)
{
    GRN_SCRATCH(scratch, pool->ctx);
    double *variable;
    int64_t most = 0;
    for (int64_t c = 0; c < columns->count; c++)
        most += columns->items[c]->labels ? columns->items[c]->level_count : 1;
    GRN_TRY(
        grn_check_budget(pool->ctx, "values of covariates", most, study->count, sizeof(double)));
    GRN_NEW(pool, study->covariates, most * study->count);
    GRN_NEW(&scratch, variable, study->by->count);
    for (int64_t c = 0; c < columns->count; c++) {
        const grn_annotation *column = columns->items[c];
        for (int64_t level = 0; level < (column->labels ? column->level_count : 1); level++) {
            GRN_TRY(grn_poll(pool->ctx));
            for (int64_t s = 0; s < column->count; s++)
                variable[s] =
                    column->labels ? column->codes[s] == level : grn_annotation_number(column, s);
            add_covariate(variable, study);
        }
    }
    return GRN_OK;
}

static grn_status add_batches(grn_pool *pool, const grn_dataset *data, grn_study *study)
{
    const grn_annotations *columns = &data->annotations[GRN_AXIS_SAMPLES];
    for (int64_t i = 0; i < columns->count && !study->batches; i++) {
        const grn_annotation *column = columns->items[i];
        grn_level_counts counts;
        if (!grn_is_batch(column) || column == study->by || column == study->unit ||
            column == study->within)
            continue;
        GRN_TRY(grn_annotation_count_levels(pool, column, &counts));
        if (counts.count >= study->count)
            continue;
        GRN_TRY(grn_annotation_make_text(pool, &column));
        GRN_TRY(add_covariates(pool, &(grn_annotations){&column, 1, 1}, study));
        study->batches = study->covariate_count ? column->name : NULL;
    }
    if (study->batches)
        grn_log(pool->ctx, GRN_LOG_NOTE,
                "the comparisons allow for the column %s; --adjust or --set batches=false "
                "overrides this",
                study->batches);
    return GRN_OK;
}

grn_status grn_lay_out_study(grn_pool *pool, const grn_study_request *request,
                             const grn_dataset *data, const bool *usable, grn_study *study)
{
    *study = (grn_study){.moderate = request->moderate};
    GRN_TRY(grn_dataset_sample_column(pool, data, request->by, &study->by));
    if (*request->within)
        GRN_TRY(grn_dataset_sample_column(pool, data, request->within, &study->within));
    GRN_TRY(grn_choose_unit(pool, data, request, study));
    grn_log_ungrouped(data, study->by);
    if (study->within)
        grn_log_ungrouped(data, study->within);
    if (study->unit)
        grn_log_ungrouped(data, study->unit);
    GRN_TRY(form_pseudobulks(pool, usable, study));
    GRN_TRY(choose_reference(pool->ctx, request->reference, study));
    if (data->view.covariates)
        return add_covariates(pool, &data->view.covariates->columns, study);
    return request->batches && grn_study_has_units(study) ? add_batches(pool, data, study) : GRN_OK;
}
