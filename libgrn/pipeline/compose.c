/* Changing a ranker: its parts, how they are wired, and options by dotted name. */
#include <math.h>

#include "core/number.h"
#include "core/text.h"
#include "pipeline/ranker.h"

enum {
    MAX_DEPTH = 32
};

static int64_t find_part(const grn_ranker *ranker, const char *name)
{
    for (int64_t i = 0; i < ranker->part_count; i++)
        if (grn_text_is(name, ranker->parts[i].name))
            return i;
    return -1;
}

static int64_t depth_of(const grn_ranker *ranker)
{
    int64_t deepest = 0;
    for (int64_t i = 0; ranker && i < ranker->part_count; i++) {
        const int64_t depth = depth_of(ranker->parts[i].ranker);
        deepest = GRN_MAX(deepest, depth);
    }
    return deepest + 1;
}

grn_status grn_ranker_resolve_inputs(grn_pool *pool, const grn_ranker *ranker, int64_t index,
                                     const char *inputs, int64_t **parts, int64_t *count)
{
    const grn_part *part = &ranker->parts[index];
    char *list;
    GRN_NEW_TEXT(pool, list, inputs);
    GRN_NEW(pool, *parts, index + (int64_t)strlen(inputs));
    *count = 0;
    for (const char *name; (name = grn_text_next_item(&list, ",")); ++*count) {
        (*parts)[*count] = find_part(ranker, name);
        if (!grn_in_range((*parts)[*count], index))
            return GRN_FAIL(pool->ctx, GRN_ERROR_OPTION,
                            "the input '%s' of part %s is not an earlier part", name, part->name);
    }
    if (part->ranker) {
        if (*count > (part->ranker->method->default_source ? 1 : 0))
            return GRN_FAIL(pool->ctx, GRN_ERROR_OPTION, "part %s (%s) takes %s input", part->name,
                            part->ranker->method->name,
                            part->ranker->method->default_source ? "one" : "no");
        return GRN_OK;
    }
    for (const bool all = *count == 0; all && *count < index; ++*count)
        (*parts)[*count] = *count;
    return grn_combiner_check(pool->ctx, part->combiner, *count);
}

/* A ranker that is fed by an earlier part has no use for a source of its own. */
static void drop_unused_source(grn_part *part)
{
    if (part->ranker && *part->inputs)
        part->ranker->part_count = 0;
}

static grn_status set_inputs(grn_ranker *ranker, int64_t index, const char *inputs)
{
    GRN_SCRATCH(pool, ranker->object.pool.ctx);
    grn_part *part = &ranker->parts[index];
    int64_t *parts, count;
    if (!inputs[strspn(inputs, ", ")])
        return GRN_FAIL(pool.ctx, GRN_ERROR_OPTION, "%s.inputs needs the names of earlier parts",
                        part->name);
    GRN_TRY(grn_ranker_resolve_inputs(&pool, ranker, index, inputs, &parts, &count));
    GRN_NEW_TEXT(&ranker->object.pool, part->inputs, inputs);
    drop_unused_source(part);
    return GRN_OK;
}

/* `part` belongs to the ranker's pool already. */
static grn_status place_part(grn_ranker *ranker, grn_part part)
{
    grn_pool *own = &ranker->object.pool;
    const int64_t index = find_part(ranker, part.name);
    if (index >= 0) {
        const grn_part *old = &ranker->parts[index];
        if (!grn_ranker_is_pipeline(ranker) && !part.ranker)
            return GRN_FAIL(own->ctx, GRN_ERROR_OPTION, "the %s of %s must be a ranker", old->name,
                            ranker->method->name);
        const bool same_wiring =
            part.ranker ? old->ranker && part.ranker->method->default_source : !old->ranker;
        part.name = old->name;
        part.inputs = same_wiring ? old->inputs : "";
        drop_unused_source(&part);
        ranker->parts[index] = part;
        return GRN_OK;
    }
    if (!grn_ranker_is_pipeline(ranker))
        return GRN_FAIL(own->ctx, GRN_ERROR_OPTION,
                        "%s has no part '%s', and only a pipeline takes new parts",
                        ranker->method->name, part.name);
    if (!*part.name || strpbrk(part.name, ".,| ") || grn_options_find(ranker->options, part.name))
        return GRN_FAIL(own->ctx, GRN_ERROR_OPTION,
                        "a part cannot be called '%s'; use one word that is not an option",
                        part.name);
    part.inputs = "";
    GRN_NEW_TEXT(own, part.name, part.name);
    GRN_GROW(own, ranker->parts, ranker->part_capacity, ranker->part_count + 1);
    ranker->parts[ranker->part_count++] = part;
    return GRN_OK;
}

grn_status grn_ranker_set_ranker(grn_ranker *ranker, const char *name, const grn_ranker *part)
{
    GRN_REQUIRE(ranker, name && part && depth_of(part) < MAX_DEPTH);
    grn_part copy = {.name = name};
    GRN_TRY(grn_ranker_copy(&ranker->object.pool, part, &copy.ranker));
    return place_part(ranker, copy);
}

grn_status grn_ranker_set_combiner(grn_ranker *ranker, const char *name, const grn_combiner *part)
{
    GRN_REQUIRE(ranker, name && part);
    grn_part copy = {.name = name};
    GRN_TRY(grn_combiner_copy(&ranker->object.pool, part, &copy.combiner));
    return place_part(ranker, copy);
}

/* Whether `kind` is a rule, or is more like one than like a method, so that a slip in it is
 * answered with the rules. */
static bool means_rule(const char *kind)
{
    const char *method = NULL, *rule = NULL;
    for (int64_t i = 0; grn_ranker_list(i); i++)
        method = grn_nearer_name(kind, method, grn_ranker_list(i));
    for (int64_t i = 0; grn_combiner_list(i); i++)
        rule = grn_nearer_name(kind, rule, grn_combiner_list(i));
    return grn_nearer_name(kind, method, rule) != method;
}

grn_status grn_ranker_set_part(grn_ranker *ranker, const char *name, const char *kind)
{
    GRN_REQUIRE(ranker, name && kind);
    grn_context *ctx = ranker->object.pool.ctx;
    grn_ranker *method = NULL;
    grn_combiner *rule = NULL;
    grn_status status =
        means_rule(kind) ? grn_combiner_new(ctx, kind, &rule) : grn_ranker_new(ctx, kind, &method);
    if (status == GRN_OK)
        status = rule ? grn_ranker_set_combiner(ranker, name, rule)
                      : grn_ranker_set_ranker(ranker, name, method);
    grn_ranker_free(method);
    grn_combiner_free(rule);
    return status;
}

static grn_status set_everywhere(grn_options *options, const grn_ranker *ranker, const char *name,
                                 const char *value, bool *found)
{
    if (grn_options_find(options, name)) {
        GRN_TRY(grn_options_set_text(options, name, value));
        *found = true;
    }
    for (int64_t i = 0; ranker && i < ranker->part_count; i++)
        GRN_TRY(set_everywhere(grn_part_options(&ranker->parts[i]), ranker->parts[i].ranker, name,
                               value, found));
    return GRN_OK;
}

static grn_status set_named(grn_ranker *ranker, const char *name, const char *value);

static grn_status set_in_part(grn_ranker *ranker, int64_t index, const char *name,
                              const char *value)
{
    const grn_part *part = &ranker->parts[index];
    if (grn_text_is(name, "inputs"))
        return set_inputs(ranker, index, value);
    return part->ranker ? set_named(part->ranker, name, value)
                        : grn_options_set_text(part->combiner->options, name, value);
}

/* `head` is a part's name, or else the method or rule of any parts at any depth. */
static grn_status set_dotted(grn_ranker *ranker, const char *head, const char *rest,
                             const char *value, bool *found)
{
    const int64_t named = find_part(ranker, head);
    for (int64_t i = 0; i < ranker->part_count; i++) {
        const grn_part *part = &ranker->parts[i];
        if (named >= 0 ? i == named : grn_text_is(head, grn_part_options(part)->owner)) {
            GRN_TRY(set_in_part(ranker, i, rest, value));
            *found = true;
        } else if (named < 0 && part->ranker) {
            GRN_TRY(set_dotted(part->ranker, head, rest, value, found));
        }
    }
    return GRN_OK;
}

static void offer_options(grn_suggestion *suggestion, const char *part, const grn_options *options)
{
    for (int64_t i = 0; i < options->count; i++)
        grn_suggestion_offer(suggestion, part, options->items[i].spec->name);
}

/* Every spelling that set_named() takes for an option of a part. */
static void offer_parts(grn_suggestion *suggestion, const grn_ranker *ranker)
{
    for (int64_t i = 0; ranker && i < ranker->part_count; i++) {
        const grn_part *part = &ranker->parts[i];
        const grn_options *options = grn_part_options(part);
        grn_suggestion_offer(suggestion, part->name, "inputs");
        offer_options(suggestion, NULL, options);
        offer_options(suggestion, part->name, options);
        offer_options(suggestion, options->owner, options);
        offer_parts(suggestion, part->ranker);
    }
}

static grn_status refuse_name(const grn_ranker *ranker, const char *name)
{
    grn_examples options = {.all = true}, parts = {.all = true};
    grn_suggestion suggestion = {.typed = name};
    offer_options(&suggestion, NULL, ranker->options);
    offer_options(&suggestion, ranker->method->name, ranker->options);
    offer_parts(&suggestion, ranker);
    for (int64_t i = 0; i < ranker->options->count; i++)
        grn_examples_add(&options, ranker->options->items[i].spec->name);
    for (int64_t i = 0; i < ranker->part_count; i++) {
        grn_examples_add(&parts, ranker->parts[i].name);
        grn_suggestion_offer(&suggestion, NULL, ranker->parts[i].name);
    }
    return GRN_FAIL(ranker->object.pool.ctx, GRN_ERROR_OPTION,
                    "%s has no option '%s'; it has %s%s%s%s", ranker->method->name, name,
                    options.text, parts.count ? ", and the options of its parts " : "", parts.text,
                    suggestion.text);
}

static grn_status set_named(grn_ranker *ranker, const char *name, const char *value)
{
    GRN_SCRATCH(pool, ranker->object.pool.ctx);
    bool found = false;
    char *head;
    GRN_NEW_TEXT(&pool, head, name);
    char *dot = strchr(head, '.');
    if (dot) {
        *dot = '\0';
        GRN_TRY(set_dotted(ranker, head, dot + 1, value, &found));
        if (!found && grn_text_is(head, ranker->method->name))
            return set_named(ranker, dot + 1, value);
    } else if (grn_text_is(name, "resamples")) {
        return grn_options_set_text(ranker->options, name, value);
    } else if (find_part(ranker, name) >= 0) {
        return grn_ranker_set_part(ranker, name, value);
    } else {
        GRN_TRY(set_everywhere(ranker->options, ranker, name, value, &found));
        /* Only the method "pipeline" grows this way, or a mistyped option would change a method. */
        if (!found && grn_ranker_is_pipeline(ranker) && !ranker->method->compose)
            return grn_ranker_set_part(ranker, name, value);
    }
    return found ? GRN_OK : refuse_name(ranker, name);
}

grn_status grn_ranker_set_text(grn_ranker *ranker, const char *name, const char *value)
{
    GRN_REQUIRE(ranker, name && value);
    /* One name may reach several parts, so first see that all of them take the value. */
    GRN_SCRATCH(pool, ranker->object.pool.ctx);
    grn_ranker *trial;
    GRN_TRY(grn_ranker_copy(&pool, ranker, &trial));
    GRN_TRY(set_named(trial, name, value));
    return set_named(ranker, name, value);
}

grn_status grn_ranker_set_real(grn_ranker *ranker, const char *name, double value)
{
    GRN_REQUIRE(ranker, isfinite(value));
    char text[GRN_NUMBER_SIZE];
    grn_number_format(ranker->object.pool.ctx, value, text);
    return grn_ranker_set_text(ranker, name, text);
}

grn_status grn_ranker_set_int(grn_ranker *ranker, const char *name, int64_t value)
{
    return grn_ranker_set_real(ranker, name, (double)value);
}
