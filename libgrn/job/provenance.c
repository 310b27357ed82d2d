#include "job/provenance.h"

#include <inttypes.h>

#include "data/digest.h"

enum {
    FORMAT_VERSION = 1,
    /* Raise this with any change to what a unit holds, or to the result of a seed. */
    ALGORITHMS = 1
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

/* Defaults are left out of the hash, so that a new option does not void old checkpoints. */
static json_t *describe_options(const grn_options *options, uint64_t *hash)
{
    json_t *described = json_object();
    for (const grn_option *option = options->items; option < options->items + options->count;
         option++) {
        described = with_member(described, option->spec->name, text_of(option->text));
        if (strcmp(option->text, option->spec->initial) != 0)
            *hash = grn_hash_text(grn_hash_text(*hash, option->spec->name), option->text);
    }
    return described;
}

static json_t *add_ranker(json_t *record, const grn_ranker *ranker, uint64_t *hash)
{
    *hash = grn_hash_text(*hash, ranker->method->name);
    record = with_member(record, "method", text_of(ranker->method->name));
    record = with_member(record, "options", describe_options(ranker->options, hash));
    if (ranker->part_count == 0)
        return record;
    json_t *parts = json_array();
    for (const grn_part *part = ranker->parts; part < ranker->parts + ranker->part_count; part++) {
        json_t *own =
            json_pack("{s:o, s:o}", "name", text_of(part->name), "inputs", text_of(part->inputs));
        *hash = grn_hash_text(grn_hash_text(*hash, part->name), part->inputs);
        if (part->combiner) {
            *hash = grn_hash_text(*hash, part->combiner->rule->name);
            own = with_member(own, "rule", text_of(part->combiner->rule->name));
            own = with_member(own, "options", describe_options(part->combiner->options, hash));
        }
        parts = with_item(parts, part->ranker ? add_ranker(own, part->ranker, hash) : own);
    }
    *hash = grn_hash_text(*hash, "");
    return with_member(record, "parts", parts);
}

static json_t *describe_input(const grn_context *ctx, const grn_dataset *data, uint64_t digest)
{
    json_t *files = json_array(), *facts = json_object();
    for (int64_t i = 0; grn_dataset_source(data, i); i++)
        files = with_item(files, text_of(grn_dataset_source(data, i)));
    for (int64_t i = 0; grn_dataset_fact_name(data, i); i++)
        facts = with_member(facts, grn_dataset_fact_name(data, i),
                            text_of(grn_dataset_fact_value(data, i)));
    char hex[sizeof digest * 2 + 1];
    grn_format(ctx, hex, sizeof hex, "%016" PRIx64, digest);
    return json_pack("{s:s, s:o, s:I, s:I, s:I, s:I, s:o}", "digest", hex, "files", files, "genes",
                     (json_int_t)data->genes->count, "samples", (json_int_t)data->samples->count,
                     "regulators", (json_int_t)data->regulators.count, "targets",
                     (json_int_t)data->targets.count, "facts", facts);
}

/* Many readers of JSON round a number past 2^53. */
static json_t *describe_seed(const grn_context *ctx)
{
    char digits[24];
    grn_format(ctx, digits, sizeof digits, "%" PRIu64, ctx->settings.seed);
    return ctx->settings.seed >> 53 ? json_string(digits)
                                    : json_integer((json_int_t)ctx->settings.seed);
}

static grn_status out_of_memory(grn_context *ctx)
{
    return GRN_FAIL(ctx, GRN_ERROR_MEMORY, "out of memory recording the provenance");
}

static void release(void *record)
{
    json_decref(record);
}

grn_status grn_provenance_start(grn_pool *pool, const grn_ranker *ranker, const grn_dataset *data,
                                int64_t top, grn_fingerprint *fingerprint, json_t **record)
{
    grn_context *ctx = pool->ctx;
    *fingerprint = (grn_fingerprint){.algorithms = ALGORITHMS, .seed = ctx->settings.seed};
    GRN_TRY(grn_dataset_digest(ctx, data, &fingerprint->data));
    json_t *made =
        json_pack("{s:i, s:s}", "format-version", FORMAT_VERSION, "version", grn_version());
    made = add_ranker(made, ranker, &fingerprint->method);
    if (top > 0)
        made = with_member(made, "top-per-target", json_integer(top));
    made = with_member(made, "seed", describe_seed(ctx));
    made = with_member(made, "device", json_string("cpu"));
    made = with_member(made, "kernels", json_string(grn_context_cpu(ctx)));
    made = with_member(made, "input", describe_input(ctx, data, fingerprint->data));
    made = with_member(with_member(made, "notes", json_array()), "warnings", json_array());
    *record = made;
    return made ? grn_pool_defer(pool, release, made) : out_of_memory(ctx);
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

grn_status grn_provenance_finish(json_t *record, grn_result *result)
{
    grn_pool *pool = &result->object.pool;
    if (json_object_size(record) == 0 ||
        json_object_set_new(record, "device", text_of(result->device)) != 0 ||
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
