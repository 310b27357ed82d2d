#include "io/datasets/series.h"

#include <math.h>

#include "core/order.h"
#include "data/spellings.h"
#include "io/headings.h"
#include "io/name_kinds.h"

enum {
    MOST_UNNAMED_ARMS = 12,
    SHORTEST_RUN = 3 /* of times that never repeat, for the runs to be series of their own */
};

grn_status grn_group_by_order(grn_pool *pool, int64_t count, grn_courses *courses)
{
    const double *times = courses->times;
    double *sorted;
    int64_t balance = 0, shortest = count, repeats = 0;
    GRN_NEW(pool, courses->groups, count);
    GRN_NEW(pool, sorted, count);
    GRN_COPY(sorted, times, count);
    GRN_TRY(grn_sort_values_descending(pool->ctx, sorted, count));
    for (int64_t i = 1; i < count; i++) {
        balance += (times[i] > times[i - 1]) - (times[i] < times[i - 1]);
        repeats += sorted[i] == sorted[i - 1];
    }
    for (int64_t i = 1, start = 0; i <= count; i++) {
        const bool ends =
            i == count || (balance < 0 ? times[i] > times[i - 1] : times[i] < times[i - 1]);
        shortest = ends ? GRN_MIN(shortest, i - start) : shortest;
        start = ends ? i : start;
        if (i < count)
            courses->groups[i] = courses->groups[i - 1] + ends;
    }
    if (repeats == 0 && shortest < SHORTEST_RUN)
        GRN_ZERO(courses->groups, count);
    return GRN_OK;
}

/* The samples that are in a group, by rising group and then in their own order. */
static grn_status sort_members(grn_pool *pool, const int64_t *groups, int64_t samples,
                               grn_entry **members, int64_t *count)
{
    GRN_NEW(pool, *members, samples);
    *count = 0;
    for (int64_t sample = 0; sample < samples; sample++)
        if (groups[sample] >= 0)
            (*members)[(*count)++] = (grn_entry){-(double)groups[sample], sample};
    return grn_sort_descending(pool->ctx, *members, *count);
}

/* Splits each group by a column's levels. The parts are numbered in the order of their samples. */
static grn_status refine(grn_context *ctx, const grn_annotation *column, int64_t *groups)
{
    GRN_SCRATCH(pool, ctx);
    grn_names *keys;
    grn_names *lowered = NULL; /* "Mock" is "mock" */
    GRN_TRY(grn_names_new(&pool, &keys));
    if (column->labels)
        GRN_TRY(grn_names_lowered(&pool, column->labels, &lowered));
    for (int64_t sample = 0; sample < column->count; sample++) {
        char key[2 * GRN_NUMBER_SIZE];
        const int64_t code = column->codes[sample],
                      level = lowered && code >= 0 ? grn_names_find(lowered, lowered->items[code])
                                                   : code;
        grn_format(ctx, key, sizeof key, "%lld %lld", (long long)groups[sample], (long long)level);
        if (groups[sample] >= 0)
            GRN_TRY(grn_names_intern(keys, key, &groups[sample]));
    }
    return GRN_OK;
}

typedef enum {
    APART,       /* its levels are single times, or follow each other */
    INTERLEAVED, /* two levels span the same stretch of time */
    CROSSED      /* and have a time in common */
} crossing;

/* How a column's levels lie in time within the groups. Only levels with several times count, and
 * most samples must have one. */
static grn_status find_crossing(grn_context *ctx, const double *times, const int64_t *groups,
                                const grn_annotation *column, crossing *found)
{
    GRN_SCRATCH(pool, ctx);
    const int64_t samples = column->count;
    int64_t *parts, *latest, count = 0, spanning = 0;
    double *starts, *ends;
    grn_entry *order;
    GRN_NEW(&pool, parts, samples);
    GRN_NEW(&pool, latest, samples); /* by group: 1 + the last sample that counted */
    GRN_NEW(&pool, starts, samples);
    GRN_NEW(&pool, ends, samples);
    GRN_NEW(&pool, order, samples);
    GRN_COPY(parts, groups, samples);
    GRN_TRY(refine(ctx, column, parts));
    for (int64_t sample = 0; sample < samples; sample++)
        if (groups[sample] >= 0)
            order[count++] = (grn_entry){-times[sample], sample};
    GRN_TRY(grn_sort_descending(ctx, order, count));
    for (int64_t i = 0; i < count; i++) {
        ends[parts[order[i].index]] = times[order[i].index];
        starts[parts[order[count - 1 - i].index]] = times[order[count - 1 - i].index];
    }
    *found = APART;
    for (int64_t i = 0; i < count; i++) {
        const int64_t sample = order[i].index, part = parts[sample],
                      before = latest[groups[sample]] - 1;
        if (starts[part] == ends[part])
            continue;
        spanning++;
        latest[groups[sample]] = sample + 1;
        if (before >= 0 && parts[before] != part && times[before] == times[sample])
            *found = CROSSED;
        else if (before >= 0 && parts[before] != part && starts[part] < times[sample])
            *found = GRN_MAX(*found, INTERLEAVED);
    }
    *found = 2 * spanning > count ? *found : APART;
    return GRN_OK;
}

typedef enum {
    UNKNOWN,
    ARMS,
    REPLICATES
} meaning;

static meaning meaning_of(const grn_annotation *column)
{
    const grn_statement arms = grn_heading_on(column->name, GRN_TOPIC_ARM),
                        replicates = grn_heading_on(column->name, GRN_TOPIC_NUISANCE);
    if (arms != replicates)
        return arms > replicates ? ARMS : REPLICATES;
    /* Such as the depths or the clusters of cells, which occur at every time. */
    if (column->level_count > MOST_UNNAMED_ARMS ||
        grn_heading_on(column->name, GRN_TOPIC_SAMPLE_NOTE) == GRN_STATES)
        return REPLICATES;
    bool numbers_replicates = column->labels != NULL;
    for (int64_t level = 0; column->labels && level < column->level_count; level++) {
        const char *label = column->labels->items[level];
        if (grn_label_as_control(label) != GRN_NOT_CONTROL)
            return ARMS;
        numbers_replicates &= grn_heading_on(label, GRN_TOPIC_NUISANCE) == GRN_STATES ||
                              grn_heading_has_only(label, "r");
    }
    return numbers_replicates ? REPLICATES : UNKNOWN;
}

/* Splits `groups` by each column of this meaning whose levels are time courses side by side. A
 * stimulus may come and go within one. */
static grn_status split_by(grn_context *ctx, const grn_annotations *columns, meaning wanted,
                           const double *times, int64_t *groups, grn_examples *used)
{
    for (int64_t i = 0; i < columns->count; i++) {
        const grn_annotation *column = columns->items[i];
        crossing lie;
        if (meaning_of(column) != wanted)
            continue;
        GRN_TRY(find_crossing(ctx, times, groups, column, &lie));
        const bool is_stimulus = grn_heading_has(column->name, "stimulus|stimuli");
        if (lie < (wanted == ARMS && !is_stimulus ? INTERLEAVED : CROSSED))
            continue;
        GRN_TRY(refine(ctx, column, groups));
        grn_examples_add(used, column->name);
    }
    return GRN_OK;
}

static grn_status split_by_evidence(grn_context *ctx, const grn_annotations *columns,
                                    int64_t samples, grn_courses *courses, grn_examples *arms)
{
    GRN_SCRATCH(pool, ctx);
    grn_examples known = {0}, unknown = {0};
    int64_t *finer;
    GRN_TRY(split_by(ctx, columns, ARMS, courses->times, courses->groups, arms));
    GRN_NEW(&pool, finer, samples);
    GRN_COPY(finer, courses->groups, samples);
    GRN_TRY(split_by(ctx, columns, REPLICATES, courses->times, finer, &known));
    GRN_TRY(split_by(ctx, columns, UNKNOWN, courses->times, finer, &unknown));
    if (unknown.count == 0)
        return GRN_OK;
    return GRN_FAIL(
        ctx, GRN_ERROR_FORMAT,
        "samples at one time differ in '%s', so they could be replicates or the arms "
        "of the time course; name the columns of the arms with --series-column, or give "
        "--series-column none",
        unknown.text);
}

static grn_status split_by_names(grn_context *ctx, const grn_annotations *columns,
                                 const char *named, grn_courses *courses, grn_examples *arms)
{
    GRN_SCRATCH(pool, ctx);
    char *list;
    GRN_NEW_TEXT(&pool, list, named);
    for (const char *name; (name = grn_text_next_item(&list, ","));) {
        const int64_t place = grn_annotations_find(columns, name);
        if (place < 0 && grn_text_is(name, "none"))
            continue;
        if (place < 0)
            return GRN_FAIL(ctx, GRN_ERROR_FORMAT,
                            "--series-column names '%.60s', but no column "
                            "that describes the samples is headed so",
                            name);
        GRN_TRY(refine(ctx, columns->items[place], courses->groups));
        grn_examples_add(arms, name);
    }
    return GRN_OK;
}

grn_status grn_split_arms(grn_dataset *data, const grn_annotations *columns, const char *named,
                          grn_courses *courses)
{
    grn_pool *own = &data->object.pool;
    grn_examples arms = {0};
    GRN_TRY(*named ? split_by_names(own->ctx, columns, named, courses, &arms)
                   : split_by_evidence(own->ctx, columns, data->samples->count, courses, &arms));
    return arms.count ? grn_facts_set(own, &data->facts, "arms", "by %s", arms.text) : GRN_OK;
}

grn_status grn_add_courses(grn_dataset *data, const grn_courses *courses)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    grn_entry *members;
    int64_t *samples, count;
    double *times;
    GRN_TRY(sort_members(&pool, courses->groups, data->samples->count, &members, &count));
    GRN_NEW(&pool, samples, count);
    GRN_NEW(&pool, times, count);
    for (int64_t i = 0; i < count; i++) {
        samples[i] = members[i].index;
        times[i] = courses->times[samples[i]];
    }
    for (int64_t start = 0, end; start < count; start = end) {
        end = grn_tie_end(members, start, count);
        GRN_TRY(grn_dataset_add_series(data, samples + start, times + start, end - start));
    }
    return GRN_OK;
}

grn_status grn_add_series_by_time(grn_dataset *dataset, int64_t first, const double *times,
                                  int64_t count)
{
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    int64_t *samples;
    GRN_NEW(&pool, samples, count);
    for (int64_t start = 0, end = 0; start < count; start = end) {
        do {
            samples[end] = first + end;
            end++;
        } while (end < count && times[end] >= times[end - 1]);
        GRN_TRY(grn_dataset_add_series(dataset, samples + start, times + start, end - start));
    }
    return GRN_OK;
}
