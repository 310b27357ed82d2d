#include "job/provenance.h"

#include <inttypes.h>

#include "stats/openblas.h"

enum {
    FORMAT_VERSION = 1
};

/* Names and paths may be in some other encoding, and JSON has only UTF-8. */
static json_t *text_of(const char *text)
{
    json_t *value = json_string(text);
    if (value)
        return value;
    char plain[GRN_MESSAGE_SIZE] = "";
    for (size_t i = 0; text[i] && i + 1 < sizeof plain; i++)
        plain[i] = (char)((unsigned char)text[i] < 0x80 ? text[i] : '?');
    return json_string(plain);
}

/* These give up the whole container if memory runs out, so one check at the end is enough. */
static json_t *with_member(json_t *object, const char *name, json_t *value)
{
    if (json_object_set_new(object, name, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *with_item(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *describe_options(const grn_options *options)
{
    json_t *described = json_object();
    for (const grn_option *option = options->items; option < options->items + options->count;
         option++)
        described = with_member(described, option->spec->name, text_of(option->text));
    return described;
}

static json_t *add_combiner(json_t *record, const grn_combiner *combiner)
{
    record = with_member(record, "rule", text_of(combiner->rule->name));
    return with_member(record, "options", describe_options(combiner->options));
}

static json_t *add_ranker(json_t *record, const grn_ranker *ranker)
{
    record = with_member(record, "method", text_of(ranker->method->name));
    record = with_member(record, "options", describe_options(ranker->options));
    if (ranker->part_count == 0)
        return record;
    json_t *parts = json_array();
    for (const grn_part *part = ranker->parts; part < ranker->parts + ranker->part_count; part++) {
        json_t *own =
            json_pack("{s:o, s:o}", "name", text_of(part->name), "inputs", text_of(part->inputs));
        parts = with_item(parts, part->ranker ? add_ranker(own, part->ranker)
                                              : add_combiner(own, part->combiner));
    }
    return with_member(record, "parts", parts);
}

static json_t *hexadecimal(const grn_context *ctx, uint64_t hash)
{
    char digits[sizeof hash * 2 + 1];
    grn_format(ctx, digits, sizeof digits, "%016" PRIx64, hash);
    return json_string(digits);
}

static json_t *add_definition(json_t *record, const grn_step *step)
{
    if (step->kind == GRN_STEP_COMBINER)
        return with_member(add_combiner(record, step->combiner), "revision",
                           json_integer(step->combiner->rule->revision));
    if (step->kind == GRN_STEP_RESAMPLING)
        return with_member(record, "resamples", json_integer(step->resamples));
    if (step->kind == GRN_STEP_MIXTURE)
        return with_member(record, "weight", json_real(step->mixture.weight));
    if (step->kind != GRN_STEP_METHOD)
        return record;
    record = with_member(record, "method", text_of(step->method->name));
    if (step->options) {
        /* Resampling is a step of its own. */
        json_t *options = describe_options(step->options);
        json_object_del(options, "resamples");
        json_object_del(options, "interval");
        record = with_member(record, "options", options);
    }
    return with_member(record, "revision", json_integer(step->method->revision));
}

static json_t *places_of(grn_step *const *steps, int64_t count)
{
    json_t *places = json_array();
    for (int64_t i = 0; i < count; i++)
        places = with_item(places, json_integer(steps[i]->index));
    return places;
}

static json_t *describe_step(const grn_context *ctx, const grn_step *step)
{
    static const char *const kinds[] = {
        [GRN_STEP_METHOD] = "method",         [GRN_STEP_COMBINER] = "combiner",
        [GRN_STEP_RESAMPLING] = "resampling", [GRN_STEP_SELECTION] = "selection",
        [GRN_STEP_OVERLAY] = "overlay",       [GRN_STEP_MIXTURE] = "mixture"};
    json_t *record = add_definition(
        json_pack("{s:o, s:s}", "name", text_of(step->name), "kind", kinds[step->kind]), step);
    record = with_member(record, "inputs", places_of(step->inputs, step->input_count));
    if (step->model)
        record = with_member(record, "model", json_integer(step->model->index));
    if (step->models)
        record = with_member(record, "models", places_of(step->models, step->input_count));
    if (step->within)
        record = with_member(record, "within", json_integer(step->within->index));
    if (step->group && step->kind != GRN_STEP_OVERLAY)
        record = with_member(record, "group", text_of(step->group));
    if (step->is_probe)
        record = with_member(record, "probe", json_true());
    record = with_member(record, "samples", json_integer(step->view->samples->count));
    record = with_member(record, "targets", json_integer(step->view->targets.count));
    record = with_member(record, "device", json_string(step->on_device ? "opencl" : "cpu"));
    return with_member(record, "key", hexadecimal(ctx, step->key));
}

static json_t *describe_input(const grn_context *ctx, const grn_dataset *data, uint64_t digest)
{
    json_t *files = json_array(), *facts = json_object();
    for (int64_t i = 0; grn_dataset_source(data, i); i++)
        files = with_item(files, text_of(grn_dataset_source(data, i)));
    for (int64_t i = 0; grn_dataset_fact_name(data, i); i++)
        facts = with_member(facts, grn_dataset_fact_name(data, i),
                            text_of(grn_dataset_fact_value(data, i)));
    return json_pack("{s:o, s:o, s:I, s:I, s:I, s:I, s:o}", "digest", hexadecimal(ctx, digest),
                     "files", files, "genes", (json_int_t)data->genes->count, "samples",
                     (json_int_t)data->samples->count, "regulators",
                     (json_int_t)data->regulators.count, "targets", (json_int_t)data->targets.count,
                     "facts", facts);
}

/* Many readers of JSON round a number past 2^53. */
static json_t *describe_seed(const grn_context *ctx)
{
    char digits[24];
    grn_format(ctx, digits, sizeof digits, "%" PRIu64, ctx->settings.seed);
    return ctx->settings.seed >> 53 ? json_string(digits)
                                    : json_integer((json_int_t)ctx->settings.seed);
}

static json_t *describe_blas(void)
{
    const grn_openblas *library = grn_openblas_get();
    return json_pack("{s:o, s:o, s:s}", "build", text_of(library->build), "kernel",
                     text_of(library->kernel), "threading", library->threading);
}

static grn_status out_of_memory(grn_context *ctx)
{
    return GRN_FAIL(ctx, GRN_ERROR_MEMORY, "out of memory recording the provenance");
}

static void release(void *record)
{
    json_decref(record);
}

static json_t *with_limit(json_t *record, const char *name, int64_t limit)
{
    return limit > 0 ? with_member(record, name, json_integer(limit)) : record;
}

grn_status grn_provenance_start(grn_pool *pool, const grn_job *job, uint64_t digest,
                                json_t **record)
{
    grn_context *ctx = pool->ctx;
    json_t *made =
        json_pack("{s:i, s:s}", "format-version", FORMAT_VERSION, "version", grn_version());
    made = add_ranker(made, job->ranker);
    made = with_limit(made, "top", job->limits.overall);
    made = with_limit(made, "top-per-target", job->limits.per_target);
    made = with_limit(made, "top-per-regulator", job->limits.per_regulator);
    if (job->groups)
        made = with_member(made, "by", text_of(job->groups));
    made = with_member(made, "seed", describe_seed(ctx));
    made = with_member(made, "device", json_string("cpu"));
    made = with_member(made, "kernels", json_string(grn_context_cpu(ctx)));
    made = with_member(made, "blas", describe_blas());
    made = with_member(made, "input", describe_input(ctx, job->data, digest));
    made = with_member(with_member(made, "notes", json_array()), "warnings", json_array());
    *record = made;
    return made ? grn_pool_defer(pool, release, made) : out_of_memory(ctx);
}

grn_status grn_provenance_set_steps(grn_context *ctx, json_t *record, const grn_graph *graph)
{
    json_t *steps = json_array();
    for (int64_t i = 0; i < graph->count; i++)
        steps = with_item(steps, describe_step(ctx, graph->steps[i]));
    const bool added = json_object_size(record) > 0 && json_object_set(record, "steps", steps) == 0;
    json_decref(steps);
    return added ? GRN_OK : out_of_memory(ctx);
}

void grn_provenance_listen(void *record, grn_log_level level, const char *message)
{
    const char *kind = level == GRN_LOG_WARNING ? "warnings" : "notes";
    if (json_array_append_new(json_object_get(record, kind), text_of(message)) != 0)
        json_object_clear(record); /* a record that lacks a warning must not pass for whole */
}

static json_t *describe_targets(const grn_result *result)
{
    const grn_names *targets = result->outcome.network->targets;
    json_t *lists[2] = {json_array(), json_array()};
    json_int_t scored = 0;
    for (int64_t t = 0; t < targets->count; t++) {
        json_t **list = &lists[result->statuses[t] == GRN_TARGET_NO_REGULATORS];
        if (result->statuses[t] == GRN_TARGET_SCORED)
            scored++;
        else
            *list = with_item(*list, text_of(targets->items[t]));
    }
    return json_pack("{s:I, s:o, s:o}", "scored", scored, "constant", lists[0], "no-regulators",
                     lists[1]);
}

static json_t *number_of(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *describe_calibration(const grn_calibration *calibration)
{
    if (calibration->groups == 0)
        return json_null();
    json_t *tails = json_array();
    for (const struct grn_tail *tail = calibration->tails; tail < calibration->tails + GRN_TAILS;
         tail++)
        tails = with_item(tails, json_pack("{s:f, s:f}", "p", tail->p, "share", tail->share));
    return json_pack("{s:I, s:b, s:I, s:f, s:I, s:o}", "groups", (json_int_t)calibration->groups,
                     "by-guide", calibration->by_guide, "pairs", (json_int_t)calibration->pairs,
                     "inflation", calibration->inflation, "discoveries",
                     (json_int_t)calibration->discoveries, "tails", tails);
}

static json_t *describe_screen(const grn_screen_report *screen)
{
    json_t *guides = json_array();
    for (const grn_guide_report *guide = screen->guides;
         guide < screen->guides + screen->guide_count; guide++)
        guides = with_item(
            guides, json_pack("{s:o, s:o, s:I, s:o, s:o, s:I, s:s}", "guide", text_of(guide->name),
                              "gene", text_of(guide->gene), "samples", (json_int_t)guide->samples,
                              "efficiency", number_of(guide->efficiency), "own-effect",
                              number_of(guide->own_effect), "effects", (json_int_t)guide->effects,
                              "status", grn_guide_status_name(guide->status)));
    return json_pack("{s:I, s:I, s:o, s:o, s:o}", "samples", (json_int_t)screen->samples,
                     "controls", (json_int_t)screen->controls, "covariates",
                     text_of(screen->covariates), "calibration",
                     describe_calibration(&screen->calibration), "guides", guides);
}

static json_t *describe_recovery(const grn_recovery *recovery)
{
    json_t *priors = json_array();
    for (int64_t prior = 0; prior < recovery->priors; prior++)
        priors = with_item(priors, json_pack("{s:I, s:f}", "edges",
                                             (json_int_t)recovery->by_prior[prior].edges, "active",
                                             recovery->by_prior[prior].active));
    return json_pack("{s:o, s:I, s:f, s:f, s:o, s:{s:o, s:o, s:o}}", "group",
                     recovery->group ? text_of(recovery->group) : json_null(), "edges",
                     (json_int_t)recovery->edges, "active", recovery->active, "trust",
                     recovery->trust, "priors", priors, "recovery", "degrees",
                     number_of(recovery->ratios[GRN_RECOVERY_DEGREES]), "structure",
                     number_of(recovery->ratios[GRN_RECOVERY_STRUCTURE]), "expression",
                     number_of(recovery->ratios[GRN_RECOVERY_EXPRESSION]));
}

static json_t *describe_recoveries(const grn_result *result)
{
    json_t *list = json_array();
    for (int64_t i = 0; i < result->recovery_count; i++)
        list = with_item(list, describe_recovery(&result->recoveries[i]));
    return list;
}

grn_status grn_provenance_finish(json_t *record, grn_result *result)
{
    grn_pool *pool = &result->object.pool;
    if (json_object_size(record) == 0 ||
        json_object_set_new(record, "device", text_of(result->device)) != 0 ||
        (result->outcome.screen &&
         json_object_set_new(record, "screen", describe_screen(result->outcome.screen)) != 0) ||
        (result->recovery_count &&
         json_object_set_new(record, "known", describe_recoveries(result)) != 0) ||
        (result->statuses && json_object_set_new(record, "targets", describe_targets(result)) != 0))
        return out_of_memory(pool->ctx);
    const size_t size = json_dumpb(record, NULL, 0, JSON_INDENT(2));
    char *text;
    GRN_NEW(pool, text, (int64_t)size + 2);
    if (size == 0 || json_dumpb(record, text, size, JSON_INDENT(2)) != size)
        return out_of_memory(pool->ctx);
    text[size] = '\n';
    result->provenance = text;
    return GRN_OK;
}

grn_status grn_provenance_parse(grn_pool *pool, const char *text, json_t **record)
{
    json_error_t error;
    *record = json_loads(text, 0, &error);
    if (!*record)
        return GRN_FAIL(pool->ctx, GRN_ERROR_FORMAT, "cannot read the provenance: %s", error.text);
    return grn_pool_defer(pool, release, *record);
}
