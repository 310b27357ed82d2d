#include "regulons/contrast/tabulate.h"

#include <float.h>
#include <math.h>

#include "core/order.h"
#include "exec/executor.h"
#include "regulons/contrast/constants.h"
#include "stats/gsl.h"
#include "stats/moderation.h"

static const char *const OBJECTIONS[GRN_VERDICTS] = {
    [GRN_BATCHES_IGNORED] = "the batches cannot be told from the groups, so they are not allowed "
                            "for, and a difference may be theirs",
    [GRN_TOO_FEW_UNITS] =
        "a group has fewer than two donors or replicates, so effects are given without "
        "p-values; add replicates, or name the right column with --unit",
    [GRN_TOO_FEW_SAMPLES] = "edges are given without p-values, since a test of a correlation needs "
                            "at least six samples on each side, and one more for each covariate",
    [GRN_CONFOUNDED] = "the covariates are confounded with the groups, so effects are given "
                       "without p-values; adjust for something else",
    [GRN_NO_FREEDOM] = "the covariates leave the units no degrees of freedom, so effects are given "
                       "without p-values; adjust for fewer, or add replicates",
};

typedef struct {
    int64_t feature;
    double values[GRN_DIFFERENCE_VALUES];
} ranked_row;

/* The result of one comparison, which has room for a row for each feature. */
typedef struct {
    grn_verdict verdict;
    bool unequal_depths;
    int64_t count;
    ranked_row rows[];
} ranking;

typedef struct {
    const grn_study *study;
    const grn_tabulation *how;
    grn_comparison_key *keys;
    int64_t count, capacity;
} agenda;

static grn_status list_comparisons(grn_pool *pool, agenda *work)
{
    const grn_study *study = work->study;
    grn_examples lacking = {0};
    char room[GRN_NUMBER_SIZE];
    bool *occurs;
    GRN_NEW(pool, occurs, study->by->level_count);
    for (int64_t first = 0, end = 0; first < study->count; first = end) {
        const int32_t stratum = study->pseudobulks[first].stratum;
        int64_t groups = 0;
        GRN_TRY(grn_poll(pool->ctx));
        GRN_ZERO(occurs, study->by->level_count);
        for (; end < study->count && study->pseudobulks[end].stratum == stratum; end++) {
            groups += !occurs[study->pseudobulks[end].group];
            occurs[study->pseudobulks[end].group] = true;
        }
        if (groups < 2 || (study->reference >= 0 && !occurs[study->reference])) {
            grn_examples_add(&lacking, grn_annotation_label(study->within, stratum, room));
            continue;
        }
        for (int32_t group = 0; group < study->by->level_count; group++) {
            if (!occurs[group] || group == study->reference)
                continue;
            GRN_GROW(pool, work->keys, work->capacity, work->count + 1);
            work->keys[work->count++] = (grn_comparison_key){first, end, group};
        }
    }
    if (work->count == 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA,
                        "no value of %s has both a group of %s and its reference, so nothing can "
                        "be compared within them",
                        study->within->name, study->by->name);
    if (lacking.count)
        grn_log(pool->ctx, GRN_LOG_WARNING,
                "values of %s that lack a group or its reference are left out (%lld): %s",
                study->within->name, (long long)lacking.count, lacking.text);
    return GRN_OK;
}

/* Tested rows come by their p-values, and the others after them by their clarity. Against the rest,
 * the order is signed, so that a group's markers lead. */
static grn_status rank_findings(grn_pool *pool, const agenda *work, const grn_finding *findings,
                                ranking *result)
{
    const int64_t features = work->how->features;
    const bool is_signed = work->study->reference < 0, has_units = grn_study_has_units(work->study);
    double *p, *rates;
    grn_entry *order;
    GRN_NEW(pool, p, features);
    GRN_NEW(pool, rates, features);
    GRN_NEW(pool, order, features);
    for (int64_t f = 0; f < features; f++) {
        const grn_finding *own = &findings[f];
        const double t = own->effect / own->error, clarity = isnan(t) ? own->clarity : t;
        GRN_TRY(grn_poll_at(pool->ctx, f));
        rates[f] = p[f] = isnan(t) ? t : fmax(grn_f_tail(t * t, 1, own->freedom), DBL_MIN);
        if (!isnan(own->effect))
            order[result->count++] = (grn_entry){is_signed ? clarity : fabs(clarity), f};
    }
    GRN_TRY(grn_adjust_p_values(pool->ctx, rates, features));
    GRN_TRY(grn_sort_descending(pool->ctx, order, result->count));
    for (grn_entry *next = order; next < order + result->count; next++)
        next->value = isnan(p[next->index]) ? -DBL_MAX : copysign(log(p[next->index]), next->value);
    GRN_TRY(grn_sort_descending(pool->ctx, order, result->count));
    for (int64_t i = 0; i < result->count; i++) {
        const int64_t f = order[i].index;
        const grn_finding *own = &findings[f];
        result->rows[i] = (ranked_row){f,
                                       {own->effect, own->error, p[f], rates[f],
                                        has_units ? own->units[0] : (double)NAN,
                                        has_units ? own->units[1] : (double)NAN}};
    }
    return GRN_OK;
}

static bool has_unequal_depths(const grn_comparison *comparison, const double *depths)
{
    double sums[GRN_SIDES] = {0}, sizes[GRN_SIDES] = {0};
    for (int64_t i = 0; i < comparison->count; i++) {
        const grn_observation *own = &comparison->observations[i];
        sums[own->side] += own->size * grn_observed_mean(comparison->study, own, depths);
        sizes[own->side] += own->size;
    }
    return fabs(log(sums[0] / sizes[0] * sizes[1] / sums[1])) > log(UNEQUAL_DEPTH);
}

static grn_status compare(const void *job, int64_t unit, grn_worker *worker)
{
    GRN_SCRATCH(pool, worker->pool.ctx);
    const agenda *work = job;
    ranking *result = worker->bytes;
    grn_comparison comparison;
    grn_finding *findings;
    GRN_TRY(
        grn_comparison_init(&pool, work->study, work->keys[unit], work->how->fewest, &comparison));
    result->unequal_depths =
        work->how->depths && has_unequal_depths(&comparison, work->how->depths);
    GRN_NEW(&pool, findings, work->how->features);
    GRN_TRY(work->how->compare(&pool, work->how->job, &comparison, findings, &result->verdict));
    return rank_findings(&pool, work, findings, result);
}

static grn_status copy_label(grn_pool *pool, const grn_annotation *column, int64_t level,
                             const char **label)
{
    char room[GRN_NUMBER_SIZE];
    if (column && level >= 0)
        GRN_NEW_TEXT(pool, *label, grn_annotation_label(column, level, room));
    return GRN_OK;
}

/* The comparisons that each warning is about. */
typedef struct {
    grn_examples verdicts[GRN_VERDICTS], unequal_depths;
} cautions;

static void log_cautions(grn_context *ctx, const grn_study *study, const cautions *about)
{
    for (int i = GRN_TESTED + 1; i < GRN_VERDICTS && grn_study_has_units(study); i++)
        if (about->verdicts[i].count)
            grn_log(ctx, GRN_LOG_WARNING, "%s: %s", about->verdicts[i].text, OBJECTIONS[i]);
    if (about->unequal_depths.count)
        grn_log(ctx, GRN_LOG_WARNING,
                "%s: the cells of one side detect many more genes, and activities change with "
                "depth; if the sequencing is the cause, a difference may be due to it alone",
                about->unequal_depths.text);
}

static grn_status append(const agenda *work, grn_comparison_key key, const ranking *result,
                         cautions *about, grn_differences *table)
{
    const grn_study *study = work->study;
    grn_pool *own = &table->object.pool;
    grn_difference row = {0};
    const char **labels = row.labels;
    char name[sizeof about->unequal_depths.text];
    GRN_TRY(copy_label(own, study->by, key.group, &labels[GRN_DIFFERENCE_GROUP]));
    GRN_TRY(copy_label(own, study->by, study->reference, &labels[GRN_DIFFERENCE_REFERENCE]));
    GRN_TRY(copy_label(own, study->within, study->pseudobulks[key.first].stratum,
                       &labels[GRN_DIFFERENCE_WITHIN]));
    grn_format(own->ctx, name, sizeof name, "%s against %s%s%s", labels[GRN_DIFFERENCE_GROUP],
               study->reference < 0 ? "the rest" : labels[GRN_DIFFERENCE_REFERENCE],
               study->within ? " in " : "", study->within ? labels[GRN_DIFFERENCE_WITHIN] : "");
    grn_examples_add(&about->verdicts[result->verdict], name);
    if (result->unequal_depths)
        grn_examples_add(&about->unequal_depths, name);
    for (const ranked_row *next = result->rows; next < result->rows + result->count; next++) {
        labels[GRN_DIFFERENCE_REGULATOR] = work->how->regulators[next->feature];
        labels[GRN_DIFFERENCE_TARGET] =
            work->how->targets ? work->how->targets[next->feature] : NULL;
        GRN_COPY(row.values, next->values, GRN_DIFFERENCE_VALUES);
        table->rows[table->count++] = row;
    }
    return grn_poll(own->ctx);
}

grn_status grn_tabulate(grn_context *ctx, const grn_study *study, const grn_tabulation *how,
                        grn_differences *table)
{
    GRN_SCRATCH(pool, ctx);
    const int64_t size = (int64_t)sizeof(ranking) + how->features * (int64_t)sizeof(ranked_row);
    agenda work = {.study = study, .how = how};
    cautions about = {0};
    char *results;
    GRN_TRY(list_comparisons(&pool, &work));
    GRN_TRY(grn_check_budget(ctx, "differences", work.count, how->features,
                             sizeof(ranked_row) + sizeof(grn_difference)));
    GRN_NEW(&pool, results, work.count * size);
    GRN_NEW(&table->object.pool, table->rows, work.count * how->features);
    GRN_TRY(grn_execute(ctx, &(grn_stage){.name = "comparing groups",
                                          .units = work.count,
                                          .local = true,
                                          .job = &work,
                                          .compute = compare,
                                          .output = results,
                                          .unit_size = size}));
    table->has_targets = how->targets;
    table->has_strata = study->within;
    for (int64_t i = 0; i < work.count; i++)
        GRN_TRY(append(&work, work.keys[i], (const void *)(results + i * size), &about, table));
    log_cautions(ctx, study, &about);
    if (table->count < work.count * how->features)
        grn_log(ctx, GRN_LOG_NOTE,
                "%lld of %lld rows are left out, since their genes are detected in too few samples "
                "of a group, or do not vary there",
                (long long)(work.count * how->features - table->count),
                (long long)(work.count * how->features));
    return GRN_OK;
}
