#include "io/networks/spelling.h"

enum {
    SHOWN_SIZE = 200
};

static const char *replacement(const grn_escapes *escapes, char letter)
{
    const char *found = strchr(escapes->letters, letter);
    return found ? escapes->replacements[found - escapes->letters] : NULL;
}

grn_status grn_escape(grn_pool *pool, const grn_escapes *escapes, const char *name,
                      const char **spelled)
{
    size_t size = strlen(escapes->open) + strlen(escapes->close) + 1;
    for (const char *letter = name; *letter; letter++) {
        const char *longer = replacement(escapes, *letter);
        size += longer ? strlen(longer) : 1;
    }
    char *text;
    GRN_NEW(pool, text, (int64_t)size);
    *spelled = text;
    text = stpcpy(text, escapes->open);
    for (const char *letter = name; *letter; letter++) {
        const char *longer = replacement(escapes, *letter);
        if (longer)
            text = stpcpy(text, longer);
        else
            *text++ = *letter;
    }
    (void)stpcpy(text, escapes->close);
    return GRN_OK;
}

/* The length of the UTF-8 character at `text`, or 0 if it is malformed or XML forbids it. */
static int character_length(const char *text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t code = (unsigned char)*text;
    if (code < 0x80)
        return 1;
    if (code < 0xc0 || code >= 0xf8)
        return 0;
    const int length = 2 + (code >= 0xe0) + (code >= 0xf0);
    code &= 0x7fU >> length;
    for (int i = 1; i < length; i++) {
        if (((unsigned char)text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | ((unsigned char)text[i] & 0x3fU);
    }
    const bool reserved = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
    return code < smallest[length] || code > 0x10ffff || reserved ? 0 : length;
}

grn_status grn_as_utf8(grn_pool *pool, const char *text, const char **converted)
{
    const char *rest = text;
    while (*rest && character_length(rest))
        rest += character_length(rest);
    *converted = text;
    if (!*rest)
        return GRN_OK;
    char *end;
    GRN_NEW(pool, end, 2 * (int64_t)strlen(text) + 1);
    *converted = end;
    for (int length; *text; text += GRN_MAX(length, 1)) {
        length = character_length(text);
        end = mempcpy(end, text, (size_t)length);
        if (length == 0) {
            *end++ = (char)(0xc0 | (unsigned char)*text >> 6);
            *end++ = (char)(0x80 | (*text & 0x3f));
        }
    }
    return GRN_OK;
}

static bool is_control(char letter)
{
    return (unsigned char)letter < ' ';
}

const char *grn_text_obstacle(const char *name)
{
    for (int length; *name; name += length) {
        length = character_length(name);
        if (length == 0)
            return "bytes that are not UTF-8 text";
        if (is_control(*name) && !strchr("\t\r\n", *name))
            return "a control character";
    }
    return NULL;
}

/* Writes in hexadecimal the bytes that a terminal would not show. */
static void show(const grn_context *ctx, const char *name, char shown[SHOWN_SIZE])
{
    char *end = shown;
    *end = '\0';
    while (*name && end + sizeof "\\x00" < shown + SHOWN_SIZE) {
        const int length = is_control(*name) ? 0 : character_length(name);
        if (length > 0)
            grn_format(ctx, end, sizeof "\\x00", "%.*s", length, name);
        else
            grn_format(ctx, end, sizeof "\\x00", "\\x%02x", (unsigned char)*name);
        end += strlen(end);
        name += GRN_MAX(length, 1);
    }
}

grn_status grn_check_spelling(grn_context *ctx, const grn_names *names, const char *kind,
                              const char *format, grn_obstacle_fn obstacle)
{
    for (int64_t i = 0; names && i < names->count; i++) {
        const char *reason = obstacle(names->items[i]);
        if (!reason)
            continue;
        char shown[SHOWN_SIZE];
        show(ctx, names->items[i], shown);
        return GRN_FAIL(ctx, GRN_ERROR_DATA,
                        "the name of %s '%s' has %s, which %s cannot hold; rename it, or use the "
                        "format tsv",
                        kind, shown, reason, format);
    }
    return GRN_OK;
}
