/* Making a ranker, and looking into one. */
#include "pipeline/ranker.h"

#include "core/text.h"

enum {
    RESAMPLES,
    INTERVAL
};
static const grn_option_spec SHARED_OPTIONS[] = {
    [RESAMPLES] = {"resamples", GRN_OPTION_INT, "0", "0 to 100000",
                   "run on this many bootstrap samples and take medians; 0 runs once"},
    [INTERVAL] = {"interval", GRN_OPTION_REAL, "0.9", "0 to 1",
                  "the share of resamples that a coefficient's interval covers"},
    {0},
};

int64_t grn_ranker_resamples(const grn_ranker *ranker)
{
    return (int64_t)grn_options_find(ranker->options, SHARED_OPTIONS[RESAMPLES].name)->number;
}

double grn_ranker_interval(const grn_ranker *ranker)
{
    return grn_options_find(ranker->options, SHARED_OPTIONS[INTERVAL].name)->number;
}

bool grn_ranker_is_resampled(const grn_ranker *ranker)
{
    return grn_ranker_resamples(ranker) > 0 && !ranker->method->ignores_resampling;
}

static grn_status add_source(grn_ranker *ranker)
{
    grn_pool *own = &ranker->object.pool;
    grn_part source = {.name = "source", .inputs = ""};
    GRN_TRY(grn_ranker_new(own->ctx, ranker->method->default_source, &source.ranker));
    GRN_TRY(grn_pool_defer(own, grn_release, source.ranker));
    GRN_GROW(own, ranker->parts, ranker->part_capacity, 1);
    ranker->parts[ranker->part_count++] = source;
    return GRN_OK;
}

grn_status grn_ranker_new(grn_context *context, const char *method, grn_ranker **ranker)
{
    GRN_REQUIRE_IN(context, method && ranker);
    GRN_SCRATCH(pool, context);
    int64_t index;
    GRN_TRY(grn_registry_find(context, grn_ranker_list, "method", method, &index));
    grn_ranker *made;
    GRN_NEW_OBJECT(&pool, made);
    made->method = grn_method_at(index);
    GRN_TRY(grn_options_new(&made->object.pool, made->method->name, made->method->options,
                            SHARED_OPTIONS, &made->options));
    if (made->method->default_source)
        GRN_TRY(add_source(made));
    if (made->method->compose)
        GRN_TRY(made->method->compose(made));
    *ranker = grn_retain(made);
    return GRN_OK;
}

grn_status grn_ranker_copy(grn_pool *pool, const grn_ranker *original, grn_ranker **copy)
{
    grn_ranker *made;
    GRN_NEW_OBJECT(pool, made);
    grn_pool *own = &made->object.pool;
    made->method = original->method;
    GRN_TRY(grn_options_copy(own, original->options, &made->options));
    GRN_GROW(own, made->parts, made->part_capacity, original->part_count);
    for (; made->part_count < original->part_count; made->part_count++) {
        const grn_part *from = &original->parts[made->part_count];
        grn_part *to = &made->parts[made->part_count];
        GRN_NEW_TEXT(own, to->name, from->name);
        GRN_NEW_TEXT(own, to->inputs, from->inputs);
        GRN_TRY(from->ranker ? grn_ranker_copy(own, from->ranker, &to->ranker)
                             : grn_combiner_copy(own, from->combiner, &to->combiner));
    }
    *copy = made;
    return GRN_OK;
}

void grn_ranker_free(grn_ranker *ranker)
{
    grn_release(ranker);
}

const char *grn_ranker_method(const grn_ranker *ranker)
{
    return ranker ? ranker->method->name : NULL;
}

const char *grn_ranker_summary(const grn_ranker *ranker)
{
    return ranker ? ranker->method->summary : NULL;
}

const grn_options *grn_ranker_options(const grn_ranker *ranker)
{
    return ranker ? ranker->options : NULL;
}

int64_t grn_ranker_part_count(const grn_ranker *ranker)
{
    return ranker ? ranker->part_count : 0;
}

static const grn_part *part_at(const grn_ranker *ranker, int64_t index)
{
    static const grn_part none;
    return ranker && grn_in_range(index, ranker->part_count) ? &ranker->parts[index] : &none;
}

const char *grn_ranker_part_name(const grn_ranker *ranker, int64_t index)
{
    return part_at(ranker, index)->name;
}

const char *grn_ranker_part_inputs(const grn_ranker *ranker, int64_t index)
{
    return part_at(ranker, index)->inputs;
}

grn_options *grn_part_options(const grn_part *part)
{
    return part->ranker ? part->ranker->options : part->combiner ? part->combiner->options : NULL;
}

const grn_options *grn_ranker_part_options(const grn_ranker *ranker, int64_t index)
{
    return grn_part_options(part_at(ranker, index));
}

const grn_ranker *grn_ranker_part_ranker(const grn_ranker *ranker, int64_t index)
{
    return part_at(ranker, index)->ranker;
}

const grn_combiner *grn_ranker_part_combiner(const grn_ranker *ranker, int64_t index)
{
    return part_at(ranker, index)->combiner;
}

bool grn_ranker_any(const grn_ranker *ranker, bool (*holds)(const grn_ranker *))
{
    bool found = ranker && holds(ranker);
    for (int64_t i = 0; ranker && i < ranker->part_count; i++)
        found = found || grn_ranker_any(ranker->parts[i].ranker, holds);
    return found;
}

bool grn_ranker_fits_own_model(const grn_ranker *ranker)
{
    /* Equations in activities cannot be run forward. */
    return grn_flag_is_set(ranker->options, "model") ||
           (ranker->method->fits_model && !grn_flag_is_set(ranker->options, "activity"));
}

bool grn_ranker_fits_model(const grn_ranker *ranker)
{
    return grn_ranker_any(ranker, grn_ranker_fits_own_model);
}
