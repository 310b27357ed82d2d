/* Builds and reads JSON that a browser will take as it was meant. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report.h"

static void release_json(void *value)
{
    json_decref(value);
}

json_t *own_json(json_t *value)
{
    if (!value)
        fail(EXIT_FAILURE, "out of memory");
    own(value, release_json);
    return value;
}

json_t *put(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new_nocheck(object, key, value) != 0)
        fail(EXIT_FAILURE, "out of memory");
    return value;
}

json_t *append(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0)
        fail(EXIT_FAILURE, "out of memory");
    return value;
}

json_t *any_text(const char *text)
{
    json_t *value = json_string(text);
    if (value)
        return value;
    /* Latin-1 is the likeliest other encoding, and keeps different names different. */
    char *converted = allocate((int64_t)strlen(text), 2), *end = converted;
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (*byte >= 0x80)
            *end++ = (char)(0xC0 | *byte >> 6);
        *end++ = (char)(*byte >= 0x80 ? 0x80 | (*byte & 0x3F) : *byte);
    }
    return json_string(converted);
}

json_t *any_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *short_number(double value, int digits)
{
    char text[32];
    (void)snprintf(text, sizeof text, "%.*g", digits, value);
    return any_number(strtod(text, NULL));
}

/* JavaScript would round a whole number past 2^53, such as a seed. Returns a new reference. */
static json_t *with_integers_as_text(json_t *value)
{
    if (json_is_integer(value))
        return json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    for (size_t i = 0; i < json_array_size(value); i++)
        if (json_array_set_new(value, i, with_integers_as_text(json_array_get(value, i))) != 0)
            return NULL;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (json_object_iter_set_new(value, at,
                                     with_integers_as_text(json_object_iter_value(at))) != 0)
            return NULL;
    return json_incref(value);
}

json_t *read_json(const char *path)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!file)
        fail(EXIT_FAILURE, "cannot read %s: %s", path, strerror(errno));
    json_error_t error;
    json_t *value = json_loadf(file, JSON_ALLOW_NUL, &error);
    const int reason = ferror(file) ? errno : 0;
    if (file != stdin)
        (void)fclose(file);
    if (!value && reason)
        fail(EXIT_FAILURE, "cannot read %s: %s", path, strerror(reason));
    if (!value)
        fail(EXIT_FAILURE,
             "%s is not JSON (line %d: %s); give the file that grn infer --provenance wrote", path,
             error.line, error.text);
    return own_json(with_integers_as_text(own_json(value)));
}

json_t *parse_json(const char *text)
{
    json_error_t error;
    json_t *value = json_loads(text, 0, &error);
    if (!value)
        fail(EXIT_FAILURE, "the provenance is not JSON (line %d: %s)", error.line, error.text);
    return own_json(with_integers_as_text(own_json(value)));
}

const char *json_as_text(const json_t *value, size_t layout)
{
    char *text = json_dumps(value, layout | JSON_REAL_PRECISION(15));
    if (!text)
        fail(EXIT_FAILURE, "out of memory");
    own(text, free);
    return text;
}
